// What the vectorised loops of t-SNE take (see kernel_map.h). Below, r = y - y_j runs from another
// point of the map to a target y, and w = 1 / (1 + |r|^2).
//
// Maps are held in single precision: its error is far below that of the tree's expansions.

#ifndef PRISMPCA_CORE_MAP_FORCES_H_
#define PRISMPCA_CORE_MAP_FORCES_H_

#include <cstdint>

#include "index.h"

namespace prism {

constexpr int kMapAxes = 3;

// A place on a map, or a force. Axes that the map lacks, and the fourth lane, are zero.
using Point = float __attribute__((vector_size(4 * sizeof(float))));

inline float squared_norm(Point point) {
  const Point squares = point * point;
  return squares[0] + squares[1] + squares[2];
}

using PointMask = decltype(Point{} < Point{1});

// Lane by lane, `yes` where the mask is set and `no` elsewhere.
inline Point choose(PointMask mask, Point yes, Point no) {
  return reinterpret_cast<Point>((mask & reinterpret_cast<PointMask>(yes)) |
                                 (~mask & reinterpret_cast<PointMask>(no)));
}

inline Point lower(Point a, Point b) { return choose(a < b, a, b); }
inline Point upper(Point a, Point b) { return choose(a > b, a, b); }

// The floats that a place takes when packed. Attraction reads places at random, and the smaller
// they are the more stay in cache.
constexpr Index packed_width(Index axes) { return axes > 2 ? 4 : 2; }

// The points of a leaf fill the widest vector.
constexpr Index kLeafSize = 16;

struct Leaf {
  float places[kMapAxes][kLeafSize];  // lanes past `size` repeat a point
  Index size;
};

// What some points look like from afar.
struct Cluster {
  Point centre;
  Point scatter[kMapAxes];  // sum of (y_j - centre) (y_j - centre)'
  float count;
  float squared_radius;  // no point is farther from the centre
};

// All the points of a map: some as whole clusters, and the rest one by one.
struct Sources {
  const Cluster* clusters;
  const std::int32_t* far;
  Index far_count;
  const Leaf* leaves;
  const std::int32_t* near;
  Index near_count;
};

// For each point of a leaf, the sums over all sources of w^2 r and of w.
struct Repulsion {
  float force[kMapAxes][kLeafSize];
  float density[kLeafSize];

  Point force_on(Index lane) const { return Point{force[0][lane], force[1][lane], force[2][lane]}; }
};

// One point's weighted edges. Both arrays must hold kEdgesAhead valid entries past `size`.
constexpr Index kEdgesAhead = 256;
struct Edges {
  const std::int32_t* ends;
  const float* weights;
  Index size;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_MAP_FORCES_H_
