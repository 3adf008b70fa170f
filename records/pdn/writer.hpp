#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "records/pdn/record.hpp"

namespace kingmaker {

/// PDN 3.0 in UTF-8, ending in a blank line. The record's moves must know their seats.
std::string to_pdn(const GameRecord& record);

/// Text from outside any game, as "%" lines, which PDN readers skip.
std::string prose_to_pdn(std::string_view prose);

/// A replayed record, with the text that it was read from.
struct LoadedGame {
  GameRecord record;
  std::string text;
};

/// The loaded game's own text, with only the moves and tags that `now` has added or changed. Empty
/// if moves have been taken back.
std::optional<std::string> continued_pdn(const LoadedGame& loaded, const GameRecord& now,
                                         std::string_view line_end);

/// Replaces each "\n".
std::string with_line_ends(std::string_view text, std::string_view line_end);

}  // namespace kingmaker
