// A new point y has its own similarities p_j to the fitted points, which stay where they are
// (Policar, Strazar and Zupan 2021). Up to a constant, its divergence is
//   sum p_j log(1 / w_j) + log sum w,
// where the first sum is over its neighbours and the second over the whole map.

#include <cmath>
#include <limits>

#include "tsne.h"

namespace prism {
namespace {

constexpr float kPlacementOpening = 0.3F;
constexpr int kMostSteps = 100;
constexpr float kShortestStep = 1e-3F;

class Newcomer {
 public:
  Newcomer(const Places& map, const std::int32_t* ids, const double* p, Index count)
      : map_(map), ids_(ids), p_(p), count_(count) {}

  // The cost has a minimum near each group of neighbours, so the descent starts on the neighbour
  // where the first sum is least.
  Point settle(MapTree::Walker& walker) const {
    Point place = map_[ids_[0]];
    double least = std::numeric_limits<double>::infinity();
    for (Index j = 0; j < count_; ++j) {
      const double cost = attraction(map_[ids_[j]]).cost;
      if (cost >= least) continue;
      least = cost;
      place = map_[ids_[j]];
    }
    Slope here = slope(walker, place);
    float stride = 1;
    for (int step = 0; step < kMostSteps; ++step) {
      // A stride of 1 minimises the quadratic that bounds the attraction from above.
      const Point change = here.downhill * (stride / here.curvature);
      if (squared_norm(change) < kShortestStep * kShortestStep) break;
      const Slope there = slope(walker, place + change);
      const bool better = there.cost < here.cost;
      stride *= better ? 1.5F : 0.25F;
      if (!better) continue;
      place += change;
      here = there;
    }
    return place;
  }

 private:
  // The cost, and half of its negative gradient and of its bound's curvature.
  struct Slope {
    double cost;
    Point downhill;
    float curvature;
  };

  Slope attraction(Point place) const {
    Slope sum{};
    for (Index j = 0; j < count_; ++j) {
      const Point r = place - map_[ids_[j]];
      const double divisor = 1.0 + squared_norm(r);
      const auto pull = static_cast<float>(p_[j] / divisor);
      sum.cost += p_[j] * std::log(divisor);
      sum.downhill -= pull * r;
      sum.curvature += pull;
    }
    return sum;
  }

  Slope slope(MapTree::Walker& walker, Point place) const {
    const Repulsion repulsion = walker.at_place(place);
    Slope sum = attraction(place);
    sum.cost += std::log(static_cast<double>(repulsion.density[0]));
    sum.downhill += repulsion.force_on(0) / repulsion.density[0];
    return sum;
  }

  const Places& map_;
  const std::int32_t* ids_;
  const double* p_;
  Index count_;
};

}  // namespace

Places place_on_map(Team& team, const Cloud& fitted, const Places& map, int axes,
                    const Cloud& arrivals, double perplexity) {
  const Index count = neighbour_count(perplexity, fitted.size);
  const Neighbours neighbours = nearest(team, fitted, arrivals, count);
  const MapTree tree(team, map, axes);
  Places places(arrivals.size);
  const Partition tasks(arrivals.size, 32);
  team.begin("Placing observations", static_cast<double>(arrivals.size));
  team.for_each(tasks.count(), 1e6 * arrivals.size, [&](Index task, Team& alone) {
    MapTree::Walker walker(tree, kPlacementOpening);
    double* p = alone.scratch(count);
    for (Index i = tasks[task].first; i < tasks[task].end(); ++i) {
      const std::int32_t* ids = &neighbours.ids[i * count];
      if (is_repeat(arrivals, neighbours, i, 0)) {
        places[i] = map[ids[0]];
      } else {
        calibrate(&neighbours.squared_distances[i * count], count, perplexity, p);
        places[i] = Newcomer(map, ids, p, count).settle(walker);
      }
      alone.checkpoint(1);
    }
  });
  return places;
}

}  // namespace prism
