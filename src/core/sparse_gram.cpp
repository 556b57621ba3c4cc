// Call the axis that is summed over the lines. With the scales folded in, line l is e_l - b_l a, so
//   G = sum(e_l e_l') - t a' - a t' + |b|^2 a a',  t = sum(b_l e_l).
// The first sum is taken a panel of lines at a time, and a column of G at a time (Gustavson).

#include "sparse_gram.h"

#include <numeric>
#include <utility>

#include "product.h"

namespace prism {
namespace {

constexpr Index kRunLength = 160;

struct Entry {
  std::int32_t line;  // counted from the start of the panel
  std::int32_t index;
  double value;
};

std::vector<Entry> panel_entries(const SparseForm& form, bool of_columns, Range lines) {
  const SparseStorage& storage = form.storage();
  const Range rows = of_columns ? lines : Range{0, storage.rows()};
  const Range cols = of_columns ? Range{0, storage.cols()} : lines;
  std::vector<Entry> entries;
  SparseForm::Buffers buffers;
  for (Index col = cols.first; col < cols.end(); ++col) {
    const SparseRun run = form.run(col, rows, storage.positions(col, rows), buffers);
    for (Index i = 0; i < run.size; ++i) {
      const Index row = run.rows[i];
      entries.push_back({static_cast<std::int32_t>((of_columns ? row : col) - lines.first),
                         static_cast<std::int32_t>(of_columns ? col : row),
                         run.values[i] * form.cols().scale[col] * form.rows().scale[row]});
    }
  }
  return entries;
}

// Where each key's entries start once they are sorted by it, and then the end.
std::vector<Index> bucket_starts(const std::vector<Entry>& entries, std::int32_t Entry::*key,
                                 Index keys) {
  std::vector<Index> starts(keys + 1);
  for (const Entry& entry : entries) ++starts[entry.*key + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

// Adds a panel to the lower triangle of `gram` and to t.
void add_panel(Team& team, std::vector<Entry> entries, const double* b, Index lines, MatrixRef gram,
               VectorRef t) {
  const Index order = gram.rows();
  const std::vector<Index> index_starts = bucket_starts(entries, &Entry::index, order);
  const std::vector<Index> line_starts = bucket_starts(entries, &Entry::line, lines);
  std::vector<Entry> by_index(entries.size());
  std::vector<Index> next = index_starts;
  for (const Entry& entry : entries) by_index[next[entry.index]++] = entry;
  // Sorted again by line, the entries after one in its line are those below it in G's column.
  std::vector<Index> place(entries.size());
  next = line_starts;
  for (std::size_t i = 0; i < by_index.size(); ++i) {
    place[i] = next[by_index[i].line]++;
    entries[place[i]] = by_index[i];
  }

  const Partition groups(order, 32);
  const auto stored = static_cast<Index>(entries.size());
  team.for_each(groups.count(), volume(stored, stored / lines + 1, 16), [&](Index group, Team&) {
    // Column j of the sum, and then its part of t. Repeated values round the same way, so a long
    // sum is taken in short runs, which are added with Kahan's compensation.
    Vector run = Vector::Zero(order + 1);
    Vector sum(order + 1);
    Vector lost(order + 1);
    for (Index j = groups[group].first; j < groups[group].end(); ++j) {
      const Index first = index_starts[j];
      const Partition runs(index_starts[j + 1] - first, kRunLength);
      sum.tail(order + 1 - j).setZero();
      lost.tail(order + 1 - j).setZero();
      for (Index r = 0; r < runs.count(); ++r) {
        for (Index i = first + runs[r].first; i < first + runs[r].end(); ++i) {
          const Entry entry = by_index[i];
          run[order] += entry.value * b[entry.line];
          for (Index at = place[i], end = line_starts[entry.line + 1]; at < end; ++at) {
            run[entries[at].index] += entry.value * entries[at].value;
          }
        }
        for (Index i = j; i <= order; ++i) {
          const double term = std::exchange(run[i], 0) - lost[i];
          const double next = sum[i] + term;
          lost[i] = (next - sum[i]) - term;
          sum[i] = next;
        }
      }
      gram.col(j).tail(order - j) += sum.segment(j, order - j);
      t[j] += sum[order];
    }
  });
}

}  // namespace

void sparse_gram(Team& team, const SparseForm& form, bool of_columns, MatrixRef out) {
  const SparseForm::Axis& across = of_columns ? form.cols() : form.rows();
  const SparseForm::Axis& down = of_columns ? form.rows() : form.cols();
  const Vector a = across.scale.cwiseProduct(across.offset);
  const Vector b = down.scale.cwiseProduct(down.offset);
  const Index order = a.size();
  // About 256 entries for each column of G.
  const Partition panels(b.size(),
                         static_cast<Index>(volume(b.size(), order, 256) /
                                            static_cast<double>(form.storage().stored() + 1)));
  const auto add = [&](Team& by, Index panel, MatrixRef gram, VectorRef t) {
    const Range lines = panels[panel];
    add_panel(by, panel_entries(form, of_columns, lines), &b[lines.first], lines.size, gram, t);
    by.checkpoint(volume(lines.size, order, order) / 2);
  };

  Vector t = Vector::Zero(order);
  out.setZero();
  if (order > 1024) {
    for (Index panel = 0; panel < panels.count(); ++panel) add(team, panel, out, t);
  } else {
    // A small G leaves most of the time in sorting, so each thread takes whole panels.
    const Partition chunks(panels.count(), std::max<Index>(panels.count() / 32, 1));
    team.reduce(
        chunks.count(), sparse_gram_cost(form.storage(), of_columns),
        [&](Index chunk, Team& alone) {
          Matrix sums = Matrix::Zero(order, order + 1);
          for (Index panel = chunks[chunk].first; panel < chunks[chunk].end(); ++panel) {
            add(alone, panel, sums.leftCols(order), sums.col(order));
          }
          return sums;
        },
        [&](const Matrix& sums, Team&) {
          out += sums.leftCols(order);
          t += sums.col(order);
        });
  }
  t -= kernel().sums(b.data(), nullptr, b.size(), 0, 1).squares / 2 * a;
  for (Index j = 0; j < order; ++j) {
    out.col(j).tail(order - j) -= t.tail(order - j) * a[j] + a.tail(order - j) * t[j];
  }
  mirror_lower(team, out);
}

double sparse_gram_cost(const SparseStorage& storage, bool of_columns) {
  const auto stored = static_cast<double>(storage.stored());
  const auto lines = static_cast<double>(of_columns ? storage.rows() : storage.cols());
  return stored * (500 + 12 * stored / lines);
}

}  // namespace prism
