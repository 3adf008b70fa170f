// PDN's GameType tag, which says what game of draughts a record is of.
#pragma once

#include <string>
#include <string_view>

#include "engine/rules.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker {

/// The rules that a tag such as "20" or "20,W,10,10,N2,0" names, in its notation. They are
/// `likeliest` itself if that fits. Throws for a game that is not here.
SharedRules rules_of_game_type(std::string_view tag, const SharedRules& likeliest);

/// The game that a Variant tag names, such as "Russian". Null if it names none, since the tag has
/// other uses. Throws for a game that is not here.
SharedRules rules_of_variant(std::string_view tag);

/// The tag as the standard has it.
std::string standard_game_type(std::string_view tag);

/// A result in standard form, in the tokens of the record's game: "2-0" for "1-0" in some.
std::string in_own_tokens(const std::string& result, const GameRecord& record);

/// For an illegal record without the tag, the game that it seems to be of. Empty if it shows none.
std::string guess_game_type(const GameRecord& record, const GameInfo& read_as);

}  // namespace kingmaker
