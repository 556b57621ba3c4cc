// A = Q R leaves the singular values and right vectors in the small R.

#include "lapack.h"
#include "solvers.h"

namespace prism {

Spectrum solve_svd(Team& team, const Operator& data, const Request& request) {
  const Side side = data.gram_side();
  const Index order = data.size(side);
  team.begin("Factoring");
  Spectrum spectrum{Method::kSvd, side, Vector(order), data.triangle(team, side).transpose(), 1};
  lapack::square_svd(order, spectrum.vectors.data(), spectrum.values.data());
  spectrum.values = spectrum.values.cwiseAbs2();
  spectrum.settle(request);
  return spectrum;
}

}  // namespace prism
