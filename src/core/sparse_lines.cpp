#include "sparse_lines.h"

#include <numeric>

namespace prism {

// A counting sort. Each line's start is kept one place late, and moves there as the line is filled.
SparseLines::SparseLines(const SparseData& data, Side side, Range lines, Range span)
    : starts_(lines.size + 2) {
  const SparseForm& form = data.form();
  const SparseStorage& storage = form.storage();
  const bool lines_are_columns = (side == Side::kVariables) != storage.variables_in_rows();
  const Range rows = lines_are_columns ? span : lines;
  const Range cols = lines_are_columns ? lines : span;
  std::vector<Range> stored(cols.size);
  SparseForm::Buffers buffers;
  for (Index j = 0; j < cols.size; ++j) {
    stored[j] = storage.positions(cols.first + j, rows);
    const SparseRun run = form.run(cols.first + j, rows, stored[j], buffers);
    if (lines_are_columns) {
      starts_[j + 2] = run.size;
    } else {
      for (Index at = 0; at < run.size; ++at) ++starts_[run.rows[at] - rows.first + 2];
    }
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  positions_.resize(starts_.back());
  values_.resize(starts_.back());
  const double* row_scales = form.rows().scale.data();
  for (Index j = 0; j < cols.size; ++j) {
    const SparseRun run = form.run(cols.first + j, rows, stored[j], buffers);
    const double scale = form.cols().scale[cols.first + j];
    for (Index at = 0; at < run.size; ++at) {
      const Index i = run.rows[at] - rows.first;
      const Index to = starts_[(lines_are_columns ? j : i) + 1]++;
      positions_[to] = static_cast<std::int32_t>(lines_are_columns ? i : j);
      values_[to] = run.values[at] * scale * row_scales[run.rows[at]];
    }
  }
}

Vector scaled_centre(const SparseData& data) {
  return data.form().variables().scale.cwiseProduct(data.form().variables().offset);
}

SparseDots::SparseDots(Team& team, const SparseData& basis, const SparseData& points) {
  team.for_each(2, volume(points.form().storage().stored(), 256), [&](Index task, Team&) {
    if (task == 0) {
      points_.emplace(points, Side::kObservations);
    } else {
      basis_.emplace(basis, Side::kVariables);
    }
  });
  const Vector centre = scaled_centre(basis);
  basis_terms_.setConstant(basis.size(Side::kObservations), -centre.squaredNorm() / 2);
  point_terms_.setConstant(points.size(Side::kObservations), -centre.squaredNorm() / 2);
  for (Index j = 0; j < centre.size(); ++j) {
    const auto [rows, values, size] = (*basis_)[j];
    for (Index at = 0; at < size; ++at) basis_terms_[rows[at]] += values[at] * centre[j];
  }
  for (Index i = 0; i < point_terms_.size(); ++i) {
    const auto [variables, values, size] = (*points_)[i];
    for (Index at = 0; at < size; ++at) point_terms_[i] += values[at] * centre[variables[at]];
  }
}

double SparseDots::pair_cost(const SparseData& basis) {
  constexpr double kScatterCost = 20;
  const SparseStorage& storage = basis.form().storage();
  const SparseSlots& slots = storage.slots();
  Vector counts = Vector::Zero(storage.variables());
  if (storage.variables_in_rows()) {
    for (Index at = 0; at < storage.stored(); ++at) ++counts[slots.rows[at]];
  } else {
    for (Index j = 0; j < counts.size(); ++j) counts[j] = slots.starts[j + 1] - slots.starts[j];
  }
  return kScatterCost * counts.squaredNorm() /
         volume(storage.observations(), storage.observations());
}

void SparseDots::fill(Range points, MatrixRef out) const {
  const Index first = basis_terms_.size() - out.rows();
  for (Index j = 0; j < points.size; ++j) {
    out.col(j) = -point_terms_[points.first + j] - basis_terms_.tail(out.rows()).array();
    double* dots = out.col(j).data();
    const SparseRun point = (*points_)[points.first + j];
    for (Index v = 0; v < point.size; ++v) {
      const auto [rows, values, size] = (*basis_)[point.rows[v]];
      const double value = point.values[v];
      for (Index at = size - 1; at >= 0 && rows[at] >= first; --at) {
        dots[rows[at] - first] += value * values[at];
      }
    }
  }
}

}  // namespace prism
