#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/json_output.hpp"
#include "app/pdn_file.hpp"
#include "app/players.hpp"
#include "arena/annotate.hpp"
#include "arena/pdn/game_file.hpp"
#include "engine/text.hpp"

namespace kingmaker {
namespace {

int analyze_position(const Arguments& arguments, const PlayerSpec& spec) {
  const SharedRules rules = choose_rules(arguments, {spec});
  const auto board = rules->board(arguments.text("--fen"));
  if (board->outcome().finished()) {
    throw Error("the game is over in this position: {}",
                result_text(board->outcome(), rules->info().seats()));
  }
  const Entrant entrant = make_entrant(spec, rules, {.seconds = 1});
  const auto player = entrant.make();
  player->new_game(arguments.seed());
  ProgressLine progress;
  Limits limits = entrant.limits;
  limits.analyse = true;
  limits.stop = &interruption();
  limits.on_progress = [&](const Thought& thought) {
    progress.show(
        fmt::format("depth {}: {}", thought.depth, join(board->line_texts(thought.line), " ")));
  };
  const Thought thought = player->think(*board, limits);
  const std::vector<std::string> line = board->line_texts(thought.line);
  if (!arguments.json()) {
    print_note("");
    fmt::print("{}Best move for {}: {}\n", board->diagram(board->mover()),
               rules->info().seat_names[board->mover()], line[0]);
    if (thought.value) fmt::print("Chances: {}\n", chances_text(*thought.value, rules->info()));
    fmt::print("Line: {}\nDepth {}, {} nodes\n", join(line, " "), thought.depth, thought.nodes);
    return 0;
  }
  Json json{{"move", line[0]},        {"win", nullptr},         {"draw", nullptr},
            {"loss", nullptr},        {"nodes", thought.nodes}, {"line", line},
            {"depth", thought.depth}, {"score", thought.score}};
  if (const auto& value = thought.value) {
    json["win"] = value->win[board->mover()];
    json["draw"] = value->draw;
    json["loss"] = value->loss(board->mover());
    json["seat_wins"] = std::vector(value->win.begin(), value->win.begin() + rules->info().seats());
  }
  print_json(json);
  return 0;
}

/// The game of a file, unless the command line or the player says which.
SharedRules rules_for_file(const Arguments& arguments, const PlayerSpec& spec) {
  SharedRules rules = choose_rules(arguments, {spec});
  if (spec.model || arguments.has("--game") ||
      !std::filesystem::is_regular_file(arguments.text("FILE")))
    return rules;
  const auto first =
      PdnFile(arguments.text("FILE"), rules, Replayer::kAnyGame, arguments.encoding()).next();
  return first && first->replay.rules ? first->replay.rules : rules;
}

struct Tally {
  int64_t games = 0;
  int64_t bad_games = 0;
  Review review;

  void print(const Arguments& arguments, const std::string& player) const {
    const Estimate agreement = proportion(review.agreed, review.choices);
    if (arguments.json()) {
      Json json{{"games", games},
                {"bad_games", bad_games},
                {"choices", review.choices},
                {"agreed", review.agreed},
                {"mistakes", review.mistakes}};
      put_estimate(json, "agreement", agreement);
      return print_json(json);
    }
    fmt::print(
        "% {} games, {} mistakes marked. {} plays the recorded move in {} of {} choices: {}\n",
        games, review.mistakes, player, review.agreed, review.choices, share_text(agreement));
  }
};

int analyze_games(const Arguments& arguments, const PlayerSpec& spec) {
  struct Job {
    GameRecord record;
    Review review{};
    bool finished = false;
  };
  const SharedRules rules = rules_for_file(arguments, spec);
  const Entrant entrant = make_entrant(spec, rules, {.seconds = 0.01});
  const Path path = arguments.text("FILE");
  if (same_file(path, arguments.text("--out")))
    throw UsageError("--out must not be the file that is read");
  PdnFile file(path, rules, Replayer::kOnlyTheseRules, arguments.encoding());
  std::optional<GameFile> out;
  if (arguments.has("--out")) out.emplace(arguments.text("--out"));
  int64_t left = arguments.integer("--games", INT64_MAX, 1, INT64_MAX);
  const std::atomic<bool>& stop = interruption();
  tbb::enumerable_thread_specific<std::unique_ptr<Player>> players(entrant.make);
  Tally tally;
  ProgressLine progress;

  const auto read = [&](tbb::flow_control& flow) {
    auto game = left-- > 0 && !stop ? file.next() : std::nullopt;
    if (!game) {
      flow.stop();
      return Job{};
    }
    for (const Fault& warning : game->replay.warnings)
      print_warning(describe_fault(game->record, warning));
    return Job{std::move(game->record)};
  };
  const auto review = [&](Job job) {
    Limits limits = entrant.limits;
    limits.stop = &stop;
    if (!job.record.fault) job.review = annotate(job.record, *rules, *players.local(), limits);
    job.finished = !stop;
    return job;
  };
  const auto write = [&](Job job) {
    if (!job.finished) return;
    if (job.record.fault) {
      ++tally.bad_games;
      return print_error(describe_fault(job.record));
    }
    ++tally.games;
    tally.review += job.review;
    if (job.record.tag("Annotator").empty())
      job.record.set_tag("Annotator", "Kingmaker, " + entrant.name);
    if (out) out->add(job.record);
    if (!out && !arguments.json()) return fmt::print("{}", to_pdn(job.record));
    progress.show(fmt::format("{} games analysed", tally.games));
  };
  using Mode = tbb::filter_mode;
  tbb::parallel_pipeline(4 * static_cast<size_t>(arguments.threads()),
                         tbb::make_filter<void, Job>(Mode::serial_in_order, read) &
                             tbb::make_filter<Job, Job>(Mode::parallel, review) &
                             tbb::make_filter<Job, void>(Mode::serial_in_order, write));
  for (const std::string& warning : file.closing_warnings()) print_warning(warning);
  if (tally.games == 0 && !stop)
    throw Error("{} holds no legal games of {}", path.string(), rules->info().label());
  tally.print(arguments, entrant.name);
  return tally.bad_games > 0 ? 1 : 0;
}

int run_analyze(const Arguments& arguments) {
  const bool file = arguments.has("FILE");
  if (file && arguments.has("--fen")) throw UsageError("give a file or --fen, not both");
  if (!file && (arguments.has("--out") || arguments.has("--games")))
    throw UsageError("--out and --games need a file of games");
  const PlayerSpec spec = PlayerSpec::parse(arguments.text("--player", "shipped"));
  return file ? analyze_games(arguments, spec) : analyze_position(arguments, spec);
}

}  // namespace

Command analyze_command() {
  return {"analyze",
          "Find the best move in a position, or annotate whole games",
          {"--fen W:WK19,K23:B12,K28 --player runs/checkers,time=2s",
           "games.pdn --player runs/checkers --out annotated.pdn"},
          {{{"FILE", "PATH", "Games to annotate"},
            fen_option(),
            {"--player", "PLAYER",
             player_help() + " (default: shipped, for 1s on a position and 10ms a move on games)"},
            {"--out", "FILE", "Add the annotated games to this file, and do not print them"},
            encoding_option(),
            {"--games", "N", "Only the first N games"},
            threads_option(),
            seed_option(),
            json_option()},
           game_options()},
          run_analyze};
}

}  // namespace kingmaker
