// zlib streams, which carry a checksum.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kingmaker {

std::string deflated(std::string_view bytes);
/// Empty if the stream is damaged or holds more than `max_bytes`.
std::optional<std::string> inflated(std::string_view stream, size_t max_bytes);

}  // namespace kingmaker
