#include "solvers.h"

namespace prism {

Spectrum solve(Team& team, const Data& data, const Request& request, Method method) {
  Spectrum spectrum =
      method == Method::kSvd ? solve_svd(team, data, request) : solve_gram(team, data, request);
  // Centred observations sum to zero, so n of them span at most n - 1 directions.
  const Index n = data.size(Side::kObservations);
  if (request.mean_centred && spectrum.values.size() == n) spectrum.values[n - 1] = 0;
  return spectrum;
}

}  // namespace prism
