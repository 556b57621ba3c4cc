// Principal components in the feature space of a similarity (Schoelkopf, Smola and Mueller, 1998).
// A point whose similarities to the basis are the row k has the scores k coefficients - offsets.

#ifndef PRISMPCA_CORE_FEATURE_PCA_H_
#define PRISMPCA_CORE_FEATURE_PCA_H_

#include "operator_eigen.h"
#include "similarity.h"

namespace prism {

// If `total` is not finite, the similarities overflowed and nothing else is set.
struct FeatureComponents {
  double total;  // the sum of all eigenvalues
  Method method = Method::kAuto;
  Vector values{};  // as in Eigenpairs
  double lowest = 0;
  Matrix coefficients{};
  Vector offsets{};
  Matrix scores{};
};

// With the points as their own basis. `memory` is in bytes.
FeatureComponents exact_components(Team& team, const Similarity& similarity, const Data& points,
                                   Index count, double memory);

// From a symmetric matrix of similarities whose columns have been centred. It is read in place.
FeatureComponents precomputed_components(Team& team, const Data& matrix, Index count,
                                         double memory);

// Of the points' projections on the flat through some landmarks (Williams and Seeger, 2001).
FeatureComponents nystrom_components(Team& team, const Similarity& similarity,
                                     const Data& landmarks, const Data& points, Index count,
                                     double memory);

// Takes each column's mean off it, and returns the means.
Vector center_columns(MatrixRef m);

// H m H, where H takes off the mean.
Matrix doubly_centered(Matrix m);

// Centres the scores, which are k coefficients on entry, and makes each column's largest positive.
void settle_scores(Team& team, FeatureComponents& components);

}  // namespace prism

#endif  // PRISMPCA_CORE_FEATURE_PCA_H_
