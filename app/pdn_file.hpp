#pragma once

#include <fstream>
#include <optional>

#include "arena/pdn/reader.hpp"
#include "arena/pdn/replay.hpp"
#include "engine/error.hpp"
#include "engine/files.hpp"

namespace kingmaker {

struct ReplayedGame {
  GameRecord record;
  Replay replay;
};

/// The games of a file, each checked against the rules as it is read.
class PdnFile {
 public:
  PdnFile(const Path& path, SharedRules rules, Replayer::Scope scope, const std::string& encoding)
      : stream_(open(path)), reader_(stream_, encoding), replayer_(std::move(rules), scope) {}

  std::optional<ReplayedGame> next() {
    std::optional<GameRecord> record = reader_.next();
    if (!record) return std::nullopt;
    Replay replay = replayer_.replay(*record);
    return ReplayedGame{std::move(*record), std::move(replay)};
  }

  const PdnReader& reader() const { return reader_; }

  /// What to tell the user once every game has been read.
  std::vector<std::string> closing_warnings() const {
    std::vector<std::string> warnings;
    for (const Fault& doubt : reader_.closing_doubts())
      warnings.push_back(fmt::format("line {}: {}", doubt.line, doubt.cause));
    if (reader_.decoder().lossy()) {
      warnings.push_back(fmt::format("some bytes are not {}; name the encoding with --encoding",
                                     reader_.decoder().encoding()));
    }
    return warnings;
  }

 private:
  static std::ifstream open(const Path& path) {
    std::ifstream stream(path, std::ios::binary);
    if (!stream)
      throw Error("cannot read {}: {}", path.string(), std::generic_category().message(errno));
    if (std::filesystem::is_directory(path))
      throw Error("cannot read {}: it is a folder", path.string());
    return stream;
  }

  std::ifstream stream_;
  PdnReader reader_;
  Replayer replayer_;
};

}  // namespace kingmaker
