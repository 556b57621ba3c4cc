// What the exported functions share: R's objects as the core's types, and the reverse.

#ifndef PRISMPCA_BRIDGE_H_
#define PRISMPCA_BRIDGE_H_

#include <Rcpp/Lightest>

#include <functional>
#include <memory>

#include "core/data.h"

namespace bridge {

Rcpp::Function package_function(const char* name);

// Runs `work` with the threads, kernel and progress reporter of R's new_engine(), and turns the
// core's exceptions into classed R errors.
void run(const Rcpp::List& engine, const std::function<void(prism::Team&)>& work);

// An uninitialised R matrix or vector; one that cannot fit in memory is an R error.
Rcpp::NumericMatrix new_matrix(prism::Index rows, prism::Index cols);
Rcpp::NumericVector new_vector(prism::Index size);

Rcpp::NumericMatrix copy_matrix(const prism::ConstMatrixRef& values);

// Names a matrix's rows and columns, unless both are NULL. Large results get all their attributes
// on this side: R may count a reference that Rcpp once held, and copy a result to modify it.
void set_dimnames(Rcpp::NumericMatrix& matrix, SEXP rows, SEXP cols);

prism::MatrixMap map(Rcpp::NumericMatrix& matrix);
prism::VectorMap map(Rcpp::NumericVector& vector);
Eigen::Map<const prism::Matrix> read_only_map(SEXP matrix);

// The values of a double vector, or null for NULL and FALSE.
const double* optional_doubles(SEXP vector);

// The storage that R's as_input() describes.
std::unique_ptr<prism::Storage> storage_of(const Rcpp::List& input);

// An input under the centre, scale and weights of R's standardize(), multiplied by `unit`.
class Standardized {
 public:
  Standardized(const Rcpp::List& input, const Rcpp::List& transform, double unit = 1);

  const prism::Data& weighted() const { return weighted_ ? *weighted_ : *unweighted_; }
  const prism::Data& unweighted() const { return *unweighted_; }

 private:
  std::unique_ptr<prism::Storage> storage_;
  prism::Vector zeros_;
  prism::Vector factor_;
  prism::Vector root_weights_;
  std::unique_ptr<prism::Data> unweighted_;
  std::unique_ptr<prism::Data> weighted_;
};

}  // namespace bridge

#endif  // PRISMPCA_BRIDGE_H_
