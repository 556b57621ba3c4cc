// The one parallel loop. Results never depend on the number of threads: wherever tasks are summed,
// the shape of the problem alone fixes the tasks, and they are merged in order.

#ifndef PRISMPCA_CORE_TEAM_H_
#define PRISMPCA_CORE_TEAM_H_

#include <atomic>
#include <functional>
#include <memory>
#include <utility>

#include "index.h"

namespace prism {

// Called on the starting thread about ten times a second with the current stage and the share of
// it that is done (NaN if unknown). It stops the work by throwing.
using Monitor = std::function<void(const char* stage, double done)>;

// The threads that a piece of work may use. They start on first need and are joined by the
// destructor, so none outlives a call and forking between calls is safe.
class Team {
 public:
  // `alone` is the team that the task must use for any nested work.
  using Task = std::function<void(Index task, Team& alone)>;

  explicit Team(int threads, Monitor monitor = {});
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  // How many threads are worth waking for `work` multiply-adds.
  int threads_for(double work) const;

  // Runs tasks 0 to count - 1, claimed in order. The first exception stops the rest and is
  // rethrown here.
  void for_each(Index count, double work, const Task& task);

  // Passes each `map(task, alone)` to `merge(result, alone)`, one at a time in task order.
  template <typename Map, typename Merge>
  void reduce(Index count, double work, const Map& map, const Merge& merge) {
    std::atomic<Index> turn{0};
    for_each(count, work, [&](Index task, Team& alone) {
      auto result = map(task, alone);
      alone.await(turn, task);
      merge(std::move(result), alone);
      turn.store(task + 1);
    });
  }

  // Waits until an earlier task has set `turn` to `mine`.
  void await(const std::atomic<Index>& turn, Index mine);

  // Names the stage that follows, and the work that its checkpoints will add up to (0 if unknown).
  void begin(const char* stage, double work = 0);

  // Likewise for work that repeats whole solvers. From now on, their own stages are not reported.
  void begin_round(const char* stage, Index round, Index rounds);

  // Records progress, and throws if the work has been stopped.
  void checkpoint(double work = 0);

  // This thread's 64-byte-aligned buffer, valid until the next call.
  double* scratch(Index size);

 private:
  class Pool;

  Team(Pool* pool, bool on_starting_thread);

  std::unique_ptr<Pool> owned_pool_;  // null in the one-thread teams that tasks receive
  Pool* pool_;
  bool on_starting_thread_;
  std::unique_ptr<double[]> scratch_;
  Index scratch_size_ = 0;
};

}  // namespace prism

#endif  // PRISMPCA_CORE_TEAM_H_
