// Exported functions that apply fitted components.

#include "bridge.h"
#include "core/components.h"
#include "core/product.h"
#include "operators.h"

using prism::Index;
using prism::Side;
using prism::Team;

// The scores of the standardised input, and its residuals if wanted; NULL if a value is not finite.
// [[Rcpp::export(rng = false)]]
SEXP cpp_project(const Rcpp::List& input, const Rcpp::List& transform, SEXP rotation,
                 bool with_residuals, const Rcpp::List& engine) {
  const auto loadings = bridge::read_only_map(rotation);
  Rcpp::NumericMatrix scores;
  Rcpp::NumericVector residuals;
  bool finite = false;
  bridge::run(engine, [&](Team& team) {
    const bridge::Operators standardized(input, transform);
    const prism::Operator& data = standardized.unweighted();
    scores = bridge::new_matrix(data.size(Side::kObservations), loadings.cols());
    prism::project(team, data, loadings, bridge::map(scores));
    // NaN and Inf survive multiplication even by zero, so they reach every score of their row.
    finite = scores.ncol() == 0 || bridge::map(scores).col(0).allFinite();
    if (!finite || !with_residuals) return;
    residuals = bridge::new_vector(scores.nrow());
    prism::find_residuals(team, data, loadings, bridge::map(scores), bridge::map(residuals));
    residuals.attr("names") = static_cast<SEXP>(input["observation_names"]);
  });
  if (!finite) return R_NilValue;
  bridge::set_dimnames(scores, input["observation_names"],
                       Rf_GetColNames(Rf_getAttrib(rotation, R_DimNamesSymbol)));
  return Rcpp::List::create(Rcpp::_["scores"] = scores, Rcpp::_["residual_ss"] = residuals);
}

// For some `components`, each variable's loading, correlation, cos2 and contribution, with the
// dimensions `shape`. A variable's covariance with a score is its loading times sdev^2.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_variable_measures(const Rcpp::NumericMatrix& rotation,
                                 const Rcpp::IntegerVector& components,
                                 const Rcpp::NumericVector& sdev, const Rcpp::NumericVector& spread,
                                 SEXP shape) {
  const Index p = rotation.nrow();
  const Index k = std::min<Index>(rotation.ncol(), sdev.size());
  const auto known = [k](int component) { return component >= 1 && component <= k; };
  if (spread.size() != p || !std::all_of(components.begin(), components.end(), known)) {
    Rcpp::stop("The fit's parts differ in size.");
  }
  const auto table = [&] {
    Rcpp::NumericVector values = bridge::new_vector(p * components.size());
    values.attr("dim") = shape;
    return values;
  };
  Rcpp::NumericVector loading = table();
  Rcpp::NumericVector correlation = table();
  Rcpp::NumericVector cos2 = table();
  Rcpp::NumericVector contribution = table();
  Index at = 0;
  for (const int component : components) {
    const double size = sdev[component - 1];
    for (Index i = 0; i < p; ++i, ++at) {
      const double value = loading[at] = rotation[i + (component - 1) * p];
      const bool varies = spread[i] != 0;
      const double r = varies ? std::clamp(value * size / spread[i], -1.0, 1.0) : 0;
      correlation[at] = varies ? r : NA_REAL;
      cos2[at] = varies ? r * r : NA_REAL;
      contribution[at] = size != 0 ? 100 * value * value : NA_REAL;
    }
  }
  return Rcpp::List::create(Rcpp::_["loading"] = loading, Rcpp::_["correlation"] = correlation,
                            Rcpp::_["cos2"] = cos2, Rcpp::_["contribution"] = contribution);
}

// The first scores times the transposed `axes` of R's original_basis(), plus its centre.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_reconstruct(SEXP scores, const Rcpp::List& basis, bool transposed,
                                    const Rcpp::List& engine) {
  const auto axes = bridge::read_only_map(basis["axes"]);
  const prism::ConstVectorMap shift(REAL_RO(basis["center"]), axes.rows());
  const prism::ConstVectorMap remainder(REAL_RO(basis["remainder"]), axes.rows());
  prism::Operand down = bridge::read_only_map(scores).leftCols(axes.cols());
  prism::Operand across = axes;
  SEXP down_names = Rf_GetRowNames(Rf_getAttrib(scores, R_DimNamesSymbol));
  SEXP across_names = basis["names"];
  if (transposed) {
    std::swap(down, across);
    std::swap(down_names, across_names);
  }
  Rcpp::NumericMatrix result;
  bridge::run(engine, [&](Team& team) {
    result = bridge::new_matrix(down.rows(), across.rows());
    prism::MatrixMap out = bridge::map(result);
    team.begin("Reconstructing", prism::volume(out.rows(), out.cols(), axes.cols()));
    prism::multiply(team, down, across.t(), out);
    for (Index j = 0; j < out.cols(); ++j) {
      if (transposed) {
        out.col(j) = (out.col(j) + remainder) + shift;
      } else {
        out.col(j) = (out.col(j).array() + remainder[j]) + shift[j];
      }
    }
  });
  bridge::set_dimnames(result, down_names, across_names);
  return result;
}
