#include "covariance.h"

namespace prism {
namespace {

void gram_of_variables(Team& team, const Data& data, MatrixRef out) {
  team.begin("Forming the cross-product", volume(data.rows(), data.cols(), out.cols()) / 2);
  data.gram(team, Side::kVariables, out);
}

}  // namespace

void covariance(Team& team, const Data& data, double divisor, const double* scale,
                const double* spread, MatrixRef out) {
  gram_of_variables(team, data, out);
  update_columns(team, out.cols(), [&](Index j) {
    out.col(j) /= divisor;
    if (scale != nullptr)
      out.col(j).array() *= ConstVectorMap(scale, out.rows()).array() * scale[j];
    out(j, j) = spread[j] * spread[j];
  });
}

void correlation(Team& team, const Data& data, MatrixRef out) {
  gram_of_variables(team, data, out);
  // sqrt(g g) is exactly g, so the diagonal and repeated variables get exactly 1.
  const Eigen::ArrayXd squares = out.diagonal();
  update_columns(team, out.cols(), [&](Index j) {
    out.col(j) = (out.col(j).array() / (squares * squares[j]).sqrt()).min(1.0).max(-1.0);
  });
}

}  // namespace prism
