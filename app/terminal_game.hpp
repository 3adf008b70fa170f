#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/prompt.hpp"
#include "arena/live_game.hpp"
#include "io/stopwatch.hpp"
#include "players/entrant.hpp"
#include "records/pdn/game_file.hpp"

namespace kingmaker {

/// A person, or an engine and its limits.
struct Participant {
  std::string name;
  std::shared_ptr<Player> engine{};
  Limits limits{};
};

/// Plays games on standard input and output.
class TerminalGame {
 public:
  /// `adviser` gives the hints. If `autosave` is not empty, the game is saved there at every move.
  TerminalGame(Participant adviser, GameSaver saver, Path autosave, bool draw_offers);

  /// Shows the board from the next seat's side from now on.
  void flip() { ++flips_; }

  /// Plays the game to its end. Returns false if a person leaves before that.
  bool play(LiveGame& table, const std::vector<Participant>& seats, Random dice);

 private:
  enum class Next : uint8_t { kAskAgain, kTurnOver, kLeave };

  void show_board() const;
  void engine_turn();
  Next person_turn();
  Next obey(const std::string& line, const Stopwatch& clock);
  Next undo();
  Next offer_draw();
  Thought advice(const Participant& from) const;
  void save(const Path& path);
  const std::string& seat_name(int seat) const { return table_->board().info().seat_names[seat]; }

  Participant adviser_;
  Path autosave_;
  bool draw_offers_;
  Prompt prompt_;
  GameSaver saver_;
  LiveGame* table_ = nullptr;
  std::vector<Participant> seats_;
  bool draw_offered_ = false;  // to the side to move
  bool offer_with_move_ = false;
  int flips_ = 0;
};

}  // namespace kingmaker
