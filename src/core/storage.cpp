#include "storage.h"

#include <cmath>
#include <vector>

namespace prism {
namespace {

constexpr Index kSegmentLength = 4096;
constexpr Index kTransposedVariables = 64;
constexpr Index kTransposedLength = 504;  // not a power of two, to spread over the cache's sets

}  // namespace

Range Filling::gaps(Index col, Range rows) const {
  const auto first = static_cast<Index>(gap_starts[col]);
  return positions_within(gap_rows, {first, static_cast<Index>(gap_starts[col + 1]) - first}, rows);
}

const double* Storage::segment(Index col, Range rows, double* buffer) const {
  const double* values = stored_segment(col, rows, buffer);
  if (!filling_.active()) return values;
  if (filling_.by_variable != nullptr) {
    const double* fill = filling_.by_variable + (variables_in_rows_ ? rows.first : col);
    kernel().replace_nan(values, rows.size, fill, variables_in_rows_ ? 1 : 0, buffer);
    return buffer;
  }
  if (values != buffer) std::copy_n(values, rows.size, buffer);
  const Range gaps = filling_.gaps(col, rows);
  for (Index g = gaps.first; g < gaps.end(); ++g) {
    buffer[filling_.gap_rows[g] - rows.first] = filling_.by_gap[g];
  }
  return buffer;
}

void Storage::read(Range rows, Range cols, double* out, Index out_stride) const {
  for (Index col = cols.first; col < cols.end(); ++col, out += out_stride) {
    const double* values = segment(col, rows, out);
    if (values != out) std::copy_n(values, rows.size, out);
  }
}

Index Storage::variables_per_sum() const { return variables_in_rows_ ? kTransposedVariables : 1; }

void Storage::sum(Range variables, Index count, const double* weights, const Origin* origins,
                  Sums* sums) const {
  std::fill_n(sums, variables.size, Sums{});
  alignas(64) double buffer[kSegmentLength];
  const Index length = variables_in_rows_ ? kTransposedLength : kSegmentLength;
  std::vector<double> transposed(variables_in_rows_ ? variables.size * length : 0);
  for (Index first = 0; first < count; first += length) {
    const Range part{first, std::min(length, count - first)};
    for (Index i = 0; variables_in_rows_ && i < part.size; ++i) {
      if (first + i + 8 < count) prefetch(first + i + 8, variables);
      const double* values = segment(first + i, variables, buffer);
      for (Index v = 0; v < variables.size; ++v) transposed[v * length + i] = values[v];
    }
    for (Index v = 0; v < variables.size; ++v) {
      const double* values =
          variables_in_rows_ ? &transposed[v * length] : segment(variables.first + v, part, buffer);
      sums[v] += kernel().sums(values, weights != nullptr ? weights + first : nullptr, part.size,
                               origins[v].shift, origins[v].unit);
    }
  }
}

void Storage::visit_non_finite(Team& team, const Visitor& visit) const {
  alignas(64) double buffer[kSegmentLength];
  const Partition parts(rows_, kSegmentLength);
  for (Index col = 0; col < cols_; ++col) {
    for (Index p = 0; p < parts.count(); ++p) {
      const double* values = segment(col, parts[p], buffer);
      for (Index i = 0; i < parts[p].size; ++i) {
        if (!std::isfinite(values[i])) visit(parts[p].first + i, col, values[i]);
      }
    }
    team.checkpoint();
  }
}

}  // namespace prism
