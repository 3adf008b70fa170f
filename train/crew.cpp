#include "train/crew.hpp"

#include <utility>

namespace kingmaker {

Crew::Crew(int threads, Play play) : play_(std::move(play)) {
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

void Crew::share(int count, const std::function<void(int)>& job) {
  if (count == 1) return job(0);
  job_ = &job;
  unfinished_ = count;
  unclaimed_ = count - 1;
  bell_.ring(count - 1);
  for (int index = count - 1; index >= 0; index = claim()) perform(index);
  lead_until([this] { return unfinished_ == 0; });
  check();
}

void Crew::play_until(const Enough& done) {
  lead_until([&] { return failed_ || done(); });
  check();
}

void Crew::delegate(Chore chore) {
  if (others_.empty()) return chore(dismissed_);
  chore_ = std::move(chore);
  has_chore_ = true;
  bell_.ring(1);
}

void Crew::wake() {
  bell_.ring();
  leaders_bell_.ring();
}

void Crew::check() {
  if (!failed_) return;
  const std::scoped_lock lock(mutex_);
  std::rethrow_exception(error_);
}

void Crew::serve() {
  constexpr double kUntilWoken = 3600;
  for (uint64_t seen = bell_.news(); !dismissed_; seen = bell_.news()) {
    int index = -1;
    const Enough called = [&] {
      return index >= 0 || (index = claim()) >= 0 || has_chore_ || dismissed_;
    };
    const bool idle = !called() && !play(called);
    if (index >= 0) {
      perform(index);
    } else if (idle) {
      bell_.sleep(seen, kUntilWoken);
    } else {
      // It may have ended a round, or left a game to the others.
      leaders_bell_.ring();
      if (has_chore_) bell_.ring();
      if (has_chore_.exchange(false)) attempt([this] { std::exchange(chore_, {})(dismissed_); });
    }
  }
}

/// What the leader waits for may come from outside the crew, so it sleeps only briefly.
void Crew::lead_until(const Enough& done) {
  constexpr double kLookSeconds = 0.001;
  bool played = false;
  for (uint64_t seen = leaders_bell_.news(); !done(); seen = leaders_bell_.news()) {
    played = play(done);
    if (!played) leaders_bell_.sleep(seen, kLookSeconds);
  }
  if (played) bell_.ring(1);  // for the game that it has left
}

bool Crew::play(const Enough& enough) {
  bool played = false;
  if (!failed_) attempt([&] { played = play_(enough); });
  return played;
}

int Crew::claim() {
  int left = unclaimed_.load(std::memory_order_relaxed);
  while (left > 0 && !unclaimed_.compare_exchange_weak(left, left - 1)) {
  }
  return left - 1;
}

void Crew::perform(int index) {
  attempt([&] { (*job_)(index); });
  if (--unfinished_ == 0) leaders_bell_.ring();
}

void Crew::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    if (!failed_.exchange(true)) error_ = std::current_exception();
  }
}

void Crew::Bell::ring(int most_sleepers) {
  ++news_;
  if (sleepers_ == 0) return;
  { const std::scoped_lock lock(mutex_); }  // whoever has looked at the news is now asleep
  if (most_sleepers >= sleepers_) return rung_.notify_all();
  for (; most_sleepers > 0; --most_sleepers) rung_.notify_one();
}

void Crew::Bell::sleep(uint64_t seen, double seconds) {
  std::unique_lock lock(mutex_);
  ++sleepers_;
  rung_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return news_ != seen; });
  --sleepers_;
}

}  // namespace kingmaker
