#ifndef PRISMPCA_CORE_SYMMETRIC_EIGEN_H_
#define PRISMPCA_CORE_SYMMETRIC_EIGEN_H_

#include "matrix.h"
#include "team.h"
#include "tridiagonal.h"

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
  TridiagonalEigen tridiagonal_;
  Vector values_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_SYMMETRIC_EIGEN_H_
