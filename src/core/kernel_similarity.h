// From inner products to the similarities of kernel PCA (see kernel_body.h).

#ifndef PRISMPCA_CORE_KERNEL_SIMILARITY_H_
#define PRISMPCA_CORE_KERNEL_SIMILARITY_H_

#include "kernel_vector.h"

namespace prism {
namespace {

// These functions are long chains of dependent steps, so several vectors go through them abreast.
constexpr Index kAbreast = 4;
constexpr Index kBatchSize = kAbreast * kLanes;

// With x = n log(2) + r and |r| <= log(2) / 2,
//   exp(x) - less = 2^n (exp(r) - 1) + (2^n - less),
// which keeps its relative accuracy near x = 0 if `less` is 1.
struct GaussianBatch {
  double v_term;
  double less;

  PRISM_INLINE void operator()(const double* u_terms, double* dots) const {
    // exp(-100) is nothing beside the diagonal, and far from the slow subnormal numbers.
    constexpr double kLowest = -100;
    // Adding this rounds to a whole number n, and leaves n + 1023 in the last bits.
    constexpr double kRounder = 0x1.8p52 + 1023;
    constexpr double kLog2High = 0x1.62e42feep-1;
    constexpr double kLog2Low = 0x1.a39ef35793c76p-33;
    constexpr double kInverseFactorials[] = {
        1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720,
        1.0 / 120,      1.0 / 24,      1.0 / 6,      1.0 / 2,     1};
    using Bits = std::uint64_t __attribute__((vector_size(sizeof(Vec))));
    Vec r[kAbreast];
    Vec power[kAbreast];
    Vec series[kAbreast];
    PRISM_UNROLL
    for (Index v = 0; v < kAbreast; ++v) {
      Vec x = load(dots + v * kLanes) * 2 - (load(u_terms + v * kLanes) + v_term);
      const Mask low = x < kLowest;
      x = keep(~low, x) + keep(low, Vec{} + kLowest);
      const Vec rounded = x * 0x1.71547652b82fep0 + kRounder;
      const Vec n = rounded - kRounder;
      r[v] = (x - n * kLog2High) - n * kLog2Low;
      power[v] = reinterpret_cast<Vec>(reinterpret_cast<Bits>(rounded) << 52);
      series[v] = Vec{} + 1.0 / 479001600;
    }
    PRISM_UNROLL
    for (const double coefficient : kInverseFactorials) {
      PRISM_UNROLL
      for (Index v = 0; v < kAbreast; ++v) series[v] = series[v] * r[v] + coefficient;
    }
    PRISM_UNROLL
    for (Index v = 0; v < kAbreast; ++v) {
      store(dots + v * kLanes, power[v] * (series[v] * r[v]) + (power[v] - less));
    }
  }
};

// With c the base, s and t the two terms and w the dot, let P = (c + s)^d - c^d and
// Q = (c + t)^d - c^d. The wanted D = (c + s + t + w)^d - P - Q - c^d follows
//   D <- (c + s + t + w) D + (t + w) P + (s + w) Q + w c^d,
// in which no power of a large c has to cancel.
struct PolynomialBatch {
  double v_term;
  Power power;

  PRISM_INLINE void operator()(const double* u_terms, double* dots) const {
    const double c = power.base;
    const double t = v_term;
    Vec d[kAbreast];
    Vec p[kAbreast];
    PRISM_UNROLL
    for (Index v = 0; v < kAbreast; ++v) {
      d[v] = load(dots + v * kLanes);
      p[v] = load(u_terms + v * kLanes);
    }
    double q = t;
    double c_power = c;
    for (int degree = 1; degree < power.degree; ++degree) {
      PRISM_UNROLL
      for (Index v = 0; v < kAbreast; ++v) {
        const Vec s = load(u_terms + v * kLanes);
        const Vec w = load(dots + v * kLanes);
        d[v] = ((s + w) + (c + t)) * d[v] + ((w + t) * p[v] + ((s + w) * q + w * c_power));
        p[v] = (s + c) * p[v] + s * c_power;
      }
      q = (c + t) * q + t * c_power;
      c_power *= c;
    }
    PRISM_UNROLL
    for (Index v = 0; v < kAbreast; ++v) store(dots + v * kLanes, d[v]);
  }
};

template <typename Batch>
PRISM_INLINE void in_batches(const Batch batch, const double* u_terms, Index size, double* dots) {
  Index i = 0;
  for (; i + kBatchSize <= size; i += kBatchSize) batch(u_terms + i, dots + i);
  if (i == size) return;
  double last_terms[kBatchSize] = {};
  double last_dots[kBatchSize] = {};
  __builtin_memcpy(last_terms, u_terms + i, (size - i) * sizeof(double));
  __builtin_memcpy(last_dots, dots + i, (size - i) * sizeof(double));
  batch(last_terms, last_dots);
  __builtin_memcpy(dots + i, last_dots, (size - i) * sizeof(double));
}

PRISM_TARGET inline void gaussian(const double* u_terms, double v_term, double less, Index size,
                                  double* dots) {
  in_batches(GaussianBatch{v_term, less}, u_terms, size, dots);
}

PRISM_TARGET inline void polynomial(const double* u_terms, double v_term, Power power, Index size,
                                    double* dots) {
  in_batches(PolynomialBatch{v_term, power}, u_terms, size, dots);
}

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_SIMILARITY_H_
