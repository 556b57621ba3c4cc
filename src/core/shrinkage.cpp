#include "shrinkage.h"

#include "covariance.h"
#include "product.h"

namespace prism {
namespace {

// out = D (weight out + ridge I) D, where D = diag(scale). A symmetric matrix stays exactly so.
void blend(Team& team, double weight, double ridge, const double* scale, MatrixRef out) {
  const ConstVectorMap scales(scale, out.rows());
  update_columns(team, out.cols(), [&](Index j) {
    const double diagonal = weight * out(j, j) + ridge;
    out.col(j).array() = (weight * out.col(j).array()) * (scales.array() * scale[j]);
    out(j, j) = diagonal * (scale[j] * scale[j]);
  });
}

// |S - level I|^2, summed as such: |S|^2 - p level^2 would cancel when S is near the target.
double distance_from_target(Team& team, const ConstMatrixRef& s, double level) {
  Vector by_column(s.cols());
  update_columns(team, s.cols(), [&](Index j) {
    const double excess = s(j, j) - level;
    by_column[j] = 2 * s.col(j).head(j).squaredNorm() + excess * excess;
  });
  return by_column.sum();
}

}  // namespace

double shrink_linearly(Team& team, const Data& data, Intensity rule, const double* scale,
                       MatrixRef out) {
  const auto n = static_cast<double>(data.size(Side::kObservations));
  const auto p = static_cast<double>(out.rows());
  // The work is done on G = n S; the intensity is a ratio, so the factor cancels.
  team.begin("Forming the cross-product", volume(data.rows(), data.cols(), out.cols()) / 2);
  data.gram(team, Side::kVariables, out);
  const double level = out.trace() / p;
  const double distance = distance_from_target(team, out, level);
  const double squares = distance + p * level * level;

  // The intensity is the estimated sampling error of S over its distance from the target.
  double error = 0;
  if (rule == Intensity::kLedoitWolf) {
    // sum_i |a_i a_i' - S|^2 = sum_i |a_i|^4 - |G|^2 / n.
    Vector lengths(data.size(Side::kObservations));
    data.observation_squares(team, lengths);
    error = lengths.squaredNorm() - squares / n;
  } else {
    error = (squares + p * p * level * level) / (n + 1);
  }
  const double intensity = distance > 0 ? std::clamp(error / distance, 0.0, 1.0) : 0;
  blend(team, (1 - intensity) / n, intensity * level / n, scale, out);
  return intensity;
}

void from_eigenpairs(Team& team, const ConstMatrixRef& vectors, const Vector& values, double rest,
                     const double* scale, MatrixRef out) {
  team.begin("Forming the estimate", volume(out.rows(), out.cols(), vectors.cols()) / 2);
  const Matrix deficits = vectors * (rest - values.array()).matrix().asDiagonal();
  update_columns(team, out.cols(), [&](Index j) { out.col(j).setZero(); });
  subtract_lower_product(team, deficits, Operand(vectors).t(), out);
  mirror_lower(team, out);
  blend(team, 1, rest, scale, out);
}

}  // namespace prism
