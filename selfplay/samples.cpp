#include "selfplay/samples.hpp"

#include <algorithm>
#include <cstring>

#include <numeric>
#include "io/error.hpp"

namespace kingmaker {
namespace {

constexpr float kUnit = 65535;

uint16_t fraction(float share) {
  return static_cast<uint16_t>(std::clamp(share * kUnit + 0.5F, 0.0F, kUnit));
}

size_t feature_bytes(const Encoding& encoding) {
  return encoding.feature_words() * sizeof(uint64_t);
}
size_t value_offset(const Encoding& encoding) {
  return 1 + feature_bytes(encoding) / sizeof(uint16_t);
}
size_t moves_offset(const Encoding& encoding) {
  return value_offset(encoding) + encoding.outcomes();
}
size_t sample_words(const Encoding& encoding, size_t moves) {
  return moves_offset(encoding) + moves * (encoding.policy_factors + 1);
}

bool in_range(const Encoding& encoding, const uint16_t* sample) {
  FeatureSet features;
  std::memcpy(features.words.data(), sample + 1, feature_bytes(encoding));
  for (int unused = encoding.features; unused % 64 != 0; ++unused) {
    if (features.test(unused)) return false;
  }
  const uint16_t* next = sample + moves_offset(encoding);
  for (int move = 0; move < sample[0]; ++move, ++next) {
    for (int factor = 0; factor < encoding.policy_factors; ++factor) {
      if (*next++ >= encoding.policy_outputs) return false;
    }
  }
  return true;
}

}  // namespace

Samples::Samples(std::vector<uint16_t> words, const Encoding& encoding)
    : feature_words_(encoding.feature_words()), words_(std::move(words)) {
  for (size_t start = 0; start < words_.size(); start += sample_words(encoding, words_[start])) {
    const int moves = words_[start];
    if (moves < 1 || moves > kMaxMoves || start + sample_words(encoding, moves) > words_.size() ||
        !in_range(encoding, &words_[start])) {
      throw Error("sample {} does not fit the game", starts_.size() + 1);
    }
    starts_.push_back(static_cast<uint32_t>(start));
  }
}

void Samples::add(const Encoding& encoding, const Query& query, std::span<const float> policy) {
  feature_words_ = encoding.feature_words();
  const size_t start = words_.size();
  starts_.push_back(static_cast<uint32_t>(start));
  words_.resize(start + sample_words(encoding, query.moves.size()));
  words_[start] = static_cast<uint16_t>(query.moves.size());
  std::memcpy(&words_[start + 1], query.features.words.data(), feature_bytes(encoding));
  uint16_t* next = &words_[start + moves_offset(encoding)];
  for (int move = 0; move < query.moves.size(); ++move) {
    *next++ = query.moves[move].first;
    if (encoding.policy_factors == 2) *next++ = query.moves[move].second;
    *next++ = fraction(policy[move]);
  }
}

void Samples::set_value(const Encoding& encoding, int sample, const Value& value) {
  uint16_t* target = &words_[starts_[sample] + value_offset(encoding)];
  for (int seat = 0; seat < encoding.seats; ++seat) target[seat] = fraction(value.win[seat]);
  target[encoding.seats] = fraction(value.draw);
}

void Samples::append(const Samples& more) {
  feature_words_ = std::max(feature_words_, more.feature_words_);
  const auto shift = static_cast<uint32_t>(words_.size());
  for (const uint32_t start : more.starts_) starts_.push_back(start + shift);
  words_.insert(words_.end(), more.words_.begin(), more.words_.end());
}

void Samples::shrink_to_fit() {
  words_.shrink_to_fit();
  starts_.shrink_to_fit();
}

std::vector<int> Samples::sort_by_pieces() {
  std::vector<uint16_t> pieces(starts_.size());
  std::vector<int> fewer{0};
  FeatureSet features;
  for (int sample = 0; sample < size(); ++sample) {
    std::memcpy(features.words.data(), at(sample) + 1, feature_words_ * sizeof(uint64_t));
    pieces[sample] = static_cast<uint16_t>(features.count(feature_words_));
    fewer.resize(std::max<size_t>(fewer.size(), pieces[sample] + 2));
    ++fewer[pieces[sample] + 1];
  }
  std::partial_sum(fewer.begin(), fewer.end(), fewer.begin());
  std::vector<int> next = fewer;
  const std::vector<uint32_t> unsorted = starts_;
  for (int sample = 0; sample < size(); ++sample)
    starts_[next[pieces[sample]]++] = unsorted[sample];
  return fewer;
}

void apply_symmetries(const Encoding& encoding, std::span<const Symmetry> symmetries, Random random,
                      Batch& batch) {
  const size_t words = encoding.feature_words();
  const size_t factors = encoding.policy_factors;
  for (const Symmetry& symmetry : symmetries) {
    for (size_t row = 0; row < static_cast<size_t>(batch.rows); ++row) {
      if (random.below(2) == 0) continue;
      FeatureSet image;
      uint64_t* features = &batch.features[row * words];
      for (size_t word = 0; word < words; ++word) {
        for (const int index : SetBits(features[word]))
          image.set(symmetry.features.at(64 * word + index));
      }
      std::copy_n(image.words.begin(), words, features);
      for (int32_t& index : std::span(&batch.moves[row * batch.moves_per_row * factors],
                                      batch.move_counts[row] * factors))
        index = symmetry.policy.at(index);
    }
  }
}

void unpack(const Encoding& encoding, std::span<const uint16_t* const> samples, Batch& batch) {
  int most_moves = 1;
  for (const uint16_t* sample : samples) {
    most_moves = std::max<int>(most_moves, sample[0]);
    __builtin_prefetch(sample + 32);
  }
  batch.reset(encoding, static_cast<int>(samples.size()), most_moves);
  float* value = batch.value_targets.data();
  for (size_t row = 0; row < samples.size(); ++row) {
    const uint16_t* next = samples[row];
    const int moves = batch.move_counts[row] = next[0];
    std::memcpy(&batch.features[row * encoding.feature_words()], next + 1, feature_bytes(encoding));
    next += value_offset(encoding);
    for (int outcome = 0; outcome < encoding.outcomes(); ++outcome) {
      *value++ = static_cast<float>(*next++) * (1 / kUnit);
    }
    int32_t* index = &batch.moves[row * most_moves * encoding.policy_factors];
    float* target = &batch.policy_targets[row * most_moves];
    for (int move = 0; move < moves; ++move) {
      *index++ = *next++;
      if (encoding.policy_factors == 2) *index++ = *next++;
      *target++ = static_cast<float>(*next++) * (1 / kUnit);
    }
  }
}

}  // namespace kingmaker
