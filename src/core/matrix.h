#ifndef PRISMPCA_CORE_MATRIX_H_
#define PRISMPCA_CORE_MATRIX_H_

#include <cstdint>

#include "eigen.h"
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

// An uninitialised matrix whose columns start on cache lines, an odd number of lines apart so that
// they do not compete for cache sets.
class AlignedMatrix {
 public:
  using Map = Eigen::Map<Matrix, 0, Eigen::OuterStride<>>;

  AlignedMatrix(Index rows, Index cols)
      : rows_(rows), memory_(allocate(round_up(rows, kLine) | kLine, cols + 1)) {}

  Map map() {
    const auto past = static_cast<Index>(reinterpret_cast<std::uintptr_t>(memory_.data()) /
                                         sizeof(double) % kLine);
    return {memory_.data() + (kLine - past), rows_, memory_.cols() - 1,
            Eigen::OuterStride<>(memory_.rows())};
  }

 private:
  static constexpr Index kLine = 8;

  Index rows_;
  Matrix memory_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_MATRIX_H_
