#pragma once

#include <map>
#include <optional>
#include <string>

#include "records/pdn/game_file.hpp"

namespace kingmaker {

/// Saves a game in progress again and again, to any number of files.
class GameSaver {
 public:
  explicit GameSaver(std::string encoding) : encoding_(std::move(encoding)) {}

  /// Throws if games cannot be saved there.
  GameFile& open(const Path& path);
  /// The current game was loaded from this file, so saving there adds to it.
  void continue_in(const Path& path, LoadedGame game);
  /// The next game saved goes after this one.
  void next_game();

 private:
  std::string encoding_;
  std::map<Path, GameFile> files_;
  std::optional<std::pair<Path, LoadedGame>> loaded_;
};

}  // namespace kingmaker
