#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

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

}  // namespace kingmaker
