// The product of a strip of dense observations with one sparse column (see kernel_body.h).

#ifndef PRISMPCA_CORE_KERNEL_STRIPS_H_
#define PRISMPCA_CORE_KERNEL_STRIPS_H_

#include "kernel_vector.h"

namespace prism {
namespace {

PRISM_TARGET inline void gather_strips(const SparseRun& run, const double* strips, double* sum) {
  constexpr Index kVectors = 8;
  const auto [rows, values, size] = run;
  for (Index first = 0; first < kStripHeight; first += kVectors * kLanes) {
    Vec part[kVectors];
    PRISM_UNROLL
    for (Index v = 0; v < kVectors; ++v) part[v] = load(sum + first + v * kLanes);
    for (Index i = 0; i < size; ++i) {
      const double* strip = strips + rows[i] * kStripHeight + first;
      PRISM_UNROLL
      for (Index v = 0; v < kVectors; ++v) part[v] += load(strip + v * kLanes) * values[i];
    }
    PRISM_UNROLL
    for (Index v = 0; v < kVectors; ++v) store(sum + first + v * kLanes, part[v]);
  }
}

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_STRIPS_H_
