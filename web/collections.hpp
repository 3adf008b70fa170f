// The files that pages are browsing, and the routes to them.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "records/collection.hpp"
#include "web/request.hpp"

namespace kingmaker::web {

/// It holds only those that were last used, so a client has to be ready to send its file again.
class Collections {
 public:
  Json open(const Request& request);
  Json entry(const Request& request);
  Json survey(const Request& request);
  Json save(const Request& request);
  std::string file(const Request& request);

 private:
  using Shared = std::shared_ptr<const Collection>;

  std::string hold(Shared collection);
  Shared find(const std::string& id);
  std::pair<Shared, Collection::Changes> changes(const Request& request);

  std::mutex mutex_;
  std::deque<std::pair<std::string, Shared>> held_;  // the last used first
};

}  // namespace kingmaker::web
