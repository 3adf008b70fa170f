#include "python/callbacks.hpp"

#include <utility>

namespace kingmaker::python {

std::shared_ptr<Callback> CallbackQueue::post(Callback callback) {
  auto shared = std::make_shared<Callback>(std::move(callback));
  {
    const std::scoped_lock lock(mutex_);
    if (!stopped_ || shared->kind == "warning") callbacks_.push_back(shared);
  }
  posted_.notify_one();
  return shared;
}

bool CallbackQueue::await(const Callback& callback) {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return callback.done || stopped_; });
  return !stopped_;
}

Notices CallbackQueue::notices(bool with_progress) {
  const auto queue = shared_from_this();
  Notices notices{[queue](const std::string& text) { queue->post({"warning", text}); }};
  if (!with_progress) return notices;
  notices.progress = [queue](const std::string& text) {
    if (!text.empty()) queue->await(*queue->post({"progress", text}));
  };
  return notices;
}

std::shared_ptr<Callback> CallbackQueue::next(double seconds) {
  std::unique_lock lock(mutex_);
  posted_.wait_for(lock, std::chrono::duration<double>(seconds),
                   [&] { return !callbacks_.empty() || woken_; });
  woken_ = false;
  if (callbacks_.empty()) return nullptr;
  std::shared_ptr<Callback> callback = std::move(callbacks_.front());
  callbacks_.pop_front();
  return callback;
}

void CallbackQueue::wake() {
  const std::scoped_lock lock(mutex_);
  woken_ = true;
  posted_.notify_one();
}

void CallbackQueue::finish(Callback& callback) {
  {
    const std::scoped_lock lock(mutex_);
    callback.done = true;
  }
  finished_.notify_all();
}

void CallbackQueue::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  std::erase_if(callbacks_, [](const auto& callback) { return callback->kind != "warning"; });
  finished_.notify_all();
}

}  // namespace kingmaker::python
