#ifndef PRISMPCA_CORE_MATRIX_H_
#define PRISMPCA_CORE_MATRIX_H_

#include <Eigen/Core>

#include "index.h"
#include "memory.h"

namespace prism {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using MatrixRef = Eigen::Ref<Matrix>;
using VectorRef = Eigen::Ref<Vector>;
using ConstMatrixRef = Eigen::Ref<const Matrix>;
using MatrixMap = Eigen::Map<Matrix>;
using VectorMap = Eigen::Map<Vector>;
using ConstVectorMap = Eigen::Map<const Vector>;

// An uninitialised matrix that is cheap to touch for the first time.
inline Matrix allocate(Index rows, Index cols) {
  Matrix result(rows, cols);
  prefer_huge_pages(result.data(), result.size());
  return result;
}

}  // namespace prism

#endif  // PRISMPCA_CORE_MATRIX_H_
