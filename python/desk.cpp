#include "python/desk.hpp"

#include <utility>

namespace kingmaker::python {

std::shared_ptr<Errand> Desk::post(Errand errand) {
  auto shared = std::make_shared<Errand>(std::move(errand));
  {
    const std::scoped_lock lock(mutex_);
    if (!stopped_ || shared->kind == "warning") errands_.push_back(shared);
  }
  posted_.notify_one();
  return shared;
}

bool Desk::await(const Errand& errand) {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return errand.done || stopped_; });
  return !stopped_;
}

Notices Desk::notices(bool with_progress) {
  const auto desk = shared_from_this();
  Notices notices{[desk](const std::string& text) { desk->post({"warning", text}); }};
  if (!with_progress) return notices;
  notices.progress = [desk](const std::string& text) {
    if (!text.empty()) desk->await(*desk->post({"progress", text}));
  };
  return notices;
}

std::shared_ptr<Errand> Desk::next(double seconds) {
  std::unique_lock lock(mutex_);
  posted_.wait_for(lock, std::chrono::duration<double>(seconds),
                   [&] { return !errands_.empty() || woken_; });
  woken_ = false;
  if (errands_.empty()) return nullptr;
  std::shared_ptr<Errand> errand = std::move(errands_.front());
  errands_.pop_front();
  return errand;
}

void Desk::wake() {
  const std::scoped_lock lock(mutex_);
  woken_ = true;
  posted_.notify_one();
}

void Desk::finish(Errand& errand) {
  {
    const std::scoped_lock lock(mutex_);
    errand.done = true;
  }
  finished_.notify_all();
}

void Desk::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  std::erase_if(errands_, [](const auto& errand) { return errand->kind != "warning"; });
  finished_.notify_all();
}

}  // namespace kingmaker::python
