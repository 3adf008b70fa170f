// The server's long work: how much may run at once, and how it is cancelled.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "web/api/request.hpp"

namespace kingmaker::web {

class Workload {
 public:
  /// Counts as running until its last copy is gone.
  using Slot = std::shared_ptr<void>;

  explicit Workload(int limit) : limit_(limit) {}

  /// Throws a Refusal at the limit.
  Slot admit();
  int running() const { return running_; }
  int limit() const { return limit_; }

 private:
  int limit_;
  std::atomic<int> running_ = 0;
};

/// A job on a thread of its own. Destroying this cancels it.
class RunningJob {
 public:
  RunningJob(Job job, Workload::Slot slot);
  RunningJob(const RunningJob&) = delete;
  RunningJob& operator=(const RunningJob&) = delete;
  ~RunningJob() { stop_ = true; }

  /// The lines reported since the last call, after waiting up to `seconds` for one. Nothing once
  /// the job has ended and all have been taken.
  std::optional<std::string> take(double seconds);

 private:
  void run(const Job& job);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string lines_;
  bool ended_ = false;
  std::atomic<bool> stop_ = false;
  std::jthread thread_;  // last, so that it is joined first
};

}  // namespace kingmaker::web
