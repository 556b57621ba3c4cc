// The inner loops of t-SNE and of its neighbour search (see kernel_body.h and map_forces.h).

#ifndef PRISMPCA_CORE_KERNEL_MAP_H_
#define PRISMPCA_CORE_KERNEL_MAP_H_

#include "kernel_vector.h"

namespace prism {
namespace {

constexpr Index kFloatLanes = 2 * kLanes;
constexpr Index kLeafVectors = kLeafSize / kFloatLanes;

using Floats = float __attribute__((vector_size(sizeof(Vec))));
using Words = std::uint64_t __attribute__((vector_size(sizeof(Vec))));

PRISM_INLINE Floats load_floats(const float* from) {
  Floats value;
  __builtin_memcpy(&value, from, sizeof(value));
  return value;
}

PRISM_INLINE float total(Floats value) {
  Point parts[kFloatLanes / 4];
  __builtin_memcpy(parts, &value, sizeof(value));
  PRISM_UNROLL
  for (Index part = 1; part < kFloatLanes / 4; ++part) parts[0] += parts[part];
  return (parts[0][0] + parts[0][2]) + (parts[0][1] + parts[0][3]);
}

// Two adjacent coordinates of a vector's worth of points. Each pair is fetched as one 64-bit word,
// which halves the loads; gather instructions are slower than that on many processors.
PRISM_INLINE void gather_pairs(const float* places, Index width, const std::int32_t* ends,
                               Floats* out) {
  constexpr Index kLow = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0 : 1;
  Words words[2];
  PRISM_UNROLL
  for (Index half = 0; half < 2; ++half) {
    Vec fetched{};
    PRISM_UNROLL
    for (Index lane = 0; lane < kLanes; ++lane) {
      double word;
      __builtin_memcpy(&word, places + width * ends[2 * lane + half], sizeof(word));
      fetched[lane] = word;
    }
    words[half ^ kLow] = reinterpret_cast<Words>(fetched);
  }
  constexpr std::uint64_t kLowBits = 0xffffffffU;
  out[kLow] = reinterpret_cast<Floats>((words[0] & kLowBits) | (words[1] << 32U));
  out[1 - kLow] = reinterpret_cast<Floats>((words[0] >> 32U) | (words[1] & ~kLowBits));
}

template <Index Axes>
PRISM_INLINE Point attract_in(const Edges& edges, const float* places, Point target) {
  constexpr float kLaneNumbers[kLeafSize] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Floats force[kMapAxes] = {};
  for (Index at = 0; at < edges.size; at += kFloatLanes) {
    prefetch<1>(edges.ends + at + kEdgesAhead);
    prefetch<1>(edges.weights + at + kEdgesAhead);
    Floats r[4];
    gather_pairs(places, packed_width(Axes), edges.ends + at, r);
    if constexpr (Axes > 2) gather_pairs(places + 2, packed_width(Axes), edges.ends + at, r + 2);
    Floats divisor = Floats{} + 1;
    PRISM_UNROLL
    for (Index a = 0; a < Axes; ++a) {
      r[a] = target[a] - r[a];
      divisor += r[a] * r[a];
    }
    const auto within = load_floats(kLaneNumbers) < static_cast<float>(edges.size - at);
    const Floats pull = reinterpret_cast<Floats>(
        reinterpret_cast<Words>(within) &
        reinterpret_cast<Words>(load_floats(edges.weights + at) / divisor));
    PRISM_UNROLL
    for (Index a = 0; a < Axes; ++a) force[a] += pull * r[a];
  }
  return Point{total(force[0]), total(force[1]), Axes > 2 ? total(force[2]) : 0};
}

PRISM_TARGET inline Point attract(const Edges& edges, const float* places, Point target, int axes) {
  return axes > 2 ? attract_in<3>(edges, places, target) : attract_in<2>(edges, places, target);
}

// One vector of targets, and their running sums.
template <Index Axes>
struct Targets {
  Floats place[Axes];
  Floats force[Axes];
  Floats density;

  // Sets r for a source, and returns w.
  PRISM_INLINE Floats closeness(const float* source, Index stride, Floats* r) const {
    Floats divisor = Floats{} + 1;
    PRISM_UNROLL
    for (Index a = 0; a < Axes; ++a) {
      r[a] = place[a] - source[a * stride];
      divisor += r[a] * r[a];
    }
    return 1 / divisor;
  }

  PRISM_INLINE void add_point(const float* source) {
    Floats r[Axes];
    const Floats w = closeness(source, kLeafSize, r);
    density += w;
    PRISM_UNROLL
    for (Index a = 0; a < Axes; ++a) force[a] += (w * w) * r[a];
  }

