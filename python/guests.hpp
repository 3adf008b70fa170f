// Python's functions as networks and players.
#pragma once

#include "python/callbacks.hpp"

namespace kingmaker::python {

/// Each guest's name, with the label of its game if it is an evaluator and else nothing.
using GuestList = std::map<std::string, std::optional<std::string>>;

/// Once the queue is stopped they answer at once, with anything legal.
Guests guests_at(const std::shared_ptr<CallbackQueue>& queue, const GuestList& list);

}  // namespace kingmaker::python
