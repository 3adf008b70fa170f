#pragma once

#include "engine/games/draughts/variant.hpp"
#include "engine/oracle.hpp"

namespace kingmaker::draughts {

/// Its oracles give a win only if it holds under every count of the position. At a node of a search
/// that is quick where the counts are all at their start, as after a capture, and the distance may
/// then be a little short.
class Tablebases final : public Endgames {
 public:
  explicit Tablebases(const Variant& variant) : variant_(&variant) {}

  int usual_pieces() const override { return variant_->board->size > 8 ? 3 : 4; }
  int built_pieces(const Path& folder) const override;
  SharedOracle open(const TableRequest& request) const override;

 private:
  int most_pieces() const;

  const Variant* variant_;
};

}  // namespace kingmaker::draughts
