// Householder reflectors H = I - tau v v', with v[0] = 1. A sequence is stored as in LAPACK: the
// rest of each v lies below the diagonal of a column. Q = H_0 H_1 ...

#ifndef PRISMPCA_CORE_HOUSEHOLDER_H_
#define PRISMPCA_CORE_HOUSEHOLDER_H_

#include "matrix.h"
#include "team.h"

namespace prism {

// Finds the H that zeroes all of x but x[0]. Leaves that value in x[0] and v after it; returns tau.
double make_reflector(double* x, Index size);

// c = Q c.
void apply_reflectors(Team& team, const ConstMatrixRef& reflectors, const double* tau, MatrixRef c);

// a = Q R, for rows >= cols. Leaves R in the upper triangle and the reflectors below; returns tau.
Vector factor_qr(Team& team, MatrixRef a);

}  // namespace prism

#endif  // PRISMPCA_CORE_HOUSEHOLDER_H_
