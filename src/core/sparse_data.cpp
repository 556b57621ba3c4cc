#include "sparse_data.h"

#include "sparse_gram.h"

namespace prism {
namespace {

constexpr Index kColumnGroups = 16;

// Panels are cut no finer than leaves runs long enough to repay starting them.
Partition row_panels(const SparseStorage& storage) {
  constexpr Index kPanelRows = 16384;
  constexpr Index kShortestRun = 128;
  const Index most = std::max<Index>(storage.stored() / (storage.cols() + 1) / kShortestRun, 1);
  return {storage.rows(), std::max(kPanelRows, ceil_div(storage.rows(), most))};
}

}  // namespace

// kSparseWidth vectors, with the values of each position in one cache line.
class SparseData::Lines {
 public:
  using Map = Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, kSparseWidth, Eigen::RowMajor>>;

  explicit Lines(Index size)
      : memory_(kSparseWidth, size), first_(memory_.map().data()), size_(size) {}

  double* at(Index i) const { return first_ + i * kSparseWidth; }
  Map map() const { return {first_, size_, kSparseWidth}; }

  // Takes up to kSparseWidth columns of `from`, starting at `first`; or gives them back.
  void load(const ConstMatrixRef& from, Index first) {
    const Index width = std::min(kSparseWidth, from.cols() - first);
    for (Index i = 0; i < size_; ++i) {
      for (Index j = 0; j < kSparseWidth; ++j) at(i)[j] = j < width ? from(i, first + j) : 0;
    }
  }
  void store(Team& team, MatrixRef to, Index first) const {
    const Index width = std::min(kSparseWidth, to.cols() - first);
    const Partition parts(size_, 512);
    team.for_each(parts.count(), volume(size_, 256), [&](Index part, Team&) {
      const auto [row, rows] = parts[part];
      to.block(row, first, rows, width) = map().block(row, 0, rows, width);
    });
  }

