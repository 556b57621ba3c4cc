// Loops over the stored values: conversion, standardisation and sums (see kernel_body.h).

#ifndef PRISMPCA_CORE_KERNEL_VALUES_H_
#define PRISMPCA_CORE_KERNEL_VALUES_H_

#include "kernel_vector.h"

namespace prism {
namespace {

constexpr double kNaN = __builtin_nan("");

PRISM_TARGET inline void replace_nan(const double* x, Index size, const double* fill,
                                     Index fill_step, double* out) {
  const Vec shared = gather(fill, 0, kLanes);
  Index i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    const Vec value = load(x + i);
    const Mask observed = value <= __builtin_inf();
    store(out + i,
          keep(observed, value) + keep(~observed, fill_step == 0 ? shared : load(fill + i)));
  }
  for (; i < size; ++i) out[i] = x[i] <= __builtin_inf() ? x[i] : fill[i * fill_step];
}

PRISM_TARGET inline void widen(const std::int32_t* x, Index size, double* out) {
  constexpr double kMissing = INT32_MIN;
  Index i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    const Vec value = load(x + i);
    // A lane of all ones is a NaN.
    store(out + i, reinterpret_cast<Vec>(reinterpret_cast<Mask>(value) | (value == kMissing)));
  }
  for (; i < size; ++i) out[i] = x[i] == INT32_MIN ? kNaN : x[i];
}

PRISM_TARGET inline void standardize_variable(const double* x, Index size, const Affine& affine,
                                              const double* weights, double* out) {
  const double shift = *affine.shift;
  const double remainder = *affine.remainder;
  const double factor = *affine.factor;
  Index i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    const Vec value = ((load(x + i) - shift) - remainder) * factor;
    store(out + i, weights != nullptr ? value * load(weights + i) : value);
  }
  for (; i < size; ++i) {
    out[i] = ((x[i] - shift) - remainder) * factor * (weights != nullptr ? weights[i] : 1);
  }
}

PRISM_TARGET inline void standardize_observation(const double* x, Index size, const Affine& affine,
                                                 double weight, double* out) {
  const auto [shift, remainder, factor] = affine;
  Index i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    const Vec centred = (load(x + i) - load(shift + i)) - load(remainder + i);
    store(out + i, centred * load(factor + i) * weight);
  }
  for (; i < size; ++i) out[i] = ((x[i] - shift[i]) - remainder[i]) * factor[i] * weight;
}

struct VectorSums {
  Vec weight{};
  Vec linear{};
  Vec squares{};
  Vec magnitude{};
  Mask observed{};  // counts down: a true lane is -1
};

template <bool Weighted>
PRISM_INLINE void add_to(VectorSums& sum, Vec deviation, Vec weight) {
  const Mask observed = deviation <= __builtin_inf();
  const Vec present = keep(observed, deviation);
  const Vec weighted = Weighted ? present * weight : present;
  sum.observed += observed;
  if constexpr (Weighted) sum.weight += keep(observed, weight);
  sum.linear += weighted;
  sum.squares += weighted * present;
  sum.magnitude += keep(Mask{} + INT64_MAX, weighted);
}

// Kahan's compensated addition: `lost` is what rounding has added to `sum` so far.
PRISM_INLINE void add_compensated(Vec& sum, Vec& lost, Vec term) {
  const Vec corrected = term - lost;
  const Vec next = sum + corrected;
  lost = (next - sum) - corrected;
  sum = next;
}

// Short runs are summed plainly and then compensated, so the error does not grow with `size`.
template <bool Weighted>
PRISM_INLINE Sums sum_deviations(const double* x, const double* weights, Index size, double shift,
                                 double unit) {
  constexpr Index kRun = 16 * kLanes;
  VectorSums all;
  Vec linear_lost{};
  Vec squares_lost{};
  for (Index i = 0; i < size;) {
    VectorSums run;
    const Index end = smaller(size, i + kRun);
    for (; i + kLanes <= end; i += kLanes) {
      add_to<Weighted>(run, (load(x + i) - shift) * unit, Weighted ? load(weights + i) : Vec{});
    }
    if (i < end) {
      add_to<Weighted>(run, (gather(x + i, 1, end - i, kNaN) - shift) * unit,
                       Weighted ? gather(weights + i, 1, end - i) : Vec{});
      i = end;
    }
    add_compensated(all.linear, linear_lost, run.linear);
    add_compensated(all.squares, squares_lost, run.squares);
    all.weight += run.weight;
    all.magnitude += run.magnitude;
    all.observed += run.observed;
  }
  Index observed = 0;
  PRISM_UNROLL
  for (Index lane = 0; lane < kLanes; ++lane) observed -= all.observed[lane];
  return {Weighted ? total(all.weight) : static_cast<double>(observed), total(all.linear),
          total(all.squares), total(all.magnitude), static_cast<double>(size - observed)};
}

PRISM_TARGET inline Sums sums(const double* x, const double* weights, Index size, double shift,
                              double unit) {
  return weights != nullptr ? sum_deviations<true>(x, weights, size, shift, unit)
                            : sum_deviations<false>(x, weights, size, shift, unit);
}

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_VALUES_H_
