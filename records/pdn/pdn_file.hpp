#pragma once

#include <fstream>
#include <optional>

#include "io/error.hpp"
#include "io/files.hpp"
#include "io/remedies.hpp"
#include "records/pdn/reader.hpp"
#include "records/pdn/replay.hpp"

namespace kingmaker {

struct ReplayedGame {
  GameRecord record;
  Replay replay;
};

/// The games of a file, each checked against the rules as it is read.
class PdnFile {
 public:
  PdnFile(const Path& path, SharedRules rules, Replayer::Scope scope, const std::string& encoding)
      : PdnFile(std::make_unique<std::ifstream>(open(path)), std::move(rules), scope, encoding) {}
  PdnFile(std::unique_ptr<std::istream> stream, SharedRules rules, Replayer::Scope scope,
          const std::string& encoding)
      : stream_(std::move(stream)),
        reader_(*stream_, encoding),
        replayer_(std::move(rules), scope) {}

  /// Warns of what is doubtful in the game, or after the last one.
  std::optional<ReplayedGame> next(const Notices& notices = {}) {
    std::optional<GameRecord> record = reader_.next();
    if (!record) {
      for (const Fault& warning : reader_.closing_warnings())
        notices.warn(fmt::format("line {}: {}", warning.line, warning.cause));
      if (reader_.decoder().lossy()) {
        notices.warn(fmt::format("some bytes are not {}; {}", reader_.decoder().encoding(),
                                 kNameEncoding.by_flag));
      }
      return std::nullopt;
    }
    Replay replay = replayer_.replay(*record);
    for (const Fault& warning : replay.warnings) notices.warn(describe_fault(*record, warning));
    return ReplayedGame{std::move(*record), std::move(replay)};
  }

  const PdnReader& reader() const { return reader_; }

 private:
  static std::ifstream open(const Path& path) {
    std::ifstream stream(path, std::ios::binary);
    if (!stream)
      throw Error("cannot read {}: {}", path.string(), std::generic_category().message(errno));
    if (std::filesystem::is_directory(path))
      throw Error("cannot read {}: it is a folder", path.string());
    return stream;
  }

  std::unique_ptr<std::istream> stream_;
  PdnReader reader_;
  Replayer replayer_;
};

}  // namespace kingmaker
