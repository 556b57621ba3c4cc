// The values are small whole numbers, so sums of products are exact in any order. Whole output
// buffers are compared, so a write past the end of a result is a failure too.

#include "check.h"

#include <cstddef>

namespace prism {
namespace {

// Around the multiples of every vector, tile and batch.
constexpr Index kSizes[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 23, 24, 25, 31, 33, 49};
constexpr Index kStride = 51;
constexpr Index kCapacity = 64 * kStride;
constexpr double kNaN = __builtin_nan("");

template <typename Value>
struct Buffer {
  Value at[kCapacity];

  // Pseudo-random values from -8 to 7, or from 0 to 15.
  explicit Buffer(std::uint32_t seed, int least = -8) {
    for (Value& value : at) {
      seed = seed * 1664525U + 1013904223U;
      value = static_cast<Value>(static_cast<int>(seed >> 28U) + least);
    }
  }
  operator Value*() { return at; }
};
using Doubles = Buffer<double>;
using Integers = Buffer<std::int32_t>;

bool close(double found, double wanted, double tolerance) {
  return found == wanted || (__builtin_isnan(found) != 0 && __builtin_isnan(wanted) != 0) ||
         __builtin_fabs(found - wanted) <= tolerance;
}

// What a function writes to, and what its formula says should be there. They start alike.
struct Output {
  Doubles found{9};
  Doubles wanted{9};

  bool right(double relative = 0) const {
    for (Index i = 0; i < kCapacity; ++i) {
      if (!close(found.at[i], wanted.at[i], relative * __builtin_fabs(wanted.at[i]))) return false;
    }
    return true;
  }
};

// Where PackedProduct keeps a value.
Index packed(const Kernel& kernel, Index row, Index step, Index panel_stride) {
  return row / kernel.panel * panel_stride + step * kernel.panel + row % kernel.panel;
}

bool pack_across(const Kernel& kernel, Index depth) {
  Doubles x(1);
  Output out;
  const Index rows = 1 + depth % kernel.panel;
  kernel.pack_across(x, kStride, rows, depth, out.found);
  for (Index i = 0; i < kernel.panel; ++i) {
    for (Index k = 0; k < depth; ++k) {
      out.wanted[packed(kernel, i, k, 0)] = i < rows ? x[i * kStride + k] : 0;
    }
  }
  return out.right();
}

bool pack_along(const Kernel& kernel, Index rows) {
  constexpr Index kDepth = 5;
  Doubles x(1);
  Output out;
  kernel.pack_along(x, kStride, rows, kDepth, out.found, kStride);
  for (Index i = 0; i < round_up(rows, kernel.panel); ++i) {
    for (Index k = 0; k < kDepth; ++k) {
      out.wanted[packed(kernel, i, k, kStride)] = i < rows ? x[i + k * kStride] : 0;
    }
  }
  return out.right();
}

bool multiply(const Kernel& kernel, Index rows) {
  constexpr Index kDepth = 6;
  Doubles a(1);
  Doubles b(2);
  Output out;
  for (const Index cols : kSizes) {
    const bool accumulate = cols % 3 != 0;
    kernel.multiply({a, b, kStride, rows, cols, kDepth, -2, accumulate, cols, out.found, kStride});
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < cols; ++j) {
        double& c = out.wanted[i + j * kStride];
        if (!accumulate) c = 0;
        for (Index k = 0; k < kDepth; ++k) {
          c -= 2 * a[packed(kernel, i, k, kStride)] * b[packed(kernel, j, k, kStride)];
        }
      }
    }
    if (!out.right()) return false;
  }
  return true;
}

template <typename Value, bool Dots>
bool narrow_of(const Kernel& kernel, Index rows) {
  constexpr Index kWidth = 7;
  Buffer<Value> x(1);
  Doubles in(2);
  Output out;
  NarrowProduct product{{}, {}, sizeof(Value) == 4, rows, kWidth, kStride, in, out.found};
  for (Index c = 0; c < kNarrowGroup; ++c) {
    product.columns[c] = product.upcoming[c] = x + c * kStride;
    for (Index j = 0; j < kWidth; ++j) {
      if (Dots) out.wanted[c + j * kNarrowGroup] = 0;
      for (Index i = 0; i < rows; ++i) {
        const Index by_column = c + j * kNarrowGroup;
        const Index by_row = i + j * kStride;
        out.wanted[Dots ? by_column : by_row] += x[i + c * kStride] * in[Dots ? by_row : by_column];
      }
    }
  }
  (Dots ? kernel.dot_narrow : kernel.add_narrow)(product);
  return out.right();
}

