#include "engine/invariants.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>

#include "engine/random.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr int kLongestGame = 10'000;

bool is_permutation_of(std::vector<int> indices, int count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(indices);
  return indices == all;
}

/// The first thing wrong with what a game says of itself, or nothing.
std::string fault_in(const GameInfo& game) {
  const Encoding& sizes = game.encoding;
  const Grid& grid = sizes.grid;
  if (sizes.seats < 2 || sizes.seats > kMaxSeats || std::ssize(game.seat_names) != sizes.seats)
    return fmt::format("it needs 2 to {} seats, and a name for each; it has {} and {} names",
                       kMaxSeats, sizes.seats, game.seat_names.size());
  if (sizes.features < 1 || sizes.features > kMaxFeatures)
    return fmt::format("it may have 1 to {} features, not {}", kMaxFeatures, sizes.features);
  if (sizes.policy_outputs < 1 || sizes.policy_outputs > UINT16_MAX || sizes.policy_factors < 1 ||
      sizes.policy_factors > 2)
    return "it needs 1 to 65535 policy outputs, in one or two factors";
  if (game.ladder.depths.empty()) return "its ladder needs a depth";
  const auto outside = [&](GridCell at) {
    return at.row >= grid.rows || (at.row >= 0 && (at.column < 0 || at.column >= grid.columns));
  };
  if (!grid.features.empty() &&
      (std::ssize(grid.features) != sizes.features ||
       std::ssize(grid.policy) != sizes.policy_outputs ||
       std::ranges::any_of(grid.features, outside) || std::ranges::any_of(grid.policy, outside))) {
    return "its grid needs a cell on the board for each feature and each policy output";
  }
  for (const Symmetry& symmetry : game.symmetries) {
    if (!is_permutation_of(symmetry.features, sizes.features) ||
        !is_permutation_of(symmetry.policy, sizes.policy_outputs))
      return "a symmetry has to rearrange all the features and all the policy outputs";
  }
  return "";
}

uint64_t digest_of(const FeatureSet& features) {
  return std::accumulate(features.words.begin(), features.words.end(), uint64_t{0}, substream);
}

class Checker {
 public:
  Checker(const Rules& rules, GameCheck& report) : rules_(&rules), report_(&report) {}

  /// Returns false if the game cannot go on from here.
  bool check(Board& board) {
    const int seats = rules_->info().seats();
    const Outcome outcome = board.outcome();
    if (board.mover() < 0 || board.mover() >= seats ||
        (outcome.decisive() && outcome.winner() >= seats))
      return fail("seats", board, "the mover or the winner is none of the {} seats", seats);
    if (!outcome.finished() && board.move_count() == 0)
      return fail("outcome", board, "there is no move, and yet the outcome is not finished");
    guarded("positions", board, [&] { check_position_text(board); });
    if (outcome.finished()) return false;
    guarded("moves", board, [&] { check_move_texts(board); });
    guarded("scores", board, [&] { check_scores(board); });
    if (board.by_chance()) guarded("chance", board, [&] { check_probabilities(board); });
    guarded("indices", board, [&] {
      Query query;
      board.describe(query);
      if (check_indices(board, query)) check_against_others(board, query);
    });
    if (board.plies() < kLongestGame) return true;
    return fail(
        "endless", board,
        "a random game has not ended after {} plies; end it by a rule, or by a cap on its length",
        kLongestGame);
  }

  /// Random play seldom reaches one board with two movers. But if some character of the text always
  /// tells the mover, changing it gives such a position.
  void check_keys_of_other_movers() {
    for (const bool from_end : {false, true}) {
      const auto place = [&](const Seen& seen) { return from_end ? seen.fen.size() - 1 : 0; };
      std::map<int, std::set<char>> letters;
      for (const auto& entry : by_key_) {
        if (!entry.second.fen.empty())
          letters[entry.second.mover].insert(entry.second.fen[place(entry.second)]);
      }
      if (std::ranges::any_of(letters, [](const auto& entry) { return entry.second.size() > 1; }))
        continue;
      for (const auto& [key, seen] : by_key_) {
        const auto other = letters.upper_bound(seen.mover);
        if (other == letters.end() || seen.fen.empty()) continue;
        std::string fen = seen.fen;
        fen[place(seen)] = *other->second.begin();
        try {
          const auto board = rules_->board(fen);
          if (board->mover() != seen.mover && board->key() == key) fail_for_mover(*board, seen);
        } catch (const Error&) {
          // In some games the board tells whose turn it is.
        }
      }
    }
  }

