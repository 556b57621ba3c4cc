#ifndef PRISMPCA_CORE_OPERATOR_H_
#define PRISMPCA_CORE_OPERATOR_H_

#include "kernel.h"
#include "matrix.h"
#include "team.h"

namespace prism {

enum class Side { kObservations, kVariables };

constexpr Side opposite(Side side) {
  return side == Side::kVariables ? Side::kObservations : Side::kVariables;
}

// The eigenvectors of A'A in order: the resolved, L, then the small, S, whose last columns F are
// faint.
struct Split {
  Index resolved;
  Index small;
  Index faint;
};

struct Projection {
  Matrix cross;  // C = (A L)' (A F)
  Matrix inner;  // the lower triangle of H = (A S)' (A S)
};

// All that the Krylov solver knows of the data: its shape, and products with A'A. Here and below, A
// is the centred, scaled and weighted data with `side` running across its columns.
class GramOperator {
 public:
  virtual ~GramOperator() = default;

  virtual Index size(Side side) const = 0;
  double cells() const { return volume(size(Side::kObservations), size(Side::kVariables)); }
  Side shorter_side() const {
    return size(Side::kVariables) <= size(Side::kObservations) ? Side::kVariables
                                                               : Side::kObservations;
  }

  // The side for gram(), project() and triangle(), and the side for gram_times().
  virtual Side gram_side() const { return shorter_side(); }
  virtual Side iteration_side() const { return gram_side(); }

  // How many vectors a Krylov step should carry, to find `count` components.
  virtual Index krylov_width(Index /*count*/) const { return kSparseWidth; }

  // A'A v, for a few vectors. If A v is at hand and `half` is not null, that is set to it.
  virtual Matrix gram_times(Team& team, Side side, const ConstMatrixRef& v, Matrix* half) const = 0;

  // Takes vectors of gram_side() to iteration_side().
  virtual Matrix to_iteration_side(Team& /*team*/, const Matrix& v) const { return v; }

  // The time that gram_times() takes, in multiply-adds of a large dense product.
  virtual double gram_times_cost(Index width) const {
    return cells() * static_cast<double>(2 * width + 14);
  }
};

// All that any solver knows of the data. Each product takes one pass over it.
class Operator : public GramOperator {
 public:
  Matrix to_iteration_side(Team& team, const Matrix& v) const final {
    if (gram_side() == iteration_side()) return v;
    Matrix result(size(iteration_side()), v.cols());
    times(team, gram_side(), v, result);
    return result;
  }

  // out = A' A.
  virtual void gram(Team& team, Side side, MatrixRef out) const = 0;

  // out = A v.
  virtual void times(Team& team, Side side, const ConstMatrixRef& v, MatrixRef out) const = 0;

  virtual Projection project(Team& team, Side side, const ConstMatrixRef& vectors,
                             Split split) const = 0;

  // The square R of A = Q R.
  virtual Matrix triangle(Team& team, Side side) const = 0;

  // out[i] = the sum of squares of observation i.
  virtual void observation_squares(Team& team, VectorRef out) const = 0;

  // The same, after subtracting scores * loadings'.
  virtual void residual_squares(Team& team, const ConstMatrixRef& scores,
                                const ConstMatrixRef& loadings, VectorRef out) const = 0;

  // The time that gram() takes.
  virtual double gram_cost(Side side) const {
    return cells() * static_cast<double>(size(side) + 48) / 2;
  }
};

}  // namespace prism

#endif  // PRISMPCA_CORE_OPERATOR_H_
