// All that the core needs of the machine, beyond files and the standard library's threads. host.cpp
// and process.cpp give it on Linux, and browser/host.cpp where there are no processes, shared
// objects or TBB.
#pragma once

#include <functional>
#include <limits>
#include <string_view>

#include "io/error.hpp"
#include "io/files.hpp"

namespace kingmaker {

/// The threads of the current TBB arena.
int available_threads();
/// Calls `work` with each index below `count`, on those threads.
void parallel_for(size_t count, const std::function<void(size_t)>& work);
/// Runs `work` in an arena of its own, where no other thread joins in.
void on_this_thread_only(const std::function<void()>& work);

/// A container or a batch job may see the whole of its host, and yet be allowed only part of it.
struct Quota {
  double cores = std::numeric_limits<double>::infinity();
  double bytes = std::numeric_limits<double>::infinity();
};

/// The tightest limits of this process's control groups and of those above them, in version 1 or 2.
/// `root` is where /proc and /sys are.
Quota cgroup_quota(const Path& root = "/");

/// By affinity and by quota.
int usable_cores();

/// The machine's memory, or less under a container's limit or `ulimit`.
double usable_bytes();
/// Throws a UsageError, which ends in `advice`, if `bytes` is more than that.
inline void require_memory(double bytes, std::string_view advice) {
  const double usable = usable_bytes();
  if (bytes <= usable) return;
  throw UsageError("these settings need about {:.1f} GB of memory, and there are {:.1f} GB: {}",
                   bytes / 1e9, usable / 1e9, advice);
}

/// The address of a symbol in a shared object, which stays loaded. Null if it has no such symbol.
/// Throws if it cannot be loaded. With `global`, objects that it loads in turn can see its symbols.
void* load_symbol(const Path& path, const char* symbol, bool global = false);

/// A file that comes with the program. It lies in $KINGMAKER_MODULES, beside the program in a
/// build, or under its prefix. Empty if it is in none of them.
Path module_file(const std::string& name);

/// A part of Kingmaker that needs a large library, and is loaded only for work that needs it.
struct Module {
  const char* name;
  const char* symbol;
  const char* if_missing;  ///< The error.
  bool global = false;

  void* load() const;

  /// `linked` is the same symbol as a weak reference, which is set in a program that links the
  /// part.
  template <class Function>
  Function* entry(Function* linked) const {
    return linked != nullptr ? linked : reinterpret_cast<Function*>(load());
  }
};

}  // namespace kingmaker
