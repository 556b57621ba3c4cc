// Queries meet a cell of points in one matrix product, by |a - b|^2 = |a|^2 + |b|^2 - 2 a'b. That
// form cancels badly far from the origin, so it only screens: with the lengths shrunk by its
// rounding error it is a lower bound, and the few pairs that pass are measured directly.

#include "neighbours.h"

#include <cmath>
#include <limits>
#include <numeric>

#include "kernel.h"
#include "product.h"

namespace prism {
namespace {

using Ids = std::vector<std::int32_t>;

constexpr Index kTile = 256;  // points, and queries, in one product
constexpr int kLloydSteps = 3;
constexpr Index kLeastProbes = 96;
// The nearest cells are searched before the rest, so that the screen is tight early.
constexpr Index kFirstProbes = 6;

// Items 0 to size - 1, sorted by their group.
struct Groups {
  template <typename GroupOf>
  Groups(Index size, Index groups, const GroupOf& group_of) : starts(groups + 2), items(size) {
    for (Index i = 0; i < size; ++i) ++starts[group_of(i) + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (Index i = 0; i < size; ++i) items[starts[group_of(i) + 1]++] = static_cast<std::int32_t>(i);
  }

  Index count() const { return static_cast<Index>(starts.size()) - 2; }
  Range operator[](Index group) const { return {starts[group], starts[group + 1] - starts[group]}; }

  std::vector<Index> starts;
  Ids items;
};

ConstVectorMap point(const Cloud& cloud, Index i) { return {cloud[i], cloud.dims}; }

double shrunk_length(const Cloud& cloud, Index i) {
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
      const Index found = kernel().find_below(bounds, tile.size, best->distance - lengths_[q], passed);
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

Neighbours room_for(Index queries, Index count) {
  return {count, Ids(queries * count), std::vector<double>(queries * count)};
}

Neighbours search_all(Team& team, const Cloud& cloud, const Cloud& queries, Index count, bool own) {
  // Every cell samples the whole cloud, so sorted data does not pass the screen again and again.
  const Index cell_count = ceil_div(cloud.size, kTile);
  const Cells cells(cloud, {cloud.size, cell_count, [=](Index i) { return i % cell_count; }});
  Neighbours result = room_for(queries.size, count);
  const Partition tasks(queries.size, kTile);
  const double work = volume(queries.size, cloud.size, cloud.dims + 1);
  team.begin("Finding neighbours", work);
  team.for_each(tasks.count(), work + 5e3 * queries.size * count, [&](Index task, Team& alone) {
    Ids ids(tasks[task].size);
    Ids everyone(ids.size());
    std::iota(ids.begin(), ids.end(), tasks[task].first);
    std::iota(everyone.begin(), everyone.end(), 0);
    Search search(cells, queries, std::move(ids), count, own);
    for (Index cell = 0; cell < cell_count; ++cell) search.visit(alone, cell, everyone);
    search.finish(result);
  });
  return result;
}

// Cells grow once comparing a point with every centre would cost more than searching its cells.
Index cell_size(Index size) { return std::max<Index>(64, std::lround(std::sqrt(size) / 8)); }

// No cell is empty, so this many hold enough neighbours.
Index probe_count(Index count) { return std::max(kLeastProbes, count + 1); }

// Lloyd's k-means. Returns the cells, none of them empty, and leaves their means in `centres`.
Groups k_means(Team& team, const Cloud& cloud, Matrix& centres) {
  const Partition strata(cloud.size, cell_size(cloud.size));
  centres.resize(cloud.dims, strata.count());
  for (Index c = 0; c < strata.count(); ++c) {
    // Multiples of the golden ratio keep the picks out of step with any period in the data.
    const auto offset = static_cast<Index>(std::fmod(c * 0.6180339887498949, 1) * strata[c].size);
    centres.col(c) = point(cloud, strata[c].first + offset);
  }
  for (int step = 1;; ++step) {
    const Ids homes = nearest(team, {centres.data(), cloud.dims, centres.cols()}, cloud, 1).ids;
    Groups cells(cloud.size, centres.cols(), [&](Index i) { return homes[i]; });
    cells.starts.erase(std::unique(cells.starts.begin(), cells.starts.end()), cells.starts.end());
    cells.starts.push_back(cloud.size);
    centres.setZero(cloud.dims, cells.count());
    for (Index c = 0; c < cells.count(); ++c) {
      for (Index i = cells[c].first; i < cells[c].end(); ++i) {
        centres.col(c) += point(cloud, cells.items[i]);
      }
      centres.col(c) /= static_cast<double>(cells[c].size);
    }
    if (step == kLloydSteps) return cells;
  }
}

Neighbours search_nearest_cells(Team& team, const Cloud& cloud, Index count) {
  Matrix centres;
  const Cells cells(cloud, k_means(team, cloud, centres));
  const Index cell_count = centres.cols();
  const Index width = std::min(probe_count(count), cell_count);
  const Ids probes = nearest(team, {centres.data(), cloud.dims, cell_count}, cloud, width).ids;

  Neighbours result = room_for(cloud.size, count);
  const Partition tasks(cloud.size, 8 * kTile);
  double work = 0;
  for (const std::int32_t cell : probes) work += volume(cells.groups[cell].size, cloud.dims + 1);
  team.begin("Finding neighbours", work);
  team.for_each(tasks.count(), work, [&](Index task, Team& alone) {
    // Queries from the same cell probe much the same cells.
    const std::int32_t* ids = &cells.groups.items[tasks[task].first];
    const Index size = tasks[task].size;
    const Groups visits(size * width, 2 * cell_count, [&](Index i) {
      return probes[ids[i / width] * width + i % width] + (i % width < kFirstProbes ? 0 : cell_count);
    });
    Search search(cells, cloud, Ids(ids, ids + size), count, true);
    Ids visitors;
    for (Index visit = 0; visit < visits.count(); ++visit) {
      visitors.clear();
      for (Index i = visits[visit].first; i < visits[visit].end(); ++i) {
        visitors.push_back(static_cast<std::int32_t>(visits.items[i] / width));
      }
      search.visit(alone, visit % cell_count, visitors);
    }
    search.finish(result);
  });
  return result;
}

}  // namespace

Neighbours nearest(Team& team, const Cloud& cloud, const Cloud& queries, Index count) {
  return search_all(team, cloud, queries, count, false);
}

Neighbours nearest_others(Team& team, const Cloud& cloud, Index count, bool exact) {
  return exact ? search_all(team, cloud, cloud, count, true)
               : search_nearest_cells(team, cloud, count);
}

bool exact_search_is_cheap(Index size, Index count) {
  return size <= 4 * probe_count(count) * cell_size(size);
}

}  // namespace prism
