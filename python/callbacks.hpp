// How running work gets anything from Python. It never calls Python itself. It leaves a callback,
// which the thread that started the work picks up, so a user's functions run in the user's thread
// and their exceptions pass through no C++.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "io/notices.hpp"
#include "players/entrant.hpp"
#include "python/game_board.hpp"

namespace kingmaker::python {

struct Callback {
  std::string kind;  ///< "evaluate", "move", "progress" or "warning".
  std::string text;  ///< The guest's name for the first two, and else the message.
  std::vector<float> features{};
  std::optional<GameBoard> board{};

  // The answer.
  std::vector<float> chances{};
  std::vector<float> logits{};
  int move = 0;
  bool done = false;
};

class CallbackQueue : public std::enable_shared_from_this<CallbackQueue> {
 public:
  // For the work.
  std::shared_ptr<Callback> post(Callback callback);
  /// Returns false, with the answer not to be read, once the queue is stopped.
  bool await(const Callback& callback);
  const std::atomic<bool>& stopped() const { return stopped_; }
  /// `with_progress` sends those texts too, and waits until each has been seen.
  Notices notices(bool with_progress = false);

  // For Python.
  /// Null after `seconds`, or sooner after wake().
  std::shared_ptr<Callback> next(double seconds);
  void wake();
  void finish(Callback& callback);
  /// For good. From then on only warnings come.
  void stop();

 private:
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  std::deque<std::shared_ptr<Callback>> callbacks_;
  std::atomic<bool> stopped_ = false;
  bool woken_ = false;
};

}  // namespace kingmaker::python
