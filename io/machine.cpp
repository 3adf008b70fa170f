#include "io/machine.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace kingmaker {
namespace {

/// "max" and -1 both mean that there is no limit.
void tighten(const Path& group, Quota& quota) {
  double time = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> time >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> time;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (time > 0 && period > 0) quota.cores = std::min(quota.cores, time / period);
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(group / name) >> bytes && bytes > 0)
      quota.bytes = std::min(quota.bytes, bytes);
  }
}

}  // namespace

/// A line of /proc/self/cgroup is ID:CONTROLLERS:PATH. Version 1 mounts a tree for each list of
/// controllers, and version 2, whose list is empty, one for all. A container's mount may begin
/// below the top of the path, so folders of the path that are missing are no fault.
Quota cgroup_quota(const Path& root) {
  Quota quota;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const size_t first = line.find(':');
    const size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    Path group = root / "sys/fs/cgroup" / line.substr(first + 1, second - first - 1);
    tighten(group, quota);
    for (const Path& step : Path(line.substr(second + 1)).relative_path())
      tighten(group /= step, quota);
  }
  return quota;
}

int usable_cores() {
  return static_cast<int>(
      std::min<double>(tbb::info::default_concurrency(), std::ceil(cgroup_quota().cores)));
}

}  // namespace kingmaker
