#include "team.h"

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <limits>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace prism {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kMonitorInterval{100};
// Idle threads spin this long before they sleep: the eigensolver's loops are microseconds apart.
constexpr std::chrono::milliseconds kSpinTime{2};
// Multiply-adds that repay starting a thread, and handing a loop to one that is running.
// ThreadSanitizer is shown every loop on several threads, however small the data.
#ifdef __SANITIZE_THREAD__
constexpr double kWorkToStart = 1;
constexpr double kWorkToShare = 1;
#else
constexpr double kWorkToStart = 2e6;
constexpr double kWorkToShare = 1e5;
#endif

// Unwinds a task after another has failed.
struct Cancelled {};

// One step of a wait that began at `start`.
void relax(Clock::time_point start) {
  const Clock::duration waited = Clock::now() - start;
  if (waited > kSpinTime) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  } else if (waited > std::chrono::microseconds(20)) {
    std::this_thread::yield();
  }
}

}  // namespace

class Team::Pool {
 public:
  Pool(int threads, Monitor monitor)
      : threads_(std::max(threads, 1)), monitor_(std::move(monitor)), starter_(this, true) {}

  ~Pool() {
    closing_ = true;
    announce();
    for (std::thread& worker : workers_) worker.join();
  }

  int threads_for(double work) const {
    const double running = std::min(work / kWorkToShare, static_cast<double>(workers_.size() + 1));
    const double worthwhile = std::max({1.0, running, work / kWorkToStart});
    return static_cast<int>(std::min<double>(threads_, worthwhile));
  }

  void run(Index count, int threads, const Task& task) {
    hire(threads - 1);
    Loop loop{task, count, threads};
    loop_ = &loop;
    announce();
    work_on(loop, starter_);
    loop_ = nullptr;
    for (const Clock::time_point start = Clock::now(); visitors_ > 0; relax(start)) {
      guarded([this] { checkpoint(0, true); });
    }
    if (cancelled_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  void begin(const char* stage, double work) {
    if (in_rounds_) return;
    stage_ = stage;
    stage_work_ = work;
    work_done_ = 0;
  }

  void begin_round(const char* stage, Index round, Index rounds) {
    stage_ = stage;
    stage_work_ = static_cast<double>(rounds);
    work_done_ = round;
    in_rounds_ = true;
  }

  void checkpoint(double work, bool on_starting_thread) {
    if (cancelled_) throw Cancelled();
    if (work > 0 && !in_rounds_)
      work_done_.fetch_add(static_cast<std::int64_t>(work), std::memory_order_relaxed);
    if (!on_starting_thread || !monitor_ || Clock::now() < next_report_) return;
    monitor_(stage_, stage_work_ > 0 ? std::min(1.0, static_cast<double>(work_done_) / stage_work_)
                                     : std::numeric_limits<double>::quiet_NaN());
    next_report_ = Clock::now() + kMonitorInterval;
  }

 private:
  struct Loop {
    const Task& task;
    Index count;
    int threads;
    std::atomic<Index> next{0};
  };

  // If the system has no more threads to give, those already running do the work.
  void hire(int workers) {
    while (static_cast<int>(workers_.size()) < workers) {
      const int rank = static_cast<int>(workers_.size()) + 1;
      try {
        workers_.emplace_back([this, rank] { serve(rank); });
      } catch (const std::system_error&) {
        threads_ = rank;
        return;
      }
    }
  }

  void announce() {
    ++announcements_;
    if (sleepers_ == 0) return;
    const std::lock_guard<std::mutex> lock(mutex_);
    wake_.notify_all();
  }

  void serve(int rank) {
    Team alone(this, false);
    for (std::uint64_t seen = 0;;) {
      const Clock::time_point start = Clock::now();
      while (announcements_ == seen && Clock::now() - start < kSpinTime) relax(start);
      if (announcements_ == seen) {
        std::unique_lock<std::mutex> lock(mutex_);
        ++sleepers_;
        wake_.wait(lock, [&] { return announcements_ != seen; });
        --sleepers_;
      }
      seen = announcements_;
      if (closing_) return;
      // run() does not return while there are visitors, so the loop read here stays alive.
      ++visitors_;
      Loop* loop = loop_;
      if (loop != nullptr && rank < loop->threads) work_on(*loop, alone);
      --visitors_;
    }
  }

  void work_on(Loop& loop, Team& alone) {
    guarded([&] {
      for (Index task = loop.next++; task < loop.count; task = loop.next++) {
        alone.checkpoint();
        loop.task(task, alone);
      }
    });
  }

  // Keeps the first failure for run() to rethrow.
  template <typename Body>
  void guarded(const Body& body) {
    try {
      body();
    } catch (...) {
      if (!cancelled_.exchange(true)) failure_ = std::current_exception();
    }
  }

  int threads_;
  Monitor monitor_;
  Team starter_;
  std::vector<std::thread> workers_;

  std::atomic<Loop*> loop_{nullptr};
  std::atomic<std::uint64_t> announcements_{0};
  std::atomic<int> visitors_{0};
  std::atomic<int> sleepers_{0};
  std::atomic<bool> closing_{false};
  std::mutex mutex_;
  std::condition_variable wake_;

  std::atomic<bool> cancelled_{false};
  std::exception_ptr failure_;

  const char* stage_ = "Working";
  double stage_work_ = 0;
  bool in_rounds_ = false;
  Clock::time_point next_report_ = Clock::now() + kMonitorInterval;
  std::atomic<std::int64_t> work_done_{0};
};

Team::Team(int threads, Monitor monitor)
    : owned_pool_(std::make_unique<Pool>(threads, std::move(monitor))),
      pool_(owned_pool_.get()),
      on_starting_thread_(true) {}

Team::Team(Pool* pool, bool on_starting_thread)
    : pool_(pool), on_starting_thread_(on_starting_thread) {}

Team::~Team() = default;

int Team::threads_for(double work) const { return owned_pool_ ? pool_->threads_for(work) : 1; }

void Team::for_each(Index count, double work, const Task& task) {
  const Index threads = std::min<Index>(count, threads_for(work));
  if (threads > 1) {
    pool_->run(count, static_cast<int>(threads), task);
    return;
  }
  for (Index i = 0; i < count; ++i) {
    if (i > 0) checkpoint();
    task(i, *this);
  }
}

void Team::await(const std::atomic<Index>& turn, Index mine) {
  for (const Clock::time_point start = Clock::now(); turn != mine; relax(start)) checkpoint();
}

void Team::begin(const char* stage, double work) {
  if (owned_pool_) pool_->begin(stage, work);
}

void Team::begin_round(const char* stage, Index round, Index rounds) {
  if (owned_pool_) pool_->begin_round(stage, round, rounds);
}

void Team::checkpoint(double work) { pool_->checkpoint(work, on_starting_thread_); }

double* Team::scratch(Index size) {
  constexpr std::size_t kAlignment = 64;
  if (size > scratch_size_ || !scratch_) {
    scratch_.reset();
    scratch_.reset(new double[size + kAlignment / sizeof(double)]);
    scratch_size_ = size;
  }
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(scratch_.get()) % kAlignment;
  return scratch_.get() + (kAlignment - offset) / sizeof(double);
}

}  // namespace prism
