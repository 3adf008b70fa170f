// The members of ChineseCheckers that read and write text.
#include <algorithm>
#include <numbers>

#include "engine/games/chinese_checkers/chinese_checkers.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker::chinese_checkers {
namespace {

constexpr std::array<std::string_view, kMaxSeats> kColours{"Red",    "Green",  "Blue",
                                                           "Yellow", "Purple", "Orange"};

std::array<Hole, kPegs> parse_pegs(std::string_view text, std::array<bool, kHoles>& taken) {
  const std::vector<std::string_view> names = split(text, ',');
  if (names.size() != kPegs) throw Error("a seat has ten pegs, not {}", names.size());
  std::array<Hole, kPegs> pegs{};
  for (int peg = 0; peg < kPegs; ++peg) {
    const auto hole = parse_hole(names[peg]);
    if (!hole) throw Error("there is no hole '{}'", excerpt(names[peg]));
    if (std::exchange(taken[*hole], true)) throw Error("hole {} is given twice", names[peg]);
    pegs[peg] = *hole;
  }
  return pegs;
}

}  // namespace

GameInfo ChineseCheckers::info() const {
  Grid grid{.rows = kRows, .columns = kRows, .features = {}, .policy = {}};
  for (int plane = 0; plane < seats_; ++plane) {
    for (int hole = 0; hole < kHoles; ++hole) {
      grid.features.push_back({plane, kStar.row[hole] + 8, kStar.column[hole] + 8});
      if (plane < 2) grid.policy.push_back(grid.features.back());
    }
  }
  if (seats_ == 4) grid.features.push_back({seats_, -1, -1});
  return {.name = "chinese-checkers",
          .options = {{"players", std::to_string(seats_)}},
          .variant = seats_ == 2 ? "" : fmt::format("{}-players", seats_),
          .seat_names = {kColours.begin(), kColours.begin() + seats_},
          .encoding = {seats_, feature_count(), 2 * kHoles, 2, grid},
          .ladder = {.rollouts = {16},
                     .depths = {1, 2, 3},
                     .opening_plies = seats_,
                     .balance_depth = 2},
          .menu = {.choices = {{"players", {{"2"}, {"3"}, {"4"}, {"6"}}}},
                   .aim = "Bring all your pegs to the opposite corner first, by steps and hops."},
          .distinct_outputs = true};
}

std::string ChineseCheckers::position_text(const Position& position) const {
  std::vector<std::string> fields{std::string(kColours[position.mover].substr(0, 1))};
  for (int seat = 0; seat < seats_; ++seat) {
    std::vector<std::string> names;
    for (const Hole hole : position.pegs[seat]) names.push_back(hole_name(hole));
    fields.push_back(join(names, ","));
  }
  return fmt::format("{}:{}", join(fields, ":"), position.ply);
}

ChineseCheckers::Position ChineseCheckers::parse_position(std::string_view text) const {
  try {
    const std::string plain = plainly_typed(text);
    const std::vector<std::string_view> fields = split(plain, ':');
    const bool counted = fields.size() > 1 && to_integer(fields.back()).has_value();
    if (static_cast<int>(fields.size()) != 1 + seats_ + (counted ? 1 : 0)) {
      throw Error("expected the colour to move, the pegs of {} seats and the plies played", seats_);
    }
    int mover = 0;
    while (mover < seats_ && lowercase(kColours[mover].substr(0, 1)) != lowercase(fields[0]))
      ++mover;
    if (mover == seats_)
      throw Error("'{}' is not the initial of a seat's colour", excerpt(fields[0]));
    Pegs pegs{};
    std::array<bool, kHoles> taken{};
    for (int seat = 0; seat < seats_; ++seat) pegs[seat] = parse_pegs(fields[1 + seat], taken);
    const int cap = kMovesPerSeat * seats_;
    const int64_t ply = counted ? integer_between("the count of plies", fields.back(), 0, cap) : 0;
    return set_up(pegs, mover, static_cast<int>(ply));
  } catch (const Error& error) {
    throw Error("bad Chinese checkers position '{}': {}", excerpt(text), error.what());
  }
}

std::string ChineseCheckers::move_text(const Position& /*position*/, Move move) {
  return move.from == move.to ? "pass" : hole_name(move.from) + "-" + hole_name(move.to);
}

