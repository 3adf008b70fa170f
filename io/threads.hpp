// Work on threads of its own, and how it is stopped.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "io/host.hpp"
#include "io/stopwatch.hpp"

namespace kingmaker {

/// Returns false if it was cancelled before the time was up.
inline bool sleep_unless(const std::stop_token& cancelled, double seconds) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, cancelled, std::chrono::duration<double>(seconds),
                                         [] { return false; });
  return !cancelled.stop_requested();
}

/// A flag for work that takes one. It is raised after some seconds, which may be infinite, or soon
/// after `sooner` returns true.
class Alarm {
 public:
  Alarm(double seconds, std::function<bool()> sooner)
      : watcher_([this, seconds, sooner = std::move(sooner)](const std::stop_token& cancelled) {
          constexpr double kLookSeconds = 0.005;
          for (const Stopwatch clock; clock.seconds() < seconds && !sooner();) {
            if (!sleep_unless(cancelled, kLookSeconds)) return;
          }
          raised_ = true;
        }) {}
  Alarm(double seconds, const std::atomic<bool>& stop)
      : Alarm(seconds, [&stop] { return stop.load(); }) {}

  const std::atomic<bool>& flag() const { return raised_; }

 private:
  std::atomic<bool> raised_ = false;
  std::jthread watcher_;
};

/// Runs `work` on so many threads, each in a TBB arena of its own with no other thread, so that a
/// worker may wait as long as it likes. Its argument is raised once `stop`, which may be null, has
/// been, or once a worker has thrown. That exception is passed on.
void run_workers(int count, const std::atomic<bool>* stop,
                 const std::function<void(const std::atomic<bool>&)>& work);

/// Does jobs one after another, on a thread of its own. After one has thrown, it drops the rest
/// until that has been passed on. Its destructor waits for them.
class Background {
 public:
  void post(std::function<void()> job);
  /// Waits for the jobs, and throws what one has thrown.
  void finish();
  /// Whether all are done. If so, it throws likewise.
  bool idle();

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::function<void()>> jobs_;  // the first is in progress
  std::exception_ptr error_;
  std::jthread thread_{[this](const std::stop_token& stop) { work(stop); }};
};

}  // namespace kingmaker