  void guarded(const std::string& check, const Board& board, const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception& error) {
      fail(check, board, "{}", error.what());
    }
  }

 private:
  struct Seen {
    std::string fen;
    int mover;
    uint64_t features;
    size_t look;  // a hash of its diagram and its moves
    std::vector<int> policy;
  };

  template <class... Args>
  bool fail(const std::string& check, const Board& board, fmt::format_string<Args...> format,
            Args&&... args) {
    report_->fail(check, fmt::format(format, std::forward<Args>(args)...), &board);
    return false;
  }

  void fail_for_mover(const Board& board, const Seen& other) {
    fail("mover", board, "the key ignores the mover: it is the same in {}", other.fen);
  }

  void check_position_text(const Board& board) {
    const auto copy = rules_->board(board.saved_fen());
    if (copy->saved_fen() != board.saved_fen() || copy->mover() != board.mover() ||
        copy->move_texts() != board.move_texts() || copy->diagram(0) != board.diagram(0)) {
      fail("positions", board, "its text reads back as another position, {} with {} to move",
           copy->fen(), board.info().seat_names.at(copy->mover()));
    } else if (copy->key() != board.key()) {
      fail("key", board,
           "its key changes when it is read back from its text, so it depends on something else");
    }
  }

  void check_move_texts(const Board& board) {
    for (int move = 0; move < board.move_count(); ++move) {
      const std::string text = board.move_text(move);
      if (text.empty() || trim(text) != text || board.parse_move(text) != move)
        fail("moves", board, "'{}' does not read back as the move that it names; the moves are {}",
             text, join(board.move_texts(), " "));
    }
  }

  void check_scores(const Board& board) {
    const int seats = board.info().seats();
    int total = 0;
    for (int seat = 0; seat < seats; ++seat) total += board.score(seat);
    // Each share of the others may be rounded.
    if (std::abs(total) >= seats)
      fail("scores", board, "the seats' scores add up to {}, not 0", total);
    const Value value = board.standing().value_or(Value::of(Outcome::draw()));
    if (!(std::abs(value.win[0] + value.loss(0) + value.draw - 1) < 1e-3))
      fail("scores", board, "the chances of its standing do not add up to 1");
  }

  void check_probabilities(const Board& board) {
    constexpr double kRounding = 1e-6;
    double total = 0;
    for (int move = 0; move < board.move_count(); ++move) {
      total += board.probability(move);
      if (!(board.probability(move) > 0))
        fail("chance", board, "the probability of {} is {}; list only what can happen",
             board.move_text(move), board.probability(move));
    }
    if (std::abs(total - 1) > kRounding)
      fail("chance", board, "the probabilities of its moves add up to {:.7g}, not 1", total);
  }

  bool check_indices(const Board& board, const Query& query) {
    const Encoding& sizes = board.info().encoding;
    board.describe(reused_);
    if (reused_.features != query.features)
      return fail(
          "features", board,
          "describe() leaves features of an earlier position; it has to overwrite its words");
    for (int feature = sizes.features; feature < kMaxFeatures; ++feature) {
      if (query.features.test(feature))
        return fail("indices", board, "feature {} is set, and the game declares {}", feature,
                    sizes.features);
    }
    std::set<std::pair<int, int>> taken;
    for (int move = 0; move < query.moves.size(); ++move) {
      const int index = std::max<int>(query.moves[move].first,
                                      sizes.policy_factors == 2 ? query.moves[move].second : 0);
      if (index >= sizes.policy_outputs)
        return fail("indices", board,
                    "{} has the policy index {}, and the game declares {} outputs",
                    board.move_text(move), index, sizes.policy_outputs);
      const int second = sizes.policy_factors == 2 ? query.moves[move].second : 0;
      if (board.info().distinct_outputs && !taken.emplace(query.moves[move].first, second).second)
        return fail("indices", board,
                    "{} has the policy index of another move, and the game declares them distinct",
                    board.move_text(move));
    }
    return true;
  }

  void check_against_others(const Board& board, const Query& query) {
    std::vector<std::string> moves = board.move_texts();
    std::ranges::sort(moves);
    Seen own{board.fen(),
             board.mover(),
             digest_of(query.features),
             std::hash<std::string>()(board.diagram(0) + join(moves, " ")),
             {}};
    for (const PolicyIndex move : query.moves) own.policy.push_back(move.first);
    std::ranges::sort(own.policy);

    const Seen& same_key = by_key_.try_emplace(board.key(), own).first->second;
    if (same_key.features != own.features || same_key.look != own.look)
      fail("key", board, "its key collides with that of {}", same_key.fen);
    const Seen& alike =
        by_features_.try_emplace(substream(own.features, own.mover), own).first->second;
    if (alike.look != own.look)
      fail("features", board, "it has the same features as {}, so no network can tell them apart",
           alike.fen);
    if (board.by_chance()) return;
    for (const Symmetry& symmetry : board.info().symmetries)
      check_symmetry(board, query, own, symmetry);
  }

  /// If the image of the position has been met, its moves have to be the images of these.
  void check_symmetry(const Board& board, const Query& query, const Seen& own,
                      const Symmetry& symmetry) {
    FeatureSet image;
    for (int feature = 0; feature < std::ssize(symmetry.features); ++feature) {
      if (query.features.test(feature)) image.set(symmetry.features[feature]);
    }
    const auto met = by_features_.find(substream(digest_of(image), own.mover));
    if (met == by_features_.end()) return;
    std::vector<int> policy = own.policy;
    for (int& index : policy) index = symmetry.policy[index];
    std::ranges::sort(policy);
    if (policy != met->second.policy)
      fail("symmetry", board,
           "a symmetry turns it into {}, whose moves are not the images of these", met->second.fen);
  }

  const Rules* rules_;
  GameCheck* report_;
  Query reused_;
  std::unordered_map<uint64_t, Seen> by_key_;
  std::unordered_map<uint64_t, Seen> by_features_;
};

}  // namespace

