#ifndef PRISMPCA_CORE_DATA_H_
#define PRISMPCA_CORE_DATA_H_

#include <optional>

#include "implicit_centering.h"
#include "operand.h"
#include "operator.h"
#include "storage.h"
#include "team.h"

namespace prism {

// The centred, scaled and weighted data, worked out from the storage as it is read:
//   a[i, j] = ((x[i, j] - shift[j]) - remainder[j]) * factor[j] * root_weight[i].
class Data : public View, public Operator {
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

  Index size(Side side) const final { return across_columns(side) ? cols() : rows(); }
  bool weighted() const { return standardization_.root_weights != nullptr; }

  // A.
  Operand along(Side side) const;

  Side iteration_side() const override;
  void gram(Team& team, Side side, MatrixRef out) const override;
  void times(Team& team, Side side, const ConstMatrixRef& v, MatrixRef out) const override;
  Matrix gram_times(Team& team, Side side, const ConstMatrixRef& v, Matrix* half) const override;
  Projection project(Team& team, Side side, const ConstMatrixRef& vectors, Split split) const final;
  Matrix triangle(Team& team, Side side) const final;
  void observation_squares(Team& team, VectorRef out) const override;
  void residual_squares(Team& team, const ConstMatrixRef& scores, const ConstMatrixRef& loadings,
                        VectorRef out) const final;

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
  Matrix round_trip(Team& team, const ConstMatrixRef& v, Matrix* half) const;

  const Storage& storage_;
  Standardization standardization_;
  mutable std::optional<ImplicitCentering>
      implicit_;  // made on the starting thread when first needed
};

// out = a, in parallel.
void materialize(Team& team, const Operand& a, MatrixRef out);

}  // namespace prism

#endif  // PRISMPCA_CORE_DATA_H_
