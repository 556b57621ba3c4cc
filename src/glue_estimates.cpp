// Exported functions for shrinkage and for choosing a rank.

#include "bridge.h"
#include "core/permutation.h"
#include "core/shrinkage.h"

using prism::Index;
using prism::Side;
using prism::Team;

// The linearly shrunk covariance, in the data's units, with its intensity as an attribute.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_shrink_linearly(const Rcpp::List& input, const Rcpp::List& transform,
                                        bool oas, const Rcpp::List& engine) {
  Rcpp::NumericMatrix result;
  double intensity = 0;
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized data(input, transform);
    const Index p = data.unweighted().size(Side::kVariables);
    result = bridge::new_matrix(p, p);
    intensity = prism::shrink_linearly(
        team, data.unweighted(),
        oas ? prism::Intensity::kOracleApproximating : prism::Intensity::kLedoitWolf,
        bridge::optional_doubles(transform["scale"]), bridge::map(result));
  });
  bridge::set_dimnames(result, input["variable_names"], input["variable_names"]);
  result.attr("shrinkage") = intensity;
  return result;
}

// The covariance, in the data's units, that has a fit's axes but other variances along them, and
// the variance `rest` in every other direction.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_replace_spectrum(const Rcpp::List& fit, SEXP values, double rest,
                                         const Rcpp::List& engine) {
  SEXP rotation = fit["rotation"];
  const auto vectors = bridge::read_only_map(rotation);
  Rcpp::NumericMatrix result;
  bridge::run(engine, [&](Team& team) {
    result = bridge::new_matrix(vectors.rows(), vectors.rows());
    prism::from_eigenpairs(team, vectors, prism::ConstVectorMap(REAL_RO(values), vectors.cols()),
                           rest, bridge::optional_doubles(fit["scale"]), bridge::map(result));
  });
  SEXP names = Rf_GetRowNames(Rf_getAttrib(rotation, R_DimNamesSymbol));
  bridge::set_dimnames(result, names, names);
  return result;
}

// A column of eigenvalues of A'A for each permutation of the standardised input.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_shuffled_spectra(const Rcpp::List& input, const Rcpp::List& transform,
                                         const Rcpp::List& plan, const Rcpp::List& engine) {
  const prism::Shuffle shuffle{static_cast<std::uint64_t>(Rcpp::as<double>(plan["seed"])),
                               !Rcpp::as<bool>(transform["mean_centred"]),
                               Rcpp::as<bool>(plan["side_by_side"])};
  Rcpp::NumericMatrix result;
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized standardized(input, transform);
    const prism::Data& data = standardized.unweighted();
    result = bridge::new_matrix(data.size(data.shorter_side()), Rcpp::as<Index>(plan["count"]));
    prism::shuffled_spectra(team, data, shuffle, bridge::map(result));
  });
  return result;
}
