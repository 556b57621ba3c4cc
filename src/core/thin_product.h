// Choices between ways to multiply that depend on how thin or sparse an operand is.

#ifndef PRISMPCA_CORE_THIN_PRODUCT_H_
#define PRISMPCA_CORE_THIN_PRODUCT_H_

#include "data.h"
#include "narrow_product.h"
#include "product.h"

namespace prism {

// c += a b, for any number of columns in b.
inline void add_fastest_product(Team& team, const Operand& a, const ConstMatrixRef& b,
                                MatrixRef c) {
  return b.cols() > kNarrowWidth ? add_product(team, a, b, c) : add_narrow_product(team, a, b, c);
}

// The time that Data::times() takes for each of many vectors, as a share of a dense product's. It
// is below 1 only for sparse data.
inline double relative_product_cost(const Data& data) {
  return data.gram_times_cost(kSparseWidth) / volume(data.rows(), data.cols(), 2 * kSparseWidth);
}

// How many vectors with a value per variable to make at a time for Data::times().
inline Index vectors_at_a_time(const Data& data) {
  constexpr Index kValues = Index{1} << 20;
  return round_up(ceil_div(kValues, data.size(Side::kVariables)), kSparseWidth);
}

}  // namespace prism

#endif  // PRISMPCA_CORE_THIN_PRODUCT_H_
