#ifndef PRISMPCA_CORE_IMPUTE_H_
#define PRISMPCA_CORE_IMPUTE_H_

#include "matrix.h"
#include "team.h"

namespace prism {

// Where each gap is, counted from 1.
struct Gaps {
  const int* observations;
  const int* variables;
};

// The standardised value of each gap at the fixed point of filling in and projecting,
//   x_M = V_M diag(shrinkage) V' x,
// where M are an observation's gaps and V the loadings. `partial_scores` are V'x with x_M = 0.
// With shrinkage = 1 - noise / variance, this is the conditional mean under probabilistic PCA.
void fill_gaps(Team& team, Gaps gaps, const ConstMatrixRef& loadings, const Vector& shrinkage,
               const Matrix& partial_scores, VectorRef values);

}  // namespace prism

#endif  // PRISMPCA_CORE_IMPUTE_H_
