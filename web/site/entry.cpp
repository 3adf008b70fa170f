// The routes as a browser's worker has them. It answers one request at a time, and a search is
// stopped by ending the worker. The page keeps the files that are made here, and hands them to
// every other worker.
#include <cstdlib>

#include "engine/catalog.hpp"
#include "io/browser/page.hpp"
#include "web/api/posted_game.hpp"
#include "web/api/routes.hpp"

extern "C" __attribute__((weak)) const kingmaker::PluginEntry kingmaker_game;

namespace kingmaker {

namespace fs = std::filesystem;

const Assets& shipped_models() {
  static std::deque<std::string> contents;
  static const Assets models = [] {
    Assets found;
    std::error_code none;
    for (const auto& file : fs::recursive_directory_iterator("models", none)) {
      if (file.is_regular_file())
        found[file.path()] = contents.emplace_back(read_file(file.path(), file.file_size()));
    }
    return found;
  }();
  return models;
}

namespace web {
namespace {

constexpr size_t kMaxModelBytes = 256 << 20;

Path mark_of_tables(const Rules& rules) { return cache_folder() / (rules.info().name + ".ready"); }

bool has_tables(const Rules& rules) {
  if (fs::exists(mark_of_tables(rules))) return true;
  ask_page("want", fmt::format("tables?game={}&version={}", rules.info().name, KINGMAKER_VERSION));
  return false;
}

Json build_tables(const Request& request) {
  const SharedRules rules = make_rules(request.parameter("game"));
  TableCache().open(*rules, usual_table_pieces(*rules));
  write_file(mark_of_tables(*rules), "");
  for (const auto& file : fs::recursive_directory_iterator(cache_folder())) {
    if (file.is_regular_file()) ask_page("keep", file.path().string());
  }
  return Json::object();
}

class Site {
 public:
  Site() : Site(Json::parse(read_file("/site.json", kMaxJsonBytes))) {
    ::setenv("KINGMAKER_CACHE", "/tables", 1);
    if (&kingmaker_game != nullptr) add_game(kingmaker_game.make, "the plugin");
  }

  Answer answer(const Json& head) {
    // Models that were dropped on the page lie in numbered folders, after those of the file.
    while (fs::exists(next_folder())) library_.add(fs::directory_iterator(next_folder())->path());
    const std::string route = head["route"];
    const auto found = endpoints_.find(route);
    if (found == endpoints_.end()) throw Refusal(kUnknown, "there is no {}", route);
    const Endpoint& endpoint = found->second;
    if (head["bytes"] > endpoint.max_bytes)
      throw TooLarge("it is over the limit of {} bytes", endpoint.max_bytes);
    return endpoint.answer(
        {ask_page("body"), head["query"].get<std::map<std::string, std::string>>()});
  }

 private:
  explicit Site(const Json& site) : library_({}, site["game"], {}), has_own_(site["own"]) {
    library_.has_tables = has_tables;
    endpoints_.insert(
        {{"catalog", {0, Endpoint::kQuick, [this](const Request&) { return offer(); }}},
         {"tables", {0, Endpoint::kHeavy, build_tables}},
         {"model", {kMaxModelBytes, Endpoint::kHeavy, std::bind_front(&Site::take_model, this)}}});
  }

  Path next_folder() const { return fmt::format("/own/{}", library_.paths().size()); }

  Json offer() const {
    Json json = catalog(library_);
    json.update({{"opponent", has_own_ ? library_.sources()[0].id : "shipped"},
                 {"keeps_shelves", false},
                 {"standalone", true}});
    return json;
  }

  Json take_model(const Request& request) {
    const Model model = decode_model(request.body);
    require_mlp(model, "it");
    require_fit(model, rules_of(model)->info());
    const Path path = next_folder() / Path(request.parameter("name")).filename();
    make_folder(path.parent_path());
    write_file(path, request.body);
    library_.add(path);
    ask_page("keep", path.string());
    return model_json(library_.sources().back());
  }

  Library library_;
  bool has_own_;
  std::map<std::string, Endpoint> endpoints_ = endpoints(library_);
};

void respond(const Json& head) {
  static Site site;
  const auto report = [](const Json& json) { ask_page("send", json_line(json)); };
  bool begun = false;
  try {
    const Answer answer = site.answer(head);
    ask_page("status", "200");
    begun = true;
    if (const auto* job = std::get_if<Job>(&answer)) (*job)(report, false);
    if (const auto* file = std::get_if<Download>(&answer)) ask_page("send", file->bytes);
    if (const auto* json = std::get_if<Json>(&answer)) report(*json);
  } catch (const std::exception& error) {
    if (!begun) ask_page("status", std::to_string(status_of(error)));
    report(error_json(error));
  }
}

}  // namespace
}  // namespace web
}  // namespace kingmaker

extern "C" void kingmaker_respond() {
  using namespace kingmaker;
  web::respond(Json::parse(ask_page("head")));
}
