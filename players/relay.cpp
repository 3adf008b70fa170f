#include "players/relay.hpp"

#include <algorithm>
#include <utility>

#include "io/threads.hpp"

namespace kingmaker {

thread_local Relay::Runner* Relay::this_runner = nullptr;

class Relay::Relayed final : public Evaluator {
 public:
  explicit Relayed(std::shared_ptr<const EvaluatorSource> network)
      : network_(std::move(network)), own_((*network_)()) {}

  void evaluate(std::span<Query> batch) override {
    if (this_runner == nullptr) return own_->evaluate(batch);
    this_runner->relay->ask(*this_runner, {network_.get(), own_.get(), batch});
  }

 private:
  std::shared_ptr<const EvaluatorSource> network_;
  std::unique_ptr<Evaluator> own_;
};

EvaluatorSource Relay::relayed(EvaluatorSource network) {
  return [shared = std::make_shared<const EvaluatorSource>(std::move(network))] {
    return std::make_unique<Relayed>(shared);
  };
}

void Relay::take_part(const std::function<void()>& work) {
  Runner runner{this};
  Lock lock(mutex_);
  ready_.push_back(&runner);
  hand_out_cores();
  runner.woken.wait(lock, [&] { return runner.runs; });
  lock.unlock();
  this_runner = &runner;
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  this_runner = nullptr;
  lock.lock();
  give_up_core(runner, lock);
  if (failure) std::rethrow_exception(failure);
}

void Relay::ask(Runner& runner, Question question) {
  Lock lock(mutex_);
  runner.question = std::move(question);
  asking_.push_back(&runner);
  give_up_core(runner, lock);
  runner.woken.wait(lock, [&] { return runner.runs; });
  if (runner.question.failure) std::rethrow_exception(runner.question.failure);
}

void Relay::give_up_core(Runner& runner, Lock& lock) {
  if (running_ == 1 && ready_.empty() && !asking_.empty()) {
    const std::vector<Runner*> askers = std::exchange(asking_, {});
    lock.unlock();
    answer(askers);
    lock.lock();
    ready_.insert(ready_.end(), askers.begin(), askers.end());
  }
  runner.runs = false;
  --running_;
  hand_out_cores();
}

void Relay::hand_out_cores() {
  for (; running_ < cores_ && !ready_.empty(); ready_.pop_front(), ++running_) {
    ready_.front()->runs = true;
    ready_.front()->woken.notify_one();
  }
}

/// One batch for each network.
void Relay::answer(std::vector<Runner*> askers) {
  while (!askers.empty()) {
    const Question first = askers[0]->question;
    const auto others = std::stable_partition(
        askers.begin(), askers.end(),
        [&](const Runner* asker) { return asker->question.network == first.network; });
    const std::span<Runner*> same(askers.begin(), others);
    try {
      size_t rows = 0;
      for (const Runner* asker : same) rows += asker->question.queries.size();
      std::vector<Query> batch;
      batch.reserve(rows);
      for (const Runner* asker : same)
        std::ranges::copy(asker->question.queries, std::back_inserter(batch));
      first.evaluator->evaluate(batch);
      auto answered = batch.begin();
      for (const Runner* asker : same) {
        for (Query& query : asker->question.queries) query = *answered++;
      }
    } catch (...) {
      for (Runner* asker : same) asker->question.failure = std::current_exception();
    }
    askers.erase(askers.begin(), others);
  }
}

void run_in_relay(int count, const std::atomic<bool>* stop,
                  const std::function<void(const std::atomic<bool>&)>& work) {
  Relay relay(available_threads());
  run_workers(count, stop,
              [&](const std::atomic<bool>& over) { relay.take_part([&] { work(over); }); });
}

}  // namespace kingmaker
