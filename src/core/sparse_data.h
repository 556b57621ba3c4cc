#ifndef PRISMPCA_CORE_SPARSE_DATA_H_
#define PRISMPCA_CORE_SPARSE_DATA_H_

#include <vector>

#include "data.h"
#include "sparse_form.h"

namespace prism {

// Data whose products take time in step with the number of stored values.
class SparseData : public Data {
 public:
  SparseData(const SparseStorage& storage, const Standardization& standardization);

  void gram(Team& team, Side side, MatrixRef out) const override;
  void times(Team& team, Side side, const ConstMatrixRef& v, MatrixRef out) const override;
  Side iteration_side() const override { return shorter_side(); }
  Matrix gram_times(Team& team, Side side, const ConstMatrixRef& v, Matrix* half) const override;
  double gram_cost(Side side) const override;
  double gram_times_cost(Index width) const override;
  void observation_squares(Team& team, VectorRef out) const override;

  const SparseForm& form() const { return form_; }

 private:
  class Lines;

  // One of `groups` groups of columns with about the same number of stored values.
  Range column_group(Index group, Index groups) const;

  // Calls visit(col, run, upcoming run) for the columns `cols` of one panel.
  template <typename Visit>
  void visit_panel(Index panel, Range cols, const Visit& visit) const;

  // out = m in, if `in` has a line per stored column, otherwise m' in. Overwrites `in`.
  void apply(Team& team, bool from_columns, Lines& in, Lines& out) const;
  void scatter(Team& team, const Lines& in, Lines& out) const;
  void gather(Team& team, const Lines& in, Lines& out) const;

  const SparseStorage& storage_;
  SparseForm form_;
  // Panels of rows whose lines fit in cache, and the position at which each starts in each column.
  Partition panels_;
  std::vector<std::int32_t> panel_starts_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_SPARSE_DATA_H_
