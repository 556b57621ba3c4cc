#include "permutation.h"

#include <Eigen/Eigenvalues>
#include <stdexcept>
#include <utility>

#include "product.h"
#include "split_mix.h"
#include "tridiagonal.h"

namespace prism {
namespace {

// Starting a stream costs nothing, so each variable of each permutation has its own, and the result
// does not depend on which thread shuffles it.
class Stream {
 public:
  Stream(std::uint64_t seed, std::uint64_t number) : seed_(mix_bits(mix_bits(seed) + number)) {}

  std::uint64_t next() { return random_bits(seed_, position_++); }

  // Uniform on 0 to size - 1, from 53 bits.
  Index below(Index size) {
    const auto bits = static_cast<std::int64_t>(next() >> 11U);
    return static_cast<Index>(static_cast<double>(bits) * 0x1p-53 * static_cast<double>(size));
  }

 private:
  std::uint64_t seed_;
  Index position_ = 0;
};

void shuffle_variable(VectorRef values, Stream stream, bool flip_signs) {
  for (Index i = values.size() - 1; i > 0; --i) std::swap(values[i], values[stream.below(i + 1)]);
  if (!flip_signs) return;
  for (Index i = 0; i < values.size(); ++i) values[i] *= (stream.next() >> 63U) != 0 ? -1 : 1;
}

// Without vectors, what follows the reduction is O(order^2). It calls no LAPACK, so any thread may
// run it. `a` is destroyed.
Vector eigenvalues(Team& team, Matrix& a) {
  const double unit = a.diagonal().maxCoeff();
  if (unit == 0) return Vector::Zero(a.rows());
  a /= unit;
  Vector tau;
  const Tridiagonal t = tridiagonalize(team, a, tau);
  Eigen::SelfAdjointEigenSolver<Matrix> solver;
  solver.computeFromTridiagonal(t.diagonal, t.off_diagonal.head(a.rows() - 1),
                                Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) {
    throw std::runtime_error("The eigenvalues of a permutation did not converge.");
  }
  return solver.eigenvalues().reverse().cwiseMax(0.0) * unit;
}

}  // namespace

void shuffled_spectra(Team& team, const Data& data, const Shuffle& shuffle, MatrixRef out) {
  const Operand source = data.along(Side::kVariables);
  const Index n = source.rows();
  const Index p = source.cols();
  const Index order = out.rows();
  const Partition groups(p, 8);
  const double work = volume(n, p, order) / 2 + volume(order, order, order) / 3;
  team.begin("Permuting", work * static_cast<double>(out.cols()));

  const auto run = [&](Range permutations, Team& workers) {
    Matrix copy = allocate(n, p);
    Matrix gram = allocate(order, order);
    for (Index b = permutations.first; b < permutations.end(); ++b) {
      workers.for_each(groups.count(), volume(n, p, 64), [&](Index task, Team&) {
        const Range group = groups[task];
        source.middle_cols(group).copy_to(copy.middleCols(group.first, group.size));
        for (Index j = group.first; j < group.end(); ++j) {
          shuffle_variable(copy.col(j), Stream(shuffle.seed, b * p + j), shuffle.flip_signs);
        }
      });
      cross_product(workers, order == p ? Operand(copy) : Operand(copy).t(), gram);
      out.col(b) = eigenvalues(workers, gram);
    }
  };
  if (!shuffle.side_by_side) {
    run({0, out.cols()}, team);
    return;
  }
  // Whole permutations share out better than the steps of one small eigenproblem.
  const double total = volume(n, p, 64 + order) * static_cast<double>(out.cols());
  const Partition batches(out.cols(), ceil_div(out.cols(), Index{4} * team.threads_for(total)));
  team.for_each(batches.count(), total,
                [&](Index task, Team& alone) { run(batches[task], alone); });
}

}  // namespace prism
