#include "implicit_centering.h"

#include <cmath>

namespace prism {

ImplicitCentering::ImplicitCentering(const Storage& storage, const Standardization& standardization,
                                     double max_ratio)
    : variables_in_rows_(storage.variables_in_rows()) {
  const auto& [affine, root_weights, spread] = standardization;
  const Index n = storage.observations();
  const Index p = storage.variables();
  observations_ = {Vector::Ones(n), Vector::Ones(n)};
  if (root_weights != nullptr) observations_.scale = ConstVectorMap(root_weights, n);
  variables_ = {ConstVectorMap(affine.factor, p), ConstVectorMap(affine.shift, p)};
  for (Index j = 0; j < p; ++j) {
    if (std::abs(affine.shift[j]) <= max_ratio * spread[j]) continue;
    early_.push_back(static_cast<std::int32_t>(j));
    variables_.offset[j] = 0;
  }
}

}  // namespace prism
