// The leading eigenpairs of a symmetric matrix that is known by its products.

#ifndef PRISMPCA_CORE_OPERATOR_EIGEN_H_
#define PRISMPCA_CORE_OPERATOR_EIGEN_H_

#include "spectrum.h"

namespace prism {

// Eigenvalues below this share of the trace are lost in the rounding of the matrix's own entries.
constexpr double kOperatorNullShare = 1e-12;

// Costs are in multiply-adds of a large dense product.
struct SymmetricOperator {
  Index order;
  double trace;
  bool definite;  // whether it is known to have no negative eigenvalue
  std::function<Matrix(Team&, const ConstMatrixRef&)> times;
  double pass_cost;                    // of times(), whatever the number of vectors
  double vector_cost;                  // and for each vector
  std::function<Matrix(Team&)> whole;  // only the lower triangle is read
  double whole_cost;
};

struct Eigenpairs {
  Method method;
  Vector values;   // `count` + 1 of them, decreasing; the last is rough
  Matrix vectors;  // `count` of them; zero where the value is not positive
  double lowest;   // the smallest eigenvalue is at most this
};

// Values at rounding level, and any past the order, are exactly zero. `memory` is in bytes.
Eigenpairs leading_eigenpairs(Team& team, const SymmetricOperator& matrix, Index count,
                              double memory);

}  // namespace prism

#endif  // PRISMPCA_CORE_OPERATOR_EIGEN_H_
