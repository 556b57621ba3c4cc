// The gradient of KL(p | q) at y_i is 4 sum_j (p_ij w_ij - w_ij^2 / Z) (y_i - y_j): an attraction
// along the graph's edges, and a repulsion from every point.

#include "tsne.h"

#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "kernel.h"

namespace prism {
namespace {

constexpr float kStartSpread = 1e-4F;
constexpr float kMomentum = 0.8F;
constexpr float kLongestStep = 5;
// A wider opening than 0.6 leaves a measurably higher divergence.
constexpr float kOpening = 0.55F;
constexpr float kFinalOpening = 0.2F;
// Iterations between regroupings of the tree, and between renumberings of the points.
constexpr Index kRebuildInterval = 12;
constexpr Index kRenumberInterval = 10 * kRebuildInterval;
constexpr double kWorkPerPoint = 2e3;

// Gradient descent with momentum, and a gain for each coordinate (Jacobs 1988).
class Descent {
 public:
  Descent(Team& team, Affinities affinities, Places start, int axes)
      : team_(team),
        affinities_(std::move(affinities)),
        n_(static_cast<Index>(start.size())),
        axes_(axes),
        places_(std::move(start)),
        tree_(team, places_, axes),
        origins_(n_),
        repulsions_(n_),
        packed_(n_ * packed_width(axes)) {
    std::iota(origins_.begin(), origins_.end(), 0);
    const float shrinkage = kStartSpread / spread();
    for (Point& place : places_) place *= shrinkage;
  }

  // Points that coincide feel the same forces, and a flat map stays flat. Multiples of irrational
  // numbers part them evenly, by a `share` of the map's spread, with no random stream.
  void jitter(float share) {
    constexpr double kSteps[kMapAxes] = {0.8191725133961645, 0.671043606703789, 0.5497004779019703};
    tree_.refit(team_, places_);
    const float size = share * spread();
    for (Index i = 0; i < n_; ++i) {
      for (int a = 0; a < axes_; ++a) {
        places_[i][a] += size * static_cast<float>(std::fmod(kSteps[a] * origins_[i], 1) - 0.5);
      }
    }
  }

  void run(Index iterations, double exaggeration) {
    motions_.assign(n_, {Point{}, Point{} + 1});
    for (Index iteration = 0; iteration < iterations; ++iteration) {
      if (iteration % kRebuildInterval != 0) {
        tree_.refit(team_, places_);
      } else {
        tree_.rebuild(team_, places_);
        if (iteration % kRenumberInterval == 0) renumber();
      }
      // The learning rate is n / exaggeration (Belkina et al. 2019) for a quarter of the gradient,
      // which leaves the attraction as the graph's weights give it.
      move(static_cast<float>(n_ / (exaggeration * find_repulsions(kOpening))));
      team_.checkpoint(1);
    }
  }

  // Moves equal points to their mean place. Among many, only the accident of which were taken as
  // neighbours sets them apart, and it would draw rings that are not in the data.
  void unite(const Ids& first) {
    Places means(n_);
    std::vector<float> counts(n_);
    for (Index i = 0; i < n_; ++i) {
      const Index group = first[origins_[i]];
      means[group] += (places_[i] - means[group]) / ++counts[group];
    }
    for (Index i = 0; i < n_; ++i) places_[i] = means[first[origins_[i]]];
  }

  // The divergence is sum p_ij log(p_ij / w_ij) + log Z.
  Map finish() {
    tree_.rebuild(team_, places_);
    const double z = find_repulsions(kFinalOpening);
    Places places(n_);
    std::vector<double> terms(n_);
    for_each_point([&](Index i) {
      places[origins_[i]] = places_[i];
      const Edges edges = affinities_[i];
      for (Index e = 0; e < edges.size; ++e) {
        const double p = static_cast<double>(edges.weights[e]) / n_;
        terms[i] += p * std::log(p * (1.0 + squared_norm(places_[i] - places_[edges.ends[e]])));
      }
    });
    const double divergence = std::accumulate(terms.begin(), terms.end(), std::log(z));
    return {std::move(places), std::max(divergence, 0.0)};
  }

 private:
  struct Motion {
    Point velocity;
    Point gain;
  };

  // The root mean square distance from the centre, as the tree last measured it.
  float spread() const {
    const Cluster& all = tree_.root();
    return std::sqrt((all.scatter[0][0] + all.scatter[1][1] + all.scatter[2][2]) / all.count);
  }

