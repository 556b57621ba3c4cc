#ifndef PRISMPCA_CORE_SPARSE_GRAM_H_
#define PRISMPCA_CORE_SPARSE_GRAM_H_

#include "sparse_form.h"

namespace prism {

// out = m'm if `of_columns`, otherwise m m', in time that follows the pairs of stored values.
void sparse_gram(Team& team, const SparseForm& form, bool of_columns, MatrixRef out);

// The time that it takes, in multiply-adds of a large dense product.
double sparse_gram_cost(const SparseStorage& storage, bool of_columns);

}  // namespace prism

#endif  // PRISMPCA_CORE_SPARSE_GRAM_H_
