#include "householder.h"

#include <cmath>

#include "kernel.h"
#include "product.h"

namespace prism {
namespace {

constexpr Index kBlockWidth = 96;
constexpr Index kUnblockedWidth = 24;

// c = H c for the reflector stored in `v`, whose first value is taken as 1.
void reflect(const double* v, double tau, MatrixRef c) {
  const Kernel& loops = kernel();
  const Index below = c.rows() - 1;
  double dots[kUnblockedWidth];
  for (Index first = 0; first < c.cols(); first += kUnblockedWidth) {
    const Index cols = std::min(kUnblockedWidth, c.cols() - first);
    loops.column_dots(c.col(first).data() + 1, c.outerStride(), below, cols, v + 1, dots);
    for (Index j = 0; j < cols; ++j) {
      double* column = c.col(first + j).data();
      const double weight = -tau * (dots[j] + column[0]);
      column[0] += weight;
      loops.add_columns(v + 1, 0, below, 1, &weight, column + 1);
    }
  }
}

// c = Q c or Q' c, with Q = I - V T V' and T upper triangular (Schreiber and Van Loan):
//   T[j, j] = tau[j],  T[:j, j] = -tau[j] T[:j, :j] V[:, :j]' V[:, j].
void apply_block(Team& team, const ConstMatrixRef& reflectors, const double* tau, bool transposed,
                 MatrixRef c) {
  const Index width = reflectors.cols();
  Matrix v = reflectors;
  Matrix overlaps(width, width);
  Matrix t = Matrix::Zero(width, width);
  for (Index j = 0; j < width; ++j) {
    v.col(j).head(j).setZero();
    v(j, j) = 1;
  }
  cross_product(team, v, overlaps);
  for (Index j = 0; j < width; ++j) {
    kernel().add_columns(t.data(), width, j, j, overlaps.col(j).data(), t.col(j).data());
    t.col(j).head(j) *= -tau[j];
    t(j, j) = tau[j];
  }
  const Matrix along = product(team, Operand(v).t(), c);
  subtract_product(team, v, product(team, transposed ? Operand(t).t() : Operand(t), along), c);
}

// Recursive, so that all but narrow panels are matrix products (Elmroth and Gustavson).
void factor_panel(Team& team, MatrixRef a, double* tau) {
  const Index rows = a.rows();
  const Index cols = a.cols();
  if (cols <= kUnblockedWidth) {
    for (Index j = 0; j < cols; ++j) {
      tau[j] = make_reflector(&a(j, j), rows - j);
      reflect(&a(j, j), tau[j], a.bottomRightCorner(rows - j, cols - j - 1));
    }
    return;
  }
  const Index left = std::min(kBlockWidth, round_up(cols / 2, kUnblockedWidth));
  factor_panel(team, a.leftCols(left), tau);
  apply_block(team, a.leftCols(left), tau, true, a.rightCols(cols - left));
  factor_panel(team, a.bottomRightCorner(rows - left, cols - left), tau + left);
}

}  // namespace

double make_reflector(double* x, Index size) {
  // Callers keep their matrices near unit size, so a tail this small is nothing, and its squares
  // would lose digits to underflow.
  constexpr double kNegligible = 1e-280;
  VectorMap tail(x + 1, size - 1);
  double tail_squares = 0;
  kernel().column_dots(tail.data(), 0, tail.size(), 1, tail.data(), &tail_squares);
  if (tail_squares < kNegligible) {
    tail.setZero();
    return 0;
  }
  const double head = x[0];
  x[0] = -std::copysign(std::sqrt(head * head + tail_squares), head);
  tail *= 1 / (head - x[0]);
  return (x[0] - head) / x[0];
}

void apply_reflectors(Team& team, const ConstMatrixRef& reflectors, const double* tau,
                      MatrixRef c) {
  const Index rows = reflectors.rows();
  if (c.cols() <= kUnblockedWidth) {
    for (Index j = reflectors.cols() - 1; j >= 0; --j) {
      reflect(reflectors.col(j).data() + j, tau[j], c.bottomRows(rows - j));
    }
    return;
  }
  const Partition blocks(reflectors.cols(), c.cols() < 512 ? kBlockWidth / 2 : kBlockWidth, 12);
  for (Index b = blocks.count() - 1; b >= 0; --b) {
    const auto [first, width] = blocks[b];
    apply_block(team, reflectors.block(first, first, rows - first, width), tau + first, false,
                c.bottomRows(rows - first));
  }
}

Vector factor_qr(Team& team, MatrixRef a) {
  Vector tau(a.cols());
  factor_panel(team, a, tau.data());
  return tau;
}

}  // namespace prism
