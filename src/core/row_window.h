#ifndef PRISMPCA_CORE_ROW_WINDOW_H_
#define PRISMPCA_CORE_ROW_WINDOW_H_

#include <utility>

#include "data.h"

namespace prism {

// The rows of a matrix but for a gap, as the data that solvers take:
//   a[i, j] = (source[i, j] - level[i] * mean[j]) * factor[j].
// `level` is what has become of a column of ones, once rows are weighted or rotated.
class RowWindow : private Storage {
 public:
  // `level` has a value per row of the window; it is empty if nothing is to be subtracted.
  RowWindow(const Operand& source, Range gap, Vector level, Vector mean, Vector factor)
      : Storage(source.rows() - gap.size, source.cols(), false),
        source_(source),
        gap_(gap),
        level_(std::move(level)),
        mean_(std::move(mean)),
        factor_(std::move(factor)),
        zeros_(Vector::Zero(source.cols())),
        data_(*this, {{zeros_.data(), zeros_.data(), factor_.data()}, nullptr, zeros_.data()}) {}

  // Every row, with nothing subtracted.
  RowWindow(const Operand& source, Vector factor)
      : RowWindow(source, {0, 0}, {}, {}, std::move(factor)) {}

  RowWindow(const RowWindow&) = delete;
  RowWindow& operator=(const RowWindow&) = delete;

  const Data& data() const { return data_; }

 private:
  const double* stored_segment(Index col, Range rows, double* buffer) const override {
    const Operand column = source_.middle_cols({col, 1});
    const Index before = std::clamp<Index>(gap_.first - rows.first, 0, rows.size);
    const auto copy = [&](Range part, double* out) {
      if (part.size > 0) column.middle_rows(part).copy_to(MatrixMap(out, part.size, 1));
    };
    copy({rows.first, before}, buffer);
    copy({rows.first + before + gap_.size, rows.size - before}, buffer + before);
    if (level_.size() > 0) {
      const double shift = -mean_[col];
      kernel().add_columns(level_.data() + rows.first, 0, rows.size, 1, &shift, buffer);
    }
    return buffer;
  }

  Operand source_;
  Range gap_;
  Vector level_;
  Vector mean_;
  Vector factor_;
  Vector zeros_;
  Data data_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_ROW_WINDOW_H_
