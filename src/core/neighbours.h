// Nearest neighbours by Euclidean distance.

#ifndef PRISMPCA_CORE_NEIGHBOURS_H_
#define PRISMPCA_CORE_NEIGHBOURS_H_

#include <cstdint>
#include <vector>

#include "team.h"

namespace prism {

using Ids = std::vector<std::int32_t>;

// Observations, stored one after another. Their squared lengths must be finite.
struct Cloud {
  const double* values;
  Index dims;
  Index size;

  const double* operator[](Index i) const { return values + i * dims; }
};

// `count` neighbours of each query, nearest first.
struct Neighbours {
  Index count;
  Ids ids;
  std::vector<double> squared_distances;

  Index queries() const { return static_cast<Index>(ids.size()) / count; }
};

// The exact neighbours of each query among `cloud`, which must have at least `count` points.
Neighbours nearest(Team& team, const Cloud& cloud, const Cloud& queries, Index count);

// Each point's neighbours among the others. Unless `exact`, a point is compared only with the
// members of the k-means cells whose centres are nearest to it (an inverted file).
Neighbours nearest_others(Team& team, const Cloud& cloud, Index count, bool exact);

// Whether a query equals its neighbour of some rank, but for rounding.
bool is_repeat(const Cloud& queries, const Neighbours& neighbours, Index query, Index rank);

// For each point, the first one that equals it, given the result of nearest_others().
Ids first_repeats(const Cloud& cloud, const Neighbours& neighbours);

// Whether the exact search among `size` points is about as fast as the other.
bool exact_search_is_cheap(Index size, Index count);

}  // namespace prism

#endif  // PRISMPCA_CORE_NEIGHBOURS_H_
