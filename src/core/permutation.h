// The spectrum that the data would have if its variables were independent.

#ifndef PRISMPCA_CORE_PERMUTATION_H_
#define PRISMPCA_CORE_PERMUTATION_H_

#include <cstdint>

#include "data.h"

namespace prism {

struct Shuffle {
  std::uint64_t seed;
  bool flip_signs;    // removes the means of uncentred data, which shuffling alone would keep
  bool side_by_side;  // whether each thread may hold a shuffled copy of its own
};

// Fills each column of `out` with the decreasing eigenvalues of A'A, after shuffling every variable
// on its own. `out` has a row for each place on the data's shorter side.
void shuffled_spectra(Team& team, const Data& data, const Shuffle& shuffle, MatrixRef out);

}  // namespace prism

#endif  // PRISMPCA_CORE_PERMUTATION_H_
