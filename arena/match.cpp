#include "arena/match.hpp"

#include <cmath>
#include <map>
#include <mutex>
#include <unordered_set>

#include "engine/random.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"
#include "io/threads.hpp"
#include "players/relay.hpp"

namespace kingmaker {
namespace {

using Players = std::vector<std::unique_ptr<Player>>;

/// What the players of one game have thought so far.
struct Opinions {
  std::array<std::optional<Value>, kMaxSeats> latest{};
  Adjudicator adjudicator{};
};

/// The rolls of the games of one set. They are dealt by turn, so that the games have the same luck
/// for as long as possible, even where one player takes more rolls in a turn than the other.
class Dice {
 public:
  explicit Dice(uint64_t seed) : seed_(seed) {}

  int roll(const Board& board) {
    if (std::exchange(seat_, board.mover()) != board.mover())
      random_ = Random(substream(seed_, turns_++));
    return board.random_move(random_);
  }

 private:
  uint64_t seed_;
  uint64_t turns_ = 0;
  int seat_ = -1;
  Random random_;
};

/// A clock would run on while its player waited in a relay.
int games_at_once(const std::vector<Entrant>& entrants, const TableRules& table) {
  int most = 1;
  for (const Entrant& entrant : entrants) most = std::max(most, entrant.games_at_once);
  return table.move_seconds > 0 || table.game_seconds > 0 ? 1 : most;
}

class Match {
 public:
  Match(const SharedRules& rules, const std::vector<Entrant>& entrants,
        std::span<const Opening> openings, const MatchOptions& options)
      : rules_(rules),
        entrants_(entrants),
        openings_(openings),
        options_(options),
        seats_(rules->info().seats()) {
    if (std::ssize(entrants) != seats_) {
      throw UsageError("{} has {} seats, not {}", rules->info().label(), seats_, entrants.size());
    }
    result_.entrants.resize(seats_);
  }

  /// One thread's share: sets are taken in order, so a match that ends early has played the first.
  void work() {
    Players players;
    try {
      for (size_t set = next_set_++; set < openings_.size() && !enough_ && !stopped();
           set = next_set_++) {
        while (std::ssize(players) < seats_) players.push_back(entrants_[players.size()].make());
        play_set(set, players);
      }
    } catch (...) {
      enough_ = true;
      throw;
    }
  }

  /// With the sets in the order of their openings, whichever thread finished first.
  MatchResult result() {
    result_.sets.clear();
    for (const auto& entry : sets_) result_.sets.push_back(entry.second);
    return result_;
  }

 private:
  bool stopped() const { return options_.stop != nullptr && *options_.stop; }
  int entrant_at(int seat, int rotation) const { return (seat + seats_ - rotation) % seats_; }

  void play_set(size_t set, Players& players) {
    int points = 0;  // a win is worth one for each seat, so that a draw's share is whole
    for (int rotation = 0; rotation < seats_; ++rotation) {
      const uint64_t number = set * seats_ + rotation;
      for (int index = 0; index < seats_; ++index) {
        players[index]->new_game(substream(substream(options_.seed, number), index));
      }
      LiveGame table(rules_, openings_[set], options_.table);
      std::vector<EntrantTally> tallies(seats_);
      Opinions opinions;
      Dice dice(substream(substream(~options_.seed, set), openings_[set].dice));
      while (!table.outcome().finished()) {
        if (stopped()) return;
        if (table.board().by_chance()) {
          table.play(dice.roll(table.board()), 0);
          continue;
        }
        const int index = entrant_at(table.board().mover(), rotation);
        take_turn(table, *players[index], entrants_[index], tallies[index], opinions);
      }
      count_game(table, tallies, number, rotation);
      points +=
          table.outcome().won_by(rotation) ? seats_ : static_cast<int>(table.outcome().drawn());
    }
    const std::scoped_lock lock(mutex_);
    result_.sets.push_back(sets_[set] = static_cast<double>(points) / (seats_ * seats_));
    if (options_.enough && options_.enough(result_)) enough_ = true;
  }

  void take_turn(LiveGame& table, Player& player, const Entrant& entrant, EntrantTally& tally,
                 Opinions& opinions) {
    const int seat = table.board().mover();
    Limits limits = table.limits_for(entrant.limits);
    limits.stop = options_.stop;
    const auto forfeit = [&](const std::string& why) {
      table.concede(seat, why);
      ++tally.forfeits;
      const std::scoped_lock lock(mutex_);
      if (options_.on_forfeit)
        options_.on_forfeit(fmt::format("{} forfeits a game: {}", entrant.name, why));
    };
    try {
      const Stopwatch clock;
      const Thought thought = player.think(table.board(), limits);
      const double seconds = clock.seconds();
      if (stopped()) return;  // the search was cut short, so its move is no fair sample
      if (seconds > table.allowance().value_or(seconds)) return forfeit("out of time");
      if (table.board().move_count() > 1) {
        ++tally.moves;
        tally.seconds += seconds;
        tally.nodes += thought.nodes;
      }
      play_move(table, thought, seconds, opinions);
    } catch (const Forfeit& why) {
      if (!stopped()) forfeit(why.what());
    }
  }

