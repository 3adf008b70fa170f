#pragma once

#include <string_view>

namespace kingmaker {

/// Throws a UsageError, which ends in `advice`, if `bytes` is more than this process may have: the
/// machine's memory, or less under a container's limit or `ulimit`.
void require_memory(double bytes, std::string_view advice);

}  // namespace kingmaker
