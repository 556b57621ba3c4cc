// The eigensolver's loops over columns and poles (see kernel_body.h).

#ifndef PRISMPCA_CORE_KERNEL_COLUMNS_H_
#define PRISMPCA_CORE_KERNEL_COLUMNS_H_

#include "kernel_vector.h"

namespace prism {
namespace {

constexpr Index kSweepWidth = 4;

// One read of `Cols` columns: dots += a' x if Dots, and y += a weights if Adds.
template <Index Cols, bool Dots, bool Adds>
PRISM_INLINE void sweep(const double* a, Index stride, Index rows, const double* x, double* dots,
                        const double* weights, double* y) {
  Vec sum[Cols];
  double weight[Cols];
  PRISM_UNROLL
  for (Index j = 0; j < Cols; ++j) {
    sum[j] = Vec{};
    weight[j] = Adds ? weights[j] : 0;
  }
  Index i = 0;
  for (; i + kLanes <= rows; i += kLanes) {
    const Vec along = Dots ? load(x + i) : Vec{};
    Vec out = Adds ? load(y + i) : Vec{};
    PRISM_UNROLL
    for (Index j = 0; j < Cols; ++j) {
      const Vec column = load(a + j * stride + i);
      if constexpr (Dots) sum[j] += column * along;
      if constexpr (Adds) out += column * weight[j];
    }
    if constexpr (Adds) store(y + i, out);
  }
  PRISM_UNROLL
  for (Index j = 0; j < Cols; ++j) {
    double dot = total(sum[j]);
    for (Index rest = i; rest < rows; ++rest) {
      if constexpr (Dots) dot += a[j * stride + rest] * x[rest];
      if constexpr (Adds) y[rest] += a[j * stride + rest] * weight[j];
    }
    if constexpr (Dots) dots[j] += dot;
  }
}

template <bool Dots>
PRISM_INLINE void sweep_all(const double* a, Index stride, Index rows, Index cols, const double* x,
                            double* out) {
  for (Index j = 0; j < cols;) {
    double* dots = Dots ? out + j : nullptr;
    const double* weights = Dots ? nullptr : x + j;
    if (j + kSweepWidth <= cols) {
      sweep<kSweepWidth, Dots, !Dots>(a + j * stride, stride, rows, x, dots, weights, out);
      j += kSweepWidth;
    } else {
      sweep<1, Dots, !Dots>(a + j * stride, stride, rows, x, dots, weights, out);
      ++j;
    }
  }
}

PRISM_TARGET inline void column_dots(const double* a, Index stride, Index rows, Index cols,
                                     const double* x, double* dots) {
  for (Index j = 0; j < cols; ++j) dots[j] = 0;
  sweep_all<true>(a, stride, rows, cols, x, dots);
}

PRISM_TARGET inline void add_columns(const double* a, Index stride, Index rows, Index cols,
                                     const double* x, double* y) {
  sweep_all<false>(a, stride, rows, cols, x, y);
}

// The part of add_symmetric() that columns first to first + Cols - 1 hold.
template <Index Cols>
PRISM_INLINE void add_symmetric_columns(const double* a, Index stride, Index rows, Index first,
                                        const double* x, double* y) {
  const Index below = first + Cols;
  for (Index j = first; j < below; ++j) {
    y[j] += a[j + j * stride] * x[j];
    for (Index i = j + 1; i < below; ++i) {
      y[i] += a[i + j * stride] * x[j];
      y[j] += a[i + j * stride] * x[i];
    }
  }
  sweep<Cols, true, true>(a + below + first * stride, stride, rows - below, x + below, y + first,
                          x + first, y + below);
}

PRISM_TARGET inline void add_symmetric(const double* a, Index stride, Index rows, Index cols,
                                       const double* x, double* y) {
  Index j = 0;
  for (; j + kSweepWidth <= cols; j += kSweepWidth) {
    add_symmetric_columns<kSweepWidth>(a, stride, rows, j, x, y);
  }
  for (; j < cols; ++j) add_symmetric_columns<1>(a, stride, rows, j, x, y);
}

PRISM_TARGET inline PoleSums pole_sums(const double* poles, const double* weights, Index size,
                                       double origin, double offset) {
  Vec values{};
  Vec slopes{};
  Index i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    const Vec inverse = 1 / ((load(poles + i) - origin) - offset);
    const Vec term = load(weights + i) * inverse;
    values += term;
    slopes += term * inverse;
  }
  PoleSums sums{total(values), total(slopes)};
  for (; i < size; ++i) {
    const double inverse = 1 / ((poles[i] - origin) - offset);
    sums.value += weights[i] * inverse;
    sums.slope += weights[i] * inverse * inverse;
  }
  return sums;
}

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_COLUMNS_H_
