#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "engine/board.hpp"
#include "engine/chance.hpp"
#include "io/text.hpp"

namespace kingmaker {

template <Game G>
int count_moves(const G& game, const typename G::Position& position) {
  if constexpr (requires { game.count_moves(position); }) return game.count_moves(position);
  MoveList<G> moves;
  game.generate(position, moves);
  return moves.size();
}

/// Counts the move sequences of exactly `depth` plies, ignoring draws.
template <Game G>
uint64_t count_leaves(const G& game, const typename G::Position& position, int depth) {
  if (depth == 0) return 1;
  MoveList<G> moves;
  game.generate(position, moves);
  if (depth == 1) return moves.size();
  uint64_t leaves = 0;
  for (const auto& move : moves) {
    const auto next = game.after(position, move);
    leaves += depth == 2 ? count_moves(game, next) : count_leaves(game, next, depth - 1);
  }
  return leaves;
}

/// Writes a position and its moves as a network reads them.
template <Game G>
void fill_query(const G& game, const typename G::Position& position, const MoveList<G>& moves,
                Query& query) {
  game.describe(position, query.features);
  query.mover = game.mover(position);
  query.moves.clear();
  if (by_chance(game, position)) return query.moves.push_back({0, 0});
  for (const auto& move : moves) query.moves.push_back(game.policy_index(position, move));
}

/// A Board of any of the games that share these types.
template <class Position, class Move>
class TypedBoard : public Board {
 public:
  virtual const Position& position() const = 0;
  virtual const Move& move(int index) const = 0;
  /// The positions that would draw the game by occurring once more.
  virtual std::vector<Position> barred() const = 0;
};

/// The Board of one game.
template <Game G>
class BoardOf final : public TypedBoard<typename G::Position, typename G::Move> {
 public:
  using Position = typename G::Position;
  using Board::plies;

  BoardOf(G game, std::shared_ptr<const GameInfo> info, const Position& start)
      : game_(std::move(game)), info_(std::move(info)), positions_{start} {
    game_.generate(start, moves_);
  }

  /// The same game so far, under another object of the same variant.
  BoardOf(G game, const BoardOf& other) : BoardOf(other) { game_ = std::move(game); }

  const Position& position() const override { return positions_.back(); }
  const typename G::Move& move(int index) const override { return moves_[index]; }

  /// The keys of the positions that could occur again, oldest first, ending with this one.
  void recent_keys(std::vector<uint64_t>& keys) const {
    keys.clear();
    for (int ply = first_repeatable(); ply <= plies(); ++ply) {
      keys.push_back(game_.key(positions_[ply]));
    }
  }

  std::vector<Position> barred() const override {
    std::vector<uint64_t> keys;
    recent_keys(keys);
    std::vector<Position> found;
    for (auto key = keys.begin(); key != keys.end(); ++key) {
      if (std::count(keys.begin(), key + 1, *key) == info_->drawing_occurrence - 1)
        found.push_back(positions_[first_repeatable() + (key - keys.begin())]);
    }
    return found;
  }

  std::unique_ptr<Board> clone() const override { return std::make_unique<BoardOf>(*this); }
  const GameInfo& info() const override { return *info_; }
  int mover() const override { return game_.mover(position()); }
  int move_count() const override { return moves_.size(); }
  const std::vector<int>& history() const override { return history_; }

  bool by_chance() const override {
    return kingmaker::by_chance(game_, position()) && !moves_.empty();
  }
  double probability([[maybe_unused]] int move) const override {
    if constexpr (Diced<G>) return game_.probability(position(), moves_[move]);
    return 0;
  }
  int random_move(Random& random) const override {
    return kingmaker::random_move(game_, position(), moves_, random);
  }

  Outcome outcome() const override {
    const Outcome outcome = game_.outcome(position(), !moves_.empty());
    if (outcome.finished()) return outcome;
    const uint64_t current = key();
    const auto occurrences =
        std::count_if(positions_.begin() + first_repeatable(), positions_.end(),
                      [&](const Position& earlier) { return game_.key(earlier) == current; });
    return occurrences >= info_->drawing_occurrence ? Outcome::draw() : outcome;
  }

