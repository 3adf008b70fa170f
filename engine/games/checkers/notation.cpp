#include "engine/games/checkers/notation.hpp"

#include "engine/games/draughts/fen.hpp"
#include "engine/games/draughts/notation.hpp"
#include "engine/games/draughts/squares.hpp"

namespace kingmaker::checkers {

using draughts::kAmerican;

Position parse_fen(std::string_view text) {
  const draughts::Position read = draughts::parse_fen(kAmerican, text);
  return {read.own, read.enemy, read.kings, read.mover, read.quiet_plies};
}

std::string fen_of(const Position& position) {
  return draughts::fen_of(kAmerican, general(position));
}

FixedList<int, 12> path_of(const Move& move) {
  FixedList<int, 12> path;
  for (const int at : draughts::stops_of(kAmerican, {}, general(move)))
    path.push_back(square_of_bit(at));
  return path;
}

std::string text_of(const Move& move) { return draughts::text_of(kAmerican, {}, general(move)); }

std::vector<int> matching_moves(const Moves& moves, std::string_view text) {
  FixedList<draughts::Move, kMoveCapacity> same;
  for (const Move& move : moves) same.push_back(general(move));
  return draughts::matching_moves(kAmerican, {}, {same.begin(), same.end()}, text);
}

std::string diagram_of(const Position& position, int side_below) {
  return draughts::diagram_of(kAmerican, general(position), side_below);
}

}  // namespace kingmaker::checkers
