// Products of unpacked columns with a few vectors (see kernel_body.h). Each value is used so few
// times that memory sets the pace, so columns are streamed where they lie, while the next are
// fetched.

#ifndef PRISMPCA_CORE_KERNEL_NARROW_H_
#define PRISMPCA_CORE_KERNEL_NARROW_H_

#include "kernel_vector.h"

namespace prism {
namespace {

template <typename Value>
PRISM_INLINE void add_narrow_of(const NarrowProduct& product) {
  const Value* x[kNarrowGroup];
  const Value* next[kNarrowGroup];
  PRISM_UNROLL
  for (Index c = 0; c < kNarrowGroup; ++c) {
    x[c] = static_cast<const Value*>(product.columns[c]);
    next[c] = static_cast<const Value*>(product.upcoming[c]);
  }
  const Index rows = product.rows;
  const Index width = product.width;
  const Index stride = product.stride;
  Index i = 0;
  for (; i + 2 * kLanes <= rows; i += 2 * kLanes) {
    Vec upper[kNarrowGroup];
    Vec lower[kNarrowGroup];
    PRISM_UNROLL
    for (Index c = 0; c < kNarrowGroup; ++c) {
      prefetch<2 * kLanes * sizeof(Value)>(next[c] + i);
      upper[c] = load(x[c] + i);
      lower[c] = load(x[c] + i + kLanes);
    }
    const double* weights = product.in;
    double* out = product.out + i;
    for (Index j = 0; j < width; ++j, weights += kNarrowGroup, out += stride) {
      Vec upper_sum = load(out);
      Vec lower_sum = load(out + kLanes);
      PRISM_UNROLL
      for (Index c = 0; c < kNarrowGroup; ++c) {
        upper_sum += upper[c] * weights[c];
        lower_sum += lower[c] * weights[c];
      }
      store(out, upper_sum);
      store(out + kLanes, lower_sum);
    }
  }
  for (Index j = 0; j < width; ++j) {
    for (Index rest = i; rest < rows; ++rest) {
      double sum = product.out[rest + j * stride];
      for (Index c = 0; c < kNarrowGroup; ++c) sum += x[c][rest] * product.in[c + j * kNarrowGroup];
      product.out[rest + j * stride] = sum;
    }
  }
}

PRISM_TARGET inline void add_narrow(const NarrowProduct& product) {
  return product.integers ? add_narrow_of<std::int32_t>(product) : add_narrow_of<double>(product);
}

// With three columns, a tile of this many vectors fills three quarters of the registers.
constexpr Index kDotWidth = kLanes == 8 ? 8 : 4;

// Three columns from `first`, and `Width` vectors from `vector`.
template <typename Value, Index Width>
PRISM_INLINE void dot_tile(const NarrowProduct& product, Index first, Index vector) {
  constexpr Index kColumns = 3;
  // The sweeps over the vectors share out the fetching of the next columns.
  const Index sweeps = ceil_div(product.width, kDotWidth);
  const Index pace = (kLanes * static_cast<Index>(sizeof(Value)) + sweeps - 1) / sweeps;
  Index ahead = vector / kDotWidth * pace * (product.rows / kLanes);
  const Value* x[kColumns];
  const char* next[kColumns];
  Vec sum[kColumns][Width] = {};
  PRISM_UNROLL
  for (Index c = 0; c < kColumns; ++c) {
    x[c] = static_cast<const Value*>(product.columns[first + c]);
    next[c] = static_cast<const char*>(product.upcoming[first + c]);
  }
  const Index rows = product.rows;
  const Index stride = product.stride;
  const double* in = product.in + vector * stride;
  Index i = 0;
  for (; i + kLanes <= rows; i += kLanes, ahead += pace) {
    Vec column[kColumns];
    PRISM_UNROLL
    for (Index c = 0; c < kColumns; ++c) {
      prefetch<1>(next[c] + ahead);
      column[c] = load(x[c] + i);
    }
    PRISM_UNROLL
    for (Index j = 0; j < Width; ++j) {
      const Vec along = load(in + j * stride + i);
      PRISM_UNROLL
      for (Index c = 0; c < kColumns; ++c) sum[c][j] += column[c] * along;
    }
  }
  PRISM_UNROLL
  for (Index j = 0; j < Width; ++j) {
    PRISM_UNROLL
    for (Index c = 0; c < kColumns; ++c) {
      double dot = total(sum[c][j]);
      for (Index rest = i; rest < rows; ++rest) dot += x[c][rest] * in[j * stride + rest];
      product.out[first + c + (vector + j) * kNarrowGroup] = dot;
    }
  }
}

template <typename Value, Index Width = kDotWidth>
PRISM_INLINE void dot_tiles(const NarrowProduct& product, Index first, Index vector = 0) {
  for (; vector + Width <= product.width; vector += Width) {
    dot_tile<Value, Width>(product, first, vector);
  }
  if constexpr (Width > 1) dot_tiles<Value, Width / 2>(product, first, vector);
}

template <typename Value>
PRISM_INLINE void dot_narrow_of(const NarrowProduct& product) {
  for (Index first = 0; first < kNarrowGroup; first += 3) dot_tiles<Value>(product, first);
}

PRISM_TARGET inline void dot_narrow(const NarrowProduct& product) {
  return product.integers ? dot_narrow_of<std::int32_t>(product) : dot_narrow_of<double>(product);
}

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_NARROW_H_
