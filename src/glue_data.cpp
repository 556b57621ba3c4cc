// Exported functions that describe or transform the data.

#include <cmath>
#include <string>
#include <vector>

#include "bridge.h"
#include "core/covariance.h"
#include "core/statistics.h"

using prism::Index;
using prism::Side;
using prism::Team;

// [[Rcpp::export(rng = false)]]
std::vector<std::string> cpp_instruction_sets() {
  std::vector<std::string> names;
  for (const prism::Kernel* kernel : prism::available_kernels()) names.emplace_back(kernel->name);
  return names;
}

// [[Rcpp::export(rng = false)]]
double cpp_physical_memory() { return prism::physical_memory(); }

// The positions of the columns that are not bare double, integer or logical vectors of `height`.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_irregular_columns(SEXP columns, int height) {
  std::vector<int> positions;
  for (int j = 0; j < Rf_length(columns); ++j) {
    SEXP column = VECTOR_ELT(columns, j);
    const int type = TYPEOF(column);
    if ((type != REALSXP && type != INTSXP && type != LGLSXP) || Rf_isObject(column) == TRUE ||
        Rf_isArray(column) == TRUE || Rf_xlength(column) != height) {
      positions.push_back(j + 1);
    }
  }
  return positions;
}

// `observed`, each variable's weight of values that are there, is empty if none is missing.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarize(const Rcpp::List& input, SEXP weights, SEXP about, double divisor,
                         const Rcpp::List& engine) {
  const auto p = Rcpp::as<Index>(input["p"]);
  Rcpp::NumericVector mean = bridge::new_vector(p);
  Rcpp::NumericVector remainder = bridge::new_vector(p);
  Rcpp::NumericVector spread = bridge::new_vector(p);
  double missing = 0;
  std::vector<double> observed;
  bridge::run(engine, [&](Team& team) {
    observed.resize(p);
    missing = prism::summarize(
        team, *bridge::storage_of(input),
        {bridge::optional_doubles(weights), bridge::optional_doubles(about), divisor},
        {mean.begin(), remainder.begin(), spread.begin(), observed.data()});
  });
  if (missing == 0) observed.clear();
  mean.attr("names") = spread.attr("names") = static_cast<SEXP>(input["variable_names"]);
  return Rcpp::List::create(Rcpp::_["mean"] = mean, Rcpp::_["remainder"] = remainder,
                            Rcpp::_["spread"] = spread, Rcpp::_["missing"] = missing,
                            Rcpp::_["observed"] = observed);
}

// Counts missing values by observation and by variable, and finds the first missing and the first
// infinite value as (observation, variable).
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_survey(const Rcpp::List& input, const Rcpp::List& engine) {
  std::vector<int> by_observation;
  std::vector<int> by_variable;
  std::vector<int> first_missing;
  std::vector<int> first_infinite;
  bridge::run(engine, [&](Team& team) {
    const auto storage = bridge::storage_of(input);
    by_observation.resize(storage->observations());
    by_variable.resize(storage->variables());
    storage->visit_non_finite(team, [&](Index row, Index col, double value) {
      const auto observation = static_cast<int>(storage->variables_in_rows() ? col : row);
      const auto variable = static_cast<int>(storage->variables_in_rows() ? row : col);
      std::vector<int>& first = std::isnan(value) ? first_missing : first_infinite;
      if (first.empty()) first = {observation + 1, variable + 1};
      if (!std::isnan(value)) return;
      ++by_observation[observation];
      ++by_variable[variable];
    });
  });
  return Rcpp::List::create(
      Rcpp::_["by_observation"] = by_observation, Rcpp::_["by_variable"] = by_variable,
      Rcpp::_["first_missing"] = first_missing, Rcpp::_["first_infinite"] = first_infinite);
}

// The standardised values with observations in rows, and with the attributes of scale().
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_standardize(const Rcpp::List& input, const Rcpp::List& transform,
                                    const Rcpp::List& engine) {
  Rcpp::NumericMatrix result;
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized data(input, transform);
    const prism::Operand values = data.unweighted().along(Side::kVariables);
    result = bridge::new_matrix(values.rows(), values.cols());
    prism::materialize(team, values, bridge::map(result));
  });
  bridge::set_dimnames(result, input["observation_names"], input["variable_names"]);
  for (const std::string name : {"center", "scale"}) {
    SEXP applied = transform[name];
    if (TYPEOF(applied) == REALSXP) result.attr("scaled:" + name) = applied;
  }
  return result;
}

// The covariance, or the correlation if `divisor` is NA.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_covariance(const Rcpp::List& input, const Rcpp::List& transform,
                                   double divisor, const Rcpp::List& engine) {
  Rcpp::NumericMatrix result;
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized data(input, transform);
    const Index p = data.weighted().size(Side::kVariables);
    result = bridge::new_matrix(p, p);
    if (std::isnan(divisor)) {
      prism::correlation(team, data.weighted(), bridge::map(result));
    } else {
      prism::covariance(team, data.weighted(), divisor,
                        bridge::optional_doubles(transform["scale"]), REAL_RO(transform["spread"]),
                        bridge::map(result));
    }
  });
  bridge::set_dimnames(result, input["variable_names"], input["variable_names"]);
  return result;
}
