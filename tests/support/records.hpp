#pragma once

#include <sstream>

#include "records/pdn/reader.hpp"
#include "records/pdn/replay.hpp"
#include "records/pdn/writer.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {

/// Replayed, with every warning among the warnings of its game or, after the last, of that.
inline std::vector<GameRecord> read(const std::string& text, const std::string& game = "checkers") {
  std::istringstream stream(text);
  PdnReader reader(stream);
  Replayer replayer(make_rules(game), Replayer::kAnyGame);
  std::vector<GameRecord> games;
  while (auto record = reader.next()) {
    record->warnings = replayer.replay(*record).warnings;
    games.push_back(std::move(*record));
  }
  if (!games.empty())
    std::ranges::copy(reader.closing_warnings(), std::back_inserter(games.back().warnings));
  return games;
}

inline std::string cleaned(const std::string& text, const std::string& game = "checkers") {
  std::string clean;
  for (const GameRecord& record : read(text, game))
    clean += record.fault ? describe_fault(record) + "\n" : to_pdn(record);
  return clean;
}

inline std::vector<std::string> moves_of(const GameRecord& record) {
  std::vector<std::string> moves;
  for (const RecordItem& item : record.items) {
    if (item.kind == RecordItem::Kind::kMove) moves.push_back(item.text);
  }
  return moves;
}

}  // namespace kingmaker