std::vector<std::string> ChineseCheckers::route(const Position& position, Move move) {
  if (move.from == move.to) return {};
  // Searching back from the end leaves each hole pointing at the next of the chain.
  std::array<std::optional<Hole>, kHoles> next{};
  std::vector<Hole> reached{move.to};
  for (size_t index = 0; index < reached.size(); ++index) {
    for (int direction = 0; direction < 6; ++direction) {
      const Hole over = kStar.neighbour[reached[index]][direction];
      const Hole hole = kStar.neighbour[over][direction];
      if (hole == kOffBoard || next[hole] || !position.holds(over)) continue;
      if (position.holds(hole) && hole != move.from) continue;
      next[hole] = reached[index];
      reached.push_back(hole);
    }
  }
  std::vector<std::string> names{hole_name(move.from)};
  for (Hole hole = move.from; hole != move.to;) {
    hole = next[hole].value_or(move.to);
    names.push_back(hole_name(hole));
  }
  return names;
}

/// Only the two ends of a chain count, so the holes between may be given or not.
std::vector<int> ChineseCheckers::matching(const Position& /*position*/, const Moves& moves,
                                           std::string_view text) {
  std::string spaced = lowercase(text);
  std::ranges::replace(spaced, '-', ' ');
  const std::vector<std::string_view> names = words(spaced);
  const auto is_hole = [](std::string_view name) { return parse_hole(name).has_value(); };
  if (names.empty() || (names.size() > 1 && !std::ranges::all_of(names, is_hole))) return {};
  for (int index = 0; index < moves.size(); ++index) {
    const Move move = moves[index];
    if (move.from == move.to
            ? names.size() == 1 && names[0] == "pass"
            : parse_hole(names.front()) == move.from && parse_hole(names.back()) == move.to) {
      return {index};
    }
  }
  return {};
}

/// An empty hole shows its place in the row, so that moves can be read off the board.
std::string ChineseCheckers::diagram(const Position& position, int /*seat*/) const {
  std::array<char, kHoles> colours{};
  for (int seat = 0; seat < seats_; ++seat) {
    for (const Hole hole : position.pegs[seat]) colours[hole] = kColours[seat][0];
  }
  std::array<std::string, kRows> rows;
  for (Hole hole = 0; hole < kHoles; ++hole) {
    std::string& row = rows[kStar.row[hole] + 8];
    const int indent = 2 * (2 * kStar.column[hole] + kStar.row[hole] + 12);
    row.resize(indent, ' ');
    row += colours[hole] != 0 ? fmt::format("({})", colours[hole])
                              : fmt::format("{:>2}", hole_name(hole).substr(1));
  }
  std::string text;
  for (int row = 0; row < kRows; ++row) {
    text += fmt::format("  {}  {}\n", static_cast<char>('a' + row), rows[row]);
  }
  return text;
}

Drawing ChineseCheckers::draw(const Position& position) const {
  Drawing drawing{.style = "holes", .width = 15.4, .height = 15.4, .kinds = {"peg"}};
  for (int hole = 0; hole < kHoles; ++hole) {
    const std::string name = hole_name(hole);
    drawing.cells.push_back({name, kStar.column[hole] + kStar.row[hole] / 2.0,
                             kStar.row[hole] * std::numbers::sqrt3 / 2, "Hole " + name});
    for (int direction = 0; direction < 6; ++direction) {
      const Hole over = kStar.neighbour[hole][direction];
      const Hole to = kStar.neighbour[over][direction];
      if (to != kOffBoard && position.holds(over) && !position.holds(to))
        drawing.hops.push_back({name, hole_name(over), hole_name(to)});
    }
  }
  for (int seat = 0; seat < seats_; ++seat) {
    drawing.turns.push_back(180 - 60 * homes_[seat]);
    for (const Hole hole : kStar.triangle[homes_[seat]]) drawing.cells[hole].home = seat;
    for (const Hole hole : position.pegs[seat]) drawing.pieces.push_back({hole_name(hole), seat});
  }
  return drawing;
}

std::vector<std::string> ChineseCheckers::picks(const Position& /*position*/, Move move) {
  if (move.from == move.to) return {};
  return {hole_name(move.from), hole_name(move.to)};
}

std::string ChineseCheckers::text_with(std::span<const Drawing::Piece> pieces, int mover) const {
  std::vector<std::vector<std::string>> holes(seats_);
  for (const Drawing::Piece& piece : pieces) holes.at(piece.seat).push_back(piece.cell);
  std::string text(kColours[mover].substr(0, 1));
  for (const std::vector<std::string>& own : holes) text += ":" + join(own, ",");
  return text + ":0";
}

}  // namespace kingmaker::chinese_checkers
