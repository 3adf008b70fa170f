// Emscripten has no zlib without a download, and Boost's is all in headers. A stream here is raw
// deflate and then its CRC-32. None ever leaves the browser.
#include "io/compression.hpp"

#include <boost/beast/zlib.hpp>
#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>

namespace kingmaker {

namespace zlib = boost::beast::zlib;

uint32_t checksum(std::string_view bytes, uint32_t so_far) {
  // Boost takes the remainder to go on from with its bits in the other order.
  boost::crc_32_type crc(__builtin_bitreverse32(~so_far));
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::string deflated(std::string_view bytes) {
  zlib::deflate_stream deflater;
  std::string stream(deflater.upper_bound(bytes.size()) + sizeof(uint32_t), '\0');
  zlib::z_params at{.next_in = bytes.data(),
                    .avail_in = bytes.size(),
                    .next_out = stream.data(),
                    .avail_out = stream.size()};
  boost::beast::error_code end;
  deflater.write(at, zlib::Flush::finish, end);
  boost::endian::store_little_u32(static_cast<unsigned char*>(at.next_out), checksum(bytes));
  return stream.substr(0, at.total_out + sizeof(uint32_t));
}

std::optional<std::string> inflated(std::string_view stream, size_t max_bytes) {
  if (stream.size() < sizeof(uint32_t)) return std::nullopt;
  std::string bytes(max_bytes, '\0');
  zlib::z_params at{.next_in = stream.data(),
                    .avail_in = stream.size(),
                    .next_out = bytes.data(),
                    .avail_out = bytes.size()};
  boost::beast::error_code end;
  zlib::inflate_stream().write(at, zlib::Flush::finish, end);
  bytes.resize(at.total_out);
  const auto* stated = reinterpret_cast<const unsigned char*>(stream.data()) + stream.size();
  if (boost::endian::load_little_u32(stated - sizeof(uint32_t)) != checksum(bytes))
    return std::nullopt;
  return bytes;
}

}  // namespace kingmaker
