#pragma once

#include <bit>
#include <cstdint>
#include <string>

namespace kingmaker {

/// The low bytes of a number, as many as a T has.
template <class T>
std::string little_endian(uint64_t number) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const char*>(&number), sizeof(T)};
}

}  // namespace kingmaker
