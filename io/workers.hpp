#pragma once

#include <atomic>
#include <functional>

namespace kingmaker {

/// The threads of the current TBB arena.
int available_threads();

/// Runs `work` on so many threads, each in a TBB arena of its own with no other thread, so that a
/// worker may wait as long as it likes. Its argument is raised once `stop`, which may be null, has
/// been, or once a worker has thrown. That exception is passed on.
void run_workers(int count, const std::atomic<bool>* stop,
                 const std::function<void(const std::atomic<bool>&)>& work);

}  // namespace kingmaker
