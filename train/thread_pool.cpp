#include "train/thread_pool.hpp"

#include <hwy/cache_control.h>

#include <utility>

#include "io/host.hpp"
#include "io/stopwatch.hpp"

namespace kingmaker {

ThreadPool::ThreadPool(int threads, Play play)
    : play_(std::move(play)), spins_(threads <= usable_cores()) {
  for (int other = 1; other < threads; ++other) {
    others_.emplace_back([this](const std::stop_token& stop) {
      const std::stop_callback dismiss(stop, [this] {
        dismissed_ = true;
        wake();
      });
      serve();
    });
  }
}

void ThreadPool::share(int count, const std::function<void(int)>& job) {
  if (count == 1) return job(0);
  job_ = &job;
  unfinished_ = count;
  unclaimed_ = count - 1;
  bell_.ring(count - 1);
  for (int index = count - 1; index >= 0; index = claim()) perform(index);
  lead_until([this] { return unfinished_ == 0; }, /*soon=*/true);
  check();
}

void ThreadPool::play_until(const Enough& done) {
  lead_until([&] { return failed_ || done(); }, /*soon=*/false);
  check();
}

void ThreadPool::delegate(Task task) {
  if (others_.empty()) return task(dismissed_);
  task_ = std::move(task);
  has_task_ = true;
  bell_.ring(1);
}

void ThreadPool::wake() {
  bell_.ring();
  leaders_bell_.ring();
}

void ThreadPool::check() {
  if (!failed_) return;
  const std::scoped_lock lock(mutex_);
  std::rethrow_exception(error_);
}

void ThreadPool::serve() {
  constexpr double kUntilWoken = 3600;
  // A game stays with its thread meanwhile, and so in that core's cache.
  const Enough called_away = [this] {
    for (int index = claim(); index >= 0; index = claim()) perform(index);
    return has_task_ || dismissed_;
  };
  for (uint64_t seen = bell_.news(); !dismissed_; seen = bell_.news()) {
    if (!called_away() && !play(called_away)) {
      if (!hears_soon(bell_, seen)) bell_.sleep(seen, kUntilWoken);
      continue;
    }
    // It may have ended a round, or left a game to the others.
    leaders_bell_.ring();
    if (has_task_) bell_.ring();
    if (has_task_.exchange(false)) attempt([this] { std::exchange(task_, {})(dismissed_); });
  }
}

/// What the leader waits for may come from outside the pool, so it sleeps only briefly.
void ThreadPool::lead_until(const Enough& done, bool soon) {
  constexpr double kLookSeconds = 0.001;
  bool played = false;
  for (uint64_t seen = leaders_bell_.news(); !done(); seen = leaders_bell_.news()) {
    played = play(done);
    if (!played && !(soon && hears_soon(leaders_bell_, seen)))
      leaders_bell_.sleep(seen, kLookSeconds);
  }
  if (played) bell_.ring(1);  // for the game that it has left
}

/// Waking dozens of sleepers takes about as long as a slice does, so an idle thread stays awake for
/// a few steps, unless another may need its core.
bool ThreadPool::hears_soon(const Bell& bell, uint64_t seen) {
  constexpr double kSpinSeconds = 0.01;
  constexpr int kPausesBetweenLooks = 64;
  const Stopwatch clock;
  while (spins_ && bell.news() == seen && clock.seconds() < kSpinSeconds) {
    for (int pause = 0; pause < kPausesBetweenLooks; ++pause) hwy::Pause();
  }
  spun_seconds_ += clock.seconds();
  return bell.news() != seen;
}

bool ThreadPool::play(const Enough& enough) {
  bool played = false;
  if (!failed_) attempt([&] { played = play_(enough); });
  return played;
}

int ThreadPool::claim() {
  int left = unclaimed_.load(std::memory_order_relaxed);
  while (left > 0 && !unclaimed_.compare_exchange_weak(left, left - 1)) {
  }
  return left - 1;
}

void ThreadPool::perform(int index) {
  attempt([&] { (*job_)(index); });
  if (--unfinished_ == 0) leaders_bell_.ring();
}

void ThreadPool::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    if (!failed_.exchange(true)) error_ = std::current_exception();
  }
}

void ThreadPool::Bell::ring(int most_sleepers) {
  ++news_;
  if (sleepers_ == 0) return;
  { const std::scoped_lock lock(mutex_); }  // whoever has looked at the news is now asleep
  if (most_sleepers >= sleepers_) return rung_.notify_all();
  for (; most_sleepers > 0; --most_sleepers) rung_.notify_one();
}

void ThreadPool::Bell::sleep(uint64_t seen, double seconds) {
  std::unique_lock lock(mutex_);
  ++sleepers_;
  rung_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return news_ != seen; });
  --sleepers_;
}

}  // namespace kingmaker
