#pragma once

#include <array>
#include <concepts>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/error.hpp"
#include "io/files.hpp"

namespace kingmaker {

template <class Value, class = void>
struct ExactNumbers : nlohmann::adl_serializer<Value> {};

/// The library would cast any number to an integer, and read 4294967297 or 1.5 as 1.
template <std::integral Whole>
requires(!std::same_as<Whole, bool>) struct ExactNumbers<Whole> : nlohmann::adl_serializer<Whole> {
  template <class AnyJson>
  static void from_json(const AnyJson& json, Whole& whole) {
    const auto* natural = json.template get_ptr<const uint64_t*>();
    const auto* integer = json.template get_ptr<const int64_t*>();
    if (natural ? !std::in_range<Whole>(*natural) : !integer || !std::in_range<Whole>(*integer))
      throw AnyJson::out_of_range::create(406, "not a whole number within range", nullptr);
    whole = natural ? static_cast<Whole>(*natural) : static_cast<Whole>(*integer);
  }
};

template <template <class, class, class...> class Object>
using JsonWith = nlohmann::basic_json<Object, std::vector, std::string, bool, int64_t, uint64_t,
                                      double, std::allocator, ExactNumbers>;
using Json = JsonWith<nlohmann::ordered_map>;
using SortedJson = JsonWith<std::map>;

/// A path need not be valid UTF-8; JSON must be.
inline std::string json_line(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

constexpr int kMaxJsonDepth = 8;
constexpr int kMaxJsonKeys = 2000;

/// Throws a UsageError if the text nests too deep or has an object with too many keys. Call it
/// before parsing: copying JSON recurses, and looking up an ordered key takes as long as there are
/// keys. The parser's own callback would do, but it takes quadratic time over a list of objects.
inline void require_json_limits(std::string_view text) {
  std::array<int, kMaxJsonDepth + 1> keys{};
  int depth = 0;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      quoted = !quoted;
    } else if (quoted) {
      at += c == '\\' ? 1 : 0;
    } else if (c == '{' || c == '[') {
      if (++depth > kMaxJsonDepth) throw UsageError("JSON may be nested {} deep", kMaxJsonDepth);
      keys[depth] = 0;
    } else if (c == '}' || c == ']') {
      depth -= depth > 0 ? 1 : 0;
    } else if (c == ':' && depth > 0 && ++keys[depth] > kMaxJsonKeys) {
      throw UsageError("a JSON object may have {} keys", kMaxJsonKeys);
    }
  }
}

// Small stored files that are one JSON object, with a format and a version.

struct JsonFormat {
  std::string_view name;
  int version;
  size_t max_bytes = 1 << 20;
};

inline void write_json_file(const Path& path, const JsonFormat& format, const Json& content) {
  Json file{{"format", format.name}, {"version", format.version}};
  file.update(content);
  const std::string text = json_line(file);
  if (text.size() > format.max_bytes)
    throw Error("{} would be over the limit of {} bytes", path.string(), format.max_bytes);
  write_file(path, text);
}

/// Calls `read` with the object, unless there is no such file. A missing key or a wrong type in
/// there counts as damage.
template <class Read>
void read_json_file(const Path& path, const JsonFormat& format, Read read) {
  if (!std::filesystem::exists(path)) return;
  const std::string text = read_file(path, format.max_bytes);
  const auto refuse = [&] {
    throw Error("{} is damaged, or is no {} file", path.string(), format.name);
  };
  try {
    require_json_limits(text);
  } catch (const UsageError&) {
    refuse();
  }
  try {
    const Json file = Json::parse(text);
    if (file.at("format").get<std::string>() != format.name) refuse();
    require_format_version(path.string(), file.at("version").get<int64_t>(), format.version);
    read(file);
  } catch (const Json::exception&) {
    refuse();
  }
}

}  // namespace kingmaker
