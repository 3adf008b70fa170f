// The safetensors container: a length, a JSON header, and raw little-endian tensors.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kingmaker {

struct FloatTensor {
  std::vector<int64_t> shape;
  std::vector<float> values;
  bool operator==(const FloatTensor&) const = default;
};

using Tensors = std::map<std::string, FloatTensor>;
using Metadata = std::map<std::string, std::string>;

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

constexpr size_t kMaxTensorFileBytes = size_t{2} << 30;

std::string encode_safetensors(const TensorFile& file, FileFormat format);
/// Throws unless the bytes are whole and of this format, in this version or an older one.
TensorFile decode_safetensors(std::string_view bytes, FileFormat format);

}  // namespace kingmaker
