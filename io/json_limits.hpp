#pragma once

#include <string_view>

namespace kingmaker {

constexpr int kMaxJsonDepth = 8;
constexpr int kMaxJsonKeys = 2000;

/// Throws a UsageError if the text nests too deep or has an object with too many keys. Call it
/// before parsing: copying JSON recurses, and looking up an ordered key takes as long as there are
/// keys. The parser's own callback would do, but it takes quadratic time over a list of objects.
void require_json_limits(std::string_view text);

}  // namespace kingmaker
