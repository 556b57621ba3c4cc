// Exported functions for t-SNE. Observations come as the columns of a matrix, and maps as the rows.

#include "bridge.h"
#include "core/tsne.h"

using prism::Index;
using prism::Team;

namespace {

prism::Cloud cloud_of(SEXP columns) {
  return {REAL_RO(columns), Rf_nrows(columns), Rf_ncols(columns)};
}

prism::Places places_of(SEXP map) {
  const auto values = bridge::read_only_map(map);
  prism::Places places(values.rows());
  for (Index a = 0; a < values.cols(); ++a) {
    for (Index i = 0; i < values.rows(); ++i) places[i][a] = static_cast<float>(values(i, a));
  }
  return places;
}

Rcpp::NumericMatrix matrix_of(const prism::Places& places, int axes) {
  Rcpp::NumericMatrix result = bridge::new_matrix(static_cast<Index>(places.size()), axes);
  prism::MatrixMap values = bridge::map(result);
  for (Index a = 0; a < axes; ++a) {
    for (Index i = 0; i < values.rows(); ++i) values(i, a) = places[i][a];
  }
  return result;
}

}  // namespace

// The map of `points` from `start`, under the `plan` of R's tsne().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tsne(SEXP points, SEXP start, const Rcpp::List& plan, const Rcpp::List& engine) {
  const prism::Cloud cloud = cloud_of(points);
  const int axes = Rf_ncols(start);
  const auto search = Rcpp::as<std::string>(plan["neighbours"]);
  const prism::Plan settings{Rcpp::as<double>(plan["perplexity"]),
                             Rcpp::as<Index>(plan["iterations"]),
                             Rcpp::as<double>(plan["exaggeration"])};
  const Index count = prism::neighbour_count(settings.perplexity, cloud.size - 1);
  const bool exact =
      search == "auto" ? prism::exact_search_is_cheap(cloud.size, count) : search == "exact";
  Rcpp::NumericMatrix map;
  double divergence = 0;
  bridge::run(engine, [&](Team& team) {
    const prism::Map found =
        prism::find_map(team, cloud, prism::nearest_others(team, cloud, count, exact),
                        places_of(start), axes, settings);
    divergence = found.divergence;
    map = matrix_of(found.places, axes);
  });
  return Rcpp::List::create(Rcpp::_["map"] = map, Rcpp::_["divergence"] = divergence,
                            Rcpp::_["exact"] = exact);
}

// The places of `arrivals` on the `map` of the `fitted` points.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_place_on_map(SEXP fitted, SEXP map, SEXP arrivals, double perplexity,
                                     const Rcpp::List& engine) {
  const int axes = Rf_ncols(map);
  Rcpp::NumericMatrix result;
  bridge::run(engine, [&](Team& team) {
    result = matrix_of(prism::place_on_map(team, cloud_of(fitted), places_of(map), axes,
                                           cloud_of(arrivals), perplexity),
                       axes);
  });
  return result;
}

// A column for each point, with the positions of its `count` nearest others. Tests and benchmarks
// judge the search by it.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_neighbours(SEXP points, int count, bool exact, const Rcpp::List& engine) {
  Rcpp::NumericMatrix result;
  bridge::run(engine, [&](Team& team) {
    const prism::Neighbours found = prism::nearest_others(team, cloud_of(points), count, exact);
    result = bridge::new_matrix(count, found.queries());
    std::transform(found.ids.begin(), found.ids.end(), result.begin(),
                   [](int id) { return id + 1; });
  });
  return result;
}
