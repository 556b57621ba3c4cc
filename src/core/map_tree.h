// The repulsion between all pairs of a map's points, in O(n log n) time.
//
// A balanced k-d tree holds the points, kLeafSize to a leaf. As in Barnes and Hut's method, a node
// that is small for its distance stands for its points, here with their second moments. The tree is
// walked once for a whole leaf of targets, whose sums then fill vectors.

#ifndef PRISMPCA_CORE_MAP_TREE_H_
#define PRISMPCA_CORE_MAP_TREE_H_

#include <memory>
#include <vector>

#include "map_forces.h"
#include "team.h"

namespace prism {

using Places = std::vector<Point>;

class MapTree {
 public:
  // One thread's lists of nodes.
  class Walker {
   public:
    // A node is taken whole if its radius is below `opening` times its distance.
    Walker(const MapTree& tree, float opening);

    // The sums at the points of a leaf. Each point counts itself, with w = 1.
    Repulsion at_leaf(Index leaf);
    // The sums at any place, in the first lane.
    Repulsion at_place(Point place);

   private:
    Repulsion sum(const Leaf& targets, Point low, Point high);

    const MapTree& tree_;
    float opening_;
    std::unique_ptr<std::int32_t[]> lists_;
  };

  MapTree(Team& team, const Places& places, int axes);

  // Groups the points afresh, and measures the groups.
  void rebuild(Team& team, const Places& places);
  // Measures the same groups after the points have moved. The sums stay as accurate, but slow down
  // as the groups spread.
  void refit(Team& team, const Places& places);

  // Says that point order()[i] now has the number i.
  void renumber();

  const Cluster& root() const { return clusters_[0]; }
  Index leaf_count() const { return static_cast<Index>(leaves_.size()); }
  // The points of a leaf, as a range of order().
  Range members(Index leaf) const { return nodes_[leaf_nodes_[leaf]].members; }
  const std::vector<std::int32_t>& order() const { return order_; }

 private:
  struct Node {
    Range members;
    Point low;
    Point high;
  };

  void split(Index node, const Places& places);
  void measure_leaf(Index leaf, const Places& places);
  void measure_parent(Index node);

  int axes_;
  std::vector<std::int32_t> order_;
  // Nodes are numbered level by level, and siblings are adjacent.
  std::vector<Node> nodes_;
  std::vector<Cluster> clusters_;
  std::vector<std::int32_t> links_;  // a parent's first child, or ~ the number of a leaf
  std::vector<Range> levels_;
  std::vector<Leaf> leaves_;
  std::vector<Index> leaf_nodes_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_MAP_TREE_H_
