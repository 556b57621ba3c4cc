// Checks every kernel that this processor runs.

#include <cstdio>

#include "check.h"

int main() {
  int wrong = 0;
  for (const prism::Kernel* kernel : prism::available_kernels()) {
    if (!check_kernel(*kernel, [](const char* text) { std::fputs(text, stdout); })) ++wrong;
  }
  return wrong;
}
