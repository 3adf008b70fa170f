#include "web/workload.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <utility>

namespace kingmaker::web {

Workload::Slot Workload::admit() {
  const int count = ++running_;
  Slot slot(nullptr, [this](void*) { --running_; });
  if (count > limit_)
    throw Refusal(kBusy, "the limit of {} searches at once is reached; try again shortly", limit_);
  return slot;
}

RunningJob::RunningJob(Job job, Workload::Slot slot)
    : thread_([this, job = std::move(job), slot = std::move(slot)]() mutable {
        run(job);
        slot.reset();  // before the answer ends, since the next request may follow at once
        const std::scoped_lock lock(mutex_);
        ended_ = true;
        changed_.notify_one();
      }) {}

void RunningJob::run(const Job& job) {
  // On Linux this is the priority of one thread. Searches then yield to requests that need none.
  constexpr int kNiceness = 15;
  ::setpriority(PRIO_PROCESS, ::gettid(), kNiceness);
  const auto report = [this](const Json& json) {
    const std::string line = json_line(json);
    const std::scoped_lock lock(mutex_);
    lines_ += line;
    changed_.notify_one();
  };
  try {
    job(report, stop_);
  } catch (const std::exception& error) {
    report(error_json(error));
  }
}

std::optional<std::string> RunningJob::take(double seconds) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                    [this] { return ended_ || !lines_.empty(); });
  if (ended_ && lines_.empty()) return std::nullopt;
  return std::exchange(lines_, {});
}

}  // namespace kingmaker::web
