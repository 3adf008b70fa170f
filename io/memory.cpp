#include "io/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "io/error.hpp"
#include "io/machine.hpp"

namespace kingmaker {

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

void require_memory(double bytes, std::string_view advice) {
  const double usable = usable_bytes();
  if (bytes <= usable) return;
  throw UsageError("these settings need about {:.1f} GB of memory, and there are {:.1f} GB: {}",
                   bytes / 1e9, usable / 1e9, advice);
}

}  // namespace kingmaker
