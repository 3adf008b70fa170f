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
