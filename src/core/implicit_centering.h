// Standardised data, in the storage's orientation, as the stored values and a rank-one term:
//   m[r, c] = rows.scale[r] * cols.scale[c] * (x[r, c] - rows.offset[r] * cols.offset[c]).
// The offsets are the centres along the variables, and 1 along the observations. Products with m
// can then read x as it is, which keeps sparse data sparse.
//
// Subtracting a centre this late cancels digits if it is large beside its variable's spread. Such
// a variable is listed in early(), has no offset, and must be centred in x.

#ifndef PRISMPCA_CORE_IMPLICIT_CENTERING_H_
#define PRISMPCA_CORE_IMPLICIT_CENTERING_H_

#include <vector>

#include "matrix.h"
#include "storage.h"

namespace prism {

// How the variables are centred and scaled, and the observations weighted.
struct Standardization {
  Affine affine;
  const double* root_weights;  // null for equal weights
  const double* spread;        // each variable's rough size about its centre, before scaling
};

class ImplicitCentering {
 public:
  struct Axis {
    Vector scale;
    Vector offset;

    // Before a product with x: scales `vectors`, whose rows are this axis from `first`, and returns
    // their products with the offsets.
    template <typename Vectors>
    auto prepare(Index first, Vectors&& vectors) const {
      using Sums = Eigen::Matrix<double, 1, std::decay_t<Vectors>::ColsAtCompileTime>;
      Sums sums = Sums::Zero(vectors.cols());
      for (Index i = 0; i < vectors.rows(); ++i) {
        vectors.row(i) *= scale[first + i];
        sums += vectors.row(i) * offset[first + i];
      }
      return sums;
    }

    // After it: takes the rank-one term off the results, given the `sums` of the other axis.
    template <typename Vectors, typename Sums>
    void finish(Index first, Vectors&& vectors, const Sums& sums) const {
      for (Index i = 0; i < vectors.rows(); ++i) {
        vectors.row(i) = (vectors.row(i) - sums * offset[first + i]) * scale[first + i];
      }
    }
  };

  // A product loses to cancellation the ratio of a centre to its spread, and a Gram matrix its
  // square. These are the largest ratios that each can afford.
  static constexpr double kProductRatio = 16;
  static constexpr double kGramRatio = 1;

  ImplicitCentering(const Storage& storage, const Standardization& standardization,
                    double max_ratio);

  const Axis& rows() const { return variables_in_rows_ ? variables_ : observations_; }
  const Axis& cols() const { return variables_in_rows_ ? observations_ : variables_; }
  const Axis& variables() const { return variables_; }
  const std::vector<std::int32_t>& early() const { return early_; }

  // out = m in, if `in` has a row per stored column, otherwise m' in. It rescales `in`, and then
  // `stored_product()` must do the same with x.
  template <typename In, typename Out, typename Product>
  void apply(Team& team, bool from_columns, In&& in, Out&& out,
             const Product& stored_product) const {
    using Sums = Eigen::Matrix<double, 1, std::decay_t<In>::ColsAtCompileTime>;
    constexpr Index kTaskRows = 2048;
    const Axis& from = from_columns ? cols() : rows();
    const Axis& to = from_columns ? rows() : cols();
    const Partition in_parts(in.rows(), kTaskRows);
    Sums along_offset = Sums::Zero(in.cols());
    team.reduce(
        in_parts.count(), volume(in.rows(), in.cols(), 16),
        [&](Index part, Team&) {
          const auto [first, rows] = in_parts[part];
          return from.prepare(first, in.middleRows(first, rows));
        },
        [&](const Sums& sum, Team&) { along_offset += sum; });
    stored_product();
    const Partition out_parts(out.rows(), kTaskRows);
    team.for_each(out_parts.count(), volume(out.rows(), out.cols(), 16), [&](Index part, Team&) {
      const auto [first, rows] = out_parts[part];
      to.finish(first, out.middleRows(first, rows), along_offset);
    });
  }

 private:
  bool variables_in_rows_;
  Axis observations_;
  Axis variables_;
  std::vector<std::int32_t> early_;  // in order
};

}  // namespace prism

#endif  // PRISMPCA_CORE_IMPLICIT_CENTERING_H_
