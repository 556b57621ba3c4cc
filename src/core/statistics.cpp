// Sums of d = (x - shift) * unit give the mean and spread accurately if the shift is within a
// standard deviation of the mean and d^2 is in range. The first observations suggest such an
// origin, so one pass is usual; a variable whose origin proves poor is summed again from a better.

#include "statistics.h"

#include <cmath>
#include <limits>
#include <vector>

namespace prism {
namespace {

constexpr Index kPilotObservations = 32;
constexpr int kMaxAttempts = 8;

// Moves the origin if the sums taken from it cannot be trusted, and says whether it did.
bool improve(Origin& origin, const Sums& sums) {
  const bool squares_in_range = std::isnormal(sums.squares);
  const double typical =
      squares_in_range ? sums.squares / sums.magnitude : sums.magnitude / sums.weight;
  if (!(typical > 0 && std::isfinite(typical))) return false;
  const Origin old = origin;
  const double offset = sums.linear / sums.weight;
  if (typical < 1e-100 || typical > 1e100) {
    origin.unit = std::ldexp(1.0, std::min(std::ilogb(old.unit) - std::ilogb(typical), 1000));
  } else if (2 * offset * offset > sums.squares / sums.weight) {
    origin.shift += offset / old.unit;
  }
  return origin.shift != old.shift || origin.unit != old.unit;
}

void record(Index variable, Origin origin, const Sums& sums, double total_weight,
            const StatisticsRequest& request, const Statistics& out) {
  // The mean is shift + offset, with the rounding errors of the division and the sum kept.
  const double offset = sums.linear / sums.weight;
  const double division_error = std::fma(-offset, sums.weight, sums.linear) / sums.weight;
  const double step = offset / origin.unit;
  const double rough = origin.shift + step;
  const double taken = rough - origin.shift;
  const double error =
      (origin.shift - (rough - taken)) + (step - taken) + division_error / origin.unit;
  const double mean = rough + error;
  const double remainder = error - (mean - rough);

  const double squares = std::max(sums.squares - offset * sums.linear, 0.0);
  double spread = std::sqrt(squares / request.divisor) / origin.unit;
  if (request.about != nullptr) {
    const double distance = (mean - request.about[variable]) + remainder;
    spread = std::hypot(spread, distance * std::sqrt(total_weight / request.divisor));
  }
  if (out.observed != nullptr) out.observed[variable] = sums.weight;
  out.mean[variable] = mean;
  out.remainder[variable] = remainder;
  out.spread[variable] =
      std::isfinite(mean + spread) ? spread : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

double summarize(Team& team, const Storage& storage, const StatisticsRequest& request,
                 const Statistics& out) {
  const Index n = storage.observations();
  const Index group_size = storage.variables_per_sum();
  const Partition tasks(storage.variables(), std::max(group_size, (Index{1} << 17) / (n + 64)));
  const double work = volume(n + 64, storage.variables(), 16);
  std::atomic<Index> missing{0};

  team.begin("Centring", work);
  team.for_each(tasks.count(), work, [&](Index task, Team& alone) {
    std::vector<Origin> origins(group_size);
    std::vector<Sums> sums(group_size);
    for (Index first = tasks[task].first; first < tasks[task].end(); first += group_size) {
      const Range group{first, std::min(group_size, tasks[task].end() - first)};
      std::fill(origins.begin(), origins.end(), Origin{});
      storage.sum(group, std::min(n, kPilotObservations), nullptr, origins.data(), sums.data());
      bool again = n > kPilotObservations || request.weights != nullptr;
      for (Index v = 0; v < group.size; ++v) again = improve(origins[v], sums[v]) || again;
      for (int pass = 1; again; ++pass) {
        storage.sum(group, n, request.weights, origins.data(), sums.data());
        again = false;
        for (Index v = 0; v < group.size && pass < kMaxAttempts; ++v) {
          again = improve(origins[v], sums[v]) || again;
        }
      }
      for (Index v = 0; v < group.size; ++v) {
        record(first + v, origins[v], sums[v], static_cast<double>(n), request, out);
        if (sums[v].missing > 0) missing += static_cast<Index>(sums[v].missing);
      }
    }
    alone.checkpoint(volume(n + 64, tasks[task].size, 16));
  });
  return static_cast<double>(missing);
}

}  // namespace prism
