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
  PdnFile(const Path& path, SharedRules rules, Replayer::Scope scope)
      : stream_(open(path)), reader_(stream_), replayer_(std::move(rules), scope) {}

  std::optional<ReplayedGame> next() {
    std::optional<GameRecord> record = reader_.next();
    if (!record) return std::nullopt;
    Replay replay = replayer_.replay(*record);
    return ReplayedGame{std::move(*record), std::move(replay)};
  }

  const std::string& closing_prose() const { return reader_.closing_prose(); }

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
