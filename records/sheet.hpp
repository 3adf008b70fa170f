// A table as a spreadsheet saves it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace kingmaker {

/// Trimmed cells by the names of their columns, in lower case. An empty cell is left out.
using SheetRow = std::map<std::string, std::string>;

/// Calls `on_row` with each row below the header, and its line. The header is the first line that
/// has one of the `landmarks` as a cell, so a title may come before it. Cells are parted by
/// whichever of a tab, a semicolon and a comma the header has first, and may be quoted. Empty rows
/// and lines that begin with "#" are passed over. An error, from `on_row` too, is thrown with the
/// line at fault.
void read_sheet(const std::string& text, const std::vector<std::string>& landmarks,
                const std::function<void(const SheetRow&, int64_t)>& on_row);

}  // namespace kingmaker