void GameCheck::fail(const std::string& check, std::string explanation, const Board* board) {
  constexpr int kMostMovesShown = 200;
  if (std::ranges::count(failures, check, &Failure::check) > 0) return;
  Failure failure{check, std::move(explanation)};
  if (board != nullptr) failure.fen = board->saved_fen();
  if (board != nullptr && board->plies() <= kMostMovesShown)
    failure.moves = join(board->rewound()->line_texts(board->history()), " ");
  failures.push_back(std::move(failure));
}

GameCheck check_invariants(const Rules& rules, int64_t positions, uint64_t seed,
                           const std::function<void(const Board&, GameCheck&)>& on_game) {
  GameCheck report;
  if (const std::string fault = fault_in(rules.info()); !fault.empty()) {
    report.fail("info", fault, nullptr);
    return report;
  }
  Checker checker(rules, report);
  for (Random random(seed); report.positions < positions; ++report.games) {
    const auto board = rules.start();
    for (; ++report.positions, checker.check(*board);) {
      const auto before = board->clone();
      try {
        board->play(board->random_move(random));
      } catch (const std::exception& error) {
        report.fail("moves", fmt::format("after one of its moves, {}", error.what()), before.get());
        return report;
      }
    }
    if (on_game && board->outcome().finished()) on_game(*board, report);
  }
  checker.check_keys_of_other_movers();
  return report;
}

}  // namespace kingmaker
