// The values of kernel PCA's kernel, called similarities here, between some points and a basis of
// other points. Both are centred data that has been multiplied by sqrt(gamma).
//
// Centring in feature space removes any g(a) + g(b) from a similarity. That freedom is used to take
// off whatever would be large beside the part that varies.

#ifndef PRISMPCA_CORE_SIMILARITY_H_
#define PRISMPCA_CORE_SIMILARITY_H_

#include <vector>

#include "sparse_lines.h"

namespace prism {

struct Similarity {
  enum class Kind { kSquaredDistance, kGaussian, kPolynomial };

  Kind kind;
  double less = 0;  // taken off a Gaussian: 1 if it is wide, otherwise 0
  Power power{};
  Vector origin{};  // of a polynomial: sqrt(gamma) times the centre that was taken off

  // Whether no centred matrix of these similarities can have a negative eigenvalue.
  bool definite = true;
};

class Similarities {
 public:
  // How many points fill() is best given at a time.
  static constexpr Index kBand = 192;

  // The arguments must outlive this object.
  Similarities(Team& team, const Similarity& similarity, const Data& basis, const Data& points);

  Index basis_size() const { return basis_.size(Side::kObservations); }
  Index point_count() const { return points_.size(Side::kObservations); }
  // False if a point has a missing or infinite value, or is too large to square.
  bool finite() const { return squares_.allFinite(); }
  // The time that all the values take, in multiply-adds of a large dense product.
  double cost() const;

  // The sum of each point's similarity to itself.
  double trace() const;

  // A column for each of `points`, and a row for each of the last out.rows() of the basis.
  void fill(Team& alone, Range points, MatrixRef out) const;
  // All the values, likewise.
  Matrix all(Team& team) const;

  // Visits the values a band of points at a time, and returns the total of what the visits add to
  // `sum`, which is `rows` x `cols`.
  using Visitor = std::function<void(Team& alone, Range points, MatrixRef values, MatrixRef sum)>;
  Matrix sweep(Team& team, Index rows, Index cols, const Visitor& visit) const;

  // out = values' coefficients.
  void project(Team& team, const ConstMatrixRef& coefficients, MatrixRef out) const;

 private:
  struct Pair {
    Index row;
    Index col;
    double squared_distance;
  };

  // Turns a block of inner products into similarities.
  void finish(Range basis, Range points, MatrixRef block) const;
  std::vector<Pair> close_pairs(Range basis, Range points, const ConstMatrixRef& dots) const;

  const Similarity& similarity_;
  const Data& basis_;
  const Data& points_;
  Vector squares_;
  // Each point's squared length or, for a polynomial, its product with the origin.
  Vector point_terms_;
  Vector basis_terms_;
  std::optional<SparseDots> sparse_dots_;  // where they are faster than dense ones
  double dot_cost_ = 0;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_SIMILARITY_H_
