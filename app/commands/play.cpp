#include <algorithm>
#include <random>

#include "app/command.hpp"
#include "app/console.hpp"
#include "app/contest.hpp"
#include "app/terminal_game.hpp"
#include "arena/openings.hpp"
#include "engine/random.hpp"
#include "io/text.hpp"
#include "players/spec.hpp"

namespace kingmaker {
namespace {

constexpr std::string_view kPerson = "human";

/// The seat of the first player in the first game: as asked, else as in a saved game, else drawn
/// by lot for a series.
int first_seat(const Arguments& arguments, const GameInfo& game,
               const std::optional<LastGame>& saved, bool one_person, Random& random) {
  const std::string asked =
      lowercase(arguments.text("--as", arguments.has("--series") && !saved ? "random" : ""));
  if (asked == "random") return random.below(game.seats());
  for (int seat = 0; seat < game.seats(); ++seat) {
    if (lowercase(game.seat_names[seat]) == asked) return seat;
    if (asked.empty() && saved && one_person &&
        saved->game.record.tag(game.seat_names[seat]) == kPerson)
      return seat;
  }
  if (asked.empty()) return saved && one_person ? saved->replay.board->mover() : 0;
  throw UsageError("--as must be {} or random, not '{}'", lowercase(join(game.seat_names, ", ")),
                   excerpt(asked));
}

/// The level that the person's results in a game have led to. It outlasts the program.
class AdaptiveLevel {
 public:
  explicit AdaptiveLevel(const GameInfo& game)
      : path_(cache_folder() / (game.label() + ".level")) {}

  const Level& level() const {
    const Level* kept = &first_adaptive_level();
    read_json_file(path_, kFormat, [&](const Json& file) {
      kept = &level_named(file.at("level").get<std::string>());
    });
    return kept->adaptive() ? first_adaptive_level() : *kept;
  }

  void follow(Outcome outcome, int persons_seat) const {
    const Level& next = level_after(level(), outcome, persons_seat);
    make_folder(path_.parent_path());
    write_json_file(path_, kFormat, {{"level", next.id}});
    fmt::print("Your next game is at the level {}.\n", next.name);
  }

 private:
  static constexpr JsonFormat kFormat{"kingmaker-level", 1};

