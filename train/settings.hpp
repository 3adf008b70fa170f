// Everything about a training run that a user can choose.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "engine/catalog.hpp"
#include "nn/model.hpp"
#include "selfplay/episode.hpp"

namespace kingmaker {

struct ReplaySettings {
  int64_t min_positions = 10'000;
  double share = 0.2;
  int megabytes = 220;
};

struct LearnerSettings {
  int batch = 2048;
  std::string kernels = "sparse";
  double rate = 0.0075;
  double weight_decay = 0.055;
  double policy_weight = 0.2;
  double reuse = 3;
  std::string data{};
  bool symmetry = true;
  int64_t inherited_positions = 0;
  double score_weight = 3;
  double pattern_rate = 0.15;
  double momentum = 0.95;
  int basis_steps = 64;
};

struct ProbeSettings {
  int depth = 6;
  int simulations = 800;
  double share = 0.04;
};

/// The defaults suit the default game. declarations() gives each member its key, range and meaning.
struct Settings {
  std::string game = default_game();
  RuleOptions rules;

  double seconds = 300;
  int64_t games = 0;
  int64_t seed = 1;
  int threads = 0;
  int recipe_cores = 2;
  std::string device = "auto";
  std::string precision = "auto";
  double checkpoint_seconds = 60;
  int checkpoints_kept = 24;

  Architecture network;
  int experts = 1;
  int64_t expert_positions = 5'000'000;
  std::string evaluator = "native";
  int games_in_flight = 256;
  int round_games = 128;
  int64_t guided_games = 0;
  EpisodeSettings episode;
  ReplaySettings replay;
  LearnerSettings learner;
  ProbeSettings probe;
  int max_staleness = 8;
  /// Not a setting, and never saved: the place of this process among a job's on its machine.
  int local_rank = 0;
  /// Likewise: what a trial has shown of a network whose games the cores play.
  bool gpu_learns_faster = false;
  std::string clock = "wall";
  int64_t teacher_positions = 0;

  /// Whether self-play evaluates in batches, on LibTorch.
  bool batched() const { return evaluator == "torch" || network.residual(); }
  /// Experts would break those batches up.
  int most_experts() const { return batched() ? 1 : experts; }
};

/// Whether a model's sizes or kind differ from those of the settings.
bool is_another_network(const Model& model, const Settings& settings);

/// The work that a game's default recipe is made for: five minutes on two cores.
constexpr double kRecipeCoreSeconds = 600;

/// That recipe for another amount of work.
Settings scaled_to_length(Settings settings, double core_seconds);

/// The recipe for a number of cores, if that is at least twice what it was made for.
Settings scaled_to_cores(Settings settings, int cores);
/// Raises the cap on the replay window for `work` times what the recipe was made for, as far as a
/// machine with that memory can spare it.
Settings with_room_for(Settings settings, double work, double memory_bytes);

/// The one declaration of a setting. Reading, checking, saving and the reference page follow it.
struct Declaration {
  struct Duration {
    double* seconds;
  };
  struct Choice {
    std::string* value;
    std::vector<std::string> allowed;  ///< Empty for any text.
  };

  std::string key;
  std::variant<bool*, int*, int64_t*, uint64_t*, double*, Duration, Choice> target;
  double low;
  double high;
  std::string help;
  bool fixed = false;  ///< It cannot change once a run has begun.

  /// Throws UsageError if `text` is not of the right kind or is out of range.
  void assign(std::string_view text) const;
  /// The current value as TOML.
  std::string text() const;
  std::string range_text() const;
};

/// The declarations, bound to the members of `settings`. The game and its rules are not among
/// them: the game declares its own options.
std::vector<Declaration> declarations(Settings& settings);

}  // namespace kingmaker
