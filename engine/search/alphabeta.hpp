#pragma once

#include <type_traits>

#include "engine/search/judges.hpp"
#include "engine/search/plain_search.hpp"
#include "engine/search/policy_search.hpp"

namespace kingmaker {

/// One thread's alpha-beta search, of the kind that suits its judge.
template <Game G, class Judge>
class AlphaBeta
    : public std::conditional_t<Judge::kHasPolicy, PolicySearch<G, Judge>, PlainSearch<G, Judge>> {
 public:
  /// `claims` is null for a thread that searches alone.
  AlphaBeta(G game, Judge judge, TranspositionTable& table, Claims* claims,
            const SearchParameters& parameters = {})
      : std::conditional_t<Judge::kHasPolicy, PolicySearch<G, Judge>, PlainSearch<G, Judge>>(
            std::move(game), std::move(judge), table, claims, parameters) {}
};

}  // namespace kingmaker