  Path path_;
};

bool is_adaptive(const PlayerSpec& spec) { return spec.level != nullptr && spec.level->adaptive(); }

std::vector<Participant> participants_of(const std::vector<PlayerSpec>& specs,
                                         const SharedRules& rules, const TableRules& table) {
  const auto people = std::ranges::count(specs, PlayerKind::kHuman, &PlayerSpec::kind);
  std::vector<Participant> participants;
  for (PlayerSpec spec : specs) {
    participants.push_back({spec.name});
    if (spec.kind == PlayerKind::kHuman) continue;
    if (is_adaptive(spec) && people == 1) {
      spec.level = &AdaptiveLevel(rules->info()).level();
      spec.name += fmt::format(" ({})", spec.level->name);
    }
    if (people > 0) spec = against_person(spec, rules->info());
    const Entrant entrant = make_entrant(spec, rules, fallback_limits(table, 1), console());
    participants.back() = {entrant.name, entrant.make(), entrant.limits};
  }
  return participants;
}

/// Hints come from a network at the table, or else from the baseline.
Participant adviser_of(const std::vector<PlayerSpec>& specs, const SharedRules& rules) {
  const auto network = std::ranges::find_if(specs, &PlayerSpec::is_network);
  const PlayerSpec spec = network == specs.end() ? PlayerSpec::parse("baseline")
                                                 : PlayerSpec{.kind = network->kind,
                                                              .name = network->name,
                                                              .model = network->model,
                                                              .tables = network->tables};
  return {spec.name, make_entrant(spec, rules).make()};
}

std::vector<Opening> openings_of(const Arguments& arguments, const SharedRules& rules,
                                 Random& random) {
  if (std::ranges::count_if(std::array{"--fen", "--load", "--openings", "--random-opening"},
                            [&](const char* name) { return arguments.has(name); }) > 1) {
    throw UsageError("give only one of --fen, --load, --openings and --random-opening");
  }
  std::vector<Opening> openings{{arguments.text("--fen")}};
  if (means_openings(arguments.text("--openings"), "sharp"))
    openings = sharp_openings(*rules, kRandomOpenings);
  else if (arguments.has("--openings"))
    openings = listed_openings(rules, arguments.text("--openings"), arguments.encoding());
  if (arguments.has("--random-opening")) openings = generate_openings(*rules, kRandomOpenings);
  random.shuffle(openings);
  return openings;
}

int run_play(const Arguments& arguments) {
  std::vector<PlayerSpec> specs = parse_players(
      arguments.has("PLAYER") ? arguments.list("PLAYER") : std::vector<std::string>{"shipped"},
      console());
  SharedRules rules = choose_rules(arguments.game(), specs);
  std::optional<LastGame> saved;
  if (arguments.has("--load")) {
    const auto scope = arguments.has("--game") ? Replayer::kOnlyTheseRules : Replayer::kAnyGame;
    saved = load_last_game(arguments.text("--load"), {rules, scope}, arguments.encoding());
    for (const Fault& warning : saved->replay.warnings)
      print_warning(describe_fault(saved->game.record, warning));
    rules = saved->replay.rules;
    // In the order in which it will be written, so that saving can tell what has been added.
    saved->game.record = MoveTree(rules, saved->game.record).record();
  }
  const int seats = rules->info().seats();
  const bool one_person = specs.size() == 1;
  if (one_person) {
    specs.resize(seats, specs[0]);
    specs[0] = PlayerSpec::parse(std::string(kPerson));
  }
  if (std::ssize(specs) != seats)
    throw UsageError("{} has {} seats: give one opponent, or a player for each seat",
                     rules->info().label(), seats);

  const uint64_t seed = arguments.seed(std::random_device()());
  Random random(seed);
  const TableRules table_settings = table_rules(arguments);
  table_settings.require_fit(*rules);
  const std::vector<Opening> openings = openings_of(arguments, rules, random);
  std::vector<Participant> participants = participants_of(specs, rules, table_settings);
  const int shift = first_seat(arguments, rules->info(), saved, one_person, random);
  const auto games = static_cast<int>(arguments.integer("--series", 1, 1, 1000));
  GameSaver saver(arguments.encoding());
  if (saved) saver.continue_in(arguments.text("--load"), saved->game);
  TerminalGame terminal(adviser_of(specs, rules), std::move(saver), arguments.text("--pdn"),
                        table_settings.draw_offers);
  if (arguments.has("--flip")) terminal.flip();

  std::vector<double> points(seats);
  for (int game = 0; game < games; ++game) {
    const auto seat_of = [&](int index) { return (index + shift + game) % seats; };
    std::vector<Participant> seated(seats);
    for (int index = 0; index < seats; ++index) {
      seated[seat_of(index)] = participants[index];
      if (participants[index].engine) participants[index].engine->new_game(random.bits());
    }
    LiveGame table = saved && game == 0 ? LiveGame(rules, saved->game.record, table_settings)
                                        : LiveGame(rules, openings[game / seats % openings.size()],
                                                   table_settings);
    if (!terminal.play(table, seated, Random(substream(seed, game)))) break;
    std::vector<std::string> standings;
    for (int index = 0; index < seats; ++index) {
      points[index] += Value::of(table.outcome()).share(seat_of(index), seats);
      standings.push_back(fmt::format("{} {:.3g}", participants[index].name, points[index]));
    }
    if (games > 1)
      fmt::print("Series after {} of {} games: {}\n\n", game + 1, games, join(standings, ", "));
    if (std::ranges::any_of(specs, is_adaptive)) {
      const auto person = std::ranges::find(seated, nullptr, &Participant::engine);
      AdaptiveLevel(rules->info())
          .follow(table.outcome(), static_cast<int>(person - seated.begin()));
      participants = participants_of(specs, rules, table_settings);
    }
  }
  return 0;
}

}  // namespace

Command play_command() {
  return {
      "play",
      "Play a game in the terminal",
      {"runs/first", "baseline,depth=4 --as white --move-clock standard --referee --series 4",
       "runs/first --load game.pdn --pdn game.pdn", "human baseline human --game NAME --players 3"},
      {{{"PLAYER", "TEXT",
         "Your opponent, or 'human' or a player for every seat: " + player_help() +
             " (default: shipped, 1s a move)",
         Option::kRepeated},
        {"--as", "SEAT",
         "The seat that you, or the first player, take: black, white, ... or random"},
        {"--flip", "", "Show the board from the other side"},
        {"--series", "N", "Play N games; seats are drawn by lot, then alternate"},
        {"--random-opening", "", "Begin from a balanced opening picked at random"},
        {"--openings", "FILE|sharp|ballots",
         "The same, from a file, the sharp openings or the ballots"},
        {"--load", "FILE", "Continue the last game of a PDN file"},
        {"--pdn", "FILE", "Save after every move, behind any games already in the file"},
        kEncodingOption,
        kFenOption,
        kSeedOption},
       table_options(),
       game_options()},
      run_play};
}

}  // namespace kingmaker