 private:
  AlignedMatrix memory_;
  double* first_;
  Index size_;
};

SparseData::SparseData(const SparseStorage& storage, const Standardization& standardization)
    : Data(storage, standardization),
      storage_(storage),
      form_(storage, standardization, SparseForm::kProductRatio),
      panels_(row_panels(storage)),
      panel_starts_((panels_.count() + 1) * storage.cols()) {
  const SparseSlots& slots = storage.slots();
  for (Index col = 0; col < cols(); ++col) {
    const std::int32_t* at = slots.rows + slots.starts[col];
    const std::int32_t* end = slots.rows + slots.starts[col + 1];
    for (Index panel = 0; panel <= panels_.count(); ++panel) {
      const Index first = panel * panels_.step();
      if (panel == panels_.count()) at = end;
      while (end - at > 16 && at[16] < first) at += 16;
      while (at < end && *at < first) ++at;
      panel_starts_[panel * cols() + col] = static_cast<std::int32_t>(at - slots.rows);
    }
  }
}

Range SparseData::column_group(Index group, Index groups) const {
  const std::int32_t* starts = storage_.slots().starts;
  const auto start = [&](Index g) {
    return g == groups
               ? cols()
               : std::lower_bound(starts, starts + cols(), storage_.stored() * g / groups) - starts;
  };
  return {start(group), start(group + 1) - start(group)};
}

template <typename Visit>
void SparseData::visit_panel(Index panel, Range cols, const Visit& visit) const {
  // Memory is fetched this many values ahead: within a run, and then from the start of the next.
  constexpr Index kAhead = 192;
  const SparseSlots& slots = storage_.slots();
  const std::int32_t* starts = panel_starts_.data() + panel * this->cols();
  const std::int32_t* ends = starts + this->cols();
  const auto from = [&](Index at) { return SparseRun{slots.rows + at, slots.values + at, 0}; };
  SparseForm::Buffers buffers;
  for (Index col = cols.first; col < cols.end(); ++col) {
    const Index next = std::min(col + 1, cols.end() - 1);
    const SparseRun run =
        form_.run(col, panels_[panel], {starts[col], ends[col] - starts[col]}, buffers);
    const Index head = std::max<Index>(run.size - kAhead, 0);
    if (head > 0) visit(col, SparseRun{run.rows, run.values, head}, from(starts[col] + kAhead));
    for (Index i = run.size; i < std::min<Index>(kAhead, ends[next] - starts[next]); i += 8) {
      __builtin_prefetch(slots.rows + starts[next] + i, 0, 2);
      __builtin_prefetch(slots.values + starts[next] + i, 0, 2);
    }
    visit(col, SparseRun{run.rows + head, run.values + head, run.size - head}, from(starts[next]));
  }
}

// A panel is a task. As far as the extra sums allow, it is cut by columns too, if there are few
// panels or if the sums are long enough for rounding to build up.
void SparseData::scatter(Team& team, const Lines& in, Lines& out) const {
  if (rows() == 0) return;
  const Kernel& loops = kernel();
  const Index wanted = std::max(ceil_div(8, panels_.count()), cols() / 4096);
  const Index cuts = std::clamp<Index>(storage_.stored() / (16 * rows()), 1, wanted);
  std::vector<std::atomic<Index>> cuts_merged(panels_.count());
  team.for_each(cuts * panels_.count(), gram_times_cost(kSparseWidth),
                [&](Index task, Team& alone) {
                  const Index cut = task / panels_.count();
                  const Index panel = task % panels_.count();
                  const Range part = panels_[panel];
                  // Only the panel's own lines are touched, so the rest of a partial sum takes no
                  // memory.
                  Lines partial(cut == 0 ? 0 : rows());
                  Lines& sum = cut == 0 ? out : partial;
                  sum.map().middleRows(part.first, part.size).setZero();
                  visit_panel(panel, column_group(cut, cuts),
                              [&](Index col, const SparseRun& run, const SparseRun& upcoming) {
                                loops.scatter_line(run, upcoming, in.at(col), sum.at(0));
                              });
                  alone.await(cuts_merged[panel], cut);
                  if (cut > 0)
                    out.map().middleRows(part.first, part.size) +=
                        sum.map().middleRows(part.first, part.size);
                  cuts_merged[panel] = cut + 1;
                });
}

void SparseData::gather(Team& team, const Lines& in, Lines& out) const {
  const Kernel& loops = kernel();
  team.for_each(kColumnGroups, gram_times_cost(kSparseWidth), [&](Index task, Team& alone) {
    const Range group = column_group(task, kColumnGroups);
    out.map().middleRows(group.first, group.size).setZero();
    for (Index panel = 0; panel < panels_.count(); ++panel) {
      visit_panel(panel, group, [&](Index col, const SparseRun& run, const SparseRun& upcoming) {
        loops.gather_lines(run, upcoming, in.at(0), out.at(col));
      });
      alone.checkpoint();
    }
  });
}

void SparseData::apply(Team& team, bool from_columns, Lines& in, Lines& out) const {
  form_.apply(team, from_columns, in.map(), out.map(),
              [&] { return from_columns ? scatter(team, in, out) : gather(team, in, out); });
}

void SparseData::times(Team& team, Side side, const ConstMatrixRef& v, MatrixRef out) const {
  Lines in(v.rows());
  Lines result(out.rows());
  for (Index first = 0; first < v.cols(); first += kSparseWidth) {
    in.load(v, first);
    apply(team, across_columns(side), in, result);
    result.store(team, out, first);
    team.checkpoint(volume(rows(), cols(), kSparseWidth));
  }
}

Matrix SparseData::gram_times(Team& team, Side side, const ConstMatrixRef& v,
                              Matrix* /*half*/) const {
  Lines short_side(v.rows());
  Lines long_side(size(opposite(side)));
  Matrix result(v.rows(), v.cols());
  for (Index first = 0; first < v.cols(); first += kSparseWidth) {
    short_side.load(v, first);
    apply(team, across_columns(side), short_side, long_side);
    apply(team, !across_columns(side), long_side, short_side);
    short_side.store(team, result, first);
  }
  return result;
}

void SparseData::gram(Team& team, Side side, MatrixRef out) const {
  if (Data::gram_cost(side) <= gram_cost(side)) return Data::gram(team, side, out);
  const SparseForm form(storage_, standardization(), SparseForm::kGramRatio);
  sparse_gram(team, form, across_columns(side), out);
}

double SparseData::gram_cost(Side side) const {
  return std::min(Data::gram_cost(side), sparse_gram_cost(storage_, across_columns(side)));
}

double SparseData::gram_times_cost(Index width) const {
  return volume(width, 8 * storage_.stored() + 40 * (rows() + cols()));
}

// Every cell is first counted as a zero, -offset, and each stored one then adds the difference:
//   (e - offset)^2 - offset^2 = e (e - 2 offset).
void SparseData::observation_squares(Team& team, VectorRef out) const {
  const bool by_column = storage_.variables_in_rows();
  const SparseForm::Axis& variables = form_.variables();
  const auto add = [&](Index col, const SparseRun& run, const SparseRun& /*upcoming*/) {
    for (Index i = 0; i < run.size; ++i) {
      const Index j = by_column ? run.rows[i] : col;
      const double value = run.values[i] * variables.scale[j];
      out[by_column ? col : run.rows[i]] +=
          value * (value - 2 * variables.offset[j] * variables.scale[j]);
    }
  };
  out.setConstant(variables.scale.cwiseProduct(variables.offset).squaredNorm());
  team.for_each(by_column ? kColumnGroups : panels_.count(), gram_times_cost(kSparseWidth),
                [&](Index task, Team&) {
                  if (!by_column) return visit_panel(task, {0, cols()}, add);
                  const Range group = column_group(task, kColumnGroups);
                  for (Index panel = 0; panel < panels_.count(); ++panel)
                    visit_panel(panel, group, add);
                });
  out.array() *= (by_column ? form_.cols() : form_.rows()).scale.array().square();
}

}  // namespace prism
