#ifndef PRISMPCA_CORE_SOLVERS_H_
#define PRISMPCA_CORE_SOLVERS_H_

#include "operator.h"
#include "spectrum.h"

namespace prism {

// Runs `method`, or for kAuto the fastest route. All are as accurate as an SVD.
Spectrum solve(Team& team, const Operator& data, const Request& request, Method method);

// The eigendecomposition of A'A, with a second pass over the data if small values are wanted.
Spectrum solve_gram(Team& team, const Operator& data, const Request& request);

// The SVD of R, where A = Q R.
Spectrum solve_svd(Team& team, const Operator& data, const Request& request);

// Block Lanczos on A'A, for the leading components. If it foresees costing more than `budget`, it
// gives up and returns no values.
Spectrum solve_krylov(Team& team, const GramOperator& data, const Request& request, double budget);

}  // namespace prism

#endif  // PRISMPCA_CORE_SOLVERS_H_
