#include "operator_eigen.h"

#include "krylov_forecast.h"
#include "lanczos.h"
#include "solvers.h"
#include "symmetric_eigen.h"

namespace prism {
namespace {

// Up to this order, the whole decomposition takes a few milliseconds.
constexpr Index kSmallOrder = 300;

// The features A for which A'A = (matrix + shift I) / unit.
class Features : public GramOperator {
 public:
  Features(const SymmetricOperator& matrix, double shift, double unit)
      : matrix_(matrix), shift_(shift), unit_(unit) {}

  Index size(Side /*side*/) const override { return matrix_.order; }
  // A matrix that stays in cache is cheap to read again, and narrow blocks need fewer vectors in
  // all.
  Index krylov_width(Index /*count*/) const override {
    return matrix_.order <= 2000 ? kSparseWidth / 2 : kSparseWidth;
  }
  Matrix gram_times(Team& team, Side /*side*/, const ConstMatrixRef& v,
                    Matrix* /*half*/) const override {
    return (matrix_.times(team, v) + shift_ * v) / unit_;
  }
  double gram_times_cost(Index width) const override {
    return matrix_.pass_cost + matrix_.vector_cost * static_cast<double>(width);
  }

 private:
  const SymmetricOperator& matrix_;
  double shift_;
  double unit_;
};

Eigenpairs solve_whole(Team& team, const SymmetricOperator& matrix, Index count) {
  team.begin("Decomposing");
  const SymmetricEigen eigen(team, matrix.whole(team));
  return {Method::kEigen, eigen.values(), eigen.vectors(team, count), eigen.values().minCoeff()};
}

// Ritz values lie between the extreme eigenvalues, and reach those that stand out in a few steps.
Vector probe(Team& team, const Features& features) {
  constexpr int kSteps = 8;
  team.begin("Looking for negative eigenvalues");
  Lanczos lanczos(team, features, Matrix(features.size(Side::kVariables), 0), kSparseWidth);
  for (int step = 0; step < kSteps && !lanczos.exhausted(); ++step) lanczos.step();
  return lanczos.ritz_pairs().values;
}

// Returns no values if it would cost more than `budget`.
Eigenpairs solve_leading(Team& team, const SymmetricOperator& matrix, Index count, double memory,
                         double budget) {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  const Request request{count, kNone, kNone, 1, false, false, memory};
  double size = std::abs(matrix.trace);
  const double unit = size > 0 ? size : 1;
  const Features plain(matrix, 0, unit);
  if (best_case_cost(plain, request) > budget) return {};
  double lowest = 0;
  if (!matrix.definite) {
    const Vector values = probe(team, plain) * unit;
    lowest = std::min(values.minCoeff(), 0.0);
    size = std::max({size, values[0], -lowest});
  }
  if (size == 0) return {Method::kKrylov, Vector::Zero(count), Matrix(matrix.order, 0), 0};

  // Krylov seeks values far below the largest at their own scale, where data has digits to give but
  // a stored matrix has only rounding. A shift keeps every value above that, and above zero.
  const double shift = 2 * (kResolvedShare * size - lowest);
  Spectrum found = solve_krylov(team, Features(matrix, shift, size), request, budget);
  return {Method::kKrylov, found.values.array() * size - shift, std::move(found.vectors), lowest};
}

}  // namespace

Eigenpairs leading_eigenpairs(Team& team, const SymmetricOperator& matrix, Index count,
                              double memory) {
  const Index order = matrix.order;
  const Index available = std::min(count, order);
  Eigenpairs pairs{Method::kEigen, {}, Matrix(order, 0), 0};
  if (order > kSmallOrder) {
    const bool whole_fits = 4 * volume(order, order, sizeof(double)) <= memory / 2;
    const double budget = whole_fits ? matrix.whole_cost + SymmetricEigen::cost(order, available)
                                     : std::numeric_limits<double>::infinity();
    pairs = solve_leading(team, matrix, available, memory, budget);
  }
  if (pairs.values.size() == 0 && order > 0) pairs = solve_whole(team, matrix, available);

  pairs.values.conservativeResizeLike(Vector::Zero(count + 1));
  pairs.vectors.conservativeResizeLike(Matrix::Zero(order, count));
  const double rounding =
      kOperatorNullShare * std::max({matrix.trace, pairs.values[0], -pairs.lowest});
  for (Index j = 0; j <= count; ++j) {
    if (std::abs(pairs.values[j]) <= rounding) pairs.values[j] = 0;
    if (j < count && pairs.values[j] <= 0) pairs.vectors.col(j).setZero();
  }
  return pairs;
}

}  // namespace prism
