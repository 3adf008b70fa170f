// What the searches need from a game. docs/adding-a-game.md walks through it.
#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/drawing.hpp"
#include "engine/encoding.hpp"
#include "engine/fixed_list.hpp"
#include "engine/outcome.hpp"

namespace kingmaker {

/// The options that pick a variant of a game, such as {"stones": "5"}.
using RuleOptions = std::map<std::string, std::string>;

/// How a game's strength is measured: the ladder's rungs, and the openings and draws of matches.
struct LadderInfo {
  std::vector<int> rollouts{8, 64};  ///< The simulations of the rollout rungs.
  std::vector<int> depths{1, 2, 4};  ///< The baseline rungs; the middle one pins the scale.
  int opening_plies = 3;             ///< The length of the shortest generated openings.
  int balance_depth = 4;             ///< The baseline judges a generated opening at this depth...
  int balance_margin = 100;          ///< ...and drops it if it scores further than this from even.
  int earliest_draw_ply = 40;        ///< No level position is taken for a draw before it.
};

/// For a game that the PDN standard covers.
struct PdnInfo {
  int game_type = 0;       ///< Its number there.
  int points_for_win = 1;  ///< With 2, results are written 2-0, 1-1 and 0-2.
  std::string notation{};  ///< What a GameType tag has after its number, if anything.
};

/// How the page offers a game.
struct MenuInfo {
  std::string title{};  ///< If its name will not do.
  /// The values of an option, each with its label unless it is its own. Other options are typed.
  std::map<std::string, std::vector<std::vector<std::string>>> choices{};
  std::string aim{};  ///< How it is won, for someone who has never played.
};

struct GameInfo {
  std::string name;
  RuleOptions options{};  ///< Every option, with defaults filled in.
  std::string variant{};  ///< A short name for the options; empty for the defaults.
  std::vector<std::string> seat_names{};
  Encoding encoding{};
  /// The learner applies each of these to each sample with even chances, so a mirror and a
  /// transposition, say, give all eight symmetries of a square.
  std::vector<Symmetry> symmetries{};
  // How a game without draw() is drawn from the grid of its encoding.
  bool pieces_drop = false;       ///< A click anywhere in a column makes the move that ends there.
  bool turned_for_mover = false;  ///< The features turn the board round for the second seat.
  int drawing_occurrence = 3;     ///< Of a position, in a game that counts quiet plies.
  LadderInfo ladder{};
  PdnInfo pdn{};
  MenuInfo menu{};
  std::map<std::string, std::string> opening_names{};  ///< By their moves, with spaces between.
  /// Those that tournaments bar as lost, although no search of ours could be sure of it.
  std::vector<std::string> barred_openings{};
  /// No two moves of a position have one policy index, so Python needs no spare actions.
  bool distinct_outputs = false;

  // RulesOf reads these off the game's class.
  bool has_chance = false;
  bool has_score = true;
  int move_capacity = kMaxMoves;

  /// Whether alpha-beta can search it on a network.
  bool suits_alpha_beta() const { return seats() == 2 && !has_chance; }
  int seats() const { return encoding.seats; }
  /// The name of default run folders and shipped models: "NAME" or "NAME-VARIANT".
  std::string label() const { return variant.empty() ? name : name + "-" + variant; }
};

template <class G>
using MoveList = FixedList<typename G::Move, G::kMoveCapacity>;

/// A game object holds the options of a variant; positions and moves are small values.
template <class G>
concept Game = std::copyable<G> && G::kMoveCapacity <=
               kMaxMoves&& requires(const G game, const typename G::Position position,
                                    const typename G::Move move, MoveList<G>& moves,
                                    FeatureSet& features, std::string_view text, int seat) {
  { game.info() } -> std::same_as<GameInfo>;
  { game.start() } -> std::same_as<typename G::Position>;
  { game.mover(position) } -> std::same_as<int>;
  // Appends the legal moves, in an order that never changes.
  game.generate(position, moves);
  { game.after(position, move) } -> std::same_as<typename G::Position>;
  // Must be finished when there is no move. Repetition is not the position's business.
  { game.outcome(position, /*has_move=*/true) } -> std::same_as<Outcome>;
  { game.key(position) } -> std::same_as<uint64_t>;
  // Overwrites the words of `features` that the game uses.
  game.describe(position, features);
  { game.policy_index(position, move) } -> std::same_as<PolicyIndex>;
  { game.position_text(position) } -> std::same_as<std::string>;
  { game.parse_position(text) } -> std::same_as<typename G::Position>;
  { game.move_text(position, move) } -> std::same_as<std::string>;
  // A drawing for a terminal, with `seat` at the bottom where that helps.
  { game.diagram(position, seat) } -> std::same_as<std::string>;
};

// The rest is optional: each function below gives the answer for a game that lacks the member.

/// With a hand-written evaluation for a seat, which gives about 100 for a clear advantage.
template <class G>
concept Scored = requires(const G game, const typename G::Position position, int seat) {
  { game.score(position, seat) } -> std::convertible_to<int>;
};

/// With positions in which nobody chooses. There `generate` lists the things that can happen,
/// `probability` gives the chance of each, and `mover` is the seat that rolls.
template <class G>
concept Diced = requires(const G game, const typename G::Position position) {
  game.by_chance(position);
};

template <Game G>
bool by_chance(const G& game, const typename G::Position& position) {
  if constexpr (Diced<G>) return game.by_chance(position);
  return false;
}

/// Plies since the last irreversible move. In a game that counts them, a position that
/// occurs GameInfo::drawing_occurrence times is a draw.
template <Game G>
int quiet_plies(const G& game, const typename G::Position& position) {
  if constexpr (requires { game.quiet_plies(position); }) return game.quiet_plies(position);
  return 0;
}

/// Whether the mover is obliged to capture, so that a static evaluation would mislead.
template <Game G>
bool must_capture(const G& game, const typename G::Position& position) {
  if constexpr (requires { game.must_capture(position); }) return game.must_capture(position);
  return false;
}

/// Whether the mover has to answer a threat of capture.
template <Game G>
bool threatened(const G& game, const typename G::Position& position) {
  if constexpr (requires { game.threatened(position); }) return game.threatened(position);
  return false;
}

/// A cheap guess at a move's merit, to order moves where there is no policy.
template <Game G>
int promise(const G& game, const typename G::Position& position, const typename G::Move& move) {
  if constexpr (requires { game.promise(position, move); }) return game.promise(position, move);
  return 0;
}

/// The result of perfect play, where the game knows it before the end.
template <Game G>
Verdict verdict(const G& game, const typename G::Position& position) {
  if constexpr (requires { game.verdict(position); }) return game.verdict(position);
  return {};
}

constexpr int kAnyProof = 1 << 20;

/// In a game with counts that the key leaves out, a win that was proven by another path to the
/// position is sure to hold only if it takes no more plies than this.
template <Game G>
int longest_proof(const G& game, const typename G::Position& position) {
  if constexpr (requires { game.longest_proof(position); }) return game.longest_proof(position);
  return kAnyProof;
}

/// How to score a game that a playout cuts short.
template <Game G>
Value standing(const G& game, const typename G::Position& position) {
  if constexpr (requires { game.standing(position); }) return game.standing(position);
  return Value::of(Outcome::draw());
}

}  // namespace kingmaker
