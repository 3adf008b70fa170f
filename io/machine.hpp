// What this process may use of the machine.
#pragma once

#include <limits>

#include <string_view>
#include "io/files.hpp"

namespace kingmaker {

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
void require_memory(double bytes, std::string_view advice);

}  // namespace kingmaker
