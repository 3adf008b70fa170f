#include "arena/balance.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <cmath>
#include <mutex>
#include <numeric>
#include <unordered_set>

#include "arena/reports.hpp"
#include "io/text.hpp"
#include "io/threads.hpp"
#include "stats/plot.hpp"

namespace kingmaker {
namespace {

std::vector<RuleOptions> combinations_of(const BalanceRequest& request) {
  constexpr size_t kMostVariants = 64;
  std::vector<RuleOptions> all{request.game.options};
  for (const std::string& text : request.vary) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos)
      throw UsageError(
          "--vary takes an option of the rules and its values, as in stones=4,5,6, not '{}'",
          excerpt(text));
    const std::string key(trim(std::string_view(text).substr(0, equals)));
    if (all[0].contains(key)) throw UsageError("the option '{}' is given twice", excerpt(key));
    for (const RuleOptions& earlier : std::exchange(all, {})) {
      for (const std::string_view value : split(std::string_view(text).substr(equals + 1), ',')) {
        all.emplace_back(earlier)[key] = trim(value);
        if (all.size() > kMostVariants)
          throw UsageError("--vary may make up to {} variants", kMostVariants);
      }
    }
  }
  return all;
}

/// Up to four, ending with `own`. Each has a quarter less depth, or a quarter of the nodes or time.
std::vector<std::pair<std::string, Limits>> depths_of_thought(const Limits& own) {
  if (!own.bounded()) return {{"no search", own}};
  std::vector<std::pair<std::string, Limits>> rows;
  for (int row = 1; row <= 4; ++row) {
    const int part = 1 << (2 * (4 - row));
    Limits limits{.depth = (own.depth * row + 3) / 4, .seconds = own.seconds / part};
    if (own.nodes > 0) limits.nodes = std::max(own.nodes / part, std::min<uint64_t>(own.nodes, 2));
    if (own.depth > 0) limits = {limits.depth, own.nodes, own.seconds};
    const std::string name = own.depth > 0   ? fmt::format("depth {}", limits.depth)
                             : own.nodes > 0 ? fmt::format("{} nodes", limits.nodes)
                                             : fmt::format("{:.3g} ms", 1000 * limits.seconds);
    if (rows.empty() || rows.back().first != name) rows.emplace_back(name, limits);
  }
  return rows;
}

class SelfMatch {
 public:
  SelfMatch(const BalanceRequest& request, PlayerSpec spec, SharedRules rules,
            const Notices& notices)
      : request_(&request), notices_(&notices), rules_(std::move(rules)) {
    constexpr double kUsualSeconds = 0.01;
    const GameInfo& game = rules_->info();
    if (spec.kind == PlayerKind::kHub)
      throw UsageError("an outside engine cannot be made to vary its moves by a seed");
    // Dice vary a game by themselves.
    if (!game.has_chance && !spec.given.contains("variety") &&
        std::ranges::count(spec.own_options(game), "variety") > 0)
      spec.set("variety", "40");
    entrant_ = make_entrant(for_fast_games(spec, game), rules_,
                            {.nodes = steady_limits(spec, game, kUsualSeconds).nodes}, notices);
  }

  VariantBalance measure() {
    constexpr int kLeastGames = 20;
    VariantBalance found{rules_};
    const auto start = rules_->start();
    for (const auto& [name, limits] : depths_of_thought(entrant_.limits))
      add_row(found.depths, name, *start, limits, request_->games);
    const int moves = start->move_count();
    const int each =
        std::max(request_->games / std::max(moves, 1), std::min(kLeastGames, request_->games));
    for (int move = 0; move < moves && moves > 1; ++move) {
      const auto board = start->clone();
      board->play(move);
      add_row(found.first_moves, start->move_text(move), *board, entrant_.limits, each);
    }
    return found;
  }

 private:
  using Players = std::vector<std::unique_ptr<Player>>;

  void add_row(std::vector<GameTally>& rows, const std::string& name, const Board& start,
               Limits limits, int games) {
    limits.stop = request_->stop;
    const uint64_t seed = substream(request_->seed, rows_++);
    GameTally tally{name};
    std::unordered_set<uint64_t> fingerprints;
    std::mutex mutex;
    parallel_for(games, [&](size_t game) {
      const auto board = start.clone();
      play(*board, limits, substream(seed, game));
      if (limits.stopped()) return;
      const std::scoped_lock lock(mutex);
      ++(board->outcome().drawn() ? tally.draws : tally.seat_wins[board->outcome().winner()]);
      tally.lengths.push_back(board->plies());
      fingerprints.insert(std::accumulate(board->history().begin(), board->history().end(),
                                          uint64_t{0}, substream));
      notices_->progress(
          fmt::format("{}, {}: {}/{} games", rules_->info().label(), name, tally.games(), games));
    });
    tally.distinct_games = static_cast<int>(fingerprints.size());
    std::ranges::sort(tally.lengths);  // their sums are then the same on any number of threads
    if (tally.games() > 0) rows.push_back(std::move(tally));
  }

