// Each shell's script is written from the commands' own declarations.
#include "app/command.hpp"
#include "engine/catalog.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "players/spec.hpp"

namespace kingmaker {
namespace {

bool is_named(const Option& option) { return option.name.starts_with('-'); }

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options{{"--help", "", "Describe this command"}};
  for (const std::vector<Option>& group : command.option_groups)
    options.insert(options.end(), group.begin(), group.end());
  return options;
}

/// The words that an option takes, with spaces between them. Files are offered as well.
std::string values_of(const Option& option) {
  if (option.name == "--game") return join(game_names(), " ");
  if (option.name == "--openings") return "sharp ballots";
  if (option.name == "--device") return "auto cpu cuda";
  if (option.name == "PLAYER" || option.placeholder == "PLAYER") return join(kPlayerKinds, " ");
  if (option.name == "MODEL" || option.placeholder == "MODEL") return "shipped";
  if (option.placeholder.find('|') == std::string::npos) return "";
  std::string values = option.placeholder;
  std::ranges::replace(values, '|', ' ');
  return values;
}

/// The arms of a `case` on "COMMAND PREVIOUS CURRENT" that sets `offers`, for bash and zsh alike.
std::string case_arms(const std::vector<Command>& commands) {
  std::string arms;
  const auto add = [&](const std::string& pattern, const std::string& offers) {
    arms += fmt::format("    {}) offers='{}' ;;\n", pattern, offers);
  };
  std::vector<std::string> names{"--help", "--version"};
  for (const Command& command : commands) {
    names.push_back(command.name);
    std::vector<std::string> flags;
    std::string positional;
    for (const Option& option : options_of(command)) {
      if (!is_named(option)) {
        positional += values_of(option);
        continue;
      }
      flags.push_back(option.name);
      if (!option.placeholder.empty())
        add(fmt::format("'{} {} '*", command.name, option.name), values_of(option));
    }
    add(fmt::format("'{} '*' -'*", command.name), join(flags, " "));
    add(fmt::format("'{} '*", command.name), positional);
  }
  add("' '*", join(names, " "));
  return arms;
}

std::string bash_script(const std::vector<Command>& commands) {
  return fmt::format(R"sh(_kingmaker() {{
  local offers='' name=''
  if ((COMP_CWORD > 1)); then name=${{COMP_WORDS[1]}}; fi
  case "$name $3 $2" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$2")
}}
complete -o default -F _kingmaker kingmaker
)sh",
                     case_arms(commands));
}

std::string zsh_script(const std::vector<Command>& commands) {
  return fmt::format(R"sh(#compdef kingmaker
_kingmaker() {{
  local offers='' name=''
  if ((CURRENT > 2)); then name=$words[2]; fi
  case "$name $words[CURRENT-1] $PREFIX" in
{}  esac
  compadd -- ${{=offers}} || _files
}}
if [[ $funcstack[1] == _kingmaker ]]; then _kingmaker; else compdef _kingmaker kingmaker; fi
)sh",
                     case_arms(commands));
}

std::string fish_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) (quoted += c == '\'' || c == '\\' ? "\\" : "") += c;
  return quoted + "'";
}

std::string fish_script(const std::vector<Command>& commands) {
  std::string script;
  for (const Command& command : commands) {
    script += fmt::format("complete -c kingmaker -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, fish_quoted(command.summary));
    for (const Option& option : options_of(command)) {
      script +=
          fmt::format("complete -c kingmaker -n '__fish_seen_subcommand_from {}'", command.name);
      if (is_named(option)) {
        script += fmt::format(" -l {} -d {}{}", option.name.substr(2), fish_quoted(option.help),
                              option.placeholder.empty() ? "" : " -r");
      }
      script += values_of(option).empty() ? "\n" : fmt::format(" -a '{}'\n", values_of(option));
    }
  }
  return script;
}

int run_completion(const Arguments& arguments) {
  const std::map<std::string, decltype(&bash_script)> writers{
      {"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}};
  const auto writer = writers.find(arguments.text("SHELL"));
  if (writer == writers.end())
    throw UsageError("the shell must be bash, zsh or fish, not '{}'",
                     excerpt(arguments.text("SHELL")));
  fmt::print("{}", writer->second(all_commands()));
  return 0;
}

}  // namespace

Command completion_command() {
  return {"completion",
          "Print the script that completes commands and options in a shell",
          {"bash", "fish"},
          {{{"SHELL", "bash|zsh|fish", "The shell that will read it", Option::kRequired}}},
          run_completion};
}

}  // namespace kingmaker
