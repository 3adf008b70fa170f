#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "engine/random.hpp"
#include "nn/experts.hpp"
#include "selfplay/samples.hpp"
#include "train/settings.hpp"

namespace kingmaker {

/// The newest samples of a run, in the rounds that made them. Rounds are numbered from 0.
/// A copy shares the samples, so it costs little.
class ReplayWindow {
 public:
  explicit ReplayWindow(int64_t first_round = 0) : first_round_(first_round) {}

  void add(Samples round);
  /// Drops the oldest rounds that the window has no room for once `positions` have been played.
  void trim(const ReplaySettings& settings, int64_t positions);
  /// Fills `batch` with `rows` samples, drawn uniformly with replacement. They are of `phase`,
  /// except where they come from a round that has none of it.
  void draw(const Encoding& encoding, int rows, Random random, Batch& batch,
            Phase phase = {}) const;
  /// The pieces of one such sample.
  int draw_pieces(Random random) const;
  int64_t size_of(Phase phase) const;
  /// The narrowest that holds all its samples.
  Phase phase() const;

  /// Its rounds before that one.
  ReplayWindow before(int64_t round) const;

  int64_t size() const { return starts_.back() - starts_.front(); }
  int64_t first_round() const { return first_round_; }
  int64_t end_round() const { return first_round_ + static_cast<int64_t>(rounds_.size()); }
  const Samples& round(int64_t number) const { return rounds_[number - first_round_]->samples; }

 private:
  struct Round {
    explicit Round(Samples unsorted)
        : samples(std::move(unsorted)), fewer(samples.sort_by_pieces()) {}
    int pieces_of(int sample) const {
      return static_cast<int>(std::ranges::upper_bound(fewer, sample) - fewer.begin()) - 1;
    }
    /// The first sample that has at least so many pieces.
    int first_with(int pieces) const { return fewer[std::min<size_t>(pieces, fewer.size() - 1)]; }

    Samples samples;
    std::vector<int> fewer;
  };

  /// A round, and a sample of it.
  std::pair<const Round*, int> draw_place(Random& random) const;

  int64_t first_round_;
  std::deque<std::shared_ptr<const Round>> rounds_;
  std::vector<int64_t> starts_{0};  // of each round among all samples, and then their end
  size_t bytes_ = 0;
};

}  // namespace kingmaker
