#include "kernel.h"

#ifdef PRISM_HAS_AVX_KERNELS

#define PRISM_TARGET __attribute__((target("avx2,fma")))
#define PRISM_LANES 4
#define PRISM_PANEL 4
#define PRISM_TILE_PANELS 3  // a 12 x 4 tile: 12 of the 16 registers
#include "kernel_body.h"

const prism::Kernel& prism::avx2_kernel() {
  static constexpr Kernel kKernel = make_kernel("avx2");
  return kKernel;
}

#endif
