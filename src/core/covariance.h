#ifndef PRISMPCA_CORE_COVARIANCE_H_
#define PRISMPCA_CORE_COVARIANCE_H_

#include "data.h"

namespace prism {

// The covariance of the variables before the data divided them by `scale`, which may be null. The
// diagonal comes from `spread`, their standard deviations, which were summed with more care.
void covariance(Team& team, const Data& data, double divisor, const double* scale,
                const double* spread, MatrixRef out);

// No variable may be constant.
void correlation(Team& team, const Data& data, MatrixRef out);

// Calls update(j) for each column of a square matrix, in parallel.
template <typename Update>
void update_columns(Team& team, Index order, const Update& update) {
  const Partition groups(order, 64);
  team.for_each(groups.count(), volume(order, order, 16), [&](Index group, Team&) {
    for (Index j = groups[group].first; j < groups[group].end(); ++j) update(j);
  });
}

}  // namespace prism

#endif  // PRISMPCA_CORE_COVARIANCE_H_
