#include "app/web/record_json.hpp"

#include <sstream>

#include "app/web/posted_game.hpp"
#include "arena/pdn/reader.hpp"
#include "arena/pdn/replay.hpp"
#include "arena/pdn/writer.hpp"
#include "engine/catalog.hpp"

namespace kingmaker::web {
namespace {

/// The main line. A comment goes with the move before it, or with the first.
Json actions_of(const RecordLine& items) {
  using Kind = RecordItem::Kind;
  Json actions = Json::array();
  std::string comment;
  for (const RecordItem& item : items) {
    if (item.kind == Kind::kMove || item.kind == Kind::kSetUp) {
      if (!actions.empty()) comment.clear();
      actions.push_back({{item.kind == Kind::kMove ? "move" : "set_up", item.text}});
      if (!item.mark.empty()) actions.back()["mark"] = item.mark.substr(0, 4);
    } else if (item.kind == Kind::kComment) {
      comment += (comment.empty() ? "" : " ") + item.text;
    }
    if (!comment.empty() && !actions.empty()) actions.back()["comment"] = comment;
  }
  return actions;
}

}  // namespace

Json record_json(std::string_view pdn, int64_t number, const std::string& encoding) {
  std::istringstream text{std::string(pdn)};
  PdnReader reader(text, encoding);
  std::optional<GameRecord> record = reader.next();
  while (record && record->number < number) record = reader.next();
  if (!record) throw Refusal(kUnknown, "the text has no game {}", number);
  Replay replay = Replayer(make_rules(game_names()[0]), Replayer::kAnyGame).replay(*record);
  if (record->fault) throw Error("{}", describe_fault(*record));
  Json tags = Json::object();
  for (const auto& [name, value] : record->tags) tags[name] = value;
  tags["Result"] = record->result();
  if (!reader.next()) {
    replay.warnings.insert(replay.warnings.end(), reader.closing_doubts().begin(),
                           reader.closing_doubts().end());
  }
  Json warnings = Json::array();
  for (const Fault& warning : replay.warnings) warnings.push_back(describe_fault(*record, warning));
  Json game = variant_json(replay.rules->info());
  game.update({{"fen", record->tag("FEN")},
               {"actions", actions_of(record->items)},
               {"tags", tags},
               {"warnings", warnings},
               {"pdn", to_pdn(*record)}});
  return game;
}

}  // namespace kingmaker::web
