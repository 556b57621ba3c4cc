#ifndef PRISMPCA_CORE_STORAGE_H_
#define PRISMPCA_CORE_STORAGE_H_

#include <functional>

#include "kernel.h"
#include "team.h"

namespace prism {

// Where a variable's values are measured from, and the power of two that multiplies them.
struct Origin {
  double shift = 0;
  double unit = 1;
};

// The user's values where they lie, column by column. Reading is thread-safe.
class Storage {
 public:
  Storage(Index rows, Index cols, bool variables_in_rows)
      : rows_(rows), cols_(cols), variables_in_rows_(variables_in_rows) {}
  virtual ~Storage() = default;

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  bool variables_in_rows() const { return variables_in_rows_; }
  Index observations() const { return variables_in_rows_ ? cols_ : rows_; }
  Index variables() const { return variables_in_rows_ ? rows_ : cols_; }

  // Part of a column as doubles, NaN where missing: in place if possible, otherwise in `buffer`.
  virtual const double* segment(Index col, Range rows, double* buffer) const = 0;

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
  Index rows_;
  Index cols_;
  bool variables_in_rows_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_STORAGE_H_
