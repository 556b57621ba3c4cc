// The passes of the direct solvers that reduce the data to square matrices, by blocks of rows.

#include "data.h"
#include "householder.h"
#include "product.h"

namespace prism {
namespace {

// Replaces the triangle `r`, which may have no rows, by that of [r; block].
void absorb(Team& team, const Operand& block, Matrix& r) {
  const Index order = block.cols();
  const Index height = r.rows() + block.rows();
  Matrix stacked = allocate(std::max(height, order), order);
  stacked.bottomRows(stacked.rows() - height).setZero();
  stacked.topRows(r.rows()) = r;
  block.copy_to(stacked.middleRows(r.rows(), block.rows()));
  factor_qr(team, stacked);
  r = stacked.topRows(order).triangularView<Eigen::Upper>();
}

}  // namespace

// R is built a block of rows at a time, as the triangle of [R; block] (TSQR: Demmel et al.).
Matrix Data::triangle(Team& team, Side side) const {
  const Operand a = along(side);
  const Index order = a.cols();
  const Partition blocks(a.rows(), std::max(6 * order, 32768 / order));
  const Partition chunks(blocks.count(), std::clamp<Index>(blocks.count() / 8, 4, 64));
  Matrix total(0, order);
  team.reduce(
      chunks.count(), volume(a.rows(), order, order + 16),
      [&](Index chunk, Team& alone) {
        Matrix r(0, order);
        for (Index b = chunks[chunk].first; b < chunks[chunk].end(); ++b) {
          absorb(alone, a.middle_rows(blocks[b]), r);
          alone.checkpoint();
        }
        return r;
      },
      [&](Matrix r, Team& alone) {
        if (total.rows() > 0) absorb(alone, total, r);
        total = std::move(r);
      });
  return total;
}

// C comes from A L or from A' (A F), whichever is narrower.
Projection Data::project(Team& team, Side side, const ConstMatrixRef& vectors, Split split) const {
  const Operand a = along(side);
  const Index order = vectors.cols();
  const Index small = split.small;
  const bool rotate_all = split.resolved < split.faint;
  const Index width = rotate_all ? order : small;
  const Index cross_rows = rotate_all ? split.resolved : order;
  const Partition blocks(a.rows(), std::max<Index>(1024, (Index{1} << 17) / order));
  const Index blocks_per_chunk = std::clamp<Index>(blocks.count() / 16, 1, 64);
  const Partition chunks(blocks.count(), order > 1024 ? blocks.count() : blocks_per_chunk);
  const double work = volume(a.rows(), order, width) + volume(a.rows(), cross_rows, split.faint) +
                      volume(a.rows(), small, small) / 2;
  team.begin("Refining small components", work);

  const auto zero = [&] {
    return Projection{Matrix::Zero(cross_rows, split.faint), Matrix::Zero(small, small)};
  };
  Projection total = zero();
  team.reduce(
      chunks.count(), work + volume(a.rows(), order, 32),
      [&](Index chunk, Team& alone) {
        Projection sum = zero();
        for (Index b = chunks[chunk].first; b < chunks[chunk].end(); ++b) {
          const Operand block = a.middle_rows(blocks[b]);
          const Matrix scores = product(alone, block, vectors.rightCols(width));
          const Operand other = rotate_all ? Operand(scores.leftCols(split.resolved)) : block;
          add_product(alone, other.t(), scores.rightCols(split.faint), sum.cross);
          add_cross_product(alone, scores.rightCols(small), sum.inner);
        }
        return sum;
      },
      [&](const Projection& sum, Team&) {
        total.cross += sum.cross;
        total.inner += sum.inner;
      });
  if (!rotate_all)
    total.cross = product(team, Operand(vectors.leftCols(split.resolved)).t(), total.cross);
  return total;
}

}  // namespace prism
