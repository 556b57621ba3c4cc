// Blocked Householder reduction (Dongarra, Hammarling and Sorensen). A reflector changes the rest
// of the matrix to A - v w' - w v', where p = tau A v and w = p - (tau / 2) (p'v) v. The changes
// of a panel of columns are held back and applied as one product.

#include <cmath>

#include "householder.h"
#include "kernel.h"
#include "product.h"
#include "tridiagonal.h"

namespace prism {
namespace {

constexpr Index kPanelWidth = 24;
constexpr Index kMaxSlabs = 8;
constexpr Index kSlabValues = 1 << 15;

// y = a x from the lower triangle, over slabs of columns of equal area.
void symmetric_times(Team& team, const ConstMatrixRef& a, const double* x, VectorRef y,
                     Matrix& partial) {
  const Index order = a.rows();
  Index slabs = 1;
  while (slabs < kMaxSlabs && slabs * kSlabValues < order * order / 2) slabs *= 2;
  const auto start = [&](Index slab) {
    const double rest = std::sqrt(static_cast<double>(slabs - slab) / static_cast<double>(slabs));
    return order - static_cast<Index>(rest * static_cast<double>(order));
  };
  team.for_each(slabs, volume(order, order, 4), [&](Index slab, Team&) {
    const Index first = start(slab);
    double* out = slab == 0 ? y.data() : partial.col(slab).data();
    std::fill_n(out, order - first, 0.0);
    kernel().add_symmetric(a.col(first).data() + first, a.outerStride(), order - first,
                           start(slab + 1) - first, x + first, out);
  });
  for (Index slab = 1; slab < slabs; ++slab) {
    y.tail(order - start(slab)) += partial.col(slab).head(order - start(slab));
  }
}

}  // namespace

Tridiagonal tridiagonalize(Team& team, Matrix& a, Vector& tau) {
  const Kernel& loops = kernel();
  const Index order = a.rows();
  const Index panel_width = std::min(kPanelWidth, order);
  Tridiagonal t{Vector(order), Vector::Zero(order)};
  tau.resize(order - 1);
  Matrix pairs(order, 2 * panel_width);    // v_0, w_0, v_1, w_1, ...
  Matrix swapped(order, 2 * panel_width);  // w_0, v_0, w_1, v_1, ...
  Matrix partial(order, kMaxSlabs);
  double dots[2 * kPanelWidth];
  double weights[2 * kPanelWidth];

  for (Index first = 0; first < order; first += panel_width) {
    const Index end = std::min(first + panel_width, order);
    for (Index j = first; j < end; ++j) {
      const Index held = 2 * (j - first);
      const Index rest = order - j - 1;
      for (Index i = 0; i < held; ++i) weights[i] = -pairs(j, i ^ 1);
      loops.add_columns(&pairs(j, 0), order, rest + 1, held, weights, &a(j, j));
      t.diagonal[j] = a(j, j);
      if (rest == 0) break;

      tau[j] = make_reflector(&a(j + 1, j), rest);
      t.off_diagonal[j] = a(j + 1, j);
      VectorMap v(&pairs(j + 1, held), rest);
      VectorMap w(&pairs(j + 1, held + 1), rest);
      v = a.col(j).tail(rest);
      v[0] = 1;
      symmetric_times(team, a.bottomRightCorner(rest, rest), v.data(), w, partial);
      loops.column_dots(&pairs(j + 1, 0), order, rest, held, v.data(), dots);
      for (Index i = 0; i < held; ++i) weights[i] = -dots[i ^ 1];
      loops.add_columns(&pairs(j + 1, 0), order, rest, held, weights, w.data());
      loops.column_dots(w.data(), 0, rest, 1, v.data(), dots);
      w = tau[j] * (w - (tau[j] / 2 * dots[0]) * v);
    }
    const Index rest = order - end;
    if (rest == 0) break;
    for (Index i = 0; i < pairs.cols(); ++i)
      swapped.col(i).tail(rest) = pairs.col(i ^ 1).tail(rest);
    subtract_lower_product(team, pairs.bottomRows(rest), Operand(swapped.bottomRows(rest)).t(),
                           a.bottomRightCorner(rest, rest));
  }
  return t;
}

}  // namespace prism
