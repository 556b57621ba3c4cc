#include "sparse_form.h"

#include <numeric>

namespace prism {

SparseRun SparseForm::centre(const SparseRun& stored, Index col, Range rows,
                             Buffers& buffers) const {
  const auto centred = [this](double value, Index variable) {
    return (value - affine_.shift[variable]) - affine_.remainder[variable];
  };
  if (!storage_.variables_in_rows()) {
    if (variables().offset[col] == affine_.shift[col]) return stored;
    buffers.rows.resize(rows.size);
    std::iota(buffers.rows.begin(), buffers.rows.end(), static_cast<std::int32_t>(rows.first));
    buffers.values.assign(rows.size, centred(0, col));
    for (Index i = 0; i < stored.size; ++i) {
      buffers.values[stored.rows[i] - rows.first] = centred(stored.values[i], col);
    }
    return {buffers.rows.data(), buffers.values.data(), rows.size};
  }

  const Range affected =
      positions_within(early().data(), {0, static_cast<Index>(early().size())}, rows);
  if (affected.size == 0) return stored;
  buffers.rows.assign(stored.rows, stored.rows + stored.size);
  buffers.values.assign(stored.values, stored.values + stored.size);
  for (Index h = affected.first, i = 0; h < affected.end(); ++h) {
    const std::int32_t variable = early()[h];
    while (i < stored.size && stored.rows[i] < variable) ++i;
    if (i < stored.size && stored.rows[i] == variable) {
      buffers.values[i] = centred(stored.values[i], variable);
    } else {
      buffers.rows.push_back(variable);
      buffers.values.push_back(centred(0, variable));
    }
  }
  return {buffers.rows.data(), buffers.values.data(), static_cast<Index>(buffers.rows.size())};
}

}  // namespace prism
