// Small stored files that are one JSON object, with a format and a version.
#pragma once

#include <string_view>

#include "io/error.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/json_limits.hpp"

namespace kingmaker {

struct JsonFormat {
  std::string_view name;
  int version;
};

inline void write_json_file(const Path& path, const JsonFormat& format, const Json& content) {
  Json file{{"format", format.name}, {"version", format.version}};
  file.update(content);
  write_file(path, json_line(file));
}

/// Calls `read` with the object, unless there is no such file. A missing key or a wrong type in
/// there counts as damage.
template <class Read>
void read_json_file(const Path& path, const JsonFormat& format, Read read) {
  constexpr size_t kMaxBytes = 1 << 20;
  if (!std::filesystem::exists(path)) return;
  const std::string text = read_file(path, kMaxBytes);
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
