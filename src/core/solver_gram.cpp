// Forming A'A squares the condition number, so its small eigenpairs are only rough. Split its
// eigenvectors into the resolved, L, and the small, S. The entries of
//   C = (A L)' (A S),  H = (A S)' (A S),
// taken from the data, have errors in proportion to the small columns A S rather than to A.
// Rotating by K = diag(values of L)^-1 C removes what is left of L in S, and leaves the problem
// H - C'K. Its own small part is treated likewise, in memory, until what remains is rounding.

#include <functional>

#include "product.h"
#include "solvers.h"
#include "symmetric_eigen.h"

namespace prism {
namespace {

// Below this share of the largest eigenvalue, a problem's rounding errors change singular values
// by less than 1e-14 of the largest.
constexpr double kFinalShare = 1e-14;

// What is left of L in S adds about 1e-24 of the largest eigenvalue, so it matters only below this
// share.
constexpr double kFaintShare = 1e-11;

using Projector = std::function<Projection(const Matrix& vectors, Split split)>;

// The projection for a matrix M in place of A'A.
Projection project_matrix(Team& team, const Matrix& m, const Matrix& vectors, Split split) {
  const Matrix image = product(team, m, vectors.rightCols(split.small));
  return {
      product(team, Operand(vectors.leftCols(split.resolved)).t(), image.rightCols(split.faint)),
      product(team, Operand(vectors.rightCols(split.small)).t(), image)};
}

void refine(Team& team, const Projector& project, double final_value, Vector& values,
            Matrix& vectors) {
  const Index resolved = count_above(values, kResolvedShare);
  const Index small = values.size() - resolved;
  const Index faint = values.size() - count_above(values, kFaintShare);
  if (small == 0 || values[0] <= final_value) return;

  Projection projected = project(vectors, {resolved, small, faint});
  Matrix& inner = projected.inner;
  const Matrix rotation = values.head(resolved).cwiseInverse().asDiagonal() * projected.cross;
  subtract_lower_product(team, Operand(projected.cross).t(), rotation,
                         inner.bottomRightCorner(faint, faint));
  mirror_lower(team, inner);
  // The angles are below 1e-10, so first order is exact: F - L K and L + F K'.
  Matrix small_vectors = vectors.rightCols(small);
  subtract_product(team, vectors.leftCols(resolved), rotation, small_vectors.rightCols(faint));
  subtract_product(team, vectors.rightCols(faint), Matrix(-rotation.transpose()),
                   vectors.leftCols(resolved));

  const SymmetricEigen eigen(team, inner);
  Vector inner_values = eigen.values();
  Matrix inner_vectors = eigen.vectors(team, small);
  const auto project_inner = [&](const Matrix& v, Split split) {
    return project_matrix(team, inner, v, split);
  };
  refine(team, project_inner, final_value, inner_values, inner_vectors);
  values.tail(small) = inner_values;
  multiply(team, small_vectors, inner_vectors, vectors.rightCols(small));
}

// Eigenvalues that need no second pass to be known as zero: one for each constant variable, and the
// one that centring gives wide data.
Index known_zeros(const Operator& data, const Request& request, const Matrix& gram) {
  const bool centred_zero = request.mean_centred && gram.rows() == data.size(Side::kObservations);
  return std::max<Index>((gram.diagonal().array() == 0).count(), centred_zero ? 1 : 0);
}

}  // namespace

Spectrum solve_gram(Team& team, const Operator& data, const Request& request) {
  const Side side = data.gram_side();
  const Index order = data.size(side);
  Spectrum spectrum{Method::kEigen, side, {}, {}, 1};
  {
    Matrix gram = allocate(order, order);
    team.begin("Forming the cross-product", data.cells() * static_cast<double>(order) / 2);
    data.gram(team, side, gram);
    const Index zeros = known_zeros(data, request, gram);
    team.begin("Decomposing");
    const SymmetricEigen eigen(team, std::move(gram));
    spectrum.values = eigen.values().cwiseMax(0.0);
    spectrum.values.tail(zeros).setZero();
    const Index needed =
        std::min(request.whole_spectrum ? order : request.examined(spectrum.values), order - zeros);
    if (needed <= count_above(spectrum.values, kResolvedShare)) {
      spectrum.vectors = eigen.vectors(team, request.kept(spectrum.values));
      return spectrum;
    }
    spectrum.vectors = eigen.vectors(team, order);
  }
  const auto project = [&](const Matrix& vectors, Split split) {
    return data.project(team, side, vectors, split);
  };
  refine(team, project, kFinalShare * spectrum.values[0], spectrum.values, spectrum.vectors);
  spectrum.settle(request);
  ++spectrum.passes;
  return spectrum;
}

}  // namespace prism
