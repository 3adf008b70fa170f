#include "arena/hub/server.hpp"

#include <algorithm>

#include "arena/hub/client.hpp"
#include "arena/table.hpp"
#include "engine/stopwatch.hpp"
#include "engine/text.hpp"

namespace kingmaker {

HubServer::HubServer(SharedRules rules, Entrant entrant, std::string version,
                     std::function<void(const std::string&)> send)
    : rules_(std::move(rules)),
      dialect_(&require_hub_dialect(*rules_)),
      entrant_(std::move(entrant)),
      version_(std::move(version)),
      send_(std::move(send)),
      board_(rules_->start()),
      level_(entrant_.limits) {}

HubServer::~HubServer() { stop(); }

bool HubServer::receive(std::string_view line) {
  const HubMessage message = HubMessage::parse(line);
  try {
    act_on(message);
  } catch (const Error& error) {
    report_error(error.what());
  }
  return message.command != "quit";
}

void HubServer::act_on(const HubMessage& message) {
  const std::string& command = message.command;
  if (command == "ping") return send("pong");
  if (command == "ponder-hit") return on_ponder_hit();
  if (command == "stop" || command == "quit") return stop();
  if (command == "hub") return greet();
  if (command == "level") return set_level(message);
  if (command == "pos") return set_position(message);
  if (command == "go") return go(message);
  if (command == "init") {
    finish();
    player();
    send("ready");
  } else if (command == "new-game") {
    finish();
    player().new_game(1);
  } else if (command == "set-param" && message.text("name") == "variant" &&
             message.text("value") != "english" && message.text("value") != "american") {
    throw Error("the only variant is english, not '{}'", excerpt(message.text("value")));
  }
}

void HubServer::greet() {
  send(fmt::format("id name=Kingmaker version={} author=\"The Kingmaker authors\"", version_));
  send("param name=variant value=english type=enum values=\"english american\"");
  send("wait");
}

Player& HubServer::player() {
  if (!player_) player_ = entrant_.make();
  return *player_;
}

void HubServer::set_position(const HubMessage& message) {
  finish();
  board_.reset();
  auto board =
      message.has("pos") ? rules_->board(dialect_->fen_of(message.text("pos"))) : rules_->start();
  const std::string moves = message.text("moves");
  for (const std::string_view move : words(moves)) board->play(dialect_->parse_move(*board, move));
  board_ = std::move(board);
}

void HubServer::set_level(const HubMessage& message) {
  const auto bounded = [&](const std::string& key, double least, double most) {
    const auto number = message.number(key);
    return number ? std::clamp(*number, least, most) : 0;
  };
  Limits level{.depth = static_cast<int>(bounded("depth", 1, 1000)),
               .nodes = static_cast<uint64_t>(bounded("nodes", 1, 1e18)),
               .seconds = bounded("move-time", 1e-6, 1e7)};
  if (message.has("time")) {
    // The protocol credits the increment before the move.
    const double increment = bounded("inc", 0, 1e7);
    level.seconds = time_for_move(bounded("time", -1e7, 1e7) + increment, increment,
                                  static_cast<int>(bounded("moves", 0, 1000)));
  }
  if (level.bounded() || message.has("infinite")) level_ = level;
}

void HubServer::go(const HubMessage& message) {
  finish();
  if (!board_ || board_->move_count() == 0) {
    report_error(board_ ? "the game is over" : "there is no position to search");
    return send("done");
  }
  Limits limits = level_;
  if (message.has("ponder")) limits.seconds = 0;
  limits.analyse = !message.has("think");
  limits.stop = &stop_;
  endless_ = !limits.bounded();
  stop_ = false;
  player();
  searcher_ = std::thread([this, limits] { search(limits); });
}

void HubServer::search(Limits limits) {
  const Stopwatch clock;
  const auto inform = [&](const Thought& thought) {
    const double seconds = std::max(clock.seconds(), 1e-6);
    send(fmt::format("info depth={} score={:.2f} nodes={} time={:.3f} nps={:.1f} pv={}",
                     thought.depth, thought.score / 100.0, thought.nodes, seconds,
                     static_cast<double>(thought.nodes) / seconds / 1e6,
                     hub_quoted(join(spelled(thought.line), " "))));
  };
  limits.on_progress = [&](const Thought& thought) {
    if (clock.seconds() > 0.02) inform(thought);
  };
  try {
    const Thought thought = player_->think(*board_, limits);
    inform(thought);
    const std::vector<std::string> line = spelled(thought.line);
    send(fmt::format("done move={}{}", line[0], line.size() > 1 ? " ponder=" + line[1] : ""));
  } catch (const std::exception& error) {
    report_error(error.what());
    send("done");
  }
}

void HubServer::on_ponder_hit() {
  if (alarm_.joinable() || level_.seconds == 0) return;
  endless_ = false;
  alarm_ = std::thread([this, wait = std::chrono::duration<double>(level_.seconds)] {
    std::unique_lock lock(alarm_mutex_);
    alarm_cancelled_.wait_for(lock, wait, [&] { return stop_.load(); });
    stop_ = true;
  });
}

void HubServer::finish() {
  if (searcher_.joinable() && !endless_) searcher_.join();
  stop();
}

void HubServer::stop() {
  {
    const std::scoped_lock lock(alarm_mutex_);
    stop_ = true;
  }
  alarm_cancelled_.notify_all();
  if (alarm_.joinable()) alarm_.join();
  if (searcher_.joinable()) searcher_.join();
}

/// A line stops where the game would, since a client may refuse to ponder on a finished game.
std::vector<std::string> HubServer::spelled(const std::vector<int>& line) const {
  std::vector<std::string> texts;
  const auto board = board_->clone();
  for (const int move : line) {
    texts.push_back(dialect_->move_text(*board, move));
    board->play(move);
    if (board->outcome().finished()) break;
  }
  return texts;
}

void HubServer::report_error(std::string_view message) {
  send("error message=" + hub_quoted(message));
}

void HubServer::send(const std::string& line) {
  const std::scoped_lock lock(output_mutex_);
  send_(line);
}

}  // namespace kingmaker
