#include "arena/reports.hpp"
#include "engine/catalog.hpp"
#include "engine/drawing.hpp"
#include "io/error.hpp"
#include "python/actions.hpp"
#include "python/arrays.hpp"
#include "python/binding.hpp"
#include "python/callbacks.hpp"

namespace kingmaker::python {
namespace {

using namespace py::literals;

py::list cells_of(const std::vector<GridCell>& cells) {
  py::list list;
  for (const GridCell& cell : cells) list.append(py::make_tuple(cell.plane, cell.row, cell.column));
  return list;
}

py::dict info_of(const GameBoard& self) {
  const GameInfo& game = self.board->info();
  const Encoding& encoding = game.encoding;
  py::list symmetries;
  for (const Symmetry& symmetry : game.symmetries)
    symmetries.append(py::make_tuple(symmetry.features, symmetry.policy));
  return py::dict("name"_a = game.name, "rules"_a = game.options, "label"_a = game.label(),
                  "seats"_a = game.seat_names, "features"_a = encoding.features,
                  "policy_outputs"_a = encoding.policy_outputs,
                  "policy_factors"_a = encoding.policy_factors, "outcomes"_a = encoding.outcomes(),
                  "rows"_a = encoding.grid.rows, "columns"_a = encoding.grid.columns,
                  "feature_cells"_a = cells_of(encoding.grid.features),
                  "policy_cells"_a = cells_of(encoding.grid.policy), "symmetries"_a = symmetries,
                  "actions"_a = Actions(game).count(), "has_chance"_a = game.has_chance);
}

void play(GameBoard& self, int move) {
  if (move < 0 || move >= self.board->move_count()) throw Error("there is no move {}", move);
  self.board->play(move);
}

std::string undo(GameBoard& self) {
  if (self.board->plies() == 0) throw Error("there is no move to take back");
  const int move = self.board->history().back();
  self.board->undo();
  return self.board->move_text(move);
}

std::string diagram(const GameBoard& self, int seat) {
  const int seats = self.board->info().seats();
  if (seat < 0 || seat >= seats)
    throw UsageError("seat must be from 0 to {}, not {}", seats - 1, seat);
  return self.board->diagram(seat);
}

py::bytearray features(const GameBoard& self) {
  Query query;
  self.board->describe(query);
  return bytes_of(feature_rows({&query, 1}, self.board->info().encoding));
}

py::bytearray move_outputs(const GameBoard& self) {
  Query query;
  self.board->describe(query);
  std::vector<int32_t> outputs;
  for (const PolicyIndex move : query.moves) {
    outputs.push_back(move.first);
    if (self.board->info().encoding.policy_factors == 2) outputs.push_back(move.second);
  }
  return bytes_of(outputs);
}

std::vector<int64_t> actions_of(const GameBoard& self) {
  Query query;
  self.board->describe(query);
  std::vector<int64_t> actions;
  Actions(self.board->info()).list(query, actions);
  return actions;
}

}  // namespace

void bind_boards(py::module_& module) {
  py::class_<GameBoard>(module, "Board", py::module_local())
      .def(
          py::init([](const std::string& game, const RuleOptions& options, const std::string& fen) {
            const SharedRules rules = make_rules(game, options);
            return GameBoard(rules, rules->board(fen));
          }))
      .def("copy", [](const GameBoard& self) { return self; })
      .def("info", info_of)
      .def("label", [](const GameBoard& self) { return self.board->info().label(); })
      .def("mover", [](const GameBoard& self) { return self.board->mover(); })
      .def("moves", [](const GameBoard& self) { return self.board->move_texts(); })
      .def("parse_move", [](const GameBoard& self,
                            const std::string& text) { return self.board->parse_move(text); })
      .def("by_chance", [](const GameBoard& self) { return self.board->by_chance(); })
      .def("probabilities",
           [](const GameBoard& self) {
             std::vector<double> all(self.board->by_chance() ? self.board->move_count() : 0);
             for (int move = 0; double& each : all) each = self.board->probability(move++);
             return all;
           })
      .def("actions", actions_of)
      .def("play", play)
      .def("undo", undo)
      .def("start", [](const GameBoard& self) { return self.board->rewound()->saved_fen(); })
      .def("history",
           [](const GameBoard& self) {
             return self.board->rewound()->line_texts(self.board->history());
           })
      .def("fen", [](const GameBoard& self) { return self.board->fen(); })
      .def("saved_fen", [](const GameBoard& self) { return self.board->saved_fen(); })
      .def("finished", [](const GameBoard& self) { return self.board->outcome().finished(); })
      .def("winner",
           [](const GameBoard& self) {
             const Outcome outcome = self.board->outcome();
             return outcome.decisive() ? std::optional(outcome.winner()) : std::nullopt;
           })
      .def("result",
           [](const GameBoard& self) {
             return result_text(self.board->outcome(), self.board->info());
           })
      .def("diagram", diagram)
      .def("features", features)
      .def("move_outputs", move_outputs)
      .def("drawing",
           [](const GameBoard& self) { return json_line(drawing_json(self.board->drawing())); });
}

}  // namespace kingmaker::python
