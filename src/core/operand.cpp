#include "operand.h"

#include "kernel.h"

namespace prism {
namespace {

// Views are read in pieces that stay in the first-level cache until they are packed.
constexpr Index kPieceRows = 256;
constexpr Index kPieceCols = 8;

using StridedMap = Eigen::Map<const Matrix, 0, Eigen::OuterStride<>>;

}  // namespace

Operand::Block Operand::fetch(Range rows, Range cols, double* buffer) const {
  rows.first += rows_.first;
  cols.first += cols_.first;
  if (view_ == nullptr) return {data_ + rows.first + cols.first * stride_, stride_};
  view_->read(rows, cols, buffer, rows.size);
  return {buffer, rows.size};
}

void Operand::copy_to(MatrixRef out) const {
  if (view_ != nullptr && !transposed_) {
    view_->read(rows_, cols_, out.data(), out.outerStride());
    return;
  }
  alignas(64) double buffer[kPieceRows * kPieceCols];
  for (Index col = 0; col < cols_.size; col += kPieceCols) {
    for (Index row = 0; row < rows_.size; row += kPieceRows) {
      const Index rows = std::min(kPieceRows, rows_.size - row);
      const Index cols = std::min(kPieceCols, cols_.size - col);
      const Block block = fetch({row, rows}, {col, cols}, buffer);
      const StridedMap piece(block.data, rows, cols, Eigen::OuterStride<>(block.stride));
      if (transposed_) {
        out.transpose().block(row, col, rows, cols) = piece;
      } else {
        out.block(row, col, rows, cols) = piece;
      }
    }
  }
}

void Operand::pack(double* out, Index panel_stride) const {
  const Kernel& loops = kernel();
  const Index width = transposed_ ? loops.panel : kPieceCols;
  alignas(64) double buffer[kPieceRows * kPieceCols];
  for (Index col = 0; col < cols_.size; col += width) {
    for (Index row = 0; row < rows_.size; row += kPieceRows) {
      const Index rows = std::min(kPieceRows, rows_.size - row);
      const Index cols = std::min(width, cols_.size - col);
      const Block block = fetch({row, rows}, {col, cols}, buffer);
      if (transposed_) {
        loops.pack_across(block.data, block.stride, cols, rows,
                          out + col / loops.panel * panel_stride + row * loops.panel);
      } else {
        loops.pack_along(block.data, block.stride, rows, cols,
                         out + row / loops.panel * panel_stride + col * loops.panel, panel_stride);
      }
    }
  }
}

}  // namespace prism
