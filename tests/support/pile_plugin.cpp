#include "engine/plugin.hpp"
#include "tests/support/pile.hpp"

KINGMAKER_GAME(example::Pile)
