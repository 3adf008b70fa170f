#include "players/hub/server.hpp"

#include <algorithm>
#include <utility>

#include "engine/catalog.hpp"
#include "io/stopwatch.hpp"
#include "io/text.hpp"
#include "io/threads.hpp"
#include "players/hub/client.hpp"

namespace kingmaker {
namespace {

/// Such a command stops a search that has no end of its own.
bool needs_engine(const HubMessage& message) {
  const std::string& command = message.command;
  return command == "pos" || command == "go" || command == "init" || command == "new-game";
}

}  // namespace

HubSeat::HubSeat(PlayerSpec spec, GameChoice game, const Limits& fallback, Notices notices)
    : spec_(std::move(spec)),
      game_(std::move(game)),
      fallback_(fallback),
      notices_(std::move(notices)) {
  take(spec_, choose_rules(game_, {spec_}));
}

void HubSeat::take(PlayerSpec spec, SharedRules rules) {
  require_hub_dialect(*rules);
  entrant_ = make_entrant(spec, rules, fallback_, notices_);
  spec_ = std::move(spec);
  rules_ = std::move(rules);
}

/// The present one first.
std::vector<SharedRules> HubSeat::games() const {
  std::vector<SharedRules> all{rules_};
  if (spec_.model || game_.game) return all;
  for (const std::string& name : game_names()) {
    const SharedRules rules = make_rules(name);
    if (rules->hub_dialect() != nullptr && name != rules_->info().name) all.push_back(rules);
  }
  return all;
}

std::vector<std::string> HubSeat::variant_names() const {
  std::vector<std::string> names;
  for (const SharedRules& rules : games())
    std::ranges::copy(rules->hub_dialect()->variant_names(), std::back_inserter(names));
  return names;
}

bool HubSeat::offers(const std::string& name) const {
  if (name == "model") return spec_.is_network();
  const std::string key = name == "tables" ? "tablebase" : name;
  return (name == "hash" || name == "threads" || name == "tables") &&
         std::ranges::count(spec_.own_options(rules_->info()), key) > 0;
}

std::vector<std::string> HubSeat::declarations() const {
  std::vector<std::string> lines;
  if (const std::vector<std::string> names = variant_names(); !names.empty()) {
    lines.push_back(fmt::format("param name=variant value={} type=enum values={}", names[0],
                                hub_quoted(join(names, " "))));
  }
  const auto declare = [&](const std::string& name, const std::string& key,
                           const std::string& usual, const std::string& type) {
    if (!offers(name)) return;
    const std::string value = spec_.given.contains(key) ? spec_.given.at(key) : usual;
    lines.push_back(fmt::format("param name={} value={} type={}", name, value, type));
  };
  declare("hash", "hash", std::to_string(AlphaBetaSettings().hash_megabytes),
          fmt::format("int min=1 max={}", kMostHashMegabytes));
  declare("threads", "threads", "1", fmt::format("int min=1 max={}", kMostSearchThreads));
  declare("model", "", hub_quoted(spec_.source), "string");
  declare("tables", "tablebase", "auto", "enum values=\"auto off 2 3 4 5 6\"");
  return lines;
}

bool HubSeat::set(const std::string& name, const std::string& value) {
  if (name == "variant") {
    refused_variant_ = value;
    for (const SharedRules& rules : games()) {
      if (std::ranges::count(rules->hub_dialect()->variant_names(), value) == 0) continue;
      if (rules != rules_) take(spec_, rules);
      refused_variant_.reset();
      return variant_named_ = true;
    }
    throw Error("the variant must be {}, not '{}'", join(variant_names(), " or "), excerpt(value));
  }
  if (!offers(name)) return false;
  PlayerSpec spec = spec_;
  SharedRules rules = rules_;
  if (name == "model") {
    const PlayerSpec named = PlayerSpec::of_path(value, notices_);
    std::tie(spec.kind, spec.source, spec.model) = std::tie(named.kind, named.source, named.model);
    if (spec.model && !variant_named_) rules = choose_rules(game_, {spec});
  } else if (name != "tables") {
    spec.set(name, value);
  } else if (value == "auto") {
    spec.given.erase("tablebase");
    spec.table_pieces.reset();
  } else {
    spec.set("tablebase", value == "0" ? "off" : value);
  }
  take(std::move(spec), std::move(rules));
  return true;
}

Entrant HubSeat::analyst() const {
  return make_entrant(for_analysis(spec_, *rules_), rules_, fallback_, notices_);
}

void HubSeat::require_game() const {
  if (refused_variant_)
    throw Error("there is no game to play, since '{}' is no variant here",
                excerpt(*refused_variant_));
}

bool HubSeat::fit(std::string_view position) {
  const auto fits = [&](const SharedRules& rules) {
    return rules->hub_dialect()->position_text(*rules->start()).size() == position.size();
  };
  if (variant_named_ || fits(rules_)) return false;
  const std::vector<SharedRules> all = games();
  const auto found = std::ranges::find_if(all, fits);
  if (found != all.end()) take(spec_, *found);
  return found != all.end();
}

HubServer::HubServer(HubSeat seat, std::string version,
                     std::function<void(const std::string&)> send)
    : version_(std::move(version)),
      send_(std::move(send)),
      seat_(std::move(seat)),
      board_(seat_.rules()->start()),
      level_(seat_.entrant().limits) {}

HubServer::~HubServer() {
  receive("stop");
  finish();
}

bool HubServer::receive(std::string_view line) {
  constexpr size_t kMostWaiting = 1000;
  HubMessage message = HubMessage::parse(line);
  const std::string command = message.command;
  std::unique_lock lock(mutex_);
  if (command == "ping") {
    send("pong");
  } else if (command == "stop" || command == "quit") {
    stop();
  } else if (command == "ponder-hit") {
    on_ponder_hit();
  } else if (waiting_.size() == kMostWaiting) {
    report_error(fmt::format("over the limit of {} commands during a search", kMostWaiting));
  } else if (search_) {
    if (needs_engine(message) && endless()) stop_ = true;
    waiting_.push_back({std::move(message)});
  } else {
    if (searcher_.joinable()) searcher_.join();
    act_on({std::move(message)});
    if (search_) searcher_ = std::thread([this] { work(); });
  }
  lock.unlock();
  if (command == "quit") finish();
  return command != "quit";
}

void HubServer::act_on(const Waiting& waiting) try {
  const HubMessage& message = waiting.message;
  const std::string& command = message.command;
  if (command == "hub") return greet();
  if (command == "set-param") return set_parameter(message);
  if (command == "level") return set_level(message);
  if (command == "pos") return set_position(message);
  if (command == "go") return go(waiting);
  if (command == "init") {
    player(false);
    send("ready");
  } else if (command == "new-game") {
    player(false).new_game(1);
  }
} catch (const std::exception& error) {
  report_error(error.what());
}

void HubServer::greet() {
  send(fmt::format("id name=Kingmaker version={} author=\"The Kingmaker authors\"", version_));
  for (const std::string& line : seat_.declarations()) send(line);
  send("wait");
}

Player& HubServer::player(bool analysing) {
  if (player_ && analysing == analysis_tables_.has_value()) return *player_;
  const Entrant entrant = analysing ? seat_.analyst() : seat_.entrant();
  player_ = entrant.make();
  analysis_tables_ = analysing ? std::optional(entrant.table_pieces) : std::nullopt;
  return *player_;
}

void HubServer::set_parameter(const HubMessage& message) {
  const std::string game = seat_.rules()->info().name;
  if (seat_.set(message.text("name"), message.text("value"))) player_.reset();
  if (seat_.rules()->info().name != game) board_ = seat_.rules()->start();
}

void HubServer::set_position(const HubMessage& message) {
  board_.reset();
  if (seat_.fit(message.text("pos"))) player_.reset();
  auto board =
      seat_.rules()->board(message.has("pos") ? dialect().fen_of(message.text("pos")) : "");
  const std::string moves = message.text("moves");
  for (const std::string_view move : words(moves)) board->play(dialect().parse_move(*board, move));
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
  if (!level.bounded() && !message.has("infinite")) return;
  // Scan takes the limits of one search from any number of lines.
  if (std::exchange(level_open_, true) && level.bounded()) {
    if (level.depth == 0) level.depth = level_.depth;
    if (level.nodes == 0) level.nodes = level_.nodes;
    if (level.seconds == 0) level.seconds = level_.seconds;
  }
  level_ = level;
}

void HubServer::go(const Waiting& waiting) {
  const HubMessage& message = waiting.message;
  level_open_ = false;
  try {
    seat_.require_game();
    if (!board_) throw Error("there is no position to search");
    if (board_->move_count() == 0) throw Error("the game is over");
    player(message.has("analyze"));
  } catch (const Error& error) {
    report_error(error.what());
    return send("done");
  }
  Limits limits = level_;
  if (message.has("ponder") && !waiting.hit) limits.seconds = 0;
  limits.analyse = !message.has("think");
  limits.stop = &stop_;
  const bool pressed = finishing_ || std::ranges::any_of(waiting_, needs_engine, &Waiting::message);
  stop_ = waiting.stopped || (pressed && !limits.bounded());
  search_ = limits;
}

/// Runs the search, and then the commands that came meanwhile, and any search among them.
void HubServer::work() {
  for (std::unique_lock lock(mutex_); search_;) {
    const Limits limits = *search_;
    lock.unlock();
    search(limits);
    lock.lock();
    search_.reset();
    ponder_clock_ = {};
    while (!waiting_.empty() && !search_) {
      const Waiting next = std::move(waiting_.front());
      waiting_.pop_front();
      act_on(next);
    }
  }
}

void HubServer::search(Limits limits) {
  const Stopwatch clock;
  const int pieces = analysis_tables_.value_or(0);
  const std::string tables = pieces > 0 ? fmt::format(" tables={}", pieces) : "";
  const auto inform = [&](const Thought& thought) {
    const double seconds = std::max(clock.seconds(), 1e-6);
    send(fmt::format("info depth={} score={:.2f} nodes={} time={:.3f} nps={:.1f}{} pv={}",
                     thought.depth, hub_score(thought) / 100.0, thought.nodes, seconds,
                     static_cast<double>(thought.nodes) / seconds / 1e6, tables,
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
  for (Waiting& waiting : waiting_) waiting.hit = true;
  if (!search_ || ponder_clock_.joinable() || level_.seconds == 0) return;
  ponder_clock_ = std::jthread([this, seconds = level_.seconds](const std::stop_token& cancelled) {
    if (sleep_unless(cancelled, seconds)) stop_ = true;
  });
}

void HubServer::finish() {
  {
    const std::scoped_lock lock(mutex_);
    finishing_ = true;
    if (endless()) stop_ = true;
  }
  if (searcher_.joinable()) searcher_.join();
  finishing_ = false;
}

void HubServer::stop() {
  stop_ = true;
  for (Waiting& waiting : waiting_) waiting.stopped = true;
}

/// A line stops where the game would, since a client may refuse to ponder on a finished game.
std::vector<std::string> HubServer::spelled(const std::vector<int>& line) const {
  std::vector<std::string> texts;
  const auto board = board_->clone();
  for (const int move : line) {
    texts.push_back(dialect().move_text(*board, move));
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
