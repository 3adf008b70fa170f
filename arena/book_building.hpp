// Grows an opening book by drop-out expansion: a line is followed the further, the less its moves
// give away. docs/coach.md has the method.
#pragma once

#include <atomic>
#include <string>

#include "players/entrant.hpp"

namespace kingmaker {

struct BookRequest {
  Path out;  ///< A book that is there already is continued.
  GameChoice game{};
  std::string player = "shipped";
  double seconds = 0;
  size_t positions = Book::kMostPositions;  ///< It stops at about so many.
  const std::atomic<bool>* stop = nullptr;
};

struct BuiltBook {
  Book book;
  size_t added = 0;
};

/// On the threads of the current TBB arena. It saves as it goes.
BuiltBook build_book(const BookRequest& request, const Notices& notices = {});

}  // namespace kingmaker
