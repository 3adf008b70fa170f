#pragma once

#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "records/pdn/record.hpp"
#include "records/pdn/scanner.hpp"

namespace kingmaker {

/// Reads one game at a time, in memory that does not grow with the file. It checks the syntax
/// only; a Replayer checks the moves, and whether bare words among them are moves too. A game with
/// a fault is returned like any other, and reading goes on.
class PdnReader {
 public:
  static constexpr size_t kMaxItems = 100'000;
  static constexpr size_t kMaxTags = 1000;
  static constexpr size_t kMaxNesting = 64;
  static constexpr size_t kMaxGameBytes = 16 << 20;

  /// `encoding` is as for a Decoder.
  explicit PdnReader(std::istream& input, const std::string& encoding = "")
      : scanner_(input, encoding), token_(scanner_.next()), following_(scanner_.next()) {}

  std::optional<GameRecord> next();
  /// The prose after the last game and the warnings about it, once next() has returned nothing.
  const std::string& closing_prose() const { return game_.prose; }
  const std::vector<Fault>& closing_warnings() const { return game_.warnings; }
  const Decoder& decoder() const { return scanner_.decoder(); }

 private:
  void advance();
  bool begins_game(bool at_start) const;
  void skip_prose();
  void read_tags();
  void take_tag();
  void read_moves();
  bool ends_game();
  void take_token();
  void take_word();
  void add(RecordItem item);
  void add_comment(std::string_view text, RecordItem::Style style);
  void close_variation();
  void fail(std::string cause);
  void warn(int64_t line, std::string cause);

  Scanner scanner_;
  Token token_;
  Token following_;
  int64_t games_ = 0;

  GameRecord game_;
  std::vector<RecordLine> open_lines_;  // the main line, then each variation still open
  size_t items_ = 0;
  size_t bytes_ = 0;
  bool moved_ = false;
  bool after_word_ = false;
  bool after_number_ = false;
  bool lettered_moves_ = false;
};

}  // namespace kingmaker
