#include "records/problems.hpp"

#include <algorithm>
#include <sstream>

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"
#include "records/opening.hpp"
#include "records/pdn/reader.hpp"
#include "records/pdn/replay.hpp"
#include "records/sheet.hpp"

namespace kingmaker {
namespace {

constexpr size_t kMaxProblemBytes = 16 << 20;
constexpr size_t kMaxProblems = 200'000;

void add_problem(Problem problem, std::vector<Problem>& problems) {
  if (problems.size() == kMaxProblems) throw Error("over the limit of {} problems", kMaxProblems);
  problems.push_back(std::move(problem));
}

Outcome outcome_named(const std::string& value, const Board& board) {
  const std::string word = lowercase(value);
  if (word == "draw") return Outcome::draw();
  if (word == "win") return Outcome::win_for(board.mover());
  if (word == "loss" && board.info().seats() == 2) return Outcome::win_for(1 - board.mover());
  throw Error("a value is win, draw or, for two players, loss, not '{}'", excerpt(value));
}

Problem problem_of(const Rules& rules, SheetRow row, const std::string& name) {
  if (!row.contains("fen") && !row.contains("moves"))
    throw Error("it has no position in a column named fen or moves");
  if (!row.contains("best") && !row.contains("value"))
    throw Error("it has no answer in a column named best or value");
  Problem problem{.set = row.contains("set") ? row["set"] : name,
                  .position = parse_opening(rules, row["fen"] + " " + row["moves"])};
  const auto board = problem.position.board(rules);
  if (row.contains("value")) problem.result = outcome_named(row["value"], *board);
  std::string moves = plainly_typed(row["best"]);
  std::ranges::replace_if(
      moves, [](char c) { return c == ',' || c == ';'; }, ' ');
  for (const std::string_view move : words(moves)) problem.best.push_back(board->parse_move(move));
  if (problem.best.empty() && !problem.result) throw Error("its column best names no move");
  return problem;
}

std::vector<Problem> problems_of_table(const Rules& rules, const std::string& text,
                                       const std::string& name) {
  std::vector<Problem> problems;
  read_sheet(text, {"fen", "moves"}, [&](const SheetRow& row, int64_t line) {
    add_problem(problem_of(rules, row, name), problems);
    problems.back().line = line;
  });
  return problems;
}

/// The answer is the first move of the entry, or if it has none its result.
std::optional<Problem> problem_of(const Rules& rules, const GameRecord& record,
                                  const std::string& name) {
  if (record.tag("FEN").empty()) return std::nullopt;
  Problem problem{name, record.line, {std::string(record.tag("FEN"))}};
  const auto board = problem.position.board(rules);
  if (board->outcome().finished()) return std::nullopt;
  const auto first = std::ranges::find_if(record.items, &RecordItem::is_turn);
  if (first != record.items.end() && first->kind == RecordItem::Kind::kMove)
    problem.best = {board->parse_move(first->text)};
  if (const Outcome stated = recorded_outcome(record, rules.info().seats()); stated.finished())
    problem.result = stated;
  if (problem.best.empty() && !problem.result) return std::nullopt;
  return problem;
}

std::vector<Problem> problems_of_book(const SharedRules& rules, const std::string& text,
                                      const std::string& name, const Notices& notices) {
  std::istringstream stream(text);
  PdnReader reader(stream, "UTF-8");
  Replayer replayer(rules, Replayer::kOnlyTheseRules);
  std::vector<Problem> problems;
  int left_out = 0;
  while (auto record = reader.next()) {
    for (const Fault& warning : replayer.replay(*record).warnings)
      notices.warn(describe_fault(*record, warning));
    if (record->fault) {
      notices.warn(describe_fault(*record) + "; it is left out");
    } else if (auto problem = problem_of(*rules, *record, name)) {
      add_problem(std::move(*problem), problems);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0)
    notices.warn(fmt::format(
        "entries left out for want of a position to play, or of both a move and a result: {}",
        left_out));
  return problems;
}

}  // namespace

std::vector<Problem> parse_problems(const SharedRules& rules, std::string_view bytes,
                                    const std::string& name, const std::string& encoding,
                                    const Notices& notices) {
  const std::string text = to_utf8(bytes, encoding);
  std::vector<Problem> problems = has_pdn_tags(text) ? problems_of_book(rules, text, name, notices)
                                                     : problems_of_table(*rules, text, name);
  if (problems.empty()) throw Error("it holds no problems");
  return problems;
}

std::vector<Problem> read_problems(const SharedRules& rules, const Path& path,
                                   const std::string& encoding, const Notices& notices) {
  const std::string bytes = read_file(path, kMaxProblemBytes);
  try {
    return parse_problems(rules, bytes, path.stem().string(), encoding, notices);
  } catch (const Error& error) {
    throw Error("{}, read as {}: {}", path.string(), rules->info().label(), error.what());
  }
}

}  // namespace kingmaker
