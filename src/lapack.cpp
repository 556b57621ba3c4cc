// The core's LAPACK calls, on the library that R uses.

#include "core/lapack.h"

#include <stdexcept>
#include <string>
#include <vector>

#define USE_FC_LEN_T
#include <R_ext/Lapack.h>

namespace prism::lapack {
namespace {

void check(int info, const char* routine) {
  if (info == 0) return;
  throw std::runtime_error(std::string("LAPACK's ") + routine + " failed with code " +
                           std::to_string(info) + ".");
}

}  // namespace

void tridiagonal_eigen(Index order, double* diagonal, double* off_diagonal, double* vectors,
                       Index stride) {
  const int n = static_cast<int>(order);
  const int leading = static_cast<int>(stride);
  std::vector<double> work(2 * order);
  int info = 0;
  F77_CALL(dsteqr)("I", &n, diagonal, off_diagonal, vectors, &leading, work.data(), &info FCONE);
  check(info, "dsteqr");
}

void square_svd(Index order, double* matrix, double* values) {
  const int n = static_cast<int>(order);
  std::vector<double> right(order * order);
  std::vector<int> integer_work(8 * order);
  const auto call = [&](double* work, int work_size) {
    double unused_left = 0;
    int info = 0;
    F77_CALL(dgesdd)
    ("O", &n, &n, matrix, &n, values, &unused_left, &n, right.data(), &n, work, &work_size,
     integer_work.data(), &info FCONE);
    check(info, "dgesdd");
  };
  double best_size = 0;
  call(&best_size, -1);
  std::vector<double> work(static_cast<std::size_t>(best_size));
  call(work.data(), static_cast<int>(work.size()));
}

}  // namespace prism::lapack
