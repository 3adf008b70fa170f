#include "arena/analysis.hpp"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_pipeline.h>

#include "arena/best_play.hpp"
#include "arena/live_game.hpp"
#include "io/host.hpp"
#include "io/text.hpp"
#include "records/pdn/game_file.hpp"
#include "records/pdn/pdn_file.hpp"
#include "records/typed_game.hpp"

namespace kingmaker {
namespace {

SharedRules rules_of_first(const GamesToAnalyse& games, const SharedRules& untagged) {
  if (!std::filesystem::is_regular_file(games.file)) return untagged;
  const auto first = PdnFile(games.file, untagged, Replayer::kAnyGame, games.encoding).next();
  return first && first->replay.rules ? first->replay.rules : untagged;
}

constexpr double kSecondsForMove = 0.01;
constexpr double kSecondsForEntry = 0.25;

int seat_named(const GameInfo& game, const std::string& name) {
  for (int seat = 0; seat < game.seats(); ++seat) {
    if (lowercase(game.seat_names[seat]) == lowercase(name)) return seat;
  }
  throw UsageError("a side of {} is {}, not '{}'", game.label(),
                   lowercase(join(game.seat_names, " or ")), excerpt(name));
}

/// A player for one game, with one copy for each thread.
class Analyst {
 public:
  Analyst(const AnalysisRequest& request, const PlayerSpec& spec, SharedRules rules,
          const Notices& notices)
      : request_(&request),
        spec_(&spec),
        rules_(std::move(rules)),
        entrant_(make_entrant(for_analysis(spec, *rules_), rules_, {}, notices)),
        network_(network_of(spec, rules_->info())),
        book_(book_of(spec, rules_)),
        seat_(request.side.empty() ? -1 : seat_named(rules_->info(), request.side)),
        players_(entrant_.make) {}

  int table_pieces() const { return entrant_.table_pieces; }
  std::string annotator() const {
    return "Kingmaker, " + entrant_.name + tables_text(table_pieces());
  }

  Limits limits_or(const Limits& fallback) const {
    Limits limits = entrant_.limits.bounded() ? entrant_.limits : fallback;
    limits.analyse = true;
    limits.stop = request_->stop;
    return limits;
  }

  Limits steady(double seconds) const {
    return limits_or(steady_limits(*spec_, rules_->info(), seconds));
  }

  PositionAnalysis examine(std::unique_ptr<Board> board, Limits limits) {
    Player& player = *players_.local();
    player.new_game(request_->seed);
    const int others = spec_->kind == PlayerKind::kHub || board->by_chance()
                           ? 0
                           : std::min(request_->lines, board->move_count()) - 1;
    if (others > 0) limits.seconds /= 2;
    PositionAnalysis found{std::move(board), table_pieces()};
    found.lines = {player.think(*found.board, limits)};
    if (others > 0 && found.lines[0].value && !limits.stopped()) {
      limits.seconds /= others;
      limits.excluded = {found.lines[0].move};
      limits.on_progress = nullptr;
      std::ranges::move(best_lines(player, *found.board, others, limits),
                        std::back_inserter(found.lines));
    }
    if (network_) found.priors = priors_of(*network_(), *found.board);
    found.book = book_;
    found.opening = opening_name(*rules_, *found.board);
    return found;
  }

  /// The same for a person who is waiting.
  PositionAnalysis examine(std::unique_ptr<Board> board, const Notices& notices) {
    Limits limits = limits_or({.seconds = 1});
    limits.on_progress = [&, at = board.get()](const Thought& thought) {
      notices.progress(
          fmt::format("depth {}: {}", thought.depth, join(at->line_texts(thought.line), " ")));
    };
    PositionAnalysis found = examine(std::move(board), limits);
    notices.progress("");
    return found;
  }

  Review review(AnalysedGame& game) {
    game.table_pieces = table_pieces();
    const MoveTree tree(rules_, game.record);
    if (!tree.line().empty()) game.opening = opening_name(*rules_, *tree.board(tree.line().back()));
    const Review review =
        annotate(game.record, rules_, *players_.local(), steady(kSecondsForMove),
                 [&](const Remark& remark) { game.remarks.push_back(remark); },
                 {book_.get(), request_->all_figures,
                  entrant_.limits.bounded() ? 1 : AnnotationStyle::kUsualSecondLook});
    game.deciding = deciding_moves(game.remarks, seat_);
    return review;
  }

