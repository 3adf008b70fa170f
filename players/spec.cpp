#include "players/spec.hpp"

#include <algorithm>
#include <filesystem>

#include "engine/catalog.hpp"
#include "engine/search/player.hpp"
#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr std::string_view kHubParameter = "param.";

/// The value of an option, as it was typed.
struct Typed {
  const std::string& key;
  const std::string& text;

  int count(int most) const { return static_cast<int>(integer_between(key, text, 1, most)); }
  uint64_t nodes() const { return integer_between(key, text, 1, 1'000'000'000'000); }

  double seconds() const {
    const double value = parse_duration(text);
    if (value == 0) throw UsageError("{} must be above zero", key);
    return value;
  }

  int place_among(const std::vector<std::string>& allowed) const {
    const auto found = std::ranges::find(allowed, text);
    if (found == allowed.end())
      throw UsageError("{} must be {}, not '{}'", key, join(allowed, " or "), excerpt(text));
    return static_cast<int>(found - allowed.begin());
  }

  Path folder() const {
    const std::string path = join(split_command(text), " ");
    if (!std::filesystem::is_directory(path))
      throw UsageError("{} must be a folder, and '{}' is none", key, excerpt(path));
    return path;
  }
};

/// Who takes an option. A network has two of these: what runs it, and its search.
enum Role : unsigned {
  kFixedMcts = 1,
  kBaseline = 2,
  kHub = 4,
  kOwnNetwork = 8,
  kGuestNetwork = 16,
  kMcts = 32,
  kAlphaBeta = 64
};

struct PlayerOption {
  std::string_view key;
  unsigned roles;
  void (*read)(PlayerSpec& spec, const Typed& value);
};

using P = PlayerSpec&;
using V = const Typed&;
constexpr unsigned kTimed = kFixedMcts | kBaseline | kHub | kMcts | kAlphaBeta;

