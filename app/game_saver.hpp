#pragma once

#include <map>
#include <string>

#include "arena/pdn/record.hpp"
#include "engine/files.hpp"

namespace kingmaker {

/// Saves a game in progress again and again, after whatever games a file held before.
class GameSaver {
 public:
  void save(const GameRecord& game, const Path& path);
  /// The current game is the one from `line` on in this file, so saving there replaces it.
  void continue_in(const Path& path, int64_t line);
  /// The next game saved goes after this one.
  void next_game() { earlier_text_.clear(); }

 private:
  std::map<Path, std::string> earlier_text_;
};

}  // namespace kingmaker
