#ifndef PRISMPCA_CORE_STATISTICS_H_
#define PRISMPCA_CORE_STATISTICS_H_

#include "storage.h"
#include "team.h"

namespace prism {

struct StatisticsRequest {
  const double* weights;  // one per observation, averaging 1; null for equal weights
  const double* about;    // the centres that spreads are measured from; null for the means
  double divisor;
};

// One value per variable in each array. A missing value counts as its variable's mean.
struct Statistics {
  // One double is too coarse for a mean that is large beside the spread, so the mean is
  // mean + remainder.
  double* mean;
  double* remainder;
  // sqrt(sum of w (x - centre)^2 / divisor). It is exactly 0 for a constant, and NaN if a value is
  // infinite or none is observed.
  double* spread;
  // The weight of the values that are not missing. It may be null.
  double* observed = nullptr;
};

// Fills `out`, and returns the number of missing values.
double summarize(Team& team, const Storage& storage, const StatisticsRequest& request,
                 const Statistics& out);

}  // namespace prism

#endif  // PRISMPCA_CORE_STATISTICS_H_
