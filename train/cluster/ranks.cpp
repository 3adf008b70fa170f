#include "train/cluster/ranks.hpp"

#include <nlohmann/json.hpp>

#include "io/error.hpp"
#include "train/config.hpp"
#include "train/sample_folder.hpp"
#include "train/thread_pool.hpp"

namespace kingmaker {
namespace {

using nlohmann::json;

constexpr int kProtocolVersion = 1;
constexpr int kOrdersEach = 2;
constexpr double kLookSeconds = 0.001;

/// A message is a line of JSON, and then a model or a shard.
std::string packed(json header, std::string_view payload) {
  header["version"] = kProtocolVersion;
  return header.dump().append("\n").append(payload);
}

std::pair<json, std::string_view> unpacked(const Message& message) {
  const size_t end = message.bytes.find('\n');
  json header = json::parse(message.bytes.substr(0, end), nullptr, /*allow_exceptions=*/false);
  if (!header.contains("version") || header["version"] != kProtocolVersion)
    throw Error("rank {} runs another release of the program", message.rank);
  return {std::move(header), std::string_view(message.bytes).substr(end + 1)};
}

std::string answer_to(int64_t round, const PlayedGames& played, const GameInfo& game) {
  return packed({{"round", round},
                 {"games", played.games},
                 {"decisive_games", played.decisive_games},
                 {"plies", played.plies},
                 {"longest_game", played.longest_game}},
                encode_shard(game.label(), {&played.samples}));
}

Settings player_settings(const Model& model, const Link& link) {
  Settings settings;
  apply_assignments(parse_config(model.config, "the learner's settings", "UTF-8"), settings);
  if (!settings.batched()) settings.device = "cpu";  // a GPU is then the learner's alone
  settings.local_rank = link.local_rank();
  return settings;
}

}  // namespace

Dispatcher::Dispatcher(Link& link, GameInfo game, int max_staleness)
    : link_(&link), game_(std::move(game)), max_staleness_(max_staleness), ranks_(link.ranks()) {
  if (link.ranks() < 2) throw Error("a job of one rank has nobody to play its games");
}

void Dispatcher::top_up(int rank) {
  const int players = link_->ranks() - 1;
  for (Rank& player = ranks_[rank]; player.orders < kOrdersEach; ++player.orders) {
    const json header{
        {"round", round_},
        {"games", std::max(1, (newest_.games + players - 1) / players / player.divisor)},
        {"seed", substream(newest_.seed, orders_++)},
        {"guidance", newest_.guidance}};
    const bool has_them = std::exchange(player.weights_round, round_) == round_;
    link_->send({rank, packed(header, has_them ? std::string_view() : weights_)});
  }
}

void Dispatcher::order(const Model& model, const Order& order) {
  wanted_.push_back(order.games);
  if (order.games == 0) return;
  ++round_;
  newest_ = order;
  weights_ = encode_model(model);
  for (int rank = 1; rank < link_->ranks(); ++rank) top_up(rank);
}

bool Dispatcher::ready() {
  while (played_.games < wanted_.front()) {
    const std::optional<Message> message = link_->receive(0);
    if (!message) return false;
    accept(*message);
  }
  return true;
}

Delivery Dispatcher::take() {
  wanted_.pop_front();
  played_.samples.shrink_to_fit();
  return {std::exchange(played_, {}), std::exchange(lag_, {})};
}

void Dispatcher::accept(const Message& message) {
  const auto [header, shard] = unpacked(message);
  const auto age = static_cast<int>(round_ - header.at("round").get<int64_t>());
  Rank& player = ranks_[message.rank];
  if (age > max_staleness_) {
    lag_.dropped_games += header.at("games").get<int64_t>();
    player.divisor = std::min(2 * player.divisor, newest_.games);
  } else {
    played_.add(PlayedGames{std::move(decode_shard(shard, game_).at(0)), header.at("games"),
                            header.at("decisive_games"), header.at("plies"),
                            header.at("longest_game")});
    lag_.rounds = std::max(lag_.rounds, age);
    if (age <= kOrdersEach) player.divisor = std::max(1, player.divisor / 2);
  }
  --player.orders;
  top_up(message.rank);
}

void play_for_learner(Link& link, const std::atomic<bool>& stop) {
  Model model;
  SharedRules rules;
  std::optional<LocalSupply> supply;
  std::optional<ThreadPool> pool;
  std::deque<int64_t> rounds;
  while (!stop && !link.closed()) {
    if (const std::optional<Message> message = link.receive(kLookSeconds)) {
      const auto [header, weights] = unpacked(*message);
      if (!weights.empty()) model = decode_model(weights);
      if (!supply) {
        const Settings settings = player_settings(model, link);
        rules = rules_of(model);
        supply.emplace(rules, settings, placement_of(settings));
        // Its leader only minds the link.
        pool.emplace(link.threads() + 1, std::bind_front(&Supply::work, &*supply));
      }
      supply->order(model, {header.at("games"), header.at("seed"), header.at("guidance")});
      rounds.push_back(header.at("round"));
      pool->wake();
    }
    if (rounds.empty()) continue;
    pool->check();
    if (!supply->ready()) continue;
    link.send({0, answer_to(rounds.front(), supply->take().played, rules->info())});
    rounds.pop_front();
  }
}

}  // namespace kingmaker
