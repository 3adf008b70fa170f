#pragma once

#include <functional>
#include <future>
#include <utility>

namespace kingmaker {

/// Does jobs one after another, beside the thread that posts them. After one has thrown, it does no
/// more until that has been passed on. Its destructor waits for them.
class Background {
 public:
  void post(std::function<void()> job) {
    last_ = std::async(std::launch::async,
                       [earlier = std::move(last_), job = std::move(job)]() mutable {
                         if (earlier.valid()) earlier.get();
                         job();
                       });
  }

  /// Waits for the jobs, and throws what one has thrown.
  void finish() {
    if (last_.valid()) last_.get();
  }

  /// Whether all are done. If so, it throws likewise.
  bool idle() {
    if (last_.valid() && last_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return false;
    finish();
    return true;
  }

 private:
  std::future<void> last_;
};

}  // namespace kingmaker