template <bool Dots>
bool narrow(const Kernel& kernel, Index rows) {
  return narrow_of<double, Dots>(kernel, rows) && narrow_of<std::int32_t, Dots>(kernel, rows);
}

template <bool Dots>
bool columns(const Kernel& kernel, Index rows) {
  constexpr Index kCols = 9;
  Doubles a(1);
  Doubles x(2);
  Output out;
  (Dots ? kernel.column_dots : kernel.add_columns)(a, kStride, rows, kCols, x, out.found);
  for (Index j = 0; j < kCols; ++j) {
    if (Dots) out.wanted[j] = 0;
    for (Index i = 0; i < rows; ++i)
      out.wanted[Dots ? j : i] += a[i + j * kStride] * x[Dots ? i : j];
  }
  return out.right();
}

bool add_symmetric(const Kernel& kernel, Index rows) {
  Doubles a(1);
  Doubles x(2);
  Output out;
  const Index cols = (rows + 1) / 2;
  kernel.add_symmetric(a, kStride, rows, cols, x, out.found);
  for (Index j = 0; j < cols; ++j) {
    for (Index i = j; i < rows; ++i) {
      out.wanted[i] += a[i + j * kStride] * x[j];
      if (i > j) out.wanted[j] += a[i + j * kStride] * x[i];
    }
  }
  return out.right();
}

// A sparse column whose rows are out of step with its positions.
struct SparseColumn {
  Integers rows{0};
  Doubles values{1};
  SparseRun run;

  explicit SparseColumn(Index size) : run{rows, values, size} {
    for (int i = 0; i < size; ++i) rows[i] = i + (i > 0 ? 1 : 0);
  }
};

// sum += the `width` values at each of the column's rows, times its value there.
void add_gathered(const SparseRun& run, const double* values, Index width, double* sum) {
  for (Index i = 0; i < run.size; ++i) {
    for (Index j = 0; j < width; ++j) sum[j] += run.values[i] * values[run.rows[i] * width + j];
  }
}

bool pole_sums(const Kernel& kernel, Index size) {
  Doubles poles(1, 0);
  Doubles weights(2, 0);
  const PoleSums found = kernel.pole_sums(poles, weights, size, -2, 0.5);
  PoleSums wanted{};
  for (Index i = 0; i < size; ++i) {
    wanted.value += weights[i] / (poles[i] + 1.5);
    wanted.slope += weights[i] / ((poles[i] + 1.5) * (poles[i] + 1.5));
  }
  return close(found.value, wanted.value, 1e-12) && close(found.slope, wanted.slope, 1e-12);
}

bool gather_lines(const Kernel& kernel, Index size) {
  const SparseColumn column(size);
  Doubles lines(2);
  Output out;
  kernel.gather_lines(column.run, column.run, lines, out.found);
  add_gathered(column.run, lines, kSparseWidth, out.wanted);
  return out.right();
}

bool scatter_line(const Kernel& kernel, Index size) {
  SparseColumn column(size);
  Doubles line(2);
  Output out;
  kernel.scatter_line(column.run, column.run, line, out.found);
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < kSparseWidth; ++j) {
      out.wanted[column.rows[i] * kSparseWidth + j] += column.values[i] * line[j];
    }
  }
  return out.right();
}

Doubles with_gaps() {
  Doubles x(1);
  for (Index i = 0; i < kCapacity; i += 3) x[i] = kNaN;
  return x;
}

bool replace_nan(const Kernel& kernel, Index size) {
  Doubles x = with_gaps();
  Doubles fill(2);
  Output out;
  for (const Index step : {0, 1}) {
    kernel.replace_nan(x, size, fill, step, out.found + step * kStride);
    for (Index i = 0; i < size; ++i) {
      out.wanted[i + step * kStride] = i % 3 == 0 ? fill[i * step] : x[i];
    }
  }
  return out.right();
}

