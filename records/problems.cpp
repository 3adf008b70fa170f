#include "records/problems.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <sstream>

#include "io/text.hpp"
#include "io/unicode.hpp"
#include "records/pdn/reader.hpp"
#include "records/pdn/replay.hpp"

namespace kingmaker {
namespace {

// A table as a spreadsheet saves it.

/// Trimmed cells by the names of their columns, in lower case. An empty cell is left out.
using SheetRow = std::map<std::string, std::string>;

std::vector<std::string> cells_of(std::string_view line, char separator) {
  constexpr size_t kMaxRowBytes = 1 << 16;
  if (line.size() > kMaxRowBytes) throw Error("over the limit of {} bytes a line", kMaxRowBytes);
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"' && quoted && line.substr(at + 1).starts_with('"')) {
      cells.back() += line[++at];
    } else if (line[at] == '"' && (quoted || trim(cells.back()).empty())) {
      quoted = !quoted;
    } else if (line[at] == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[at];
    }
  }
  if (quoted) throw Error("a quote is not closed");
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

bool names_any(std::string line, const std::vector<std::string>& names) {
  std::ranges::replace_if(
      line, [](char c) { return c == ';' || c == ',' || c == '"'; }, '\t');
  return std::ranges::any_of(split(line, '\t'), [&](std::string_view cell) {
    return std::ranges::count(names, lowercase(cell)) > 0;
  });
}

std::vector<std::string> columns_of(std::string_view header, char separator) {
  std::vector<std::string> columns;
  for (const std::string& cell : cells_of(header, separator)) {
    if (!cell.empty() && std::ranges::count(columns, lowercase(cell)) > 0)
      throw Error("two columns are named '{}'", excerpt(cell));
    columns.push_back(lowercase(cell));
  }
  return columns;
}

SheetRow row_of(const std::vector<std::string>& cells, const std::vector<std::string>& columns) {
  SheetRow row;
  for (size_t index = 0; index < cells.size(); ++index) {
    if (cells[index].empty()) continue;
    if (index >= columns.size())
      throw Error("it has more cells than the header; one with the separator in it needs quotes");
    row[columns[index]] = cells[index];
  }
  return row;
}

/// Calls `on_row` with each row below the header, and its line. The header is the first line that
/// has one of the `landmarks` as a cell, so a title may come before it. Cells are parted by
/// whichever of a tab, a semicolon and a comma the header has first, and may be quoted. Empty rows
/// and lines that begin with "#" are passed over. An error, from `on_row` too, is thrown with the
/// line at fault.
void read_sheet(const std::string& text, const std::vector<std::string>& landmarks,
                const std::function<void(const SheetRow&, int64_t)>& on_row) {
  if (trim(text).empty()) throw Error("it is empty");
  std::vector<std::string> columns;
  char separator = '\t';
  int64_t number = 0;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    ++number;
    const bool blank = line.find_first_not_of(" \t;,") == std::string::npos;
    if (blank || line.starts_with('#')) continue;
    try {
      if (columns.empty()) {
        if (!names_any(line, landmarks)) continue;
        if (const size_t at = line.find_first_of("\t;,"); at != std::string::npos)
          separator = line[at];
        columns = columns_of(line, separator);
      } else if (const SheetRow row = row_of(cells_of(line, separator), columns); !row.empty()) {
        on_row(row, number);
      }
    } catch (const Error& error) {
      throw Error("line {}: {}", number, error.what());
    }
  }
  if (columns.empty())
    throw Error("it has no header with a column named {}", join(landmarks, " or "));
}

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
