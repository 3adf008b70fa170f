#pragma once

#include <cstdint>

namespace kingmaker::draughts {

/// 0 for a draw, else the result for the mover and the plies up to and including the next capture
/// or move of a man, with the winner hurrying and the loser delaying. While a count runs against a
/// lone king, it is the plies until that ends.
template <class Code>
struct EntryOf {
  Code code = 0;

  static constexpr EntryOf win(int plies) { return {static_cast<Code>(2 * plies + 2)}; }
  static constexpr EntryOf loss(int plies) { return {static_cast<Code>(2 * plies + 1)}; }
  constexpr bool drawn() const { return code == 0; }
  constexpr bool lost() const { return code % 2 == 1; }
  constexpr int plies() const { return (code - 1) / 2; }
};

using Entry = EntryOf<uint16_t>;
/// That of format 1, which has room for 126 plies.
using TableEntry = EntryOf<uint8_t>;

}  // namespace kingmaker::draughts
