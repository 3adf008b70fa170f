#include "io/threads.hpp"

#include <cmath>
#include <future>
#include <utility>
#include <vector>

namespace kingmaker {

void run_workers(int count, const std::atomic<bool>* stop,
                 const std::function<void(const std::atomic<bool>&)>& work) {
  std::atomic<bool> failed = false;
  const Alarm over(INFINITY, [&] { return failed || (stop != nullptr && *stop); });
  const auto alone = [&] {
    try {
      on_this_thread_only([&] { work(over.flag()); });
    } catch (...) {
      failed = true;
      throw;
    }
  };
  std::vector<std::future<void>> workers(count);
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, alone);
  for (std::future<void>& worker : workers) worker.get();
}

void Background::post(std::function<void()> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  changed_.notify_all();
}

void Background::finish() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return jobs_.empty(); });
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

bool Background::idle() {
  if (const std::scoped_lock lock(mutex_); !jobs_.empty()) return false;
  finish();
  return true;
}

void Background::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
    std::function<void()> job = std::move(jobs_.front());
    lock.unlock();
    try {
      if (!error_) job();
    } catch (...) {
      error_ = std::current_exception();
    }
    job = nullptr;
    lock.lock();
    jobs_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace kingmaker