bool widen(const Kernel& kernel, Index size) {
  Integers x(1);
  Output out;
  for (Index i = 0; i < size; ++i) {
    out.wanted[i] = i % 3 == 0 ? kNaN : x[i];
    if (i % 3 == 0) x[i] = INT32_MIN;
  }
  kernel.widen(x, size, out.found);
  return out.right();
}

template <bool Variable>
bool standardize(const Kernel& kernel, Index size) {
  Doubles x(1);
  Doubles weights(2);
  Doubles terms(3, 1);
  const Affine affine{terms, terms + kStride, terms + 2 * kStride};
  Output out;
  if (Variable) {
    kernel.standardize_variable(x, size, affine, weights, out.found);
    kernel.standardize_variable(x, size, affine, nullptr, out.found + kStride);
  } else {
    kernel.standardize_observation(x, size, affine, 3, out.found);
    kernel.standardize_observation(x, size, affine, 1, out.found + kStride);
  }
  for (Index i = 0; i < size; ++i) {
    const Index v = Variable ? 0 : i;
    out.wanted[i + kStride] = (x[i] - affine.shift[v] - affine.remainder[v]) * affine.factor[v];
    out.wanted[i] = out.wanted[i + kStride] * (Variable ? weights[i] : 3);
  }
  return out.right();
}

bool sums(const Kernel& kernel, Index size) {
  Doubles x = with_gaps();
  Doubles weights(2, 0);
  const Index length = size * size;
  for (const bool weighted : {false, true}) {
    Sums wanted;
    for (Index i = 0; i < length; ++i) {
      const double w = weighted ? weights[i] : 1;
      const double d = (x[i] - 3) / 2;
      wanted += i % 3 == 0 ? Sums{0, 0, 0, 0, 1} : Sums{w, w * d, w * d * d, w * __builtin_fabs(d)};
    }
    const Sums found = kernel.sums(x, weighted ? weights.at : nullptr, length, 3, 0.5);
    if (found.weight != wanted.weight || found.linear != wanted.linear ||
        found.squares != wanted.squares || found.magnitude != wanted.magnitude ||
        found.missing != wanted.missing) {
      return false;
    }
  }
  return true;
}

bool gather_strips(const Kernel& kernel, Index size) {
  const SparseColumn column(size);
  Doubles strips(2);
  Output out;
  kernel.gather_strips(column.run, strips, out.found);
  add_gathered(column.run, strips, kStripHeight, out.wanted);
  return out.right();
}

double power(double x, Index exponent) { return exponent == 0 ? 1 : x * power(x, exponent - 1); }

bool gaussian(const Kernel& kernel, Index size) {
  constexpr double kE = 2.718281828459045;
  Doubles u(1);
  Output out;
  kernel.gaussian(u, 23, 0, size, out.found);
  for (Index i = 0; i < size; ++i) {
    out.wanted[i] = 1 / power(kE, static_cast<Index>(u[i] + 23 - 2 * out.wanted[i]));
  }
  return out.right(1e-13);
}

bool polynomial(const Kernel& kernel, Index size) {
  constexpr double kBase = 2;
  constexpr double kV = 5;
  Doubles u(1);
  Output out;
  kernel.polynomial(u, kV, {3, kBase}, size, out.found);
  const auto k = [](double terms) { return power(kBase + terms, 3); };
  for (Index i = 0; i < size; ++i) {
    out.wanted[i] = k(u[i] + kV + out.wanted[i]) - k(u[i]) - k(kV) + k(0);
  }
  return out.right();
}

constexpr double kFloatError = 1e-4;

// w = 1 / (1 + |r|^2).
float closeness(Point r) { return 1 / (1 + squared_norm(r)); }

Point point_at(const float* values, Index step, int axes) {
  return Point{values[0], values[step], axes > 2 ? values[2 * step] : 0};
}

