#include "product.h"

#include <cmath>
#include <vector>

#include "kernel.h"

namespace prism {
namespace {

// One packed panel of b stays in the first-level cache, kStripRows rows of a in the second, and a
// packed block of b in the third.
constexpr Index kStepDepth = 256;
constexpr Index kStripRows = 144;
constexpr Index kBlockCols = 1008;
constexpr Index kBlockRows = 2304;

enum class Shape { kFull, kLower, kCross };

// c (+)= alpha left right'.
struct Job {
  Operand left;
  Operand right;
  double alpha;
  bool accumulate;
  Shape shape;  // kCross is kLower with left and right the same
};

// One thread's share: all of `job`, which is on the diagonal unless its shape is kFull.
void multiply_block(Team& alone, const Job& job, MatrixRef c) {
  const Kernel& loops = kernel();
  const Partition steps(job.left.cols(), kStepDepth);
  const Partition strips(c.rows(), kStripRows, loops.tile_rows);
  // The extra cache line keeps panels from competing for the same cache sets.
  const Index panel_stride = round_up(steps.step() * loops.panel, 8) + 8;
  const Index right_size = ceil_div(c.cols(), loops.panel) * panel_stride;
  double* right = alone.scratch(right_size + strips.step() / loops.panel * panel_stride);

  for (Index s = 0; s < steps.count(); ++s) {
    job.right.middle_cols(steps[s]).pack(right, panel_stride);
    for (Index i = 0; i < strips.count(); ++i) {
      const Range strip = strips[i];
      double* left = right + right_size;
      if (job.shape == Shape::kCross) {
        left = right + strip.first / loops.panel * panel_stride;
      } else {
        job.left.middle_rows(strip).middle_cols(steps[s]).pack(left, panel_stride);
      }
      const bool full = job.shape == Shape::kFull;
      const Index cols = full ? c.cols() : strip.end();
      loops.multiply({left, right, panel_stride, strip.size, cols, steps[s].size, job.alpha,
                      job.accumulate || s > 0, full ? cols : strip.first, c.data() + strip.first,
                      c.outerStride()});
    }
    alone.checkpoint(volume(c.rows(), c.cols(), steps[s].size) /
                     (job.shape == Shape::kFull ? 1 : 2));
  }
}

// A long sum is cut into chunks, by shape alone. They give the threads work when the output is
// small, and summing in two levels slows the growth of rounding error. A chunk is deep enough for
// its partial result to be small beside the data that it reads.
Partition depth_chunks(Index rows, Index cols, Index depth) {
  const Index side = std::min<Index>(std::max(rows, cols), 512);
  const auto balanced = static_cast<Index>(std::sqrt(volume(depth, kStepDepth)));
  return {depth, std::max({8 * side, balanced, 8 * kStepDepth}), kStepDepth};
}

struct OutputBlock {
  Range rows;
  Range cols;
};

// About `wanted` blocks or more. How the output is cut has no effect on its values.
std::vector<OutputBlock> output_blocks(Index rows, Index cols, Shape shape, Index wanted) {
  const Index tile = kernel().tile_rows;
  std::vector<OutputBlock> blocks;
  if (shape != Shape::kFull) {
    Index cuts = ceil_div(rows, kBlockCols);
    while (cuts * (cuts + 1) / 2 < wanted) ++cuts;
    const Partition sides(rows, ceil_div(rows, cuts), tile);
    // The half-size diagonal blocks come last, to even out the threads' finish.
    for (Index offset = sides.count() - 1; offset >= 0; --offset) {
      for (Index j = 0; j + offset < sides.count(); ++j) {
        blocks.push_back({sides[j + offset], sides[j]});
      }
    }
    return blocks;
  }
  Index row_cuts = ceil_div(rows, kBlockRows);
  Index col_cuts = ceil_div(cols, kBlockCols);
  while (row_cuts * col_cuts < wanted) ++(rows * col_cuts >= cols * row_cuts ? row_cuts : col_cuts);
  const Partition row_parts(rows, ceil_div(rows, row_cuts), tile);
  const Partition col_parts(cols, ceil_div(cols, col_cuts), tile);
  for (Index i = 0; i < row_parts.count(); ++i) {
    for (Index j = 0; j < col_parts.count(); ++j) blocks.push_back({row_parts[i], col_parts[j]});
  }
  return blocks;
}

void run(Team& team, const Job& job, MatrixRef c) {
  const Index depth = job.left.cols();
  if (c.size() == 0) return;
  if (depth == 0) {
    if (!job.accumulate) c.setZero();
    return;
  }
  // Packing a value costs about as much as 16 multiply-adds.
  const double work = volume(c.rows() + 16, c.cols() + 16, depth);
  const int threads = team.threads_for(work);
  const Partition chunks = depth_chunks(c.rows(), c.cols(), depth);
  const Index wanted = threads == 1 ? 1 : ceil_div(Index{4} * threads, chunks.count());
  const std::vector<OutputBlock> blocks = output_blocks(c.rows(), c.cols(), job.shape, wanted);
  const auto block_count = static_cast<Index>(blocks.size());
  std::vector<std::atomic<Index>> chunks_merged(blocks.size());

  team.for_each(chunks.count() * block_count, work, [&](Index task, Team& alone) {
    const Index chunk = task / block_count;
    const auto [rows, cols] = blocks[task % block_count];
    std::atomic<Index>& turn = chunks_merged[task % block_count];
    const Job part{job.left.middle_rows(rows).middle_cols(chunks[chunk]),
                   job.right.middle_rows(cols).middle_cols(chunks[chunk]), job.alpha,
                   job.accumulate && chunk == 0,
                   rows.first == cols.first ? job.shape : Shape::kFull};
    MatrixRef out = c.block(rows.first, cols.first, rows.size, cols.size);
    if (chunk == 0) {
      multiply_block(alone, part, out);
    } else {
      Matrix partial(rows.size, cols.size);
      multiply_block(alone, part, partial);
      alone.await(turn, chunk);
      for (Index j = 0; j < cols.size; ++j) {
        const Index filled = part.shape == Shape::kFull ? rows.size : rows.size - j;
        out.col(j).tail(filled) += partial.col(j).tail(filled);
      }
    }
    turn = chunk + 1;
  });
}

}  // namespace

void multiply(Team& team, const Operand& a, const Operand& b, MatrixRef c) {
  run(team, {a, b.t(), 1, false, Shape::kFull}, c);
}

Matrix product(Team& team, const Operand& a, const Operand& b) {
  Matrix c = allocate(a.rows(), b.cols());
  multiply(team, a, b, c);
  return c;
}

void add_product(Team& team, const Operand& a, const Operand& b, MatrixRef c) {
  run(team, {a, b.t(), 1, true, Shape::kFull}, c);
}

void subtract_product(Team& team, const Operand& a, const Operand& b, MatrixRef c) {
  run(team, {a, b.t(), -1, true, Shape::kFull}, c);
}

void subtract_lower_product(Team& team, const Operand& a, const Operand& b, MatrixRef c) {
  run(team, {a, b.t(), -1, true, Shape::kLower}, c);
}

void add_cross_product(Team& team, const Operand& a, MatrixRef c) {
  run(team, {a.t(), a.t(), 1, true, Shape::kCross}, c);
}

void cross_product(Team& team, const Operand& a, MatrixRef c) {
  run(team, {a.t(), a.t(), 1, false, Shape::kCross}, c);
  mirror_lower(team, c);
}

void mirror_lower(Team& team, MatrixRef c) {
  const Partition bands(c.cols(), 32);
  team.for_each(bands.count(), volume(c.rows(), c.cols(), 8), [&](Index band, Team&) {
    const Range cols = bands[band];
    for (Index i = 0; i < cols.end(); ++i) {
      for (Index j = std::max(i + 1, cols.first); j < cols.end(); ++j) c(i, j) = c(j, i);
    }
  });
}

}  // namespace prism
