#ifndef PRISMPCA_CORE_TRIDIAGONAL_H_
#define PRISMPCA_CORE_TRIDIAGONAL_H_

#include "matrix.h"
#include "team.h"

namespace prism {

struct Tridiagonal {
  Vector diagonal;
  Vector off_diagonal;  // one shorter, and padded with a zero
};

// a = Q T Q', from the lower triangle of `a`. Leaves Q's reflectors in all but the first row and
// last column of `a`, and their factors in `tau`.
Tridiagonal tridiagonalize(Team& team, Matrix& a, Vector& tau);

// Writes the eigenvectors of `t`, whose norm must be near 1, and returns its eigenvalues in the
// same, unsorted, order.
Vector solve_tridiagonal(Team& team, Tridiagonal t, Matrix& vectors);

}  // namespace prism

#endif  // PRISMPCA_CORE_TRIDIAGONAL_H_
