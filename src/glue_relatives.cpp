// Exported functions for kernel PCA and random projection.

#include <cmath>
#include <string>

#include "bridge.h"
#include "core/feature_pca.h"
#include "core/random_projection.h"

using prism::Index;
using prism::Side;
using prism::Similarity;
using prism::Team;

namespace {

// From R's new_similarity().
Similarity similarity_of(const Rcpp::List& kernel) {
  if (Rcpp::as<std::string>(kernel["name"]) == "rbf") {
    return {Similarity::Kind::kGaussian, Rcpp::as<double>(kernel["less"])};
  }
  SEXP origin = kernel["origin"];
  const auto offset = Rcpp::as<double>(kernel["offset"]);
  Similarity similarity{Similarity::Kind::kPolynomial};
  similarity.origin = prism::ConstVectorMap(REAL_RO(origin), Rf_xlength(origin));
  similarity.power = {Rcpp::as<int>(kernel["degree"]), similarity.origin.squaredNorm() + offset};
  similarity.definite = offset >= 0;
  return similarity;
}

double unit_of(const Rcpp::List& kernel) { return std::sqrt(Rcpp::as<double>(kernel["gamma"])); }

bool all_finite(Team& team, const prism::MatrixMap& values) {
  std::atomic<bool> finite{true};
  const prism::Partition parts(values.size(), Index{1} << 18);
  team.for_each(parts.count(), prism::volume(values.size(), 8), [&](Index part, Team&) {
    // Zero times a value is NaN unless the value is finite.
    const prism::ConstVectorMap some(values.data() + parts[part].first, parts[part].size);
    if (std::isnan((some * 0).sum())) finite = false;
  });
  return finite;
}

}  // namespace

// Kernel PCA, in which `input` may be the kernel matrix and `landmarks` may be NULL. Returns NULL
// if the kernel overflows.
// [[Rcpp::export(rng = false)]]
SEXP cpp_kernel_pca(const Rcpp::List& input, SEXP landmarks, const Rcpp::List& transform,
                    const Rcpp::List& kernel, SEXP names, double memory, const Rcpp::List& engine) {
  const Index count = Rf_xlength(names);
  prism::FeatureComponents found{};
  bridge::run(engine, [&](Team& team) {
    if (Rcpp::as<std::string>(kernel["name"]) == "precomputed") {
      const bridge::Standardized matrix(input, transform);
      found = prism::precomputed_components(team, matrix.unweighted(), count, memory);
      return;
    }
    const Similarity similarity = similarity_of(kernel);
    const bridge::Standardized points(input, transform, unit_of(kernel));
    if (landmarks == R_NilValue) {
      found = prism::exact_components(team, similarity, points.unweighted(), count, memory);
    } else {
      const bridge::Standardized basis(landmarks, transform, unit_of(kernel));
      found = prism::nystrom_components(team, similarity, basis.unweighted(), points.unweighted(),
                                        count, memory);
    }
  });
  if (!std::isfinite(found.total)) return R_NilValue;
  Rcpp::NumericMatrix scores = bridge::copy_matrix(found.scores);
  bridge::set_dimnames(scores, input["observation_names"], names);
  return Rcpp::List::create(
      Rcpp::_["values"] = bridge::copy_matrix(found.values), Rcpp::_["total"] = found.total,
      Rcpp::_["lowest"] = found.lowest, Rcpp::_["scores"] = scores,
      Rcpp::_["coefficients"] = bridge::copy_matrix(found.coefficients),
      Rcpp::_["offsets"] = bridge::copy_matrix(found.offsets),
      Rcpp::_["method"] = found.method == prism::Method::kKrylov ? "krylov" : "eigen");
}

// The scores of `input` under a fit from kernel_pca(); NULL if a value is not finite.
// [[Rcpp::export(rng = false)]]
SEXP cpp_kernel_scores(const Rcpp::List& input, const Rcpp::List& basis, const Rcpp::List& fit,
                       const Rcpp::List& transform, const Rcpp::List& engine) {
  const Rcpp::List kernel = fit["kernel"];
  const auto coefficients = bridge::read_only_map(fit["coefficients"]);
  const double* offsets = REAL_RO(fit["offsets"]);
  Rcpp::NumericMatrix scores;
  bool finite = false;
  bridge::run(engine, [&](Team& team) {
    const Similarity similarity = similarity_of(kernel);
    const bridge::Standardized points(input, transform, unit_of(kernel));
    const bridge::Standardized fitted(basis, transform, unit_of(kernel));
    const prism::Similarities values(team, similarity, fitted.unweighted(), points.unweighted());
    if (!values.finite()) return;
    scores = bridge::new_matrix(values.point_count(), coefficients.cols());
    prism::MatrixMap out = bridge::map(scores);
    team.begin("Finding the scores");
    values.project(team, coefficients, out);
    for (Index j = 0; j < out.cols(); ++j) out.col(j).array() -= offsets[j];
    finite = all_finite(team, out);
  });
  if (!finite) return R_NilValue;
  bridge::set_dimnames(scores, input["observation_names"],
                       Rf_GetColNames(Rf_getAttrib(fit["coefficients"], R_DimNamesSymbol)));
  return scores;
}

// The distances between all the standardised observations, in the order of dist(). They are worked
// out in multiples of `unit`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_distances_among(const Rcpp::List& input, const Rcpp::List& transform,
                                        double unit, const Rcpp::List& engine) {
  prism::Matrix squares;
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized points(input, transform, 1 / unit);
    const Similarity distance{Similarity::Kind::kSquaredDistance};
    team.begin("Measuring distances");
    squares =
        prism::Similarities(team, distance, points.unweighted(), points.unweighted()).all(team);
  });
  const Index n = squares.rows();
  Rcpp::NumericVector distances = bridge::new_vector(n * (n - 1) / 2);
  for (Index below = n - 1, at = 0; below > 0; at += below--) {
    bridge::map(distances).segment(at, below) =
        squares.col(n - 1 - below).tail(below).cwiseSqrt() * unit;
  }
  return distances;
}

// The standardised input times the map of `seed`, which is two numbers below 2^31; NULL if a value
// is not finite.
// [[Rcpp::export(rng = false)]]
SEXP cpp_random_projection(const Rcpp::List& input, const Rcpp::List& transform,
                           const Rcpp::IntegerVector& seed, int nonzeros, SEXP names,
                           const Rcpp::List& engine) {
  const prism::RandomMap map{
      (static_cast<std::uint64_t>(seed[0]) << 32) | static_cast<std::uint64_t>(seed[1]),
      Rf_xlength(names), nonzeros};
  Rcpp::NumericMatrix scores;
  bool finite = false;
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized data(input, transform);
    scores = bridge::new_matrix(data.unweighted().size(Side::kObservations), map.width);
    prism::project_randomly(team, data.unweighted(), map, bridge::map(scores));
    finite = all_finite(team, bridge::map(scores));
  });
  if (!finite) return R_NilValue;
  bridge::set_dimnames(scores, input["observation_names"], names);
  return scores;
}
