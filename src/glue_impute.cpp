// Exported functions that find and fill missing values.

#include <cmath>
#include <vector>

#include "bridge.h"
#include "core/components.h"
#include "core/impute.h"

using prism::Index;
using prism::Team;

// The gaps of an input: `starts` and `rows` as prism::Filling needs them, and each one's
// observation and variable, counted from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_list_gaps(const Rcpp::List& input, const Rcpp::List& engine) {
  std::vector<double> starts;
  std::vector<int> rows;
  std::vector<int> observations;
  std::vector<int> variables;
  bridge::run(engine, [&](Team& team) {
    const auto storage = bridge::storage_of(input);
    storage->visit_non_finite(team, [&](Index row, Index col, double value) {
      if (!std::isnan(value)) return;
      starts.resize(col + 1, static_cast<double>(rows.size()));
      rows.push_back(static_cast<int>(row));
      observations.push_back(static_cast<int>(storage->variables_in_rows() ? col : row) + 1);
      variables.push_back(static_cast<int>(storage->variables_in_rows() ? row : col) + 1);
    });
    starts.resize(storage->cols() + 1, static_cast<double>(rows.size()));
  });
  return Rcpp::List::create(Rcpp::_["starts"] = starts, Rcpp::_["rows"] = rows,
                            Rcpp::_["observations"] = observations,
                            Rcpp::_["variables"] = variables);
}

// A standardised value for each of `gaps`. `input` must be filled with the centres.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_fill_gaps(const Rcpp::List& input, const Rcpp::List& transform,
                                  const Rcpp::List& gaps, SEXP rotation, SEXP shrinkage,
                                  const Rcpp::List& engine) {
  const auto loadings = bridge::read_only_map(rotation);
  Rcpp::NumericVector values = bridge::new_vector(Rf_xlength(gaps["rows"]));
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized data(input, transform);
    prism::Matrix scores(data.unweighted().size(prism::Side::kObservations), loadings.cols());
    prism::project(team, data.unweighted(), loadings, scores);
    prism::fill_gaps(team, {INTEGER_RO(gaps["observations"]), INTEGER_RO(gaps["variables"])},
                     loadings, prism::ConstVectorMap(REAL_RO(shrinkage), loadings.cols()), scores,
                     bridge::map(values));
  });
  return values;
}
