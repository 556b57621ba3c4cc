// Cuppen's divide and conquer, with Gu and Eisenstat's eigenvectors. Cutting T at an off-diagonal
// value beta and solving both halves gives
//   T = Q (D + rho z z') Q',  rho = 2 |beta|,  z = (last row of Q_1, +-first row of Q_2) / sqrt(2).
// LAPACK solves the leaves and the secular equation; the products run on the kernel.

#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "kernel.h"
#include "lapack.h"
#include "product.h"
#include "tridiagonal.h"

namespace prism {
namespace {

constexpr Index kLeafOrder = 16;

// Which half of the rows a column of Q fills. Sorted this way, the zeros stay out of the product.
enum Support : int { kUpper, kBoth, kLower };

struct Workspace {
  Matrix columns;  // the columns of Q that take part in a merge
  Matrix mixing;   // the eigenvectors of D + rho z z'
};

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

// The eigenpairs of diag(poles) + rho z z'. Row i of `vectors` belongs to pole `row_pole[i]`.
// The vectors are orthogonal because they use the z for which the computed roots are exact:
//   z_i^2 ~ |prod_j (pole_i - root_j) / prod_{j != i} (pole_i - pole_j)|,
//   vector_j[i] ~ z_i / (pole_i - root_j).
Vector solve_secular(Team& team, const Vector& poles, const Vector& z, double rho,
                     const std::vector<Index>& row_pole, MatrixRef vectors) {
  const Index size = poles.size();
  Vector roots(size);
  Eigen::ArrayXd exact = Eigen::ArrayXd::Ones(size);
  for (Index j = 0; j < size; ++j) {
    roots[j] = lapack::secular_root(size, j, poles.data(), z.data(), rho, vectors.col(j).data());
    const double own = exact[j] * vectors(j, j);
    exact *= vectors.col(j).array() / (poles.array() - poles[j]);
    exact[j] = own;
    if (j % 64 == 63) team.checkpoint();
  }
  exact = exact.abs().sqrt() * z.array().sign();

  const Partition groups(size, 64);
  team.for_each(groups.count(), volume(size, size, 32), [&](Index group, Team&) {
    Vector column(size);
    for (Index j = groups[group].first; j < groups[group].end(); ++j) {
      column = vectors.col(j);
      if (size > 2) column = exact / column.array();
      const double factor = 1 / column.norm();
      for (Index i = 0; i < size; ++i) vectors(i, j) = column[row_pole[i]] * factor;
    }
  });
  return roots;
}

void merge_halves(Team& team, VectorRef d, MatrixRef q, Index upper, double beta,
                  Workspace& workspace) {
  const Index lower = d.size() - upper;
  Vector z(d.size());
  z.head(upper) = q.row(upper - 1).head(upper).transpose() * std::sqrt(0.5);
  z.tail(lower) = q.row(upper).tail(lower).transpose() * std::copysign(std::sqrt(0.5), beta);
  std::vector<Support> support(d.size(), kLower);
  std::fill_n(support.begin(), upper, kUpper);
  const std::vector<Index> active = deflate(d, z, 2 * std::abs(beta), q, support);
  const auto size = static_cast<Index>(active.size());
  if (size == 0) return;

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
  MatrixMap mixing(workspace.mixing.data(), size, size);
  const Vector roots =
      solve_secular(team, poles / unit, update.normalized(), rho / unit, by_support, mixing);

  MatrixMap top(workspace.columns.data(), upper, size - counts[kLower]);
  MatrixMap bottom(top.data() + top.size(), lower, size - counts[kUpper]);
  for (Index i = 0; i < size; ++i) {
    const auto column = q.col(active[by_support[i]]);
    if (i < top.cols()) top.col(i) = column.head(upper);
    if (i >= counts[kUpper]) bottom.col(i - counts[kUpper]) = column.tail(lower);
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
  d.head(size) = roots * unit;
  multiply(team, top, mixing.topRows(top.cols()), q.topLeftCorner(upper, size));
  multiply(team, bottom, mixing.bottomRows(bottom.cols()), q.bottomLeftCorner(lower, size));
}

void divide(Team& team, VectorRef d, double* off_diagonal, MatrixRef q, Workspace& workspace) {
  if (d.size() <= kLeafOrder) {
    lapack::tridiagonal_eigen(d.size(), d.data(), off_diagonal, q.data(), q.outerStride());
    return;
  }
  const Index upper = d.size() / 2;
  const Index lower = d.size() - upper;
  // A coupling far below T's norm is dropped before it can underflow.
  const double beta = std::abs(off_diagonal[upper - 1]) > 1e-100 ? off_diagonal[upper - 1] : 0;
  d.segment(upper - 1, 2).array() -= std::abs(beta);
  divide(team, d.head(upper), off_diagonal, q.topLeftCorner(upper, upper), workspace);
  divide(team, d.tail(lower), off_diagonal + upper, q.bottomRightCorner(lower, lower), workspace);
  q.topRightCorner(upper, lower).setZero();
  q.bottomLeftCorner(lower, upper).setZero();
  merge_halves(team, d, q, upper, beta, workspace);
}

}  // namespace

Vector solve_tridiagonal(Team& team, Tridiagonal t, Matrix& vectors) {
  const Index order = t.diagonal.size();
  vectors = allocate(order, order);
  Workspace workspace{allocate(order, order), allocate(order, order)};
  divide(team, t.diagonal, t.off_diagonal.data(), vectors, workspace);
  return t.diagonal;
}

}  // namespace prism
