// Exported functions that fit components.

#include <cmath>
#include <string>

#include "bridge.h"
#include "core/components.h"
#include "core/solvers.h"
#include "core/symmetric_eigen.h"
#include "operators.h"

using prism::Index;
using prism::Side;
using prism::Team;

namespace {

// In the order of prism::Method.
constexpr const char* kMethodNames[] = {"auto", "svd", "eigen", "krylov"};

prism::Method method_named(const std::string& name) {
  const auto* found = std::find(std::begin(kMethodNames), std::end(kMethodNames), name);
  return static_cast<prism::Method>(found - std::begin(kMethodNames));
}

prism::Request request_of(const Rcpp::List& wanted, double total, bool mean_centred) {
  return {Rcpp::as<Index>(wanted["most"]),          Rcpp::as<double>(wanted["share"]),
          Rcpp::as<double>(wanted["tolerance"]),    total,
          Rcpp::as<bool>(wanted["whole_spectrum"]), mean_centred,
          Rcpp::as<double>(wanted["memory"])};
}

// The power of two that brings extreme data near unit size, so that its squares stay in range.
double safe_unit(double total_variance, double divisor) {
  const int exponent = total_variance > 0 ? std::ilogb(total_variance) + std::ilogb(divisor) : 0;
  return std::abs(exponent) > 200 ? std::ldexp(1.0, -exponent / 2) : 1;
}

Rcpp::NumericVector to_r(const prism::Vector& values) {
  Rcpp::NumericVector copy = bridge::new_vector(values.size());
  bridge::map(copy) = values;
  return copy;
}

Rcpp::CharacterVector component_names(int count) {
  Rcpp::CharacterVector names(count);
  for (int j = 0; j < count; ++j) names[j] = "PC" + std::to_string(j + 1);
  return names;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pca(const Rcpp::List& input, const Rcpp::List& transform, const Rcpp::List& wanted,
                   const std::string& method, bool with_scores, const Rcpp::List& engine) {
  const auto divisor = Rcpp::as<double>(transform["divisor"]);
  const auto total_variance = Rcpp::as<double>(transform["total_variance"]);
  const double unit = safe_unit(total_variance, divisor);
  const prism::Request request = request_of(wanted, total_variance * unit * (unit * divisor),
                                            Rcpp::as<bool>(transform["mean_centred"]));
  prism::Spectrum spectrum{};
  Rcpp::NumericMatrix rotation;
  Rcpp::NumericMatrix scores;
  Rcpp::NumericVector residuals;
  bridge::run(engine, [&](Team& team) {
    const bridge::Operators data(input, transform, unit);
    const prism::Operator& plain = data.unweighted();
    const bool weighted = data.has_weights();
    spectrum = prism::solve(team, data.weighted(), request, method_named(method));
    rotation = bridge::new_matrix(plain.size(Side::kVariables), spectrum.vectors.cols());
    spectrum.passes += prism::find_loadings(team, data.weighted(), spectrum, bridge::map(rotation));
    if (!with_scores) return;
    scores = bridge::new_matrix(plain.size(Side::kObservations), rotation.ncol());
    residuals = bridge::new_vector(scores.nrow());
    spectrum.passes += prism::find_scores(team, plain, weighted, spectrum, bridge::map(rotation),
                                          bridge::map(scores));
    // All the components span the data, but an observation without weight need not lie in their
    // span.
    if (!weighted && scores.ncol() == scores.nrow()) {
      bridge::map(residuals).setZero();
    } else {
      spectrum.passes += prism::find_residuals(team, plain, bridge::map(rotation),
                                               bridge::map(scores), bridge::map(residuals));
    }
    if (unit == 1) return;
    bridge::map(scores) /= unit;
    bridge::map(residuals) = bridge::map(residuals) / unit / unit;
  });
  const Rcpp::CharacterVector components = component_names(rotation.ncol());
  bridge::set_dimnames(rotation, input["variable_names"], components);
  if (with_scores) {
    bridge::set_dimnames(scores, input["observation_names"], components);
    residuals.attr("names") = static_cast<SEXP>(input["observation_names"]);
  }
  return Rcpp::List::create(
      Rcpp::_["sdev"] = to_r(spectrum.values.cwiseSqrt() / (std::sqrt(divisor) * unit)),
      Rcpp::_["rotation"] = rotation, Rcpp::_["scores"] = scores, Rcpp::_["residuals"] = residuals,
      Rcpp::_["method"] = kMethodNames[static_cast<int>(spectrum.method)],
      Rcpp::_["passes"] = spectrum.passes,
      Rcpp::_["residual"] = std::isnan(spectrum.residual) ? NA_REAL : spectrum.residual);
}

// All eigenvalues of a symmetric matrix, and the sign-fixed vectors that are `wanted`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_eigen(SEXP matrix, const Rcpp::List& wanted, const Rcpp::List& engine) {
  const auto symmetric = bridge::read_only_map(matrix);
  const prism::Request request = request_of(wanted, symmetric.trace(), false);
  Rcpp::NumericVector values;
  Rcpp::NumericMatrix vectors;
  bridge::run(engine, [&](Team& team) {
    team.begin("Decomposing");
    const prism::SymmetricEigen eigen(team, symmetric);
    values = to_r(eigen.values());
    vectors = bridge::new_matrix(symmetric.rows(), request.kept(eigen.values()));
    bridge::map(vectors) = eigen.vectors(team, vectors.ncol());
    prism::fix_signs(team, bridge::map(vectors));
  });
  bridge::set_dimnames(vectors, Rf_GetRowNames(Rf_getAttrib(matrix, R_DimNamesSymbol)),
                       component_names(vectors.ncol()));
  return Rcpp::List::create(Rcpp::_["values"] = values, Rcpp::_["vectors"] = vectors);
}
