#include "solvers.h"

#include <limits>

#include "krylov_forecast.h"
#include "symmetric_eigen.h"

namespace prism {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// The one cost rule. The Gram route's cost is known from the shape; Krylov's depends on the
// spectrum, so it gets that cost as a budget, and gives up as soon as it foresees overspending.
Spectrum solve_fastest(Team& team, const Operator& data, const Request& request) {
  if (request.whole_spectrum) return solve_gram(team, data, request);
  const Side side = data.gram_side();
  const Index order = data.size(side);
  const bool gram_fits = 4 * volume(order, order, sizeof(double)) <= request.memory / 2;
  const double gram_cost =
      data.gram_cost(side) + SymmetricEigen::cost(order, request.fixed_count() ? request.most : 0);
  const double budget = gram_fits ? gram_cost : kUnlimited;
  if (best_case_cost(data, request) > budget) return solve_gram(team, data, request);
  Spectrum attempt = solve_krylov(team, data, request, budget);
  if (attempt.values.size() > 0) return attempt;
  Spectrum spectrum = solve_gram(team, data, request);
  spectrum.passes += attempt.passes;
  return spectrum;
}

Spectrum solve_by(Team& team, const Operator& data, const Request& request, Method method) {
  if (method == Method::kSvd) return solve_svd(team, data, request);
  if (method == Method::kEigen) return solve_gram(team, data, request);
  if (method == Method::kKrylov) return solve_krylov(team, data, request, kUnlimited);
  return solve_fastest(team, data, request);
}

}  // namespace

Spectrum solve(Team& team, const Operator& data, const Request& request, Method method) {
  Spectrum spectrum = solve_by(team, data, request, method);
  const Index rank_bound = data.size(data.shorter_side());
  if (spectrum.values.size() > rank_bound) spectrum.values.conservativeResize(rank_bound);
  // A lone value is the total, which was summed with more care.
  if (rank_bound == 1) spectrum.values[0] = request.total;
  // Centred observations sum to zero, so n of them span at most n - 1 directions.
  const Index n = data.size(Side::kObservations);
  if (request.mean_centred && spectrum.values.size() == n) spectrum.values[n - 1] = 0;
  return spectrum;
}

}  // namespace prism
