#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "selfplay/selfplay.hpp"

namespace kingmaker {

/// The threads of a run. They play, and between two evaluations they turn to any work
/// that their leader shares out. So that work never waits for a core, and no core is kept free for
/// it. The leader is the thread that made the pool, and only it calls the members.
class ThreadPool {
 public:
  /// As SelfPlay::work().
  using Play = std::function<bool(const Enough&)>;
  /// It should end soon after its argument is raised.
  using Task = std::function<void(const std::atomic<bool>& dismissed)>;

  /// The leader is one of the `threads`.
  ThreadPool(int threads, Play play);

  /// Calls `job` with each index below `count`, and returns when all are done.
  void share(int count, const std::function<void(int)>& job);
  void play_until(const Enough& done);
  /// Has another thread do `task`, or if there is none does it now. The last must have ended.
  void delegate(Task task);
  /// Tells idle threads that there are new games.
  void wake();
  /// Throws what any thread has thrown. share() and play_until() do so too.
  void check();
  /// The processor time that idle threads have spent in staying awake, since it was last asked.
  double take_spun_seconds() { return spun_seconds_.exchange(0); }

 private:
  /// Wakes threads that sleep until there is news, and costs next to nothing if none does.
  class Bell {
   public:
    uint64_t news() const { return news_; }
    void ring(int most_sleepers = INT32_MAX);
    /// Returns once it has rung since `seen`, or after `seconds`.
    void sleep(uint64_t seen, double seconds);

   private:
    std::mutex mutex_;
    std::condition_variable rung_;
    std::atomic<uint64_t> news_ = 0;
    std::atomic<int> sleepers_ = 0;
  };

  void serve();
  void lead_until(const Enough& done, bool soon);
  bool hears_soon(const Bell& bell, uint64_t seen);
  bool play(const Enough& enough);
  /// The index of a shared job that is now this thread's, or -1.
  int claim();
  void perform(int index);
  void attempt(const std::function<void()>& work);

  Play play_;
  bool spins_;
  std::atomic<double> spun_seconds_ = 0;
  const std::function<void(int)>* job_ = nullptr;
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  Task task_;
  std::atomic<bool> has_task_ = false;
  std::atomic<bool> dismissed_ = false;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
  std::mutex mutex_;
  Bell bell_;
  Bell leaders_bell_;
  std::vector<std::jthread> others_;  // last, so that they are joined first
};

}  // namespace kingmaker
