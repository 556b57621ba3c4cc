#ifndef PRISMPCA_CORE_DENSE_STORAGE_H_
#define PRISMPCA_CORE_DENSE_STORAGE_H_

#include <vector>

#include "storage.h"

namespace prism {

// The smallest value of each integer type means "missing", as in R and bit64.
enum class ValueType { kDouble, kInt32, kInt64 };

// One or more adjacent columns of one type.
struct ColumnGroup {
  const void* data;
  ValueType type;
  Index cols;
};

// The rows or columns in use: `positions` counts from 1, and null means the first `size`.
struct Selection {
  const int* positions;
  Index size;

  Index operator[](Index i) const { return positions != nullptr ? positions[i] - 1 : i; }
};

// A matrix (one group) or a data frame (many), with columns `height` long. `complete` says that no
// value is missing.
class DenseStorage : public Storage {
 public:
  DenseStorage(const std::vector<ColumnGroup>& groups, Index height, Selection rows, Selection cols,
               bool complete, bool variables_in_rows);

  RawColumn column(Index col, Index first_row) const override;
  void prefetch(Index col, Range rows) const override;

 private:
  struct Column {
    const char* data;
    ValueType type;
  };

  const double* stored_segment(Index col, Range rows, double* buffer) const override;
  Column stored_column(Index col) const;

  std::vector<Column> columns_;  // of a matrix, only the first
  Index height_;
  Selection row_selection_;
  Selection col_selection_;
  bool complete_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_DENSE_STORAGE_H_
