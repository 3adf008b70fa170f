#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "engine/search/eval_cache.hpp"
#include "engine/search/parameters.hpp"

namespace kingmaker {

/// How alpha-beta on a network cuts its tree. Depths and parameters are held in whole parts of a
/// unit, so that every machine searches the same nodes.
class Pruning {
 public:
  static constexpr int kPly = 256;

  explicit Pruning(const SearchParameters& given)
      : cut_(given.cut_margin, given.cut_margin_per_ply),
        drop_(given.drop_margin, given.drop_margin_per_ply),
        reduction_(given.reduction, given.reduction_per_ply),
        threat_margin_(static_cast<int>(std::lround(given.threat_margin))),
        calm_margin_(parts(given.calm_margin)),
        calm_cost_(parts(given.calm_cost)),
        capture_cost_(parts(given.capture_cost)),
        offset_(parts(given.reduction_offset)),
        deficit_(parts(given.deficit_reduction)),
        lively_share_(parts(given.lively_reduction)),
        line_share_(parts(given.line_reduction)),
        root_share_(parts(given.root_reduction)),
        skip_(parts(given.skip_depth)),
        step_(parts(given.depth_step)),
        grain_(static_cast<int>(std::lround(given.grain))),
        per_grain_((1 << 16) / grain_) {}

  int depth_of_iteration(int iteration) const { return kPly + (iteration - 1) * step_; }

  /// Scores that differ by less than the network's error count as equal, which gives more cut-offs.
  int coarse(int score) const {
    const int grains = (std::abs(score) * per_grain_ + (1 << 15)) >> 16;
    return (score < 0 ? -grains : grains) * grain_;
  }

  int cut_margin(int depth, int sharpness) const { return narrowed(cut_.at(depth), sharpness); }
  int drop_margin(int depth, int sharpness) const { return narrowed(drop_.at(depth), sharpness); }
  int threat_margin() const { return threat_margin_; }

  /// The depth that a move uses up.
  int cost(bool capture, int sharpness) const {
    const int plain =
        kPly + calm_cost_ * (CachedEval::kFullSharpness - sharpness) / CachedEval::kFullSharpness;
    return capture ? plain * capture_cost_ / kPly : plain;
  }

  /// For a move after the first, where the position's score is `deficit` below the window.
  int reduction(int depth, int gap, int deficit, int sharpness, bool at_root, bool on_line) const {
    const int64_t full = gap * reduction_.at(depth) / CachedEval::kGapUnit + offset_ +
                         deficit_ * std::clamp(deficit, -50, 100) / 100;
    const int share = at_root ? root_share_ : on_line ? line_share_ : kPly;
    const int lively = kPly + (lively_share_ - kPly) * sharpness / CachedEval::kFullSharpness;
    return static_cast<int>(std::max<int64_t>(full, 0) * share * lively / kPly / kPly);
  }
  bool skips(int depth, int reduction) const { return reduction - depth > skip_; }

 private:
  static int parts(double value) { return static_cast<int>(std::lround(value * kPly)); }

  struct Slope {
    Slope(double base, double per_ply) : base(parts(base)), per_ply(parts(per_ply * kPly)) {}
    int64_t at(int depth) const { return base + per_ply * depth / kPly / kPly; }

    int64_t base;
    int64_t per_ply;
  };

  int narrowed(int64_t margin, int sharpness) const {
    const int share = calm_margin_ + (kPly - calm_margin_) * sharpness / CachedEval::kFullSharpness;
    return static_cast<int>(margin * share / kPly / kPly);
  }

  Slope cut_;
  Slope drop_;
  Slope reduction_;
  int threat_margin_;
  int calm_margin_;
  int calm_cost_;
  int capture_cost_;
  int offset_;
  int deficit_;
  int lively_share_;
  int line_share_;
  int root_share_;
  int skip_;
  int step_;
  int grain_;
  int per_grain_;
};

}  // namespace kingmaker
