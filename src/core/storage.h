#ifndef PRISMPCA_CORE_STORAGE_H_
#define PRISMPCA_CORE_STORAGE_H_

#include <functional>

#include "kernel.h"
#include "operand.h"
#include "team.h"

namespace prism {

// Where a variable's values are measured from, and the power of two that multiplies them.
struct Origin {
  double shift = 0;
  double unit = 1;
};

// What stands in for missing values: a value for each variable, or one for each gap.
struct Filling {
  const double* by_variable = nullptr;
  // The gaps of column j are gap_starts[j] to gap_starts[j + 1] - 1, in order of row.
  const double* by_gap = nullptr;
  const double* gap_starts = nullptr;  // whole numbers that may pass 2^31
  const std::int32_t* gap_rows = nullptr;

  bool active() const { return by_variable != nullptr || by_gap != nullptr; }

  // The gaps in part of a column.
  Range gaps(Index col, Range rows) const;
};

// The user's values where they lie, column by column. Reading is thread-safe.
class Storage : public View {
 public:
  Storage(Index rows, Index cols, bool variables_in_rows)
      : rows_(rows), cols_(cols), variables_in_rows_(variables_in_rows) {}

  Index rows() const final { return rows_; }
  Index cols() const final { return cols_; }
  bool variables_in_rows() const { return variables_in_rows_; }
  Index observations() const { return variables_in_rows_ ? cols_ : rows_; }
  Index variables() const { return variables_in_rows_ ? rows_ : cols_; }

  const Filling& filling() const { return filling_; }
  void fill_with(const Filling& filling) { filling_ = filling; }

  // Part of a column as doubles, NaN where missing and not filled: in place if possible, otherwise
  // in `buffer`.
  const double* segment(Index col, Range rows, double* buffer) const;

  void read(Range rows, Range cols, double* out, Index out_stride) const final;

  // Says that a segment will be read soon.
  virtual void prefetch(Index /*col*/, Range /*rows*/) const {}

  // How many variables sum() should be given at a time.
  virtual Index variables_per_sum() const;

  // The Sums of some variables, over the first `count` observations. `weights` may be null.
  virtual void sum(Range variables, Index count, const double* weights, const Origin* origins,
                   Sums* sums) const;

  // Visits the values that are missing or infinite, column by column.
  using Visitor = std::function<void(Index row, Index col, double value)>;
  virtual void visit_non_finite(Team& team, const Visitor& visit) const;

 private:
  // segment(), before any filling.
  virtual const double* stored_segment(Index col, Range rows, double* buffer) const = 0;

  Index rows_;
  Index cols_;
  bool variables_in_rows_;
  Filling filling_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_STORAGE_H_
