// What the commands that play games share.
#pragma once

#include <vector>

#include "app/command.hpp"
#include "arena/contest.hpp"

namespace kingmaker {

std::vector<Option> table_options();
TableRules table_rules(const Arguments& arguments);

/// The options of match and tournament, table rules and game aside.
std::vector<Option> contest_options();
ContestRequest contest_request(const Arguments& arguments);

std::string sprt_text(const Sprt& sprt);

}  // namespace kingmaker
