#include "arena/analysis.hpp"
#include "arena/best_play.hpp"
#include "python/binding.hpp"
#include "python/callbacks.hpp"

namespace kingmaker::python {
namespace {

using namespace py::literals;

/// A player that is made for the game of the first board that it sees, and again for another game.
class Thinker {
 public:
  Thinker(CallbackQueue& queue, const std::string& text, const GuestList& guests)
      : queue_(queue.shared_from_this()), spec_(unlocked([&] {
          return PlayerSpec::parse(text, queue.notices(), guests_at(queue_, guests));
        })) {}

  /// `seed` begins a new game.
  py::tuple think(const GameBoard& game, int count, std::optional<uint64_t> seed) {
    const Board& board = *game.board;
    std::vector<float> priors;
    const std::vector<Thought> thoughts = unlocked([&] {
      if (board.outcome().finished())
        throw Error("the game is over in this position: {}",
                    result_text(board.outcome(), board.info()));
      if (count > 1 && (spec_.kind == PlayerKind::kHub || spec_.guest.player))
        throw UsageError("{} gives only one line", spec_.source);
      seat(game.rules);
      if (seed) player_->new_game(*seed);
      if (network_) priors = priors_of(*network_, board);
      return best_lines(*player_, board, std::clamp(count, 1, board.move_count()), limits_);
    });
    py::list lines;
    for (const Thought& thought : thoughts) lines.append(line_of(thought, board));
    return py::make_tuple(lines, priors, table_pieces_);
  }

 private:
  void seat(const SharedRules& rules) {
    if (rules->info().label() == label_) return;
    label_.clear();
    spec_.book = spec_.book.value_or("off");
    const Entrant entrant =
        make_entrant(for_analysis(spec_, *rules), rules, {.seconds = 1}, queue_->notices());
    const EvaluatorSource network = network_of(spec_, rules->info());
    network_ = network ? network() : nullptr;
    player_ = entrant.make();
    player_->new_game(1);
    table_pieces_ = entrant.table_pieces;
    limits_ = entrant.limits;
    limits_.analyse = true;
    limits_.stop = &queue_->stopped();
    rules_ = rules;
    label_ = rules->info().label();
  }

  static py::dict line_of(const Thought& thought, const Board& board) {
    py::object chances = py::none();
    if (const std::optional<Value>& value = thought.value) {
      const int seats = board.info().seats();
      const Value seen = value->rotated((seats - board.mover()) % seats, seats);
      std::vector<float> numbers(seen.win.begin(), seen.win.begin() + seats);
      numbers.push_back(seen.draw);
      chances = py::tuple(py::cast(numbers));
    }
    const std::optional<BestPlay> best = best_play(thought, board);
    const py::object verdict =
        best ? py::cast(word_for(best->outcome(), board.mover())) : py::none();
    const py::object certainty = best ? py::cast(best->certainty()) : py::none();
    const std::vector<int> moves = thought.line.empty() ? std::vector{thought.move} : thought.line;
    return py::dict("move"_a = board.move_text(thought.move), "line"_a = board.line_texts(moves),
                    "chances"_a = chances, "score"_a = thought.score, "depth"_a = thought.depth,
                    "nodes"_a = thought.nodes, "proven"_a = thought.proven, "verdict"_a = verdict,
                    "certainty"_a = certainty);
  }

  std::shared_ptr<CallbackQueue> queue_;
  PlayerSpec spec_;
  std::string label_;
  SharedRules rules_;  // a search may refer to them
  std::unique_ptr<Evaluator> network_;
  std::unique_ptr<Player> player_;
  int table_pieces_ = 0;
  Limits limits_;
};

}  // namespace

void bind_players(py::module_& module) {
  py::class_<Thinker>(module, "Thinker", py::module_local())
      .def(py::init<CallbackQueue&, std::string, GuestList>())
      .def("think", &Thinker::think);
}

void bind_callbacks(py::module_& module) {
  py::class_<Callback, std::shared_ptr<Callback>>(module, "Callback", py::module_local())
      .def_readonly("kind", &Callback::kind)
      .def_property_readonly("text",
                             [](const Callback& callback) { return text_of(callback.text); })
      .def("features", [](const Callback& callback) { return bytes_of(callback.features); })
      .def("board", [](const Callback& callback) { return callback.board; })
      .def_readwrite("move", &Callback::move)
      .def("set_answers",
           [](Callback& callback, const py::bytes& chances, const py::bytes& logits) {
             callback.chances = values_of<float>(chances);
             callback.logits = values_of<float>(logits);
           });
  py::class_<CallbackQueue, std::shared_ptr<CallbackQueue>>(module, "CallbackQueue",
                                                            py::module_local())
      .def(py::init())
      .def("next", [](CallbackQueue& queue,
                      double seconds) { return unlocked([&] { return queue.next(seconds); }); })
      .def("wake", &CallbackQueue::wake)
      .def("finish", &CallbackQueue::finish)
      .def("stop", &CallbackQueue::stop)
      .def("stopped", [](const CallbackQueue& queue) { return queue.stopped().load(); });
}

}  // namespace kingmaker::python
