#include <random>

#include "arena/annotation.hpp"
#include "arena/best_play.hpp"
#include "arena/reports.hpp"
#include "io/stopwatch.hpp"
#include "players/entrant.hpp"
#include "players/levels.hpp"
#include "players/tables.hpp"
#include "web/api/posted_game.hpp"
#include "web/api/routes.hpp"

namespace kingmaker::web {
namespace {

constexpr int kMaxLines = 5;
constexpr double kLeastSeconds = 0.001;

[[noreturn]] void refuse_without_tables() {
  throw Refusal(kBusy, "the endgame tables are being made ready");
}

/// What every search asks for: a game, a player and a time.
struct Question {
  std::shared_ptr<const PostedGame> game;
  PlayerSpec spec;
  Entrant entrant;
  double seconds;
  uint64_t seed;
  /// Of the largest tables that can be asked now.
  int table_pieces = built_table_pieces(*game->rules());

  /// Without a level it is for study, where a network has the largest tables that there are.
  Question(const Library& library, const Fields& request, double default_seconds,
           const Level* level = nullptr)
      : game(std::make_shared<const PostedGame>(request)),
        spec(library.player(request.text("player", "shipped"))),
        seconds(request.number("seconds", default_seconds, kLeastSeconds, kMaxThinkSeconds)),
        seed(request.integer("seed", std::random_device()(), 0, UINT32_MAX)) {
    if (level != nullptr && !level->tables) spec.table_pieces = 0;
    spec.level = level;
    spec = level != nullptr ? against_person(spec, game->rules()->info())
                            : for_analysis(spec, *game->rules());
    if (table_pieces > 0 && spec.table_pieces != 0 && !library.has_tables(*game->rules())) {
      if (pieces_on(game->board()) <= table_pieces) refuse_without_tables();
      spec.table_pieces = table_pieces = 0;
    }
    entrant = make_entrant(spec, game->rules(), {}, library.notices());
  }

  static std::vector<std::string> keys(std::vector<std::string> more = {}) {
    more.insert(more.end(), {"player", "seconds", "seed"});
    return PostedGame::keys(more);
  }

  void require_open() const {
    if (!game->open()) throw Error("the game is over");
  }

  std::unique_ptr<Player> player() const {
    auto made = entrant.make();
    made->new_game(seed);
    return made;
  }
};

Json thought_json(const Board& board, const Thought& thought) {
  const std::optional<BestPlay> verdict = best_play(thought, board);
  Json json = move_json(board, thought.move);
  json.update({{"line", board.line_texts(thought.line)},
               {"value", thought.value ? value_json(*thought.value, board.info()) : Json()},
               {"depth", thought.depth},
               {"nodes", thought.nodes},
               {"from_book", thought.from_book},
               {"best_play", verdict ? value_json(verdict->chances, board.info()) : Json()}});
  json.update(verdict_json(verdict, board.mover()));
  return json;
}

Json priors_json(const PlayerSpec& spec, const Board& board) {
  Json priors = Json::array();
  for (int move = 0; const float prior : priors_of(spec, board)) {
    priors.push_back(move_json(board, move++));
    priors.back()["prior"] = prior;
  }
  return priors;
}

/// What the largest tables say, whoever searches.
Json tablebase_json(const PostedGame& game, TableCache& tables, int pieces) {
  const Verdict known =
      pieces > 0 ? tables.open(*game.rules(), pieces)->verdict(game.board()) : Verdict{};
  if (!known.outcome.finished()) return nullptr;
  return {{"winner", known.outcome.decisive() ? Json(known.outcome.winner()) : Json()},
          {"plies", known.plies}};
}

}  // namespace

Job choose_move(const Library& library, const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", Question::keys({"level"}));
  const Question question(library, fields, 1, &level_named(fields.text("level", "full")));
  question.require_open();
  return [=](const Report& report, const std::atomic<bool>& stop) {
    const LiveGame& table = *question.game;
    const auto player = question.player();
    Limits limits = question.entrant.limits;
    for (int move = 0; move < table.board().move_count(); ++move) {
      if (!table.moves_touched_piece(move)) limits.excluded.push_back(move);
    }
    limits.seconds = question.seconds;
    limits.stop = &stop;
    const Stopwatch clock;
    Json json = thought_json(table.board(), player->think(table.board(), table.limits_for(limits)));
    json["seconds"] = clock.seconds();
    report(json);
  };
}

Job answer_draw_offer(const Library& library, const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", Question::keys({"seat"}));
  const Question question(library, fields, 0.3, &levels().back());
  question.require_open();
  const Board& board = question.game->board();
  if (board.info().seats() > 2) throw Error("agreeing a draw needs two seats");
  const auto seat = static_cast<int>(fields.integer("seat", 1 - board.mover(), 0, 1));
  return [=](const Report& report, const std::atomic<bool>& stop) {
    const Limits limits{.seconds = question.seconds, .stop = &stop, .analyse = true};
    const auto opinion = question.player()->think(question.game->board(), limits).value;
    report({{"accepts", opinion && accepts_draw(*opinion, seat)}});
  };
}

Job analyse_position(const Library& library, const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", Question::keys({"lines"}));
  const Question question(library, fields, 1);
  question.require_open();
  const int count = std::min(static_cast<int>(fields.integer("lines", 3, 1, kMaxLines)),
                             question.game->board().move_count());
  return [=](const Report& report, const std::atomic<bool>& stop) {
    constexpr double kFirstRoundSeconds = 0.03;
    const Board& board = question.game->board();
    const auto player = question.player();
    const int pieces = question.table_pieces;
    Json json{{"book", book_json(book_of(question.spec, question.game->rules()), board)},
              {"priors", priors_json(question.spec, board)},
              {"tablebase", tablebase_json(*question.game, *question.spec.tables, pieces)},
              {"table_pieces", pieces}};
    // Each round takes twice as long as the last, and together they take the time that was asked.
    double round = question.seconds / 2;
    while (round > kFirstRoundSeconds) round /= 2;
    for (; round < question.seconds && !stop; round *= 2) {
      const Limits limits{.seconds = round / count, .stop = &stop, .analyse = true};
      json["lines"] = Json::array();
      for (const Thought& thought : best_lines(*player, board, count, limits))
        json["lines"].push_back(thought_json(board, thought));
      report(json);
    }
  };
}

Job review_game(const Library& library, const Request& request) {
  const Json body = request.json();
  const Question question(library, Fields(body, "the request", Question::keys()), 5);
  // A game is to get the same marks every time.
  if (question.table_pieces < usual_table_pieces(*question.game->rules())) refuse_without_tables();
  return [=](const Report& report, const std::atomic<bool>& stop) {
    const PostedGame& game = *question.game;
    const GameInfo& info = game.rules()->info();
    GameRecord record = game.record();
    const auto positions = static_cast<double>(game.turns() + 1);
    Limits limits = steady_limits(question.spec, info, question.seconds / positions);
    limits.stop = &stop;
    const SharedBook book = book_of(question.spec, game.rules());
    const auto tell = [&](const Remark& remark) {
      report({{"turn", remark.turn},
              {"before", value_json(remark.before, info)},
              {"after", value_json(remark.after, info)},
              {"mark", remark.mark},
              {"best", remark.best},
              {"seat", remark.seat},
              {"label", remark.label},
              {"reason", remark.reason},
              {"cost", remark.cost},
              {"book", remark.book},
              {"table_pieces", question.entrant.table_pieces}});
    };
    annotate(record, game.rules(), *question.player(), limits, tell,
             {.book = book.get(), .second_look = AnnotationStyle::kUsualSecondLook});
  };
}

}  // namespace kingmaker::web
