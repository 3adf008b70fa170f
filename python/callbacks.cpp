#include "python/callbacks.hpp"

#include <cmath>
#include <utility>

#include "python/arrays.hpp"

namespace kingmaker::python {
namespace {

class PythonEvaluator final : public Evaluator {
 public:
  PythonEvaluator(std::shared_ptr<CallbackQueue> queue, std::string name, Encoding encoding)
      : queue_(std::move(queue)), name_(std::move(name)), encoding_(std::move(encoding)) {}

  void evaluate(std::span<Query> batch) override {
    submit(batch);
    collect();
  }

  void submit(std::span<Query> batch) override { collect_and_submit(batch); }

  void collect() override { take_answers(std::exchange(out_, {})); }

  /// Python then finds the next batch waiting when it has answered one.
  void collect_and_submit(std::span<Query> batch) override {
    take_answers(std::exchange(
        out_, {queue_->post({"evaluate", name_, feature_rows(batch, encoding_)}), batch}));
  }

 private:
  struct Sent {
    std::shared_ptr<Callback> callback{};
    std::span<Query> batch{};
  };

  void take_answers(const Sent& sent) const {
    if (!sent.callback) return;
    if (queue_->await(*sent.callback)) return read(*sent.callback, sent.batch);
    for (Query& query : sent.batch) {
      query.value = Value::of(Outcome::draw());
      query.logits.fill(0);
    }
  }

  void read(const Callback& callback, std::span<Query> batch) const {
    const size_t outcomes = encoding_.outcomes();
    const size_t outputs = encoding_.policy_outputs;
    if (callback.chances.size() != batch.size() * outcomes ||
        callback.logits.size() != batch.size() * outputs)
      throw UsageError("{} did not answer for each position", name_);
    for (size_t row = 0; row < batch.size(); ++row) {
      Query& query = batch[row];
      const auto chances = std::span(callback.chances).subspan(row * outcomes, outcomes);
      if (const auto fault = fault_of_distribution(chances))
        throw UsageError("the chances of {}: row {} {}; logits need a softmax", name_, row, *fault);
      query.value = value_of(chances);
      const float* logits = &callback.logits[row * outputs];
      for (int move = 0; move < query.moves.size(); ++move) {
        const auto [first, second] = query.moves[move];
        const float logit = logits[first] + (encoding_.policy_factors == 2 ? logits[second] : 0);
        if (!std::isfinite(logit))
          throw UsageError("the logits of {}: row {} has {} for a legal move", name_, row, logit);
        query.logits[move] = logit;
      }
    }
  }

  std::shared_ptr<CallbackQueue> queue_;
  std::string name_;
  Encoding encoding_;
  Sent out_;
};

class PythonPlayer final : public Player {
 public:
  PythonPlayer(std::shared_ptr<CallbackQueue> queue, std::string name, SharedRules rules)
      : queue_(std::move(queue)), name_(std::move(name)), rules_(std::move(rules)) {}

  void new_game(uint64_t /*seed*/) override {}

  Thought think(const Board& board, const Limits& /*limits*/) override {
    const auto callback = queue_->post({"move", name_, {}, GameBoard(rules_, board.clone())});
    const int move = queue_->await(*callback) ? callback->move : 0;
    if (move < 0 || move >= board.move_count()) throw Error("{} chose no legal move", name_);
    return {.move = move, .line = {move}};
  }

 private:
  std::shared_ptr<CallbackQueue> queue_;
  std::string name_;
  SharedRules rules_;
};

}  // namespace

std::shared_ptr<Callback> CallbackQueue::post(Callback callback) {
  auto shared = std::make_shared<Callback>(std::move(callback));
  {
    const std::scoped_lock lock(mutex_);
    if (!stopped_ || shared->kind == "warning") callbacks_.push_back(shared);
  }
  posted_.notify_one();
  return shared;
}

bool CallbackQueue::await(const Callback& callback) {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return callback.done || stopped_; });
  return !stopped_;
}

Notices CallbackQueue::notices(bool with_progress) {
  const auto queue = shared_from_this();
  Notices notices{[queue](const std::string& text) { queue->post({"warning", text}); }};
  if (!with_progress) return notices;
  notices.progress = [queue](const std::string& text) {
    if (!text.empty()) queue->await(*queue->post({"progress", text}));
  };
  return notices;
}

std::shared_ptr<Callback> CallbackQueue::next(double seconds) {
  std::unique_lock lock(mutex_);
  posted_.wait_for(lock, std::chrono::duration<double>(seconds),
                   [&] { return !callbacks_.empty() || woken_; });
  woken_ = false;
  if (callbacks_.empty()) return nullptr;
  std::shared_ptr<Callback> callback = std::move(callbacks_.front());
  callbacks_.pop_front();
  return callback;
}

void CallbackQueue::wake() {
  const std::scoped_lock lock(mutex_);
  woken_ = true;
  posted_.notify_one();
}

void CallbackQueue::finish(Callback& callback) {
  {
    const std::scoped_lock lock(mutex_);
    callback.done = true;
  }
  finished_.notify_all();
}

void CallbackQueue::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  std::erase_if(callbacks_, [](const auto& callback) { return callback->kind != "warning"; });
  finished_.notify_all();
}

Guests guests_at(const std::shared_ptr<CallbackQueue>& queue, const GuestList& list) {
  Guests guests;
  for (const auto& entry : list) {
    const std::string& name = entry.first;
    if (const std::optional<std::string>& label = entry.second) {
      guests[name].network = [queue, name, own = *label](const GameInfo& game) -> EvaluatorSource {
        if (game.label() != own) throw UsageError("{} is for {}, not {}", name, own, game.label());
        return [queue, name, encoding = game.encoding] {
          return std::make_unique<PythonEvaluator>(queue, name, encoding);
        };
      };
    } else {
      guests[name].player = [queue, name](const SharedRules& rules) {
        return std::make_unique<PythonPlayer>(queue, name, rules);
      };
    }
  }
  return guests;
}

}  // namespace kingmaker::python
