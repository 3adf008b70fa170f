#include "app/command.hpp"
#include "app/console.hpp"
#include "app/contest.hpp"
#include "arena/reports.hpp"
#include "arena/tuning/tuning.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

Json json_of(const TuningReport& report, const TuningRequest& request) {
  Json json{{"parameters", Json::object()},
            {"start", Json::object()},
            {"player", report.player},
            {"games", report.games},
            {"finished", report.finished},
            {"state", report.state.string()},
            {"model", report.saved ? Json(request.save.string()) : Json()},
            {"check", nullptr}};
  for (const auto& [name, start, value] : report.parameters) {
    json["parameters"][name] = value;
    json["start"][name] = start;
  }
  if (report.check.sets.empty()) return json;
  json["check"] = {{"games", report.check.games}, {"sprt", sprt_json(report.sprt)}};
  put_estimate(json["check"], "elo", report.check.elo());
  return json;
}

void print_tuning(const TuningReport& report, const TuningRequest& request) {
  fmt::print("{:<22} {:>8} {:>8}   after {} games\n", "parameter", "start", "tuned", report.games);
  for (const auto& [name, start, value] : report.parameters)
    fmt::print("{:<22} {:>8g} {:>8g}\n", name, start, value);
  if (!report.finished)
    return fmt::print("Stopped and saved. The same command goes on from here.\n");
  if (report.check.sets.empty()) {
    fmt::print("There was no time to check them.\n");
  } else {
    fmt::print("Against {}: Elo {} in {} games\n",
               report.against_saved ? request.save.string() : "the start",
               elo_text(report.check.elo()), report.check.games);
    if (report.check.seats() == 2) fmt::print("{}\n", sprt_text(report.sprt));
  }
  fmt::print("As a player: {}\n", report.player);
  if (report.saved) fmt::print("Stored with the model in {}\n", request.save.string());
}

int run_tune(const Arguments& arguments) {
  if (arguments.has("--list-parameters")) {
    fmt::print("{}", parameters_table());
    return 0;
  }
  TuningRequest request{.player = arguments.text("PLAYER", "shipped"),
                        .game = arguments.game(),
                        .state = arguments.text("--out"),
                        .save = arguments.text("--save"),
                        .overwrite = arguments.has("--overwrite"),
                        .seed = arguments.seed(),
                        .stop = &interruption()};
  request.seconds = arguments.duration("--time", request.seconds);
  if (arguments.has("--sprt")) request.sprt = Sprt::parse(arguments.text("--sprt"));
  for (const std::string& names : arguments.list("--parameters")) {
    for (const std::string_view name : split(names, ',')) request.parameters.emplace_back(name);
  }
  const TuningReport report = tune(request, console());
  arguments.json() ? print_json(json_of(report, request)) : print_tuning(report, request);
  if (report.finished && !request.save.empty() && !report.saved)
    print_warning(request.save.string() +
                  " is not written, since the check did not show these values to be better");
  return 0;
}

}  // namespace

Command tune_command() {
  return {
      "tune",
      "Optimise the parameters of a network's search, and check the result",
      {"runs/first --time 10m --save tuned.safetensors",
       "shipped,sims=200 --parameters exploration,temperature"},
      {{{"PLAYER", "TEXT",
         "shipped, a run folder or a model file, with a player's options (default limit: 0.5ms)"},
        {"--time", "TIME", "How long to take; on a finished tuning, how much longer (default: 5m)"},
        {"--parameters", "NAME,...", "Tune only these", Option::kRepeated},
        {"--sprt", "ELO0,ELO1", "The two gains that the check decides between (default: 0,10)"},
        {"--save", "FILE",
         "Write the model with the tuned values; those in the file give way only to better ones"},
        {"--overwrite", "", "Replace whatever --save holds"},
        {"--out", "FILE", "Where the progress is kept (default: a file in runs/)"},
        {"--list-parameters", "", "Describe every parameter, and tune nothing"},
        kThreadsOption,
        kSeedOption,
        kJsonOption},
       game_options()},
      run_tune};
}

}  // namespace kingmaker
