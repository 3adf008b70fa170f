#include "io/host.hpp"

#include <dlfcn.h>
#include <sys/resource.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "io/version.hpp"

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

int available_threads() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  tbb::parallel_for(size_t{0}, count, work);
}

void on_this_thread_only(const std::function<void()>& work) { tbb::task_arena(1).execute(work); }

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

double usable_bytes() {
  double bytes =
      static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::sysconf(_SC_PAGESIZE));
  bytes = std::min(bytes, cgroup_quota().bytes);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; ::getrlimit(resource, &limit) == 0)
      bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  return bytes;
}

void* load_symbol(const Path& path, const char* symbol, bool global) {
  // A bare name would send the loader searching the system's folders.
  void* library = ::dlopen(std::filesystem::absolute(path).c_str(),
                           RTLD_LAZY | (global ? RTLD_GLOBAL : RTLD_LOCAL));
  if (library == nullptr) throw Error("cannot load {}", ::dlerror());
  return ::dlsym(library, symbol);
}

Path module_file(const std::string& name) {
  const char* chosen = std::getenv("KINGMAKER_MODULES");
  const Path program = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const Path& folder : {Path(chosen != nullptr ? chosen : program / "modules"),
                             program / ".." / KINGMAKER_MODULES}) {
    if (std::filesystem::exists(folder / name)) return folder / name;
  }
  return {};
}

void* Module::load() const {
  const Path path = module_file(fmt::format("{}.so", name));
  if (path.empty()) throw Error("{}", if_missing);
  if (void* found = load_symbol(path, symbol, global)) return found;
  throw Error("{} is no part of this Kingmaker", path.string());
}

}  // namespace kingmaker
