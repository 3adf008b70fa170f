#include "train/config.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "io/error.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "io/unicode.hpp"

namespace kingmaker {
namespace {

constexpr int kConfigVersion = 1;
constexpr size_t kMaxLineBytes = 2000;
constexpr int64_t kMaxDots = 5000;  // bounds nesting by dotted keys, which toml++ does not

void collect(const toml::node& node, const std::string& key, std::string_view name, bool lists,
             Assignments& found) {
  const std::string origin = fmt::format("{} line {}", name, node.source().begin.line);
  if (const auto* section = node.as_table()) {
    if (section->empty() && key.ends_with(']')) found.push_back({key, "", origin});
    for (const auto& [part, inner] : *section)
      collect(inner, (key.empty() ? key : key + ".") + std::string(part.str()), name, lists, found);
  } else if (const auto* list = node.as_array(); list != nullptr && lists) {
    if (list->empty()) throw UsageError("{}: {} is an empty list", origin, excerpt(key));
    for (size_t index = 0; index < list->size(); ++index)
      collect((*list)[index], fmt::format("{}[{}]", key, index), name, lists, found);
  } else if (const auto* text = node.as_string()) {
    found.push_back({key, text->get(), origin});
  } else if (const auto* whole = node.as_integer()) {
    found.push_back({key, std::to_string(whole->get()), origin});
  } else if (const auto* real = node.as_floating_point()) {
    found.push_back({key, fmt::format("{}", real->get()), origin});
  } else if (const auto* flag = node.as_boolean()) {
    found.push_back({key, flag->get() ? "true" : "false", origin});
  } else {
    throw UsageError("{}: {} must be a number or a string", origin, excerpt(key));
  }
}

std::string_view last_part(std::string_view key) { return key.substr(key.rfind('.') + 1); }

/// A key in the wrong section is a likelier slip than a misspelling of another key.
std::string nearest_key(const std::string& key, const std::vector<Declaration>& declared) {
  std::vector<std::string> keys{"game"};
  std::vector<std::string> namesakes;
  for (const Declaration& declaration : declared) {
    keys.push_back(declaration.key);
    if (last_part(declaration.key) == last_part(key)) namesakes.push_back(declaration.key);
  }
  return nearest(key, namesakes.empty() ? keys : namesakes);
}

void apply_one(const Assignment& assignment, const std::vector<Declaration>& declared,
               Settings& settings) {
  const auto& [key, value, origin] = assignment;
  if (key == "version") {
    require_format_version(origin, to_integer(value).value_or(0), kConfigVersion);
  } else if (key == "game") {
    settings.game = value;
  } else if (key.starts_with(kRulesPrefix)) {
    settings.rules[key.substr(kRulesPrefix.size())] = value;
  } else if (const auto found = std::ranges::find(declared, key, &Declaration::key);
             found != declared.end()) {
    found->assign(value);
  } else {
    throw UsageError("unknown key '{}'; the nearest is '{}'", excerpt(key),
                     nearest_key(key, declared));
  }
}

Assignments flattened(std::string_view toml, std::string_view name, const std::string& encoding,
                      bool lists) {
  const std::string text = to_utf8(toml, encoding);
  int number = 0;
  int64_t dots = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (line.starts_with('#')) continue;
    if ((dots += std::ranges::count(line, '.')) > kMaxDots)
      throw UsageError("{} line {}: over the limit of {} dots a file", name, number, kMaxDots);
    if (line.size() > kMaxLineBytes) {
      throw UsageError("{} line {}: over the limit of {} bytes a line", name, number,
                       kMaxLineBytes);
    }
  }
  try {
    Assignments found;
    collect(toml::parse(text), "", name, lists, found);
    // A later release's file is recognised as one before its unknown keys are met.
    std::stable_partition(found.begin(), found.end(),
                          [](const Assignment& each) { return each.key == "version"; });
    return found;
  } catch (const toml::parse_error& error) {
    throw UsageError("{} line {}: {}", name, error.source().begin.line, error.description());
  }
}

}  // namespace

Assignments parse_config(std::string_view toml, std::string_view name,
                         const std::string& encoding) {
  return flattened(toml, name, encoding, /*lists=*/false);
}

