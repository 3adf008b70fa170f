#include "app/command.hpp"
#include "app/console.hpp"
#include "engine/catalog.hpp"
#include "io/text.hpp"
#include "web/site_file.hpp"

namespace kingmaker {
namespace {

web::SiteContents contents_of(const Arguments& arguments) {
  web::SiteContents contents;
  std::vector<web::Source> sources;
  bool shipped = !arguments.has("MODEL");
  for (const std::string& path : arguments.list("MODEL")) {
    shipped |= path == "shipped";
    if (path == "shipped") continue;
    web::add_source("", path, sources);
    contents.models.emplace_back(sources.back().name, load_model_or_run(path, console()));
  }
  for (const std::string& game : arguments.list("--game"))
    contents.games.push_back(make_rules(game)->info().name);
  if (!arguments.plugin_game.empty()) contents.games.push_back(arguments.plugin_game);
  if (shipped && !arguments.has("--game"))
    std::ranges::copy(game_names(), std::back_inserter(contents.games));
  return contents;
}

int run_site(const Arguments& arguments) {
  const std::string out = arguments.text("--out");
  const std::string ending = lowercase(Path(out).extension().string());
  if (ending != ".html" && ending != ".htm") throw UsageError("--out must end in .html");
  const std::string html = web::site_file(contents_of(arguments));
  PendingFile file(out);
  file.write(html);
  if (!arguments.has("--overwrite") && !web::is_site_file(out)) file.require_no_loss();
  file.commit();
  if (arguments.json()) {
    print_json({{"file", out}, {"bytes", html.size()}});
  } else {
    fmt::print("Wrote {}, of {:.1f} MB. Open it in a browser, or send it to a friend.\n", out,
               static_cast<double>(html.size()) / 1e6);
  }
  return 0;
}

}  // namespace

Command site_command() {
  return {"site",
          "Write one HTML file that plays and analyses with no server",
          {"runs/first --out first.html", "--game NAME --out game.html"},
          {{{"MODEL", "PATH", "Runs or model files to hold (default: the shipped models)",
             Option::kRepeated},
            {"--out", "FILE", "The file to write, which ends in .html", Option::kRequired},
            {"--game", "NAME", "Hold the shipped models of this game", Option::kRepeated},
            kOverwriteOption,
            kJsonOption}},
          run_site};
}

}  // namespace kingmaker
