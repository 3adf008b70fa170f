#include "engine/games/chinese_checkers/chinese_checkers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "engine/games/list.hpp"
#include "engine/random.hpp"
#include "engine/rules_of.hpp"
#include "engine/search/fast_math.hpp"

namespace kingmaker::chinese_checkers {
namespace {

using Position = ChineseCheckers::Position;

void toggle(Position& position, int seat, Hole hole) {
  position.occupied[hole / 64] ^= bit(hole % 64);
  position.peg_key ^= scramble(1 + seat * kHoles + hole);
}

/// What the baseline charges for a peg on each hole, seen from the top: its distance, more for
/// lagging, since a straggler finds nothing to hop over, and a little for straying to the side.
std::array<int, kHoles> peg_costs() {
  std::array<int, kHoles> costs{};
  for (int hole = 0; hole < kHoles; ++hole) {
    const int steps = kStar.steps_to_tip[hole];
    const int sideways = std::abs(2 * kStar.column[hole] + kStar.row[hole]);
    const bool in_goal = hole >= kHoles - kPegs;
    costs[hole] = 12 * steps + steps * steps / 3 + (in_goal ? 0 : 8 + sideways * sideways / 4);
  }
  return costs;
}

const std::array<int, kHoles> kPegCosts = peg_costs();

}  // namespace

ChineseCheckers::ChineseCheckers(int seats) : seats_(seats) {
  for (int seat = 0; seat < seats; ++seat) {
    homes_[seat] = seat * kPoints / seats;  // for four seats: 0, 1, 3, 4
    for (const Hole hole : kStar.triangle[(homes_[seat] + 3) % kPoints]) {
      goals_[seat][hole / 64] |= bit(hole % 64);
    }
  }
}

Position ChineseCheckers::start() const {
  Pegs pegs{};
  for (int seat = 0; seat < seats_; ++seat) pegs[seat] = kStar.triangle[homes_[seat]];
  return set_up(pegs, 0, 0);
}

Position ChineseCheckers::set_up(const Pegs& pegs, int mover, int ply) const {
  Position position{pegs, {}, 0, static_cast<int16_t>(ply), static_cast<uint8_t>(mover), {}};
  for (int seat = 0; seat < seats_; ++seat) {
    std::ranges::sort(position.pegs[seat]);
    for (const Hole hole : position.pegs[seat]) toggle(position, seat, hole);
  }
  position.filled = full_goal(position, (mover + seats_ - 1) % seats_);
  return position;
}

void ChineseCheckers::generate(const Position& position, Moves& moves) const {
  if (position.filled.finished() || position.ply >= kMovesPerSeat * seats_) return;
  // A chain keeps to holes of one parity, so it can never hop over the hole it left.
  std::array<uint8_t, kHoles + 1> peg_on{};
  for (int seat = 0; seat < seats_; ++seat) {
    for (const Hole hole : position.pegs[seat]) peg_on[hole] = 1;
  }
  // A hole is closed to the peg whose turn number it holds, and to every earlier one.
  std::array<uint8_t, kHoles + 1> closed_until{};
  for (int hole = 0; hole < kHoles; ++hole) closed_until[hole] = peg_on[hole] * kPegs;
  closed_until[kOffBoard] = kPegs;

  uint8_t turn = 0;
  for (const Hole from : position.pegs[position.mover]) {
    ++turn;
    // Each candidate is written first and kept only if it is legal: branches here mispredict.
    std::array<Hole, 48> reached;
    int count = 0;
    reached[count++] = from;
    for (int next = 0; next < count; ++next) {
      for (int direction = 0; direction < 6; ++direction) {
        const Hole over = kStar.neighbour[reached[next]][direction];
        const Hole to = kStar.neighbour[over][direction];
        const bool open = (peg_on[over] & static_cast<int>(closed_until[to] < turn)) != 0;
        closed_until[to] = open ? turn : closed_until[to];
        reached[count] = to;
        count += static_cast<int>(open);
      }
    }
    for (const Hole to : kStar.neighbour[from]) {
      reached[count] = to;
      count += static_cast<int>(closed_until[to] < turn);
    }
    for (int index = 1; index < count; ++index) moves.push_back({from, reached[index]});
  }
  if (moves.empty()) moves.push_back({0, 0});
}

Position ChineseCheckers::after(Position position, Move move) const {
  const int seat = position.mover;
  if (move.from != move.to) {
    auto& pegs = position.pegs[seat];
    int slot = static_cast<int>(std::ranges::find(pegs, move.from) - pegs.begin());
    for (; slot + 1 < kPegs && pegs[slot + 1] < move.to; ++slot) pegs[slot] = pegs[slot + 1];
    for (; slot > 0 && pegs[slot - 1] > move.to; --slot) pegs[slot] = pegs[slot - 1];
    pegs[slot] = move.to;
    toggle(position, seat, move.from);
    toggle(position, seat, move.to);
    position.filled = full_goal(position, seat);
  }
  position.mover = static_cast<uint8_t>(seat + 1 == seats_ ? 0 : seat + 1);
  ++position.ply;
  return position;
}

Outcome ChineseCheckers::full_goal(const Position& position, int first_seat) const {
  for (int turn = 0, seat = first_seat; turn < seats_;
       ++turn, seat = seat + 1 == seats_ ? 0 : seat + 1) {
    const auto& goal = goals_[seat];
    if (((goal[0] & ~position.occupied[0]) | (goal[1] & ~position.occupied[1])) != 0) continue;
    const auto inside = [&](Hole hole) { return (goal[hole / 64] & bit(hole % 64)) != 0; };
    if (std::ranges::any_of(position.pegs[seat], inside)) return Outcome::win_for(seat);
  }
  return {};
}

int ChineseCheckers::distance_left(const Position& position, int seat) const {
  int total = 0;
  for (const Hole hole : position.pegs[seat]) total += steps_left(seat, hole);
  return total;
}

Outcome ChineseCheckers::outcome(const Position& position, bool has_move) const {
  if (has_move || position.filled.finished()) return position.filled;
  Outcome leader = Outcome::win_for(0);
  int least = distance_left(position, 0);
  for (int seat = 1; seat < seats_; ++seat) {
    const int distance = distance_left(position, seat);
    if (distance <= least) leader = distance < least ? Outcome::win_for(seat) : Outcome::draw();
    least = std::min(least, distance);
  }
  return leader;
}

uint64_t ChineseCheckers::key(const Position& position) {
  return position.peg_key ^ scramble(1000 + position.mover);
}

int ChineseCheckers::longest_proof(const Position& position) const {
  constexpr int kBeyondAnySearch = 20;
  return kMovesPerSeat * seats_ - position.ply - kBeyondAnySearch;
}

int ChineseCheckers::score(const Position& position, int seat) const {
  int own = 0;
  int others = 0;
  for (int each = 0; each < seats_; ++each) {
    const auto& view = kStar.seen_from[homes_[each]];
    int cost = 0;
    for (const Hole hole : position.pegs[each]) cost += kPegCosts[view[hole]];
    (each == seat ? own : others) += cost;
  }
  return others / (seats_ - 1) - own;
}

/// Chances that rise smoothly with the lead. Random play never finishes this game, so early
/// self-play learns from these alone.
Value ChineseCheckers::standing(const Position& position) const {
  constexpr float kStepsPerLogit = 8;
  Value value;
  for (int seat = 0; seat < seats_; ++seat) {
    value.win[seat] = static_cast<float>(-distance_left(position, seat)) / kStepsPerLogit;
  }
  softmax({value.win.data(), static_cast<size_t>(seats_)});
  return value;
}

void ChineseCheckers::describe(const Position& position, FeatureSet& features) const {
  std::fill_n(features.words.begin(), (feature_count() + 63) / 64, 0);
  const auto& view = kStar.seen_from[homes_[position.mover]];
  for (int plane = 0; plane < seats_; ++plane) {
    for (const Hole hole : position.pegs[(position.mover + plane) % seats_]) {
      features.set(plane * kHoles + view[hole]);
    }
  }
  if (seats_ == 4 && position.mover % 2 == 1) features.set(seats_ * kHoles);
}

SharedRules make_rules(const RuleOptions& options) {
  require_known_keys("chinese-checkers", options, {"players"});
  const std::string players = options.contains("players") ? options.at("players") : "2";
  if (players != "2" && players != "3" && players != "4" && players != "6") {
    throw UsageError("Chinese checkers is for 2, 3, 4 or 6 players, not '{}'", excerpt(players));
  }
  return std::make_shared<RulesOf<ChineseCheckers>>(ChineseCheckers(std::stoi(players)));
}

}  // namespace kingmaker::chinese_checkers
