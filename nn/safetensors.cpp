#include "nn/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <list>

#include "io/compression.hpp"
#include "io/error.hpp"
#include "io/json.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kMaxHeaderBytes = 4 << 20;
/// The largest network has 0.8 GB, and its saved state three times that.
constexpr size_t kMaxFileBytes = size_t{3} << 30;

size_t header_length(std::string_view start) {
  uint64_t length = 0;
  if (start.size() <= sizeof length) throw Error("it is empty or cut short");
  std::memcpy(&length, start.data(), sizeof length);
  if (length > kMaxHeaderBytes || start[sizeof length] != '{')
    throw Error("it is not a safetensors file");
  return length;
}

/// Covers the other metadata and the tensors in the order of their names, so that it holds however
/// another program lays the same contents out.
std::string checksum_of(const Metadata& metadata, const std::vector<std::string_view>& tensors) {
  uint32_t sum = 0;
  for (const auto& [key, value] : metadata) {
    if (key != "checksum") sum = checksum(fmt::format("{}={}\n", key, value), sum);
  }
  for (const std::string_view bytes : tensors) sum = checksum(bytes, sum);
  return fmt::format("crc32:{:08x}", sum);
}

struct StoredTensor {
  std::vector<int64_t> shape;
  std::string_view bytes;
  bool whole;  ///< In bytes, and not in floats.

  size_t count() const { return bytes.size() / (whole ? 1 : sizeof(float)); }
  FloatTensor read() const {
    FloatTensor tensor{shape, std::vector<float>(count())};
    if (whole) {
      std::copy_n(reinterpret_cast<const int8_t*>(bytes.data()), count(), tensor.values.begin());
    } else {
      std::memcpy(tensor.values.data(), bytes.data(), bytes.size());
    }
    return tensor;
  }
};

StoredTensor find_tensor(const std::string& name, const SortedJson& entry, std::string_view data) {
  const bool whole = entry.at("dtype") == "I8";
  if (!whole && entry.at("dtype") != "F32")
    throw Error("tensor '{}' is not of 32-bit floats or of bytes", excerpt(name));
  const auto shape = entry.at("shape").get<std::vector<int64_t>>();
  const auto begin = entry.at("data_offsets").at(0).get<uint64_t>();
  const auto end = entry.at("data_offsets").at(1).get<uint64_t>();
  if (end > data.size()) throw Error("it is cut short");
  uint64_t size = whole ? 1 : sizeof(float);
  bool fits = begin <= end;
  for (const int64_t extent : shape) {
    fits = fits && extent > 0 && !__builtin_mul_overflow(size, extent, &size);
  }
  if (!fits || size != end - begin)
    throw Error("tensor '{}' does not fit its shape", excerpt(name));
  return {shape, data.substr(begin, size), whole};
}

void apply_scale(Tensors& tensors, const std::string& name) {
  const auto node = tensors.extract(name + kScaleSuffix);
  const auto found = tensors.find(name);
  const auto is_shaped = [&](int64_t rows, int64_t columns) {
    return node.mapped().shape == std::vector{rows, columns};
  };
  if (!node || found == tensors.end() || found->second.shape.size() != 2 ||
      !(is_shaped(found->second.shape[0], 1) || is_shaped(1, found->second.shape[1])))
    throw Error("tensor '{}' is of bytes, and has no scale that fits", excerpt(name));
  const FloatTensor& scale = node.mapped();
  const auto columns = static_cast<size_t>(found->second.shape[1]);
  for (size_t row = 0; row * columns < found->second.values.size(); ++row) {
    float* numbers = &found->second.values[row * columns];
    for (size_t column = 0; column < columns; ++column)
      numbers[column] *= scale.values[scale.shape[0] == 1 ? column : row];
  }
}

