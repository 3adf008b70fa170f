#include "train/cluster/ranks.hpp"

#include <nlohmann/json.hpp>

#include "engine/catalog.hpp"
#include "io/alarm.hpp"
#include "io/error.hpp"
#include "train/config.hpp"
#include "train/shard.hpp"

namespace kingmaker {
namespace {

using nlohmann::json;

constexpr int kProtocolVersion = 1;
constexpr int kOrdersEach = 2;
constexpr double kStopCheckSeconds = 0.05;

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

}  // namespace

Dispatcher::Dispatcher(Link& link, GameInfo game, int max_staleness)
    : link_(&link), game_(std::move(game)), max_staleness_(max_staleness), ranks_(link.ranks()) {
  if (link.ranks() < 2) throw Error("a job of one rank has nobody to play its games");
}

void Dispatcher::top_up(int rank, const Order& order, const std::string& weights) {
  const int players = link_->ranks() - 1;
  for (Rank& player = ranks_[rank]; player.orders < kOrdersEach; ++player.orders) {
    const json header{
        {"round", round_},
        {"games", std::max(1, (order.games + players - 1) / players / player.divisor)},
        {"seed", substream(order.seed, orders_++)},
        {"guidance", order.guidance}};
    const bool has_them = std::exchange(player.weights_round, round_) == round_;
    link_->send({rank, packed(header, has_them ? std::string_view() : weights)});
  }
}

std::optional<Delivery> Dispatcher::gather(const Model& model, const Order& order,
                                           const std::atomic<bool>& stop) {
  ++round_;
  const std::string weights = encode_model(model);
  for (int rank = 1; rank < link_->ranks(); ++rank) top_up(rank, order, weights);
  Harvest harvest;
  Lag lag;
  while (harvest.games < order.games) {
    if (stop && !order.keep_part) return std::nullopt;
    if (stop) break;
    const std::optional<Message> message = link_->receive(kStopCheckSeconds);
    if (!message) continue;
    const auto [header, shard] = unpacked(*message);
    const auto age = static_cast<int>(round_ - header.at("round").get<int64_t>());
    Rank& player = ranks_[message->rank];
    if (age > max_staleness_) {
      lag.dropped_games += header.at("games").get<int64_t>();
      player.divisor = std::min(2 * player.divisor, order.games);
    } else {
      harvest.add({std::move(decode_shard(shard, game_).at(0)), header.at("games"),
                   header.at("decisive_games"), header.at("plies"), header.at("longest_game")});
      lag.rounds = std::max(lag.rounds, age);
      if (age <= kOrdersEach) player.divisor = std::max(1, player.divisor / 2);
    }
    --player.orders;
    top_up(message->rank, order, weights);
  }
  harvest.samples.shrink_to_fit();
  return Delivery{std::move(harvest), lag};
}

void play_for_learner(Link& link) { play_for_learner(link, link.closed()); }

void play_for_learner(Link& link, const std::atomic<bool>& stop) {
  const Alarm over(INFINITY, [&] { return stop || link.closed(); });
  Model model;
  SharedRules rules;
  std::optional<LocalSupply> supply;
  while (!over.flag()) {
    const std::optional<Message> message = link.receive(kStopCheckSeconds);
    if (!message) continue;
    const auto [header, weights] = unpacked(*message);
    if (!weights.empty()) model = decode_model(weights);
    if (!supply) {
      Settings settings;
      apply_assignments(parse_config(model.config, "the learner's settings", "UTF-8"), settings);
      if (!settings.batched()) settings.device = "cpu";  // a GPU is then the learner's alone
      settings.local_rank = link.local_rank();
      rules = rules_of(model);
      supply.emplace(rules, settings, placement_of(settings));
    }
    const Order order{header.at("games"), header.at("seed"), header.at("guidance")};
    const std::optional<Delivery> delivery = supply->gather(model, order, over.flag());
    if (!delivery) return;
    const Harvest& harvest = delivery->harvest;
    const json answer{{"round", header.at("round")},
                      {"games", harvest.games},
                      {"decisive_games", harvest.decisive_games},
                      {"plies", harvest.plies},
                      {"longest_game", harvest.longest_game}};
    link.send({0, packed(answer, encode_shard(rules->info().label(), {&harvest.samples}))});
  }
}

}  // namespace kingmaker
