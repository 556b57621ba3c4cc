#include "random_projection.h"

#include <numeric>

#include "narrow_product.h"
#include "product.h"
#include "sparse_lines.h"

namespace prism {
namespace {

// The most entries of a sparse map that are held at a time.
constexpr Index kHeldEntries = Index{1} << 21;

class GaussianView : public View {
 public:
  GaussianView(const RandomMap& map, Index variables) : map_(map), variables_(variables) {}

  Index rows() const override { return variables_; }
  Index cols() const override { return map_.width; }
  void read(Range rows, Range cols, double* out, Index out_stride) const override {
    for (Index j = 0; j < cols.size; ++j) {
      map_.gaussian_column(cols.first + j, rows, out + j * out_stride);
    }
  }

 private:
  const RandomMap& map_;
  Index variables_;
};

void apply_gaussian(Team& team, const Data& data, const RandomMap& map, MatrixRef scores) {
  const GaussianView view(map, data.size(Side::kVariables));
  // A dense product makes the map as it packs it. Only sparse data has a cheaper one.
  const double dense_cost = volume(data.rows(), data.cols(), 2 * kSparseWidth);
  if (map.width > kNarrowWidth && data.gram_times_cost(kSparseWidth) >= dense_cost) {
    return multiply(team, data.along(Side::kVariables), Operand(view), scores);
  }
  const Partition groups(map.width, kHeldEntries / 2 / view.rows(), kSparseWidth);
  Matrix columns = allocate(view.rows(), std::min(groups.step(), map.width));
  for (Index g = 0; g < groups.count(); ++g) {
    const Range group = groups[g];
    team.for_each(group.size, volume(view.rows(), group.size, 32), [&](Index j, Team&) {
      map.gaussian_column(group.first + j, {0, view.rows()}, columns.col(j).data());
    });
    data.times(team, Side::kVariables, columns.leftCols(group.size),
               scores.middleCols(group.first, group.size));
  }
}

// Some rows of a sparse map, compressed by column.
struct MapColumns {
  std::vector<Index> starts;
  std::vector<std::int32_t> rows;
  std::vector<double> values;