  void play(Board& board, const Limits& limits, uint64_t seed) {
    Players& players = players_.local();
    while (std::ssize(players) < board.info().seats()) players.push_back(entrant_.make());
    for (size_t seat = 0; seat < players.size(); ++seat)
      players[seat]->new_game(substream(seed, seat));
    while (!board.outcome().finished() && !limits.stopped())
      board.play(players[board.mover()]->think(board, limits).move);
  }

  const BalanceRequest* request_;
  const Notices* notices_;
  SharedRules rules_;
  Entrant entrant_;
  tbb::enumerable_thread_specific<Players> players_;
  uint64_t rows_ = 0;
};

Json tally_json(const GameTally& tally, int seats) {
  Json json{{"games", tally.games()},
            {"seat_wins", std::vector(tally.seat_wins.begin(), tally.seat_wins.begin() + seats)},
            {"draws", tally.draws},
            {"distinct_games", tally.distinct_games}};
  put_estimate(json, "plies", tally.plies());
  put_estimate(json, "draw_share", tally.draw_share());
  for (int seat = 0; seat < seats; ++seat) {
    json["seat_shares"].push_back(tally.share(seat).mean);
    json["seat_shares_low"].push_back(tally.share(seat).low);
    json["seat_shares_high"].push_back(tally.share(seat).high);
  }
  return json;
}

}  // namespace

Estimate GameTally::plies() const {
  const auto count = static_cast<double>(games());
  const double mean = std::accumulate(lengths.begin(), lengths.end(), 0.0) / count;
  if (games() < 2) return {mean, mean, mean};
  double variance = 0;
  for (const int length : lengths) variance += (length - mean) * (length - mean) / (count - 1);
  const double margin = student_quantile(0.975, count - 1) * std::sqrt(variance / count);
  return {mean, std::max(0.0, mean - margin), mean + margin};
}

std::vector<VariantBalance> measure_balance(const BalanceRequest& request, const Notices& notices) {
  const PlayerSpec spec = PlayerSpec::parse(request.player, notices);
  // All are set up first, so that a variant that the player cannot take is refused at once.
  std::vector<std::unique_ptr<SelfMatch>> matches;
  for (const RuleOptions& options : combinations_of(request)) {
    const SharedRules rules =
        choose_rules({request.game.game, options, request.game.fallback}, {spec});
    matches.push_back(std::make_unique<SelfMatch>(request, spec, rules, notices));
  }
  std::vector<VariantBalance> variants;
  for (std::unique_ptr<SelfMatch>& match : matches) {
    VariantBalance found = std::exchange(match, nullptr)->measure();
    if (!found.depths.empty()) variants.push_back(std::move(found));
  }
  notices.progress("");
  if (variants.empty()) throw Error("it was stopped before any game had ended");
  return variants;
}

Json balance_json(const std::vector<VariantBalance>& variants) {
  Json all = Json::array();
  for (const auto& [rules, depths, first_moves] : variants) {
    const GameInfo& game = rules->info();
    Json json{{"game", game.name}, {"rules", game.options}, {"seats", game.seat_names}};
    json.update(tally_json(depths.back(), game.seats()));
    const auto put = [&](const char* key, const char* name, const std::vector<GameTally>& rows) {
      json[key] = Json::array();
      for (const GameTally& row : rows) {
        json[key].push_back({{name, row.name}});
        json[key].back().update(tally_json(row, game.seats()));
      }
    };
    put("depths", "thought", depths);
    put("first_moves", "move", first_moves);
    all.push_back(json);
  }
  Json json = all[0];
  json["variants"] = all;
  return json;
}

std::string balance_svg(const std::vector<VariantBalance>& variants) {
  const GameInfo& first = variants[0].rules->info();
  Plot plot{.title = "The balance of " + (variants.size() > 1 ? first.name : first.label()),
            .effort_label = "thought for a move",
            .value_label = "%",
            .range = {{0, 100}}};
  for (const GameTally& row : variants[0].depths)
    plot.ticks.emplace_back(1 << plot.ticks.size(), row.name);
  for (const VariantBalance& variant : variants) {
    const GameInfo& game = variant.rules->info();
    for (int seat = 0; seat <= (variants.size() > 1 ? 0 : game.seats()); ++seat) {
      Curve& curve = plot.curves.emplace_back(
          Curve{seat == game.seats() ? "Drawn" : game.seat_names[seat] + " wins", {}});
      if (variants.size() > 1) curve.name += " " + game.label();
      for (const GameTally& row : variant.depths) {
        const auto [mean, low, high] = seat == game.seats() ? row.draw_share() : row.share(seat);
        curve.points.push_back(
            {std::exp2(curve.points.size()), {100 * mean, 100 * low, 100 * high}, row.name});
      }
    }
  }
  return plot_svg(plot);
}

}  // namespace kingmaker
