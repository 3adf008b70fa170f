// Puts the routes on HTTP.
#include "web/server.hpp"

#include <future>

#include "engine/catalog.hpp"
#include "io/text.hpp"
#include "web/bounded_server.hpp"
#include "web/collections.hpp"
#include "web/routes.hpp"
#include "web/shelves.hpp"
#include "web/workload.hpp"

namespace kingmaker::web {
namespace {

using Handled = httplib::Server::HandlerResponse;

Request request_of(const httplib::Request& http) {
  return {http.body, {http.params.begin(), http.params.end()}};
}

void send(httplib::Response& response, const Json& json) {
  response.set_content(json_line(json), "application/json");
}

void send_error(httplib::Response& response, int status, std::string_view cause) {
  response.status = status;
  send(response, {{"error", cause}});
}

/// Returns false, having answered with the cause, if `work` throws.
bool attempt(httplib::Response& response, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Refusal& refusal) {
    send_error(response, refusal.status(), refusal.what());
  } catch (const UsageError& error) {
    send_error(response, kMalformed, error.what());
  } catch (const Error& error) {
    send_error(response, kAgainstRules, error.what());
  } catch (const std::exception& error) {
    send_error(response, kBroken, error.what());
  }
  return false;
}

/// While there is nothing to report it sends blank lines, since only a failed write shows that the
/// client has gone. The job then goes with the response.
void stream(httplib::Response& response, const std::shared_ptr<RunningJob>& job) {
  response.set_chunked_content_provider(
      "application/x-ndjson", [job](size_t /*offset*/, httplib::DataSink& sink) {
        constexpr double kHeartbeatSeconds = 0.1;
        std::optional<std::string> lines = job->take(kHeartbeatSeconds);
        if (!lines) {
          sink.done();
          return true;
        }
        if (lines->empty()) lines = "\n";
        return sink.write(lines->data(), lines->size());
      });
}

class Server {
 public:
  explicit Server(const ServerOptions& options) : options_(options), workload_(options.searches) {
    add_page();
    add_api();
    configure();
  }

  int bind() {
    for (const int wanted : options_.ports) {
      const int port = wanted == 0 ? http_.bind_to_any_port(options_.address)
                       : http_.bind_to_port(options_.address, wanted) ? wanted
                                                                      : -1;
      // Some builds of the library queue only five connections, and the sixth waits for a second.
      if (port > 0 && ::listen(socket_, SOMAXCONN) == 0) return port;
    }
    throw Error("cannot listen on {} port {}: it is in use, or not this machine's to use",
                excerpt(options_.address), options_.ports[0]);
  }

  void run(const std::atomic<bool>& stop) {
    auto listening = std::async(std::launch::async, [this] { return http_.listen_after_bind(); });
    for (bool stopping = false;
         listening.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready;) {
      if (stop && http_.is_running() && !std::exchange(stopping, true)) http_.stop();
    }
    if (!listening.get() && !stop) throw Error("the server can accept no more connections");
  }

