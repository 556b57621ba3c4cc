// Least squares on principal components.

#ifndef PRISMPCA_CORE_REGRESSION_H_
#define PRISMPCA_CORE_REGRESSION_H_

#include "data.h"

namespace prism {

// The g that minimises |y - A V g|, where A is the data, V holds some of its loadings and `values`
// their eigenvalues. Each of the `corrections` reads the data twice more.
Vector regress_on_components(Team& team, const Data& data, const ConstMatrixRef& loadings,
                             const Vector& values, const Vector& y, int corrections);

}  // namespace prism

#endif  // PRISMPCA_CORE_REGRESSION_H_