Assignments parse_config_with_lists(std::string_view toml, std::string_view name,
                                    const std::string& encoding) {
  return flattened(toml, name, encoding, /*lists=*/true);
}

Assignments read_config(const Path& path, const std::string& encoding) {
  return parse_config(read_file(path, kMaxConfigBytes), path.string(), encoding);
}

Assignments config_named(const std::string& name, const std::string& encoding) {
  for (const std::string& path : {name, "configs/" + name + ".toml"}) {
    if (!std::filesystem::exists(name) && built_in_configs().contains(path))
      return parse_config(built_in_configs().at(path), path);
  }
  return read_config(name, encoding);
}

Assignment parse_assignment(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw UsageError("--set takes KEY=VALUE, not '{}'", excerpt(text));
  std::string_view value = trim(text.substr(equals + 1));
  if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
    value = value.substr(1, value.size() - 2);
  }
  return {std::string(trim(text.substr(0, equals))), std::string(value), "--set"};
}

void apply_assignments(const Assignments& assignments, Settings& settings) {
  const std::vector<Declaration> declared = declarations(settings);
  for (const Assignment& assignment : assignments) {
    try {
      apply_one(assignment, declared, settings);
    } catch (const UsageError& error) {
      throw UsageError("{}: {}", assignment.origin, error.what());
    }
  }
}

std::string config_text(Settings settings, bool comments) {
  std::string text = fmt::format("version = {}\ngame = \"{}\"\n", kConfigVersion, settings.game);
  if (!settings.rules.empty()) text += "\n[rules]\n";
  for (const auto& [key, value] : settings.rules) text += fmt::format("{} = \"{}\"\n", key, value);
  std::string section;
  for (const Declaration& declaration : declarations(settings)) {
    const std::string own_section = declaration.key.substr(0, declaration.key.find('.'));
    if (std::exchange(section, own_section) != own_section)
      text += fmt::format("\n[{}]\n", section);
    if (comments) text += fmt::format("# {}\n", declaration.help);
    text += fmt::format("{} = {}\n", last_part(declaration.key), declaration.text());
  }
  return text;
}

// A JSON string is a TOML string.
std::string toml_string(const std::string& text) { return std::string(trim(json_line(text))); }

std::vector<Conflict> fixed_conflicts(Settings saved, Settings wanted) {
  std::vector<Conflict> conflicts;
  const auto compare = [&](const std::string& key, const std::string& was, const std::string& now) {
    if (was != now) conflicts.push_back({key, was, excerpt(now)});
  };
  // Saved samples may move, but cannot take the place of self-play or give way to it.
  if (!saved.learner.data.empty() && !wanted.learner.data.empty())
    saved.learner.data = wanted.learner.data;
  compare("game", saved.game, wanted.game);
  if (conflicts.empty())
    compare("rules", "'" + options_text(saved.rules) + "'", "'" + options_text(wanted.rules) + "'");
  const std::vector<Declaration> before = declarations(saved);
  const std::vector<Declaration> after = declarations(wanted);
  for (size_t index = 0; index < before.size(); ++index) {
    if (before[index].fixed) compare(before[index].key, before[index].text(), after[index].text());
  }
  return conflicts;
}

void require_resumable(Settings saved, Settings wanted) {
  std::vector<std::string> conflicts;
  for (const Conflict& each : fixed_conflicts(std::move(saved), std::move(wanted)))
    conflicts.push_back(fmt::format("{} is {}, not {}", each.key, each.saved, each.wanted));
  if (!conflicts.empty()) {
    throw UsageError("the run's {}; that cannot change, so choose another folder with --out",
                     join(conflicts, " and its "));
  }
}

std::string settings_table() {
  Settings defaults;
  std::string table = "| key | default | allowed | meaning |\n|---|---|---|---|\n";
  for (const Declaration& declaration : declarations(defaults)) {
    table += fmt::format("| `{}` | `{}` | {} | {}{} |\n", declaration.key, declaration.text(),
                         declaration.range_text(), declaration.help,
                         declaration.fixed ? " Fixed for a run." : "");
  }
  return table;
}

}  // namespace kingmaker
