// kingmaker-networks: runs networks on LibTorch for the Python module, which is on its standard
// input.
#include <unistd.h>

#include <cstring>

#include "io/error.hpp"
#include "nn/networks.hpp"
#include "python/frames.hpp"

namespace kingmaker::python {
namespace {

using Slots = std::array<std::unique_ptr<Evaluator>, kNetworkSlots>;

Message answer(const Message& request, Slots& slots) {
  if (request.at(0) == "place") {
    const Placement placement =
        choose_placement(request.at(1), request.at(2), !request.at(3).empty());
    return {"done", placement.device, placement.mixed ? "mixed" : ""};
  }
  std::unique_ptr<Evaluator>& network = slots.at(std::stoul(request.at(1)));
  if (request.at(0) == "load") {
    network = torch_network(decode_model(request.at(2)), {request.at(3), !request.at(4).empty()})();
    return {"done"};
  }
  std::vector<Query> queries(request.at(2).size() / sizeof(Query));
  const size_t bytes = queries.size() * sizeof(Query);
  std::memcpy(queries.data(), request.at(2).data(), bytes);
  network->evaluate(queries);
  return {"done", std::string(reinterpret_cast<const char*>(queries.data()), bytes)};
}

}  // namespace
}  // namespace kingmaker::python

int main() {
  using namespace kingmaker::python;
  // Whatever a library prints must stay out of the replies.
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  Slots slots;
  while (const std::optional<Message> request = receive_message(STDIN_FILENO)) {
    try {
      send_message(STDIN_FILENO, answer(*request, slots));
    } catch (const kingmaker::UsageError& error) {
      send_message(STDIN_FILENO, {"usage", error.what()});
    } catch (const std::exception& error) {
      send_message(STDIN_FILENO, {"error", error.what()});
    }
  }
}
