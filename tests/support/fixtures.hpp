#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <string>
#include <vector>

#include "engine/catalog.hpp"
#include "engine/random.hpp"
#include "io/error.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

#define SKIP_WITHOUT_DATA()                      \
  if (!std::filesystem::exists(DATA_DIR))        \
  GTEST_SKIP() << "the public test data is not " \
                  "in " DATA_DIR

#define EXPECT_ERROR(statement, words) \
  EXPECT_THAT([&] { statement; },      \
              testing::ThrowsMessage<kingmaker::Error>(testing::HasSubstr(words)))

namespace kingmaker {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Scratch : public TemporaryFolder {
 public:
  Path operator/(const std::string& name) const { return path() / name; }
  Path write(const std::string& name, std::string_view text) const {
    write_file(path() / name, text);
    return path() / name;
  }
};

inline std::string contents(const Path& path) { return read_file(path, size_t{1} << 30); }

inline void damage(const Path& path) {
  std::string bytes = contents(path);
  bytes[bytes.size() - 9] ^= 1;
  write_file(path, bytes);
}

/// The rows of a table of test data, without its header.
inline std::vector<std::vector<std::string>> data_rows(const std::string& name) {
  const std::string text = contents(Path(DATA_DIR) / name);
  std::vector<std::vector<std::string>> rows;
  for (const std::string_view line : split(trim(text), '\n')) {
    const auto cells = split(line, '\t');
    rows.emplace_back(cells.begin(), cells.end());
  }
  rows.erase(rows.begin());
  return rows;
}

inline std::unique_ptr<Board> board_after(const Rules& rules, std::string_view fen,
                                          std::string_view moves = "") {
  auto board = rules.board(fen);
  for (const std::string_view move : words(moves)) board->play(board->parse_move(move));
  return board;
}

inline std::unique_ptr<Board> checkers_at(std::string_view fen, std::string_view moves = "") {
  return board_after(*make_rules("checkers"), fen, moves);
}

/// The draughts family, but for American checkers.
constexpr std::array kNewerDraughts{"international", "russian", "brazilian", "pool", "italian"};

/// Every game, variant and number of players.
inline std::vector<SharedRules> all_variants() {
  std::vector<SharedRules> variants{make_rules("checkers")};
  for (const char* stones : {"3", "4", "5", "6"}) {
    for (const char* capture : {"empty", "standard"})
      variants.push_back(make_rules("kalah", {{"stones", stones}, {"capture", capture}}));
  }
  for (const char* players : {"2", "3", "4", "6"})
    variants.push_back(make_rules("chinese-checkers", {{"players", players}}));
  variants.push_back(make_rules("connect-four"));
  for (const char* game : kNewerDraughts) variants.push_back(make_rules(game));
  return variants;
}

/// Knows nothing: even chances and equal priors.
class BlankEvaluator : public Evaluator {
 public:
  void evaluate(std::span<Query> batch) override {
    for (Query& query : batch) {
      query.value = Value::of(Outcome::draw());
      std::fill_n(query.logits.begin(), query.moves.size(), 0.0F);
    }
  }
};

inline std::unique_ptr<Evaluator> blank_network() { return std::make_unique<BlankEvaluator>(); }

/// Positions from random games.
inline std::vector<Query> random_queries(const Rules& rules, int count) {
  std::vector<Query> queries(count);
  Random random(7);
  auto board = rules.start();
  for (Query& query : queries) {
    if (board->outcome().finished()) board = rules.start();
    board->describe(query);
    board->play(random.below(board->move_count()));
  }
  return queries;
}

inline SharedOracle tables_of(const Rules& rules, int pieces,
                              const Path& folder = BUILD_DIR "/test-cache") {
  return rules.endgames()->open({pieces, folder});
}

/// The bytes of each of a cache's tables for checkers.
inline std::map<Path, std::string> table_files(const Path& cache) {
  std::map<Path, std::string> files;
  for (const auto& item : std::filesystem::directory_iterator(cache / "checkers.v2")) {
    if (item.path().extension() == ".tablebase")
      files[item.path().filename()] = contents(item.path());
  }
  return files;
}

}  // namespace kingmaker
