#include "selfplay/episode.hpp"

#include <algorithm>
#include <utility>

namespace kingmaker {

namespace {

/// These games ignore `settled_chance`, so that the network still learns how games are finished,
/// and a wrong certainty meets the facts.
constexpr float kPlayedOutShare = 0.1F;

}  // namespace

Episode::Episode(const Rules& rules, EpisodeSettings settings)
    : rules_(&rules), settings_(std::move(settings)), tree_(rules.tree_search()) {}

void Episode::start(uint64_t seed, double guidance) {
  settings_.search.guidance = guidance;
  random_ = Random(seed);
  board_ = rules_->start();
  tree_->forget();
  searching_ = false;
  samples_ = {};
  decisions_.clear();
  searched_ = Value::of(Outcome::draw());
  settled_ = false;
  plays_on_ = random_.uniform() < kPlayedOutShare;
  for (int left = random_.below(settings_.opening_plies + 1); left > 0 && !over(); --left) {
    board_->play(board_->random_move(random_));
  }
}

bool Episode::over() const {
  return settled_ || board_->known_outcome().finished() ||
         board_->quiet_plies() >= settings_.quiet_plies ||
         board_->plies() >= settings_.max_moves * board_->info().seats();
}

bool Episode::advance(Query& query) {
  if (searching_) {
    tree_->receive(query);
    if (tree_->next_leaf(query)) return true;
    play_searched_move(query);
  }
  while (!over()) {
    if (board_->move_count() == 1) {
      board_->play(0);
      continue;
    }
    if (board_->by_chance()) {
      roll(query);
      continue;
    }
    tree_->begin(*board_, settings_.search, random_.bits());
    if (tree_->next_leaf(query)) return searching_ = true;
    play_searched_move(query);  // a kept tree may need no more of the network
  }
  return searching_ = false;
}

/// The position needs no search to be learned from: its target is that of whatever is rolled.
void Episode::roll(Query& scratch) {
  board_->describe(scratch);
  scratch.logits[0] = 1;
  samples_.add(board_->info().encoding, scratch, scratch.logits);
  decisions_.push_back({{}, board_->mover(), 1});
  board_->play(board_->random_move(random_));
}

void Episode::play_searched_move(Query& scratch) {
  const TreeReport& report = tree_->report();
  board_->describe(scratch);
  for (size_t move = 0; move < report.moves.size(); ++move) {
    scratch.logits[move] = report.moves[move].improved_prior;
  }
  samples_.add(board_->info().encoding, scratch, scratch.logits);
  const bool explore = random_.uniform() < settings_.random_move_rate;
  const int move = explore ? random_.below(board_->move_count()) : report.best;
  // After a random move, what follows says nothing of this position.
  const float lambda = move != report.best ? 0 : static_cast<float>(settings_.td_lambda);
  decisions_.push_back({searched_ = report.value, board_->mover(), lambda});
  settled_ = !plays_on_ && std::max(std::ranges::max(report.value.win), report.value.draw) >
                               settings_.settled_chance;
  board_->play(move);
}

/// A game that is cut short is no draw: a won ending may just not have been finished.
Value Episode::final_value() const {
  const Outcome outcome = board_->known_outcome();
  if (outcome.finished()) return Value::of(outcome);
  return settled_ ? searched_ : board_->standing().value_or(searched_);
}

/// The value targets are TD(lambda): each is a blend of the search values from there on, with
/// weights that fall by lambda at each decision, and the result taking what remains.
FinishedGame Episode::finish() {
  const Encoding& encoding = board_->info().encoding;
  const Outcome outcome = board_->known_outcome();
  Value future = final_value();
  const bool decisive = outcome.finished() ? outcome.decisive() : settled_ && future.draw < 0.5F;
  for (int sample = samples_.size() - 1; sample >= 0; --sample) {
    const Decision& decision = decisions_[sample];
    Value target;
    target.add(decision.value, 1 - decision.lambda);
    target.add(future, decision.lambda);
    samples_.set_value(encoding, sample,
                       target.rotated(encoding.seats - decision.mover, encoding.seats));
    future = target;
  }
  return {std::move(samples_), board_->history(), decisive};
}

}  // namespace kingmaker
