#pragma once

#include <string_view>

namespace kingmaker {

/// The machine's memory, or less under a container's limit or `ulimit`.
double usable_bytes();
/// Throws a UsageError, which ends in `advice`, if `bytes` is more than that.
void require_memory(double bytes, std::string_view advice);

}  // namespace kingmaker
