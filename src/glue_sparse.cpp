// Exported functions on the slots of compressed sparse matrices.

#include <algorithm>

#include "bridge.h"

using prism::Index;

// Whether a dgCMatrix or dgRMatrix has slots of the right types and lengths, and indices that are
// in range and in order.
// [[Rcpp::export(rng = false)]]
bool cpp_is_sound_sparse(SEXP matrix) {
  const auto slot = [matrix](const char* name) { return Rf_getAttrib(matrix, Rf_install(name)); };
  const auto holds = [](SEXP vector, int type, Index size) {
    return TYPEOF(vector) == type && Rf_xlength(vector) == size;
  };
  if (!holds(slot("Dim"), INTSXP, 2) || !holds(slot("Dimnames"), VECSXP, 2)) return false;
  const int* dim = INTEGER_RO(slot("Dim"));
  for (int side = 0; side < 2; ++side) {
    SEXP names = VECTOR_ELT(slot("Dimnames"), side);
    if (dim[side] < 0 || (names != R_NilValue && !holds(names, STRSXP, dim[side]))) return false;
  }
  const bool by_rows = Rf_inherits(matrix, "dgRMatrix") == TRUE;
  const int length = dim[by_rows ? 1 : 0];
  const Index lines = dim[by_rows ? 0 : 1];
  if (!holds(slot("p"), INTSXP, lines + 1)) return false;
  const int* starts = INTEGER_RO(slot("p"));
  SEXP indices = slot(by_rows ? "j" : "i");
  if (starts[0] != 0 || !std::is_sorted(starts, starts + lines + 1) ||
      !holds(indices, INTSXP, starts[lines]) || !holds(slot("x"), REALSXP, starts[lines])) {
    return false;
  }
  const int* index = INTEGER_RO(indices);
  for (Index line = 0; line < lines; ++line) {
    int last = -1;
    for (int at = starts[line]; at < starts[line + 1]; last = index[at++]) {
      if (index[at] <= last) return false;
    }
    if (last >= length) return false;
  }
  return true;
}

// numbers[indices + 1], or NULL if one of those is NA; R itself would copy `indices` twice.
// [[Rcpp::export(rng = false)]]
SEXP cpp_renumber(const Rcpp::IntegerVector& indices, const Rcpp::IntegerVector& numbers) {
  const auto dropped = [&](int index) { return numbers[index] == NA_INTEGER; };
  if (std::any_of(indices.begin(), indices.end(), dropped)) return R_NilValue;
  Rcpp::IntegerVector result(Rcpp::no_init(indices.size()));
  std::transform(indices.begin(), indices.end(), result.begin(),
                 [&](int index) { return numbers[index]; });
  return result;
}