bool attract(const Kernel& kernel, Index size) {
  Buffer<float> places(1);
  Buffer<float> weights(2, 0);
  Integers ends(3, 0);
  for (const int axes : {2, 3}) {
    const Point target = point_at(weights, 1, axes);
    Point error = kernel.attract({ends, weights, size}, places, target, axes);
    for (Index i = 0; i < size; ++i) {
      const Point r = target - point_at(places + ends[i] * packed_width(axes), 1, axes);
      error -= weights[i] * closeness(r) * r;
    }
    if (!close(squared_norm(error), 0, kFloatError * kFloatError)) return false;
  }
  return true;
}

// The sources are the targets' own leaf, and a far pair of points that is given as a cluster.
bool repel(const Kernel& kernel, Index size) {
  Buffer<float> values(size);
  Leaf leaf{{}, std::min(size, kLeafSize)};
  __builtin_memcpy(leaf.places, values.at, sizeof(leaf.places));
  const std::int32_t first = 0;
  for (const int axes : {2, 3}) {
    const float depth = axes > 2 ? 1 : 0;
    const Point centre{20, -15, 10 * depth};
    const Point arm = Point{2, 1, -depth} / 2;
    const Cluster pair{centre, {2 * arm[0] * arm, 2 * arm[1] * arm, 2 * arm[2] * arm}, 2, 2};
    for (const Index near : {0, 1}) {
      Repulsion found{};
      kernel.repel(leaf, {&pair, &first, 1, &leaf, &first, near}, axes, found);
      const auto place = [&](Index i) { return point_at(values + i, kLeafSize, axes); };
      for (Index i = 0; i < leaf.size; ++i) {
        Point force{};
        float density = 0;
        for (Index j = -2; j < near * leaf.size; ++j) {
          const Point r = place(i) - (j >= 0 ? place(j) : j == -1 ? centre + arm : centre - arm);
          density += closeness(r);
          force += closeness(r) * closeness(r) * r;
        }
        const double limit = 4 * kFloatError;
        if (!close(found.density[i], density, limit * density) ||
            !close(squared_norm(found.force_on(i) - force), 0,
                   limit * limit * squared_norm(force))) {
          return false;
        }
      }
    }
  }
  return true;
}

bool find_below(const Kernel& kernel, Index size) {
  constexpr double kBar = -6;
  Doubles x(size);
  Integers found(2);
  const Index count = kernel.find_below(x, size, kBar, found);
  Index wanted = 0;
  for (Index i = 0; i < size; ++i) {
    if (x[i] < kBar && found[wanted++] != i) return false;
  }
  return count == wanted;
}

struct Check {
  const char* name;
  bool (*passes)(const Kernel& kernel, Index size);
};

constexpr Check kChecks[] = {
    {"pack_across", pack_across},
    {"pack_along", pack_along},
    {"multiply", multiply},
    {"add_narrow", narrow<false>},
    {"dot_narrow", narrow<true>},
    {"column_dots", columns<true>},
    {"add_columns", columns<false>},
    {"add_symmetric", add_symmetric},
    {"pole_sums", pole_sums},
    {"gather_lines", gather_lines},
    {"scatter_line", scatter_line},
    {"replace_nan", replace_nan},
    {"widen", widen},
    {"standardize_variable", standardize<true>},
    {"standardize_observation", standardize<false>},
    {"sums", sums},
    {"gather_strips", gather_strips},
    {"gaussian", gaussian},
    {"polynomial", polynomial},
    {"attract", attract},
    {"repel", repel},
    {"find_below", find_below},
};

static_assert(std::size(kChecks) ==
                  (sizeof(Kernel) - offsetof(Kernel, pack_across)) / sizeof(Kernel::pack_across),
              "Each function of Kernel needs a check.");

}  // namespace
}  // namespace prism

bool check_kernel(const prism::Kernel& kernel, void (*print)(const char* text)) {
  bool all = true;
  print(kernel.name);
  for (const prism::Check& check : prism::kChecks) {
    const auto passes = [&](prism::Index size) { return check.passes(kernel, size); };
    if (std::all_of(std::begin(prism::kSizes), std::end(prism::kSizes), passes)) continue;
    print(all ? " is wrong in " : ", ");
    print(check.name);
    all = false;
  }
  print(all ? " is right\n" : "\n");
  return all;
}
