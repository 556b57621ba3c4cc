// The vectorised loops, as a table of functions for one instruction set. They are written once, in
// kernel_body.h, and take only pointers and sizes, so no template crosses instruction sets.

#ifndef PRISMPCA_CORE_KERNEL_H_
#define PRISMPCA_CORE_KERNEL_H_

#include <cstdint>
#include <vector>

#include "index.h"
#include "map_forces.h"

// MinGW misaligns AVX values on the stack (GCC bug 54412), so Windows keeps to the baseline.
#if defined(__x86_64__) && !defined(_WIN32)
#define PRISM_HAS_AVX_KERNELS 1
#endif

namespace prism {

// c (+)= alpha a b', for operands packed in panels. A panel holds `Kernel::panel` rows of an
// operand, one depth step after another; panels are `panel_stride` apart.
struct PackedProduct {
  const double* a;
  const double* b;
  Index panel_stride;
  Index rows;
  Index cols;
  Index depth;
  double alpha;
  bool accumulate;
  // Tiles that lie wholly where col > row + diagonal are skipped.
  Index diagonal;
  double* c;
  Index c_stride;
};

// A narrow product takes this many columns at a time.
constexpr Index kNarrowGroup = 6;

// Columns x of doubles or of integers (none missing), and `width` vectors. Vectors as long as the
// columns are `stride` apart; those with a value per column are kNarrowGroup apart.
struct NarrowProduct {
  const void* columns[kNarrowGroup];
  const void* upcoming[kNarrowGroup];  // only prefetched
  bool integers;
  Index rows;
  Index width;
  Index stride;
  const double* in;
  double* out;
};

// Sparse loops take this many vectors at a time, as one cache line for each position.
constexpr Index kSparseWidth = 8;

// Stored values of one sparse column, and their rows.
struct SparseRun {
  const std::int32_t* rows;
  const double* values;
  Index size;
};

// Sums of d = (x - shift) * unit over the values that are not NaN.
struct Sums {
  double weight = 0;     // sum of w
  double linear = 0;     // sum of w d
  double squares = 0;    // sum of w d^2
  double magnitude = 0;  // sum of w |d|
  double missing = 0;    // count of NaN

  Sums& operator+=(const Sums& other) {
    weight += other.weight;
    linear += other.linear;
    squares += other.squares;
    magnitude += other.magnitude;
    missing += other.missing;
    return *this;
  }
};

// Sums of weight / gap and of weight / gap^2, for gap = (pole - origin) - offset.
struct PoleSums {
  double value;
  double slope;
};

// x -> ((x - shift) - remainder) * factor, for the variables from some position on.
struct Affine {
  const double* shift;
  const double* remainder;
  const double* factor;
};

// Strip loops take this many observations at a time, contiguous for each variable.
constexpr Index kStripHeight = 64;

// (gamma a'b + offset)^degree, for a = m + u and b = m + v, is a power of
//   base + u_term + v_term + gamma u'v,  base = gamma m'm + offset,  u_term = gamma m'u.
struct Power {
  int degree;
  double base;
};

struct Kernel {
  const char* name;
  Index panel;
  Index tile_rows;

  // Packs `rows` x `depth` values whose rows are contiguous (at most one panel), or whose depth
  // steps are. A last panel is padded with zeros.
  void (*pack_across)(const double* x, Index stride, Index rows, Index depth, double* out);
  void (*pack_along)(const double* x, Index stride, Index rows, Index depth, double* out,
                     Index panel_stride);
  void (*multiply)(const PackedProduct& product);

  // out += x in, and out = x' in.
  void (*add_narrow)(const NarrowProduct& product);
  void (*dot_narrow)(const NarrowProduct& product);

  // dots = a' x.
  void (*column_dots)(const double* a, Index stride, Index rows, Index cols, const double* x,
                      double* dots);
  // y += a x.
  void (*add_columns)(const double* a, Index stride, Index rows, Index cols, const double* x,
                      double* y);
  // y += s x, where s is symmetric and zero but for its first `cols` rows and columns, and `a`
  // holds its lower triangle.
  void (*add_symmetric)(const double* a, Index stride, Index rows, Index cols, const double* x,
                        double* y);
  PoleSums (*pole_sums)(const double* poles, const double* weights, Index size, double origin,
                        double offset);

  // sum += the lines of the run's rows, each times its value. `upcoming` is only prefetched.
  void (*gather_lines)(const SparseRun& run, SparseRun upcoming, const double* lines, double* sum);
  // Adds `line`, times each value, to the lines of the run's rows.
  void (*scatter_line)(const SparseRun& run, SparseRun upcoming, const double* line, double* lines);
  // sum += the strips of the run's rows, each times its value.
  void (*gather_strips)(const SparseRun& run, const double* strips, double* sum);

  // Each of `dots` becomes exp(2 dot - u_terms[i] - v_term) - less.
  void (*gaussian)(const double* u_terms, double v_term, double less, Index size, double* dots);
  // Each of `dots` becomes k(a, b) - k(a, m) - k(m, b) + k(m, m), for the polynomial k.
  void (*polynomial)(const double* u_terms, double v_term, Power power, Index size, double* dots);

  // The sum of weight w r over a point's edges, with `places` packed (see map_forces.h).
  Point (*attract)(const Edges& edges, const float* places, Point target, int axes);
  void (*repel)(const Leaf& targets, const Sources& sources, int axes, Repulsion& out);
  // Lists the positions of the values below `bar` in `found`, which has room for all; counts them.
  Index (*find_below)(const double* x, Index size, double bar, std::int32_t* found);

  // Replaces NaN by fill[i * fill_step], where `fill_step` is 0 or 1.
  void (*replace_nan)(const double* x, Index size, const double* fill, Index fill_step,
                      double* out);
  // R's missing integer becomes NaN.
  void (*widen)(const std::int32_t* x, Index size, double* out);
  // Many observations of one variable; `weights` may be null.
  void (*standardize_variable)(const double* x, Index size, const Affine& affine,
                               const double* weights, double* out);
  // One observation of many variables.
  void (*standardize_observation)(const double* x, Index size, const Affine& affine, double weight,
                                  double* out);
  // `weights` may be null.
  Sums (*sums)(const double* x, const double* weights, Index size, double shift, double unit);
};

// The kernels that this processor can run, fastest first.
const std::vector<const Kernel*>& available_kernels();

// The kernel in use. Change it only while no work is running.
const Kernel& kernel();
void use_kernel(const Kernel& choice);

const Kernel& baseline_kernel();
#ifdef PRISM_HAS_AVX_KERNELS
const Kernel& avx2_kernel();
const Kernel& avx512_kernel();
#endif

}  // namespace prism

#endif  // PRISMPCA_CORE_KERNEL_H_
