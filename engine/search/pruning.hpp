#pragma once

#include <cmath>
#include <cstdint>

#include "engine/search/parameters.hpp"

namespace kingmaker {

/// How alpha-beta on a network cuts its tree. The parameters are held in whole thousandths, so that
/// every machine searches the same nodes.
class Pruning {
 public:
  explicit Pruning(const SearchParameters& given)
      : cut_(given.cut_margin, given.cut_margin_per_ply),
        drop_(given.drop_margin, given.drop_margin_per_ply),
        reduction_(given.reduction, given.reduction_per_ply),
        offset_(thousandths(given.reduction_offset)),
        root_share_(thousandths(given.root_reduction)) {}

  int cut_margin(int depth) const { return static_cast<int>(cut_.at(depth) / kUnit); }
  int drop_margin(int depth) const { return static_cast<int>(drop_.at(depth) / kUnit); }

  /// In plies, for a move whose logit is `doubt` thousandths below the best.
  int reduction(int depth, int doubt, bool at_root) const {
    const int64_t millionths = doubt * reduction_.at(depth) + offset_ * kUnit;
    return static_cast<int>(millionths * (at_root ? root_share_ : kUnit) / (kUnit * kUnit * kUnit));
  }

 private:
  static constexpr int64_t kUnit = 1000;
  static int64_t thousandths(double value) { return std::llround(value * kUnit); }

  struct Slope {
    Slope(double base, double per_ply) : base(thousandths(base)), per_ply(thousandths(per_ply)) {}
    int64_t at(int depth) const { return base + per_ply * depth; }

    int64_t base;
    int64_t per_ply;
  };

  Slope cut_;
  Slope drop_;
  Slope reduction_;
  int64_t offset_;
  int64_t root_share_;
};

}  // namespace kingmaker
