// Data as the solvers see it, whether it is in memory or is one of R's sources.

#ifndef PRISMPCA_OPERATORS_H_
#define PRISMPCA_OPERATORS_H_

#include "bridge.h"

namespace bridge {

// An input or a source under a transform, multiplied by `unit`. A source's products are made by
// R's source_product(), so they must be asked for on the starting thread.
class Operators {
 public:
  Operators(const Rcpp::List& input, const Rcpp::List& transform, double unit = 1);

  const prism::Operator& weighted() const { return *weighted_; }
  const prism::Operator& unweighted() const { return *unweighted_; }
  bool has_weights() const { return weighted_ != unweighted_; }

 private:
  std::shared_ptr<const prism::Operator> weighted_;
  std::shared_ptr<const prism::Operator> unweighted_;
};

}  // namespace bridge

#endif  // PRISMPCA_OPERATORS_H_
