#include "krylov_forecast.h"

#include <cmath>

namespace prism {
namespace {

// Fitted to runs on signal and noise (bench/methods.R). At the edge of a bulk of noise, eigenvalues
// are order^(-2/3) apart, and Lanczos needs passes in proportion to 1 / sqrt(gap).
double cost_of(const GramOperator& data, Index count, bool in_bulk) {
  const Index order = data.size(data.gram_side());
  const auto k = static_cast<double>(count);
  const Index width = data.krylov_width(count);
  const double blocks = k / static_cast<double>(width);
  const double passes = in_bulk ? 3.3 * std::cbrt(order) + 4.4 * blocks : 4.5 + 2.56 * blocks;
  return passes * Lanczos::step_cost(data, width, std::min(order, 3 * count / 2 + 64));
}

}  // namespace

double best_case_cost(const GramOperator& data, const Request& request) {
  return cost_of(data, request.fixed_count() ? request.most : 1, false);
}

// From a random start, each Ritz value stands for as many eigenvalues as its vector has weight in
// the first block, times order / width (stochastic Lanczos quadrature). That sketches the spectrum.
// Values in a bulk stand for many each, and values clear of it for few.
double forecast_cost(const GramOperator& data, const Request& request, const RitzPairs& pairs,
                     Index width) {
  const Index order = data.size(data.gram_side());
  const Index size = pairs.values.size();
  const bool through_data = starts_through_data(data);
  Vector sketch = Vector::Zero(order);
  Vector crowding = Vector::Constant(order, static_cast<double>(order));
  for (Index i = 0, filled = 0; i < size; ++i) {
    const double weight = pairs.coefficients.col(i).head(width).squaredNorm();
    // A start block that has been through A has weights in proportion to the values.
    const double stands_for = weight / static_cast<double>(width) *
                              (through_data ? 1 / std::max(1e-9, pairs.values[i] / request.total)
                                            : static_cast<double>(order));
    const bool single = pairs.residuals[i] < 0.02 * pairs.values[i];
    const Index copies =
        std::min<Index>(single ? 1 : std::max(std::lround(stands_for), 1L), order - filled);
    sketch.segment(filled, copies).setConstant(pairs.values[i]);
    crowding.segment(filled, copies).setConstant(static_cast<double>(copies));
    filled += copies;
  }
  const Index count = std::max<Index>(request.examined(sketch), 1);
  const double average = static_cast<double>(order) / static_cast<double>(size);
  return cost_of(data, count, crowding[count - 1] > 3 + 0.15 * average);
}

}  // namespace prism
