// The safetensors container: a length, a JSON header, and raw little-endian tensors.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "io/files.hpp"

namespace kingmaker {

struct FloatTensor {
  std::vector<int64_t> shape;
  std::vector<float> values;
  bool operator==(const FloatTensor&) const = default;
};

/// Numbers of any type, which must outlive this.
struct ArrayView {
  template <class T>
  ArrayView(std::string name, std::vector<int64_t> shape, const std::vector<T>& values)
      : name(std::move(name)),
        shape(std::move(shape)),
        kind(std::is_floating_point_v<T> ? 'F'
             : std::is_signed_v<T>       ? 'I'
                                         : 'U'),
        item_bytes(sizeof(T)),
        bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)) {}

  std::string name;
  std::vector<int64_t> shape;
  char kind;  ///< Float, Integer or Unsigned.
  int item_bytes;
  std::string_view bytes;
};

using Tensors = std::map<std::string, FloatTensor>;
using Metadata = std::map<std::string, std::string>;

/// A matrix NAME that has a tensor NAME.scale, of one row or one column, must hold whole numbers,
/// and is stored in bytes. It is read back as the product of the two.
constexpr const char* kScaleSuffix = ".scale";

struct TensorFile {
  Metadata metadata;
  Tensors tensors;

  /// Throws if the entry is missing.
  const std::string& entry(const std::string& key) const;
};

/// The kind of file and its version, which go into the metadata beside a checksum.
struct FileFormat {
  std::string_view name;
  int version;
};

/// The bytes of a file. One of another kind is refused by its start, before it is read whole.
std::string read_tensor_file(const Path& path);
/// Reads only the header of a file, so its checksum goes unchecked.
Metadata read_metadata(const Path& path);

std::string encode_safetensors(const TensorFile& file, FileFormat format);
/// For other programs to read: no format is added, and no checksum.
std::string encode_safetensors(const Metadata& metadata, const std::vector<ArrayView>& arrays);
/// Throws unless the bytes are whole and of this format, in this version or an older one.
TensorFile decode_safetensors(std::string_view bytes, FileFormat format);

}  // namespace kingmaker
