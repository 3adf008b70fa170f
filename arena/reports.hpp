// Results as the JSON that every front end gives.
#pragma once

#include "arena/analysis.hpp"
#include "arena/best_play.hpp"
#include "arena/contest.hpp"
#include "arena/rating/evaluation.hpp"
#include "arena/solving.hpp"
#include "io/json.hpp"

namespace kingmaker {

/// Adds KEY, KEY_low and KEY_high.
void put_estimate(Json& object, const std::string& key, const Estimate& estimate);

/// Null for a game that has only its diagram.
Json drawing_json(const Drawing& drawing);
/// The book's moves in a position, each with its verdict for the mover.
Json book_json(const SharedBook& book, const Board& board);
Json position_json(const PositionAnalysis& analysis);
Json analysed_game_json(const AnalysedGame& game);
/// `verdict`, for the mover, with its `certainty` and whether it is `proven`.
Json verdict_json(const std::optional<BestPlay>& verdict, int mover);

Json sprt_json(const Sprt& sprt);
Json match_json(const MatchReport& report, bool interrupted);
Json solving_json(const SolveReport& report, bool interrupted);
Json ratings_json(const EvaluationReport& report);

}  // namespace kingmaker
