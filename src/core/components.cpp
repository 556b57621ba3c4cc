#include "components.h"

#include <cmath>
#include <stdexcept>

#include "householder.h"
#include "product.h"

namespace prism {
namespace {

// Makes the columns of u from `first` on, which must be nearly orthonormal already, orthonormal to
// all before them. With U'U = I + E, subtracting U (upper triangle of E, diagonal halved) is
// Gram-Schmidt to first order, so each round squares the error.
void polish(Team& team, MatrixRef u, Index first) {
  constexpr int kMaxRounds = 12;
  const Index count = u.cols() - first;
  if (count == 0) return;
  const Partition blocks(u.rows(), 1024);
  for (int round = 0; round < kMaxRounds; ++round) {
    Matrix error = product(team, Operand(u).t(), u.rightCols(count));
    for (Index j = 0; j < count; ++j) {
      error(first + j, j) = (error(first + j, j) - 1) / 2;
      error.col(j).tail(count - j - 1).setZero();
    }
    const double work = volume(u.rows(), u.cols(), count + 16);
    team.for_each(blocks.count(), work, [&](Index b, Team& alone) {
      auto block = u.middleRows(blocks[b].first, blocks[b].size);
      block.rightCols(count) -= product(alone, block, error);
    });
    if (error.colwise().squaredNorm().maxCoeff() < 1e-13) return;
  }
  throw std::runtime_error("The loadings could not be made orthogonal.");
}

// Fills the columns of u from `first` on with unit vectors orthogonal to all before them. Vectors
// that are zero below the top `rows` rows need only be orthogonal there, so a small QR finds them.
void complete(Team& team, MatrixRef u, Index first, Index rows) {
  auto added = u.rightCols(u.cols() - first);
  if (added.cols() == 0) return;
  Matrix top = u.topLeftCorner(rows, first);
  const Vector tau = factor_qr(team, top);
  added.setZero();
  added.middleRows(first, added.cols()).setIdentity();
  apply_reflectors(team, top, tau.data(), added.topRows(rows));
}

}  // namespace

Vector fix_signs(Team& team, MatrixRef loadings) {
  constexpr double kTie = 1e-8;
  Vector signs(loadings.cols());
  const Partition groups(loadings.cols(), 65536 / (loadings.rows() + 1));
  const double work = volume(loadings.rows(), loadings.cols(), 16);
  team.for_each(groups.count(), work, [&](Index group, Team&) {
    for (Index j = groups[group].first; j < groups[group].end(); ++j) {
      auto column = loadings.col(j);
      const double highest = column.maxCoeff();
      const double lowest = column.minCoeff();
      double leader = highest + lowest;
      if (std::abs(leader) <= 2 * kTie) {
        const double bar = std::max(highest, -lowest) - kTie;
        leader = *std::find_if(column.data(), column.data() + column.size(),
                               [bar](double value) { return std::abs(value) >= bar; });
      }
      signs[j] = leader < 0 ? -1 : 1;
      if (leader < 0) column = -column;
    }
  });
  return signs;
}

int find_loadings(Team& team, const Operator& data, Spectrum& spectrum, MatrixRef loadings) {
  const Index kept = loadings.cols();
  const bool of_observations = spectrum.side == Side::kObservations;
  const bool reads_data = of_observations && spectrum.halves.size() == 0;
  if (of_observations) {
    // The loadings are A v / |A v|. The division magnifies rounding in the small components, and
    // the null components have no direction at all.
    const Index nonzero = std::min(kept, count_above(spectrum.values, kNullShare));
    const Vector factors = spectrum.values.head(nonzero).cwiseSqrt().cwiseInverse();
    if (reads_data) {
      const Matrix scaled = spectrum.vectors.leftCols(nonzero) * factors.asDiagonal();
      team.begin("Finding the loadings", data.cells() * static_cast<double>(nonzero));
      data.times(team, Side::kObservations, scaled, loadings.leftCols(nonzero));
    } else {
      loadings.leftCols(nonzero) = spectrum.halves.leftCols(nonzero) * factors.asDiagonal();
    }
    polish(team, loadings.leftCols(nonzero),
           std::min(nonzero, count_above(spectrum.values, kResolvedShare)));
    complete(team, loadings, nonzero, data.size(data.shorter_side()));
  } else {
    loadings = spectrum.vectors;
  }
  const Vector signs = fix_signs(team, loadings);
  if (of_observations && spectrum.method != Method::kKrylov)
    spectrum.images = std::move(spectrum.vectors);
  for (Index j = 0; j < std::min(kept, spectrum.images.cols()); ++j)
    spectrum.images.col(j) *= signs[j];
  return reads_data ? 1 : 0;
}

void project(Team& team, const Operator& data, const ConstMatrixRef& loadings, MatrixRef scores) {
  team.begin("Finding the scores", data.cells() * static_cast<double>(scores.cols()));
  data.times(team, Side::kVariables, loadings, scores);
}

int find_scores(Team& team, const Operator& unweighted, bool weighted, const Spectrum& spectrum,
                const ConstMatrixRef& loadings, MatrixRef scores) {
  if (spectrum.images.size() > 0 && !weighted) {
    scores = spectrum.images.leftCols(scores.cols()) *
             spectrum.values.head(scores.cols()).cwiseSqrt().asDiagonal();
    return 0;
  }
  project(team, unweighted, loadings, scores);
  return 1;
}

int find_residuals(Team& team, const Operator& unweighted, const ConstMatrixRef& loadings,
                   const ConstMatrixRef& scores, VectorRef squares) {
  if (loadings.cols() == loadings.rows()) {
    squares.setZero();
    return 0;
  }
  team.begin("Finding the residuals");
  unweighted.observation_squares(team, squares);
  const double total = squares.sum();
  for (Index j = 0; j < scores.cols(); ++j) squares -= scores.col(j).cwiseAbs2();
  squares = squares.cwiseMax(0.0);
  // |row|^2 - |scores|^2 loses its digits when the fit is nearly exact.
  // Subtracting the fit from every cell mends that, but on very sparse data it is a last resort.
  const bool affordable = unweighted.cells() * static_cast<double>(loadings.cols() + 16) <
                          1e9 + 32 * unweighted.gram_times_cost(loadings.cols());
  if (squares.sum() >= (affordable ? 1e-6 : 1e-10) * total) return 1;
  unweighted.residual_squares(team, scores, loadings, squares);
  return 2;
}

}  // namespace prism
