#include "similarity.h"

#include <algorithm>
#include <cmath>

#include "narrow_product.h"
#include "product.h"

namespace prism {
namespace {

using Kind = Similarity::Kind;

// A block of this many rows is still in cache when its inner products are turned into similarities.
constexpr Index kSimilarityRows = 576;

Operand observations(const Data& data, Range range) {
  return data.along(Side::kVariables).middle_rows(range);
}

Vector squares_of(Team& team, const Data& data) {
  Vector squares(data.size(Side::kObservations));
  data.observation_squares(team, squares);
  return squares;
}

Vector products_with(Team& team, const Data& data, const Vector& origin) {
  Vector products(data.size(Side::kObservations));
  data.times(team, Side::kVariables, origin, products);
  return products;
}

}  // namespace

Similarities::Similarities(Team& team, const Similarity& similarity, const Data& basis,
                           const Data& points)
    : similarity_(similarity), basis_(basis), points_(points), squares_(squares_of(team, points)) {
  const bool polynomial = similarity.kind == Kind::kPolynomial;
  point_terms_ = polynomial ? products_with(team, points, similarity.origin) : squares_;
  if (&basis == &points) {
    basis_terms_ = point_terms_;
  } else {
    basis_terms_ =
        polynomial ? products_with(team, basis, similarity.origin) : squares_of(team, basis);
  }
  dot_cost_ = static_cast<double>(basis.size(Side::kVariables));
  const auto* sparse_basis = dynamic_cast<const SparseData*>(&basis);
  const auto* sparse_points = dynamic_cast<const SparseData*>(&points);
  if (sparse_basis == nullptr || sparse_points == nullptr) return;
  const double sparse_cost = SparseDots::pair_cost(*sparse_basis);
  if (sparse_cost >= dot_cost_) return;
  dot_cost_ = sparse_cost;
  sparse_dots_.emplace(team, *sparse_basis, *sparse_points);
}

double Similarities::cost() const {
  constexpr double kFunctionCost = 32;
  return volume(basis_size(), point_count()) * (dot_cost_ + kFunctionCost);
}

double Similarities::trace() const {
  if (similarity_.kind == Kind::kGaussian) return (1 - similarity_.less) * volume(point_count(), 1);
  Vector own = squares_;
  for (Index i = 0; i < own.size(); ++i) {
    kernel().polynomial(&point_terms_[i], point_terms_[i], similarity_.power, 1, &own[i]);
  }
  return own.sum();
}

void Similarities::fill(Team& alone, Range points, MatrixRef out) const {
  if (sparse_dots_) sparse_dots_->fill(points, out);
  const Partition blocks(out.rows(), kSimilarityRows, 48);
  for (Index b = 0; b < blocks.count(); ++b) {
    const Range basis{basis_size() - out.rows() + blocks[b].first, blocks[b].size};
    auto block = out.middleRows(blocks[b].first, basis.size);
    if (!sparse_dots_) {
      multiply(alone, observations(basis_, basis), observations(points_, points).t(), block);
    }
    finish(basis, points, block);
    alone.checkpoint();
  }
}

void Similarities::finish(Range basis, Range points, MatrixRef block) const {
  const Kernel& loops = kernel();
  const auto terms = basis_terms_.segment(basis.first, basis.size);
  const std::vector<Pair> pairs = close_pairs(basis, points, block);
  for (Index j = 0; j < points.size; ++j) {
    const double term = point_terms_[points.first + j];
    if (similarity_.kind == Kind::kGaussian) {
      loops.gaussian(terms.data(), term, similarity_.less, basis.size, block.col(j).data());
    } else if (similarity_.kind == Kind::kPolynomial) {
      loops.polynomial(terms.data(), term, similarity_.power, basis.size, block.col(j).data());
    } else {
      block.col(j) = (terms.array() + term) - 2 * block.col(j).array();
    }
  }
  for (const auto& [row, col, squared_distance] : pairs) {
    block(row, col) = similarity_.kind == Kind::kGaussian
                          ? std::exp(-squared_distance) - similarity_.less
                          : squared_distance;
  }
}

// |u - v|^2 = |u|^2 + |v|^2 - 2 u'v cancels for points that are far closer to each other than to
// the centre, as when an outlier has moved it. Those distances are summed from the differences.
std::vector<Similarities::Pair> Similarities::close_pairs(Range basis, Range points,
                                                          const ConstMatrixRef& dots) const {
  constexpr double kMostCancellation = 256;
  constexpr Index kVariablesAtATime = 128;
  std::vector<Pair> pairs;
  if (similarity_.kind == Kind::kPolynomial) return pairs;
  // A Gaussian needs its exponent only to absolute accuracy.
  const double harmless = similarity_.kind == Kind::kGaussian ? kMostCancellation : 0;
  for (Index j = 0; j < points.size; ++j) {
    const double square = point_terms_[points.first + j];
    if (square <= harmless) continue;
    for (Index i = 0; i < basis.size; ++i) {
      const double rough = basis_terms_[basis.first + i] + square - 2 * dots(i, j);
      if (rough * kMostCancellation < square) pairs.push_back({i, j, 0});
    }
  }
  // A point is at no distance from itself, which spares a dense pass over sparse variables.
  const auto is_one_point = [&](const Pair& pair) {
    return &basis_ == &points_ && basis.first + pair.row == points.first + pair.col;
  };
  if (std::all_of(pairs.begin(), pairs.end(), is_one_point)) return pairs;

  const Partition parts(basis_.size(Side::kVariables), kVariablesAtATime);
  Matrix u(parts.step(), basis.size);
  Matrix v(parts.step(), points.size);
  for (Index part = 0; part < parts.count(); ++part) {
    const Index size = parts[part].size;
    observations(basis_, basis).middle_cols(parts[part]).t().copy_to(u.topRows(size));
    observations(points_, points).middle_cols(parts[part]).t().copy_to(v.topRows(size));
    for (Pair& pair : pairs) {
      pair.squared_distance += (u.col(pair.row) - v.col(pair.col)).head(size).squaredNorm();
    }
  }
  return pairs;
}

Matrix Similarities::all(Team& team) const {
  Matrix values = allocate(basis_size(), point_count());
  const Partition bands(point_count(), kBand);
  team.for_each(bands.count(), cost(), [&](Index b, Team& alone) {
    fill(alone, bands[b], values.middleCols(bands[b].first, bands[b].size));
  });
  return values;
}

Matrix Similarities::sweep(Team& team, Index rows, Index cols, const Visitor& visit) const {
  constexpr Index kTasks = 64;
  const Partition bands(point_count(), kBand, 24);
  const Partition tasks(bands.count(), ceil_div(bands.count(), kTasks));
  Matrix total = Matrix::Zero(rows, cols);
  team.reduce(
      tasks.count(), cost(),
      [&](Index task, Team& alone) {
        AlignedMatrix buffer(basis_size(), bands.step());
        Matrix sum = Matrix::Zero(rows, cols);
        for (Index b = tasks[task].first; b < tasks[task].end(); ++b) {
          MatrixRef values = buffer.map().leftCols(bands[b].size);
          fill(alone, bands[b], values);
          visit(alone, bands[b], values, sum);
        }
        return sum;
      },
      [&](const Matrix& sum, Team&) { total += sum; });
  return total;
}

void Similarities::project(Team& team, const ConstMatrixRef& coefficients, MatrixRef out) const {
  out.setZero();
  sweep(team, 0, 0, [&](Team& alone, Range points, const MatrixRef& values, const MatrixRef&) {
    add_fastest_product(alone, Operand(values).t(), coefficients,
                        out.middleRows(points.first, points.size));
  });
}

}  // namespace prism
