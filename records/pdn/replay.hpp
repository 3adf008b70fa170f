#pragma once

#include <memory>
#include <vector>

#include "engine/rules.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

struct Replay {
  SharedRules rules;
  std::unique_ptr<Board> board;  ///< At the end of the main line. Null if the record has a fault.
  int plies = 0;
  std::vector<Fault> warnings{};
};

/// Checks records against the rules.
class Replayer {
 public:
  enum Scope : uint8_t { kOnlyTheseRules, kAnyGame };

  /// `rules` are those of a record that names no game.
  Replayer(SharedRules rules, Scope scope) : default_rules_(std::move(rules)), scope_(scope) {}

  /// Rewrites the moves and positions of a legal record in full, and notes who made each move.
  /// One of draughts gains a GameType tag if it could not be read without. Otherwise it sets the
  /// record's fault. An illegal variation becomes a comment and a warning. With `up_to_fault`,
  /// so does the main line from an illegal move on, unless the record seems to be of another game.
  Replay replay(GameRecord& record, bool up_to_fault = false);

 private:
  SharedRules rules_of(const GameRecord& record);
  SharedRules named(const std::string& name, const GameRecord& record);

  SharedRules default_rules_;
  SharedRules last_named_;
  Scope scope_;
};

}  // namespace kingmaker
