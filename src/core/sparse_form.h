#ifndef PRISMPCA_CORE_SPARSE_FORM_H_
#define PRISMPCA_CORE_SPARSE_FORM_H_

#include <vector>

#include "implicit_centering.h"
#include "sparse_storage.h"

namespace prism {

// Implicit centring of sparse data. A variable that must be centred early is nearly full, so its
// zeros can be made into stored values as it is read.
class SparseForm : public ImplicitCentering {
 public:
  // One thread's room for run().
  struct Buffers {
    std::vector<double> filled;
    std::vector<double> values;
    std::vector<std::int32_t> rows;
  };

  SparseForm(const SparseStorage& storage, const Standardization& standardization, double max_ratio)
      : ImplicitCentering(storage, standardization, max_ratio),
        storage_(storage),
        affine_(standardization.affine) {}

  const SparseStorage& storage() const { return storage_; }

  // The entries of x in part of a column, whose stored values are at `positions`.
  SparseRun run(Index col, Range rows, Range positions, Buffers& buffers) const {
    const SparseRun stored = storage_.run(col, positions, buffers.filled);
    return early().empty() ? stored : centre(stored, col, rows, buffers);
  }

 private:
  SparseRun centre(const SparseRun& stored, Index col, Range rows, Buffers& buffers) const;

  const SparseStorage& storage_;
  Affine affine_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_SPARSE_FORM_H_
