// One game under table rules: clocks, the referee, resignation and agreed draws, and its record.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arena/openings.hpp"
#include "players/entrant.hpp"
#include "records/move_tree.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

/// What happens to a person who picks up one piece and moves another.
enum class TouchMove : uint8_t { kAllowed, kRefused, kLoses };

/// Times are in seconds, and zero is no clock.
struct TableRules {
  static constexpr double kUsualForcedShare = 0.2;  ///< Of the move clock.

  double move_seconds = 0;
  double forced_seconds = 0;        ///< The move clock when the only legal move is a jump.
  bool timeout_loses_turn = false;  ///< For people, and the move clock, only.
  double game_seconds = 0;
  double increment = 0;
  TouchMove touch_move = TouchMove::kAllowed;
  bool referee = false;
  bool draw_offers = false;  ///< Whether engines offer each other draws.
  bool adjudicate = false;   ///< Whether a match ends games that an Adjudicator finds level.
  bool resign = false;       ///< Whether it ends those that the Adjudicator finds won.

  /// Throws UsageError if a rule that is switched on does not apply to the game.
  void require_fit(const Rules& rules) const;
};

/// It plays at the end of the main line of a MoveTree.
class LiveGame {
 public:
  static constexpr int kRefereePlies = 20;

  LiveGame(const SharedRules& rules, const Opening& opening, const TableRules& table_rules);
  /// Takes up a game from a record that has been replayed, keeping its names, result, other tags
  /// and comments. Once one of its moves is taken back, the names and result are the new game's.
  LiveGame(const SharedRules& rules, const GameRecord& record, const TableRules& table_rules);

  const MoveTree& tree() const { return tree_; }
  const SharedRules& rules() const { return tree_.rules(); }
  const TableRules& table_rules() const { return table_rules_; }
  const Board& board() const { return *board_; }
  Outcome outcome() const;
  /// Why a finished game ended, in a few words.
  std::string ending() const;
  /// What a ruling by touch-move or the referee rests on, as a sentence. Empty for any other.
  std::string grounds() const;

  /// The moves and set-up positions since the opening.
  size_t turns() const { return turns_.size(); }

  /// The time after which the mover runs out, if there is a clock.
  std::optional<double> allowance() const;
  /// What is left on a seat's whole-game clock.
  double clock(int seat) const { return clocks_[seat]; }
  /// An engine's own limits, tightened to keep it within the clocks.
  Limits limits_for(Limits own) const;

  /// The mover picks up what is on `place`. Under touch-move, the first piece that can move binds.
  void touch(const std::string& place);
  /// The place of the piece that has to move, or empty.
  const std::string& touched() const { return touched_; }
  /// True as well if no piece has to move.
  bool moves_touched_piece(int move) const;
  /// Whether play() would throw for this move, because of touch-move.
  bool refuses(int move) const;

  /// Plays a move that took `seconds`. The caller has checked them against allowance().
  void play(int move, double seconds);
  /// Goes on from another position, as after a lost turn.
  void set_up(const std::string& fen, double seconds);
  /// The mover has run out of time.
  void time_out(bool person);
  /// Ends the game with a loss for `seat`. For two seats only.
  void concede(int seat, std::string why);
  void agree_draw(std::string why = "agreed");
  // These are for the last turn.
  void comment(std::string text) { tree_.comment(at_, std::move(text)); }
  void mark(std::string mark) { tree_.mark(at_, std::move(mark)); }
  /// Goes back to the last choice, since the opening, of a seat that `wanted` picks. Returns false,
  /// with nothing changed, if there is none.
  bool undo_until(const std::function<bool(int seat)>& wanted);

  /// The game so far, with `players` in the order of the seats, or else with no names.
  GameRecord record(const std::vector<std::string>& players = {}) const;

 private:
  using Clocks = std::array<double, kMaxSeats>;
  struct Turn {
    int seat;
    Clocks clocks;  // before it
    bool rolled;
  };
  struct Ruling {
    Outcome outcome;
    std::string why;
    std::string grounds{};
  };

  std::optional<Ruling> ruling() const;
  void charge(double seconds);
  void add_move(int move);
  void undo();

  TableRules table_rules_;
  MoveTree tree_;
  MoveTree::Id at_ = MoveTree::kRoot;
  std::unique_ptr<Board> board_ = tree_.board(at_);
  Clocks clocks_{};
  std::vector<Turn> turns_;               // those that can be taken back
  std::optional<size_t> recorded_turns_;  // of a game that was taken up, while they all stand
  std::optional<Ruling> declared_;
  std::string touched_;
};

/// An engine offers a draw once neither side has real chances, and accepts one unless it has some.
bool offers_draw(const Thought& thought, const Board& board);
bool accepts_draw(const Value& value, int seat);

}  // namespace kingmaker
