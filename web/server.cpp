// Puts the routes on HTTP.
#include "web/server.hpp"

#include "io/text.hpp"
#include "web/routes.hpp"
#include "web/site_file.hpp"
#include "web/workload.hpp"

namespace kingmaker::web {
namespace {

/// While there is nothing to report it sends blank lines, since only a failed write shows that the
/// client has gone. The job then goes with the response.
Response stream_of(const std::shared_ptr<RunningJob>& job) {
  const auto next = [job] {
    constexpr double kHeartbeatSeconds = 0.1;
    std::optional<std::string> lines = job->take(kHeartbeatSeconds);
    if (lines == "") lines = "\n";
    return lines;
  };
  return {.type = "application/x-ndjson", .stream = next};
}

class Server {
 public:
  explicit Server(const ServerOptions& options) : options_(options), workload_(options.searches) {
    add_page();
    add_api();
  }

  const Route& route_of(const RequestHead& head) const {
    options_.hosts.require_own(head.host, head.origin);
    const auto found = routes_.find(head.path);
    if (found == routes_.end()) throw Refusal(kUnknown, "there is no {}", excerpt(head.path));
    const Route& route = found->second;
    if (route.method != head.method)
      throw Refusal(kWrongMethod, "{} takes {}", head.path, route.method);
    return route;
  }

 private:
  void add_page() {
    constexpr std::string_view kFolder = "web/page";
    const std::map<std::string, std::string> types{{".html", "text/html; charset=utf-8"},
                                                   {".css", "text/css; charset=utf-8"},
                                                   {".js", "text/javascript; charset=utf-8"},
                                                   {".svg", "image/svg+xml"}};
    for (const auto& asset : page_files()) {
      const auto type = types.find(Path(asset.first).extension().string());
      if (type == types.end()) continue;
      routes_[asset.first.substr(kFolder.size())] = {
          "GET", 0,
          [file = Response{type->second, std::string(asset.second)}](auto&) { return file; }};
    }
    routes_["/"] = routes_.at("/index.html");
  }

  void add_api() {
    using enum Endpoint::Weight;
    const auto of_library = [this](auto route) {
      return std::bind_front(route, std::cref(options_.library));
    };
    std::map<std::string, Endpoint> all = endpoints(options_.library);
    all.insert({{"catalog", {0, kQuick, [this](auto&) { return offer(); }}},
                {"run", {0, kQuick, of_library(run_progress)}},
                {"ratings", {0, kHeavy, of_library(run_ratings)}},
                {"experiment", {0, kQuick, of_library(experiment_progress)}},
                {"site", {0, kHeavy, of_library(site_of_player)}}});
    if (!options_.shelves.empty())
      all["shelf"] = {kMaxShelfBytes, kQuick, std::bind_front(sync_shelf, options_.shelves)};
    for (const auto& [path, endpoint] : all) {
      routes_["/api/" + path] = {endpoint.max_bytes == 0 ? "GET" : "POST", endpoint.max_bytes,
                                 std::bind_front(&Server::respond, this, endpoint)};
    }
  }

  Response respond(const Endpoint& endpoint, const Request& request) {
    Workload::Slot slot = endpoint.weight == Endpoint::kHeavy ? workload_.admit() : nullptr;
    Answer answer = endpoint.answer(request);
    if (auto* job = std::get_if<Job>(&answer))
      return stream_of(std::make_shared<RunningJob>(std::move(*job), std::move(slot)));
    if (auto* file = std::get_if<Download>(&answer))
      return {"application/octet-stream", std::move(file->bytes)};
    return {"application/json", json_line(std::get<Json>(answer))};
  }

  Json offer() const {
    Json json = catalog_with_runs(options_.library);
    json.update({{"opponent", options_.opponent},
                 {"keeps_shelves", !options_.shelves.empty()},
                 {"searching", workload_.running()}});
    json["limits"]["searches"] = workload_.limit();
    return json;
  }

  const ServerOptions& options_;
  Workload workload_;
  std::map<std::string, Route> routes_;
};

}  // namespace

void serve(const ServerOptions& options, const std::function<void(int)>& on_listening,
           const std::atomic<bool>& stop) {
  Server server(options);
  serve_http(options.address, options.ports, std::bind_front(&Server::route_of, &server),
             on_listening, stop);
}

}  // namespace kingmaker::web
