// When to stop, restart, widen or give up a block Lanczos run.
//
// A Ritz value with residual r is within min(r, r^2 / gap) of an eigenvalue, where the gap is to
// the pairs that have not converged. Two things can still go unseen:
// - A block of width w finds at most w members of a cluster. A cluster that fills the block has an
//   unknown gap, and if smaller values are wanted too, the run starts again with a wider block.
// - Rounding in T hides values far below the largest. Then the large pairs are taken to full
//   precision and locked, and a new run looks at the rest of the space, at its own scale.

#include <cmath>
#include <stdexcept>

#include "krylov_forecast.h"
#include "lanczos.h"
#include "solvers.h"
#include "symmetric_eigen.h"

namespace prism {
namespace {

// Relative to a value: its residual, its error, and the width of its cluster.
constexpr double kResidual = 8e-7;
constexpr double kError = 4e-9;
constexpr double kClusterWidth = 1e-5;
// Pairs above this share of a run's largest value are accurate enough to lock.
constexpr double kLockedShare = 1e-3;
constexpr int kMaxPasses = 10000;

// What one run must deliver.
struct Goal {
  Index count;
  bool last;        // false if these pairs are only to be locked
  double rounding;  // the residual that counts as zero
};

// Whether `width` or more values cluster with value i; `end` is set past the cluster.
bool fills_block(const Vector& values, Index i, Index width, Index& end) {
  Index first = i;
  while (first > 0 && values[first - 1] <= values[i] * (1 + kClusterWidth)) --first;
  for (end = i + 1; end < values.size() && values[end] >= values[i] * (1 - kClusterWidth);) ++end;
  return end - first >= width;
}

// The largest ratio of a wanted pair's residual to what it may be.
double shortfall(const RitzPairs& pairs, const Goal& goal, Index width, Index order) {
  const Vector& values = pairs.values;
  const Vector& residuals = pairs.residuals;
  Index open = std::min(goal.count, values.size());
  while (open < values.size() && residuals[open] <= kResidual * values[open]) ++open;
  const double unseen = open < values.size() ? values[open] + residuals[open] : values[0];
  double worst = 0;
  for (Index i = 0, end = 0; i < goal.count; ++i) {
    const double error = kError * std::max(values[i], 0.0);
    // A member of a large cluster has as little as width / order of the block's weight, and shows
    // in the residual in proportion.
    const double accurate =
        fills_block(values, i, width, end)
            ? error * std::sqrt(static_cast<double>(width) / static_cast<double>(order))
            : std::sqrt(error * std::max(error, values[i] - unseen));
    const double enough = std::min(kResidual * values[i], accurate);
    const double allowed = std::max(goal.rounding, goal.last ? enough : 0);
    if (residuals[i] > 0) worst = std::max(worst, residuals[i] / allowed);
  }
  return worst;
}

bool may_miss_copies(const RitzPairs& pairs, const Goal& goal, Index width) {
  if (width > goal.count) return false;
  for (Index i = 0, end = 0; i < goal.count && pairs.values[i] > goal.rounding; ++i) {
    if (fills_block(pairs.values, i, width, end) && (end < goal.count || !goal.last)) return true;
  }
  return false;
}

class KrylovSolver {
 public:
  KrylovSolver(Team& team, const GramOperator& data, const Request& request, double budget)
      : team_(team),
        data_(data),
        request_(request),
        budget_(budget),
        order_(data.size(data.iteration_side())),
        width_(data.krylov_width(request.fixed_count() ? request.most : 1)),
        found_{Method::kKrylov, data.iteration_side(), Vector(0), Matrix(order_, 0), 0, 0} {}

  Spectrum solve() {
    team_.begin("Finding the leading components");
    Outcome outcome = Outcome::kAgain;
    while (outcome == Outcome::kAgain) outcome = run();
    if (outcome == Outcome::kGaveUp) return {Method::kKrylov, found_.side, {}, {}, found_.passes};
    found_.settle(request_);
    return std::move(found_);
  }

 private:
  enum class Outcome { kDone, kAgain, kGaveUp };

