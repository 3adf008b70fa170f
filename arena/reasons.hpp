// Why a move is bad, in a teacher's words. All of it is read from the lines of the searches.
#pragma once

#include <string>

#include "engine/search/player.hpp"
#include "players/book.hpp"

namespace kingmaker {

/// `best` is the search of the board, and `reply` that after the move. Both have values. `book` may
/// be null.
std::string reason_against(const Board& board, int move, const Thought& best, const Thought& reply,
                           const Book* book);

/// The book's moves, if the position is in it and this move leaves it.
std::vector<std::string> book_moves_instead(const Board& board, int move, const Book& book);

}  // namespace kingmaker
