#include "selfplay/selfplay.hpp"

#include <tbb/task_arena.h>

#include <numeric>

#include "arena/openings.hpp"
#include "tests/support/fixtures.hpp"

namespace kingmaker {
namespace {

const std::atomic<bool> kNever = false;

const EpisodeSettings kWholeGames{.settled_chance = 2};

PlayedGames play(const SharedRules& rules, const EpisodeSettings& settings, int games,
                 uint64_t seed = 1) {
  return SelfPlay(rules, settings, 1).play(blank_network, games, seed, kNever);
}

Batch batch_of(const Encoding& encoding, const Samples& samples) {
  std::vector<const uint16_t*> all(samples.size());
  for (int sample = 0; sample < samples.size(); ++sample) all[sample] = samples.at(sample);
  Batch batch;
  unpack(encoding, all, batch);
  return batch;
}

TEST(SelfPlay, TheGamesDependOnTheSeedAndNotOnTheThreads) {
  const auto words_with = [](int threads, uint64_t seed) {
    return tbb::task_arena(threads).execute(
        [&] { return play(make_rules("checkers"), kWholeGames, 12, seed).samples.words(); });
  };
  EXPECT_TRUE(words_with(1, 1) == words_with(2, 1));
  EXPECT_FALSE(words_with(1, 1) == words_with(1, 2));
}

TEST(SelfPlay, TargetsAreDistributionsInEveryVariant) {
  for (const SharedRules& rules : all_variants()) {
    const Encoding& encoding = rules->info().encoding;
    const Batch batch = batch_of(
        encoding,
        Samples(play(rules, {.settled_chance = 2, .max_moves = 20}, 2).samples.words(), encoding));
    ASSERT_GT(batch.rows, 0);
    const auto row_sum = [](const std::vector<float>& values, ptrdiff_t row, int length) {
      return std::accumulate(values.begin() + row * length, values.begin() + (row + 1) * length,
                             0.0);
    };
    for (int row = 0; row < batch.rows; ++row) {
      EXPECT_NEAR(row_sum(batch.value_targets, row, encoding.outcomes()), 1, 1e-3);
      EXPECT_NEAR(row_sum(batch.policy_targets, row, batch.moves_per_row), 1, 2e-3);
    }
  }
}

TEST(SelfPlay, WithLambdaOneEachTargetIsTheResultForItsOwnMover) {
  const SharedRules rules = make_rules("kalah");
  Episode episode(*rules,
                  {.opening_plies = 0, .random_move_rate = 0, .td_lambda = 1, .settled_chance = 2});
  for (uint64_t seed = 0; seed < 20; ++seed) {
    Query query;
    for (episode.start(seed); episode.advance(query);) BlankEvaluator().evaluate({&query, 1});
    const FinishedGame game = episode.finish();
    const auto board = rules->start();
    std::vector<int> movers;
    for (const int move : game.moves) {
      if (board->move_count() > 1) movers.push_back(board->mover());
      board->play(move);
    }
    const Outcome result =
        board->outcome().finished() ? board->outcome() : board->verdict().outcome;
    const Batch batch = batch_of(rules->info().encoding, game.samples);
    ASSERT_EQ(batch.rows, movers.size());
    for (size_t row = 0; row < movers.size(); ++row)
      EXPECT_FLOAT_EQ(batch.value_targets[3 * row], result.won_by(movers[row]) ? 1 : 0);
  }
}

TEST(SelfPlay, AGameThatIsCutShortIsNotLearnedAsADraw) {
  const SharedRules rules = make_rules("checkers");
  Episode episode(*rules, {.opening_plies = 0,
                           .random_move_rate = 0,
                           .td_lambda = 1,
                           .settled_chance = 2,
                           .max_moves = 3});
  Query query;
  for (episode.start(1); episode.advance(query);) {
    BlankEvaluator().evaluate({&query, 1});
    query.value = Value::of(Outcome::win_for(query.mover));  // Black, as the mover counts the seats
  }
  const Batch batch = batch_of(rules->info().encoding, episode.finish().samples);
  EXPECT_FLOAT_EQ(batch.value_targets.at(0), 1);
  EXPECT_FLOAT_EQ(batch.value_targets.at(2), 0);
}

TEST(SelfPlay, MostGamesStopOnceTheirResultSeemsSettled) {
  // The blank network is sure of a draw from the first move.
  const auto positions = [](double chance) {
    return play(make_rules("kalah"), {.settled_chance = chance}, 200).samples.size();
  };
  EXPECT_THAT(positions(0.9), testing::AllOf(testing::Gt(300), testing::Lt(positions(2) / 4)));
}

TEST(SelfPlay, GuidanceLetsAnIgnorantNetworkMakeProgressAtChineseCheckers) {
  const SharedRules rules = make_rules("chinese-checkers");
  const auto progress = [&](double guidance) {
    Episode episode(*rules, {.opening_plies = 0, .settled_chance = 2, .max_moves = 30});
    Query query;
    for (episode.start(1, guidance); episode.advance(query);)
      BlankEvaluator().evaluate({&query, 1});
    const auto board = Opening{"", episode.finish().moves}.board(*rules);
    // Red's pegs, of which those past the middle are in rows j and beyond.
    return std::ranges::count_if(split(board->fen(), ':')[1], [](char c) { return c >= 'j'; });
  };
  EXPECT_GE(progress(1), progress(0) + 4);
}

TEST(SelfPlay, InterleavedGamesFillEveryBatch) {
  struct Counting : BlankEvaluator {
    void evaluate(std::span<Query> batch) override {
      EXPECT_EQ(batch.size(), 16);
      BlankEvaluator::evaluate(batch);
    }
  };
  // Which games end first depends on the threads, so none may be shortened by a random opening.
  SelfPlay selfplay(make_rules("kalah"), {.opening_plies = 0, .settled_chance = 2}, 16);
  for (uint64_t round = 0; round < 3; ++round) {
    const PlayedGames played =
        selfplay.play([] { return std::make_unique<Counting>(); }, 10, round, kNever);
    EXPECT_EQ(played.games, 10);
    EXPECT_GT(played.samples.size(), 50);
  }
}

TEST(SelfPlay, AFewOfManyInterleavedGamesAreAsLongAsAny) {
  const SharedRules rules = make_rules("connect-four");
  const EpisodeSettings settings{.search = {.simulations = 2, .gumbel = true}};
  const auto samples_a_game = [&](int in_flight, int first, GameOrder order) {
    double samples = 0;
    for (uint64_t seed = 0; seed < 50; ++seed) {
      samples += SelfPlay(rules, settings, in_flight, first, order)
                     .play(blank_network, 8, seed, kNever)
                     .samples.size();
    }
    return samples / 400;
  };
  const double usual = samples_a_game(1, 1, GameOrder::kAsBegun);
  EXPECT_NEAR(samples_a_game(64, 64, GameOrder::kAsBegun) / usual, 1, 0.1);
  // As they end, the first few are short ones, and that evens out over a run.
  EXPECT_LT(samples_a_game(64, 64, GameOrder::kAsEnded) / usual, 0.6);
  const auto samples_of_a_run = [&](int in_flight) {
    SelfPlay selfplay(rules, settings, in_flight, 2, GameOrder::kAsEnded);
    return tbb::task_arena(1).execute(
        [&] { return 1.0 * selfplay.play(blank_network, 20'000, 1, kNever).samples.size(); });
  };
  EXPECT_NEAR(samples_of_a_run(64) / samples_of_a_run(1), 1, 0.1);
}

TEST(SelfPlay, BatchesThatBeginSmallFinishGamesEarlyAndGrowToTheirSize) {
  struct Noting : BlankEvaluator {
    explicit Noting(std::vector<size_t>& noted) : sizes(&noted) {}
    void evaluate(std::span<Query> batch) override {
      sizes->push_back(batch.size());
      BlankEvaluator::evaluate(batch);
    }
    std::vector<size_t>* sizes;
  };
  std::vector<size_t> sizes;
  const EvaluatorSource network = [&] { return std::make_unique<Noting>(sizes); };
  tbb::task_arena(1).execute([&] {
    SelfPlay selfplay(make_rules("connect-four"), {.opening_plies = 0}, 64, 2);
    EXPECT_EQ(selfplay.play(network, 2, 1, kNever).games, 2);
    EXPECT_LE(std::ranges::max(sizes), 4);
    selfplay.play(network, 300, 2, kNever);
  });
  EXPECT_EQ(sizes.back(), 64);
}

TEST(SelfPlay, AnAnswerIsNotReadBeforeItIsCollected) {
  // Until it is collected, a batch says that its movers have won.
  class Late final : public BlankEvaluator {
   public:
    void submit(std::span<Query> batch) override {
      EXPECT_TRUE(out_.empty());
      for (Query& query : out_ = batch) query.value = Value::of(Outcome::win_for(0));
    }
    void collect() override { evaluate(std::exchange(out_, {})); }

   private:
    std::span<Query> out_;
  };
  const auto words_of = [](const EvaluatorSource& network) {
    SelfPlay selfplay(make_rules("kalah"), kWholeGames, 4);
    PlayedGames played;
    for (const uint64_t round : {1, 2, 3}) played.add(selfplay.play(network, 5, round, kNever));
    return played.samples.words();
  };
  tbb::task_arena(1).execute([&] {
    EXPECT_EQ(words_of([] { return std::make_unique<Late>(); }), words_of(blank_network));
  });
}

TEST(SelfPlay, AStoppedRoundYieldsNothing) {
  const std::atomic<bool> stop = true;
  EXPECT_EQ(SelfPlay(make_rules("checkers"), kWholeGames, 1).play(blank_network, 4, 1, stop).games,
            0);
}

TEST(Samples, OnesThatDoNotFitTheGameAreRefused) {
  const SharedRules rules = make_rules("checkers");
  std::vector<uint16_t> stored = play(rules, kWholeGames, 1).samples.words();
  EXPECT_ERROR(Samples(stored, make_rules("kalah")->info().encoding), "does not fit");
  stored.pop_back();
  EXPECT_ERROR(Samples(stored, rules->info().encoding), "does not fit");
}

}  // namespace
}  // namespace kingmaker
