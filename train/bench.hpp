#pragma once

#include <string>
#include <vector>

#include "players/entrant.hpp"
#include "train/run_setup.hpp"

namespace kingmaker {

struct BenchFigure {
  std::string key;
  std::string what;
  double value;  ///< In a second of one core, unless `what` says otherwise.
  double low =
      value;  ///< The value is the median of the rounds, and these are the least and the greatest.
  double high = value;
};

struct BenchRequest {
  std::string model{};  ///< Empty for an untrained network of the default size.
  GameChoice game{};
  Assignments overrides{};
  uint64_t seed = 1;
  bool only_signature = false;
  int rounds =
      7;  ///< Each measures every stage once, so that a slow spell of the machine hits all alike.
};

struct BenchReport {
  std::string signature;  ///< It stays as it is while behaviour does.
  std::string simd{};
  std::string device{};
  int threads = 1;
  size_t torch_best_batch = 0;
  std::vector<BenchFigure> figures{};
  std::string limit{};   ///< Of a run: "cores", "learner", "machine" or "sharing".
  std::string advice{};  ///< The same in sentences.
};

/// Measures this machine's speed at each stage.
BenchReport run_bench(const BenchRequest& request, const Notices& notices = {});

}  // namespace kingmaker
