// Both orientations walk down the stored columns, a group of columns and a panel of rows at a time.
// Panels are long enough to stream, and short enough for their part of the vectors to stay in
// cache.

#include "narrow_product.h"

#include <vector>

#include "kernel.h"
#include "product.h"

namespace prism {
namespace {

constexpr Index kTasks = 16;

Partition panels_of(Index rows, Index width) {
  constexpr Index kPanelValues = 24576;
  return {rows, kPanelValues / std::max<Index>(width, 4), 16};
}

// Calls apply(product, group) for each group of the columns of `stored`, with the columns set. A
// last group is made up by repeating a column.
template <typename Apply>
void for_each_group(Team& alone, const Operand& stored, const Apply& apply) {
  NarrowProduct product{};
  product.rows = stored.rows();
  AlignedMatrix buffer(stored.rows(), kNarrowGroup);
  const Index last = stored.cols() - 1;
  RawColumn columns[kNarrowGroup];
  for (Index c = 0; c < kNarrowGroup; ++c) columns[c] = stored.column(std::min(c, last));
  for (Index first = 0; first <= last; first += kNarrowGroup) {
    const Range group{first, std::min(kNarrowGroup, stored.cols() - first)};
    product.integers = columns[0].integers;
    bool in_place = true;
    for (Index c = 0; c < kNarrowGroup; ++c) {
      in_place = in_place && columns[c].usable && columns[c].integers == product.integers;
      product.columns[c] = columns[c].data;
      columns[c] = stored.column(std::min(first + c + kNarrowGroup, last));
      product.upcoming[c] = columns[c].data;
    }
    if (!in_place) {
      stored.middle_cols(group).copy_to(buffer.map().leftCols(group.size));
      product.integers = false;
      for (Index c = 0; c < kNarrowGroup; ++c) {
        product.columns[c] = buffer.map().col(std::min(c, group.size - 1)).data();
      }
    }
    apply(product, group);
  }
  alone.checkpoint();
}

// c += group weights.
void add_weighted(NarrowProduct& product, const double* weights, MatrixRef c) {
  product.width = c.cols();
  product.in = weights;
  product.out = c.data();
  product.stride = c.outerStride();
  kernel().add_narrow(product);
}

// dots = group' b.
void find_dots(NarrowProduct& product, const ConstMatrixRef& b, double* dots) {
  product.width = b.cols();
  product.in = b.data();
  product.out = dots;
  product.stride = b.outerStride();
  kernel().dot_narrow(product);
}

// c += stored b.
void add_along(Team& alone, const Operand& stored, const ConstMatrixRef& b, MatrixRef c) {
  Eigen::Matrix<double, kNarrowGroup, Eigen::Dynamic> weights(kNarrowGroup, b.cols());
  for_each_group(alone, stored, [&](NarrowProduct& product, Range group) {
    if (group.size < kNarrowGroup) weights.setZero();
    weights.topRows(group.size) = b.middleRows(group.first, group.size);
    add_weighted(product, weights.data(), c);
  });
}

// c += stored' b.
void add_across(Team& alone, const Operand& stored, const ConstMatrixRef& b, MatrixRef c) {
  Eigen::Matrix<double, kNarrowGroup, Eigen::Dynamic> dots(kNarrowGroup, b.cols());
  for_each_group(alone, stored, [&](NarrowProduct& product, Range group) {
    find_dots(product, b, dots.data());
    c.middleRows(group.first, group.size) += dots.topRows(group.size);
  });
}

}  // namespace

void add_narrow_product(Team& team, const Operand& a, const ConstMatrixRef& b, MatrixRef c) {
  if (c.size() == 0 || a.cols() == 0) return;
  const bool along = a.column_major();
  const Operand stored = along ? a : a.t();
  const Partition panels = panels_of(stored.rows(), b.cols());
  const Index bands_wanted = ceil_div(kTasks, panels.count());
  const Partition bands(stored.cols(),
                        std::max(ceil_div(stored.cols(), bands_wanted), 16 * kNarrowGroup),
                        kNarrowGroup);
  // Each task sums into aligned memory of its own, which is merged in order for each part of c.
  const Partition& outputs = along ? panels : bands;
  const Partition& depths = along ? bands : panels;
  std::vector<std::atomic<Index>> merged(outputs.count());
  const double work = volume(a.rows(), a.cols(), b.cols() + 8);
  team.for_each(outputs.count() * depths.count(), work, [&](Index task, Team& alone) {
    const Range output = outputs[task % outputs.count()];
    const Index turn = task / outputs.count();
    const Range depth = depths[turn];
    const Operand block = a.middle_rows(output).middle_cols(depth);
    AlignedMatrix sum(output.size, b.cols());
    sum.map().setZero();
    AlignedMatrix vectors(depth.size, b.cols());
    vectors.map() = b.middleRows(depth.first, depth.size);
    if (along) {
      add_along(alone, block, vectors.map(), sum.map());
    } else {
      add_across(alone, block.t(), vectors.map(), sum.map());
    }
    alone.await(merged[task % outputs.count()], turn);
    c.middleRows(output.first, output.size) += sum.map();
    merged[task % outputs.count()] = turn + 1;
  });
}

Matrix narrow_product(Team& team, const Operand& a, const ConstMatrixRef& b) {
  Matrix c = Matrix::Zero(a.rows(), b.cols());
  add_narrow_product(team, a, b, c);
  return c;
}

void add_fastest_product(Team& team, const Operand& a, const ConstMatrixRef& b, MatrixRef c) {
  return b.cols() > kNarrowWidth ? add_product(team, a, b, c) : add_narrow_product(team, a, b, c);
}

void add_narrow_round_trip(Team& alone, const Operand& a, const ConstMatrixRef& b,
                           const Adjustment& adjust, MatrixRef c) {
  const Partition panels = panels_of(a.rows(), b.cols());
  Matrix dots(kNarrowGroup, b.cols());
  Matrix panel_dots(kNarrowGroup, b.cols());
  for_each_group(alone, a, [&](NarrowProduct& product, Range group) {
    const Index value_bytes = product.integers ? sizeof(std::int32_t) : sizeof(double);
    dots.setZero();
    for (Index p = 0; p < panels.count(); ++p) {
      NarrowProduct panel = product;
      panel.rows = panels[p].size;
      for (Index j = 0; j < kNarrowGroup; ++j) {
        // Each of the two products fetches half of the next group.
        const void* upcoming = j % 2 == 0 ? product.upcoming[j] : product.columns[j];
        panel.columns[j] =
            static_cast<const char*>(product.columns[j]) + panels[p].first * value_bytes;
        panel.upcoming[j] = static_cast<const char*>(upcoming) + panels[p].first * value_bytes;
      }
      find_dots(panel, b.middleRows(panels[p].first, panel.rows), panel_dots.data());
      dots += panel_dots;
    }
    for (Index j = 0; j < kNarrowGroup; j += 2) product.upcoming[j] = product.columns[j];
    dots.bottomRows(kNarrowGroup - group.size).setZero();
    adjust(group.first, dots.topRows(group.size));
    add_weighted(product, dots.data(), c);
  });
}

void add_narrow_mirrored(Team& alone, const Operand& a, const ConstMatrixRef& b, MatrixRef c) {
  const Partition panels = panels_of(a.rows(), 2 * b.cols());
  Eigen::Matrix<double, kNarrowGroup, Eigen::Dynamic> weights(kNarrowGroup, b.cols());
  Eigen::Matrix<double, kNarrowGroup, Eigen::Dynamic> dots(kNarrowGroup, b.cols());
  for (Index p = 0; p < panels.count(); ++p) {
    const Range rows = panels[p];
    for_each_group(alone, a.middle_rows(rows), [&](NarrowProduct& product, Range group) {
      // Each of the two products fetches half of the next group.
      NarrowProduct second = product;
      for (Index j = 0; j < kNarrowGroup; ++j) {
        (j % 2 == 0 ? second : product).upcoming[j] = product.columns[j];
      }
      find_dots(product, b.middleRows(rows.first, rows.size), dots.data());
      c.middleRows(group.first, group.size) += dots.topRows(group.size);
      if (group.size < kNarrowGroup) weights.setZero();
      weights.topRows(group.size) = b.middleRows(group.first, group.size);
      add_weighted(second, weights.data(), c.middleRows(rows.first, rows.size));
    });
  }
}

}  // namespace prism
