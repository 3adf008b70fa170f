#include "train/experiment/design.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"

namespace kingmaker {
namespace {

constexpr int kExperimentVersion = 1;
constexpr std::string_view kOwnPrefix = "experiment.";
constexpr std::string_view kVaryPrefix = "vary.";

/// The settings of one arm, or of one value of a varied key, that lie over the common ones.
struct Variation {
  std::string name{};
  Assignments settings{};
};

/// One spelling for each value, and paths that hold wherever the experiment is taken up again.
Assignment normalised(Assignment each, const Path& folder) {
  const bool names_path = each.key == "learner.data" ||
                          (each.key == "program" && each.value != "this") ||
                          (each.key == "init" && each.value != "shipped") ||
                          (each.key == "config" && std::filesystem::exists(folder / each.value));
  if (names_path && !each.value.empty())
    each.value = std::filesystem::absolute(folder / each.value).lexically_normal();
  if (each.key == "program" && each.value == "this") each.value.clear();
  Settings scratch;
  for (const Declaration& declared : declarations(scratch)) {
    if (declared.key != each.key || std::holds_alternative<Declaration::Choice>(declared.target))
      continue;
    try {
      declared.assign(each.value);
      each.value = parse_assignment("=" + declared.text()).value;
    } catch (const UsageError&) {
      // Another build may allow it. The arms of this one are checked before they run.
    }
  }
  return each;
}

void assign(Arm& arm, const Assignment& each) {
  if (each.key == "run.time") arm.settings.erase("run.games");
  if (each.key == "run.games" && each.value != "0") arm.settings.erase("run.time");
  arm.settings.erase(each.key);
  if (!each.value.empty() && (each.key != "run.games" || each.value != "0"))
    arm.settings[each.key] = each;
}

/// A config that an arm names lies under all else. Its length and seed are the experiment's to set.
Arm arm_of(const Assignments& common, const Variation& variation) {
  Arm arm{variation.name.empty() ? "base" : variation.name};
  assign(arm, {"run.time", "30s", "the default"});
  for (const Assignment& each : common) assign(arm, each);
  for (const Assignment& each : variation.settings) {
    if (each.key == "run.seed")
      throw UsageError(
          "{}: every arm is trained with every seed; give --seeds, and --seed for the first",
          each.origin);
    assign(arm, each);
  }
  const std::string config = arm.value("config");
  arm.settings.erase("config");
  for (const Assignment& each : config.empty() ? Assignments() : config_named(config)) {
    if (each.key == "version") {
      Settings scratch;
      apply_assignments({each}, scratch);
    } else if (each.key != "run.time" && each.key != "run.games" && each.key != "run.seed" &&
               !arm.settings.contains(each.key)) {
      assign(arm, normalised(each, ""));
    }
  }
  return arm;
}

class DesignReader {
 public:
  void read(const Assignment& each, const Path& folder) {
    const std::string& key = each.key;
    const size_t open = key.find('[');
    if (key.starts_with("arm[")) {
      read_arm(each, folder);
    } else if (key.starts_with(kVaryPrefix) && key.ends_with(']') && open == key.rfind('[')) {
      vary({key.substr(kVaryPrefix.size(), open - kVaryPrefix.size()), each.value, each.origin},
           folder);
    } else if (key.starts_with(kVaryPrefix)) {
      throw UsageError("{} must be a list of values, such as [1, 2]", excerpt(key));
    } else if (open != std::string::npos) {
      throw UsageError("{} is a list; to try each of its values, put it under [vary]",
                       excerpt(key.substr(0, open)));
    } else if (key.starts_with("arm.")) {
      throw UsageError("each arm begins with [[arm]], in double brackets");
    } else if (key.starts_with(kOwnPrefix)) {
      read_own(key.substr(kOwnPrefix.size()), each.value);
    } else if (key == "version") {
      require_format_version(each.origin, to_integer(each.value).value_or(0), kExperimentVersion);
    } else if (key == "run.seed") {
      design_.first_seed = integer_between(key, each.value, 0, 999'999'999'000'000);
    } else {
      common_.push_back(normalised(each, folder));
    }
  }

