// With K the similarities and H the centring matrix, an eigenpair (value, v) of H K H gives the
// coefficients v / sqrt(value).

#include "feature_pca.h"

#include <cmath>

#include "components.h"
#include "narrow_product.h"

namespace prism {
namespace {

// A symmetric K = L + L' in half its memory and half the reading. L is held in bands of columns,
// each from its diagonal block down; that block is half of K's.
class LowerBands {
 public:
  LowerBands(Team& team, const Similarities& values)
      : order_(values.point_count()), bands_(order_, Similarities::kBand, 24), starts_{0} {
    for (Index b = 0; b < bands_.count(); ++b) {
      starts_.push_back(starts_.back() + stride(b) * bands_[b].size);
    }
    memory_ = std::make_unique<AlignedMatrix>(starts_.back(), 1);
    first_ = memory_->map().data();
    team.begin("Forming the kernel matrix");
    team.for_each(bands_.count(), values.cost() / 2, [&](Index b, Team& alone) {
      values.fill(alone, bands_[b], band(b));
      band(b).topRows(bands_[b].size) *= 0.5;
    });
  }

  Matrix times(Team& team, const ConstMatrixRef& v) const {
    Matrix total = Matrix::Zero(order_, v.cols());
    team.reduce(
        bands_.count(), volume(order_, order_, v.cols() + 4),
        [&](Index b, Team& alone) {
          const Index rows = order_ - bands_[b].first;
          AlignedMatrix in(rows, v.cols());
          AlignedMatrix sum(rows, v.cols());
          in.map() = v.bottomRows(rows);
          sum.map().setZero();
          add_narrow_mirrored(alone, band(b), in.map(), sum.map());
          return sum;
        },
        [&](AlignedMatrix sum, Team&) { total.bottomRows(sum.map().rows()) += sum.map(); });
    return total;
  }

 private:
  // Whole cache lines, an odd number of them, as in AlignedMatrix.
  Index stride(Index b) const { return round_up(order_ - bands_[b].first, 8) | 8; }

  AlignedMatrix::Map band(Index b) const {
    return {first_ + starts_[b], order_ - bands_[b].first, bands_[b].size,
            Eigen::OuterStride<>(stride(b))};
  }

  Index order_;
  Partition bands_;
  std::vector<Index> starts_;
  std::unique_ptr<AlignedMatrix> memory_;
  double* first_ = nullptr;
};

// `matrix` is K, with any offsets, but has the trace of H K H.
FeatureComponents components_of(Team& team, const SymmetricOperator& matrix, Index count,
                                double memory) {
  if (!std::isfinite(matrix.trace)) return {matrix.trace};
  SymmetricOperator centred = matrix;
  centred.times = [&](Team& by, const ConstMatrixRef& v) {
    Matrix in = v;
    center_columns(in);
    Matrix out = matrix.times(by, in);
    center_columns(out);
    return out;
  };
  centred.whole = [&](Team& by) { return doubly_centered(matrix.whole(by)); };
  Eigenpairs pairs = leading_eigenpairs(team, centred, count, memory);

  FeatureComponents result{matrix.trace, pairs.method, pairs.values, pairs.lowest,
                           std::move(pairs.vectors)};
  center_columns(result.coefficients);
  for (Index j = 0; j < count; ++j) {
    if (result.values[j] > 0) result.coefficients.col(j) /= std::sqrt(result.values[j]);
  }
  // The scores come from a product, as those of new points do, so that the two agree to rounding.
  team.begin("Finding the scores");
  result.scores = matrix.times(team, result.coefficients);
  settle_scores(team, result);
  return result;
}

}  // namespace

FeatureComponents exact_components(Team& team, const Similarity& similarity, const Data& points,
                                   Index count, double memory) {
  const Similarities values(team, similarity, points, points);
  if (!values.finite()) return {INFINITY};
  const Index n = values.point_count();
  const LowerBands bands(team, values);
  const double trace = values.trace() - bands.times(team, Vector::Ones(n)).mean();
  return components_of(
      team,
      {n, trace, similarity.definite,
       [&](Team& by, const ConstMatrixRef& v) { return bands.times(by, v); }, volume(n, n, 4),
       volume(n, n), [&](Team& by) { return values.all(by); }, values.cost()},
      count, memory - volume(n, n, sizeof(double)) / 2);
}

FeatureComponents precomputed_components(Team& team, const Data& matrix, Index count,
                                         double memory) {
  const Index n = matrix.rows();
  Vector diagonal(n);
  for (Index i = 0; i < n; ++i) matrix.read({i, 1}, {i, 1}, &diagonal[i], 1);
  const auto times = [&](Team& by, const ConstMatrixRef& v) {
    Matrix out(n, v.cols());
    matrix.times(by, Side::kVariables, v, out);
    return out;
  };
  const auto whole = [&](Team& by) {
    Matrix out = allocate(n, n);
    materialize(by, matrix.along(Side::kVariables), out);
    return out;
  };
  const double pass_cost = matrix.gram_times_cost(0) / 2;
  return components_of(team,
                       {n, diagonal.sum(), false, times, pass_cost,
                        matrix.gram_times_cost(1) / 2 - pass_cost, whole, volume(n, n, 16)},
                       count, memory);
}

Vector center_columns(MatrixRef m) {
  Vector means(m.cols());
  for (Index j = 0; j < m.cols(); ++j) {
    means[j] = m.col(j).mean();
    m.col(j).array() -= means[j];
  }
  return means;
}

Matrix doubly_centered(Matrix m) {
  center_columns(m);
  Vector means = Vector::Zero(m.rows());
  for (Index j = 0; j < m.cols(); ++j) means += m.col(j);
  means /= static_cast<double>(m.cols());
  for (Index j = 0; j < m.cols(); ++j) m.col(j) -= means;
  return m;
}

void settle_scores(Team& team, FeatureComponents& components) {
  components.offsets = center_columns(components.scores);
  for (Index j = 0; j < components.scores.cols(); ++j) {
    if (components.values[j] <= 0) continue;
    Matrix unit = components.scores.col(j) / std::sqrt(components.values[j]);
    const double sign = fix_signs(team, unit)[0];
    components.scores.col(j) *= sign;
    components.coefficients.col(j) *= sign;
    components.offsets[j] *= sign;
  }
}

}  // namespace prism
