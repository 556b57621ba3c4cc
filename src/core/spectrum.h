// What is asked of a solver, and what it returns. Solvers work on A, the data with one side,
// usually the shorter, across the columns, and find the eigenpairs of A'A.

#ifndef PRISMPCA_CORE_SPECTRUM_H_
#define PRISMPCA_CORE_SPECTRUM_H_

#include <cmath>
#include <limits>

#include "operator.h"

namespace prism {

// Rounding in A'A is about 1e-16 of the largest eigenvalue. Above this share of it, eigenvalues
// keep ten digits, and the vectors A v / |A v| are orthogonal to ten.
constexpr double kResolvedShare = 1e-5;

// Eigenvalues below this share of the largest cannot be told from zero.
constexpr double kNullShare = 1e-26;

struct Request {
  Index most;           // components to keep, at most
  double share;         // keep the fewest that explain this share of `total`; NaN for no limit
  double tolerance;     // keep only singular values above this share of the first; NaN for no limit
  double total;         // the sum of all eigenvalues
  bool whole_spectrum;  // whether the values of components that are not kept are wanted
  bool mean_centred;    // whether the observations sum to zero
  double memory;        // the bytes that a solver may hold

  bool fixed_count() const { return std::isnan(share) && std::isnan(tolerance); }

  // How many of the leading, decreasing, `values` to keep.
  Index kept(const Vector& values) const;

  // How many must be accurate for kept() to be right: a tolerance also looks at the next one.
  Index examined(const Vector& values) const;

  // Whether components with this sum of eigenvalues explain `share`.
  bool explained_by(double sum) const;
};

enum class Method { kAuto, kSvd, kEigen, kKrylov };

struct Spectrum {
  Method method;
  Side side;
  Vector values;   // decreasing; those past the vectors are rough unless they were asked for
  Matrix vectors;  // of the components that are kept
  int passes;      // times that the solver read the data
  // The largest |A'A v - value v| / value, for solvers that stop on it.
  double residual = std::numeric_limits<double>::quiet_NaN();
  // A'A v / value for vectors of the observations, where known: the scores, at unit length.
  Matrix images{};
  // A v for vectors of the observations, where known: the loadings times the singular values.
  Matrix halves{};

  // Raises negative values to zero, sorts pairs that are nearly in order, and drops the vectors
  // that are not kept.
  void settle(const Request& request);
};

// How many of the decreasing `values` are above `share` of the first.
Index count_above(const Vector& values, double share);

}  // namespace prism

#endif  // PRISMPCA_CORE_SPECTRUM_H_
