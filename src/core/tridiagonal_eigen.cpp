// Cuppen's divide and conquer. Cutting T at an off-diagonal value beta and solving both halves
// gives
//   T = Q (D + rho z z') Q',  rho = 2 |beta|,  z = (last row of Q_1, +-first row of Q_2) / sqrt(2).
// LAPACK solves the leaves; the products run on the kernel.

#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "lapack.h"
#include "product.h"
#include "tridiagonal.h"

namespace prism {
namespace {

constexpr Index kLeafOrder = 16;

// Which half of the rows a column of Q fills. Sorted this way, the zeros stay out of the product.
enum Support : int { kUpper, kBoth, kLower };

// Removes the pairs that the update leaves unchanged to rounding: those with a tiny z, and one of
// any two close values, after a rotation that zeroes its z. Returns the rest by increasing value.
std::vector<Index> deflate(VectorRef d, Vector& z, double rho, MatrixRef q,
                           std::vector<Support>& support) {
  const double tolerance =
      4 * std::numeric_limits<double>::epsilon() * std::max(d.cwiseAbs().maxCoeff(), rho);
  std::vector<Index> order(d.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](Index i, Index j) { return d[i] < d[j]; });
  std::vector<Index> active;
  for (const Index j : order) {
    if (rho * std::abs(z[j]) <= tolerance) continue;
    if (!active.empty()) {
      const Index i = active.back();
      const double length = std::sqrt(z[i] * z[i] + z[j] * z[j]);
      const double cosine = z[j] / length;
      const double sine = z[i] / length;
      const double gap = d[j] - d[i];
      if (std::abs(gap * cosine * sine) <= tolerance) {
        const Vector old = q.col(i);
        q.col(i) = cosine * old - sine * q.col(j);
        q.col(j) = sine * old + cosine * q.col(j);
        d[i] += sine * sine * gap;
        d[j] -= sine * sine * gap;
        z[j] = length;
        if (support[i] != support[j]) support[j] = kBoth;
        active.pop_back();
      }
    }
    active.push_back(j);
  }
  return active;
}

// Puts the new values first in `d`, and the pairs that deflate after them in `d` and `q`.
MergedVectors merge_halves(Team& team, VectorRef d, MatrixRef q, Index upper, double beta) {
  const Index lower = d.size() - upper;
  Vector z(d.size());
  z.head(upper) = q.row(upper - 1).head(upper).transpose() * std::sqrt(0.5);
  z.tail(lower) = q.row(upper).tail(lower).transpose() * std::copysign(std::sqrt(0.5), beta);
  std::vector<Support> support(d.size(), kLower);
  std::fill_n(support.begin(), upper, kUpper);
  const std::vector<Index> active = deflate(d, z, 2 * std::abs(beta), q, support);
  const auto size = static_cast<Index>(active.size());
  if (size == 0) return {};

  Vector poles(size);
  Vector update(size);
  std::vector<Index> by_support;
  Index counts[3] = {};
  for (const Support kind : {kUpper, kBoth, kLower}) {
    for (Index i = 0; i < size; ++i) {
      if (support[active[i]] != kind) continue;
      poles[i] = d[active[i]];
      update[i] = z[active[i]];
      by_support.push_back(i);
      ++counts[kind];
    }
  }
  // Each merge works at unit size, however small this part of T is.
  const double rho = 2 * std::abs(beta) * update.squaredNorm();
  const double unit = std::ldexp(1.0, std::ilogb(std::max(poles.cwiseAbs().maxCoeff(), rho)));
  MergedVectors merged{size,
                       allocate(upper, size - counts[kLower]),
                       allocate(lower, size - counts[kUpper]),
                       {team, poles / unit, update.normalized(), rho / unit, by_support}};
  for (Index i = 0; i < size; ++i) {
    const auto column = q.col(active[by_support[i]]);
    if (i < merged.top.cols()) merged.top.col(i) = column.head(upper);
    if (i >= counts[kUpper]) merged.bottom.col(i - counts[kUpper]) = column.tail(lower);
  }
  // The new pairs take the first places, so deflated pairs there move to places just vacated.
  std::vector<bool> is_active(d.size(), false);
  for (const Index j : active) is_active[j] = true;
  for (Index j = 0, vacant = size; j < size; ++j) {
    if (is_active[j]) continue;
    while (!is_active[vacant]) ++vacant;
    q.col(vacant) = q.col(j);
    d[vacant++] = d[j];
  }
  d.head(size) = merged.mixing.values() * unit;
  return merged;
}

MergedVectors divide(Team& team, VectorRef d, double* off_diagonal, MatrixRef q) {
  if (d.size() <= kLeafOrder) {
    lapack::tridiagonal_eigen(d.size(), d.data(), off_diagonal, q.data(), q.outerStride());
    return {};
  }
  const Index upper = d.size() / 2;
  const Index lower = d.size() - upper;
  // A coupling far below T's norm is dropped before it can underflow.
  const double beta = std::abs(off_diagonal[upper - 1]) > 1e-100 ? off_diagonal[upper - 1] : 0;
  d.segment(upper - 1, 2).array() -= std::abs(beta);
  for (const auto [first, size] : {Range{0, upper}, Range{upper, lower}}) {
    MatrixRef half = q.block(first, first, size, size);
    const MergedVectors merged = divide(team, d.segment(first, size), off_diagonal + first, half);
    merged.write(team, half.leftCols(merged.count));
  }
  q.topRightCorner(upper, lower).setZero();
  q.bottomLeftCorner(lower, upper).setZero();
  return merge_halves(team, d, q, upper, beta);
}

}  // namespace

void MergedVectors::write(Team& team, MatrixRef out) const {
  const Partition bands(out.cols(), 512, 24);
  Matrix buffer = allocate(count, std::min(bands.step(), out.cols()));
  for (Index b = 0; b < bands.count(); ++b) {
    const auto [first, width] = bands[b];
    auto band = buffer.leftCols(width);
    mixing.vectors(team, first, band);
    multiply(team, top, band.topRows(top.cols()), out.block(0, first, top.rows(), width));
    multiply(team, bottom, band.bottomRows(bottom.cols()),
             out.block(top.rows(), first, bottom.rows(), width));
  }
}

TridiagonalEigen::TridiagonalEigen(Team& team, Tridiagonal t)
    : unsorted_(std::move(t.diagonal)), unchanged_(allocate(unsorted_.size(), unsorted_.size())) {
  merged_ = divide(team, unsorted_, t.off_diagonal.data(), unchanged_);
  order_ = decreasing_order(unsorted_);
}

Vector TridiagonalEigen::values() const {
  Vector sorted(unsorted_.size());
  for (Index j = 0; j < sorted.size(); ++j) sorted[j] = unsorted_[order_[j]];
  return sorted;
}

Matrix TridiagonalEigen::vectors(Team& team, Index count) const {
  const auto is_merged = [this](Index position) { return position < merged_.count; };
  Matrix result = allocate(unsorted_.size(), count);
  merged_.write(team,
                result.leftCols(std::count_if(order_.begin(), order_.begin() + count, is_merged)));
  // Sorting only moves merged vectors to the right.
  for (Index j = count - 1; j >= 0; --j) {
    if (!is_merged(order_[j])) {
      result.col(j) = unchanged_.col(order_[j]);
    } else if (order_[j] != j) {
      result.col(j) = result.col(order_[j]);
    }
  }
  return result;
}

std::vector<Index> decreasing_order(const Vector& values) {
  std::vector<Index> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Index i, Index j) { return values[i] > values[j]; });
  return order;
}

}  // namespace prism
