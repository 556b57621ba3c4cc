// The eigenvalues are the roots of f(x) = 1 / rho + sum z_j^2 / (pole_j - x), which rises from
// -Inf to Inf between each two poles, and to 1 / rho after the last. Each step replaces f by a
// function with only the two nearest poles, and the same value and slope (Bunch, Nielsen and
// Sorensen; Li).
//
// The vectors are orthogonal because they use the z for which the computed roots are exact (Gu and
// Eisenstat):
//   z_i^2 ~ |prod_j (pole_i - root_j) / prod_{j != i} (pole_i - pole_j)|,
//   vector_j[i] ~ z_i / (pole_i - root_j).

#include "secular.h"

#include <cmath>
#include <limits>
#include <stdexcept>

#include "kernel.h"

namespace prism {
namespace {

struct SecularEquation {
  const Vector& poles;
  Vector weights;  // z^2
  double rho;
};

// x = poles[origin] + offset.
struct SecularPoint {
  Index origin;
  double offset;
};

// The terms of f but the origin's own: those of the poles below it, and above it.
struct SecularTerms {
  PoleSums below;
  PoleSums above;
};

SecularTerms terms_at(const SecularEquation& f, SecularPoint x) {
  const auto sums = [&](Index first, Index end) {
    return kernel().pole_sums(f.poles.data() + first, f.weights.data() + first, end - first,
                              f.poles[x.origin], x.offset);
  };
  return {sums(0, x.origin), sums(x.origin + 1, f.poles.size())};
}

// A root t of constant - own / t + other / (gap - t): between the two poles, or else above both.
double model_root(double constant, double own, double other, double gap, bool between) {
  const double a = constant * gap + own + other;
  const double b = own * gap;
  const double radical = std::sqrt(std::abs(a * a - 4 * b * constant)) * (between ? 1 : -1);
  return a * radical > 0 ? 2 * b / (a + radical) : (a - radical) / (2 * constant);
}

// The root that follows pole `which`.
SecularPoint find_root(const SecularEquation& f, Index which) {
  constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
  constexpr int kTrustedSteps = 12;
  constexpr int kMaxSteps = 200;
  const bool between = which + 1 < f.poles.size();
  if (f.poles.size() == 1) return {0, f.rho * f.weights[0]};

  // The sign of f halfway shows the nearer pole. The last root is within rho of its pole.
  SecularPoint x{which, between ? (f.poles[which + 1] - f.poles[which]) / 2 : 1.001 * f.rho};
  SecularTerms terms = terms_at(f, x);
  const auto rest = [&] { return 1 / f.rho + terms.below.value + terms.above.value; };
  if (between && rest() < f.weights[which] / x.offset) {
    x = {which + 1, -x.offset};
    terms = terms_at(f, x);
  }
  const bool upward = x.offset > 0;
  const double weight = f.weights[x.origin];
  const double gap = f.poles[between && upward ? x.origin + 1 : x.origin - 1] - f.poles[x.origin];
  // At the root, weight / offset equals the rest of f, which is monotone: that bounds the offset.
  double nearest = 0.999 * weight / std::max(std::abs(rest()), weight / std::abs(x.offset));
  double farthest = std::abs(x.offset);

  // The origin stands for itself alone, or also for the poles behind it; a slow step switches.
  bool alone = true;
  double previous = 0;
  for (int step = 0; step < kMaxSteps; ++step) {
    const double own = weight / x.offset;
    const double value = rest() - own;
    const double magnitude = 1 / f.rho - terms.below.value + terms.above.value + std::abs(own);
    ((value > 0) == upward ? farthest : nearest) = std::abs(x.offset);
    if (std::abs(value) <= 8 * kEpsilon * magnitude || farthest <= (1 + 4 * kEpsilon) * nearest) {
      return x;
    }
    if (between && value * previous > 0 && 10 * std::abs(value) > std::abs(previous))
      alone = !alone;
    previous = value;

    const double behind = (upward ? terms.below : terms.above).slope;
    const double ahead = (upward ? terms.above : terms.below).slope;
    const double to_other = gap - x.offset;
    const double own_term = alone ? own : own + behind * x.offset;
    const double other_term = (alone ? ahead + behind : ahead) * to_other;
    double next = std::abs(model_root(value + own_term - other_term, own_term * x.offset,
                                      other_term * to_other, gap, between));
    // Halving the bracket's logarithm on every other step is sure to end.
    if (!(next > nearest && next < farthest) || (step >= kTrustedSteps && step % 2 == 0)) {
      next = std::sqrt(nearest) * std::sqrt(farthest);
    }
    x.offset = upward ? next : -next;
    terms = terms_at(f, x);
  }
  throw std::runtime_error("The secular equation was not solved.");
}

// Calls `body(i)` for `count` indices, each of which reads `size` values a few times.
template <typename Body>
void for_each_line(Team& team, Index count, Index size, const Body& body) {
  const Partition groups(count, 16);
  team.for_each(groups.count(), volume(count, size + 64, 32), [&](Index group, Team&) {
    for (Index i = groups[group].first; i < groups[group].end(); ++i) body(i);
  });
}

}  // namespace

SecularEigen::SecularEigen(Team& team, const Vector& poles, const Vector& z, double rho,
                           const std::vector<Index>& row_pole)
    : origins_(poles.size()),
      offsets_(poles.size()),
      row_poles_(poles.size()),
      row_weights_(poles.size()) {
  const Index size = poles.size();
  const SecularEquation equation{poles, z.cwiseAbs2(), rho};
  for_each_line(team, size, size, [&](Index j) {
    const SecularPoint root = find_root(equation, size - 1 - j);
    origins_[j] = poles[root.origin];
    offsets_[j] = root.offset;
  });
  const Eigen::ArrayXd falling = poles.reverse();
  for_each_line(team, size, size, [&](Index i) {
    const double pole = row_poles_[i] = poles[row_pole[i]];
    const Index own = size - 1 - row_pole[i];
    const auto gaps = (origins_.array() - pole) + offsets_.array();
    const auto ratios = gaps / (falling - pole);
    const double square = gaps[own] * ratios.head(own).prod() * ratios.tail(row_pole[i]).prod();
    row_weights_[i] = std::copysign(std::sqrt(std::abs(square)), z[row_pole[i]]);
  });
}

void SecularEigen::vectors(Team& team, Index first, MatrixRef out) const {
  for_each_line(team, out.cols(), out.rows(), [&](Index j) {
    auto column = out.col(j);
    column =
        row_weights_.array() / ((row_poles_.array() - origins_[first + j]) - offsets_[first + j]);
    column *= 1 / column.norm();
  });
}

}  // namespace prism
