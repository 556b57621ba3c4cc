// Assembles one instruction set's kernel. The including file defines PRISM_TARGET (a function
// attribute), PRISM_LANES (doubles in a vector), PRISM_PANEL and PRISM_TILE_PANELS.

#ifndef PRISMPCA_CORE_KERNEL_BODY_H_
#define PRISMPCA_CORE_KERNEL_BODY_H_

#include "kernel_columns.h"
#include "kernel_map.h"
#include "kernel_narrow.h"
#include "kernel_product.h"
#include "kernel_similarity.h"
#include "kernel_sparse.h"
#include "kernel_strips.h"
#include "kernel_values.h"

namespace prism {
namespace {

constexpr Kernel make_kernel(const char* name) {
  return {name,
          kPanel,
          kTileRows,
          pack_across,
          pack_along,
          multiply_packed,
          add_narrow,
          dot_narrow,
          column_dots,
          add_columns,
          add_symmetric,
          pole_sums,
          gather_lines,
          scatter_line,
          gather_strips,
          gaussian,
          polynomial,
          attract,
          repel,
          find_below,
          replace_nan,
          widen,
          standardize_variable,
          standardize_observation,
          sums};
}

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_BODY_H_
