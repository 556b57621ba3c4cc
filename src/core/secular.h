#ifndef PRISMPCA_CORE_SECULAR_H_
#define PRISMPCA_CORE_SECULAR_H_

#include <vector>

#include "matrix.h"
#include "team.h"

namespace prism {

// The eigendecomposition of diag(poles) + rho z z', for strictly increasing poles of about unit
// size, rho > 0 and a unit z with no zero.
class SecularEigen {
 public:
  SecularEigen() = default;
  // Row i of the vectors is to belong to pole `row_pole[i]`.
  SecularEigen(Team& team, const Vector& poles, const Vector& z, double rho,
               const std::vector<Index>& row_pole);

  // In decreasing order.
  Vector values() const { return origins_ + offsets_; }

  // The vectors of the values from position `first` on.
  void vectors(Team& team, Index first, MatrixRef out) const;

 private:
  // Each value is its nearest pole plus an offset, so that its gap to every pole keeps its digits.
  Vector origins_;
  Vector offsets_;
  Vector row_poles_;
  Vector row_weights_;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_SECULAR_H_
