#ifndef PRISMPCA_CI_KERNEL_CHECK_H_
#define PRISMPCA_CI_KERNEL_CHECK_H_

#include "../../src/core/kernel.h"

// Compares each function of a kernel with its formula, passes the verdicts to `print`, and says
// whether all agree. It needs no library, so that it also runs without an operating system.
bool check_kernel(const prism::Kernel& kernel, void (*print)(const char* text));

#endif  // PRISMPCA_CI_KERNEL_CHECK_H_
