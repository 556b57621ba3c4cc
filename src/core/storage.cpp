#include "storage.h"

#include <cmath>
#include <vector>

namespace prism {
namespace {

constexpr Index kSegmentLength = 4096;
constexpr Index kTransposedVariables = 64;
constexpr Index kTransposedLength = 504;  // not a power of two, to spread over the cache's sets

void add_segment(const double* values, const double* weights, Range observations, Origin origin,
                 Sums& sums) {
  const Sums part =
      kernel().sums(values, weights != nullptr ? weights + observations.first : nullptr,
                    observations.size, origin.shift, origin.unit);
  sums.weight += part.weight;
  sums.linear += part.linear;
  sums.squares += part.squares;
  sums.magnitude += part.magnitude;
  sums.missing += part.missing;
}

}  // namespace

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
      add_segment(values, weights, part, origins[v], sums[v]);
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
