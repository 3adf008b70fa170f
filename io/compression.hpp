// Checksums and compressed streams. compression.cpp has them by zlib, and browser/ by Boost.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kingmaker {

/// CRC-32 as zlib computes it, continuing from `so_far`.
uint32_t checksum(std::string_view bytes, uint32_t so_far = 0);

/// A stream that carries a checksum. It is zlib's, except in a browser.
std::string deflated(std::string_view bytes);
/// Empty if the stream is damaged or holds more than `max_bytes`.
std::optional<std::string> inflated(std::string_view stream, size_t max_bytes);

}  // namespace kingmaker
