// The register-tile product and its packing (see kernel_body.h).

#ifndef PRISMPCA_CORE_KERNEL_PRODUCT_H_
#define PRISMPCA_CORE_KERNEL_PRODUCT_H_

#include "kernel_vector.h"

namespace prism {
namespace {

constexpr Index kPanel = PRISM_PANEL;
constexpr Index kPanelVectors = kPanel / kLanes;
constexpr Index kTilePanels = PRISM_TILE_PANELS;
constexpr Index kTileRows = kTilePanels * kPanel;

// Fills one panel from values at x[row * row_stride + step * step_stride].
PRISM_INLINE void pack_panel(const double* x, Index row_stride, Index step_stride, Index rows,
                             Index depth, double* out) {
  for (Index step = 0; step < depth; ++step, x += step_stride, out += kPanel) {
    PRISM_UNROLL
    for (Index row = 0; row < kPanel; row += kLanes) {
      const double* from = x + row * row_stride;
      store(out + row,
            row_stride == 1 && rows == kPanel ? load(from) : gather(from, row_stride, rows - row));
    }
  }
}

PRISM_TARGET inline void pack_across(const double* x, Index stride, Index rows, Index depth,
                                     double* out) {
  Index step = 0;
  for (; step + kLanes <= depth; step += kLanes) {
    PRISM_UNROLL
    for (Index row = 0; row < kPanel; row += kLanes) {
      Vec square[kLanes];
      PRISM_UNROLL
      for (Index i = 0; i < kLanes; ++i) {
        square[i] = row + i < rows ? load(x + (row + i) * stride + step) : Vec{};
      }
      transpose(square);
      PRISM_UNROLL
      for (Index i = 0; i < kLanes; ++i) store(out + (step + i) * kPanel + row, square[i]);
    }
  }
  pack_panel(x + step, stride, 1, rows, depth - step, out + step * kPanel);
}

PRISM_TARGET inline void pack_along(const double* x, Index stride, Index rows, Index depth,
                                    double* out, Index panel_stride) {
  for (; rows >= kPanel; rows -= kPanel, x += kPanel, out += panel_stride) {
    pack_panel(x, 1, stride, kPanel, depth, out);
  }
  if (rows > 0) pack_panel(x, 1, stride, rows, depth, out);
}

// The tile of `Panels` panels of a, times one panel of b, that starts at (row, col).
template <Index Panels>
PRISM_TARGET void multiply_tile(const PackedProduct& product, Index row, Index col) {
  const Index rows = smaller(product.rows - row, kTileRows);
  if constexpr (Panels > 1) {
    if (rows <= (Panels - 1) * kPanel) return multiply_tile<Panels - 1>(product, row, col);
  }
  constexpr Index kVectors = Panels * kPanelVectors;
  const Index cols = smaller(product.cols - col, kPanel);
  const Index panel_stride = product.panel_stride;
  const Index c_stride = product.c_stride;
  const double* a = product.a + row / kPanel * panel_stride;
  const double* b = product.b + col / kPanel * panel_stride;
  double* c = product.c + row + col * c_stride;

  Vec sum[kPanel][kVectors];
  PRISM_UNROLL
  for (Index j = 0; j < kPanel; ++j) {
    PRISM_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      sum[j][v] = Vec{};
      __builtin_prefetch(c + j * c_stride + v * kLanes + kLanes - 1);
    }
  }
  const Index length = product.depth * kPanel;
  _Pragma("GCC unroll 4") for (Index at = 0; at < length; at += kPanel) {
    Vec left[kVectors];
    PRISM_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      left[v] = load(a + v / kPanelVectors * panel_stride + v % kPanelVectors * kLanes + at);
    }
    PRISM_UNROLL
    for (Index j = 0; j < kPanel; ++j) {
      PRISM_UNROLL
      for (Index v = 0; v < kVectors; ++v) sum[j][v] += left[v] * b[at + j];
    }
  }

  // A partial tile goes through a buffer, so that every element sees the same arithmetic.
  const bool whole = rows == Panels * kPanel && cols == kPanel;
  const bool accumulate = product.accumulate;
  const double alpha = product.alpha;
  double edge[kPanel * kTileRows];
  if (!whole && accumulate) {
    for (Index j = 0; j < kPanel; ++j) {
      for (Index i = 0; i < Panels * kPanel; ++i) {
        edge[i + j * kTileRows] = i < rows && j < cols ? c[i + j * c_stride] : 0;
      }
    }
  }
  double* out = whole ? c : edge;
  const Index out_stride = whole ? c_stride : kTileRows;
  PRISM_UNROLL
  for (Index j = 0; j < kPanel; ++j) {
    PRISM_UNROLL
    for (Index v = 0; v < kVectors; ++v) {
      double* to = out + j * out_stride + v * kLanes;
      store(to, (accumulate ? load(to) : Vec{}) + sum[j][v] * alpha);
    }
  }
  if (whole) return;
  for (Index j = 0; j < cols; ++j) {
    for (Index i = 0; i < rows; ++i) c[i + j * c_stride] = edge[i + j * kTileRows];
  }
}

PRISM_TARGET inline void multiply_packed(const PackedProduct& product) {
  for (Index col = 0; col < product.cols; col += kPanel) {
    const Index first = col > product.diagonal ? (col - product.diagonal) / kPanel * kPanel : 0;
    for (Index row = first; row < product.rows; row += kTileRows) {
      multiply_tile<kTilePanels>(product, row, col);
    }
  }
}

}  // namespace
}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_PRODUCT_H_
