// The scores A V are orthogonal, so g = diag(values)^-1 V' A' y, and they need never be held. That
// formula squares the condition number; applying it again to the residual takes the square away
// (the corrected seminormal equations: Bjorck 1987).

#include "regression.h"

#include "product.h"

namespace prism {

Vector regress_on_components(Team& team, const Data& data, const ConstMatrixRef& loadings,
                             const Vector& values, const Vector& y, int corrections) {
  Matrix slopes = Matrix::Zero(loadings.cols(), 1);
  Matrix residual = y;
  Matrix gradient(loadings.rows(), 1);
  for (int step = 0; step <= corrections; ++step) {
    if (step > 0) {
      data.times(team, Side::kVariables, product(team, loadings, slopes), residual);
      residual = y - residual;
    }
    data.times(team, Side::kObservations, residual, gradient);
    slopes += product(team, Operand(loadings).t(), gradient).cwiseQuotient(values);
  }
  return slopes;
}

}  // namespace prism
