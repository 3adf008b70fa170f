// An .npz file is a zip archive of .npy files, here without compression.
#include "interchange/npz.hpp"

#include "engine/error.hpp"
#include "engine/files.hpp"
#include "engine/text.hpp"
#include "interchange/little_endian.hpp"

namespace kingmaker {
namespace {

constexpr auto kTwo = little_endian<uint16_t>;
constexpr auto kFour = little_endian<uint32_t>;

std::string npy_header(const ArrayView& array) {
  constexpr std::string_view kMagic{"\x93NUMPY\x01\x00", 8};
  std::string shape;
  for (const int64_t extent : array.shape) shape += fmt::format("{},", extent);
  std::string text = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({})}}",
                                 lowercase({&array.kind, 1}), array.item_bytes, shape);
  while ((kMagic.size() + 2 + text.size() + 1) % 64 != 0) text += ' ';
  return std::string(kMagic) + kTwo(text.size() + 1) + text + '\n';
}

}  // namespace

std::string encode_npz(const std::vector<ArrayView>& arrays) {
  constexpr int kZipVersion = 20;
  constexpr int kFirstOfJanuary1980 = 0x21;
  std::string archive;
  std::string directory;
  for (const ArrayView& array : arrays) {
    const std::string name = array.name + ".npy";
    const std::string header = npy_header(array);
    const size_t size = header.size() + array.bytes.size();
    if (archive.size() + size > INT32_MAX)
      throw UsageError("an .npz file may have 2 GB: export fewer positions, or as .safetensors");
    // No flags, no compression, midnight; later no extra field.
    const std::string facts = kTwo(kZipVersion) + std::string(6, '\0') + kTwo(kFirstOfJanuary1980) +
                              kFour(checksum(array.bytes, checksum(header))) + kFour(size) +
                              kFour(size) + kTwo(name.size()) + kTwo(0);
    // No comment, disk or attributes.
    directory.append("PK\1\2")
        .append(kTwo(kZipVersion))
        .append(facts)
        .append(10, '\0')
        .append(kFour(archive.size()))
        .append(name);
    archive.append("PK\3\4").append(facts).append(name).append(header).append(array.bytes);
  }
  const std::string end = "PK\5\6" + kFour(0) + kTwo(arrays.size()) + kTwo(arrays.size()) +
                          kFour(directory.size()) + kFour(archive.size()) + kTwo(0);
  archive.append(directory).append(end);
  return archive;
}

}  // namespace kingmaker
