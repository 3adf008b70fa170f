#pragma once

#include "engine/rules.hpp"

namespace kingmaker::checkers {

/// The Hub protocol's spelling of English checkers: see draughts::Dialect.
const HubDialect& english_hub_dialect();

}  // namespace kingmaker::checkers
