// The gradient of KL(p | q) at y_i is 4 sum_j (p_ij w_ij - w_ij^2 / Z) (y_i - y_j): an attraction
// along the graph's edges, and a repulsion from every point.

#include "tsne.h"

#include <cmath>
#include <cstdlib>
#include <numeric>

#include "kernel.h"

namespace prism {
namespace {

constexpr float kStartSpread = 1e-4F;
constexpr float kMomentum = 0.8F;
constexpr float kLongestStep = 5;
constexpr Index kLeavesPerTask = 8;
constexpr double kWorkPerPoint = 4e3;
float knob(const char* name, float value) { return getenv(name) ? atof(getenv(name)) : value; }

// The root mean square distance from the centre.
float spread_of(const Cluster& all) {
  return std::sqrt((all.scatter[0][0] + all.scatter[1][1] + all.scatter[2][2]) / all.count);
}

// Points that coincide feel the same forces, and a flat map stays flat. Multiples of irrational
// numbers part them evenly, with no random stream.
void jitter(Places& places, int axes, float size) {
  constexpr double kSteps[kMapAxes] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  for (std::size_t i = 0; i < places.size(); ++i) {
    for (int a = 0; a < axes; ++a) {
      places[i][a] += size * static_cast<float>(std::fmod(kSteps[a] * i, 1) - 0.5);
    }
  }
}

// Calls visit(position in the tree's order, repulsion) for every point, and returns Z.
template <typename Visit>
double survey(Team& team, const MapTree& tree, float opening, const Visit& visit) {
  const Partition tasks(tree.leaf_count(), kLeavesPerTask);
  std::vector<double> sums(tasks.count());
  team.for_each(tasks.count(), kWorkPerPoint * tree.order().size(), [&](Index task, Team&) {
    MapTree::Walker walker(tree, opening);
    double sum = 0;
    for (Index leaf = tasks[task].first; leaf < tasks[task].end(); ++leaf) {
      const Repulsion repulsion = walker.at_leaf(leaf);
      const Range members = tree.members(leaf);
      for (Index lane = 0; lane < members.size; ++lane) {
        sum += repulsion.density[lane] - 1;
        visit(members.first + lane, repulsion.force_on(lane));
      }
    }
    sums[task] = sum;
  });
  // Each point's own w = 1 leaves a rounding error, below which Z means nothing.
  return std::max(std::accumulate(sums.begin(), sums.end(), 0.0), 1e-7 * tree.order().size());
}

// Gradient descent with momentum, and a gain for each coordinate (Jacobs 1988).
class Descent {
 public:
  Descent(Team& team, const Affinities& affinities, int axes, Places& places)
      : team_(team),
        affinities_(affinities),
        axes_(axes),
        places_(places),
        tree_(team, places, axes),
        forces_(places.size()) {}

  void run(Index iterations, float exaggeration) {
    motions_.assign(places_.size(), {Point{}, Point{} + 1});
    const Index every = knob("EVERY", 8);
    for (Index iteration = 0; iteration < iterations; ++iteration) {
      if (iteration % every == 0) {
        tree_.rebuild(team_, places_);
      } else {
        tree_.refit(team_, places_);
      }
      // The learning rate is n / exaggeration (Belkina et al. 2019) for a quarter of the gradient,
      // which leaves the attraction as the graph's weights give it.
      move(static_cast<float>(places_.size() / (exaggeration * find_forces())));
      team_.checkpoint(1);
    }
  }

 private:
  struct Forces {
    Point attraction;
    Point repulsion;
  };

  struct Motion {
    Point velocity;
    Point gain;
  };

  // Returns Z. In the tree's order, one point's neighbours are still in cache for the next.
  double find_forces() {
    const std::vector<std::int32_t>& order = tree_.order();
    const auto last = static_cast<Index>(order.size()) - 1;
    const auto attract = kernel().attract;
    return survey(team_, tree_, knob("OPEN", 0.6F), [&](Index at, Point repulsion) {
      const Index i = order[at];
      const Edges upcoming = affinities_[order[std::min(at + 1, last)]];
      forces_[at] = {attract(affinities_[i], upcoming, places_.data(), places_[i], axes_), repulsion};
    });
  }

  void move(float repulsion_weight) {
    // Exaggeration can shrink a whole map toward a point. Forces are linear at that size, so
    // magnifying it about its centre changes nothing but the digits that are kept.
    const Point centre = tree_.root().centre;
    const float zoom = std::max(1.0F, kStartSpread / std::max(spread_of(tree_.root()), 1e-12F));
    const Partition tasks(static_cast<Index>(places_.size()), 1024);
    team_.for_each(tasks.count(), 100.0 * places_.size(), [&](Index task, Team&) {
      for (Index at = tasks[task].first; at < tasks[task].end(); ++at) {
        const Index i = tree_.order()[at];
        Motion& motion = motions_[i];
        const Point downhill = repulsion_weight * forces_[at].repulsion - forces_[at].attraction;
        motion.gain = choose(downhill * motion.velocity > 0, motion.gain + 0.2F,
                             upper(motion.gain * 0.8F, Point{} + 0.01F));
        Point step = kMomentum * motion.velocity + motion.gain * downhill;
        const float squared_length = squared_norm(step);
        if (squared_length > kLongestStep * kLongestStep) {
          step *= kLongestStep / std::sqrt(squared_length);
        }
        motion.velocity = zoom * step;
        places_[i] = zoom * (places_[i] - centre + step);
      }
    });
  }

  Team& team_;
  const Affinities& affinities_;
  int axes_;
  Places& places_;
  MapTree tree_;
  std::vector<Forces> forces_;  // in the tree's order
  std::vector<Motion> motions_;
};

}  // namespace

void descend(Team& team, const Affinities& affinities, const Schedule& schedule, int axes,
             Places& places) {
  team.begin("Arranging the map", static_cast<double>(schedule.iterations));
  const float shrinkage = kStartSpread / spread_of(MapTree(team, places, axes).root());
  for (Point& place : places) place *= shrinkage;
  jitter(places, axes, kStartSpread / 100);

  const Index early = std::min<Index>(schedule.iterations / 3, 250);
  Descent descent(team, affinities, axes, places);
  descent.run(early, static_cast<float>(schedule.exaggeration));
  // A tight cluster may now lie within the rounding error of its own position.
  jitter(places, axes, 1e-5F * spread_of(MapTree(team, places, axes).root()));
  descent.run(schedule.iterations - early, 1);
}

// sum p_ij log(p_ij / w_ij) + log Z.
double divergence(Team& team, const Affinities& affinities, int axes, const Places& places) {
  team.begin("Measuring the map");
  const MapTree tree(team, places, axes);
  const auto n = static_cast<double>(places.size());
  std::vector<double> terms(places.size());
  const double z = survey(team, tree, 0.2F, [&](Index at, Point /*repulsion*/) {
    const Index i = tree.order()[at];
    const Edges edges = affinities[i];
    for (Index e = 0; e < edges.size; ++e) {
      const double p = edges.weights[e] / n;
      terms[at] += p * std::log(p * (1.0 + squared_norm(places[i] - places[edges.ends[e]])));
    }
  });
  return std::max(0.0, std::accumulate(terms.begin(), terms.end(), 0.0) + std::log(z));
}

Index neighbour_count(double perplexity, Index available) {
  return std::min(static_cast<Index>(std::ceil(3 * perplexity)), available);
}

}  // namespace prism
