#include "train/replay.hpp"

#include <algorithm>

namespace kingmaker {

void ReplayWindow::add(Samples round) {
  starts_.push_back(starts_.back() + round.size());
  bytes_ += round.bytes();
  rounds_.push_back(std::make_shared<const Round>(std::move(round)));
}

void ReplayWindow::trim(const ReplaySettings& settings, int64_t positions) {
  const int64_t wanted = settings.min_positions +
                         static_cast<int64_t>(settings.share * static_cast<double>(positions));
  const size_t cap = static_cast<size_t>(settings.megabytes) << 20;
  while (rounds_.size() > 1 &&
         (size() - rounds_.front()->samples.size() >= wanted || bytes_ > cap)) {
    bytes_ -= rounds_.front()->samples.bytes();
    rounds_.pop_front();
    starts_.erase(starts_.begin());
    ++first_round_;
  }
}

ReplayWindow ReplayWindow::before(int64_t round) const {
  ReplayWindow older = *this;
  for (; older.end_round() > std::max(round, first_round_); older.rounds_.pop_back()) {
    older.bytes_ -= older.rounds_.back()->samples.bytes();
    older.starts_.pop_back();
  }
  return older;
}

std::pair<const ReplayWindow::Round*, int> ReplayWindow::draw_place(Random& random) const {
  const int64_t index = starts_.front() + static_cast<int64_t>(random.bits() % size());
  const auto round = std::ranges::upper_bound(starts_, index) - starts_.begin() - 1;
  return {rounds_[round].get(), static_cast<int>(index - starts_[round])};
}

int ReplayWindow::draw_pieces(Random random) const {
  const auto [round, sample] = draw_place(random);
  return round->pieces_of(sample);
}

int64_t ReplayWindow::size_of(Phase phase) const {
  int64_t count = 0;
  for (const auto& round : rounds_)
    count += round->first_with(phase.end) - round->first_with(phase.fewest);
  return count;
}

Phase ReplayWindow::phase() const {
  Phase all{kMaxFeatures, 0};
  for (const auto& round : rounds_) {
    if (round->samples.size() == 0) continue;
    all = {std::min(all.fewest, round->pieces_of(0)),
           std::max(all.end, round->pieces_of(round->samples.size() - 1) + 1)};
  }
  return all;
}

void ReplayWindow::draw(const Encoding& encoding, int rows, Random random, Batch& batch,
                        Phase phase) const {
  // Finding every sample before reading any lets their cache misses overlap.
  std::vector<std::pair<const Samples*, int>> places(rows);
  for (auto& place : places) {
    auto [round, sample] = draw_place(random);
    const int first = round->first_with(phase.fewest);
    if (const int64_t count = round->first_with(phase.end) - first; count > 0)
      sample = first + static_cast<int>(sample * count / round->samples.size());
    place = {&round->samples, sample};
  }
  std::vector<const uint16_t*> samples(rows);
  std::ranges::transform(places, samples.begin(),
                         [](auto place) { return place.first->at(place.second); });
  unpack(encoding, samples, batch);
}

}  // namespace kingmaker
