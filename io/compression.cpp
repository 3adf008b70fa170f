#include "io/compression.hpp"

#include <zlib.h>
#include <new>

namespace kingmaker {

uint32_t checksum(std::string_view bytes, uint32_t so_far) {
  if (bytes.empty()) return so_far;
  return static_cast<uint32_t>(
      ::crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string stream(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(stream.data()), &size,
               reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK)
    throw std::bad_alloc();
  return stream.substr(0, size);
}

std::optional<std::string> inflated(std::string_view stream, size_t max_bytes) {
  uLongf size = max_bytes;
  std::string bytes(size, '\0');
  if (uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                 reinterpret_cast<const Bytef*>(stream.data()), stream.size()) != Z_OK)
    return std::nullopt;
  return bytes.substr(0, size);
}

}  // namespace kingmaker
