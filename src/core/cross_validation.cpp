// A fold's model and its squared errors depend only on the cross-products of its training rows and
// of its own, so the table is first made small:
//   tall  each fold's rows Z = U S V' become S V'. Stacking these adds their cross-products.
//   wide  the predictors X = U S V' become U S, which has the same Gram matrix.
// These are square roots, from solvers as accurate as an SVD, so merging them does not square the
// condition number as merging the cross-products themselves would.

#include "cross_validation.h"

#include <cmath>
#include <limits>

#include "components.h"
#include "product.h"
#include "regression.h"
#include "row_window.h"
#include "solvers.h"
#include "symmetric_eigen.h"

namespace prism {
namespace {

constexpr Index kLevel = 0;
constexpr Index kResponse = 1;
constexpr Index kLeading = 2;  // the columns before the predictors

// Condensing leaves errors of up to 1e-13 in a column. Below this share of its sum of squares, what
// centring leaves is taken for zero.
constexpr double kConstantShare = 1e-22;

// Likewise for a component, beside the first.
constexpr double kEmptyShare = 1e-24;

// As in pca(), Krylov's method is considered only above this order.
constexpr Index kDirectOrder = 500;

// A table of up to this many values is copied, so that its rows are gathered only once.
constexpr double kCopiedValues = 1e6;

Operand predictors(const Operand& table) {
  return table.middle_cols({kLeading, table.cols() - kLeading});
}

// The leading components; `total` is the sum of all the eigenvalues.
Request leading(const Data& data, Index most, double total) {
  constexpr double kNoLimit = std::numeric_limits<double>::quiet_NaN();
  constexpr double kAnyMemory = std::numeric_limits<double>::infinity();
  const Index count = std::min(most, data.size(data.shorter_side()));
  return {count, kNoLimit, kNoLimit, total, false, false, kAnyMemory};
}

// V S, where A = U S V' and A has the shorter side across its columns.
Matrix square_root(Team& team, const RowWindow& window) {
  const Data& data = window.data();
  const Index order = data.size(data.shorter_side());
  Spectrum spectrum = solve_gram(team, data, leading(data, order, 0));
  for (Index j = 0; j < order; ++j) spectrum.vectors.col(j) *= std::sqrt(spectrum.values[j]);
  return std::move(spectrum.vectors);
}

// Whether condensing a fold costs less than reading its rows again for each of the other folds.
bool worth_condensing(const Validation& problem, Range fold) {
  const Index cols = problem.table.cols();
  const auto others = static_cast<double>(problem.folds.size() - 1);
  return others * volume(fold.size - cols, cols, cols + 200) >
         2 * SymmetricEigen::cost(cols, cols) + volume(fold.size, cols, cols + 200);
}

// The table with fewer rows, to which `problem` then refers; nothing if it is best read in place.
Matrix condense_rows(Team& team, Validation& problem) {
  const Operand table = problem.table;
  const Index cols = table.cols();
  std::vector<Range> folds;
  Index rows = 0;
  for (const Range fold : problem.folds) {
    folds.push_back({rows, worth_condensing(problem, fold) ? cols : fold.size});
    rows = folds.back().end();
  }
  if (2 * rows > table.rows() && volume(rows, cols) > kCopiedValues) return {};
  Matrix condensed = allocate(rows, cols);
  for (size_t f = 0; f < folds.size(); ++f) {
    const Operand block = table.middle_rows(problem.folds[f]);
    auto out = condensed.middleRows(folds[f].first, folds[f].size);
    if (out.rows() == block.rows()) {
      block.copy_to(out);
    } else {
      out = square_root(team, RowWindow(block, Vector::Ones(cols))).transpose();
    }
  }
  problem.table = condensed;
  problem.folds = std::move(folds);
  return condensed;
}

// Likewise with fewer columns.
Matrix condense_columns(Team& team, Validation& problem) {
  const Index rows = problem.table.rows();
  Matrix condensed = allocate(rows, kLeading + rows);
  problem.table.middle_cols({0, kLeading}).copy_to(condensed.leftCols(kLeading));
  condensed.rightCols(rows) =
      square_root(team, RowWindow(predictors(problem.table), problem.units));
  problem.table = condensed;
  problem.units = Vector::Ones(rows);
  return condensed;
}

// A fold's own rows and its training rows, of one column.
struct SplitColumn {
  Vector held;
  Vector training;

  SplitColumn(Index rows, Range fold) : held(fold.size), training(rows - fold.size) {}

  void read(const Operand& table, Index col, Range fold) {
    const Operand column = table.middle_cols({col, 1});
    const Index after = table.rows() - fold.end();
    column.middle_rows(fold).copy_to(held);
    if (fold.first > 0) column.middle_rows({0, fold.first}).copy_to(training.head(fold.first));
    if (after > 0) column.middle_rows({fold.end(), after}).copy_to(training.tail(after));
  }

