#include "app/commands/commands.hpp"
#include "app/console.hpp"
#include "app/json_output.hpp"
#include "app/pdn_file.hpp"
#include "app/players.hpp"
#include "arena/pdn/game_file.hpp"

namespace kingmaker {
namespace {

/// The list in the JSON stops here, so that memory does not grow with a file of bad games.
constexpr size_t kMostErrorsListed = 1000;

struct Census {
  int64_t games = 0;
  int64_t legal_games = 0;
  int64_t plies = 0;
  std::map<std::string, int64_t> results;
  Json errors = Json::array();

  void count(const GameRecord& record, const Replay& replay) {
    ++games;
    const std::string result = record.result();
    if (result.size() <= 2 * static_cast<size_t>(kMaxSeats)) ++results[result];
    for (const Fault& warning : replay.warnings) print_warning(describe_fault(record, warning));
    if (!record.fault) {
      ++legal_games;
      plies += replay.plies;
      return;
    }
    print_error(describe_fault(record));
    if (errors.size() < kMostErrorsListed) {
      errors.push_back({{"game", record.number},
                        {"line", record.fault->line},
                        {"message", record.fault->cause}});
    }
  }
};

void print_census(Census& census, const Arguments& arguments) {
  if (arguments.json()) {
    return print_json({{"games", census.games},
                       {"legal_games", census.legal_games},
                       {"plies", census.plies},
                       {"black_wins", census.results["1-0"]},
                       {"white_wins", census.results["0-1"]},
                       {"draws", census.results["1/2-1/2"]},
                       {"errors", census.errors}});
  }
  fmt::print("{} games, {} of them legal, with {} plies\n", census.games, census.legal_games,
             census.plies);
  for (const auto& [result, count] : census.results) fmt::print("  {:<12}{}\n", result, count);
}

/// The form that a file keeps when it is rewritten in place. Its encoding may show only at its end.
TextForm own_form(const Path& path, const Arguments& arguments) {
  std::ifstream stream(path, std::ios::binary);
  PdnReader reader(stream, arguments.encoding());
  while (reader.next()) {
  }
  if (reader.decoder().lossy()) {
    throw Error("{} is left as it was, since some bytes are not {}; name its --encoding",
                path.string(), reader.decoder().encoding());
  }
  return TextForm::of(path, reader.decoder().encoding());
}

int run_pdn(const Arguments& arguments) {
  const Path path = arguments.text("FILE");
  const bool in_place = same_file(path, arguments.text("--out"));
  const Descriptor lock = in_place ? lock_file(path) : Descriptor();
  PdnFile file(path, choose_rules(arguments), Replayer::kAnyGame, arguments.encoding());
  const TextForm form = in_place ? own_form(path, arguments) : TextForm();
  std::optional<PendingFile> clean;
  if (arguments.has("--out")) clean.emplace(arguments.text("--out"));
  if (form.marked) clean->write(form.bytes_of("\ufeff"));
  Census census;
  ProgressLine progress;
  while (const auto game = file.next()) {
    census.count(game->record, game->replay);
    if (clean && !game->record.fault) clean->write(form.bytes_of(to_pdn(game->record)));
    if (progress.due()) progress.show(fmt::format("{} games read", census.games));
  }
  for (const std::string& warning : file.closing_warnings()) print_warning(warning);
  if (census.games == 0) throw Error("{} holds no games", path.string());
  print_census(census, arguments);
  const int64_t bad_games = census.games - census.legal_games;
  if (!clean) return bad_games > 0 ? 1 : 0;
  if (bad_games > 0 && in_place)
    throw Error("{} is left as it was, since rewriting it would lose its bad games", path.string());
  clean->write(form.bytes_of(prose_to_pdn(file.reader().closing_prose())));
  in_place ? clean->commit() : commit_output(*clean, arguments);
  print_note(fmt::format("Wrote {} games to {}, leaving out {} bad ones.", census.legal_games,
                         arguments.text("--out"), bad_games));
  const std::string& encoding = file.reader().decoder().encoding();
  if (!in_place && !arguments.has("--encoding") && encoding.starts_with("windows"))
    print_note(fmt::format("It was read as {}. If names look wrong, give --encoding.", encoding));
  return bad_games > 0 ? 1 : 0;
}

}  // namespace

Command pdn_command() {
  return {"pdn",
          "Check a file of games, and rewrite it as standard PDN",
          {"games.pdn", "games.pdn --out clean.pdn"},
          {{{"FILE", "PATH", "The games", Option::kRequired},
            {"--out", "FILE", "Write the legal games here"},
            overwrite_option(),
            encoding_option(),
            json_option()},
           game_options()},
          run_pdn};
}

}  // namespace kingmaker
