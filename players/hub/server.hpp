#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "players/entrant.hpp"
#include "players/hub/message.hpp"

namespace kingmaker {

// Who plays what behind the Hub protocol, and what a client may change of that.

/// A change that fails throws, and leaves the seat as it was, but for what require_game() says.
class HubSeat {
 public:
  /// Unless `game` or a model settles the game, the client may choose any that the protocol covers.
  HubSeat(PlayerSpec spec, GameChoice game, const Limits& fallback, Notices notices = {});

  const SharedRules& rules() const { return rules_; }
  const Entrant& entrant() const { return entrant_; }

  /// The `param` lines of the greeting.
  std::vector<std::string> declarations() const;
  /// Returns false for a parameter that it does not have, which the protocol says to ignore.
  bool set(const std::string& name, const std::string& value);
  /// The entrant with the largest endgame tables that have been built.
  Entrant analyst() const;
  /// Throws if the variant that was last asked for was refused.
  void require_game() const;
  /// Clients of an engine for the large board seldom name their game, so a position of another size
  /// chooses one. Returns whether it did.
  bool fit(std::string_view position);

 private:
  std::vector<SharedRules> games() const;
  std::vector<std::string> variant_names() const;
  bool offers(const std::string& name) const;
  void take(PlayerSpec spec, SharedRules rules);

  SharedRules rules_;
  Entrant entrant_;
  PlayerSpec spec_;
  GameChoice game_;
  Limits fallback_;
  Notices notices_;
  bool variant_named_ = false;
  std::optional<std::string> refused_variant_;
};

/// The engine's side of the Hub protocol. It searches on a thread of its own, so that `stop`,
/// `quit`, `ping` and `ponder-hit` are answered at once. Other commands wait their turn.
class HubServer {
 public:
  /// `send` gets each line of output, never from two threads at once.
  HubServer(HubSeat seat, std::string version, std::function<void(const std::string&)> send);
  HubServer(const HubServer&) = delete;
  HubServer& operator=(const HubServer&) = delete;
  ~HubServer();

  /// Acts on one line of input. Returns false on `quit`.
  bool receive(std::string_view line);
  /// Waits for a search that will end by itself, and stops any other.
  void finish();
  void report_error(std::string_view message);

 private:
  struct Waiting {
    HubMessage message;
    bool stopped = false;  // a `stop` or a `ponder-hit` has come since
    bool hit = false;
  };

  void act_on(const Waiting& waiting);
  void greet();
  void set_parameter(const HubMessage& message);
  void set_position(const HubMessage& message);
  void set_level(const HubMessage& message);
  void go(const Waiting& waiting);
  void work();
  void search(Limits limits);
  void on_ponder_hit();
  void stop();
  bool endless() const { return search_ && !search_->bounded() && !ponder_clock_.joinable(); }
  void send(const std::string& line);
  std::vector<std::string> spelled(const std::vector<int>& line) const;
  Player& player(bool analysing);
  const HubDialect& dialect() const { return *seat_.rules()->hub_dialect(); }

  std::string version_;
  std::function<void(const std::string&)> send_;
  std::mutex output_mutex_;

  std::mutex mutex_;  // over all below, but for what a search reads while it runs
  HubSeat seat_;
  std::unique_ptr<Player> player_;
  std::optional<int> analysis_tables_;  // their pieces, if the player is the seat's analyst
  std::unique_ptr<Board> board_;        // null after a position that could not be read
  Limits level_;
  bool level_open_ = false;       // a further `level` adds to it
  std::optional<Limits> search_;  // the limits of the one in progress
  std::deque<Waiting> waiting_;
  std::atomic<bool> stop_ = false;
  bool finishing_ = false;
  std::jthread ponder_clock_;  // ends a pondering search once its move time is up
  std::thread searcher_;
};

}  // namespace kingmaker
