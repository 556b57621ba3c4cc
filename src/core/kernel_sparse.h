// Products of one sparse column with kSparseWidth vectors (see kernel_body.h).

#ifndef PRISMPCA_CORE_KERNEL_SPARSE_H_
#define PRISMPCA_CORE_KERNEL_SPARSE_H_

#include "kernel_vector.h"

namespace prism {
namespace {

constexpr Index kLineVectors = kSparseWidth / kLanes;

PRISM_INLINE void add_line(Vec (&sum)[kLineVectors], const double* line, double value) {
  PRISM_UNROLL
  for (Index v = 0; v < kLineVectors; ++v) sum[v] += load(line + v * kLanes) * value;
}

PRISM_INLINE void add_to_line(double* line, const Vec (&source)[kLineVectors], double value) {
  PRISM_UNROLL
  for (Index v = 0; v < kLineVectors; ++v) {
    store(line + v * kLanes, load(line + v * kLanes) + source[v] * value);
  }
}

PRISM_TARGET inline void gather_lines(const SparseRun& run, SparseRun upcoming, const double* lines,
                                      double* sum) {
  // Separate sums hide the latency of the additions.
  constexpr Index kChains = kLineVectors > 2 ? 2 : 4;
  const auto [rows, values, size] = run;
  Vec chains[kChains][kLineVectors] = {};
  Index i = 0;
  for (; i + kChains <= size; i += kChains) {
    prefetch<1>(upcoming.rows + i);
    prefetch<1>(upcoming.values + i);
    PRISM_UNROLL
    for (Index c = 0; c < kChains; ++c) {
      add_line(chains[c], lines + rows[i + c] * kSparseWidth, values[i + c]);
    }
  }
  for (; i < size; ++i) add_line(chains[0], lines + rows[i] * kSparseWidth, values[i]);
  PRISM_UNROLL
  for (Index v = 0; v < kLineVectors; ++v) {
    PRISM_UNROLL
    for (Index c = 1; c < kChains; ++c) chains[0][v] += chains[c][v];
    store(sum + v * kLanes, load(sum + v * kLanes) + chains[0][v]);
  }
}

PRISM_TARGET inline void scatter_line(const SparseRun& run, SparseRun upcoming, const double* line,
                                      double* lines) {
  const auto [rows, values, size] = run;
  constexpr Index kBatch = 8;
  Vec source[kLineVectors];
  PRISM_UNROLL
  for (Index v = 0; v < kLineVectors; ++v) source[v] = load(line + v * kLanes);
  Index i = 0;
  for (; i + kBatch <= size; i += kBatch) {
    prefetch<1>(upcoming.rows + i);
    prefetch<1>(upcoming.values + i);
    PRISM_UNROLL
    for (Index c = i; c < i + kBatch; ++c)
      add_to_line(lines + rows[c] * kSparseWidth, source, values[c]);
  }
  for (; i < size; ++i) add_to_line(lines + rows[i] * kSparseWidth, source, values[i]);
}

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_SPARSE_H_
