// With W the landmarks' similarities and H W H = U D U', the columns of R = U D^(-1/2) give
// orthonormal axes of the flat through the landmarks. A point whose similarities to them are the
// column k has the coordinates R'k, up to a constant, so the matrix to decompose is
//   R' C C' R,  where C has a column k - mean(k) for each point.
// C is worked out afresh in each pass, so memory does not grow with points times landmarks.

#include <cmath>

#include "feature_pca.h"
#include "narrow_product.h"
#include "product.h"
#include "symmetric_eigen.h"

namespace prism {
namespace {

struct Flat {
  Matrix axes;    // R
  Vector means;   // of the columns of W
  double lowest;  // the smallest of D, as a share of the largest in size
};

Flat flat_through(Team& team, Matrix similarities) {
  Flat flat{{}, similarities.colwise().mean(), 0};
  const SymmetricEigen eigen(team, doubly_centered(std::move(similarities)));
  const Vector& values = eigen.values();
  const double largest = values.cwiseAbs().maxCoeff();
  if (largest > 0) flat.lowest = values.minCoeff() / largest;
  flat.axes = eigen.vectors(team, (values.array() > kOperatorNullShare * largest).count());
  center_columns(flat.axes);
  for (Index j = 0; j < flat.axes.cols(); ++j) flat.axes.col(j) /= std::sqrt(values[j]);
  return flat;
}

// C' v for one band of points, where `values` are not centred.
Matrix centred_product(Team& alone, const MatrixRef& values, const ConstMatrixRef& v,
                       const Matrix& at_mean) {
  Matrix result(values.cols(), v.cols());
  for (Index j = 0; j < v.cols(); ++j) result.col(j).setConstant(-at_mean(j, 0));
  add_fastest_product(alone, Operand(values).t(), v, result);
  return result;
}

// The sum of the squared distances from the mean in feature space is trace - n |mean|^2. With l the
// landmarks' mean and d = mean - l, |mean|^2 = 2 l'mean - |l|^2 + |d|^2, and only the small last
// term has to be taken within the flat.
double total_squares(Team& team, const Similarities& values, const Flat& flat, const Vector& mean) {
  const Vector apart = mean - flat.means;
  const double within = product(team, Operand(flat.axes).t(), apart).squaredNorm();
  return values.trace() -
         volume(values.point_count(), 1) * (2 * mean.mean() - flat.means.mean() + within);
}

}  // namespace

FeatureComponents nystrom_components(Team& team, const Similarity& similarity,
                                     const Data& landmarks, const Data& points, Index count,
                                     double memory) {
  const Similarities values(team, similarity, landmarks, points);
  if (!values.finite()) return {INFINITY};
  const Index m = values.basis_size();
  const Index n = values.point_count();
  team.begin("Measuring from the landmarks");
  const Vector mean = values.sweep(team, m, 1,
                                   [](Team& alone, Range band, const MatrixRef& k, MatrixRef sum) {
                                     add_fastest_product(alone, k, Vector::Ones(band.size), sum);
                                   }) /
                      static_cast<double>(n);
  if (!mean.allFinite()) return {INFINITY};
  const Flat flat =
      flat_through(team, Similarities(team, similarity, landmarks, landmarks).all(team));
  const Matrix& axes = flat.axes;
  const Index rank = axes.cols();
  const double total = total_squares(team, values, flat, mean);
  if (!std::isfinite(total)) return {total};

  const auto times = [&](Team& by, const ConstMatrixRef& v) {
    const Matrix in = product(by, axes, v);
    const Matrix at_mean = product(by, Operand(in).t(), mean);
    // The last row holds the sums of C' in, which are zero but for rounding.
    Matrix out = values.sweep(by, m + 1, v.cols(),
                              [&](Team& alone, Range, const MatrixRef& k, MatrixRef sum) {
                                const Matrix scores = centred_product(alone, k, in, at_mean);
                                add_fastest_product(alone, k, scores, sum.topRows(m));
                                sum.row(m) += scores.colwise().sum();
                              });
    subtract_product(by, mean, out.bottomRows(1), out.topRows(m));
    return product(by, Operand(axes).t(), out.topRows(m));
  };
  // R is applied before the cross-product: after it, rounding would be magnified twice over.
  const auto whole = [&](Team& by) {
    const Matrix at_mean = product(by, Operand(axes).t(), mean);
    return values.sweep(by, rank, rank, [&](Team& alone, Range, const MatrixRef& k, MatrixRef sum) {
      add_cross_product(alone, centred_product(alone, k, axes, at_mean), sum);
    });
  };
  const Eigenpairs pairs =
      leading_eigenpairs(team,
                         {rank, total, true, times, values.cost(), volume(n, m, 3), whole,
                          values.cost() + volume(n, rank, m + rank / 2)},
                         count, memory);

  FeatureComponents result{total, pairs.method, pairs.values, flat.lowest * pairs.values[0],
                           product(team, axes, pairs.vectors)};
  team.begin("Finding the scores");
  result.scores = allocate(n, count);
  values.project(team, result.coefficients, result.scores);
  settle_scores(team, result);
  return result;
}

}  // namespace prism
