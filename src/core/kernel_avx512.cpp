#include "kernel.h"

#ifdef PRISM_HAS_AVX_KERNELS

#define PRISM_TARGET __attribute__((target("avx512f,avx2,fma")))
#define PRISM_LANES 8
#define PRISM_PANEL 8
#define PRISM_TILE_PANELS 3  // a 24 x 8 tile: 24 of the 32 registers
#include "kernel_body.h"

const prism::Kernel& prism::avx512_kernel() {
  static constexpr Kernel kKernel = make_kernel("avx512");
  return kKernel;
}

#endif