  // Centres the training rows, and returns their mean.
  double centre(const Vector& level, double level_squares) {
    const double mean = level_squares > 0 ? level.dot(training) / level_squares : 0;
    training -= mean * level;
    return mean;
  }
};

struct FoldScaling {
  Vector mean;
  Vector factor;  // zero for a predictor that is constant in the training rows
  double total;   // their sum of squares, once centred and scaled
};

FoldScaling scale_fold(Team& team, const Validation& problem, Range fold, const Vector& level) {
  const Operand x = predictors(problem.table);
  const double level_squares = level.squaredNorm();
  FoldScaling scaling{Vector(x.cols()), Vector(x.cols()), 0};
  Vector scaled_squares(x.cols());
  const Partition groups(x.cols(), 65536 / x.rows());
  team.for_each(groups.count(), volume(x.rows(), x.cols(), 32), [&](Index group, Team&) {
    SplitColumn column(x.rows(), fold);
    for (Index j = groups[group].first; j < groups[group].end(); ++j) {
      column.read(x, j, fold);
      const double mean = column.centre(level, level_squares);
      const double squares = column.training.squaredNorm();
      const double removed = mean * mean * level_squares + column.held.squaredNorm();
      double factor = 0;
      if (squares > kConstantShare * removed) {
        factor = problem.units.size() > 0 ? problem.units[j] : 1 / std::sqrt(squares);
      }
      scaling.mean[j] = mean;
      scaling.factor[j] = factor;
      scaled_squares[j] = squares * factor * factor;
    }
  });
  scaling.total = scaled_squares.sum();
  return scaling;
}

// Writes a fold's squared errors for 0, 1, ... components, and returns how many of them exist.
Index validate_fold(Team& team, const Validation& problem, Range fold, VectorRef squares) {
  SplitColumn level(problem.table.rows(), fold);
  SplitColumn y(problem.table.rows(), fold);
  level.read(problem.table, kLevel, fold);
  y.read(problem.table, kResponse, fold);
  Vector errors = y.held - y.centre(level.training, level.training.squaredNorm()) * level.held;
  squares.setConstant(errors.squaredNorm());
  const FoldScaling scaling = scale_fold(team, problem, fold, level.training);
  if (scaling.total == 0) return 0;

  const Operand x = predictors(problem.table);
  const RowWindow training(x, fold, level.training, scaling.mean, scaling.factor);
  const RowWindow held(x.middle_rows(fold), {0, 0}, level.held, scaling.mean, scaling.factor);
  const Data& data = training.data();
  const Method method =
      data.size(data.shorter_side()) > kDirectOrder ? Method::kAuto : Method::kEigen;
  Spectrum spectrum = solve(team, data, leading(data, problem.most, scaling.total), method);
  const Index rank = std::min(spectrum.vectors.cols(), count_above(spectrum.values, kEmptyShare));
  spectrum.vectors.conservativeResize(Eigen::NoChange, rank);
  Matrix loadings = allocate(x.cols(), rank);
  find_loadings(team, data, spectrum, loadings);
  const int corrections = rank > count_above(spectrum.values, kResolvedShare) ? 1 : 0;
  const Vector slopes = regress_on_components(team, data, loadings, spectrum.values.head(rank),
                                              y.training, corrections);
  Matrix scores = allocate(fold.size, rank);
  held.data().times(team, Side::kVariables, loadings, scores);
  for (Index k = 0; k < rank; ++k) {
    errors -= slopes[k] * scores.col(k);
    squares[k + 1] = errors.squaredNorm();
  }
  squares.tail(problem.most - rank).setConstant(squares[rank]);
  return rank;
}

}  // namespace

ValidationErrors cross_validate(Team& team, const Validation& problem) {
  // Scaling within the folds gives each a Gram matrix of its own, so none can be shared.
  const bool shared_gram =
      problem.units.size() > 0 && predictors(problem.table).cols() > problem.table.rows();
  Validation reduced = problem;
  const Matrix condensed =
      shared_gram ? condense_columns(team, reduced) : condense_rows(team, reduced);
  const auto folds = static_cast<Index>(reduced.folds.size());
  ValidationErrors result{Matrix(problem.most + 1, folds), 0};
  for (Index f = 0; f < folds; ++f) {
    team.begin_round("Cross-validating", f, folds);
    team.checkpoint();
    result.rank = std::max(result.rank,
                           validate_fold(team, reduced, reduced.folds[f], result.squares.col(f)));
  }
  return result;
}

}  // namespace prism
