// Block Lanczos with full reorthogonalisation and thick restarts, on G = A'A. It maintains
//   G Q = Q T + P C',
// where the basis Q and the pending block P are orthonormal, T = Q'GQ, and C couples them. An
// eigenpair (value, y) of T gives the Ritz pair (value, Q y), whose residual is |C'y|.

#ifndef PRISMPCA_CORE_LANCZOS_H_
#define PRISMPCA_CORE_LANCZOS_H_

#include <random>
#include <vector>

#include "operator.h"

namespace prism {

struct RitzPairs {
  Vector values;  // decreasing
  Vector residuals;
  Matrix coefficients;  // the vectors y
};

// On the longer side, a random block lies mostly in the null space, so a run starts from its
// product with the data.
inline bool starts_through_data(const GramOperator& data) {
  return data.size(data.iteration_side()) > data.size(data.gram_side());
}

class Lanczos {
 public:
  // Works in the space orthogonal to the orthonormal `locked`, from a fixed pseudo-random block.
  Lanczos(Team& team, const GramOperator& data, const Matrix& locked, Index width);

  Index size() const { return size_; }
  // Whether Q and the locked vectors span everything.
  bool exhausted() const { return pending_ == 0; }

  // Moves P into Q and finds the next P, in one pass over the data.
  void step();

  RitzPairs ritz_pairs() const;
  // The first vectors Q y or, after a power step, G Q y / value = Q y + P C'y / value. That needs
  // no pass, and is taken only where it is too short to spoil orthogonality.
  Matrix ritz_vectors(const RitzPairs& pairs, Index count, bool power_step) const;
  // A Q y for the first vectors, or nothing if A Q has not been kept.
  Matrix ritz_halves(const RitzPairs& pairs, Index count) const;

  // Cuts Q down to the first `count` Ritz vectors.
  void restart(const RitzPairs& pairs, Index count);

  // The time that step() takes, in multiply-adds of a large dense product.
  static double step_cost(const GramOperator& data, Index width, Index size);

 private:
  // Makes P from `block`, with random directions in place of any that vanish.
  void set_pending(const Matrix& block);
  // Makes one column of P a unit vector orthogonal to those before it; returns the length it had.
  double normalize_pending(Index column);
  void randomize(VectorRef vector);

  Team& team_;
  const GramOperator& data_;
  Index width_;
  Index locked_;
  Index size_ = 0;
  Index pending_ = 0;
  Index coupled_ = 0;           // C is zero but for this many last rows
  Matrix basis_;                // the locked vectors, Q and P
  Matrix projected_;            // the lower triangle of T, with C' below it
  std::vector<Matrix> halves_;  // A Q, block by block
  std::mt19937_64 random_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_LANCZOS_H_
