// A second LibTorch in one process would clash with the user's own. So the module has a
// TorchBackend of its own, whose networks are run by child processes.
#include "python/binding.hpp"

#include <unistd.h>

#include <cstring>
#include <future>
#include <mutex>
#include <thread>

#include "io/error.hpp"
#include "io/process.hpp"
#include "nn/networks.hpp"
#include "python/frames.hpp"

namespace kingmaker::python {
namespace {

std::string torch_program;

struct SentNetwork {
  std::string model;
  Placement placement;
};

class Child {
 public:
  /// A Process dies with the thread that started it, so it gets one that does nothing else.
  Child() {
    std::promise<int> started;
    std::future<int> socket = started.get_future();
    std::thread([started = std::move(started), dismissed = dismissal_.get_future()]() mutable {
      try {
        const Process process({torch_program});
        started.set_value(process.output());
        dismissed.wait();
      } catch (...) {
        started.set_exception(std::current_exception());
      }
    }).detach();
    socket_ = socket.get();
  }

  Message ask(const Message& request) const {
    std::optional<Message> reply =
        send_message(socket_, request) ? receive_message(socket_) : std::nullopt;
    if (!reply) throw Error("the process that runs LibTorch has ended");
    if (reply->at(0) == "usage") throw UsageError("{}", reply->at(1));
    if (reply->at(0) == "error") throw Error("{}", reply->at(1));
    return std::move(*reply);
  }

  /// Sends the network first if it is not there, in the place of the oldest.
  std::string slot_of(const std::shared_ptr<const SentNetwork>& network) {
    for (size_t slot = 0; slot < kNetworkSlots; ++slot) {
      if (slots_[slot].lock() == network) return std::to_string(slot);
    }
    const size_t slot = loaded_++ % kNetworkSlots;
    ask({"load", std::to_string(slot), network->model, network->placement.device,
         network->placement.mixed ? "mixed" : ""});
    slots_[slot] = network;
    return std::to_string(slot);
  }

 private:
  std::promise<void> dismissal_;  // its end wakes the thread
  int socket_ = -1;
  std::array<std::weak_ptr<const SentNetwork>, kNetworkSlots> slots_;
  size_t loaded_ = 0;
};

/// Lends an idle child, or a new one, so there are as many as have been needed at once. One that
/// fails is not used again.
Message with_child(const std::function<Message(Child&)>& work) {
  static std::mutex mutex;
  // By process, since a fork must leave its parent's children alone.
  static auto& idle = *new std::map<pid_t, std::vector<std::unique_ptr<Child>>>;
  std::unique_ptr<Child> child;
  {
    const std::scoped_lock lock(mutex);
    if (auto& own = idle[::getpid()]; !own.empty()) {
      child = std::move(own.back());
      own.pop_back();
    }
  }
  if (!child) child = std::make_unique<Child>();
  Message reply = work(*child);
  const std::scoped_lock lock(mutex);
  idle[::getpid()].push_back(std::move(child));
  return reply;
}

class ChildsEvaluator final : public Evaluator {
 public:
  explicit ChildsEvaluator(std::shared_ptr<const SentNetwork> network)
      : network_(std::move(network)) {}

  void evaluate(std::span<Query> batch) override {
    static_assert(std::is_trivially_copyable_v<Query>);
    const std::string queries(reinterpret_cast<const char*>(batch.data()), batch.size_bytes());
    const Message reply = with_child([&](Child& child) {
      return child.ask({"evaluate", child.slot_of(network_), queries});
    });
    std::memcpy(batch.data(), reply.at(1).data(), std::min(reply.at(1).size(), batch.size_bytes()));
  }

 private:
  std::shared_ptr<const SentNetwork> network_;
};

Placement place_in_child(const std::string& device, const std::string& precision, bool suits_gpu,
                         int /*local_rank*/) {
  const Message reply = with_child([&](Child& child) {
    return child.ask({"place", device, precision, suits_gpu ? "gpu" : ""});
  });
  return {reply.at(1), !reply.at(2).empty()};
}

EvaluatorSource network_in_child(const Model& model, const Placement& placement) {
  return
      [network = std::make_shared<const SentNetwork>(SentNetwork{encode_model(model), placement})] {
        return std::make_unique<ChildsEvaluator>(network);
      };
}

std::function<void()> refuse_benchmark(const Model& /*model*/, const Placement& /*placement*/,
                                       int /*rows*/) {
  throw Error("LibTorch can be benchmarked only by the program");
}

}  // namespace

void set_torch_program(const std::string& path) { torch_program = path; }

extern "C" const TorchBackend* kingmaker_torch_backend() {
  static constexpr TorchBackend kBackend{place_in_child, network_in_child, refuse_benchmark};
  return &kBackend;
}

}  // namespace kingmaker::python
