// How fair a game is: one player takes every seat, and plays from the true start.
#pragma once

#include <array>
#include <atomic>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "players/entrant.hpp"
#include "stats/statistics.hpp"

namespace kingmaker {

/// Games that are independent of each other, each with a seed and dice of its own.
struct GameTally {
  std::string name;
  std::array<int, kMaxSeats> seat_wins{};
  int draws = 0;
  int distinct_games = 0;
  std::vector<int> lengths{};

  int games() const { return static_cast<int>(lengths.size()); }
  Estimate share(int seat) const { return proportion(seat_wins[seat], games()); }
  Estimate draw_share() const { return proportion(draws, games()); }
  Estimate plies() const;
};

struct VariantBalance {
  SharedRules rules;
  std::vector<GameTally> depths{};       ///< By depth of thought, the player's own last.
  std::vector<GameTally> first_moves{};  ///< At the player's own depth. None if there is only one.
};

struct BalanceRequest {
  std::string player;
  GameChoice game{};
  int games = 400;  ///< For each depth, and for all first moves together.
  /// Each is a rule option and its values, as "stones=4,5,6". Every combination is played.
  std::vector<std::string> vary{};
  uint64_t seed = 1;
  const std::atomic<bool>* stop = nullptr;
};

/// On the threads of the current TBB arena. If it is stopped, the rows that have games are kept.
std::vector<VariantBalance> measure_balance(const BalanceRequest& request,
                                            const Notices& notices = {});

/// The first variant's deepest row, and under "variants" all of them.
Json balance_json(const std::vector<VariantBalance>& variants);
/// Results against depth of thought: all of them for one variant, and the first seat's wins for
/// more.
std::string balance_svg(const std::vector<VariantBalance>& variants);

}  // namespace kingmaker
