// Part of some sparse data, copied so that each observation's stored values, or each variable's,
// lie together.

#ifndef PRISMPCA_CORE_SPARSE_LINES_H_
#define PRISMPCA_CORE_SPARSE_LINES_H_

#include <vector>

#include "sparse_data.h"

namespace prism {

// Values are scaled, but still include scaled_centre().
class SparseLines {
 public:
  // A line for each of `lines` on `side`, which holds the values within `span` of the other side.
  SparseLines(const SparseData& data, Side side, Range lines, Range span);
  // All the data.
  SparseLines(const SparseData& data, Side side)
      : SparseLines(data, side, {0, data.size(side)}, {0, data.size(opposite(side))}) {}

  // Lines and the positions in them are counted from the start of the part.
  SparseRun operator[](Index line) const {
    return {positions_.data() + starts_[line], values_.data() + starts_[line],
            starts_[line + 1] - starts_[line]};
  }

 private:
  std::vector<Index> starts_;
  std::vector<std::int32_t> positions_;
  std::vector<double> values_;
};

// What must be taken off every observation of SparseLines to centre it.
Vector scaled_centre(const SparseData& data);

// Inner products between the observations of two sparse data sets that are standardised alike. With
// c their scaled centre, (x - c)'(y - c) = x'y - (x'c - c'c / 2) - (y'c - c'c / 2), and x'y takes
// time only for the variables that both have.
class SparseDots {
 public:
  SparseDots(Team& team, const SparseData& basis, const SparseData& points);

  // The time for each pair, in multiply-adds of a large dense product, if the points are as sparse
  // as the basis.
  static double pair_cost(const SparseData& basis);

  // A column for each of `points`, and a row for each of the last out.rows() of the basis.
  void fill(Range points, MatrixRef out) const;

 private:
  std::optional<SparseLines> basis_;   // by variable
  std::optional<SparseLines> points_;  // by observation
  Vector basis_terms_;
  Vector point_terms_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_SPARSE_LINES_H_
