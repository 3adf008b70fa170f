// Who plays what behind the Hub protocol, and what a client may change of that.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "players/entrant.hpp"

namespace kingmaker {

/// A change that fails throws, and leaves the seat as it was, but for what require_game() says.
class HubSeat {
 public:
  /// Unless `game` or a model settles the game, the client may choose any that the protocol covers.
  HubSeat(PlayerSpec spec, GameChoice game, const Limits& fallback, Notices notices = {});

  const SharedRules& rules() const { return rules_; }
  const Entrant& entrant() const { return entrant_; }

  /// The `param` lines of the greeting.
  std::vector<std::string> declarations() const;
  /// Returns false for a parameter that it does not have, which the protocol says to ignore.
  bool set(const std::string& name, const std::string& value);
  /// The entrant with the largest endgame tables that have been built.
  Entrant analyst() const;
  /// Throws if the variant that was last asked for was refused.
  void require_game() const;
  /// Clients of an engine for the large board seldom name their game, so a position of another size
  /// chooses one. Returns whether it did.
  bool fit(std::string_view position);

 private:
  std::vector<SharedRules> games() const;
  std::vector<std::string> variant_names() const;
  bool offers(const std::string& name) const;
  void take(PlayerSpec spec, SharedRules rules);

  SharedRules rules_;
  Entrant entrant_;
  PlayerSpec spec_;
  GameChoice game_;
  Limits fallback_;
  Notices notices_;
  bool variant_named_ = false;
  std::optional<std::string> refused_variant_;
};

}  // namespace kingmaker
