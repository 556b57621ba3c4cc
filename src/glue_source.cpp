// Both ends of a product with a source: the operator that asks R for it, and the share of it that
// R asks of each block. A request names the `product` and has its `side`, `unit` and operands.

#include <string>

#include "operators.h"

using prism::ConstMatrixRef;
using prism::Index;
using prism::MatrixRef;
using prism::Side;
using prism::Team;

namespace {

// A prism::Split on its way through R.
using Counts = Eigen::Matrix<Index, 3, 1>;

const char* name_of(Side side) { return side == Side::kVariables ? "variables" : "observations"; }

Side side_named(SEXP name) {
  return Rcpp::as<std::string>(name) == "variables" ? Side::kVariables : Side::kObservations;
}

class SourceOperator final : public prism::Operator {
 public:
  SourceOperator(const Rcpp::List& source, const Rcpp::List& transform, double unit, bool weighted)
      : source_(source),
        transform_(transform),
        unit_(unit),
        weighted_(weighted),
        observations_(Rcpp::as<Index>(source["n"])),
        variables_(Rcpp::as<Index>(source["p"])),
        whole_side_(opposite(side_named(source["splits"]))) {}

  Index size(Side side) const override {
    return side == Side::kVariables ? variables_ : observations_;
  }

  // A'A is a sum over the blocks only for the side that each block holds whole.
  Side gram_side() const override { return whole_side_; }

  // Reading sets the pace, so more vectors cost little and save passes.
  Index krylov_width(Index count) const override { return prism::round_up(count + 10, 4); }

  double gram_cost(Side side) const override { return Operator::gram_cost(side) + read_cost(); }
  double gram_times_cost(Index width) const override {
    return Operator::gram_times_cost(width) + read_cost();
  }

  void gram(Team& /*team*/, Side side, MatrixRef out) const override {
    out = bridge::read_only_map(ask("gram", side)[0]);
  }

  void times(Team& /*team*/, Side side, const ConstMatrixRef& v, MatrixRef out) const override {
    out = bridge::read_only_map(ask("times", side, bridge::copy_matrix(v))[0]);
  }

  prism::Matrix gram_times(Team& /*team*/, Side side, const ConstMatrixRef& v,
                           prism::Matrix* /*half*/) const override {
    return bridge::read_only_map(ask("gram_times", side, bridge::copy_matrix(v))[0]);
  }

  prism::Projection project(Team& /*team*/, Side side, const ConstMatrixRef& vectors,
                            prism::Split split) const override {
    const prism::Vector counts = Counts(split.resolved, split.small, split.faint).cast<double>();
    const Rcpp::List sums =
        ask("project", side, bridge::copy_matrix(vectors), bridge::copy_matrix(counts));
    return {bridge::read_only_map(sums[0]), bridge::read_only_map(sums[1])};
  }

  prism::Matrix triangle(Team& /*team*/, Side side) const override {
    return bridge::read_only_map(ask("triangle", side)[0]);
  }

  void observation_squares(Team& /*team*/, prism::VectorRef out) const override {
    out = bridge::read_only_map(ask("squares", Side::kVariables)[0]);
  }

  void residual_squares(Team& /*team*/, const ConstMatrixRef& scores,
                        const ConstMatrixRef& loadings, prism::VectorRef out) const override {
    out = bridge::read_only_map(ask("residuals", Side::kVariables, bridge::copy_matrix(loadings),
                                    bridge::copy_matrix(scores))[0]);
  }

 private:
  // Starting a pass and reading each value through R, in multiply-adds of a large dense product.
  double read_cost() const { return 2e9 + 250 * cells(); }

  Rcpp::List ask(const char* product, Side side, SEXP vectors = R_NilValue,
                 SEXP extra = R_NilValue) const {
    const Rcpp::List request = Rcpp::List::create(
        Rcpp::_["product"] = product, Rcpp::_["side"] = name_of(side), Rcpp::_["unit"] = unit_,
        Rcpp::_["weighted"] = weighted_, Rcpp::_["vectors"] = vectors, Rcpp::_["extra"] = extra);
    return bridge::package_function("source_product")(source_, transform_, request);
  }

  Rcpp::List source_;
  Rcpp::List transform_;
  double unit_;
  bool weighted_;
  Index observations_;
  Index variables_;
  Side whole_side_;
};

Rcpp::List block_product(Team& team, const prism::Data& data, const Rcpp::List& request) {
  const auto product = Rcpp::as<std::string>(request["product"]);
  const Side side = side_named(request["side"]);
  const auto operand = [&](const char* name) { return bridge::read_only_map(request[name]); };
  if (product == "project") {
    const Counts counts = operand("extra").cast<Index>();
    const prism::Projection sums =
        data.project(team, side, operand("vectors"), {counts[0], counts[1], counts[2]});
    return Rcpp::List::create(bridge::copy_matrix(sums.cross), bridge::copy_matrix(sums.inner));
  }
  Rcpp::NumericMatrix result;
  if (product == "gram") {
    result = bridge::new_matrix(data.size(side), data.size(side));
    data.gram(team, side, bridge::map(result));
  } else if (product == "times") {
    result = bridge::new_matrix(data.size(opposite(side)), operand("vectors").cols());
    data.times(team, side, operand("vectors"), bridge::map(result));
  } else if (product == "gram_times") {
    result = bridge::copy_matrix(data.gram_times(team, side, operand("vectors"), nullptr));
  } else if (product == "triangle") {
    result = bridge::copy_matrix(data.triangle(team, side));
  } else {
    result = bridge::new_matrix(data.size(Side::kObservations), 1);
    if (product == "squares") {
      data.observation_squares(team, bridge::map(result).col(0));
    } else {
      data.residual_squares(team, operand("extra"), operand("vectors"), bridge::map(result).col(0));
    }
  }
  return Rcpp::List::create(result);
}

}  // namespace

bridge::Operators::Operators(const Rcpp::List& input, const Rcpp::List& transform, double unit) {
  if (Rf_inherits(input, "prism_source") == TRUE) {
    unweighted_ = weighted_ = std::make_shared<SourceOperator>(input, transform, unit, false);
    if (optional_doubles(transform["weights"]) == nullptr) return;
    weighted_ = std::make_shared<SourceOperator>(input, transform, unit, true);
  } else {
    const auto data = std::make_shared<Standardized>(input, transform, unit);
    weighted_ = {data, &data->weighted()};
    unweighted_ = {data, &data->unweighted()};
  }
}

// One block's share of a request, as a list of matrices.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_block_product(const Rcpp::List& input, const Rcpp::List& transform,
                             const Rcpp::List& request, const Rcpp::List& engine) {
  Rcpp::List result;
  bridge::run(engine, [&](Team& team) {
    const bridge::Standardized data(input, transform, Rcpp::as<double>(request["unit"]));
    result = block_product(team, data.weighted(), request);
  });
  return result;
}
