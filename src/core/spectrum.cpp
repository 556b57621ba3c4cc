#include "spectrum.h"

#include <cmath>

namespace prism {

Index Request::kept(const Vector& values) const {
  Index count = std::min(most, values.size());
  if (!std::isnan(tolerance)) count = std::min(count, count_above(values, tolerance * tolerance));
  double sum = 0;
  for (Index j = 0; j < count; ++j) {
    sum += values[j];
    if (explained_by(sum)) return j + 1;
  }
  return count;
}

Index Request::examined(const Vector& values) const {
  return std::min(most, kept(values) + (std::isnan(tolerance) ? 0 : 1));
}

// The slack keeps rounding from adding a component when the share is met exactly.
bool Request::explained_by(double sum) const { return sum >= share * total * (1 - 1e-13); }

void Spectrum::settle(const Request& request) {
  values = values.cwiseMax(0.0);
  for (Index j = 1; j < vectors.cols(); ++j) {
    for (Index i = j; i > 0 && values[i] > values[i - 1]; --i) {
      std::swap(values[i], values[i - 1]);
      vectors.col(i).swap(vectors.col(i - 1));
    }
  }
  vectors.conservativeResize(vectors.rows(), std::min(vectors.cols(), request.kept(values)));
}

Index count_above(const Vector& values, double share) {
  Index count = 0;
  while (count < values.size() && values[count] > share * values[0]) ++count;
  return count;
}

}  // namespace prism