  void assign(const RandomMap& map, Range variables) {
    std::vector<std::uint32_t> entries(variables.size * map.nonzeros);
    map.sparse_rows(variables, entries.data());
    starts.assign(map.width + 2, 0);
    for (const std::uint32_t entry : entries) ++starts[entry / 2 + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    rows.resize(entries.size());
    values.resize(entries.size());
    const double signed_values[] = {map.sparse_magnitude(), -map.sparse_magnitude()};
    const std::uint32_t* entry = entries.data();
    for (std::int32_t row = 0; row < variables.size; ++row) {
      for (Index block = 0; block < map.nonzeros; ++block, ++entry) {
        const Index at = starts[*entry / 2 + 1]++;
        rows[at] = row;
        values[at] = signed_values[*entry % 2];
      }
    }
  }

  SparseRun column(Index j) const {
    return {rows.data() + starts[j], values.data() + starts[j], starts[j + 1] - starts[j]};
  }
};

// The rows of each of `tiles`, which are counted from `first`.
std::vector<MapColumns> map_columns(Team& team, const RandomMap& map, Index first,
                                    const Partition& tiles) {
  std::vector<MapColumns> parts(tiles.count());
  const double work = volume(tiles.count() * tiles.step(), map.nonzeros, 64);
  team.for_each(tiles.count(), work, [&](Index t, Team&) {
    parts[t].assign(map, {first + tiles[t].first, tiles[t].size});
  });
  return parts;
}

// Adds the part of some variables. A tile of the data stays in cache while each column of the map
// sums the strips that it picks.
void add_dense_part(Team& team, const Data& data, const RandomMap& map, Range variables,
                    MatrixRef scores) {
  constexpr Index kTileVariables = 512;
  const Kernel& loops = kernel();
  const Operand a = data.along(Side::kVariables).middle_cols(variables);
  const Partition tiles(variables.size, kTileVariables);
  const std::vector<MapColumns> parts = map_columns(team, map, variables.first, tiles);
  const Partition strips(a.rows(), kStripHeight, kStripHeight);
  const double work = volume(a.rows(), a.cols(), 2 * map.nonzeros + 16);
  team.for_each(strips.count(), work, [&](Index s, Team& alone) {
    const Range strip = strips[s];
    double* memory = alone.scratch(kStripHeight * (tiles.step() + map.width));
    MatrixMap sums(memory, kStripHeight, map.width);
    MatrixMap tile(memory + sums.size(), kStripHeight, tiles.step());
    sums.setZero();
    tile.bottomRows(kStripHeight - strip.size).setZero();
    for (Index t = 0; t < tiles.count(); ++t) {
      a.middle_rows(strip).middle_cols(tiles[t]).copy_to(
          tile.topLeftCorner(strip.size, tiles[t].size));
      for (Index j = 0; j < map.width; ++j) {
        loops.gather_strips(parts[t].column(j), tile.data(), sums.col(j).data());
      }
    }
    scores.middleRows(strip.first, strip.size) += sums.topRows(strip.size);
    alone.checkpoint(volume(strip.size, a.cols(), map.width));
  });
}

// Likewise for sparse data that is stored by variable: a score sums the columns that the map picks.
void add_part_by_variable(Team& team, const SparseData& data, const RandomMap& map, Range variables,
                          MatrixRef scores) {
  const SparseForm& form = data.form();
  const std::int32_t* starts = form.storage().slots().starts;
  const Partition tiles(variables.size, 4096);
  const std::vector<MapColumns> parts = map_columns(team, map, variables.first, tiles);
  const double work = volume(form.storage().stored() + variables.size, map.nonzeros, 16);
  team.for_each(map.width, work, [&](Index j, Team& alone) {
    SparseForm::Buffers buffers;
    double* sums = scores.col(j).data();
    double at_centre = 0;
    for (Index t = 0; t < tiles.count(); ++t) {
      const SparseRun picks = parts[t].column(j);
      for (Index pick = 0; pick < picks.size; ++pick) {
        const Index v = variables.first + tiles[t].first + picks.rows[pick];
        const double weight = picks.values[pick] * form.variables().scale[v];
        at_centre += weight * form.variables().offset[v];
        const auto [rows, values, size] =
            form.run(v, {0, scores.rows()}, {starts[v], starts[v + 1] - starts[v]}, buffers);
        _Pragma("GCC unroll 4") for (Index at = 0; at < size; ++at) {
          sums[rows[at]] += weight * values[at];
        }
      }
    }
    scores.col(j).array() -= at_centre;
    alone.checkpoint(volume(scores.rows(), variables.size));
  });
}

// If it is stored by observation, each value is added to the sums that its row of the map names: a
// pair for each score, which is their difference. They start from minus the centre's own sums.
void add_part_by_observation(Team& team, const SparseData& data, const RandomMap& map,
                             Range variables, MatrixRef scores) {
  constexpr Index kRowsAtATime = 16;
  constexpr Index kPanelValues = Index{1} << 13;
  const Index nonzeros = map.nonzeros;
  std::vector<std::uint32_t> entries(variables.size * nonzeros);
  const Partition parts(variables.size, 1024);
  team.for_each(parts.count(), volume(variables.size, nonzeros, 32), [&](Index part, Team&) {
    map.sparse_rows({variables.first + parts[part].first, parts[part].size},
                    &entries[parts[part].first * nonzeros]);
  });
  const double magnitude = map.sparse_magnitude();
  const auto add = [&](Index variable, double value, double* sums) {
    const std::uint32_t* row = &entries[variable * nonzeros];
    _Pragma("GCC unroll 8") for (Index block = 0; block < nonzeros; ++block) {
      sums[row[block]] += value;
    }
  };
  const Vector centre = scaled_centre(data);
  Vector start = Vector::Zero(2 * map.width);
  for (Index j = 0; j < variables.size; ++j) add(j, -centre[variables.first + j], start.data());

  const Index stored = data.form().storage().stored();
  const Index cuts = std::max<Index>(stored / kPanelValues, 4);
  const Partition panels(scores.rows(), ceil_div(scores.rows(), cuts), kRowsAtATime);
  const double work = volume(stored, nonzeros, 8) + volume(scores.rows(), map.width, 16);
  team.for_each(panels.count(), work, [&](Index p, Team& alone) {
    const SparseLines observations(data, Side::kObservations, panels[p], variables);
    AlignedMatrix memory(2 * map.width, kRowsAtATime);
    auto sums = memory.map();
    for (Index first = 0; first < panels[p].size; first += kRowsAtATime) {
      const Index count = std::min(kRowsAtATime, panels[p].size - first);
      for (Index i = 0; i < count; ++i) {
        sums.col(i) = start;
        const SparseRun run = observations[first + i];
        for (Index at = 0; at < run.size; ++at) add(run.rows[at], run.values[at], &sums(0, i));
      }
      for (Index j = 0; j < map.width; ++j) {
        double* out = &scores(panels[p].first + first, j);
        for (Index i = 0; i < count; ++i)
          out[i] += (sums(2 * j, i) - sums(2 * j + 1, i)) * magnitude;
      }
      alone.checkpoint(volume(count, variables.size, map.width));
    }
  });
}

}  // namespace

void project_randomly(Team& team, const Data& data, const RandomMap& map, MatrixRef scores) {
  team.begin("Projecting", volume(data.rows(), data.cols(), map.width));
  if (map.nonzeros == 0) return apply_gaussian(team, data, map, scores);
  team.for_each(scores.cols(), volume(scores.size(), 16),
                [&](Index j, Team&) { scores.col(j).setZero(); });
  const auto* sparse = dynamic_cast<const SparseData*>(&data);
  const Partition parts(data.size(Side::kVariables), kHeldEntries / map.nonzeros);
  for (Index part = 0; part < parts.count(); ++part) {
    if (sparse == nullptr) {
      add_dense_part(team, data, map, parts[part], scores);
    } else if (sparse->form().storage().variables_in_rows()) {
      add_part_by_observation(team, *sparse, map, parts[part], scores);
    } else {
      add_part_by_variable(team, *sparse, map, parts[part], scores);
    }
  }
}

}  // namespace prism
