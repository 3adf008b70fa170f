// A table as a spreadsheet saves it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace kingmaker {

/// Trimmed cells by the names of their columns, in lower case. An empty cell is left out.
using SheetRow = std::map<std::string, std::string>;

/// Calls `on_row` with each row below the header, and its line. Cells are parted by whichever of a
/// tab, a semicolon and a comma the header has first, and may be quoted. Empty rows and lines that
/// begin with "#" are passed over. An error, from `on_row` too, is thrown with the line at fault.
void read_sheet(const std::string& text,
                const std::function<void(const SheetRow&, int64_t)>& on_row);

}  // namespace kingmaker