  // To second order about the centre of m points with scatter S, where u = w r' S r and t = tr S:
  //   sum w     = w (m + w (4 u - t)),
  //   sum w^2 r = w^2 (m + w (12 u - 2 t)) r - 4 w^3 S r.
  PRISM_INLINE void add_cluster(const Cluster& cluster) {
    Floats r[Axes];
    const Floats w = closeness(reinterpret_cast<const float*>(&cluster.centre), 1, r);
    Floats stretched[Axes];
    Floats u{};
    float trace = 0;
    PRISM_UNROLL
    for (Index a = 0; a < Axes; ++a) {
      stretched[a] = cluster.scatter[a][0] * r[0];
      PRISM_UNROLL
      for (Index b = 1; b < Axes; ++b) stretched[a] += cluster.scatter[a][b] * r[b];
      u += stretched[a] * r[a];
      trace += cluster.scatter[a][a];
    }
    u *= w;
    density += w * (cluster.count + w * (4 * u - trace));
    const Floats radial = (w * w) * (cluster.count + w * (12 * u - 2 * trace));
    const Floats lateral = (w * w) * (4 * w);
    PRISM_UNROLL
    for (Index a = 0; a < Axes; ++a) force[a] += radial * r[a] - lateral * stretched[a];
  }
};

// Takes `Vectors` vectors of targets at once, from lane `first` on.
template <Index Axes, Index Vectors>
PRISM_INLINE void repel_in(const Leaf& leaf, Index first, const Sources& sources, Repulsion& out) {
  Targets<Axes> targets[Vectors] = {};
  PRISM_UNROLL
  for (Index v = 0; v < Vectors; ++v) {
    PRISM_UNROLL
    for (Index a = 0; a < Axes; ++a) {
      targets[v].place[a] = load_floats(leaf.places[a] + first + v * kFloatLanes);
    }
  }
  for (Index i = 0; i < sources.far_count; ++i) {
    PRISM_UNROLL
    for (Index v = 0; v < Vectors; ++v) targets[v].add_cluster(sources.clusters[sources.far[i]]);
  }
  for (Index i = 0; i < sources.near_count; ++i) {
    const Leaf& near = sources.leaves[sources.near[i]];
    for (Index j = 0; j < near.size; ++j) {
      PRISM_UNROLL
      for (Index v = 0; v < Vectors; ++v) {
        targets[v].add_point(reinterpret_cast<const float*>(near.places) + j);
      }
    }
  }
  PRISM_UNROLL
  for (Index v = 0; v < Vectors; ++v) {
    const Index lane = first + v * kFloatLanes;
    const Floats density = targets[v].density;
    __builtin_memcpy(out.density + lane, &density, sizeof(density));
    PRISM_UNROLL
    for (Index a = 0; a < kMapAxes; ++a) {
      const Floats force = a < Axes ? targets[v].force[a % Axes] : Floats{};
      __builtin_memcpy(out.force[a] + lane, &force, sizeof(force));
    }
  }
}

PRISM_TARGET inline void repel(const Leaf& leaf, const Sources& sources, int axes, Repulsion& out) {
  // Two vectors hide the latency of the sums; more would not fit in the registers.
  constexpr Index kVectors = smaller(kLeafVectors, 2);
  for (Index first = 0; first < leaf.size; first += kVectors * kFloatLanes) {
    if (axes > 2) {
      repel_in<3, kVectors>(leaf, first, sources, out);
    } else {
      repel_in<2, kVectors>(leaf, first, sources, out);
    }
  }
}

PRISM_INLINE bool any(Mask mask) {
#if PRISM_LANES == 4
  return _mm256_movemask_pd(reinterpret_cast<__m256d>(mask)) != 0;
#else
  std::int64_t bits = 0;
  PRISM_UNROLL
  for (Index lane = 0; lane < kLanes; ++lane) bits |= mask[lane];
  return bits != 0;
#endif
}

PRISM_TARGET inline Index find_below(const double* x, Index size, double bar, std::int32_t* found) {
  constexpr Index kRun = 8;
  Index count = 0;
  for (Index first = 0; first < size; first += kRun) {
    if (first + kRun <= size) {
      Mask below{};
      PRISM_UNROLL
      for (Index i = 0; i < kRun; i += kLanes) below |= load(x + first + i) < bar;
      if (!any(below)) continue;
    }
    for (Index i = first; i < smaller(first + kRun, size); ++i) {
      found[count] = static_cast<std::int32_t>(i);
      count += x[i] < bar ? 1 : 0;
    }
  }
  return count;
}

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_MAP_H_
