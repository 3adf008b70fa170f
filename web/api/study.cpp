// A game with all its variations, as the page studies it. Its PDN is all the state that there is.

#include <sstream>

#include "engine/catalog.hpp"
#include "io/text.hpp"
#include "records/collection.hpp"
#include "records/move_tree.hpp"
#include "records/pdn/record.hpp"
#include "records/pdn/writer.hpp"
#include "web/api/posted_game.hpp"
#include "web/api/routes.hpp"

namespace kingmaker::web {
namespace {

std::string texts_of(const RecordLine& notes, RecordItem::Kind kind) {
  std::vector<std::string> texts;
  for (const RecordItem& note : notes) {
    if (note.kind == kind && !note.text.empty()) texts.push_back(note.text);
  }
  return join(texts, " ");
}

Json node_json(const MoveTree& tree, MoveTree::Id id) {
  using Kind = RecordItem::Kind;
  const MoveTree::Node& node = tree.node(id);
  const bool moves = node.step.kind == Kind::kMove;
  return {{"parent", id == MoveTree::kRoot ? Json() : Json(node.parent)},
          {"next", node.next == MoveTree::kNone ? Json() : Json(node.next)},
          {"alternatives", node.alternatives},
          {moves ? "move" : "set_up", node.step.text},
          {"seat", node.step.seat},
          {"mark", node.step.mark},
          {"glyphs", texts_of(node.notes, Kind::kGlyph)},
          {"preface", texts_of(node.preface, Kind::kComment)},
          {"comment", texts_of(node.notes, Kind::kComment)}};
}

/// Requests spell moves in the game's usual notation, whatever the record's is.
std::string as_recorded(const std::string& move, const Board& board) {
  const GameInfo& game = board.info();
  if (game.pdn.notation.empty() || !board.matching(move).empty()) return move;
  return board.move_text(make_rules(game.name)->adopt(board)->parse_move(move));
}

/// Returns the node that it leads to. `last` is where the edit before it led.
MoveTree::Id apply_edit(const Json& entry, MoveTree& tree, MoveTree::Id last) {
  const Fields edit(entry, "an edit",
                    {"at", "play", "comment", "preface", "mark", "promote", "make_main", "remove"});
  const auto at = static_cast<MoveTree::Id>(edit.integer("at", last, 0, INT32_MAX));
  const MoveTree::Id parent = tree.node(at).parent;
  if (edit.has("comment")) tree.rewrite(at, &MoveTree::Node::notes, edit.text("comment"));
  if (edit.has("preface")) tree.rewrite(at, &MoveTree::Node::preface, edit.text("preface"));
  if (edit.has("mark")) tree.mark(at, edit.text("mark"));
  if (edit.has("mark") && edit.text("mark").empty()) tree.clear_glyphs(at);
  if (edit.flag("promote")) tree.promote(at);
  if (edit.flag("make_main")) tree.make_main(at);
  if (edit.has("play")) return tree.play(at, as_recorded(edit.text("play"), *tree.board(at)));
  if (edit.flag("remove")) tree.remove(at);
  return edit.flag("remove") ? parent : at;
}

/// A game that was left open gets the result that its main line is played out to.
void add_result(GameRecord& record, const MoveTree& tree) {
  const std::vector<MoveTree::Id> line = tree.line();
  if (record.result() != "*" || line.empty()) return;
  const auto end = tree.board(line.back());
  record.ending = result_text(end->outcome(), end->info().seats());
  if (end->outcome().finished() && parse_result(record.tag("Result")))
    record.set_tag("Result", record.ending);
}

}  // namespace

ReplayedGame first_game(const std::string& pdn) {
  PdnFile file(std::make_unique<std::istringstream>(pdn), make_rules(default_game()),
               Replayer::kAnyGame, "UTF-8");
  std::optional<ReplayedGame> game = file.next();
  if (!game) throw Error("the text holds no games");
  if (game->record.fault) throw Error("{}", describe_fault(game->record));
  return std::move(*game);
}

Json study_json(const ReplayedGame& game, const std::vector<size_t>& path) {
  const GameInfo& info = game.replay.rules->info();
  GameRecord tagged = game.record;
  // Without any tag it would be no game once its moves were removed.
  if (tagged.tags.empty() || (info.pdn.game_type == 0 && tagged.tag("Game") != info.name))
    tag_game(tagged, info);
  const std::string pdn = to_pdn(tagged);
  const auto [record, replay] = first_game(pdn);
  const MoveTree tree(replay.rules, record);
  MoveTree::Id at = MoveTree::kRoot;
  for (const size_t place : path) at = tree.children(at).at(place);
  Json nodes = Json::array();
  for (MoveTree::Id id = 0; id < tree.size(); ++id) nodes.push_back(node_json(tree, id));
  const Outcome stated = recorded_outcome(record, info.seats());
  Json json = variant_json(info);
  json.update({{"pdn", pdn},
               {"fen", record.tag("FEN")},
               {"saved_fen", record.tag("FEN")},
               {"players", players_text(record, info.seat_names)},
               {"event", record.tag("Event")},
               {"date", record.tag("Date")},
               {"result", in_own_tokens(record.result(), record)},
               {"winner", stated.decisive() ? Json(stated.winner()) : Json()},
               {"drawn", stated.drawn()},
               {"prose", record.prose},
               {"at", at}});
  json["nodes"] = std::move(nodes);
  return json;
}

Json edit_study(const Request& request) {
  const Json body = request.json();
  const Fields fields(body, "the request", {"pdn", "edits", "finish"});
  ReplayedGame game = first_game(fields.text("pdn"));
  MoveTree tree(game.replay.rules, game.record);
  MoveTree::Id at = MoveTree::kRoot;
  const Json& edits = fields.list("edits");
  if (edits.size() > kMaxActions) throw TooLarge("a request may have {} edits", kMaxActions);
  for (const Json& edit : edits) at = apply_edit(edit, tree, at);
  game.record = tree.record();
  if (fields.flag("finish")) add_result(game.record, tree);
  return study_json(game, tree.path_to(at));
}

}  // namespace kingmaker::web
