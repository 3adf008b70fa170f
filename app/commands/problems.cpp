#include "app/command.hpp"
#include "app/console.hpp"
#include "arena/problem_finding.hpp"
#include "records/pdn/writer.hpp"

namespace kingmaker {
namespace {

int run_problems(const Arguments& arguments) {
  constexpr int64_t kMost = 200'000;
  const auto count = [&](const char* name) {
    return arguments.has(name) ? std::optional(arguments.integer(name, 0, 1, kMost)) : std::nullopt;
  };
  const ProblemRequest request{
      arguments.text("SOURCE"), arguments.game(), arguments.encoding(), arguments.text("--player"),
      arguments.text("--of"),   count("--games"), count("--most"),      &interruption()};
  const Path out = arguments.text("--out");
  if (same_file(request.source, out)) throw UsageError("--out must not be the file that is read");
  if (std::filesystem::is_regular_file(out) && !arguments.has("--overwrite"))
    throw Error("{} is there already; choose another file, or give --overwrite", out.string());
  PendingFile book(out);
  const FoundProblems found = find_problems(request, console());
  for (const GameRecord& entry : found.entries) book.write(to_pdn(entry));
  if (!found.entries.empty()) book.commit();
  if (arguments.json()) {
    print_json({{"problems", found.entries.size()},
                {"games", found.games},
                {"bad_games", found.bad_games},
                {"nodes", found.nodes},
                {"file", found.entries.empty() ? Json() : Json(out.string())},
                {"interrupted", interruption().load()}});
  } else if (found.entries.empty()) {
    fmt::print("There is no problem in {} games, so no file was written.\n", found.games);
  } else {
    fmt::print(
        "{} has {} problems from {} games.\n"
        "Load it on the page and press Try it, or test a player: {} solve {}{}\n",
        out.string(), found.entries.size(), found.games, program_name(), shell_word(out.string()),
        arguments.plugin_words());
  }
  return found.bad_games > 0 ? 1 : 0;
}

}  // namespace

Command problems_command() {
  return {
      "problems",
      "Find positions in which one move alone keeps the result",
      {"my-games.pdn --out missed.pdn", "masters.pdn --of tinsley --out book.pdn",
       "runs/first --out unlearned.pdn"},
      {{{"SOURCE", "PATH",
         "A file of games; or a run or model, for what its network has not learned",
         Option::kRequired},
        {"--out", "FILE", "The book of problems, as PDN", Option::kRequired},
        {"--of", "NAME", "Only those that the player with this in their name missed"},
        {"--most", "N", "At most so many (default: all of a file, or 100 of a run)"},
        {"--games", "N", "Read only so many games, or have a run play so many (default: 200)"},
        {"--player", "PLAYER",
         "Who judges (default: shipped, or else the run, with 200,000 nodes): " + player_help()},
        kOverwriteOption,
        kEncodingOption,
        kThreadsOption,
        kJsonOption},
       game_options()},
      run_problems};
}

}  // namespace kingmaker
