// A program as it was written against release 0.1.0. It has to go on compiling and working as it
// is.
#include <sstream>

#include "engine/catalog.hpp"
#include "engine/error.hpp"
#include "engine/search/simple_players.hpp"
#include "engine/text.hpp"
#include "engine/unicode.hpp"
#ifdef HEADERS
#include HEADERS
#endif

using namespace kingmaker;

int main() try {
  const SharedRules rules = make_rules("checkers");
  bool works = join({to_utf8("é"), "b"}, "-") == "é-b" && rules->start()->perft(2) == 49;
#ifdef WITH_engine
  works = works && checkers::fen_of(checkers::Checkers::start()) == rules->start()->fen() &&
          RulesOf<kalah::Kalah>(kalah::Kalah(4, true)).start()->move_count() == 6;
#endif
#ifdef WITH_nn
  const Model model = load_model(MODELS "/checkers.safetensors");
  require_fit(model, rules->info());
  works = works && make_policy_player(native_network(model)())->think(*rules->start(), {}).value;
#endif
#ifdef WITH_selfplay
  works = works && SelfPlay(rules, {}, 1).play({}, 0, 1, false).has_value();
#endif
#ifdef WITH_arena
  std::istringstream text("1. 11-15 22-18 1-0");
  GameRecord record = PdnReader(text).next().value();
  works = works && Replayer(rules, Replayer::kAnyGame).replay(record).plies == 2 &&
          !to_pdn(record).empty() &&
          play_match(rules, {baseline_entrant(rules, 1), random_entrant()},
                     parse_openings(rules, "9-13"))
                  .games == 2 &&
          HubMessage::parse("go think").has("think") && time_for_move(60, 0) > 0 &&
          split_command("a b").size() == 2 &&
          HubServer(rules, random_entrant(), "1", [](const std::string&) {}).receive("hub");
#endif
  return works ? 0 : 1;
} catch (const std::exception&) {
  return 2;
}
