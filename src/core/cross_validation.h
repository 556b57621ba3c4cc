// Cross-validation of principal component regression.

#ifndef PRISMPCA_CORE_CROSS_VALIDATION_H_
#define PRISMPCA_CORE_CROSS_VALIDATION_H_

#include <vector>

#include "operand.h"
#include "team.h"

namespace prism {

struct Validation {
  // Columns of about unit size: ones (zeros for no intercept), the response, then the predictors.
  // Each row is multiplied by the root of its weight.
  Operand table;
  std::vector<Range> folds;  // consecutive rows
  // What multiplies each predictor before the decomposition; empty to scale within each fold.
  Vector units;
  Index most;  // components to try
};

struct ValidationErrors {
  Matrix squares;  // (k, f): the sum of squared errors in fold f, with k components
  Index rank;      // the most components, up to `most`, that any training set has
};

ValidationErrors cross_validate(Team& team, const Validation& problem);

}  // namespace prism

#endif  // PRISMPCA_CORE_CROSS_VALIDATION_H_