/// Beside these, a network's search takes those of parameter_declarations().
constexpr auto kPlayerOptions = std::to_array<PlayerOption>({
    {"search", kOwnNetwork | kGuestNetwork,
     [](P p, V v) { p.search = static_cast<SearchKind>(v.place_among(kSearchNames)); }},
    {"time", kTimed, [](P p, V v) { p.limits.seconds = v.seconds(); }},
    {"nodes", kTimed, [](P p, V v) { p.limits.nodes = v.nodes(); }},
    {"sims", kFixedMcts | kMcts,
     [](P p, V v) {
       p.limits.nodes = v.nodes();
       p.search = p.search.value_or(SearchKind::kMcts);
     }},
    {"depth", kBaseline | kHub | kAlphaBeta,
     [](P p, V v) { p.limits.depth = v.count(kMaxSearchDepth); }},
    {"threads", kBaseline | kMcts | kAlphaBeta,
     [](P p, V v) { p.threads = v.count(kMostSearchThreads); }},
    {"hash", kBaseline | kAlphaBeta,
     [](P p, V v) { p.hash_megabytes = v.count(kMostHashMegabytes); }},
    {"batch", kMcts, [](P p, V v) { p.batch = v.count(TreeSearch::kMostLeavesOut); }},
    {"tablebase", kMcts | kAlphaBeta,
     [](P p, V v) {
       const int place = v.place_among({"off", "2", "3", "4", "5", "6"});
       p.table_pieces = place == 0 ? 0 : place + 1;
     }},
    {"book", kBaseline | kMcts | kAlphaBeta,
     [](P p, V v) { p.book = join(split_command(v.text), " "); }},
    {"level", kBaseline | kMcts | kAlphaBeta, [](P p, V v) { p.level = &level_named(v.text); }},
    {"variety", kFixedMcts | kBaseline | kOwnNetwork | kGuestNetwork,
     [](P p, V v) { p.variety = static_cast<int>(integer_between(v.key, v.text, 0, 10'000)); }},
    {"evaluator", kOwnNetwork,
     [](P p, V v) {
       p.on_torch = v.place_among({"native", "torch"}) == 1;
     }},
    {"device", kOwnNetwork, [](P p, V v) { p.device = v.text; }},
    {"precision", kOwnNetwork,
     [](P p, V v) {
       p.bfloat16 = v.place_among({"float32", "bfloat16"}) == 1;
     }},
    {"at_once", kGuestNetwork, [](P p, V v) { p.games_at_once = v.count(256); }},
    {"cmd", kHub, [](P p, V v) { p.hub.command = split_command(v.text); }},
    {"dir", kHub, [](P p, V v) { p.hub.folder = v.folder(); }},
    {"grace", kHub, [](P p, V v) { p.hub.grace = v.seconds(); }},
    {"patience", kHub, [](P p, V v) { p.hub.patience = v.seconds(); }},
});

unsigned roles_of(const PlayerSpec& spec, const GameInfo& game) {
  if (spec.kind == PlayerKind::kRollout || spec.kind == PlayerKind::kReference) return kFixedMcts;
  if (spec.kind == PlayerKind::kBaseline) return kBaseline;
  if (spec.kind == PlayerKind::kHub) return kHub;
  const std::optional<SearchKind> search = spec.search_in(game);
  if (!search) return 0;
  const unsigned runner = spec.is_network() ? kOwnNetwork : kGuestNetwork;
  if (search == SearchKind::kPolicy) return runner;
  return runner | (search == SearchKind::kMcts ? kMcts : kAlphaBeta);
}

/// Cuts at commas, except those in quotes or before the first key=value, which belong to a path.
std::vector<std::string> fields_of(const std::string& text) {
  std::vector<std::string> fields(1);
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool in_path =
        fields.size() == 1 && std::ranges::count(kPlayerKinds, fields[0]) == 0 &&
        text.substr(at, text.find(',', at + 1) - at).find('=') == std::string::npos;
    if (fields.size() > 1 && (quote == 0 ? c == '"' || c == '\'' : c == quote))
      quote = quote == 0 ? c : '\0';
    if (c == ',' && quote == 0 && !in_path) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  return fields;
}

PlayerSpec without_options(const std::string& source, const Notices& notices,
                           const Guests& guests) {
  if (const auto guest = guests.find(source); guest != guests.end()) {
    return {.kind = guest->second.network ? PlayerKind::kGuestNetwork : PlayerKind::kGuestPlayer,
            .guest = guest->second};
  }
  if (const auto word = std::ranges::find(kPlayerKinds, source); word != kPlayerKinds.end())
    return {static_cast<PlayerKind>(word - kPlayerKinds.begin())};
  if (std::filesystem::exists(source) || source.find_first_of("/.") != std::string::npos)
    return PlayerSpec::of_path(source, notices);
  if (source == "reference") return {PlayerKind::kReference};
  throw UsageError("'{}' is no run folder, model file or kind of player ({})", excerpt(source),
                   join(kPlayerKinds, ", "));
}

}  // namespace

PlayerSpec PlayerSpec::parse(const std::string& text, const Notices& notices,
                             const Guests& guests) {
  const std::vector<std::string> fields = fields_of(text);
  std::map<std::string, std::string> options;
  for (size_t index = 1; index < fields.size(); ++index) {
    const std::string_view field = trim(fields[index]);
    const size_t equals = field.find('=');
    if (equals == std::string_view::npos ||
        !options.emplace(field.substr(0, equals), field.substr(equals + 1)).second) {
      throw UsageError("in '{}': expected key=value with a new key, not '{}'", excerpt(text),
                       excerpt(field));
    }
  }
  PlayerSpec spec = without_options(fields[0], notices, guests);
  spec.name = text;
  spec.source = fields[0];
  for (const auto& [key, value] : options) spec.set(key, value);
  return spec;
}

PlayerSpec PlayerSpec::of_path(const std::string& path, const Notices& notices) {
  if (path == "shipped") return {PlayerKind::kShipped, path, path};
  return of_model(load_model_or_run(path, notices), path);
}

PlayerSpec PlayerSpec::of_model(Model model, const std::string& name) {
  return {PlayerKind::kModel, name, name, std::make_shared<const Model>(std::move(model))};
}

void PlayerSpec::set(const std::string& key, const std::string& value) {
  if (kind == PlayerKind::kHub && key.starts_with(kHubParameter)) {
    hub.parameters[key.substr(kHubParameter.size())] = value;
    return;
  }
  for (const PlayerOption& option : kPlayerOptions) {
    if (option.key == key) option.read(*this, {key, value});
  }
  given[key] = value;
}

std::vector<std::string> PlayerSpec::own_options(const GameInfo& game) const {
  const unsigned roles = roles_of(*this, game);
  std::vector<std::string> keys;
  for (const PlayerOption& option : kPlayerOptions) {
    if ((option.roles & roles) != 0) keys.emplace_back(option.key);
  }
  for (const ParameterDeclaration& declared : parameter_declarations()) {
    if (declared.search == search_in(game)) keys.emplace_back(declared.name);
  }
  if (kind == PlayerKind::kHub) keys.push_back(fmt::format("{}NAME", kHubParameter));
  return keys;
}

void PlayerSpec::require_own_options(const GameInfo& game) const {
  const std::optional<SearchKind> chosen = search_in(game);
  require_known_keys(chosen ? "search=" + name_of(*chosen) : source, given, own_options(game));
}

std::optional<SearchKind> PlayerSpec::search_in(const GameInfo& game) const {
  if (!is_network() && kind != PlayerKind::kGuestNetwork) return std::nullopt;
  return search.value_or(is_network() && game.suits_alpha_beta() ? SearchKind::kAlphaBeta
                                                                 : SearchKind::kMcts);
}

std::vector<PlayerSpec> parse_players(const std::vector<std::string>& texts, const Notices& notices,
                                      const Guests& guests) {
  std::vector<PlayerSpec> specs;
  specs.reserve(texts.size());
  for (const std::string& text : texts) {
    specs.push_back(PlayerSpec::parse(text, notices, guests));
    specs.back().tables = specs[0].tables;
  }
  return specs;
}

SharedRules choose_rules(const GameChoice& choice, const std::vector<PlayerSpec>& players) {
  const auto trained =
      std::ranges::find_if(players, [](const PlayerSpec& spec) { return spec.model != nullptr; });
  const Model* model = trained == players.end() ? nullptr : trained->model.get();
  const std::string fallback = choice.fallback.empty() ? default_game() : choice.fallback;
  const std::string game = choice.game.value_or(model != nullptr ? model->game : fallback);
  RuleOptions options = choice.options;
  if (model != nullptr && model->game == game)
    options.merge(RuleOptions(rules_of(*model)->info().options));
  return make_rules(game, options);
}

std::string player_help() {
  return "random, greedy, rollout, baseline, reference, shipped, hub,cmd=PROGRAM, or a run folder "
         "or model file; then options such as ,time=10ms ,depth=6 ,nodes=5000 ,sims=800 "
         ",search=policy|mcts|alphabeta ,level=club ,book=on ,variety=40";
}

}  // namespace kingmaker
