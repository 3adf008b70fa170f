#include "train/replay.hpp"

#include <algorithm>

namespace kingmaker {

void ReplayWindow::add(Samples round) {
  starts_.push_back(starts_.back() + round.size());
  bytes_ += round.bytes();
  rounds_.push_back(std::make_shared<const Samples>(std::move(round)));
}

void ReplayWindow::trim(const ReplaySettings& settings, int64_t positions) {
  const int64_t wanted = settings.min_positions +
                         static_cast<int64_t>(settings.share * static_cast<double>(positions));
  const size_t cap = static_cast<size_t>(settings.megabytes) << 20;
  while (rounds_.size() > 1 && (size() - rounds_.front()->size() >= wanted || bytes_ > cap)) {
    bytes_ -= rounds_.front()->bytes();
    rounds_.pop_front();
    starts_.erase(starts_.begin());
    ++first_round_;
  }
}

ReplayWindow ReplayWindow::before(int64_t round) const {
  ReplayWindow older = *this;
  for (; older.end_round() > std::max(round, first_round_); older.rounds_.pop_back()) {
    older.bytes_ -= older.rounds_.back()->bytes();
    older.starts_.pop_back();
  }
  return older;
}

void ReplayWindow::draw(const Encoding& encoding, int rows, Random random, Batch& batch) const {
  // Finding every sample before reading any lets their cache misses overlap.
  std::vector<std::pair<const Samples*, int>> places(rows);
  for (auto& place : places) {
    const int64_t index = starts_.front() + static_cast<int64_t>(random.bits() % size());
    const auto round = std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
    place = {rounds_[round].get(), static_cast<int>(index - starts_[round])};
  }
  std::vector<const uint16_t*> samples(rows);
  std::ranges::transform(places, samples.begin(),
                         [](auto place) { return place.first->at(place.second); });
  unpack(encoding, samples, batch);
}

}  // namespace kingmaker
