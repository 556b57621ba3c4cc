#ifndef PRISMPCA_CORE_DATA_H_
#define PRISMPCA_CORE_DATA_H_

#include <optional>

#include "implicit_centering.h"
#include "operand.h"
#include "storage.h"
#include "team.h"

namespace prism {

enum class Side { kObservations, kVariables };

constexpr Side opposite(Side side) {
  return side == Side::kVariables ? Side::kObservations : Side::kVariables;
}

// The centred, scaled and weighted data, worked out from the storage as it is read:
//   a[i, j] = ((x[i, j] - shift[j]) - remainder[j]) * factor[j] * root_weight[i].
// Solvers see nothing else. Below, A is this matrix with `side` running across its columns.
class Data : public View {
 public:
  // The storage and the arrays must outlive the Data.
  Data(const Storage& storage, const Standardization& standardization)
      : storage_(storage), standardization_(standardization) {}

  // The view has the storage's orientation.
  Index rows() const final { return storage_.rows(); }
  Index cols() const final { return storage_.cols(); }
  void read(Range rows, Range cols, double* out, Index out_stride) const final;
  RawColumn column(Index col, Index first_row) const final {
    return {storage_.column(col, first_row).data};
  }

  Index size(Side side) const { return across_columns(side) ? cols() : rows(); }
  Side shorter_side() const;
  bool weighted() const { return standardization_.root_weights != nullptr; }

  // A.
  Operand along(Side side) const;

  // out = A' A.
  virtual void gram(Team& team, Side side, MatrixRef out) const;

  // out = A v.
  virtual void times(Team& team, Side side, const ConstMatrixRef& v, MatrixRef out) const;

  // The side on which gram_times() is best repeated.
  virtual Side iteration_side() const;

  // A'A v, for a few vectors.
  virtual Matrix gram_times(Team& team, Side side, const ConstMatrixRef& v) const;

  // The time that gram() and gram_times() take, in multiply-adds of a large dense product.
  virtual double gram_cost(Side side) const;
  virtual double gram_times_cost(Index width) const;

  // out[i] = the sum of squares of observation i.
  virtual void observation_squares(Team& team, VectorRef out) const;

 protected:
  // Whether `side` runs across the stored columns.
  bool across_columns(Side side) const {
    return (side == Side::kVariables) != storage_.variables_in_rows();
  }
  const Standardization& standardization() const { return standardization_; }

 private:
  // Null unless products can read the stored values in place.
  const ImplicitCentering* implicit_centering() const;
  // m m' v for the view m, reading each stored column once.
  Matrix round_trip(Team& team, const ConstMatrixRef& v) const;

  const Storage& storage_;
  Standardization standardization_;
  mutable std::optional<ImplicitCentering>
      implicit_;  // made on the starting thread when first needed
};

// out = a, in parallel.
void materialize(Team& team, const Operand& a, MatrixRef out);

// out[i] = |row i of (a - left right')|^2, where `left` and `right` may have no columns.
void residual_squares(Team& team, const Operand& a, const ConstMatrixRef& left,
                      const ConstMatrixRef& right, VectorRef out);

}  // namespace prism

#endif  // PRISMPCA_CORE_DATA_H_