 private:
  using Answer = std::function<void(const Request&, httplib::Response&)>;
  struct Route {
    std::string method;
    size_t max_bytes;
    Answer answer;
  };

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
          "GET", 0, [bytes = asset.second, type = type->second](auto&, auto& response) {
            response.set_content(bytes.data(), bytes.size(), type);
          }};
    }
    routes_["/"] = routes_.at("/index.html");
  }

  void add_api() {
    const auto quick = [](const std::function<Json(const Request&)>& route) -> Answer {
      return [route](auto& request, auto& response) { send(response, route(request)); };
    };
    const auto heavy = [this](const std::function<Json(const Request&)>& route) -> Answer {
      return [this, route](auto& request, auto& response) {
        const Workload::Slot slot = workload_.admit();
        send(response, route(request));
      };
    };
    const auto search = [this](Job (*route)(const Library&, const Request&)) -> Answer {
      return [this, route](auto& request, auto& response) {
        Workload::Slot slot = workload_.admit();
        stream(response,
               std::make_shared<RunningJob>(route(options_.library, request), std::move(slot)));
      };
    };
    const auto of_library = [this](auto route) {
      return std::bind_front(route, std::cref(options_.library));
    };
    const auto of_files = [this](auto route) { return std::bind_front(route, &collections_); };
    const auto file = [this](const Request& request, httplib::Response& response) {
      const Workload::Slot slot = workload_.admit();
      response.set_content(collections_.file(request), "application/octet-stream");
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
         {"/api/game", {"POST", kMaxJsonBytes, quick(game_state)}},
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

  /// What can be refused by its headers, before any of the body is read.
  void screen(const httplib::Request& http) const {
    options_.hosts.require_own(http.get_header_value("Host"), http.get_header_value("Origin"));
    const auto route = routes_.find(http.path);
    if (route == routes_.end()) throw Refusal(kUnknown, "there is no {}", excerpt(http.path));
    const std::string& method = route->second.method;
    if (method != (http.method == "HEAD" ? "GET" : http.method))
      throw Refusal(kWrongMethod, "{} takes {}", http.path, method);
    // The library's limit on a body holds for neither of these.
    if (http.has_header("Transfer-Encoding") ||
        (method == "POST" && !http.has_header("Content-Length")))
      throw Refusal(kLengthRequired, "a body needs a Content-Length");
    if (http.has_header("Content-Encoding"))
      throw Refusal(kEncoded, "a body may not be compressed");
  }

  void answer(const httplib::Request& http, httplib::Response& response) const {
    attempt(response, [&] {
      if (http.body.size() > routes_.at(http.path).max_bytes) throw too_large(http);
      routes_.at(http.path).answer(request_of(http), response);
    });
  }

  Refusal too_large(const httplib::Request& http) const {
    return {kTooLarge, "the body of {} may have {} bytes, and a Content-Type that is no form",
            http.path, routes_.at(http.path).max_bytes};
  }

  void configure() {
    http_.new_task_queue = [] { return new httplib::ThreadPool(1); };  // it only hands sockets on
    http_.set_tcp_nodelay(true);
    http_.set_payload_max_length(kMaxPdnBytes);
    // The library's own options would let two servers share a port.
    http_.set_socket_options([this](int socket) {
      const int on = 1;
      ::setsockopt(socket_ = socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    http_.set_default_headers(
        {{"Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Cross-Origin-Resource-Policy", "same-origin"},
         {"Cache-Control", "no-store"}});
    http_.set_pre_routing_handler(
        [this](const httplib::Request& http, httplib::Response& response) {
          // Brotli at its highest setting, which the library would use, costs more than any route.
          const_cast<httplib::Request&>(http).headers.erase("Accept-Encoding");
          return attempt(response, [&] { screen(http); }) ? Handled::Unhandled : Handled::Handled;
        });
    const auto handler = [this](const httplib::Request& http, httplib::Response& response) {
      answer(http, response);
    };
    http_.Get(".*", handler).Post(".*", httplib::Server::Handler(handler));
    http_.set_error_handler(httplib::Server::HandlerWithResponse(
        [this](const httplib::Request& http, httplib::Response& response) {
          if (!response.body.empty()) return Handled::Unhandled;
          const bool large = response.status == kTooLarge && routes_.contains(http.path);
          send_error(response, response.status,
                     large ? too_large(http).what() : "the request is not HTTP within the limits");
          return Handled::Handled;
        }));
  }

  const ServerOptions& options_;
  Workload workload_;
  Collections collections_;
  std::map<std::string, Route> routes_;
  int socket_ = -1;
  BoundedServer http_;
};

}  // namespace

void serve(const ServerOptions& options, const std::function<void(int)>& on_listening,
           const std::atomic<bool>& stop) {
  Server server(options);
  on_listening(server.bind());
  server.run(stop);
}

}  // namespace kingmaker::web
