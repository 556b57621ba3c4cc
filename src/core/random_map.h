// The entries of a random projection's map, which has a row per variable and `width` columns. Each
// is a function of the seed and its place, so any part can be made on any thread.
//
// Saved fits hold only the seed, so these values must never change. They are the same on every
// machine: floating point is used only for lone products, quotients and square roots, which IEEE
// 754 rounds one way and no compiler can fuse.

#ifndef PRISMPCA_CORE_RANDOM_MAP_H_
#define PRISMPCA_CORE_RANDOM_MAP_H_

#include <cstdint>

#include "index.h"

namespace prism {

struct RandomMap {
  std::uint64_t seed;
  Index width;
  Index nonzeros;  // in each row of a sparse map; 0 for a Gaussian one

  // Part of a column of a Gaussian map, whose entries have variance 1 / width.
  void gaussian_column(Index col, Range rows, double* out) const;

  // A sparse map's columns are cut into `nonzeros` blocks, and a row has one entry in each (Kane
  // and Nelson, 2014). Writes each entry of `rows` as 2 * column, plus 1 if it is negative.
  void sparse_rows(Range rows, std::uint32_t* out) const;

  // The size of a sparse map's entries.
  double sparse_magnitude() const;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_RANDOM_MAP_H_
