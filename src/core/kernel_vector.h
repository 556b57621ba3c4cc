// The vector type of the instruction set being built (see kernel_body.h).

#ifndef PRISMPCA_CORE_KERNEL_VECTOR_H_
#define PRISMPCA_CORE_KERNEL_VECTOR_H_

#if PRISM_LANES > 2
#include <immintrin.h>
#endif

#include <utility>

#include "kernel.h"

#define PRISM_INLINE PRISM_TARGET inline __attribute__((always_inline))
// At -O2, loops over a tile must be unrolled by request for the tile to stay in registers.
#define PRISM_UNROLL _Pragma("GCC unroll 24")

namespace prism {
namespace {

constexpr Index kLanes = PRISM_LANES;

using Vec = double __attribute__((vector_size(kLanes * sizeof(double))));
using Mask = decltype(Vec{} == Vec{1});

PRISM_INLINE Vec load(const double* from) {
  Vec value;
  __builtin_memcpy(&value, from, sizeof(value));
  return value;
}

// GCC makes four instructions of a generic conversion.
PRISM_INLINE Vec load(const std::int32_t* from) {
#if PRISM_LANES == 8
  return _mm512_maskz_cvtepi32_pd(0xff, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#elif PRISM_LANES == 4
  return _mm256_cvtepi32_pd(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
#else
  return Vec{static_cast<double>(from[0]), static_cast<double>(from[1])};
#endif
}

template <std::size_t Bytes>
PRISM_INLINE void prefetch(const void* from) {
  PRISM_UNROLL
  for (std::size_t at = 0; at < Bytes; at += 64)
    __builtin_prefetch(static_cast<const char*>(from) + at, 0, 2);
}

PRISM_INLINE void store(double* to, Vec value) { __builtin_memcpy(to, &value, sizeof(value)); }

// The first `count` lanes from values `stride` apart, and `padding` in the rest.
PRISM_INLINE Vec gather(const double* from, Index stride, Index count, double padding = 0) {
  Vec value{};
  PRISM_UNROLL
  for (Index lane = 0; lane < kLanes; ++lane) {
    value[lane] = lane < count ? from[lane * stride] : padding;
  }
  return value;
}

PRISM_INLINE Vec keep(Mask mask, Vec value) {
  return reinterpret_cast<Vec>(mask & reinterpret_cast<Mask>(value));
}

// Runs of `Run` lanes from a and b in turn: the even-numbered runs of each, or the odd.
template <Index Run, bool Odd, Index... Lane>
PRISM_INLINE Vec interleave(Vec a, Vec b, std::integer_sequence<Index, Lane...> /*lanes*/) {
  constexpr Index kSkip = Odd ? Run : 0;
#ifdef __clang__
  return __builtin_shufflevector(a, b, (Lane + kSkip + ((Lane & Run) != 0 ? kLanes - Run : 0))...);
#else
  return __builtin_shuffle(a, b, Mask{(Lane + kSkip + ((Lane & Run) != 0 ? kLanes - Run : 0))...});
#endif
}

constexpr std::make_integer_sequence<Index, kLanes> kEachLane;

// Transposes kLanes vectors, by swapping ever larger blocks across the diagonal.
template <Index Run = 1>
PRISM_INLINE void transpose(Vec* rows) {
  PRISM_UNROLL
  for (Index i = 0; i < kLanes; ++i) {
    if ((i & Run) != 0) continue;
    const Vec even = interleave<Run, false>(rows[i], rows[i | Run], kEachLane);
    rows[i | Run] = interleave<Run, true>(rows[i], rows[i | Run], kEachLane);
    rows[i] = even;
  }
  if constexpr (2 * Run < kLanes) transpose<2 * Run>(rows);
}

template <Index Run = kLanes / 2>
PRISM_INLINE double total(Vec value) {
  value += interleave<Run, true>(value, value, kEachLane);
  if constexpr (Run > 1) return total<Run / 2>(value);
  return value[0];
}

constexpr Index smaller(Index a, Index b) { return a < b ? a : b; }

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_VECTOR_H_