  Outcome run() {
    Lanczos lanczos(team_, data_, found_.vectors, width_);
    if (starts_through_data(data_)) ++found_.passes;
    Index wanted = request_.fixed_count() ? request_.most - found_.values.size() : 1;
    double unchecked = 0;
    for (;;) {
      if (++found_.passes > kMaxPasses) throw std::runtime_error("The Krylov solver stalled.");
      lanczos.step();
      const Index size = lanczos.size();
      const double bytes = volume(size, order_ + 6 * size, sizeof(double));
      if (bytes > request_.memory) throw OverMemoryLimit{bytes};
      const double cost = Lanczos::step_cost(data_, width_, size);
      spent_ += cost;
      unchecked += cost;
      // Looking costs an eigendecomposition, so on cheap data it is done less often.
      const bool due = size > wanted && unchecked >= 6 * SymmetricEigen::cost(size, size);
      const bool probed = ++steps_ * width_ == size && size == kProbeSize && width_ <= kSparseWidth;
      if (size < capacity(wanted) && !due && !probed && !lanczos.exhausted()) continue;
      unchecked = 0;

      const RitzPairs pairs = lanczos.ritz_pairs();
      wanted = still_wanted(pairs);
      const Goal goal = goal_for(pairs, wanted);
      const double behind = shortfall(pairs, goal, width_, order_);
      if (lanczos.exhausted()) return accept(lanczos, pairs, goal);
      if (behind <= 1 && (size > wanted || !goal.last)) {
        if (!may_miss_copies(pairs, goal, width_)) return accept(lanczos, pairs, goal);
        width_ = std::min(4 * width_, round_up(goal.count + 1, kSparseWidth));
        return Outcome::kAgain;
      }
      if (probed && forecast_cost(data_, request_, pairs, width_) - spent_ > budget_)
        return Outcome::kGaveUp;
      if (spent_ > 1.5 * budget_) return Outcome::kGaveUp;
      if (size >= capacity(wanted)) lanczos.restart(pairs, wanted + (size - wanted) / 3);
    }
  }

  // The size at which the basis is restarted.
  Index capacity(Index wanted) const { return 2 * wanted + 16 * width_; }

  Vector with_found(const Vector& values) const {
    Vector all(found_.values.size() + values.size());
    all.head(found_.values.size()) = found_.values;
    all.tail(values.size()) = values;
    return all;
  }

  // Ritz values are lower bounds, so a share that they explain is truly explained.
  Index still_wanted(const RitzPairs& pairs) const {
    const Index examined = request_.examined(with_found(pairs.values));
    return std::max<Index>(examined - found_.values.size(), 1);
  }

  Goal goal_for(const RitzPairs& pairs, Index wanted) const {
    const Vector& values = pairs.values;
    const double top = std::max(values[0], 0.0);
    const double overall = std::max(top, found_.values.size() > 0 ? found_.values[0] : 0);
    const Index count = std::min(wanted, values.size());
    const bool last = values[count - 1] >= kResolvedShare * top || top <= kNullShare * overall / 10;
    return {last ? count : count_above(values, kLockedShare), last,
            1e-15 * std::sqrt(overall * top) + 1e-30 * overall};
  }

  Outcome accept(const Lanczos& lanczos, const RitzPairs& pairs, const Goal& goal) {
    for (Index i = 0; i < goal.count; ++i) {
      if (pairs.residuals[i] <= goal.rounding) continue;
      found_.residual = std::max(found_.residual, pairs.residuals[i] / pairs.values[i]);
    }
    // The value after the last shows whether the last is tied.
    const Index values = std::min(goal.count + (goal.last ? 1 : 0), pairs.values.size());
    found_.values = with_found(pairs.values.head(values));
    // The power step puts loadings in the range of A'A, where variables that mirror each other have
    // exactly mirrored loadings, so that the error does not decide their signs.
    const bool of_variables = found_.side == Side::kVariables;
    found_.vectors.conservativeResize(order_, found_.vectors.cols() + goal.count);
    found_.vectors.rightCols(goal.count) = lanczos.ritz_vectors(pairs, goal.count, of_variables);
    if (!of_variables && goal.last && found_.vectors.cols() == goal.count) {
      found_.images = lanczos.ritz_vectors(pairs, goal.count, true);
      found_.halves = lanczos.ritz_halves(pairs, goal.count);
    }
    return goal.last ? Outcome::kDone : Outcome::kAgain;
  }

  Team& team_;
  const GramOperator& data_;
  const Request& request_;
  double budget_;
  double spent_ = 0;
  int steps_ = 0;
  Index order_;
  Index width_;
  Spectrum found_;
};

}  // namespace

Spectrum solve_krylov(Team& team, const GramOperator& data, const Request& request, double budget) {
  return KrylovSolver(team, data, request, budget).solve();
}

}  // namespace prism