  void play(int move) override {
    positions_.push_back(game_.after(position(), moves_[move]));
    history_.push_back(move);
    regenerate();
  }

  void undo() override {
    positions_.pop_back();
    history_.pop_back();
    regenerate();
  }

  std::string fen() const override { return game_.position_text(position()); }
  std::string saved_fen() const override {
    if constexpr (requires { game_.saved_text(position()); }) return game_.saved_text(position());
    return fen();
  }
  std::string diagram(int seat) const override { return game_.diagram(position(), seat); }
  std::string move_text(int move) const override {
    return game_.move_text(position(), moves_[move]);
  }

  std::vector<std::string> route(int move) const override {
    if constexpr (requires { game_.route(position(), moves_[move]); }) {
      return game_.route(position(), moves_[move]);
    }
    return {move_text(move)};
  }

  std::vector<std::vector<std::string>> routes(int move) const override {
    if constexpr (requires { game_.routes(position(), moves_[move]); }) {
      return game_.routes(position(), moves_[move]);
    }
    return {route(move)};
  }

  std::vector<int> matching(std::string_view text) const override {
    if constexpr (requires { game_.matching(position(), moves_, text); }) {
      return game_.matching(position(), moves_, text);
    } else {
      for (int move = 0; move < move_count(); ++move) {
        if (move_text(move) == text) return {move};
      }
      const std::string typed = lowercase(trim(text));
      for (int move = 0; move < move_count(); ++move) {
        if (lowercase(move_text(move)) == typed) return {move};
      }
      return {};
    }
  }

  Drawing drawing() const override {
    if constexpr (requires { game_.draw(position()).cells; }) return game_.draw(position());
    Drawing drawing = draw_grid(*this);
    if constexpr (requires { game_.marked(position()); }) drawing.marked = game_.marked(position());
    return drawing;
  }

  std::optional<std::vector<std::string>> picks(int move) const override {
    if constexpr (requires { game_.picks(position(), moves_[move]); })
      return game_.picks(position(), moves_[move]);
    return std::nullopt;
  }

  std::vector<Drawing::Effect> effects(int move) const override {
    if constexpr (requires { game_.effects(position(), moves_[move]); })
      return game_.effects(position(), moves_[move]);
    return {};
  }

  std::optional<std::string> fen_with(std::span<const Drawing::Piece> pieces,
                                      int seat) const override {
    if constexpr (requires { game_.text_with(pieces, seat); }) return game_.text_with(pieces, seat);
    return std::nullopt;
  }

  uint64_t key() const override { return game_.key(position()); }
  void describe(Query& query) const override { fill_query(game_, position(), moves_, query); }
  uint64_t perft(int depth) const override { return count_leaves(game_, position(), depth); }
  int score([[maybe_unused]] int seat) const override {
    if constexpr (Scored<G>) return game_.score(position(), seat);
    return 0;
  }
  int quiet_plies() const override { return kingmaker::quiet_plies(game_, position()); }
  bool must_capture() const override { return kingmaker::must_capture(game_, position()); }
  std::optional<Value> standing() const override {
    if constexpr (requires { game_.standing(position()); }) return game_.standing(position());
    return std::nullopt;
  }
  Verdict verdict() const override { return kingmaker::verdict(game_, position()); }

  bool capped() const override {
    if constexpr (requires { game_.capped(position()); }) return game_.capped(position());
    return false;
  }

  std::optional<Outcome> referee() const override {
    if constexpr (requires { game_.referee(position()); }) return game_.referee(position());
    return std::nullopt;
  }

  std::optional<std::string> fen_after_lost_turn() const override {
    if constexpr (requires { game_.after_lost_turn(position()); }) {
      return game_.position_text(game_.after_lost_turn(position()));
    }
    return std::nullopt;
  }

 private:
  int first_repeatable() const { return std::max(0, plies() - quiet_plies()); }

  void regenerate() {
    moves_.clear();
    game_.generate(position(), moves_);
  }

  G game_;
  std::shared_ptr<const GameInfo> info_;
  std::vector<Position> positions_;
  std::vector<int> history_;
  MoveList<G> moves_;
};

}  // namespace kingmaker
