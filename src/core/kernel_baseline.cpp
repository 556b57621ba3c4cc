#include "kernel.h"

#define PRISM_TARGET
#define PRISM_LANES 2
#define PRISM_PANEL 4
#define PRISM_TILE_PANELS 1  // a 4 x 4 tile: SSE2 has 16 registers and no fused multiply-add
#include "kernel_body.h"

const prism::Kernel& prism::baseline_kernel() {
  static constexpr Kernel kKernel = make_kernel("baseline");
  return kKernel;
}
