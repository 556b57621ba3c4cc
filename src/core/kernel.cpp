#include "kernel.h"

namespace prism {
namespace {

std::vector<const Kernel*> detect_kernels() {
  std::vector<const Kernel*> found;
#ifdef PRISM_HAS_AVX_KERNELS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    if (__builtin_cpu_supports("avx512f")) found.push_back(&avx512_kernel());
    found.push_back(&avx2_kernel());
  }
#endif
  found.push_back(&baseline_kernel());
  return found;
}

const Kernel* active = &baseline_kernel();

}  // namespace

const std::vector<const Kernel*>& available_kernels() {
  static const std::vector<const Kernel*> kernels = detect_kernels();
  return kernels;
}

const Kernel& kernel() { return *active; }

void use_kernel(const Kernel& choice) { active = &choice; }

}  // namespace prism
