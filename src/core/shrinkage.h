// Covariance estimates that pull the sample covariance's eigenvalues together.

#ifndef PRISMPCA_CORE_SHRINKAGE_H_
#define PRISMPCA_CORE_SHRINKAGE_H_

#include <cstdint>

#include "data.h"

namespace prism {

enum class Intensity : std::uint8_t { kLedoitWolf, kOracleApproximating };

// out = (1 - s) S + s mean(diag(S)) I, where S = A'A / n, with row and column j then multiplied by
// scale[j]. Returns the intensity s. The data must be near unit size, since fourth powers are
// summed.
double shrink_linearly(Team& team, const Data& data, Intensity rule, const double* scale,
                       MatrixRef out);

// The symmetric matrix with these orthonormal `vectors` and `values`, and the eigenvalue `rest` in
// every other direction; scaled as above.
void from_eigenpairs(Team& team, const ConstMatrixRef& vectors, const Vector& values, double rest,
                     const double* scale, MatrixRef out);

}  // namespace prism

#endif  // PRISMPCA_CORE_SHRINKAGE_H_
