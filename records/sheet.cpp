#include "records/sheet.hpp"

#include <algorithm>
#include <sstream>
#include <vector>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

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

}  // namespace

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

}  // namespace kingmaker
