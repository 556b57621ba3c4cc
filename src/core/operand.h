#ifndef PRISMPCA_CORE_OPERAND_H_
#define PRISMPCA_CORE_OPERAND_H_

#include "matrix.h"

namespace prism {

// A matrix whose values are worked out when they are read. Reading is thread-safe.
class View {
 public:
  virtual ~View() = default;
  virtual Index rows() const = 0;
  virtual Index cols() const = 0;
  // Writes a block to column-major `out`.
  virtual void read(Range rows, Range cols, double* out, Index out_stride) const = 0;
  virtual RawColumn column(Index /*col*/, Index /*first_row*/) const { return {}; }
};

// What products take: a window on a view or on a column-major matrix, possibly transposed. It
// refers to its source, which must outlive it.
class Operand {
 public:
  explicit Operand(const View& view) : view_(&view), rows_{0, view.rows()}, cols_{0, view.cols()} {}

  template <typename Dense, typename = std::enable_if_t<!Dense::IsRowMajor>>
  Operand(const Dense& matrix)  // implicit, so that Eigen's matrices and blocks can be passed
      : data_(matrix.data()),
        stride_(matrix.outerStride()),
        rows_{0, matrix.rows()},
        cols_{0, matrix.cols()} {}

  Index rows() const { return transposed_ ? cols_.size : rows_.size; }
  Index cols() const { return transposed_ ? rows_.size : cols_.size; }

  Operand t() const {
    Operand result = *this;
    result.transposed_ = !transposed_;
    return result;
  }

  Operand middle_rows(Range range) const {
    Operand result = *this;
    Range& window = transposed_ ? result.cols_ : result.rows_;
    window = {window.first + range.first, range.size};
    return result;
  }

  Operand middle_cols(Range range) const { return t().middle_rows(range).t(); }

  // Whether a column is contiguous in the source; column() needs that.
  bool column_major() const { return !transposed_; }

  RawColumn column(Index col) const {
    if (view_ != nullptr) return view_->column(cols_.first + col, rows_.first);
    return {data_ + rows_.first + (cols_.first + col) * stride_, false, true};
  }

  void copy_to(MatrixRef out) const;

  // Writes the rows in panels (see PackedProduct), with the columns as depth.
  void pack(double* out, Index panel_stride) const;

 private:
  struct Block {
    const double* data;
    Index stride;
  };

  // A block of the untransposed window, in place if it is in memory, otherwise in `buffer`.
  Block fetch(Range rows, Range cols, double* buffer) const;

  const View* view_ = nullptr;
  const double* data_ = nullptr;
  Index stride_ = 0;
  Range rows_;
  Range cols_;
  bool transposed_ = false;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_OPERAND_H_