TensorFile read_contents(std::string_view text, std::string_view data, FileFormat format) {
  require_json_limits(text);
  const SortedJson header = SortedJson::parse(text);
  TensorFile file{header.value("__metadata__", Metadata{}), {}};
  if (!file.metadata.contains("format") || file.entry("format") != format.name) {
    throw Error("it is a safetensors file, but not a {}", format.name);
  }
  require_format_version("it", to_integer(file.entry("version")).value_or(0), format.version);
  size_t claimed = 0;
  size_t numbers = 0;
  std::vector<std::string_view> contents;
  std::vector<std::string> scaled;
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") continue;
    const StoredTensor stored = find_tensor(name, entry, data);
    if ((claimed += stored.bytes.size()) > data.size()) throw Error("its tensors overlap");
    if ((numbers += stored.count()) > kMaxFileBytes / sizeof(float))
      throw Error("as floats it is over the limit of {} bytes", kMaxFileBytes);
    file.tensors[name] = stored.read();
    contents.push_back(stored.bytes);
    if (stored.whole) scaled.push_back(name);
  }
  if (file.entry("checksum") != checksum_of(file.metadata, contents))
    throw Error("it is damaged: its checksum does not match");
  for (const std::string& name : scaled) apply_scale(file.tensors, name);
  return file;
}

}  // namespace

const std::string& TensorFile::entry(const std::string& key) const {
  const auto found = metadata.find(key);
  if (found == metadata.end()) throw Error("its metadata has no '{}'", key);
  return found->second;
}

std::string encode_safetensors(const TensorFile& file, FileFormat format) {
  Metadata metadata = file.metadata;
  metadata["format"] = format.name;
  metadata["version"] = std::to_string(format.version);
  std::list<std::vector<int8_t>> wholes;
  std::vector<ArrayView> arrays;
  std::vector<std::string_view> contents;
  for (const auto& [name, tensor] : file.tensors) {
    if (file.tensors.contains(name + kScaleSuffix)) {
      arrays.emplace_back(name, tensor.shape,
                          wholes.emplace_back(tensor.values.begin(), tensor.values.end()));
    } else {
      arrays.emplace_back(name, tensor.shape, tensor.values);
    }
    contents.push_back(arrays.back().bytes);
  }
  metadata["checksum"] = checksum_of(metadata, contents);
  return encode_safetensors(metadata, arrays);
}

std::string encode_safetensors(const Metadata& metadata, const std::vector<ArrayView>& arrays) {
  SortedJson header{{"__metadata__", metadata}};
  size_t offset = 0;
  for (const ArrayView& array : arrays) {
    const size_t end = offset + array.bytes.size();
    header[array.name] = {{"dtype", fmt::format("{}{}", array.kind, 8 * array.item_bytes)},
                          {"shape", array.shape},
                          {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump(-1, ' ', false, SortedJson::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t length = text.size();
  std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
  bytes.reserve(bytes.size() + text.size() + offset);
  bytes += text;
  for (const ArrayView& array : arrays) bytes += array.bytes;
  return bytes;
}

std::string read_tensor_file(const Path& path) {
  std::string start(sizeof(uint64_t) + 1, '\0');
  std::error_code unreadable;
  // A pipe can be read only once.
  if (!std::filesystem::is_fifo(path, unreadable) &&
      std::ifstream(path).read(start.data(), std::ssize(start))) {
    header_length(start);
  }
  return read_file(path, kMaxFileBytes);
}

Metadata read_metadata(const Path& path) {
  const size_t length = header_length(start_of_file(path, sizeof(uint64_t) + 1));
  const std::string start = start_of_file(path, sizeof(uint64_t) + length);
  const auto text = std::string_view(start).substr(std::min(sizeof(uint64_t), start.size()));
  require_json_limits(text);
  try {
    return SortedJson::parse(text).value("__metadata__", Metadata{});
  } catch (const SortedJson::exception&) {
    throw Error("its header is damaged");
  }
}

TensorFile decode_safetensors(std::string_view bytes, FileFormat format) {
  const size_t length = header_length(bytes);
  bytes.remove_prefix(sizeof(uint64_t));
  if (length > bytes.size()) throw Error("it is cut short");
  try {
    return read_contents(bytes.substr(0, length), bytes.substr(length), format);
  } catch (const SortedJson::exception&) {
    throw Error("its header is damaged");
  }
}

}  // namespace kingmaker
