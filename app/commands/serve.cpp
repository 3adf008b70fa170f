#include <csignal>
#include <cstdio>

#include "app/command.hpp"
#include "app/console.hpp"
#include "web/routes.hpp"
#include "web/server.hpp"

namespace kingmaker {
namespace {

constexpr int kUsualPort = 8642;
constexpr int kUsualSearches = 32;

std::vector<Path> paths_of(const Arguments& arguments) {
  if (!arguments.has("PATH")) return {"runs"};
  std::vector<Path> paths;
  for (const std::string& path : arguments.list("PATH")) {
    if (!std::filesystem::is_directory(path)) load_model(path);  // throws with the cause
    paths.emplace_back(path);
  }
  return paths;
}

/// The run or model that was named first, if one was.
std::string opponent_of(const Arguments& arguments, const web::Library& library) {
  const std::vector<web::Source> sources = library.sources();
  const bool named =
      arguments.has("PATH") && !sources.empty() && sources[0].path == arguments.list("PATH")[0];
  return named ? sources[0].id : "shipped";
}

std::string url_of(const std::string& address, int port) {
  if (address == "0.0.0.0" || address == "::") return fmt::format("http://localhost:{}/", port);
  const bool bracketed = address.find(':') != std::string::npos;
  return fmt::format("http://{}:{}/", bracketed ? "[" + address + "]" : address, port);
}

int run_serve(const Arguments& arguments) {
  const std::string address = arguments.text("--host", "127.0.0.1");
  if (address.empty()) throw UsageError("--host needs an address");
  const web::Library library(paths_of(arguments), choose_rules(arguments.game())->info().name,
                             console());
  const auto port = static_cast<int>(arguments.integer("--port", kUsualPort, 0, UINT16_MAX));
  const web::Hosts hosts(address, arguments.list("--allow-host"));
  // Other machines may write no file here. Without the copies, another port would hide their
  // studies.
  const Path shelves = hosts.loopback_only() ? web::shelves_folder() : Path();
  const web::ServerOptions options{
      .address = address,
      .ports =
          arguments.has("--port") || shelves.empty() ? std::vector{port} : std::vector{port, 0},
      .hosts = hosts,
      .searches = static_cast<int>(arguments.integer("--searches", kUsualSearches, 1, 256)),
      .library = library,
      .opponent = opponent_of(arguments, library),
      .shelves = shelves};
  std::signal(SIGPIPE, SIG_IGN);
  const auto announce = [&](int bound) {
    if (!options.hosts.loopback_only())
      print_warning("there is no password: whoever can reach this address can use the server");
    if (arguments.json()) {
      print_json({{"url", url_of(address, bound)}, {"port", bound}});
    } else {
      fmt::print("Open {} in a browser. Ctrl-C stops the server.\n", url_of(address, bound));
    }
    std::fflush(stdout);
  };
  web::serve(options, announce, interruption());
  return 0;
}

}  // namespace

Command serve_command() {
  return {
      "serve",
      "Play, analyse and watch training in a browser",
      {"", "runs/first --port 9000"},
      {{{"PATH", "PATH",
         "Runs, experiments, model files or folders of runs to offer (default: runs)",
         Option::kRepeated},
        {"--port", "N", "0 is any free port (default: 8642; on 127.0.0.1, any if that is taken)"},
        {"--host", "ADDRESS",
         "Where to listen; 0.0.0.0 lets other machines in (default: 127.0.0.1)"},
        {"--allow-host", "NAME", "Another name by which browsers reach this machine",
         Option::kRepeated},
        {"--searches", "N", "How many searches may run at once (default: 32)"},
        {"--game", "NAME", "The game that the page opens with"},
        kJsonOption}},
      run_serve};
}

}  // namespace kingmaker