  void play_move(LiveGame& table, const Thought& thought, double seconds,
                 Opinions& opinions) const {
    const int seat = table.board().mover();
    if (thought.value) opinions.latest[seat] = thought.value;
    const bool offered = options_.table.draw_offers && offers_draw(thought, table.board());
    const bool level =
        options_.table.adjudicate && opinions.adjudicator.draws(thought, table.board());
    const std::optional<int> loser =
        options_.table.resign ? opinions.adjudicator.loser(thought, table.board()) : std::nullopt;
    table.play(thought.move, seconds);
    if (options_.record_scores && thought.scored())
      table.comment(fmt::format("{:+}/{}", thought.score, thought.depth));
    if (table.outcome().finished()) return;
    if (level) return table.agree_draw("adjudicated");
    if (loser) return table.concede(*loser, "resigned");
    if (!offered) return;
    if (const auto& other = opinions.latest[1 - seat]; other && accepts_draw(*other, 1 - seat))
      table.agree_draw();
  }

  void count_game(const LiveGame& table, const std::vector<EntrantTally>& tallies, uint64_t number,
                  int rotation) {
    uint64_t fingerprint = table.board().rewound()->key();
    for (const int move : table.board().history()) fingerprint = substream(fingerprint, move);
    const std::scoped_lock lock(mutex_);
    fingerprints_.insert(fingerprint);
    result_.distinct_games = static_cast<int>(fingerprints_.size());
    ++result_.games;
    result_.draws += table.outcome().drawn() ? 1 : 0;
    if (table.outcome().decisive()) ++result_.seat_wins[table.outcome().winner()];
    result_.plies += table.board().plies();
    result_.capped += table.board().outcome().finished() && table.board().capped() ? 1 : 0;
    std::vector<std::string> names;
    for (int seat = 0; seat < seats_; ++seat) {
      const int index = entrant_at(seat, rotation);
      EntrantTally& total = result_.entrants[index];
      total.wins += table.outcome().won_by(seat) ? 1 : 0;
      total += tallies[index];
      names.push_back(entrants_[index].name);
    }
    if (!options_.on_game) return;
    GameRecord record = table.record(names);
    for (int seat = 0; seat < seats_; ++seat) {
      const int pieces = entrants_[entrant_at(seat, rotation)].table_pieces;
      if (pieces > 0)
        record.set_tag(rules_->info().seat_names[seat] + "Tablebase", std::to_string(pieces));
    }
    record.set_tag("Round", std::to_string(number + 1));
    options_.on_game(result_, record);
  }

  const SharedRules& rules_;
  const std::vector<Entrant>& entrants_;
  std::span<const Opening> openings_;
  const MatchOptions& options_;
  int seats_;
  std::atomic<size_t> next_set_ = 0;
  std::atomic<bool> enough_ = false;

  std::mutex mutex_;
  MatchResult result_;
  std::map<size_t, double> sets_;
  std::unordered_set<uint64_t> fingerprints_;
};

}  // namespace

void MatchResult::add(const MatchResult& more) {
  entrants.resize(more.entrants.size());
  for (size_t index = 0; index < entrants.size(); ++index) entrants[index] += more.entrants[index];
  games += more.games;
  draws += more.draws;
  for (int seat = 0; seat < kMaxSeats; ++seat) seat_wins[seat] += more.seat_wins[seat];
  plies += more.plies;
  capped += more.capped;
  distinct_games += more.distinct_games;
  sets.insert(sets.end(), more.sets.begin(), more.sets.end());
}

MatchResult play_match(const SharedRules& rules, const std::vector<Entrant>& entrants,
                       std::span<const Opening> openings, const MatchOptions& options) {
  Match match(rules, entrants, openings, options);
  const int at_once = games_at_once(entrants, options.table);
  if (at_once > 1) {
    run_in_relay(std::min(at_once, static_cast<int>(openings.size())), nullptr,
                 [&](const std::atomic<bool>&) { match.work(); });
    return match.result();
  }
  parallel_for(available_threads(), [&](size_t) { match.work(); });
  return match.result();
}

Sprt Sprt::parse(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  const auto low = to_real(parts.front());
  const auto high = to_real(parts.back());
  if (parts.size() != 2 || !low || !high || *low >= *high || *low < -1000 || *high > 1000) {
    throw UsageError("--sprt takes two rising Elo differences, such as 0,10, not '{}'",
                     excerpt(text));
  }
  return {*low, *high};
}

bool Sprt::decided_by(const MatchResult& result) {
  constexpr size_t kLeastPairs = 10;  // the ratio estimates the variance from the pairs
  if (verdict != "undecided") return true;
  ratio = log_likelihood_ratio(count_pairs(result.sets), elo0, elo1);
  if (result.sets.size() >= kLeastPairs && std::abs(ratio) >= kSprtBound)
    verdict = ratio > 0 ? "H1" : "H0";
  return verdict != "undecided";
}

}  // namespace kingmaker
