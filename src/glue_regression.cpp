// Exported functions for regression on principal components.

#include <vector>

#include "bridge.h"
#include "core/cross_validation.h"
#include "core/regression.h"

using prism::Index;
using prism::Team;

// The coefficients of the components in the regression of `response`, a matrix of one column that
// is already multiplied by the roots of the weights. `values` are the scores' sums of squares.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_regress(const Rcpp::List& input, const Rcpp::List& transform, SEXP rotation,
                                Rcpp::NumericVector values, SEXP response,
                                const Rcpp::List& engine) {
  constexpr int kCorrections = 2;
  Rcpp::NumericVector slopes = bridge::new_vector(values.size());
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized data(input, transform);
    team.begin("Regressing");
    bridge::map(slopes) = prism::regress_on_components(
        team, data.weighted(), bridge::read_only_map(rotation), bridge::map(values),
        bridge::read_only_map(response), kCorrections);
  });
  return slopes;
}

// See prism::Validation. The input's observations are in the order of their folds, whose `sizes`
// are given.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cross_validate(const Rcpp::List& input, const Rcpp::List& transform,
                              const Rcpp::IntegerVector& sizes, Rcpp::NumericVector units, int most,
                              const Rcpp::List& engine) {
  std::vector<prism::Range> folds;
  for (const Index size : sizes) folds.push_back({folds.empty() ? 0 : folds.back().end(), size});
  Rcpp::NumericMatrix squares = bridge::new_matrix(most + 1, sizes.size());
  int rank = 0;
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized data(input, transform);
    const prism::ValidationErrors errors = prism::cross_validate(
        team, {data.weighted().along(prism::Side::kVariables), folds, bridge::map(units), most});
    bridge::map(squares) = errors.squares;
    rank = static_cast<int>(errors.rank);
  });
  return Rcpp::List::create(Rcpp::_["squares"] = squares, Rcpp::_["rank"] = rank);
}
