#include "sparse_storage.h"

#include <cmath>

namespace prism {
namespace {

// Adds one observed value, or many equal ones, with this weight in all.
void add_value(double value, double weight, Origin origin, Sums& sums) {
  const double deviation = (value - origin.shift) * origin.unit;
  const double weighted = weight * deviation;
  sums += {weight, weighted, weighted * deviation, std::abs(weighted), 0};
}

}  // namespace

Range SparseStorage::positions(Index col, Range rows) const {
  const Range all{slots_.starts[col], slots_.starts[col + 1] - slots_.starts[col]};
  return rows.size == this->rows() ? all : positions_within(slots_.rows, all, rows);
}

SparseRun SparseStorage::run(Index col, Range positions, std::vector<double>& buffer) const {
  const SparseRun stored{slots_.rows + positions.first, slots_.values + positions.first,
                         positions.size};
  const Filling& fill = filling();
  if (!fill.active() || stored.size == 0) return stored;
  buffer.assign(stored.values, stored.values + stored.size);
  Index gap = fill.by_gap != nullptr ? fill.gaps(col, {stored.rows[0], 1}).first : 0;
  for (Index i = 0; i < stored.size; ++i) {
    if (!std::isnan(buffer[i])) continue;
    buffer[i] = fill.by_gap != nullptr
                    ? fill.by_gap[gap++]
                    : fill.by_variable[variables_in_rows() ? stored.rows[i] : col];
  }
  return {stored.rows, buffer.data(), stored.size};
}

const double* SparseStorage::stored_segment(Index col, Range rows, double* buffer) const {
  std::fill_n(buffer, rows.size, 0.0);
  const Range stored = positions(col, rows);
  for (Index at = stored.first; at < stored.end(); ++at) {
    buffer[slots_.rows[at] - rows.first] = slots_.values[at];
  }
  return buffer;
}

Index SparseStorage::variables_per_sum() const {
  return variables_in_rows() ? std::max<Index>(ceil_div(rows(), 8), 256) : 1;
}

void SparseStorage::sum(Range variables, Index count, const double* weights, const Origin* origins,
                        Sums* sums) const {
  std::fill_n(sums, variables.size, Sums{});
  std::vector<double> covered(variables.size);
  if (variables_in_rows()) {
    sum_rows(variables, count, weights, origins, sums, covered.data());
  } else {
    sum_column(variables.first, count, weights, *origins, *sums, covered[0]);
  }
  for (Index v = 0; v < variables.size; ++v) {
    // Weights average 1. Where the zeros have almost none of them, this difference is only noise.
    const double zeros = static_cast<double>(count) - covered[v];
    if (weights != nullptr && zeros < 1e-3 * static_cast<double>(count)) {
      Storage::sum({variables.first + v, 1}, count, weights, origins + v, sums + v);
    } else if (zeros > 0) {
      add_value(0, zeros, origins[v], sums[v]);
    }
  }
}

void SparseStorage::sum_column(Index col, Index count, const double* weights, Origin origin,
                               Sums& sums, double& covered) const {
  std::vector<double> buffer;
  const SparseRun stored = run(col, positions(col, {0, count}), buffer);
  std::vector<double> stored_weights(weights != nullptr ? stored.size : 0);
  if (weights == nullptr) covered = static_cast<double>(stored.size);
  for (Index i = 0; weights != nullptr && i < stored.size; ++i) {
    stored_weights[i] = weights[stored.rows[i]];
    covered += stored_weights[i];
  }
  sums = kernel().sums(stored.values, weights != nullptr ? stored_weights.data() : nullptr,
                       stored.size, origin.shift, origin.unit);
}

void SparseStorage::sum_rows(Range rows, Index count, const double* weights, const Origin* origins,
                             Sums* sums, double* covered) const {
  // Summing in two levels slows the growth of rounding error.
  const Partition groups(count, 512);
  std::vector<double> buffer;
  std::vector<Sums> partial;
  for (Index g = 0; g < groups.count(); ++g) {
    partial.assign(rows.size, Sums{});
    for (Index col = groups[g].first; col < groups[g].end(); ++col) {
      const double weight = weights != nullptr ? weights[col] : 1;
      const SparseRun stored = run(col, positions(col, rows), buffer);
      for (Index i = 0; i < stored.size; ++i) {
        const Index v = stored.rows[i] - rows.first;
        if (std::isnan(stored.values[i])) {
          ++partial[v].missing;
          covered[v] += weight;
        } else {
          add_value(stored.values[i], weight, origins[v], partial[v]);
        }
      }
    }
    for (Index v = 0; v < rows.size; ++v) {
      sums[v] += partial[v];
      covered[v] += partial[v].weight;
    }
  }
}

void SparseStorage::visit_non_finite(Team& team, const Visitor& visit) const {
  std::vector<double> buffer;
  for (Index col = 0; col < cols(); ++col) {
    const SparseRun stored = run(col, positions(col, {0, rows()}), buffer);
    for (Index i = 0; i < stored.size; ++i) {
      if (!std::isfinite(stored.values[i])) visit(stored.rows[i], col, stored.values[i]);
    }
    team.checkpoint();
  }
}

}  // namespace prism
