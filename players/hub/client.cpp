#include "players/hub/client.hpp"

#include <algorithm>
#include <optional>

#include "io/line_reader.hpp"
#include "io/process.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"
#include "players/entrant.hpp"
#include "players/hub/message.hpp"

namespace kingmaker {
namespace {

/// The engine has said that it cannot do as it is told, so no game against it would be a fair one.
class Objection : public Error {
 public:
  using Error::Error;
};

/// One run of an engine, from its greeting on.
class Connection {
 public:
  Connection(const HubEngine& engine, const HubDialect& dialect)
      : process_(engine.command, Descriptor(), {}, engine.folder),
        reader_(process_.output(), kMaxHubLineBytes) {
    send("hub");
    await("wait", engine.patience, {});
    // The game comes first, since other parameters may depend on it.
    std::map<std::string, std::string> parameters = engine.parameters;
    const auto given = parameters.extract("variant");
    if (given || variants_)
      set("variant", given ? given.mapped() : variant_for(dialect.variant_names()));
    for (const auto& [name, value] : parameters) set(name, value);
    send("init");
    await("ready", engine.patience, {});
    send("ping");
    answers_ping_ = listen("pong", std::min(engine.grace, 2.0), {}).has_value();
  }

  /// The protocol has no answer to `new-game`, so a ping shows when the engine is done with it.
  void new_game(double patience) {
    send("new-game");
    if (!answers_ping_) return;
    send("ping");
    await("pong", patience, {});
  }

  void send(std::string_view line) const {
    if (!process_.send_line(line)) throw Error("it has exited or stopped reading");
  }

  HubMessage await(std::string_view command, double seconds, const Limits& limits) {
    if (auto message = listen(command, seconds, limits)) return std::move(*message);
    if (limits.stopped()) throw Error("it was interrupted");
    throw Error("it did not say '{}' within {:.3g} s", command, seconds);
  }

  /// Reads up to a line with this command, and notes the last `info` on the way.
  std::optional<HubMessage> listen(std::string_view command, double seconds, const Limits& limits) {
    constexpr double kStopCheckSeconds = 0.05;
    using Status = LineReader::Status;
    info_ = {};
    std::string line;
    for (const Stopwatch clock; clock.seconds() <= seconds && !limits.stopped();) {
      const Status status =
          reader_.read(line, std::min(seconds - clock.seconds(), kStopCheckSeconds));
      if (status == Status::kEnded) throw Error("it exited before saying '{}'", command);
      if (status == Status::kTooLong)
        throw Error("it sent a line of over {} bytes", kMaxHubLineBytes);
      if (status != Status::kLine) continue;
      HubMessage message = HubMessage::parse(line);
      if (message.command == command) return message;
      if (message.command == "error")
        throw Objection("it says: {}", message.has("message") ? message.text("message") : line);
      if (message.command == "param" && message.text("name") == "variant")
        variants_ = message.text("values");
      if (message.command == "info" && (message.has("score") || !info_.has("score")))
        info_ = std::move(message);
    }
    return std::nullopt;
  }

  double reported(const std::string& key) const {
    return std::clamp(to_real(info_.text(key)).value_or(0), -1e15, 1e15);
  }

  bool reports(const std::string& key) const { return info_.has(key); }

  void quit() const {
    if (process_.send_line("quit")) process_.await_exit(0.2);
  }

 private:
  void set(const std::string& name, const std::string& value) const {
    send(fmt::format("set-param name={} value={}", name, hub_quoted(value)));
  }

  /// The engine's own name for the game.
  std::string variant_for(const std::vector<std::string>& names) const {
    const std::string listed = variants_.value_or("");
    const std::vector<std::string_view> offered = words(listed);
    const auto found = std::ranges::find_first_of(names, offered);
    if (found != names.end() || offered.empty()) return found != names.end() ? *found : names[0];
    throw Objection("its variants are {}, and none is {}; name the right one with param.variant",
                    listed, join(names, " or "));
  }

  Process process_;
  LineReader reader_;
  HubMessage info_;
  std::optional<std::string> variants_;  // the values of that parameter, if it has one
  bool answers_ping_ = false;
};

class HubPlayer final : public Player {
 public:
  HubPlayer(SharedRules rules, HubEngine engine)
      : rules_(std::move(rules)),
        dialect_(&require_hub_dialect(*rules_)),
        engine_(std::move(engine)) {
    try {
      connection_.emplace(engine_, *dialect_);
    } catch (const Error& error) {
      throw Error("the engine {} is no use: {}", engine_.command[0], error.what());
    }
  }
  HubPlayer(const HubPlayer&) = delete;
  HubPlayer& operator=(const HubPlayer&) = delete;
  ~HubPlayer() override {
    if (connection_) connection_->quit();
  }

  /// Restarting and clearing tables happen here, off the clock. A failure forfeits the coming game.
  void new_game(uint64_t /*seed*/) override {
    try {
      if (!connection_) connection_.emplace(engine_, *dialect_);
      connection_->new_game(engine_.patience);
    } catch (const Error& error) {
      give_up(error);
    }
  }

  Thought think(const Board& board, const Limits& limits) override {
    try {
      if (connection_) return ask(*connection_, board, limits);
    } catch (const Error& error) {
      give_up(error);
    }
    throw Forfeit("{}", failure_);
  }

 private:
  void give_up(const Error& error) {
    connection_.reset();
    failure_ = error.what();
    if (dynamic_cast<const Objection*>(&error) != nullptr)
      throw Error("the engine {} is no use: {}", engine_.command[0], failure_);
  }

  Thought ask(Connection& engine, const Board& board, const Limits& limits) const {
    const auto replay = board.rewound();
    std::string position = "pos pos=" + dialect_->position_text(*replay);
    std::vector<std::string> moves;
    for (const int move : board.history()) {
      moves.push_back(dialect_->move_text(*replay, move));
      replay->play(move);
    }
    engine.send(moves.empty() ? position : position + " moves=" + hub_quoted(join(moves, " ")));
    std::string level = "level";
    if (limits.depth > 0) level += fmt::format(" depth={}", limits.depth);
    if (limits.nodes > 0) level += fmt::format(" nodes={}", limits.nodes);
    if (limits.seconds > 0) level += fmt::format(" move-time={:.6f}", limits.seconds);
    engine.send(level);
    engine.send("go think");
    const double allowed = limits.seconds > 0 ? limits.seconds + engine_.grace : engine_.patience;
    const int move =
        dialect_->parse_move(board, engine.await("done", allowed, limits).text("move"));
    return {.move = move,
            .score = score_from_hub(engine.reported("score")),
            .depth = static_cast<int>(std::clamp(engine.reported("depth"), 0.0, 1000.0)),
            .nodes = static_cast<uint64_t>(std::max(0.0, engine.reported("nodes"))),
            .line = {move},
            .score_reported = engine.reports("score")};
  }

  SharedRules rules_;
  const HubDialect* dialect_;
  HubEngine engine_;
  std::optional<Connection> connection_;
  std::string failure_;
};

}  // namespace

const HubDialect& require_hub_dialect(const Rules& rules) {
  const HubDialect* dialect = rules.hub_dialect();
  if (dialect == nullptr)
    throw UsageError("the Hub protocol does not apply to {}", rules.info().name);
  return *dialect;
}

std::unique_ptr<Player> make_hub_player(const SharedRules& rules, HubEngine engine) {
  return std::make_unique<HubPlayer>(rules, std::move(engine));
}

}  // namespace kingmaker
