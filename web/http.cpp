#include "web/http.hpp"

#include <arpa/inet.h>
#include <uriparser/Uri.h>
#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <future>
#include <list>
#include <sstream>
#include <thread>

#include "io/stopwatch.hpp"
#include "io/text.hpp"

namespace kingmaker::web {
namespace {

/// Any port will do, because a tunnel may change it.
std::string name_in(std::string host) {
  const size_t colon = host.rfind(':');
  if (colon != std::string::npos && to_integer(host.substr(colon + 1))) host.resize(colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  return lowercase(bracketed ? host.substr(1, host.size() - 2) : host);
}

bool is_address(const std::string& name) {
  in6_addr parsed{};
  return ::inet_pton(AF_INET, name.c_str(), &parsed) == 1 ||
         ::inet_pton(AF_INET6, name.c_str(), &parsed) == 1;
}

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using beast::error_code;

constexpr size_t kMostConnections = 500;
constexpr size_t kMaxHeadBytes = 32 << 10;
constexpr size_t kMaxAddressBytes = 8 << 10;
constexpr size_t kBlockBytes = 64 << 10;
constexpr double kPatienceSeconds = 5;
/// A body earns a second more of patience with each so many bytes.
constexpr double kLeastBytesPerSecond = 20'000;

std::map<std::string, std::string> parse_query(std::string_view text) {
  UriQueryListA* list = nullptr;
  uriDissectQueryMallocA(&list, nullptr, text.data(), text.data() + text.size());
  std::map<std::string, std::string> query;
  for (const UriQueryListA* item = list; item != nullptr; item = item->next)
    query.emplace(item->key, item->value != nullptr ? item->value : "");
  uriFreeQueryListA(list);
  return query;
}

/// It has a thread of its own, so that slow work holds up nobody else. Its stream belongs to the
/// listener's thread, where Beast can time it.
class Connection {
 public:
  explicit Connection(tcp::socket socket) : stream_(std::move(socket)) {
    parser_.header_limit(kMaxHeadBytes);
    parser_.body_limit(UINT64_MAX);  // each route has its own
    buffer_.reserve(kBlockBytes);
  }

  void start(const Router& router, std::function<void()> on_end) {
    thread_ = std::jthread([this, &router, on_end = std::move(on_end)] {
      serve(router);
      asio::post(stream_.get_executor(), on_end);
    });
  }

  /// Whether the server is waiting for the client's request, and not the other way round.
  bool awaited() const { return awaited_; }
  void close() { stream_.close(); }

 private:
  using Done = std::function<void(error_code, size_t)>;

  /// Has the listener's thread begin an operation, and returns whether it succeeded in time.
  bool await(double seconds, const std::function<void(const Done&)>& begin) {
    const auto result = std::make_shared<std::promise<bool>>();
    std::future<bool> succeeded = result->get_future();
    asio::post(stream_.get_executor(), [this, seconds, begin, result] {
      stream_.expires_after(std::chrono::milliseconds(std::lround(1000 * seconds)));
      begin([result](error_code error, size_t /*bytes*/) { result->set_value(!error); });
    });
    return succeeded.get();
  }

  bool write(std::string_view bytes) {
    return await(kPatienceSeconds + static_cast<double>(bytes.size()) / kLeastBytesPerSecond,
                 [&](const Done& done) {
                   asio::async_write(stream_, asio::buffer(bytes.data(), bytes.size()), done);
                 });
  }

  bool read_some(double seconds) {
    return await(seconds, [this](const Done& done) {
      http::async_read_some(stream_, buffer_, parser_, done);
    });
  }

  void serve(const Router& router) {
    try {
      if (!await(kPatienceSeconds, [this](const Done& done) {
            http::async_read_header(stream_, buffer_, parser_, done);
          }))
        throw UsageError(
            "the request is not HTTP within the limits: its head may have 32 KB and take 5 s");
      send(http::status::ok, answer(router));
    } catch (const std::exception& error) {
      send(static_cast<http::status>(status_of(error)),
           {"application/json", json_line(error_json(error))});
      if (parser_.is_header_done() && !parser_.is_done()) drain();
    }
  }

  Response answer(const Router& router) {
    const auto& message = parser_.get();
    const auto field = [&](http::field name) { return std::string(message[name]); };
    const std::string target(message.target());
    if (target.size() > kMaxAddressBytes)
      throw Refusal(kLongAddress, "the address is beyond the limits: it may have {} bytes",
                    kMaxAddressBytes);
    const size_t mark = std::min(target.find('?'), target.size());
    const RequestHead head{
        message.method() == http::verb::head ? "GET" : std::string(message.method_string()),
        target.substr(0, mark), field(http::field::host), field(http::field::origin)};
    const Route& route = router(head);
    if (parser_.chunked() || (route.method == "POST" && !parser_.content_length()))
      throw Refusal(kLengthRequired, "a body needs a Content-Length");
    if (!field(http::field::content_encoding).empty())
      throw Refusal(kEncoded, "a body may not be compressed");
    if (parser_.content_length().value_or(0) > route.max_bytes)
      throw TooLarge("the body of {} may have {} bytes", head.path, route.max_bytes);

    if (lowercase(field(http::field::expect)) == "100-continue")
      write("HTTP/1.1 100 Continue\r\n\r\n");
    while (!parser_.is_done()) {
      const double earned = static_cast<double>(message.body().size()) / kLeastBytesPerSecond;
      const double left = kPatienceSeconds + std::min(earned - clock_.seconds(), 0.0);
      if (left <= 0 || !read_some(left))
        throw UsageError("the body ended early, or came too slowly");
    }
    awaited_ = false;
    return route.answer({message.body(), parse_query(std::string_view(target).substr(
                                             std::min(mark + 1, target.size())))});
  }

  void send(http::status status, const Response& response) {
    http::response<http::empty_body> head(status, 11);
    head.keep_alive(false);
    head.set(http::field::content_type, response.type);
    head.set(http::field::cache_control, "no-store");
    head.set("Content-Security-Policy",
             "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
    head.set("X-Content-Type-Options", "nosniff");
    head.set("Cross-Origin-Resource-Policy", "same-origin");
    response.stream ? head.chunked(true) : head.content_length(response.body.size());
    std::ostringstream text;
    text << head.base();
    if (parser_.get().method() != http::verb::head) text << response.body;
    if (!write(text.view()) || !response.stream) return;
    while (const std::optional<std::string> piece = response.stream()) {
      if (!write(beast::buffers_to_string(http::make_chunk(asio::buffer(*piece))))) return;
    }
    write(beast::buffers_to_string(http::make_chunk_last()));
  }

  /// Closing with a body unread would reset the connection, and the client would miss the response.
  void drain() {
    const auto read = [this](const Done& done) {
      stream_.async_read_some(buffer_.prepare(kBlockBytes), done);
    };
    for (const Stopwatch clock; clock.seconds() < kPatienceSeconds && await(1, read);) {
    }
  }

  beast::tcp_stream stream_;
  beast::flat_buffer buffer_;
  http::request_parser<http::string_body> parser_;
  Stopwatch clock_;
  std::atomic<bool> awaited_ = true;
  std::jthread thread_;  // last, so that it is joined first
};

class Listener {
 public:
  explicit Listener(const Router& router) : router_(&router) {}

  int bind(const std::string& address, const std::vector<int>& ports) {
    for (const int port : ports) {
      error_code unknown;
      for (const auto& found : tcp::resolver(context_).resolve(address, std::to_string(port),
                                                               tcp::resolver::passive, unknown)) {
        try {
          acceptor_ = tcp::acceptor(context_, found.endpoint());
          return acceptor_.local_endpoint().port();
        } catch (const boost::system::system_error&) {
          // Another may be free.
        }
      }
    }
    throw Error("cannot listen on {} port {}: it is in use, or not this machine's to use",
                excerpt(address), ports[0]);
  }

  void run(const std::atomic<bool>& stop) {
    const auto kept_running = asio::make_work_guard(context_);
    for (accept(); !stop;) context_.run_for(std::chrono::milliseconds(50));
    acceptor_.close();
    for (Connection& connection : open_) connection.close();
    while (!open_.empty()) context_.run_one();
  }

 private:
  void accept() {
    if (!acceptor_.is_open()) return;
    if (open_.size() >= kMostConnections) return make_room();
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (error || !acceptor_.is_open()) return make_room();
      socket.set_option(tcp::no_delay(true), error);
      const auto connection = open_.emplace(open_.end(), std::move(socket));
      try {
        connection->start(*router_, [this, connection] { open_.erase(connection); });
      } catch (const std::system_error&) {
        open_.erase(connection);  // there are no threads to be had, and the client may try again
      }
      accept();
    });
  }

  /// Drops the connection that has been awaited longest.
  void make_room() {
    const auto slowest = std::ranges::find_if(open_, &Connection::awaited);
    if (slowest != open_.end()) slowest->close();
    pause_.expires_after(std::chrono::milliseconds(2));
    pause_.async_wait([this](error_code /*error*/) { accept(); });
  }

  const Router* router_;
  asio::io_context context_;
  tcp::acceptor acceptor_{context_};
  asio::steady_timer pause_{context_};
  std::list<Connection> open_;
};

}  // namespace

Hosts::Hosts(const std::string& address, const std::vector<std::string>& more)
    : names_{"localhost", "127.0.0.1", "::1"},
      loopback_only_(std::ranges::count(names_, address) > 0) {
  names_.push_back(lowercase(address));
  for (const std::string& name : more) names_.push_back(name_in(name));
}

void Hosts::require_own(const std::string& host, const std::string& origin) const {
  const std::string name = name_in(host);
  // Nobody else's page can have the bare address by which we were reached.
  if (std::ranges::count(names_, name) == 0 && (loopback_only_ || !is_address(name))) {
    throw Refusal(kForeign, "the Host '{}' is not this server's; --allow-host adds a name",
                  excerpt(host));
  }
  const std::string from = lowercase(origin);
  if (!from.empty() && from != "http://" + lowercase(host) && from != "https://" + lowercase(host))
    throw Refusal(kForeign, "the Origin '{}' is not this server's", excerpt(origin));
}

void serve_http(const std::string& address, const std::vector<int>& ports, const Router& router,
                const std::function<void(int port)>& on_listening, const std::atomic<bool>& stop) {
  Listener listener(router);
  on_listening(listener.bind(address, ports));
  listener.run(stop);
}

}  // namespace kingmaker::web
