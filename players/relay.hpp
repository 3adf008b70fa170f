// Fills a slow network's batches from many games that were written to be played one at a time.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <vector>

#include "engine/evaluator.hpp"

namespace kingmaker {

/// Lets many threads take turns on a few cores. A thread keeps its core until it asks a relayed
/// network, so no opponent's clock runs while it waits. Once all have asked, the last one puts
/// their positions to the network together.
class Relay {
 public:
  explicit Relay(int cores) : cores_(cores) {}

  /// Runs `work` on the calling thread, in its turns.
  void take_part(const std::function<void()>& work);

  /// On a thread that takes part in no relay, its evaluators are those of `network`.
  static EvaluatorSource relayed(EvaluatorSource network);

 private:
  class Relayed;
  using Lock = std::unique_lock<std::mutex>;

  struct Question {
    const EvaluatorSource* network = nullptr;
    Evaluator* evaluator = nullptr;
    std::span<Query> queries{};
    std::exception_ptr failure{};
  };

  struct Runner {
    Relay* relay;
    Question question{};
    bool runs = false;
    std::condition_variable woken{};
  };

  void ask(Runner& runner, Question question);
  void give_up_core(Runner& runner, Lock& lock);
  void hand_out_cores();
  static void answer(std::vector<Runner*> askers);

  static thread_local Runner* this_runner;

  std::mutex mutex_;
  int cores_;
  int running_ = 0;
  std::deque<Runner*> ready_;
  std::vector<Runner*> asking_;
};

/// As run_workers(), but they take turns in a Relay on the threads that are available.
void run_in_relay(int count, const std::atomic<bool>* stop,
                  const std::function<void(const std::atomic<bool>&)>& work);

}  // namespace kingmaker
