#ifndef PRISMPCA_CORE_SYMMETRIC_EIGEN_H_
#define PRISMPCA_CORE_SYMMETRIC_EIGEN_H_

#include <vector>

#include "matrix.h"
#include "team.h"

namespace prism {

// The eigendecomposition of a symmetric matrix, from its lower triangle. All O(n^3) work runs on
// the kernel, so it is as fast with the reference BLAS as with any other, and can be interrupted.
class SymmetricEigen {
 public:
  SymmetricEigen(Team& team, Matrix a);

  // The time taken to find all values and `count` vectors, in multiply-adds of a large product.
  static double cost(Index order, Index count);

  // In decreasing order.
  const Vector& values() const { return values_; }

  // The vectors of the first `count` values. The cost is in step with `count`.
  Matrix vectors(Team& team, Index count) const;

 private:
  Matrix reflectors_;
  Vector tau_;
  Matrix tridiagonal_vectors_;
  std::vector<Index> order_;
  Vector values_;
};

// The positions of `values` from largest to smallest; ties keep their order.
std::vector<Index> decreasing_order(const Vector& values);

}  // namespace prism

#endif  // PRISMPCA_CORE_SYMMETRIC_EIGEN_H_
