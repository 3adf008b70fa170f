// An .npz file is a zip archive of .npy files, here without compression.
#include "interchange/npz.hpp"

#include <zip.h>

#include <array>
#include <list>
#include <memory>
#include <tuple>

#include "interchange/little_endian.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

std::string npy_header(const ArrayView& array) {
  constexpr std::string_view kMagic{"\x93NUMPY\x01\x00", 8};
  std::string shape;
  for (const int64_t extent : array.shape) shape += fmt::format("{},", extent);
  std::string text = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({})}}",
                                 lowercase({&array.kind, 1}), array.item_bytes, shape);
  while ((kMagic.size() + 2 + text.size() + 1) % 64 != 0) text += ' ';
  return std::string(kMagic) + little_endian<uint16_t>(text.size() + 1) + text + '\n';
}

}  // namespace

std::string encode_npz(const std::vector<ArrayView>& arrays) {
  constexpr time_t kFixedTime = 946'728'000;  // so that the same arrays give the same bytes
  const auto require = [](bool done) {
    if (!done) throw Error("libzip cannot make the archive");
  };
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  require(memory != nullptr);
  std::list<std::string> headers;  // the archive reads them when it is closed
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr), zip_discard);
  require(archive != nullptr);
  zip_source_keep(memory.get());
  for (const ArrayView& array : arrays) {
    const auto fragment = [](std::string_view bytes) {
      return zip_buffer_fragment_t{reinterpret_cast<zip_uint8_t*>(const_cast<char*>(bytes.data())),
                                   bytes.size()};
    };
    const std::array parts{fragment(headers.emplace_back(npy_header(array))),
                           fragment(array.bytes)};
    zip_source_t* source = zip_source_buffer_fragment(archive.get(), parts.data(), parts.size(), 0);
    const zip_int64_t index = zip_file_add(archive.get(), (array.name + ".npy").c_str(), source, 0);
    require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0) == 0 &&
            zip_file_set_mtime(archive.get(), index, kFixedTime, 0) == 0);
  }
  require(zip_close(archive.get()) == 0);
  std::ignore = archive.release();
  zip_stat_t facts;
  require(zip_source_stat(memory.get(), &facts) == 0 && zip_source_open(memory.get()) == 0);
  std::string bytes(facts.size, '\0');
  require(zip_source_read(memory.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  return bytes;
}

}  // namespace kingmaker
