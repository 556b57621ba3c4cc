#include "bridge.h"

#include <cstring>
#include <new>
#include <stdexcept>
#include <vector>

#include "core/dense_storage.h"
#include "core/sparse_data.h"

using prism::Index;

namespace bridge {
namespace {

// R's errors and interrupts become exceptions, so the threads are stopped and joined on the way
// out.
template <typename Call>
SEXP call_r(const Call& call) {
  return Rcpp::unwindProtect(call);
}

// The read-only accessors leave ALTREP wrappers uncopied.
prism::ColumnGroup column_group(SEXP values, Index height) {
  const Index cols = height > 0 ? Rf_xlength(values) / height : 1;
  if (TYPEOF(values) == REALSXP) {
    const bool is_int64 = Rf_inherits(values, "integer64") == TRUE;
    return {REAL_RO(values), is_int64 ? prism::ValueType::kInt64 : prism::ValueType::kDouble, cols};
  }
  return {TYPEOF(values) == LGLSXP ? LOGICAL_RO(values) : INTEGER_RO(values),
          prism::ValueType::kInt32, cols};
}

prism::Selection selection(SEXP positions, SEXP size) {
  return {Rf_isNull(positions) == TRUE ? nullptr : INTEGER_RO(positions), Rcpp::as<Index>(size)};
}

std::unique_ptr<prism::Storage> dense_storage(const Rcpp::List& input) {
  SEXP values = input["values"];
  const auto height = Rcpp::as<Index>(input["height"]);
  const bool transposed = Rcpp::as<bool>(input["transposed"]);
  std::vector<prism::ColumnGroup> groups;
  if (TYPEOF(values) == VECSXP) {
    for (Index j = 0; j < Rf_xlength(values); ++j) {
      groups.push_back(column_group(VECTOR_ELT(values, j), height));
    }
  } else {
    groups.push_back(column_group(values, height));
  }
  const prism::Selection observations = selection(input["observations"], input["n"]);
  const prism::Selection variables = selection(input["variables"], input["p"]);
  return std::make_unique<prism::DenseStorage>(
      groups, height, transposed ? variables : observations, transposed ? observations : variables,
      Rcpp::as<bool>(input["complete"]), transposed);
}

std::unique_ptr<prism::Storage> sparse_storage(const Rcpp::List& input) {
  SEXP matrix = input["values"];
  const auto slot = [matrix](const char* name) { return R_do_slot(matrix, Rf_install(name)); };
  // Compressed rows are the compressed columns of the transpose.
  const bool by_rows = Rf_inherits(matrix, "dgRMatrix") == TRUE;
  const int* dim = INTEGER_RO(slot("Dim"));
  return std::make_unique<prism::SparseStorage>(
      prism::SparseSlots{INTEGER_RO(slot("p")), INTEGER_RO(slot(by_rows ? "j" : "i")),
                         REAL_RO(slot("x"))},
      dim[by_rows ? 1 : 0], dim[by_rows ? 0 : 1], Rcpp::as<bool>(input["transposed"]) != by_rows);
}

}  // namespace

Rcpp::Function package_function(const char* name) {
  return Rcpp::Environment::namespace_env("prismpca")[name];
}

void run(const Rcpp::List& engine, const std::function<void(prism::Team&)>& work) {
  prism::use_kernel(*prism::available_kernels().at(Rcpp::as<int>(engine["kernel"]) - 1));
  const auto monitor = [&engine](const char* stage, double done) {
    call_r([] {
      R_CheckUserInterrupt();
      return R_NilValue;
    });
    package_function("report_progress")(stage, done, static_cast<SEXP>(engine["frame"]));
  };
  try {
    prism::Team team(Rcpp::as<int>(engine["threads"]), monitor);
    work(team);
  } catch (const std::bad_alloc&) {
    package_function("abort_allocation")();
  } catch (const prism::OverMemoryLimit& needed) {
    package_function("abort_growth")(needed.bytes);
  } catch (const std::runtime_error& error) {
    package_function("abort_solver")(error.what());
  }
}

Rcpp::NumericMatrix new_matrix(Index rows, Index cols) {
  constexpr double kWorthChecking = 1e7;
  if (prism::volume(rows, cols) > kWorthChecking) package_function("check_result_size")(rows, cols);
  Rcpp::NumericMatrix matrix(call_r(
      [&] { return Rf_allocMatrix(REALSXP, static_cast<int>(rows), static_cast<int>(cols)); }));
  prism::prefer_huge_pages(matrix.begin(), rows * cols);
  return matrix;
}

Rcpp::NumericVector new_vector(Index size) {
  Rcpp::NumericVector vector(call_r([&] { return Rf_allocVector(REALSXP, size); }));
  prism::prefer_huge_pages(vector.begin(), size);
  return vector;
}

Rcpp::NumericMatrix copy_matrix(const prism::ConstMatrixRef& values) {
  Rcpp::NumericMatrix copy = new_matrix(values.rows(), values.cols());
  map(copy) = values;
  return copy;
}

void set_dimnames(Rcpp::NumericMatrix& matrix, SEXP rows, SEXP cols) {
  if (rows != R_NilValue || cols != R_NilValue)
    matrix.attr("dimnames") = Rcpp::List::create(rows, cols);
}

prism::MatrixMap map(Rcpp::NumericMatrix& matrix) {
  return {matrix.begin(), matrix.nrow(), matrix.ncol()};
}

prism::VectorMap map(Rcpp::NumericVector& vector) { return {vector.begin(), vector.size()}; }

Eigen::Map<const prism::Matrix> read_only_map(SEXP matrix) {
  return {REAL_RO(matrix), Rf_nrows(matrix), Rf_ncols(matrix)};
}

const double* optional_doubles(SEXP vector) {
  return TYPEOF(vector) == REALSXP ? REAL_RO(vector) : nullptr;
}

std::unique_ptr<prism::Storage> storage_of(const Rcpp::List& input) {
  auto storage = Rcpp::as<bool>(input["sparse"]) ? sparse_storage(input) : dense_storage(input);
  SEXP fill = input["fill"];
  if (TYPEOF(fill) == VECSXP) {
    const Rcpp::List gaps(fill);
    storage->fill_with(
        {nullptr, REAL_RO(gaps["values"]), REAL_RO(gaps["starts"]), INTEGER_RO(gaps["rows"])});
  } else {
    storage->fill_with({optional_doubles(fill)});
  }
  return storage;
}

Standardized::Standardized(const Rcpp::List& input, const Rcpp::List& transform, double unit)
    : storage_(storage_of(input)) {
  const Index p = storage_->variables();
  const auto or_zeros = [&](const double* values) {
    if (values == nullptr && zeros_.size() == 0) zeros_.setZero(p);
    return values != nullptr ? values : zeros_.data();
  };
  factor_.setConstant(p, unit);
  if (const double* scale = optional_doubles(transform["scale"])) {
    factor_.array() /= prism::ConstVectorMap(scale, p).array();
  }
  const prism::Affine affine{or_zeros(optional_doubles(transform["center"])),
                             or_zeros(optional_doubles(transform["center_remainder"])),
                             factor_.data()};
  const double* spread = or_zeros(optional_doubles(transform["spread"]));
  const auto view = [&](const double* root_weights) -> std::unique_ptr<prism::Data> {
    const prism::Standardization standardization{affine, root_weights, spread};
    const auto* sparse = dynamic_cast<const prism::SparseStorage*>(storage_.get());
    if (sparse != nullptr) return std::make_unique<prism::SparseData>(*sparse, standardization);
    return std::make_unique<prism::Data>(*storage_, standardization);
  };
  unweighted_ = view(nullptr);
  if (const double* weights = optional_doubles(transform["weights"])) {
    root_weights_ = prism::ConstVectorMap(weights, storage_->observations()).cwiseSqrt();
    weighted_ = view(root_weights_.data());
  }
}

}  // namespace bridge
