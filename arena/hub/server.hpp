#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "arena/entrant.hpp"
#include "arena/hub/message.hpp"

namespace kingmaker {

/// The engine's side of the Hub protocol. It searches on a thread of its own, so that `stop`,
/// `ping` and `ponder-hit` are answered at once.
class HubServer {
 public:
  /// `send` gets each line of output, never from two threads at once.
  HubServer(SharedRules rules, Entrant entrant, std::string version,
            std::function<void(const std::string&)> send);
  HubServer(const HubServer&) = delete;
  HubServer& operator=(const HubServer&) = delete;
  ~HubServer();

  /// Acts on one line of input. Returns false on `quit`.
  bool receive(std::string_view line);
  /// Waits for a search that will end by itself, and stops any other.
  void finish();
  void report_error(std::string_view message);

 private:
  void act_on(const HubMessage& message);
  void greet();
  void set_position(const HubMessage& message);
  void set_level(const HubMessage& message);
  void go(const HubMessage& message);
  void search(Limits limits);
  void on_ponder_hit();
  void stop();
  void send(const std::string& line);
  std::vector<std::string> spelled(const std::vector<int>& line) const;
  Player& player();

  SharedRules rules_;
  const HubDialect* dialect_;
  Entrant entrant_;
  std::string version_;
  std::function<void(const std::string&)> send_;
  std::mutex output_mutex_;

  std::unique_ptr<Player> player_;
  std::unique_ptr<Board> board_;  // null after a position that could not be read
  Limits level_;
  bool endless_ = false;  // the current search has no limit of its own
  std::atomic<bool> stop_ = false;
  std::thread searcher_;
  std::thread alarm_;  // ends a pondering search once its move time is up
  std::mutex alarm_mutex_;
  std::condition_variable alarm_cancelled_;
};

}  // namespace kingmaker
