#include "symmetric_eigen.h"

#include <cmath>

#include "householder.h"

namespace prism {

SymmetricEigen::SymmetricEigen(Team& team, Matrix a) : reflectors_(std::move(a)) {
  const Index order = reflectors_.rows();
  // A power of two brings the matrix to unit size without rounding.
  double largest = 0;
  for (Index j = 0; j < order; ++j) {
    largest = std::max(largest, reflectors_.col(j).tail(order - j).cwiseAbs().maxCoeff());
  }
  const double unit = largest > 0 ? std::ldexp(1.0, std::max(std::ilogb(largest), -1000)) : 1;
  for (Index j = 0; j < order; ++j) reflectors_.col(j).tail(order - j) *= 1 / unit;

  tridiagonal_ = {team, tridiagonalize(team, reflectors_, tau_)};
  values_ = tridiagonal_.values() * unit;
}

double SymmetricEigen::cost(Index order, Index count) {
  return 2.2 * volume(order, order, order + 800) + 1.3 * volume(order, order, count);
}

Matrix SymmetricEigen::vectors(Team& team, Index count) const {
  const Index rest = reflectors_.rows() - 1;
  Matrix result = tridiagonal_.vectors(team, count);
  apply_reflectors(team, reflectors_.bottomLeftCorner(rest, rest), tau_.data(),
                   result.bottomRows(rest));
  return result;
}

}  // namespace prism
