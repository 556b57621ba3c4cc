// What block Lanczos will cost, in multiply-adds of a large dense product.

#ifndef PRISMPCA_CORE_KRYLOV_FORECAST_H_
#define PRISMPCA_CORE_KRYLOV_FORECAST_H_

#include "lanczos.h"
#include "spectrum.h"

namespace prism {

// The size of basis at which a run has seen enough of the spectrum for a forecast.
constexpr Index kProbeSize = 24;

// If every wanted component stands clear of the noise.
double best_case_cost(const GramOperator& data, const Request& request);

// From the Ritz pairs of that basis, made in blocks of `width`.
double forecast_cost(const GramOperator& data, const Request& request, const RitzPairs& pairs,
                     Index width);

}  // namespace prism

#endif  // PRISMPCA_CORE_KRYLOV_FORECAST_H_
