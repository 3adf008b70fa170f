#include "io/workers.hpp"

#include <tbb/task_arena.h>

#include <cmath>
#include <future>
#include <vector>

#include "io/alarm.hpp"

namespace kingmaker {

int available_threads() { return tbb::this_task_arena::max_concurrency(); }

void run_workers(int count, const std::atomic<bool>* stop,
                 const std::function<void(const std::atomic<bool>&)>& work) {
  std::atomic<bool> failed = false;
  const Alarm over(INFINITY, [&] { return failed || (stop != nullptr && *stop); });
  const auto alone = [&] {
    try {
      tbb::task_arena(1).execute([&] { work(over.flag()); });
    } catch (...) {
      failed = true;
      throw;
    }
  };
  std::vector<std::future<void>> workers(count);
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, alone);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace kingmaker
