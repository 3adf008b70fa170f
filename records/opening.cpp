#include "records/opening.hpp"
#include <fmt/ranges.h>
#include <algorithm>
#include <sstream>
#include <unordered_set>

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"
#include "records/pdn/reader.hpp"
#include "records/pdn/replay.hpp"
#include "records/typed_game.hpp"

namespace kingmaker {

std::unique_ptr<Board> Opening::board(const Rules& rules) const {
  auto board = rules.board(fen);
  for (const int move : moves) board->play(move);
  return board;
}

std::string opening_name(const Rules& rules, const Board& board) {
  std::map<uint64_t, std::string> names;
  for (const auto& [moves, name] : rules.info().opening_names) {
    const auto named = rules.start();
    play_typed_game(moves, *named);
    names[named->key()] = name;
  }
  const auto earlier = board.clone();
  while (!names.contains(earlier->key()) && earlier->plies() > 0) earlier->undo();
  return names[earlier->key()];
}

namespace {

constexpr size_t kMaxOpeningBytes = 16 << 20;
constexpr size_t kMaxLineBytes = 1 << 16;
constexpr size_t kMaxOpenings = 200'000;

void add(Opening opening, std::vector<Opening>& openings) {
  if (openings.size() == kMaxOpenings) throw Error("over the limit of {} openings", kMaxOpenings);
  openings.push_back(std::move(opening));
}

Opening opening_of(const Board& board) {
  const std::string fen = board.rewound()->saved_fen();
  if (board.outcome().finished()) throw Error("the game is already over");
  return {fen, board.history()};
}

std::vector<Opening> read_lines(const Rules& rules, const std::string& text) {
  std::vector<Opening> openings;
  int number = 0;
  std::istringstream stream(text);
  for (std::string whole; std::getline(stream, whole);) {
    ++number;
    const std::string_view line = trim(std::string_view(whole).substr(0, whole.find('#')));
    if (line.empty()) continue;
    try {
      add(parse_opening(rules, std::string(line)), openings);
    } catch (const Error& error) {
      throw Error("line {}: {}", number, error.what());
    }
  }
  return openings;
}

std::vector<Opening> read_games(const SharedRules& rules, const std::string& text) {
  std::istringstream stream(text);
  PdnReader reader(stream, "UTF-8");
  Replayer replayer(rules, Replayer::kOnlyTheseRules);
  std::vector<Opening> openings;
  while (auto record = reader.next()) {
    const Replay replay = replayer.replay(*record);
    if (record->fault) throw Error("{}", describe_fault(*record));
    for (const Fault& warning : record->warnings)
      throw Error("{}", describe_fault(*record, warning));
    if (replay.board->outcome().finished()) {
      throw Error("game {}, line {}: the game is already over", record->number, record->line);
    }
    add(opening_of(*replay.board), openings);
  }
  for (const Fault& warning : reader.closing_warnings())
    throw Error("line {}: {}", warning.line, warning.cause);
  return openings;
}

}  // namespace

bool is_position(const Rules& rules, std::string_view text) {
  if (!rules.start()->matching(text.substr(0, text.find(' '))).empty()) return false;
  try {
    return rules.board(text) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

bool has_pdn_tags(const std::string& text) {
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (trim(line).starts_with('[')) return true;
  }
  return false;
}

// Move numbers, results, comments and the quotes and commas of a spreadsheet are no part of it.
Opening parse_opening(const Rules& rules, std::string line) {
  if (line.size() > kMaxLineBytes) throw Error("over the limit of {} bytes a line", kMaxLineBytes);
  line = plainly_typed(line);
  std::ranges::replace(line, '"', ' ');
  for (size_t open = 0; (open = line.find('{', open)) != std::string::npos;) {
    const size_t close = line.find('}', open);
    if (close == std::string::npos) throw Error("a comment is not closed");
    std::fill_n(&line[open], close - open + 1, ' ');
  }
  std::vector<std::string_view> items = words(line);
  std::string fen;
  if (!items.empty() && is_letter(items[0][0]) && trim(line).find(':') <= 2 &&
      !is_digit(trim(line)[1])) {
    // A position may have spaces in it, but only beside its commas and colons.
    const auto joins = [](char c) { return c == ',' || c == ':'; };
    auto next = items.begin();
    do {
      fen += *next++;
    } while (next != items.end() &&
             (joins(fen.back()) || joins(next->front()) ||
              (std::ranges::count(fen, ':') < 2 && next->find(':') != std::string_view::npos)));
    items.erase(items.begin(), next);
  }
  if (fen.empty() && !items.empty() && is_position(rules, trim(line))) {
    fen = trim(line);
    items.clear();
  } else if (fen.empty() && !items.empty() && is_position(rules, items[0])) {
    fen = items[0];
    items.erase(items.begin());
  }
  const auto board = rules.board(fen);
  play_typed_game(fmt::format("{}", fmt::join(items, " ")), *board);
  if (fen.empty() && board->plies() == 0) throw Error("it has neither a position nor a move");
  return opening_of(*board);
}

std::vector<Opening> parse_openings(const SharedRules& rules, std::string_view bytes,
                                    bool surely_pdn, const std::string& encoding) {
  const std::string text = to_utf8(bytes, encoding);
  std::vector<Opening> openings =
      surely_pdn || has_pdn_tags(text) ? read_games(rules, text) : read_lines(*rules, text);
  if (openings.empty()) throw Error("it holds no openings");
  std::unordered_set<uint64_t> seen;
  std::erase_if(openings, [&](const Opening& opening) {
    return !seen.insert(opening.board(*rules)->key()).second;
  });
  return openings;
}

std::vector<Opening> read_openings(const SharedRules& rules, const Path& path,
                                   const std::string& encoding) {
  const std::string bytes = read_file(path, kMaxOpeningBytes);
  try {
    return parse_openings(rules, bytes, lowercase(path.extension().string()) == ".pdn", encoding);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

}  // namespace kingmaker
