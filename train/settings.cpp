#include "train/settings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/error.hpp"
#include "io/text.hpp"
#include "nn/experts.hpp"
#include "nn/patterns.hpp"
#include "train/config.hpp"

namespace kingmaker {
namespace {

constexpr int kMostBatch = 262'144;
constexpr int kMostRoundGames = 16'384;

}  // namespace

std::vector<Declaration> declarations(Settings& s) {
  using Choice = Declaration::Choice;
  using Duration = Declaration::Duration;
  constexpr bool kFixed = true;
  constexpr double kYear = 365 * 86400;
  TreeSettings& search = s.episode.search;
  return {
      {"run.time", Duration{&s.seconds}, 0.1, kYear, "How long to train."},
      {"run.clock", Choice{&s.clock, {"wall", "cpu"}}, 0, 0,
       "What the run's time counts: time as it passes, or the processor time of all its threads."},
      {"run.games", &s.games, 0, 1e15,
       "If above 0, train for this many games instead of for a time."},
      {"run.seed", &s.seed, 0, 1e15, "Seeds the first weights, the games and the batches.", kFixed},
      {"run.threads", &s.threads, 0, 4096,
       "Threads to use; 0 is every core that the process may use."},
      {"run.recipe_cores", &s.recipe_cores, 0, 1e6,
       "The cores that these settings are for. On more, a new run scales its rounds, "
       "searches and steps; 0 never does."},
      {"run.device", Choice{&s.device, {}}, 0, 0,
       "Where LibTorch computes: cpu, cuda or cuda:N. auto takes a GPU if self-play is batched, or "
       "if it learns faster."},
      {"run.precision", Choice{&s.precision, {"auto", "float32", "bfloat16"}}, 0, 0,
       "What the layers compute in; weights stay float32. auto is bfloat16 on a GPU that has it."},
      {"run.checkpoint_interval", Duration{&s.checkpoint_seconds}, 0.01, 86400,
       "The longest time between checkpoints. They come sooner in the first minute."},
      {"run.checkpoints_kept", &s.checkpoints_kept, 4, 10'000,
       "Beyond this many, checkpoints are thinned where they lie closest. The newest and the best "
       "stay."},

      {"network.kind", Choice{&s.network.kind, {"mlp", "resnet"}}, 0, 0,
       "A small network for the CPU, or a residual convolutional one.", kFixed},
      {"network.blocks", &s.network.blocks, 1, Architecture::kMaxBlocks,
       "A resnet's residual blocks.", kFixed},
      {"network.channels", &s.network.channels, 4, Architecture::kMaxChannels,
       "A resnet's channels.", kFixed},
      {"network.width", &s.network.width, Architecture::kWidthStep, Architecture::kMaxWidth,
       "Units in an mlp's first layer, a multiple of 64. Play is fastest at multiples of 128.",
       kFixed},
      {"network.hidden", &s.network.hidden, 4, Architecture::kMaxHidden,
       "Units in the layers that lead to the value.", kFixed},
      {"network.pattern_rows", &s.network.pattern_rows, 0, Patterns::kMostRows,
       "If above 0, an mlp also learns a value for each way to fill windows of the grid with men. "
       "They have four columns and this many rows.",
       kFixed},

      {"network.experts", &s.experts, 1, Phases::kMostExperts,
       "The most copies that the network divides into as the run goes on. Each learns the "
       "positions with some numbers of pieces. A network that plays in batches is not divided."},
      {"network.expert_positions", &s.expert_positions, 1, 1e15,
       "It gains one such expert for each time that the run has made this many positions."},
      {"selfplay.evaluator", Choice{&s.evaluator, {"native", "torch"}}, 0, 0,
       "What runs an mlp in self-play: our vector kernels, or batched LibTorch."},
      {"selfplay.games_in_flight", &s.games_in_flight, 1, 16'384,
       "The positions in a batch for LibTorch, each from another game. A thread has two batches in "
       "turn."},
      {"selfplay.round_games", &s.round_games, 1, kMostRoundGames,
       "Games between updates of the network that plays."},
      {"selfplay.opening_plies", &s.episode.opening_plies, 0, 200,
       "Each game begins with up to this many random plies."},
      {"selfplay.random_move_rate", &s.episode.random_move_rate, 0, 1,
       "The chance of a random move in place of the search's."},
      {"selfplay.td_lambda", &s.episode.td_lambda, 0, 1,
       "The value target: 0 is the search's own value, 1 the result of the game."},
      {"selfplay.settled_chance", &s.episode.settled_chance, 0.5, 2,
       "Nine games in ten stop once the search gives one result more than this chance; 2 plays all "
       "out."},
      {"selfplay.quiet_plies", &s.episode.quiet_plies, 1, 1000,
       "A game is cut short after this many plies without an irreversible move, and valued by the "
       "search."},
      {"selfplay.max_moves", &s.episode.max_moves, 1, 10'000,
       "A game is cut short after this many moves a seat, and valued by the game's `standing` or "
       "else by the search."},

      {"selfplay.guided_games", &s.guided_games, 0, 1e12,
       "For a game that random play never finishes: the search values positions by how they stand "
       "at first, and hands over to the network across this many games."},
      {"selfplay.teacher_positions", &s.teacher_positions, 0, 1e15,
       "A model of another size or kind that the run starts from plays the games until there are "
       "this many positions."},

      {"search.simulations", &search.simulations, 2, 100'000,
       "Simulations for each move of self-play."},
      {"search.considered_moves", &search.considered_moves, 2, kMaxMoves,
       "Root moves that enter sequential halving."},
      {"search.value_scale", &search.value_scale, 0.001, 100,
       "How far the search's values outweigh the prior in the policy target."},
      {"search.exploration", &search.exploration, 0, 100, "PUCT's constant, below the root."},
      {"search.first_play_reduction", &search.first_play_reduction, -2, 2,
       "An untried move counts as this much worse than its parent, on a scale of -1 to 1."},
      {"search.keep_tree", &search.keeps_tree, 0, 0,
       "Whether a search goes on from what the last one found below the move that was played."},

      {"replay.min_positions", &s.replay.min_positions, 1, 1e10,
       "The replay window holds this many positions, plus its share."},
      {"replay.share", &s.replay.share, 0, 1,
       "The share of all positions so far that the window holds."},
      {"replay.megabytes", &s.replay.megabytes, 1, 1e7, "The cap on the window's memory."},

      {"learner.batch", &s.learner.batch, 8, kMostBatch, "Samples in each step."},
      {"learner.kernels", Choice{&s.learner.kernels, {"sparse", "dense"}}, 0, 0,
       "How the wide layers are differentiated: by our sparse kernels, or as LibTorch's matrix "
       "products."},
      {"learner.rate", &s.learner.rate, 1e-7, 1e3,
       "The peak learning rate. It falls to zero over the second half of the run."},
      {"learner.pattern_rate", &s.learner.pattern_rate, 0.001, 100,
       "The share of that rate at which the patterns learn."},
      {"learner.momentum", &s.learner.momentum, 0, 0.999,
       "The share of the mean gradient that each step keeps. More steadies a high rate."},
      {"learner.basis_steps", &s.learner.basis_steps, 0, 1e6,
       "The steps between new bases for SOAP, which is AdamW in the eigenvectors of an mlp's "
       "gradients. With 0 a new run has plain AdamW."},
      {"learner.weight_decay", &s.learner.weight_decay, 0, 10,
       "A step shrinks each weight by this times the rate."},
      {"learner.policy_weight", &s.learner.policy_weight, 0, 100,
       "The weight of the policy loss, where that of the value loss is 1."},
      {"learner.score_weight", &s.learner.score_weight, 0, 100,
       "The weight of the squared error in the seats' expected scores, which is all that a search "
       "needs of the value."},
      {"learner.reuse", &s.learner.reuse, 0.01, 1000,
       "How often each position is learned from, on average."},
      {"learner.inherited_positions", &s.learner.inherited_positions, 0, 1e15,
       "The positions that the first weights had learned from. The rate is multiplied by the run's "
       "own share of all positions."},
      {"learner.symmetry", &s.learner.symmetry, 0, 0,
       "Whether samples are mirrored and turned at random, in a game that declares symmetries."},
      {"learner.data", Choice{&s.learner.data, {}}, 0, 0,
       "A folder of saved samples to learn from, in place of self-play. It may move.", kFixed},

      {"probe.depth", &s.probe.depth, 1, 20,
       "The depth of the baseline that progress is measured against."},
      {"probe.simulations", &s.probe.simulations, 1, 100'000,
       "The network's simulations in those games."},
      {"probe.share", &s.probe.share, 0, 0.5,
       "The share of the run's time spent on them; 0 for none."},

      {"cluster.max_staleness", &s.max_staleness, 3, 10'000,
       "Under MPI, games are dropped if their network is more than this many rounds old."},
  };
}

bool is_another_network(const Model& model, const Settings& settings) {
  return with_sizes_of(settings.network, model.architecture) != settings.network;
}

/// A better network needs better targets, up to a point, and more steps can each be smaller. A long
/// run can fill a wider network, and a batch grows with the width.
Settings scaled_to_length(Settings settings, double core_seconds) {
  const double k = std::clamp(core_seconds / kRecipeCoreSeconds, 1.0 / 16, 256.0);
  uint64_t& simulations = settings.episode.search.simulations;
  const double depth = std::pow(std::min(k, 4.0), 0.25);
  simulations = static_cast<uint64_t>(std::lround(static_cast<double>(simulations) * depth));
  const auto lower = [&](double& value, double power) {
    value = std::round(1e4 * value / std::pow(k, power)) / 1e4;
  };
  lower(settings.learner.rate, 0.15);
  lower(settings.learner.weight_decay, 0.25);
  const int growth = k >= 64 ? 4 : k >= 6 ? 2 : 1;
  settings.network.width *= growth;
  settings.learner.batch *= growth;
  settings.round_games *= growth;
  settings.probe.share /= growth * growth;
  return settings;
}

/// A step has a least time on any machine, so more cores have to go into larger steps. Those are
/// less noisy, and so can be longer. Rounds stay as short as they can, since stale games cost more
/// than large steps do.
Settings scaled_to_cores(Settings settings, int cores) {
  if (settings.recipe_cores > 0 && !settings.learner.data.empty()) {
    // Every core learns, and each does so best on a batch of its own.
    settings.learner.batch =
        static_cast<int>(std::min<int64_t>(int64_t{settings.learner.batch} * cores, kMostBatch));
    settings.recipe_cores = 0;
    return settings;
  }
  if (settings.recipe_cores == 0 || cores < 2 * settings.recipe_cores) return settings;
  constexpr int kGamesForEachCore = 4;
  constexpr int kSpareGames = 64;          // to play while a round's longest games end
  constexpr double kBatchGrowth = 0.3125;  // a recipe's own batch has slices to spare
  constexpr double kMostLengthening = 3.4;
  constexpr double kMostForStepsAlone = 8;
  const double k = static_cast<double>(cores) / std::exchange(settings.recipe_cores, cores);
  // Past that, a step that needs every core is slow, so some go into deeper searches instead.
  const double depth = std::pow(std::max(k / kMostForStepsAlone, 1.0), 0.25);
  const double growth = std::max(kBatchGrowth * k / depth, 1.0);
  const double lengthening = std::min(std::pow(growth, 0.7), kMostLengthening);
  const auto rounded = [](double value) { return std::round(1e6 * value) / 1e6; };
  LearnerSettings& learner = settings.learner;
  learner.batch = static_cast<int>(std::min<double>(learner.batch * growth, kMostBatch));
  learner.rate = rounded(learner.rate * lengthening);
  learner.weight_decay = rounded(learner.weight_decay * std::pow(lengthening, 0.3));
  if (learner.reuse > 1) learner.reuse = std::max(rounded(learner.reuse / depth), 1.0);
  uint64_t& simulations = settings.episode.search.simulations;
  simulations = static_cast<uint64_t>(std::lround(static_cast<double>(simulations) * depth));
  settings.round_games =
      std::clamp(kSpareGames + kGamesForEachCore * cores, settings.round_games, kMostRoundGames);
  return settings;
}

Settings with_room_for(Settings settings, double work, double memory_bytes) {
  constexpr double kShareOfMemory = 0.25;
  const double usual = settings.replay.megabytes;
  settings.replay.megabytes = static_cast<int>(
      std::max(usual, std::min(usual * work, kShareOfMemory * memory_bytes / 0x1p20)));
  return settings;
}

void Declaration::assign(std::string_view text) const {
  const auto refuse = [&] {
    throw UsageError("{} must be {}, not '{}'", key, range_text(), excerpt(text));
  };
  const auto checked = [&](std::optional<double> number) {
    if (!number || *number < low || *number > high) refuse();
    return number.value_or(0);
  };
  std::visit(
      [&]<class Target>(const Target& to) {
        if constexpr (std::is_same_v<Target, Choice>) {
          if (!to.allowed.empty() && std::ranges::count(to.allowed, text) == 0) refuse();
          *to.value = text;
        } else if constexpr (std::is_same_v<Target, bool*>) {
          // Stored configs and models have "on" and "off".
          *to = text == "true" || text == "on";
          if (!*to && text != "false" && text != "off") refuse();
        } else if constexpr (std::is_same_v<Target, Duration>) {
          try {
            *to.seconds = checked(parse_duration(text));
          } catch (const UsageError&) {
            throw UsageError("{}: '{}' is not {}, such as 30s, 5m or 1h30m", key, excerpt(text),
                             range_text());
          }
        } else {
          const double number = checked(to_real(text));
          if (!std::is_same_v<Target, double*> && number != std::floor(number)) refuse();
          *to = static_cast<std::remove_pointer_t<Target>>(number);
        }
      },
      target);
}

std::string Declaration::text() const {
  return std::visit(
      []<class Target>(const Target& from) {
        if constexpr (std::is_same_v<Target, Choice>) {
          return toml_string(*from.value);
        } else if constexpr (std::is_same_v<Target, Duration>) {
          return fmt::format("\"{}\"", duration_text(*from.seconds));
        } else {
          return fmt::format("{}", *from);
        }
      },
      target);
}

std::string Declaration::range_text() const {
  if (const auto* choice = std::get_if<Choice>(&target))
    return choice->allowed.empty() ? "text" : join(choice->allowed, " or ");
  if (std::holds_alternative<bool*>(target)) return "true or false";
  if (std::holds_alternative<Duration>(target)) {
    return fmt::format("a duration from {} to {}", duration_text(low), duration_text(high));
  }
  return fmt::format("a {}number from {:g} to {:g}",
                     std::holds_alternative<double*>(target) ? "" : "whole ", low, high);
}

}  // namespace kingmaker
