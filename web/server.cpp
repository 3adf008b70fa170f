// Puts the routes on HTTP.
#include "web/server.hpp"

#include "io/text.hpp"
#include "web/routes.hpp"
#include "web/workload.hpp"

namespace kingmaker::web {
namespace {

Response json_response(const Json& json) { return {"application/json", json_line(json)}; }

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
  using Answer = std::function<Response(const Request&)>;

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
    const auto quick = [](const std::function<Json(const Request&)>& route) -> Answer {
      return [route](auto& request) { return json_response(route(request)); };
    };
    const auto heavy = [this](const std::function<Json(const Request&)>& route) -> Answer {
      return [this, route](auto& request) {
        const Workload::Slot slot = workload_.admit();
        return json_response(route(request));
      };
    };
    const auto search = [this](Job (*route)(const Library&, const Request&)) -> Answer {
      return [this, route](auto& request) {
        Workload::Slot slot = workload_.admit();
        return stream_of(
            std::make_shared<RunningJob>(route(options_.library, request), std::move(slot)));
      };
    };
    const auto of_library = [this](auto route) {
      return std::bind_front(route, std::cref(options_.library));
    };
    const auto of_files = [this](auto route) { return std::bind_front(route, &collections_); };
    const auto file = [this](const Request& request) {
      const Workload::Slot slot = workload_.admit();
      return Response{"application/octet-stream", collections_.file(request)};
    };
    if (!options_.shelves.empty()) {
      routes_["/api/shelf"] = {"POST", kMaxShelfBytes,
                               quick(std::bind_front(sync_shelf, options_.shelves))};
    }
    routes_.insert(
        {{"/api/catalog", {"GET", 0, quick([this](auto&) { return offer(); })}},
         {"/api/run", {"GET", 0, quick(of_library(run_progress))}},
         {"/api/ratings", {"GET", 0, heavy(of_library(run_ratings))}},
         {"/api/experiment", {"GET", 0, quick(of_library(experiment_progress))}},
         {"/api/study", {"POST", kMaxPdnBytes, quick(edit_study)}},
         {"/api/collection", {"POST", kMaxPdnBytes, heavy(of_files(&Collections::open))}},
         {"/api/collection/entry", {"POST", kMaxJsonBytes, quick(of_files(&Collections::entry))}},
         {"/api/collection/moves", {"POST", kMaxJsonBytes, quick(of_files(&Collections::survey))}},
         {"/api/collection/save", {"POST", kMaxPdnBytes, heavy(of_files(&Collections::save))}},
         {"/api/collection/file", {"POST", kMaxPdnBytes, file}},
         {"/api/game", {"POST", kMaxJsonBytes, quick(of_library(game_state))}},
         {"/api/position", {"POST", kMaxJsonBytes, quick(set_up_position)}},
         {"/api/position/read", {"POST", kMaxJsonBytes, quick(read_position)}},
         {"/api/opening", {"POST", kMaxJsonBytes, heavy(random_opening)}},
         {"/api/move", {"POST", kMaxJsonBytes, search(choose_move)}},
         {"/api/draw", {"POST", kMaxJsonBytes, search(answer_draw_offer)}},
         {"/api/analyse", {"POST", kMaxJsonBytes, search(analyse_position)}},
         {"/api/review", {"POST", kMaxJsonBytes, search(review_game)}},
         {"/api/pdn/list", {"POST", kMaxPdnBytes, heavy(list_pdn)}},
         {"/api/pdn/read", {"POST", kMaxPdnBytes, heavy(read_pdn)}},
         {"/api/pdn/write", {"POST", kMaxJsonBytes, quick(write_pdn)}}});
  }

  Json offer() const {
    Json json = catalog(options_.library);
    json.update({{"opponent", options_.opponent},
                 {"keeps_shelves", !options_.shelves.empty()},
                 {"searching", workload_.running()},
                 {"limits",
                  {{"json_bytes", kMaxJsonBytes},
                   {"pdn_bytes", kMaxPdnBytes},
                   {"seconds", kMaxThinkSeconds},
                   {"searches", workload_.limit()}}}});
    return json;
  }

  const ServerOptions& options_;
  Workload workload_;
  Collections collections_;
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
