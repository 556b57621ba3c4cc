// The LAPACK routines that the core needs. They are defined beside the R glue, throw
// std::runtime_error on failure, and may be called only on the starting thread.

#ifndef PRISMPCA_CORE_LAPACK_H_
#define PRISMPCA_CORE_LAPACK_H_

#include "index.h"

namespace prism::lapack {

// dsteqr: replaces `diagonal` by the ascending eigenvalues, and destroys `off_diagonal`.
void tridiagonal_eigen(Index order, double* diagonal, double* off_diagonal, double* vectors,
                       Index stride);

// dgesdd: the descending singular values of a square matrix, which its left vectors replace.
void square_svd(Index order, double* matrix, double* values);

}  // namespace prism::lapack

#endif  // PRISMPCA_CORE_LAPACK_H_
