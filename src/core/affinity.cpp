#include "affinity.h"

#include <cmath>
#include <limits>
#include <utility>

namespace prism {
namespace {

// Distances that agree this closely differ only by rounding.
constexpr double kTie = 1e-10;
// Lighter edges move nothing, and their products would be slow subnormal numbers.
constexpr double kLightest = 1e-12;

}  // namespace

// Newton's method on log(beta), kept within a bracket. With e = beta (d - d_0) and S = sum exp(-e),
// the entropy is log S + mean(e), and its slope is -variance(e).
void calibrate(const double* squared_distances, Index count, double perplexity, double* p) {
  const double* d = squared_distances;
  const Index ties = std::upper_bound(d, d + count, d[0] * (1 + kTie)) - d;
  if (static_cast<double>(ties) >= perplexity || ties == count) {
    for (Index j = 0; j < count; ++j) p[j] = j < ties ? 1 / static_cast<double>(ties) : 0;
    return;
  }
  const double unit = d[std::min(static_cast<Index>(perplexity), count - 1)] - d[0];
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  double log_beta = 1;
  double sum = 0;
  for (int step = 0; step < 200; ++step) {
    const double beta = std::exp(log_beta);
    double first = 0;
    double second = 0;
    sum = 0;
    for (Index j = 0; j < count; ++j) {
      const double e = j < ties ? 0 : std::min(beta * ((d[j] - d[0]) / unit), 200.0);
      p[j] = std::exp(-e);
      sum += p[j];
      first += p[j] * e;
      second += p[j] * e * e;
    }
    const double mean = first / sum;
    const double excess = std::log(sum / perplexity) + mean;
    if (std::abs(excess) < 1e-6) break;
    (excess > 0 ? low : high) = log_beta;
    log_beta += std::clamp(excess / std::max(second / sum - mean * mean, 1e-300), -3.0, 3.0);
    if (log_beta <= low || log_beta >= high) log_beta = (low + high) / 2;
  }
  for (Index j = 0; j < count; ++j) p[j] /= sum;
}

Affinities::Affinities(Team& team, Neighbours neighbours, double perplexity)
    : rows_(neighbours.queries()) {
  const Index n = neighbours.queries();
  const Index count = neighbours.count;
  const Ids& ids = neighbours.ids;
  std::vector<double>& conditional = neighbours.squared_distances;
  const Partition tasks(n, 256);
  const double work = volume(n, count, 500);
  team.begin("Weighing neighbours");
  team.for_each(tasks.count(), work, [&](Index task, Team& alone) {
    double* p = alone.scratch(count);
    for (Index i = tasks[task].first; i < tasks[task].end(); ++i) {
      calibrate(&conditional[i * count], count, perplexity, p);
      std::copy_n(p, count, &conditional[i * count]);
    }
  });

  // Each row has room for its own edges, then for those that arrive, which come in order.
  std::vector<Index> arrivals(n);
  for (const std::int32_t id : ids) ++arrivals[id];
  Index room = 0;
  for (Index i = 0; i < n; ++i) {
    rows_[i] = {room, count};
    room += count + arrivals[i];
  }
  ends_.resize(room + kEdgesAhead);
  weights_.resize(room + kEdgesAhead);
  for (Index i = 0; i < n; ++i) {
    if (i % 1024 == 0) team.checkpoint();
    for (Index edge = i * count; edge < (i + 1) * count; ++edge) {
      Range& row = rows_[ids[edge]];
      ends_[row.end()] = static_cast<std::int32_t>(i);
      weights_[row.end()] = static_cast<float>(conditional[edge]);
      ++row.size;
    }
  }

  // The two lists merge in place, since writing never overtakes reading.
  team.for_each(tasks.count(), work, [&](Index task, Team&) {
    std::vector<std::pair<std::int32_t, double>> own(count);
    for (Index i = tasks[task].first; i < tasks[task].end(); ++i) {
      for (Index j = 0; j < count; ++j) own[j] = {ids[i * count + j], conditional[i * count + j]};
      std::sort(own.begin(), own.end(),
                [](const auto& a, const auto& b) { return a.first < b.first; });
      Range& row = rows_[i];
      Index written = row.first;
      for (Index j = 0, read = row.first + count; j < count || read < row.end();) {
        const Index mine = j < count ? own[j].first : n;
        const Index theirs = read < row.end() ? ends_[read] : n;
        double weight = 0;
        if (mine <= theirs) weight += own[j++].second / 2;
        if (theirs <= mine) weight += weights_[read++] / 2;
        if (weight < kLightest) continue;
        ends_[written] = static_cast<std::int32_t>(std::min(mine, theirs));
        weights_[written++] = static_cast<float>(weight);
      }
      row.size = written - row.first;
    }
  });
}

void Affinities::renumber(Team& team, const Ids& order) {
  const auto n = static_cast<Index>(order.size());
  Ids numbers(n);
  std::vector<Range> rows(n);
  Index room = 0;
  for (Index i = 0; i < n; ++i) {
    numbers[order[i]] = static_cast<std::int32_t>(i);
    rows[i] = {room, rows_[order[i]].size};
    room += rows[i].size;
  }
  const Partition tasks(n, 1024);
  const auto rearrange = [&](auto& values, const auto& change) {
    std::decay_t<decltype(values)> result(room + kEdgesAhead);
    team.for_each(tasks.count(), 10.0 * room, [&](Index task, Team&) {
      for (Index i = tasks[task].first; i < tasks[task].end(); ++i) {
        const auto* from = &values[rows_[order[i]].first];
        std::transform(from, from + rows[i].size, &result[rows[i].first], change);
      }
    });
    values = std::move(result);
  };
  rearrange(ends_, [&](std::int32_t end) { return numbers[end]; });
  rearrange(weights_, [](float weight) { return weight; });
  rows_ = std::move(rows);
}

}  // namespace prism