  template <typename Visit>
  void for_each_point(const Visit& visit) {
    const Partition tasks(n_, 256);
    team_.for_each(tasks.count(), kWorkPerPoint * n_, [&](Index task, Team&) {
      for (Index i = tasks[task].first; i < tasks[task].end(); ++i) visit(i);
    });
  }

  // In the tree's order, points that are near on the map are near in memory.
  void renumber() {
    const auto rearrange = [this](auto& values) {
      const auto before = values;
      for (Index i = 0; i < n_; ++i) values[i] = before[tree_.order()[i]];
    };
    rearrange(places_);
    rearrange(motions_);
    rearrange(origins_);
    affinities_.renumber(team_, tree_.order());
    tree_.renumber();
  }

  // Returns Z. It also packs the places, as the record that move() reads while it changes them.
  double find_repulsions(float opening) {
    const Partition tasks(tree_.leaf_count(), 8);
    const Index width = packed_width(axes_);
    std::vector<double> sums(tasks.count());
    team_.for_each(tasks.count(), kWorkPerPoint * n_, [&](Index task, Team&) {
      MapTree::Walker walker(tree_, opening);
      double sum = 0;
      for (Index leaf = tasks[task].first; leaf < tasks[task].end(); ++leaf) {
        const Repulsion repulsion = walker.at_leaf(leaf);
        const Range members = tree_.members(leaf);
        for (Index lane = 0; lane < members.size; ++lane) {
          const Index i = tree_.order()[members.first + lane];
          sum += repulsion.density[lane] - 1;
          repulsions_[i] = repulsion.force_on(lane);
          for (Index a = 0; a < width; a += 2) {
            std::memcpy(&packed_[i * width + a], reinterpret_cast<float*>(&places_[i]) + a,
                        2 * sizeof(float));
          }
        }
      }
      sums[task] = sum;
    });
    // Each point's own w = 1 leaves a rounding error, below which Z means nothing.
    return std::max(std::accumulate(sums.begin(), sums.end(), 0.0), 1e-7 * n_);
  }

  void move(float repulsion_weight) {
    // Exaggeration can shrink a whole map toward a point. Forces are linear at that size, so
    // magnifying it about its centre changes nothing but the digits that are kept.
    const Point centre = tree_.root().centre;
    const float zoom = std::max(1.0F, kStartSpread / std::max(spread(), 1e-12F));
    const auto attract = kernel().attract;
    for_each_point([&](Index i) {
      const Point downhill = repulsion_weight * repulsions_[i] -
                             attract(affinities_[i], packed_.data(), places_[i], axes_);
      Motion& motion = motions_[i];
      motion.gain = choose(downhill * motion.velocity > 0, motion.gain + 0.2F,
                           upper(motion.gain * 0.8F, Point{} + 0.01F));
      Point step = kMomentum * motion.velocity + motion.gain * downhill;
      const float squared_length = squared_norm(step);
      if (squared_length > kLongestStep * kLongestStep) {
        step *= kLongestStep / std::sqrt(squared_length);
      }
      motion.velocity = zoom * step;
      places_[i] = zoom * (places_[i] - centre + step);
    });
  }

  Team& team_;
  Affinities affinities_;
  Index n_;
  int axes_;
  Places places_;
  MapTree tree_;
  Ids origins_;  // the number that each point came with
  std::vector<Motion> motions_;
  std::vector<Point> repulsions_;
  std::vector<float> packed_;
};

}  // namespace

Map find_map(Team& team, const Cloud& cloud, Neighbours neighbours, Places start, int axes,
             const Plan& plan) {
  const Ids first = first_repeats(cloud, neighbours);
  Affinities affinities(team, std::move(neighbours), plan.perplexity);
  team.begin("Arranging the map", static_cast<double>(plan.iterations));
  Descent descent(team, std::move(affinities), std::move(start), axes);
  const Index early = std::min<Index>(plan.iterations / 3, 250);
  descent.jitter(1e-2F);
  descent.run(early, plan.exaggeration);
  // A tight cluster may now lie within the rounding error of its own position.
  descent.jitter(1e-5F);
  descent.run(plan.iterations - early, 1);
  descent.unite(first);
  return descent.finish();
}

Index neighbour_count(double perplexity, Index available) {
  return std::min(static_cast<Index>(std::ceil(3 * perplexity)), available);
}

}  // namespace prism
