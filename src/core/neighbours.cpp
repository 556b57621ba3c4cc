#include "neighbours.h"

#include <cmath>

#include "neighbour_search.h"

namespace prism {
namespace {

using namespace neighbour_search;

constexpr int kLloydSteps = 3;
constexpr Index kLeastProbes = 96;
// The nearest cells are searched before the rest, so that the screen is tight early.
constexpr Index kFirstProbes = 6;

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
      return probes[ids[i / width] * width + i % width] +
             (i % width < kFirstProbes ? 0 : cell_count);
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

bool is_repeat(const Cloud& queries, const Neighbours& neighbours, Index query, Index rank) {
  const double* distances = &neighbours.squared_distances[query * neighbours.count];
  return distances[rank] <=
         1e-28 * point(queries, query).squaredNorm() + 1e-20 * distances[neighbours.count - 1];
}

// Union-find, since a point may have more repeats than neighbours.
Ids first_repeats(const Cloud& cloud, const Neighbours& neighbours) {
  Ids first(cloud.size);
  std::iota(first.begin(), first.end(), 0);
  const auto root = [&](std::int32_t i) {
    while (first[i] != i) i = first[i] = first[first[i]];
    return i;
  };
  for (std::int32_t i = 0; i < cloud.size; ++i) {
    for (Index j = 0; j < neighbours.count && is_repeat(cloud, neighbours, i, j); ++j) {
      const std::int32_t mine = root(i);
      const std::int32_t theirs = root(neighbours.ids[i * neighbours.count + j]);
      first[std::max(mine, theirs)] = std::min(mine, theirs);
    }
  }
  for (std::int32_t i = 0; i < cloud.size; ++i) first[i] = root(i);
  return first;
}

bool exact_search_is_cheap(Index size, Index count) {
  return size <= 4 * probe_count(count) * cell_size(size);
}

}  // namespace prism
