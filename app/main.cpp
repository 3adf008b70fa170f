#include <malloc.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "app/command.hpp"
#include "app/console.hpp"
#include "engine/catalog.hpp"
#include "io/error.hpp"
#include "io/text.hpp"
#include "io/version.hpp"

namespace kingmaker {
namespace {

constexpr int kFailure = 1;
constexpr int kWrongUsage = 2;

void declare(const Command& command, CLI::App& parser, Arguments& arguments) {
  CLI::App& sub = *parser.add_subcommand(command.name, command.summary);
  std::string examples = "Examples:";
  for (const std::string& example : command.examples) {
    examples += fmt::format("\n  {} {} {}", program_name(), command.name, example);
  }
  sub.footer(examples);
  for (const std::vector<Option>& group : command.option_groups) {
    for (const Option& option : group) {
      const auto note = [&arguments, name = option.name](const std::string& value) {
        arguments.given[name].push_back(value);
      };
      if (option.placeholder.empty()) {
        sub.add_flag_callback(
            option.name, [note] { note(""); }, option.help);
        continue;
      }
      CLI::Option* added = sub.add_option(option.name)->description(option.help)->each(note);
      added->type_name(option.placeholder)->required(option.count == Option::kRequired);
      if (option.count == Option::kRepeated) {
        const bool positional = !option.name.starts_with('-');
        if (positional) added->expected(1, -1)->allow_extra_args();
        added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
      }
    }
  }
}

int run(int count, char** words) {
  const std::vector<Command> commands = all_commands();
  CLI::App parser("Self-play reinforcement learning for board games.", program_name());
  parser.set_version_flag("--version", "kingmaker " KINGMAKER_VERSION);
  parser.require_subcommand(1);
  parser.add_flag_callback("--events", print_as_events)->group("")->trigger_on_parse();
  Arguments arguments;
  std::vector<std::string> names;
  for (const Command& command : commands) {
    declare(command, parser, arguments);
    names.push_back(command.name);
  }
  if (count == 1) {
    fmt::print(stderr, "{}", parser.help());
    return kWrongUsage;
  }
  if (words[1][0] != '-' && std::ranges::count(names, words[1]) == 0) {
    throw UsageError("unknown command '{}'; the nearest is '{}'", excerpt(words[1]),
                     nearest(words[1], names));
  }
  try {
    parser.parse(count, words);
  } catch (const CLI::Success& request) {
    return parser.exit(request);
  } catch (const CLI::ParseError& error) {
    throw UsageError("{} (see --help)", error.what());
  }
  const Command& command =
      *std::ranges::find(commands, parser.get_subcommands()[0]->get_name(), &Command::name);
  for (const std::string& path : arguments.list("--plugin")) {
    const std::string game = load_plugin(path);
    if (arguments.plugin_game.empty()) arguments.plugin_game = game;
  }
  // Lifts the limit of one thread a core; each arena sets its own.
  const tbb::global_control most(tbb::global_control::max_allowed_parallelism,
                                 std::max(arguments.threads(), 256));
  const int status =
      tbb::task_arena(arguments.threads()).execute([&] { return command.run(arguments); });
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw Error("cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace kingmaker

int main(int count, char** words) {
  using namespace kingmaker;
#ifdef __GLIBC__
  // LibTorch frees and allocates the same megabytes at every step; keep them from the kernel.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error that we can report
  try {
    return run(count, words);
  } catch (const UsageError& error) {
    print_error(error.what());
    return kWrongUsage;
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return kFailure;
}
