// From a solver's spectrum to loadings, scores and residuals.

#ifndef PRISMPCA_CORE_COMPONENTS_H_
#define PRISMPCA_CORE_COMPONENTS_H_

#include "operator.h"
#include "spectrum.h"

namespace prism {

// Makes each column's largest value positive; among those within 1e-8 of the largest, the first.
// Returns the signs that it applied.
Vector fix_signs(Team& team, MatrixRef loadings);

// scores = data * loadings.
void project(Team& team, const Operator& data, const ConstMatrixRef& loadings, MatrixRef scores);

// Writes orthonormal, sign-fixed loadings and gives the spectrum images with the same signs.
// Returns the number of passes over the data, as do the functions below.
int find_loadings(Team& team, const Operator& data, Spectrum& spectrum, MatrixRef loadings);

// As project(), but from the spectrum where it holds the scores. `weighted` says whether the
// solver's data had weights.
int find_scores(Team& team, const Operator& unweighted, bool weighted, const Spectrum& spectrum,
                const ConstMatrixRef& loadings, MatrixRef scores);

// Each observation's squared distance from the span of the loadings.
int find_residuals(Team& team, const Operator& unweighted, const ConstMatrixRef& loadings,
                   const ConstMatrixRef& scores, VectorRef squares);

}  // namespace prism

#endif  // PRISMPCA_CORE_COMPONENTS_H_
