#include <sstream>

#include "arena/live_game.hpp"
#include "engine/catalog.hpp"
#include "io/text.hpp"
#include "python/binding.hpp"
#include "python/callbacks.hpp"
#include "records/pdn/game_file.hpp"
#include "records/pdn/pdn_file.hpp"
#include "records/pdn/record.hpp"

namespace kingmaker::python {
namespace {

/// A record may be in another notation than its game's usual one, which a board always has.
GameBoard final_board(const Replay& replay) {
  const GameInfo& game = replay.rules->info();
  if (game.pdn.notation.empty()) return {replay.rules, replay.board->clone()};
  const SharedRules usual = make_rules(game.name, game.options);
  auto board = usual->board(usual->adopt(*replay.board->rewound())->saved_fen());
  for (const int move : replay.board->history()) board->play(move);
  return {usual, std::move(board)};
}

std::unique_ptr<PdnFile> text_as_file(const std::string& text, const SharedRules& rules) {
  return std::make_unique<PdnFile>(std::make_unique<std::istringstream>(text), rules,
                                   Replayer::kAnyGame, "UTF-8");
}

/// The next game's fault, or its tags, result, board and text, after any warnings.
py::tuple next_game(PdnFile& file) {
  std::vector<std::string> warnings;
  const std::optional<ReplayedGame> game = unlocked(
      [&] { return file.next({[&](const std::string& text) { warnings.push_back(text); }}); });
  if (!game) return py::make_tuple(warnings, py::none());
  const GameRecord& record = game->record;
  if (record.fault) return py::make_tuple(warnings, text_of(describe_fault(record)));
  return py::make_tuple(warnings,
                        py::make_tuple(record.tags, in_own_tokens(record.result(), record),
                                       final_board(game->replay), to_pdn(record)));
}

std::string pdn_of(const GameBoard& game,
                   const std::vector<std::pair<std::string, std::string>>& tags) {
  const Opening played{game.board->rewound()->saved_fen(), game.board->history()};
  GameRecord record = LiveGame(game.rules, played, {}).record();
  for (const auto& [name, value] : tags) {
    if (name.empty() || name != standard_tag_name(name) ||
        !std::ranges::all_of(name, is_tag_letter))
      throw UsageError(
          "a tag's name is a capital and then letters, digits and underscores, unlike '{}'",
          excerpt(name));
    for (const char* own : {"fen", "gametype", "game", "rules"}) {
      if (lowercase(name) == own) throw UsageError("the tag {} comes from the board", name);
    }
    if (lowercase(name) == "result") {
      const std::optional<std::string> result = parse_result(value);
      if (!result) throw UsageError("'{}' is no result", excerpt(value));
      record.ending = *result;
    }
    record.set_tag(name, value);
  }
  return to_pdn(record);
}

}  // namespace

void bind_records(py::module_& module) {
  py::class_<PdnFile>(module, "PdnFile", py::module_local())
      .def(py::init(
          [](const std::string& path, const GameBoard& untagged, const std::string& encoding) {
            return unlocked([&] {
              return std::make_unique<PdnFile>(path, untagged.rules, Replayer::kAnyGame, encoding);
            });
          }))
      .def_static("of_text",
                  [](const std::string& text, const GameBoard& untagged) {
                    return text_as_file(text, untagged.rules);
                  })
      .def("next", next_game);
  py::class_<GameFile>(module, "GameFile", py::module_local())
      .def(py::init<std::string, std::string>())
      .def("add", [](GameFile& file, const std::string& pdn, const GameBoard& untagged) {
        const std::optional<ReplayedGame> game = text_as_file(pdn, untagged.rules)->next();
        if (!game) throw Error("the text holds no game");
        if (game->record.fault) throw Error("{}", describe_fault(game->record));
        file.add(game->record);
      });
  module.def("pdn_of", pdn_of);
}

}  // namespace kingmaker::python
