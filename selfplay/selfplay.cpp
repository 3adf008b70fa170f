#include "selfplay/selfplay.hpp"

#include <utility>

#include "io/host.hpp"
#include "selfplay/round_queue.hpp"

namespace kingmaker {

void PlayedGames::add(const PlayedGames& more) {
  samples.append(more.samples);
  games += more.games;
  decisive_games += more.decisive_games;
  plies += more.plies;
  if (more.longest_game.size() > longest_game.size()) longest_game = more.longest_game;
}

void PlayedGames::add(FinishedGame game) {
  const int64_t length = std::ssize(game.moves);
  add(PlayedGames{std::move(game.samples), 1, game.decisive ? 1 : 0, length,
                  std::move(game.moves)});
}

SelfPlay::SelfPlay(SharedRules rules, const EpisodeSettings& settings, int games_in_flight,
                   int first_in_flight, GameOrder order)
    : rules_(std::move(rules)),
      rounds_(games_in_flight == 1
                  ? single_games(*rules_, settings)
                  : batched_games(*rules_, settings, games_in_flight, first_in_flight, order)) {}

SelfPlay::~SelfPlay() = default;

void SelfPlay::order(EvaluatorSource network, int games, uint64_t seed, double guidance) {
  rounds_->order({std::move(network), games, seed, guidance});
}

bool SelfPlay::work(const Enough& enough) { return rounds_->work(enough); }

bool SelfPlay::ready() const { return rounds_->ready(); }

PlayedGames SelfPlay::take() {
  PlayedGames played = rounds_->take();
  played.samples.shrink_to_fit();
  return played;
}

PlayedGames SelfPlay::play(const EvaluatorSource& network, int games, uint64_t seed,
                           const std::atomic<bool>& stop, double guidance) {
  order(network, games, seed, guidance);
  try {
    parallel_for(available_threads(), [&](size_t) { work([&] { return stop.load(); }); });
  } catch (...) {
    rounds_->drop_games();
    throw;
  }
  return take();
}

}  // namespace kingmaker
