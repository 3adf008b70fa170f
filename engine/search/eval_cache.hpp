#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "engine/search/judges.hpp"
#include "engine/search/score.hpp"

namespace kingmaker {

/// What a network said of a position, in half a cache line.
struct alignas(32) CachedEval {
  static constexpr int kFullSharpness = 255;
  /// A move's policy gap is how far its logit is below the best, counted in these parts of a unit.
  static constexpr int kGapUnit = 16;

  uint32_t check = 0;
  int16_t score = 0;
  uint8_t sharpness = 0;
  bool has_gaps = false;
  std::array<uint8_t, 24> policy_gaps{};
};

/// One thread's cache of a judge's evaluations, since iterative deepening meets the same positions
/// again and again. What it returns is valid until it is next asked.
template <Game G, class Judge>
class EvalCache {
 public:
  using Position = typename G::Position;

  void prefetch(uint64_t key) const { __builtin_prefetch(&slots_[key % kSlots]); }

  /// If the judge has to be asked, it is asked about `moves` too, which may be none.
  const CachedEval& of(Judge& judge, const Position& position, uint64_t key,
                       const MoveList<G>& moves) {
    CachedEval& slot = slots_[key % kSlots];
    if (slot.check != check_of(key)) ask(judge, position, key, moves);
    return slot;
  }

  /// One for each move.
  const uint8_t* policy_gaps(Judge& judge, const Position& position, uint64_t key,
                             const MoveList<G>& moves) {
    const CachedEval& slot = slots_[key % kSlots];
    const bool known =
        fits(moves) ? slot.check == check_of(key) && slot.has_gaps : overflow_key_ == key;
    if (!known) ask(judge, position, key, moves);
    return fits(moves) ? slot.policy_gaps.data() : overflow_.data();
  }

 private:
  static constexpr size_t kSlots = 1 << 15;
  static constexpr int kMostScore = kMaxEstimate / 2;  // so that no rounding makes it a proof

  static uint32_t check_of(uint64_t key) { return static_cast<uint32_t>(key >> 32) | 1; }
  static bool fits(const MoveList<G>& moves) {
    return moves.size() <= std::ssize(CachedEval().policy_gaps);
  }

  void ask(Judge& judge, const Position& position, uint64_t key, const MoveList<G>& moves) {
    const NetworkEval eval = judge.evaluate(position, moves);
    CachedEval& slot = slots_[key % kSlots];
    slot.check = check_of(key);
    slot.score = static_cast<int16_t>(std::clamp(eval.score, -kMostScore, kMostScore));
    slot.sharpness = static_cast<uint8_t>(eval.sharpness * CachedEval::kFullSharpness);
    slot.has_gaps = !moves.empty() && fits(moves);
    if (moves.empty()) return;
    if (!fits(moves)) overflow_key_ = key;
    uint8_t* gap = fits(moves) ? slot.policy_gaps.data() : overflow_.data();
    float top = eval.logits[0];
    for (const float logit : eval.logits) top = std::max(top, logit);
    for (const float logit : eval.logits)
      *gap++ = static_cast<uint8_t>(std::min(255.0F, (top - logit) * CachedEval::kGapUnit + 0.5F));
  }

  std::vector<CachedEval> slots_{kSlots};
  // The last position that had more moves than a slot holds.
  uint64_t overflow_key_ = 0;
  std::array<uint8_t, G::kMoveCapacity> overflow_{};
};

}  // namespace kingmaker
