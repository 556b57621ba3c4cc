// A = Q R leaves the singular values and right vectors in the small R. R is built a block of rows
// at a time, as the triangle of [R; block], so A is never held whole (TSQR: Demmel et al.).

#include "householder.h"
#include "lapack.h"
#include "solvers.h"

namespace prism {
namespace {

// Replaces the triangle `r`, which may have no rows, by that of [r; block].
void absorb(Team& team, const Operand& block, Matrix& r) {
  const Index order = block.cols();
  Matrix stacked = allocate(r.rows() + block.rows(), order);
  stacked.topRows(r.rows()) = r;
  block.copy_to(stacked.bottomRows(block.rows()));
  factor_qr(team, stacked);
  r = stacked.topRows(order).triangularView<Eigen::Upper>();
}

Matrix triangle_of(Team& team, const Operand& a) {
  const Index order = a.cols();
  // Even blocks are over half this height, so each has at least `order` rows.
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

}  // namespace

Spectrum solve_svd(Team& team, const Data& data, const Request& request) {
  const Side side = data.shorter_side();
  const Index order = data.size(side);
  team.begin("Factoring");
  Spectrum spectrum{Method::kSvd, side, Vector(order),
                    triangle_of(team, data.along(side)).transpose(), 1};
  lapack::square_svd(order, spectrum.vectors.data(), spectrum.values.data());
  spectrum.values = spectrum.values.cwiseAbs2();
  spectrum.settle(request);
  return spectrum;
}

}  // namespace prism
