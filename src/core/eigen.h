// Eigen, as a system header: otherwise GCC fills the install log with warnings about its SIMD
// types.

#ifndef PRISMPCA_CORE_EIGEN_H_
#define PRISMPCA_CORE_EIGEN_H_

#pragma GCC system_header

#include <Eigen/Cholesky>
#include <Eigen/Core>

#endif  // PRISMPCA_CORE_EIGEN_H_
