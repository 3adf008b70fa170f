// How running work gets anything from Python. It never calls Python itself. It leaves a callback,
// which the thread that started the work picks up, so a user's functions run in the user's thread
// and their exceptions pass through no C++.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "engine/rules.hpp"
#include "io/error.hpp"
#include "players/entrant.hpp"

namespace kingmaker::python {

/// A board as a value, with the rules that it was made by.
struct GameBoard {
  GameBoard(SharedRules made_by, std::unique_ptr<Board> position)
      : rules(std::move(made_by)), board(std::move(position)) {}
  GameBoard(const GameBoard& other) : GameBoard(other.rules, other.board->clone()) {}
  GameBoard(GameBoard&&) = default;

  SharedRules rules;
  std::unique_ptr<Board> board;
};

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

// Python's functions as networks and players.

/// Each guest's name, with the label of its game if it is an evaluator and else nothing.
using GuestList = std::map<std::string, std::optional<std::string>>;

/// Once the queue is stopped they answer at once, with anything legal.
Guests guests_at(const std::shared_ptr<CallbackQueue>& queue, const GuestList& list);

}  // namespace kingmaker::python
