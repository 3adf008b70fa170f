#include "web/site_file.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <set>

#include "engine/catalog.hpp"
#include "io/compression.hpp"
#include "io/host.hpp"
#include "io/text.hpp"

namespace kingmaker::web {
namespace {

/// web/site/bundle.js begins a file with this and the version.
constexpr std::string_view kSiteSignature = "<!doctype html><!-- Kingmaker ";
constexpr size_t kMaxEngineBytes = 64 << 20;

std::string packed(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Base64 = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  const std::string stream = deflated(bytes);
  return {Base64(stream.data()), Base64(stream.data() + stream.size())};
}

/// A plugin's game is compiled into an engine of its own, which lies beside the plugin.
std::string page_and_engine(const std::set<std::string>& games) {
  std::set<Path> plugins;
  for (const std::string& game : games) plugins.insert(plugin_of(game));
  plugins.erase(Path());
  if (plugins.size() > 1) throw UsageError("a file can hold the game of only one plugin");
  const Path path = plugins.empty() ? module_file("site.engine")
                                    : Path(*plugins.begin()).replace_extension(".engine");
  if (!start_of_file(path, 64).starts_with(
          fmt::format("{}{} ", kSiteSignature, KINGMAKER_VERSION))) {
    throw Error("the engine for browsers is missing, or of another version: {}",
                plugins.empty() ? "make it with './run build site', or install kingmaker-site"
                                : "make it with './run site --plugin FILE.cpp --out FILE.html'");
  }
  return read_file(path, kMaxEngineBytes);
}

}  // namespace

std::string site_file(const SiteContents& contents) {
  Json files = Json::object();
  std::set<std::string> games(contents.games.begin(), contents.games.end());
  for (const auto& [path, bytes] : shipped_models()) {
    const bool is_book = path.ends_with(".book");
    if (games.contains(is_book ? Path(path).stem().string() : decode_model(bytes).game))
      files["/" + path] = packed(bytes);
  }
  for (int number = 0; auto [name, model] : contents.models) {
    require_mlp(model, name);
    games.insert(rules_of(model)->info().name);
    model.config.clear();  // it may name folders of this machine
    files[fmt::format("/own/{}/{}", number++, name)] = packed(encode_model(model));
  }
  const std::string game =
      contents.models.empty() ? contents.games.at(0) : contents.models[0].second.game;
  files["/site.json"] = packed(json_line({{"game", game}, {"own", !contents.models.empty()}}));
  std::string html = page_and_engine(games) + R"(<script type="application/json" id="files">)";
  // Only a '<' could end the element.
  for (const char c : json_line(files)) c == '<' ? html += "\\u003c" : html += c;
  return html + "</script>\n";
}

bool is_site_file(const Path& path) {
  return start_of_file(path, kSiteSignature.size()) == kSiteSignature;
}

Download site_of_player(const Library& library, const Request& request) {
  const std::string id = request.parameter("id");
  const PlayerSpec player = library.player(id);
  if (!player.model) throw UsageError("'{}' is no run, checkpoint or model", excerpt(id));
  std::string name = id.substr(id.find(':') + 1);
  std::ranges::replace(name, '/', ' ');
  return {site_file({{{name, *player.model}}})};
}

}  // namespace kingmaker::web
