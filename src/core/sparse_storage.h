#ifndef PRISMPCA_CORE_SPARSE_STORAGE_H_
#define PRISMPCA_CORE_SPARSE_STORAGE_H_

#include <vector>

#include "storage.h"

namespace prism {

// A compressed-column matrix, as in the slots of the Matrix package. Rows increase in a column.
struct SparseSlots {
  const std::int32_t* starts;
  const std::int32_t* rows;
  const double* values;
};

class SparseStorage : public Storage {
 public:
  SparseStorage(const SparseSlots& slots, Index rows, Index cols, bool variables_in_rows)
      : Storage(rows, cols, variables_in_rows), slots_(slots) {}

  Index stored() const { return slots_.starts[cols()]; }
  const SparseSlots& slots() const { return slots_; }

  // Where the stored values of part of a column are in the slots.
  Range positions(Index col, Range rows) const;

  // The values at `positions`, after filling: in place if possible, otherwise in `buffer`.
  SparseRun run(Index col, Range positions, std::vector<double>& buffer) const;

  Index variables_per_sum() const override;
  void sum(Range variables, Index count, const double* weights, const Origin* origins,
           Sums* sums) const override;
  void visit_non_finite(Team& team, const Visitor& visit) const override;

 private:
  const double* stored_segment(Index col, Range rows, double* buffer) const override;

  // These leave out the zeros, and add the weight of what is stored, missing or not, to `covered`.
  void sum_column(Index col, Index count, const double* weights, Origin origin, Sums& sums,
                  double& covered) const;
  void sum_rows(Range rows, Index count, const double* weights, const Origin* origins, Sums* sums,
                double* covered) const;

  SparseSlots slots_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_SPARSE_STORAGE_H_
