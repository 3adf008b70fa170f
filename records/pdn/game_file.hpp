// Files of games that are the user's: whatever they hold stays as it is.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "io/files.hpp"
#include "records/pdn/replay.hpp"
#include "records/pdn/writer.hpp"

namespace kingmaker {

/// How a file's text is stored.
struct TextForm {
  std::string encoding{};  ///< Empty for UTF-8.
  std::string line_end = "\n";
  bool marked = false;  ///< It begins with a byte order mark.

  /// That of a file whose encoding is known.
  static TextForm of(const Path& path, const std::string& encoding);
  std::string bytes_of(std::string_view text) const;
};

/// Writes games behind those that a file has, in its own encoding and line ends. Any number of
/// processes may do so at once.
class GameFile {
 public:
  /// Throws if the file cannot be written, or holds something else than games.
  explicit GameFile(Path path, const std::string& encoding = "");

  void add(const GameRecord& game);

  /// Saves a game in progress, in the place where it was last saved.
  void save(const GameRecord& game);
  /// The game in progress was loaded from this file, so save() adds to its text. If its moves are
  /// taken back, it stays and the new game goes behind it.
  void take_up(LoadedGame game);
  /// The next game saved goes behind the others.
  void next_game();

 private:
  /// What has to come between a file of that size and a further game.
  std::string gap_after(uintmax_t size) const;
  std::string bytes_in_progress(GameRecord game) const;

  Path path_;
  TextForm form_;
  uintmax_t first_size_ = 0;
  bool unended_ = false;  // the last game that it had at first has no result
  std::optional<LoadedGame> loaded_;
  std::string saved_;
  size_t saved_at_ = std::string::npos;
};

struct LastGame {
  LoadedGame game;
  Replay replay;
};

/// Throws if the file has no games, or the last is not legal.
LastGame load_last_game(const Path& path, Replayer replayer, const std::string& encoding = "");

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
