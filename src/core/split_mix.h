// SplitMix64 (Steele, Lea and Flood, 2014), a generator whose outputs can be had in any order.
// Saved random projections hold only a seed, so these values must never change.

#ifndef PRISMPCA_CORE_SPLIT_MIX_H_
#define PRISMPCA_CORE_SPLIT_MIX_H_

#include <cstdint>

#include "index.h"

namespace prism {

// A one-to-one map in which every bit of the result depends on every bit of z.
inline std::uint64_t mix_bits(std::uint64_t z) {
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
  return z ^ (z >> 31U);
}

// Output number `position`, from zero, of the stream that starts at `seed`.
inline std::uint64_t random_bits(std::uint64_t seed, Index position) {
  return mix_bits(seed + (static_cast<std::uint64_t>(position) + 1) * 0x9e3779b97f4a7c15U);
}

}  // namespace prism

#endif  // PRISMPCA_CORE_SPLIT_MIX_H_
