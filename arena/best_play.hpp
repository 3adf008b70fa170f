// What a position comes to with best play. A network's chances are those of quick games between
// equals, which let many a win slip.
#pragma once

#include <optional>
#include <string>

#include "engine/search/player.hpp"

namespace kingmaker {

struct BestPlay {
  Value chances;  ///< That each result is the true one.
  bool proven = false;
  Value quick{};  ///< The chances in a quick game, on which it rests.

  /// The likeliest.
  Outcome outcome() const;
  float certainty() const;
};

/// Empty for a player without an opinion.
std::optional<BestPlay> best_play(const Thought& thought, const Board& board);

/// "Proven: White wins" or "Probably a draw (93% sure)".
std::string verdict_text(const BestPlay& verdict, const GameInfo& game);

}  // namespace kingmaker