  /// Reads "KEY=A,B", which takes the place of a file's list for that key.
  void read_flag(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos)
      throw UsageError("--vary takes KEY=A,B, not '{}'", excerpt(text));
    const std::string key(trim(std::string_view(text).substr(0, equals)));
    if (std::ranges::count(flagged_, key) > 0)
      throw UsageError("--vary names {} twice", excerpt(key));
    flagged_.push_back(key);
    std::erase_if(axes_, [&](const auto& axis) { return axis[0].settings[0].key == key; });
    for (const std::string_view value : split(std::string_view(text).substr(equals + 1), ',')) {
      if (value.empty()) throw UsageError("--vary {} has an empty value", excerpt(text));
      vary({key, parse_assignment("=" + std::string(value)).value, "--vary"}, "");
    }
  }

  Design finish() {
    std::vector<Variation> crossed = listed_.empty() ? std::vector<Variation>(1) : listed_;
    for (const std::vector<Variation>& axis : axes_) {
      require_few_arms(crossed.size() * axis.size());
      for (const Variation& before : std::exchange(crossed, {})) {
        for (const Variation& value : axis) {
          Variation& both = crossed.emplace_back(before);
          both.name += (both.name.empty() ? "" : " ") + value.name;
          both.settings.push_back(value.settings[0]);
        }
      }
    }
    if (crossed.size() < 2)
      throw UsageError(
          "an experiment needs two arms: give --vary KEY=A,B, or a file with [vary] or [[arm]]");
    for (const Variation& variation : crossed) {
      Arm arm = arm_of(common_, variation);
      const std::string name = arm.name;
      for (int copy = 2; std::ranges::count(design_.arms, arm.name, &Arm::name) > 0; ++copy)
        arm.name = fmt::format("{} ({})", name, copy);
      design_.arms.push_back(std::move(arm));
    }
    return design_;
  }

 private:
  static void require_few_arms(size_t count) {
    if (count > Design::kMaxArms) throw UsageError("over the limit of {} arms", Design::kMaxArms);
  }

  void read_own(const std::string& key, const std::string& value) {
    constexpr int kMaxSeeds = 10'000;
    require_known_keys("[experiment]", {{key, value}}, {"seeds", "play", "early_stop"});
    if (key == "seeds") design_.seeds = static_cast<int>(integer_between(key, value, 2, kMaxSeeds));
    if (key == "play") design_.play = options_text(parse_options(value));
    if (key != "early_stop") return;
    if (value != "true" && value != "false")
      throw UsageError("early_stop must be true or false, not '{}'", excerpt(value));
    design_.early_stop = value == "true";
  }

  void read_arm(const Assignment& each, const Path& folder) {
    const size_t close = each.key.find(']');
    const auto index =
        static_cast<size_t>(integer_between("an arm", each.key.substr(4, close - 4), 0, INT32_MAX));
    require_few_arms(index + 1);
    if (index >= listed_.size()) listed_.resize(index + 1);
    if (close + 1 == each.key.size() && each.value.empty()) return;
    const std::string key = each.key.substr(std::min(close + 2, each.key.size()));
    if (key.empty() || key.find('[') != std::string::npos)
      throw UsageError("an arm is a table with one value for each key");
    Variation& arm = listed_[index];
    if (key == "name") {
      arm.name = each.value;
      named_.push_back(index);
      return;
    }
    arm.settings.push_back(normalised({key, each.value, each.origin}, folder));
    if (std::ranges::count(named_, index) == 0)
      arm.name += fmt::format("{}{}={}", arm.name.empty() ? "" : " ", key, each.value);
  }

