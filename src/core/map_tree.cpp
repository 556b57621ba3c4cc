#include "map_tree.h"

#include <numeric>
#include <utility>

#include "kernel.h"

namespace prism {
namespace {

// w has its poles at |r|^2 = -1, so expansions converge as if every distance were sqrt(1 + d^2).
// Counting part of that keeps a dense clump, or a heap of duplicates, from costing O(n^2).
constexpr float kSoftening = 0.25F;

void add_scatter(Cluster& cluster, Point offset, float count) {
  cluster.scatter[0] += offset * (count * offset[0]);
  cluster.scatter[1] += offset * (count * offset[1]);
  cluster.scatter[2] += offset * (count * offset[2]);
}

void set_lane(Leaf& leaf, Index lane, Point place) {
  leaf.places[0][lane] = place[0];
  leaf.places[1][lane] = place[1];
  leaf.places[2][lane] = place[2];
}

}  // namespace

MapTree::MapTree(Team& team, const Places& places, int axes) : axes_(axes), order_(places.size()) {
  const auto n = static_cast<Index>(places.size());
  renumber();
  leaves_.resize(ceil_div(n, kLeafSize));
  leaf_nodes_.resize(leaves_.size());
  nodes_.push_back({{0, n}, Point{}, Point{}});
  const auto node_count = [this] { return static_cast<Index>(nodes_.size()); };
  for (Range level{0, 1}; level.size > 0; level = {level.end(), node_count() - level.end()}) {
    levels_.push_back(level);
    for (Index node = level.first; node < level.end(); ++node) {
      const Range all = nodes_[node].members;
      if (all.size <= kLeafSize) {
        leaf_nodes_[all.first / kLeafSize] = node;
        links_.push_back(~static_cast<std::int32_t>(all.first / kLeafSize));
        continue;
      }
      const Index half = round_up(all.size / 2, kLeafSize);
      links_.push_back(static_cast<std::int32_t>(node_count()));
      nodes_.push_back({{all.first, half}, Point{}, Point{}});
      nodes_.push_back({{all.first + half, all.size - half}, Point{}, Point{}});
    }
  }
  clusters_.resize(nodes_.size());
  rebuild(team, places);
}

void MapTree::renumber() { std::iota(order_.begin(), order_.end(), 0); }

void MapTree::rebuild(Team& team, const Places& places) {
  for (const Range level : levels_) {
    const Partition tasks(level.size, ceil_div(level.size, 32));
    team.for_each(tasks.count(), 200.0 * places.size(), [&](Index task, Team&) {
      for (Index i = tasks[task].first; i < tasks[task].end(); ++i) split(level.first + i, places);
    });
  }
  refit(team, places);
}

// Divides a node's points between its children, across their longest side.
void MapTree::split(Index node, const Places& places) {
  if (links_[node] < 0) return;
  const Range all = nodes_[node].members;
  std::int32_t* members = order_.data() + all.first;
  Point low = places[members[0]];
  Point high = low;
  for (Index i = 1; i < all.size; ++i) {
    low = lower(low, places[members[i]]);
    high = upper(high, places[members[i]]);
  }
  const Point sides = high - low;
  int axis = 0;
  for (int a = 1; a < axes_; ++a) axis = sides[a] > sides[axis] ? a : axis;

  std::vector<std::pair<float, std::int32_t>> keys(all.size);
  for (Index i = 0; i < all.size; ++i) keys[i] = {places[members[i]][axis], members[i]};
  std::nth_element(keys.begin(), keys.begin() + nodes_[links_[node]].members.size, keys.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (Index i = 0; i < all.size; ++i) members[i] = keys[i].second;
}

void MapTree::refit(Team& team, const Places& places) {
  const Partition tasks(leaf_count(), 64);
  team.for_each(tasks.count(), 100.0 * places.size(), [&](Index task, Team&) {
    for (Index i = tasks[task].first; i < tasks[task].end(); ++i) measure_leaf(i, places);
  });
  for (auto node = static_cast<Index>(nodes_.size()) - 1; node >= 0; --node) {
    if (links_[node] >= 0) measure_parent(node);
  }
}

void MapTree::measure_leaf(Index leaf, const Places& places) {
  Node& node = nodes_[leaf_nodes_[leaf]];
  const Index size = node.members.size;
  Point own[kLeafSize];
  for (Index i = 0; i < kLeafSize; ++i) {
    own[i] = places[order_[node.members.first + std::min(i, size - 1)]];
    set_lane(leaves_[leaf], i, own[i]);
  }
  leaves_[leaf].size = size;

  Point low = own[0];
  Point high = own[0];
  Point sum{};
  for (Index i = 1; i < size; ++i) {
    low = lower(low, own[i]);
    high = upper(high, own[i]);
    sum += own[i] - own[0];
  }
  const auto count = static_cast<float>(size);
  Cluster cluster{own[0] + sum / count, {}, count, 0};
  for (Index i = 0; i < size; ++i) {
    const Point offset = own[i] - cluster.centre;
    add_scatter(cluster, offset, 1);
    cluster.squared_radius = std::max(cluster.squared_radius, squared_norm(offset));
  }
  node.low = low;
  node.high = high;
  clusters_[leaf_nodes_[leaf]] = cluster;
}

// With d between the children's centres, S = S_a + S_b + d d' m_a m_b / (m_a + m_b).
void MapTree::measure_parent(Index node) {
  const Index child = links_[node];
  const Cluster& a = clusters_[child];
  const Cluster& b = clusters_[child + 1];
  const Point between = b.centre - a.centre;
  const float share = b.count / (a.count + b.count);
  Cluster both{a.centre + between * share, {}, a.count + b.count, 0};
  for (int axis = 0; axis < kMapAxes; ++axis)
    both.scatter[axis] = a.scatter[axis] + b.scatter[axis];
  add_scatter(both, between, a.count * share);

  const Point low = nodes_[node].low = lower(nodes_[child].low, nodes_[child + 1].low);
  const Point high = nodes_[node].high = upper(nodes_[child].high, nodes_[child + 1].high);
  both.squared_radius = squared_norm(upper(both.centre - low, high - both.centre));
  clusters_[node] = both;
}

MapTree::Walker::Walker(const MapTree& tree, float opening)
    : tree_(tree), opening_(opening), lists_(new std::int32_t[3 * (tree.nodes_.size() + 2)]) {}

Repulsion MapTree::Walker::at_leaf(Index leaf) {
  const Node& node = tree_.nodes_[tree_.leaf_nodes_[leaf]];
  return sum(tree_.leaves_[leaf], node.low, node.high);
}

Repulsion MapTree::Walker::at_place(Point place) {
  Leaf targets{{}, 1};
  for (Index lane = 0; lane < kLeafSize; ++lane) set_lane(targets, lane, place);
  return sum(targets, place, place);
}

// Whether a node is far can't be predicted, so the walk has no branches: each node is written to
// all three lists, and only the one that it belongs in grows.
Repulsion MapTree::Walker::sum(const Leaf& targets, Point low, Point high) {
  const Index room = static_cast<Index>(tree_.nodes_.size()) + 2;
  std::int32_t* queue = lists_.get();
  std::int32_t* far = queue + room;
  std::int32_t* near = far + room;
  const Cluster* clusters = tree_.clusters_.data();
  const std::int32_t* links = tree_.links_.data();
  const float limit = opening_ * opening_;
  Index far_count = 0;
  Index near_count = 0;
  queue[0] = 0;
  for (Index head = 0, tail = 1; head < tail; ++head) {
    const std::int32_t node = queue[head];
    const std::int32_t link = links[node];
    const Point centre = clusters[node].centre;
    const float squared_gap = squared_norm(centre - lower(upper(centre, low), high));
    const auto is_far =
        static_cast<Index>(clusters[node].squared_radius < limit * (squared_gap + kSoftening));
    const auto is_leaf = static_cast<Index>(link < 0);
    far[far_count] = node;
    far_count += is_far;
    near[near_count] = ~link;
    near_count += is_leaf & ~is_far;
    queue[tail] = link;
    queue[tail + 1] = link + 1;
    tail += 2 * (1 - (is_leaf | is_far));
  }
  Repulsion result;
  kernel().repel(targets, {clusters, far, far_count, tree_.leaves_.data(), near, near_count},
                 tree_.axes_, result);
  return result;
}

}  // namespace prism
