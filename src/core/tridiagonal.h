#ifndef PRISMPCA_CORE_TRIDIAGONAL_H_
#define PRISMPCA_CORE_TRIDIAGONAL_H_

#include <vector>

#include "matrix.h"
#include "secular.h"
#include "team.h"

namespace prism {

struct Tridiagonal {
  Vector diagonal;
  Vector off_diagonal;  // one shorter, and padded with a zero
};

// a = Q T Q', from the lower triangle of `a`. Leaves Q's reflectors in all but the first row and
// last column of `a`, and their factors in `tau`.
Tridiagonal tridiagonalize(Team& team, Matrix& a, Vector& tau);

// Eigenvectors that are still a product: the old vectors that a merge changes, less their zero
// blocks, times the secular equation's.
struct MergedVectors {
  Index count = 0;
  Matrix top;
  Matrix bottom;
  SecularEigen mixing;

  // The first out.cols() of them.
  void write(Team& team, MatrixRef out) const;
};

// The eigendecomposition of a tridiagonal matrix whose norm is near 1.
class TridiagonalEigen {
 public:
  TridiagonalEigen() = default;
  TridiagonalEigen(Team& team, Tridiagonal t);

  // In decreasing order.
  Vector values() const;

  // The vectors of the first `count` values.
  Matrix vectors(Team& team, Index count) const;

 private:
  Vector unsorted_;
  std::vector<Index> order_;
  MergedVectors merged_;  // the first vectors, in order; they are formed only if they are wanted
  Matrix unchanged_;      // holds the others, in their places
};

// The positions of `values` from largest to smallest; ties keep their order.
std::vector<Index> decreasing_order(const Vector& values);

}  // namespace prism

#endif  // PRISMPCA_CORE_TRIDIAGONAL_H_
