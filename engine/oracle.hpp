// Endgame tables, as the searches and the front ends see them.
#pragma once

#include <functional>
#include <memory>

#include "engine/board.hpp"
#include "io/error.hpp"
#include "io/files.hpp"

namespace kingmaker {

/// Knows the result of perfect play in every ending with up to some number of pieces. Any number of
/// threads may ask it.
class Oracle {
 public:
  virtual ~Oracle() = default;

  virtual int pieces() const = 0;
  /// It allows for the repetitions so far, and is unfinished beyond the tables.
  virtual Verdict verdict(const Board& board) const = 0;

  /// The result if the game is over, and else that of verdict().
  Outcome outcome(const Board& board) const {
    return board.outcome().finished() ? board.outcome() : verdict(board).outcome;
  }
};

using SharedOracle = std::shared_ptr<const Oracle>;

/// What a search asks at each node, where there is no time for a Board.
template <class Position>
class OracleOf : public Oracle {
 public:
  virtual Verdict probe(const Position& position) const = 0;
};

struct TableRequest {
  int pieces;
  Path folder;
  /// Without it only the usual tables, which take a moment, are built.
  bool build_large = false;
  std::function<void(double)> on_progress = [](double) {};
  Warn on_warning = [](const std::string&) {};
};

/// The part of a game's Rules that has endgame tables.
class Endgames {
 public:
  virtual ~Endgames() = default;

  /// The size of the tables that players use unasked.
  virtual int usual_pieces() const = 0;
  /// The most pieces for which `folder` has tables, or at least the usual number.
  virtual int built_pieces(const Path& folder) const = 0;
  /// Missing or damaged files are built, as far as the request allows.
  virtual SharedOracle open(const TableRequest& request) const = 0;
};

}  // namespace kingmaker