  /// A game without moves gains none, since they would pass for its author's.
  void comment_on_position(AnalysedGame& game) {
    game.table_pieces = table_pieces();
    auto board = rules_->board(game.record.tag("FEN"));
    std::string text = "The game is over: " + result_text(board->outcome(), rules_->info());
    if (!board->outcome().finished()) {
      const PositionAnalysis& found =
          game.position.emplace(examine(std::move(board), steady(kSecondsForEntry)));
      const std::string verdict = opinion_text(found.lines[0], *found.board);
      text = fmt::format("{}{}Best: {}", verdict, verdict.empty() ? "" : ". ",
                         line_text(found.lines[0], *found.board));
      if (found.board->by_chance()) text = verdict;
    }
    game.record.items.push_back({RecordItem::Kind::kComment, text});
  }

 private:
  const AnalysisRequest* request_;
  const PlayerSpec* spec_;
  SharedRules rules_;
  Entrant entrant_;
  EvaluatorSource network_;
  SharedBook book_;
  int seat_;
  tbb::enumerable_thread_specific<std::unique_ptr<Player>> players_;
};

bool has_turns(const GameRecord& record) {
  return std::ranges::any_of(record.items, &RecordItem::is_turn);
}

/// Passes over the games before it, and their warnings.
std::optional<ReplayedGame> numbered_game(PdnFile& file, const GamesToAnalyse& games,
                                          const Notices& notices) {
  for (int64_t number = 1;; ++number) {
    auto game = file.next(number == games.only ? notices : Notices());
    if (!game) {
      throw Error("{} has {} games, so there is no game {}", games.file.string(), number - 1,
                  games.only);
    }
    if (number == games.only) return game;
  }
}

}  // namespace

std::vector<std::string> review_text(const AnalysedGame& game) {
  const std::vector<std::string>& seats = game.rules->info().seat_names;
  std::vector<std::string> lines;
  if (!game.opening.empty()) lines.push_back(fmt::format("The opening is the {}.", game.opening));
  for (const Remark& remark : game.remarks) {
    if (remark.book.empty()) continue;
    lines.push_back(fmt::format("{} left the book with {}; it has {}.", seats[remark.seat],
                                remark.label, join(remark.book, " or ")));
  }
  for (const Remark& remark : game.deciding) {
    lines.push_back(fmt::format("{}'s {}{} should have been {}.", seats[remark.seat], remark.label,
                                remark.mark, remark.best));
    lines.push_back("  " + remark.reason);
  }
  if (game.deciding.empty() && !game.remarks.empty()) lines.emplace_back("No mistake was found.");
  return lines;
}

std::string line_text(const Thought& thought, const Board& board) {
  constexpr size_t kMostPlies = 12;
  std::vector<std::string> moves = board.line_texts(thought.line);
  moves.resize(std::min(moves.size(), kMostPlies));
  return join(moves, " ");
}

std::string tables_text(int pieces) {
  return pieces > 0 ? fmt::format(", with the {}-piece endgame tables", pieces) : "";
}

std::string opinion_text(const Thought& thought, const Board& board) {
  const GameInfo& game = board.info();
  const std::optional<BestPlay> verdict = best_play(thought, board);
  if (!verdict) return "";
  return verdict_text(*verdict, game) +
         (verdict->proven ? "" : ". " + chances_text(verdict->quick, game));
}

PositionAnalysis analyse_position(const AnalysisRequest& request, std::string_view fen,
                                  const Notices& notices) {
  const PlayerSpec spec = PlayerSpec::parse(request.player, notices);
  const SharedRules rules = choose_rules(request.game, {spec});
  auto board = rules->board(fen);
  if (board->outcome().finished())
    throw Error("the game is over in this position: {}",
                result_text(board->outcome(), rules->info()));
  return Analyst(request, spec, rules, notices).examine(std::move(board), notices);
}

AnalysedGame analyse_moves(const AnalysisRequest& request, std::string_view fen,
                           std::string_view moves, const Notices& notices) {
  const PlayerSpec spec = PlayerSpec::parse(request.player, notices);
  const SharedRules rules = choose_rules(request.game, {spec});
  auto board = rules->board(fen);
  play_typed_game(moves, *board);
  AnalysedGame game{rules,
                    LiveGame(rules, Opening{std::string(fen), board->history()}, {}).record()};
  Analyst analyst(request, spec, rules, notices);
  analyst.review(game);
  if (!board->outcome().finished()) game.position = analyst.examine(std::move(board), notices);
  return game;
}

GamesAnalysis analyse_games(const AnalysisRequest& request, const GamesToAnalyse& games,
                            const Notices& notices) {
  struct Job {
    AnalysedGame game{};
    Analyst* analyst = nullptr;
    Review review{};
    bool finished = false;
  };
  const auto stopped = [&] { return request.stop != nullptr && *request.stop; };
  const PlayerSpec spec = PlayerSpec::parse(request.player, notices);
  const SharedRules untagged = choose_rules(request.game, {spec});
  const SharedRules rules =
      spec.model || request.game.game ? untagged : rules_of_first(games, untagged);
  std::map<std::string, Analyst> by_game;
  const auto analyst_of = [&](const SharedRules& game) {
    return &by_game.try_emplace(game->info().label(), request, spec, game, notices).first->second;
  };
  analyst_of(rules);  // a player that is unfit is refused before any file is touched
  if (same_file(games.file, games.out)) throw UsageError("--out must not be the file that is read");
  PdnFile file(games.file, untagged, spec.model ? Replayer::kOnlyTheseRules : Replayer::kAnyGame,
               games.encoding);
  std::optional<GameFile> out;
  if (!games.out.empty()) out.emplace(games.out);
  GamesAnalysis tally;
  int64_t left = games.only > 0 ? 1 : games.most;

  const auto read = [&](tbb::flow_control& flow) {
    std::optional<ReplayedGame> game;
    if (left-- > 0 && !stopped())
      game = games.only > 0 ? numbered_game(file, games, notices) : file.next(notices);
    if (!game) flow.stop();
    Job job = game ? Job{{game->replay.rules, std::move(game->record)}} : Job{};
    try {
      if (game && file.reader().decoder().lossy())
        file.reader().decoder().require_whole(to_pdn(job.game.record));
      if (game && !job.game.record.fault) job.analyst = analyst_of(job.game.rules);
    } catch (const Error& error) {
      job.game.record.fault = Fault{job.game.record.line, error.what()};
    }
    return job;
  };
  const auto review = [&](Job job) {
    if (job.analyst != nullptr && has_turns(job.game.record)) {
      job.review = job.analyst->review(job.game);
    } else if (job.analyst != nullptr) {
      job.analyst->comment_on_position(job.game);
    }
    job.finished = !stopped();
    return job;
  };
  const auto write = [&](Job job) {
    GameRecord& record = job.game.record;
    if (!job.finished) return;
    if (record.fault) {
      ++tally.bad_games;
      return games.on_bad_game(describe_fault(record));
    }
    ++tally.games;
    tally.positions += has_turns(record) ? 0 : 1;
    tally.review += job.review;
    if (record.tag("Annotator").empty()) record.set_tag("Annotator", job.analyst->annotator());
    if (out) out->add(record);
    games.on_game(job.game);
  };
  using Mode = tbb::filter_mode;
  tbb::parallel_pipeline(4 * static_cast<size_t>(available_threads()),
                         tbb::make_filter<void, Job>(Mode::serial_in_order, read) &
                             tbb::make_filter<Job, Job>(Mode::parallel, review) &
                             tbb::make_filter<Job, void>(Mode::serial_in_order, write));
  if (tally.games == 0 && games.only == 0 && !stopped())
    throw Error("{} holds no legal games of {}", games.file.string(), rules->info().label());
  return tally;
}

}  // namespace kingmaker
