// Positions with known answers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/error.hpp"
#include "io/files.hpp"
#include "records/opening.hpp"

namespace kingmaker {

struct Problem {
  std::string set;
  int64_t line = 0;  ///< In its file.
  Opening position{};
  std::vector<int> best{};  ///< Every move that is right. If none is given, `result` is the answer.
  std::optional<Outcome> result{};
};

/// Reads a PDN book, or a table with the columns `fen` or `moves`, `best` or `value`, and perhaps
/// `set`. A fault in a table throws, with its line. A book is someone else's, so an entry that has
/// a fault or no answer is left out with a warning. `name` is the set of problems that have none.
std::vector<Problem> parse_problems(const SharedRules& rules, std::string_view bytes,
                                    const std::string& name, const std::string& encoding = "",
                                    const Notices& notices = {});
std::vector<Problem> read_problems(const SharedRules& rules, const Path& path,
                                   const std::string& encoding = "", const Notices& notices = {});

}  // namespace kingmaker
