// Queries meet a cell of points in one matrix product, by |a - b|^2 = |a|^2 + |b|^2 - 2 a'b. That
// form cancels badly far from the origin, so it only screens: with the lengths shrunk by its
// rounding error it is a lower bound, and the few pairs that pass are measured directly.

#ifndef PRISMPCA_CORE_NEIGHBOUR_SEARCH_H_
#define PRISMPCA_CORE_NEIGHBOUR_SEARCH_H_

#include <limits>
#include <numeric>
#include <utility>

#include "kernel.h"
#include "neighbours.h"
#include "product.h"

namespace prism::neighbour_search {

constexpr Index kTile = 256;  // points, and queries, in one product

// Items 0 to size - 1, sorted by their group.
struct Groups {
  template <typename GroupOf>
  Groups(Index size, Index groups, const GroupOf& group_of) : starts(groups + 2), items(size) {
    for (Index i = 0; i < size; ++i) ++starts[group_of(i) + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (Index i = 0; i < size; ++i)
      items[starts[group_of(i) + 1]++] = static_cast<std::int32_t>(i);
  }

  Index count() const { return static_cast<Index>(starts.size()) - 2; }
  Range operator[](Index group) const { return {starts[group], starts[group + 1] - starts[group]}; }

  std::vector<Index> starts;
  Ids items;
};

inline ConstVectorMap point(const Cloud& cloud, Index i) { return {cloud[i], cloud.dims}; }

inline double shrunk_length(const Cloud& cloud, Index i) {
  const double rounding = 4 * std::numeric_limits<double>::epsilon() * (cloud.dims + 2);
  return (1 - rounding) * point(cloud, i).squaredNorm();
}

// A cloud in cells. Its columns are (b, |b|^2), to be multiplied by (-2 a, 1).
struct Cells {
  Cells(const Cloud& cloud, Groups cells)
      : groups(std::move(cells)), columns(allocate(cloud.dims + 1, cloud.size)) {
    for (Index i = 0; i < cloud.size; ++i) {
      columns.col(i).head(cloud.dims) = point(cloud, groups.items[i]);
      columns(cloud.dims, i) = shrunk_length(cloud, groups.items[i]);
    }
  }

  Groups groups;
  Matrix columns;
};

// The search for some queries, which are numbered here from 0.
class Search {
 public:
  // If `own`, the queries are the cloud itself, and none is its own neighbour.
  Search(const Cells& cells, const Cloud& queries, Ids ids, Index count, bool own)
      : cells_(cells),
        ids_(std::move(ids)),
        queries_(queries),
        count_(count),
        own_(own),
        best_(ids_.size() * count, {std::numeric_limits<double>::infinity(), 0}),
        lengths_(ids_.size()),
        factors_(queries.dims + 1, kTile),
        bounds_(kTile, kTile) {
    for (std::size_t q = 0; q < ids_.size(); ++q) lengths_[q] = shrunk_length(queries, ids_[q]);
  }

  void visit(Team& team, Index cell, const Ids& visitors) {
    const Range members = cells_.groups[cell];
    for (Index first = members.first; first < members.end(); first += kTile) {
      const Range tile{first, std::min(kTile, members.end() - first)};
      for (const std::int32_t q : visitors) {
        // Nothing improves on duplicates.
        if (best_[q * count_].distance > 0) waiting_.push_back(q);
        if (waiting_.size() == kTile) compare(team, tile);
      }
      if (!waiting_.empty()) compare(team, tile);
    }
  }

  void finish(Neighbours& out) {
    for (std::size_t q = 0; q < ids_.size(); ++q) {
      Candidate* best = &best_[q * count_];
      std::sort(best, best + count_, [](const Candidate& a, const Candidate& b) {
        return a.distance < b.distance || (a.distance == b.distance && a.id < b.id);
      });
      for (Index j = 0; j < count_; ++j) {
        out.ids[ids_[q] * count_ + j] = best[j].id;
        out.squared_distances[ids_[q] * count_ + j] = best[j].distance;
      }
    }
  }

 private:
  struct Candidate {
    double distance;
    std::int32_t id;
  };

  void compare(Team& team, Range tile) {
    const Index dims = queries_.dims;
    const auto width = static_cast<Index>(waiting_.size());
    for (Index j = 0; j < width; ++j) {
      factors_.col(j).head(dims) = -2 * point(queries_, ids_[waiting_[j]]);
      factors_(dims, j) = 1;
    }
    multiply(team, Operand(cells_.columns.middleCols(tile.first, tile.size)).t(),
             factors_.leftCols(width), bounds_.topLeftCorner(tile.size, width));
    std::int32_t passed[kTile];
    for (Index j = 0; j < width; ++j) {
      const std::int32_t q = waiting_[j];
      Candidate* best = &best_[q * count_];
      const double* bounds = &bounds_(0, j);
      const Index found =
          kernel().find_below(bounds, tile.size, best->distance - lengths_[q], passed);
      for (Index i = 0; i < found; ++i) {
        const Index at = tile.first + passed[i];
        const std::int32_t id = cells_.groups.items[at];
        if (bounds[passed[i]] >= best->distance - lengths_[q] || (own_ && id == ids_[q])) continue;
        const double distance =
            (cells_.columns.col(at).head(dims) - point(queries_, ids_[q])).squaredNorm();
        if (distance < best->distance) replace_farthest(best, {distance, id});
      }
    }
    waiting_.clear();
  }

  // Each query's candidates form a heap with the farthest on top.
  void replace_farthest(Candidate* heap, Candidate nearer) const {
    Index hole = 0;
    for (Index child = 1; child < count_; child = 2 * hole + 1) {
      const Index sibling = std::min(child + 1, count_ - 1);
      child += static_cast<Index>(heap[sibling].distance > heap[child].distance);
      if (heap[child].distance <= nearer.distance) break;
      heap[hole] = heap[child];
      hole = child;
    }
    heap[hole] = nearer;
  }

  const Cells& cells_;
  Ids ids_;
  Cloud queries_;
  Index count_;
  bool own_;
  std::vector<Candidate> best_;
  std::vector<double> lengths_;
  Ids waiting_;
  Matrix factors_;
  Matrix bounds_;
};

}  // namespace prism::neighbour_search

#endif  // PRISMPCA_CORE_NEIGHBOUR_SEARCH_H_
