#pragma once

#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "arena/pdn/record.hpp"
#include "arena/pdn/scanner.hpp"

namespace kingmaker {

/// Reads one game at a time, in memory that does not grow with the file. It checks the syntax
/// only; a Replayer checks the moves. A game with a fault is returned too, and reading goes on.
class PdnReader {
 public:
  static constexpr size_t kMaxItems = 100'000;
  static constexpr size_t kMaxTags = 1000;
  static constexpr size_t kMaxNesting = 64;
  static constexpr size_t kMaxGameBytes = 16 << 20;

  explicit PdnReader(std::istream& input) : scanner_(input), token_(scanner_.next()) {}

  std::optional<GameRecord> next();
  /// The prose after the last game, once next() has returned nothing.
  const std::string& closing_prose() const { return prose_; }

 private:
  void advance();
  void skip_prose();
  void read_tags();
  void read_moves();
  void take_token();
  void take_word();
  void add(RecordItem item);
  void add_comment(std::string_view text, bool merge);
  void close_variation();
  void fail(std::string cause);

  Scanner scanner_;
  Token token_;
  std::string prose_;
  int64_t games_ = 0;

  GameRecord game_;
  std::vector<RecordLine> open_lines_;  // the main line, then each variation still open
  size_t items_ = 0;
  size_t bytes_ = 0;
  bool after_word_ = false;
  bool lettered_moves_ = false;
};

}  // namespace kingmaker