  void vary(const Assignment& each, const Path& folder) {
    if (axes_.empty() || axes_.back()[0].settings[0].key != each.key) axes_.emplace_back();
    require_few_arms(axes_.back().size() + 1);
    axes_.back().push_back({each.key + "=" + each.value, {normalised(each, folder)}});
  }

  Design design_;
  Assignments common_;
  std::vector<Variation> listed_;
  std::vector<size_t> named_;
  std::vector<std::vector<Variation>> axes_;
  std::vector<std::string> flagged_;
};

std::string line_of(const Assignment& each) {
  const bool plain =
      std::ranges::all_of(each.key, [](char c) { return is_letter(c) || c == '.' || c == '_'; });
  return fmt::format("{} = {}\n", plain ? each.key : toml_string(each.key),
                     toml_string(each.value));
}

std::map<std::string, std::string> facts_of(const Design& design) {
  std::map<std::string, std::string> facts{{"first seed", std::to_string(design.first_seed)},
                                           {"play", design.play},
                                           {"early_stop", design.early_stop ? "true" : "false"}};
  for (size_t index = 0; index < design.arms.size(); ++index) {
    for (const auto& [key, each] : design.arms[index].settings)
      facts[fmt::format("arm {}'s {}", index + 1, key)] = each.value;
  }
  return facts;
}

}  // namespace

std::string Arm::value(const std::string& key) const {
  return settings.contains(key) ? settings.at(key).value : "";
}

Design make_design(const Assignments& file, const Path& folder, const Assignments& overrides,
                   const std::vector<std::string>& varied) {
  DesignReader reader;
  for (auto [layer, base] : {std::pair(file, folder), std::pair(overrides, Path())}) {
    // As in a run, games count before a time that is given beside them.
    std::stable_partition(layer.begin(), layer.end(),
                          [](const Assignment& each) { return !each.key.ends_with("run.games"); });
    for (const Assignment& each : layer) {
      try {
        reader.read(each, base);
      } catch (const UsageError& error) {
        throw UsageError("{}: {}", each.origin, error.what());
      }
    }
  }
  for (const std::string& text : varied) reader.read_flag(text);
  return reader.finish();
}

std::string arm_name(const Design& design, int index) {
  return index < 0 ? design.arms[0].name + ", halved" : design.arms[index].name;
}

std::string design_text(const Design& design) {
  const auto is_common = [&](const Assignment& each) {
    return std::ranges::all_of(design.arms,
                               [&](const Arm& arm) { return arm.value(each.key) == each.value; });
  };
  std::string text =
      fmt::format("version = {}\nrun.seed = {}\n", kExperimentVersion, design.first_seed);
  for (const auto& [key, each] : design.arms[0].settings)
    text += is_common(each) ? line_of(each) : "";
  text += fmt::format("\n[experiment]\nseeds = {}\nplay = {}\nearly_stop = {}\n", design.seeds,
                      toml_string(design.play), design.early_stop);
  for (const Arm& arm : design.arms) {
    text += fmt::format("\n[[arm]]\nname = {}\n", toml_string(arm.name));
    for (const auto& [key, each] : arm.settings) text += is_common(each) ? "" : line_of(each);
  }
  return text;
}

std::string first_difference(const Design& kept, const Design& wanted) {
  if (kept.arms.size() != wanted.arms.size())
    return fmt::format("number of arms is {}, not {}", kept.arms.size(), wanted.arms.size());
  auto was = facts_of(kept);
  auto now = facts_of(wanted);
  auto all = was;
  all.insert(now.begin(), now.end());
  const auto shown = [](const std::string& value) {
    return value.empty() ? "unset" : excerpt(value);
  };
  for (const auto& [fact, either] : all) {
    if (was[fact] != now[fact])
      return fmt::format("{} is {}, not {}", fact, shown(was[fact]), shown(now[fact]));
  }
  return "";
}

}  // namespace kingmaker
