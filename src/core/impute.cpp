#include "impute.h"

#include <numeric>
#include <vector>

#include "product.h"

namespace prism {
namespace {

// x = U' (I - U U')^-1 b = (I - U'U)^-1 U' b, by whichever system is smaller.
Vector solve_observation(Team& alone, const Matrix& u, const Vector& b) {
  const bool few_gaps = u.cols() < u.rows();
  const Index order = std::min(u.rows(), u.cols());
  Matrix system(order, order);
  cross_product(alone, few_gaps ? Operand(u) : Operand(u).t(), system);
  const Eigen::LDLT<Matrix> factors(Matrix::Identity(order, order) - system);
  const auto transposed_times = [&u](const Vector& vector) {
    return Vector(u.transpose().lazyProduct(vector));
  };
  return few_gaps ? Vector(factors.solve(transposed_times(b))) : transposed_times(factors.solve(b));
}

}  // namespace

void fill_gaps(Team& team, Gaps gaps, const ConstMatrixRef& loadings, const Vector& shrinkage,
               const Matrix& partial_scores, VectorRef values) {
  const Index n = partial_scores.rows();
  const Index k = loadings.cols();
  std::vector<Index> starts(n + 1);
  for (Index g = 0; g < values.size(); ++g) ++starts[gaps.observations[g]];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Index> by_observation(values.size());
  std::vector<Index> next = starts;
  for (Index g = 0; g < values.size(); ++g) by_observation[next[gaps.observations[g] - 1]++] = g;

  const Vector root = shrinkage.cwiseSqrt();
  const Matrix shrunk = root.asDiagonal() * loadings.transpose();
  const Partition groups(n, std::clamp<Index>(n / 64, 1, 256));
  team.begin("Filling in missing values");
  team.for_each(
      groups.count(), volume(values.size(), k + 16, k + 16), [&](Index group, Team& alone) {
        for (Index i = groups[group].first; i < groups[group].end(); ++i) {
          const Index count = starts[i + 1] - starts[i];
          if (count == 0) continue;
          const Index* own = &by_observation[starts[i]];
          Matrix u(k, count);
          for (Index g = 0; g < count; ++g) u.col(g) = shrunk.col(gaps.variables[own[g]] - 1);
          const Vector x =
              solve_observation(alone, u, root.cwiseProduct(partial_scores.row(i).transpose()));
          for (Index g = 0; g < count; ++g) values[own[g]] = x[g];
        }
      });
}

}  // namespace prism
