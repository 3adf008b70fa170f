#include "tests/fuzz/parsers.hpp"

#include <cstring>
#include <fstream>
#include <sstream>

#include "arena/openings.hpp"
#include "engine/catalog.hpp"
#include "engine/search/simple_players.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"
#include "nn/native.hpp"
#include "players/book.hpp"
#include "players/hub/server.hpp"
#include "records/pdn/reader.hpp"
#include "records/pdn/replay.hpp"
#include "records/pdn/writer.hpp"
#include "records/problems.hpp"
#include "train/config.hpp"
#include "train/experiment/design.hpp"
#include "train/sample_folder.hpp"
#include "web/api/posted_game.hpp"

namespace kingmaker {
namespace {

bool passes(const std::function<void()>& reading) {
  try {
    reading();
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// `again` reads `text` and writes it.
void require_stable(const std::string& text, const std::function<std::string()>& again) {
  std::string second;
  if (!passes([&] { second = again(); }) || second != text)
    throw std::logic_error(fmt::format("'{}' reads back as '{}'", text, second));
}

const std::vector<SharedRules>& variants() {
  static const std::vector<SharedRules> all{
      make_rules("checkers"),         make_rules("kalah"),
      make_rules("chinese-checkers"), make_rules("chinese-checkers", {{"players", "6"}}),
      make_rules("international"),    make_rules("russian")};
  return all;
}

bool position(const Rules& rules, std::string_view text) {
  return passes([&] {
    const auto board = rules.board(text);
    require_stable(board->fen(), [&] { return rules.board(board->fen())->fen(); });
    board->diagram(0);
    board->outcome();
    for (int move = 0; move < board->move_count(); ++move) {
      const std::string written = board->move_text(move);
      require_stable(written, [&] { return board->move_text(board->parse_move(written)); });
    }
    board->perft(2);
  });
}

bool hub_lines(std::string_view text) {
  std::string answers;
  HubServer server({PlayerSpec::parse("random"), {"checkers"}, {}}, "0",
                   [&](const std::string& line) { answers += line; });
  for (const std::string_view line : split(text, '\n')) server.receive(line);
  server.finish();
  return answers.find("done move=") != std::string::npos;
}

/// Positions and moves, alone, in a file of openings or problems, and in the Hub protocol.
bool notation(std::string_view text) {
  bool accepted = hub_lines(text);
  for (const SharedRules& rules : variants()) {
    accepted |= position(*rules, text);
    accepted |= passes([&] { parse_openings(rules, text); });
    accepted |= passes([&] { parse_problems(rules, text, "file"); });
  }
  return accepted;
}

std::vector<GameRecord> legal_games(const std::string& text) {
  std::istringstream stream(text);
  PdnReader reader(stream);
  Replayer replayer(variants()[0], Replayer::kAnyGame);
  std::vector<GameRecord> games;
  while (auto record = reader.next()) {
    replayer.replay(*record);
    if (!record->fault) games.push_back(std::move(*record));
  }
  return games;
}

std::string moves_of(const RecordLine& line) {
  std::string text;
  for (const RecordItem& item : line) {
    if (item.kind != RecordItem::Kind::kComment)
      text += item.text + item.mark + moves_of(item.variation);
  }
  return text;
}

/// All but the comments, which may be laid out anew.
std::string substance_of(const std::vector<GameRecord>& games) {
  std::string text;
  for (const GameRecord& game : games) {
    for (const auto& tag : game.tags) {
      if (!tag.first.starts_with("Result")) text += tag.first + " ";
    }
    text += fmt::format("{} {}\n", moves_of(game.items), game.result());
  }
  return text;
}

bool pdn(std::string_view text) {
  if (!passes([&] { to_utf8(text, ""); })) return false;
  const std::vector<GameRecord> games = legal_games(std::string(text));
  std::string written;
  for (const GameRecord& game : games) written += to_pdn(game);
  require_stable(substance_of(games), [&] { return substance_of(legal_games(written)); });
  return !games.empty();
}

constexpr FileFormat kModelFormat{"kingmaker-model", 2};

const std::vector<std::string>& small_models() {
  static const std::vector<std::string> all{
      encode_model(untrained_model(variants()[0]->info(),
                                   {.kind = "resnet", .hidden = 1, .blocks = 1, .channels = 1}, 1)),
      encode_model(untrained_model(variants()[0]->info(),
                                   {.width = 64, .hidden = 4, .pattern_rows = 1}, 1))};
  return all;
}

bool model(std::string_view bytes) {
  return passes([&] {
    const Model loaded = decode_model(bytes);
    const SharedRules rules = make_rules(loaded.game, loaded.rules);
    require_fit(loaded, rules->info());
    if (!loaded.architecture.residual())
      make_policy_player(native_network(loaded)())->think(*rules->start(), {});
  });
}

/// No changed file passes its checksum, so lines of KEY=VALUE are also put into a whole one.
bool metadata(std::string_view text) {
  if (!text.starts_with('m') && !text.starts_with('r')) return false;
  TensorFile file = decode_safetensors(small_models()[text[0] == 'm' ? 1 : 0], kModelFormat);
  for (const std::string_view line : split(text, '\n')) {
    if (const size_t equals = line.find('='); equals != std::string_view::npos)
      file.metadata[std::string(line.substr(0, equals))] = line.substr(equals + 1);
  }
  return model(encode_safetensors(file, kModelFormat));
}

Samples one_sample() {
  Query query;
  variants()[0]->start()->describe(query);
  Samples samples;
  samples.add(variants()[0]->info().encoding, query, std::vector<float>(query.moves.size(), 0.1F));
  return samples;
}

/// Models and samples.
bool stored(std::string_view bytes) {
  const GameInfo& game = variants()[0]->info();
  std::vector<uint16_t> words(bytes.size() / 2);
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), 2 * words.size());
  const bool samples = passes([&] {
    const Samples read(words, game.encoding);
    Batch batch;
    for (int index = 0; index < read.size(); ++index)
      unpack(game.encoding, std::array{read.at(index)}, batch);
  });
  return samples || model(bytes) || metadata(bytes) || passes([&] { decode_shard(bytes, game); });
}

/// The numbers of a book's tree, in a game whose positions repeat.
bool book(std::string_view tree) {
  static const TemporaryFolder folder;
  const Path path = folder.path() / "a.book";
  const SharedRules& rules = variants()[2];
  std::ofstream(path) << R"({"format":"kingmaker-book","version":1,"player":"a","nodes":1,)"
                      << R"("learned":true,"game":")" << rules->info().label() << R"(","tree":[)"
                      << tree << "]}";
  const auto saved_again = [&] {
    const Book loaded = Book::load(rules, path);
    for (int index = 0; index < std::ssize(loaded.positions()); ++index)
      loaded.sound_lines(*loaded.board(index));
    loaded.save(path);
    return read_file(path, 1 << 20);
  };
  return passes([&] { require_stable(saved_again(), saved_again); });
}

std::string settings_text(std::string_view toml) {
  Settings settings;
  apply_assignments(parse_config(toml, "config"), settings);
  const GameInfo game = make_rules(settings.game, settings.rules)->info();
  std::tie(settings.game, settings.rules) = std::tie(game.name, game.options);
  return config_text(settings, /*comments=*/false);
}

/// A config that an arm names would be read from the disk.
std::string experiment_text(std::string_view toml) {
  Assignments said = parse_config_with_lists(toml, "experiment");
  std::erase_if(
      said, [](const Assignment& each) { return each.key.find("config") != std::string::npos; });
  return design_text(make_design(said, "/", {}, {}));
}

/// Configs, experiments, options and durations, and the games that are posted to the server.
bool requests(std::string_view text) {
  const bool config = passes([&] {
    const std::string written = settings_text(text);
    require_stable(written, [&] { return settings_text(written); });
  });
  const bool posted = passes([&] {
    const Json body = web::Request{text, {}}.json();
    const web::PostedGame game(web::Fields(body, "the body", web::PostedGame::keys()));
    to_pdn(game.record(std::vector<std::string>(game.rules()->info().seats(), "x")));
  });
  return config || posted || passes([&] { experiment_text(text); }) ||
         passes([&] { parse_duration(text); }) || passes([&] { parse_options(text); });
}

std::vector<Parser> make_parsers() {
  const Samples sample = one_sample();
  const std::string words(reinterpret_cast<const char*>(sample.words().data()),
                          2 * sample.words().size());
  return {
      {"notation",
       notation,
       {"W:WK19,21-23:B12,K28:H12.", "B:W18,27:B5,9,10 1. 9-14 {a trade} 18x9 # x\n11-15,22-18",
        "S:4,4,4,4,4,4,0:4,4,4,4,4,4,0 S3 1", variants()[2]->start()->fen() + " d1-e5",
        "W:WK47,50:B14,18,19,29,31,42,K1:H2:C1,0,0,0,0", "W:Wb6,Ka1:Bc7,f6,a7 b:g5",
        variants()[3]->start()->fen(), "set,fen,value,best\na,\"W:W21,22:B1\",win,21-17 22-18",
        R"(hub
           init
           set-param name=variant value=english
           new-game
           pos pos=Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww moves="11-15 22-18 15x22x18"
           level time=5 inc=1 moves=9 depth=2 nodes=9
           go ponder
           ponder-hit
           ping
           stop)"}},
      {"pdn",
       pdn,
       {R"(% prose
           [Event "a \"b\""] [GameType "21"]
           1. 11-15! {c} 22-18 $2 (1... 23-19 2. 8-11) 2. 15x22 25x18 1/2-1/2)",
        "[FEN \"W:W18:B6,14,K3\"]\n1... 18x2 /FEN \"B:W21:B1\"/ 2. 1-5 0-1",
        "[GameType \"20,W,10,10,N2,0\"]\n1. 32-28 19-23 2. 28x19 2-0",
        "[GameType \"25\"]\n1. cd4 f6-e5 2. d4:f6 *",
        "[GameType \"23,W,8,8,A0,0\"]\n[FEN \"W:WKa1:Bc3,f4\"]\n1. a1xg3 1-0",
        "[Game \"kalah\"]\n[Rules \"stones=5\"]\n1. S2 S1 N3 *",
        "[Game \"chinese-checkers\"]\n[Rules \"players=3\"]\n1. d1-e5 0-1-0",
        std::string("\xff\xfe"
                    "1\0.\0 \0"
                    "9\0-\0"
                    "1\0"
                    "3\0",
                    16)}},
      {"stored",
       stored,
       {small_models()[0], encode_shard("checkers", {&sample, &sample}), words,
        "m\ngame=checkers\nrules=\nwidth=64\nhidden=4\nseats=2\nfeatures=128\npolicy_factors=1",
        "r\narchitecture=resnet\nblocks=1\nchannels=1\nrows=8\nseconds=1.5\nsteps=3",
        "r\nfeature_cells=" +
            decode_safetensors(small_models()[0], kModelFormat).entry("feature_cells")}},
      {"book",
       book,
       {"0,4,-12,80,90", "2,0,1,3,0,1,29990,200,0,2,5,60,70,1,0,0,-5,10,20,8,3,100,100"}},
      {"requests",
       requests,
       {config_text({}, /*comments=*/false),
        "game = 'kalah' # c\nrules.stones = 5\nrun = {time = \"1h30m\", seed = 1_000}",
        R"({"fen": "B:W18,27:B5,9,10", "play_on": true, "table": {"move_seconds": 5, "referee": true,
            "timeout_loses_turn": true, "touch_move": "lose", "game_seconds": 60, "increment": 1},
            "actions": [{"touch": "10"}, "10-14", {"timeout": true}, {"set_up": "B:W21:B1"},
            {"move": "1-5", "seconds": 2, "mark": "!", "comment": "}"}, {"resign": 1}]})",
        R"({"game": "kalah", "rules": {"stones": 3}, "actions": ["S1", {"draw": true}]})",
        R"(experiment.seeds = 3
           vary.learner.rate = [1, 2e-3]
           [[arm]]
           [[arm]]
           name = 'b'
           program = 'c')",
        "1m30.5s", "stones=5,capture=standard"}}};
}

}  // namespace

const std::vector<Parser>& parsers() {
  static const std::vector<Parser> all = make_parsers();
  return all;
}

}  // namespace kingmaker
