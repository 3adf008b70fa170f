#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/drawing.hpp"
#include "engine/evaluator.hpp"
#include "engine/game.hpp"
#include "engine/random.hpp"

namespace kingmaker {

/// A game in progress, of any kind: a position and the history that led to it. A move is an index
/// into the legal moves of the current position.
class Board {
 public:
  virtual ~Board() = default;
  virtual std::unique_ptr<Board> clone() const = 0;
  virtual const GameInfo& info() const = 0;

  virtual int mover() const = 0;
  /// By every rule of the game, repetition included.
  virtual Outcome outcome() const = 0;
  /// The moves that the position allows. A drawn game may have some: records can play on.
  virtual int move_count() const = 0;
  /// Whether the moves are things that can happen, and no choice of the mover's.
  virtual bool by_chance() const = 0;
  /// Of a move, where chance decides.
  virtual double probability(int move) const = 0;
  /// By those probabilities, or else uniformly.
  virtual int random_move(Random& random) const = 0;
  virtual void play(int move) = 0;
  virtual void undo() = 0;
  /// The moves played since the board was set up.
  virtual const std::vector<int>& history() const = 0;

  virtual std::string fen() const = 0;
  virtual std::string diagram(int seat_below) const = 0;
  virtual std::string move_text(int move) const = 0;
  /// The places on the board that a move visits, beginning with the one that it lifts from.
  virtual std::vector<std::string> route(int move) const = 0;
  /// Every way to make the move, route() first. A flying king may have several.
  virtual std::vector<std::vector<std::string>> routes(int move) const = 0;
  /// The moves that `text` could mean, as loosely as people write them.
  virtual std::vector<int> matching(std::string_view text) const = 0;

  virtual Drawing drawing() const = 0;
  /// The cells that a person picks to make a move, if they are not its route.
  virtual std::optional<std::vector<std::string>> picks(int move) const = 0;
  virtual std::vector<Drawing::Effect> effects(int move) const = 0;
  /// The text of a position with these pieces, which need not be legal. Empty for a game whose
  /// positions have to be typed.
  virtual std::optional<std::string> fen_with(std::span<const Drawing::Piece> pieces,
                                              int mover) const = 0;

  virtual uint64_t key() const = 0;
  /// Writes the features and the policy indices of the legal moves. Chance has no policy, and is
  /// given as a single move.
  virtual void describe(Query& query) const = 0;
  virtual uint64_t perft(int depth) const = 0;

  // See the functions of the same names in game.hpp.
  virtual int score(int seat) const = 0;  ///< 0 in a game without one.
  virtual int quiet_plies() const = 0;
  virtual bool must_capture() const = 0;
  virtual Verdict verdict() const = 0;
  /// Empty for a game without one of its own.
  virtual std::optional<Value> standing() const = 0;

  /// Whether a finished game was ended by a cap on its length and not on the board.
  virtual bool capped() const = 0;
  /// Who stands better by the referee's fixed count. Empty for a game without a referee.
  virtual std::optional<Outcome> referee() const = 0;
  /// The position with the turn handed on. Empty for a game in which no turn can be lost.
  virtual std::optional<std::string> fen_after_lost_turn() const = 0;

  /// The position with all that a game needs to go on from it, such as its count of quiet plies.
  virtual std::string saved_fen() const = 0;

  int plies() const { return static_cast<int>(history().size()); }
  /// The result if the game is over, and else that of verdict().
  Outcome known_outcome() const { return outcome().finished() ? outcome() : verdict().outcome; }
  std::vector<std::string> move_texts() const;
  /// The one move that `text` means. The error for anything else lists the candidates.
  int parse_move(std::string_view text) const;
  /// The texts of successive moves from here.
  std::vector<std::string> line_texts(const std::vector<int>& line) const;
  /// A copy with every move taken back.
  std::unique_ptr<Board> rewound() const;
};

/// "*", "1/2-1/2", or one figure for each seat with a 1 for the winner: "1-0", "0-0-1".
std::string result_text(Outcome outcome, int seats);
/// The same as the players of a game write it, which may be "2-0" or "1-1".
std::string result_text(Outcome outcome, const GameInfo& game);

}  // namespace kingmaker
