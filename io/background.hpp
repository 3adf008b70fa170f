#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace kingmaker {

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
