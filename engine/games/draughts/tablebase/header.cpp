#include "engine/games/draughts/tablebase/header.hpp"

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker::draughts {
namespace {

constexpr std::string_view kMagic = "kingmaker-tablebase";

std::string header_start(int version, std::string_view subject) {
  return fmt::format("{} {} {} crc32:", kMagic, version, subject);
}

}  // namespace

std::string table_header(int version, std::string_view subject, std::string_view body) {
  return fmt::format("{:<{}}\n",
                     fmt::format("{}{:08x}", header_start(version, subject), checksum(body)),
                     kTableHeaderBytes - 1);
}

bool has_table_header(std::string_view file, int version, std::string_view subject) {
  return file.size() >= kTableHeaderBytes && file.starts_with(header_start(version, subject));
}

bool is_whole_table(std::string_view file, int version, std::string_view subject) {
  return file.size() >= kTableHeaderBytes &&
         file.starts_with(table_header(version, subject, file.substr(kTableHeaderBytes)));
}

void require_own_table(const Path& path, int version) {
  const std::string header = start_of_file(path, kTableHeaderBytes);
  if (!kMagic.starts_with(header.substr(0, kMagic.size())))
    throw Error("{} is no file of endgame tables; move it away", path.string());
  const std::vector<std::string_view> fields = words(header);
  if (fields.size() < 2) return;
  require_format_version(path.string(), std::max<int64_t>(to_integer(fields[1]).value_or(1), 1),
                         version);
}

}  // namespace kingmaker::draughts
