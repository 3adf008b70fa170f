// A game with all its variations, as the page studies it. Its PDN is all the state that there is.
#pragma once

#include "io/json.hpp"
#include "records/pdn/pdn_file.hpp"

namespace kingmaker::web {

/// The first game of a text. Throws if there is none, or it is not legal.
ReplayedGame first_game(const std::string& pdn);

/// The PDN of a game, and the tree that it is read back as. `at` is the node at the end of `path`.
Json study_json(const ReplayedGame& game, const std::vector<size_t>& path = {});

}  // namespace kingmaker::web
