
#include <algorithm>
#include <sstream>

#include "engine/catalog.hpp"
#include "io/text.hpp"
#include "records/collection.hpp"
#include "records/move_tree.hpp"
#include "records/pdn/reader.hpp"
#include "records/pdn/record.hpp"
#include "records/pdn/replay.hpp"
#include "records/pdn/writer.hpp"
#include "web/api/posted_game.hpp"
#include "web/api/routes.hpp"

namespace kingmaker::web {
namespace {

/// The main line. A comment goes with the move before it, or with the first.
Json actions_of(const MoveTree& tree) {
  using Kind = RecordItem::Kind;
  Json actions = Json::array();
  const auto add_comments = [&](const RecordLine& notes) {
    for (const RecordItem& note : notes) {
      if (note.kind != Kind::kComment) continue;
      const std::string earlier = actions.back().value("comment", "");
      actions.back()["comment"] = earlier + (earlier.empty() ? "" : " ") + note.text;
    }
  };
  for (const MoveTree::Id id : tree.line()) {
    const MoveTree::Node& node = tree.node(id);
    const bool first = actions.empty();
    if (!first) add_comments(node.preface);
    actions.push_back({{node.step.kind == Kind::kMove ? "move" : "set_up", node.step.text}});
    if (!node.step.mark.empty()) actions.back()["mark"] = node.step.mark.substr(0, 4);
    if (first) add_comments(tree.node(MoveTree::kRoot).notes);
    if (first) add_comments(node.preface);
    add_comments(node.notes);
  }
  return actions;
}

/// Sets a tag of the client's, unless the moves themselves decide it.
void add_tag(GameRecord& record, const std::string& name, const std::string& value) {
  const auto in_name = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  if (name.empty() || !std::ranges::all_of(name, in_name))
    throw UsageError("'{}' cannot name a tag", excerpt(name));
  const std::string key = lowercase(name);
  if (key == "fen" || key == "setup" || key == "gametype" || key == "game" || key == "rules")
    return;
  if (key != "result") return record.set_tag(name, value);
  if (record.ending == "*") record.set_tag(name, record.ending = parse_result(value).value_or("*"));
}

}  // namespace

Json record_json(std::string_view pdn, int64_t number, const std::string& encoding,
                 const std::string& untagged) {
  std::istringstream text{std::string(pdn)};
  PdnReader reader(text, encoding);
  std::optional<GameRecord> record = reader.next();
  while (record && record->number < number) record = reader.next();
  if (!record) throw Refusal(kUnknown, "the text has no game {}", number);
  Replay replay =
      Replayer(make_rules(untagged.empty() ? default_game() : untagged), Replayer::kAnyGame)
          .replay(*record);
  if (record->fault) throw Error("{}", describe_fault(*record));
  Json tags = Json::object();
  for (const auto& [name, value] : record->tags) tags[name] = value;
  tags["Result"] = in_own_tokens(record->result(), *record);
  if (const GameInfo& written = replay.rules->info(); !written.pdn.notation.empty()) {
    const std::vector<std::string> usual = make_rules(written.name)->info().seat_names;
    for (int seat = 0; seat < written.seats(); ++seat)
      tags[usual[seat]] = record->tag(written.seat_names[seat]);
  }
  if (!reader.next()) {
    replay.warnings.insert(replay.warnings.end(), reader.closing_warnings().begin(),
                           reader.closing_warnings().end());
  }
  Json warnings = Json::array();
  for (const Fault& warning : replay.warnings) warnings.push_back(describe_fault(*record, warning));
  Json game = variant_json(replay.rules->info());
  game.update({{"fen", record->tag("FEN")},
               {"saved_fen", record->tag("FEN")},
               {"actions", actions_of(MoveTree(replay.rules, *record))},
               {"tags", tags},
               {"warnings", warnings},
               {"pdn", to_pdn(*record)}});
  return game;
}

Json read_pdn(const Request& request) {
  return record_json(
      request.body,
      integer_between("number", request.parameter("number"), 1, Collection::kMaxEntries),
      request.parameter_or("encoding"), request.parameter_or("game"));
}

Json write_pdn(const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", PostedGame::keys({"tags"}));
  const PostedGame game(fields);
  GameRecord record = game.record();
  for (const auto& [name, value] : fields.pairs("tags")) add_tag(record, name, value);
  return {{"pdn", to_pdn(record)}};
}

}  // namespace kingmaker::web
