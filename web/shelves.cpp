// A browser keeps a page's storage by its port, so on another port all studies would seem gone. The
// server therefore holds a copy of each browser's shelf, under a random name from a cookie, which
// every port shares.
#include "web/routes.hpp"

#include <algorithm>
#include <cstdlib>

#include "io/json.hpp"

namespace kingmaker::web {
namespace {

constexpr JsonFormat kShelfFormat{"kingmaker-shelf", 1, kMaxShelfBytes};
constexpr size_t kMostShelves = 32;

/// Each is only a copy, so the one that was changed longest ago can make way.
void make_room(const Path& folder) {
  std::vector<Path> shelves;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") shelves.push_back(entry.path());
  }
  if (shelves.size() < kMostShelves) return;
  std::filesystem::remove(std::ranges::min(
      shelves, {}, [](const Path& path) { return std::filesystem::last_write_time(path); }));
}

}  // namespace

Path shelves_folder() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_STATE_HOME", ""}, {"HOME", ".local/state"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return Path(value) / below / "kingmaker/shelves";
  }
  return {};
}

Json sync_shelf(const Path& folder, const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", {"browser", "known", "changes"});
  const std::string browser = fields.text("browser");
  if (browser.size() != 32 || browser.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw UsageError("'browser' must be 32 hexadecimal digits");
  const Path path = folder / (browser + ".json");
  const Json& changes = fields.list("changes");
  Descriptor lock;
  if (!changes.empty()) {
    make_folder(folder);
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
    lock = lock_file(folder / "lock");
  }
  // An item is its revision and its text, which is empty once it has been deleted.
  std::map<std::string, std::pair<std::string, std::string>> items;
  read_json_file(path, kShelfFormat, [&](const Json& file) { file.at("items").get_to(items); });
  for (const Json& each : changes) {
    const Fields change(each, "a change", {"key", "base", "revision", "text"});
    auto& [revision, text] = items[change.text("key")];
    // Work counts for more than a deletion that it did not know of.
    if (revision != change.text("base") && !text.empty()) continue;
    revision = change.text("revision");
    text = change.text("text");
  }
  if (!changes.empty()) {
    if (!std::filesystem::exists(path)) make_room(folder);
    write_json_file(path, kShelfFormat, {{"items", items}});
  }
  Json json{{"items", Json::array()}, {"missing", Json::array()}};
  for (const auto& [key, revision] : fields.pairs("known")) {
    const auto found = items.find(key);
    if (found == items.end()) json["missing"].push_back(key);
    if (found != items.end() && found->second.first == revision) items.erase(found);
  }
  for (const auto& [key, item] : items)
    json["items"].push_back({{"key", key}, {"revision", item.first}, {"text", item.second}});
  return json;
}

}  // namespace kingmaker::web
