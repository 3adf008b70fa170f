#include "python/actions.hpp"
#include "python/arrays.hpp"
#include "python/binding.hpp"
#include "python/callbacks.hpp"

namespace kingmaker::python {
namespace {

/// Many games that are stepped together. Each always waits for a choice: chance is rolled, and a
/// game that ends makes way for a new one.
class VectorBoard {
 public:
  VectorBoard(const GameBoard& start, size_t count)
      : start_(start), actions_(start.rules->info()), games_(count) {}

  py::tuple reset(uint64_t seed) {
    for (size_t index = 0; index < games_.size(); ++index) {
      games_[index].dice = Random(substream(seed, index));
      begin(games_[index]);
    }
    return observe(std::vector<int8_t>(games_.size(), kGoesOn));
  }

  py::tuple step(const py::bytes& bytes) {
    std::vector<int64_t> moves = values_of<int64_t>(bytes);
    for (size_t index = 0; index < games_.size(); ++index) {
      const std::vector<int64_t>& legal = games_[index].legal;
      const auto found = std::ranges::find(legal, moves.at(index));
      if (found == legal.end())
        throw Error("action {} is no legal move in game {}, so no game was stepped", moves[index],
                    index);
      moves[index] = found - legal.begin();
    }
    std::vector<int8_t> endings(games_.size(), kGoesOn);
    for (size_t index = 0; index < games_.size(); ++index) {
      Game& game = games_[index];
      game.board->play(static_cast<int>(moves[index]));
      const Outcome outcome = roll(game);
      if (!outcome.finished()) continue;
      endings[index] = static_cast<int8_t>(outcome.drawn() ? kDrawn : outcome.winner());
      begin(game);
    }
    return observe(endings);
  }

  GameBoard board(size_t index) const { return {start_.rules, games_.at(index).board->clone()}; }

 private:
  static constexpr int8_t kGoesOn = -2;
  static constexpr int8_t kDrawn = -1;

  struct Game {
    std::unique_ptr<Board> board;
    Random dice;
    std::vector<int64_t> legal;
  };

  static Outcome roll(Game& game) {
    for (Board& board = *game.board;; board.play(board.random_move(game.dice))) {
      const Outcome outcome = board.outcome();
      if (outcome.finished() || !board.by_chance()) return outcome;
    }
  }

  void begin(Game& game) const {
    constexpr int kPatience = 10'000;
    for (int tries = 0; tries < kPatience; ++tries) {
      game.board = start_.board->clone();
      if (!roll(game).finished()) return;
    }
    throw Error("the game ends before anyone has a choice");
  }

  /// The arrays are filled in place, since copying them would take as long as the games.
  py::tuple observe(const std::vector<int8_t>& endings) {
    const Encoding& encoding = start_.rules->info().encoding;
    const auto zeros = [&](size_t row_bytes) {
      py::bytearray bytes(nullptr, games_.size() * row_bytes);
      std::memset(PyByteArray_AS_STRING(bytes.ptr()), 0, games_.size() * row_bytes);
      return bytes;
    };
    const py::bytearray features = zeros(sizeof(float) * encoding.features);
    const py::bytearray masks = zeros(actions_.count());
    auto* row = reinterpret_cast<float*>(PyByteArray_AS_STRING(features.ptr()));
    char* mask = PyByteArray_AS_STRING(masks.ptr());
    std::vector<int64_t> movers;
    Query query;
    for (Game& game : games_) {
      game.board->describe(query);
      actions_.list(query, game.legal);
      set_features(query.features, {row, static_cast<size_t>(encoding.features)});
      for (const int64_t action : game.legal) mask[action] = 1;
      movers.push_back(query.mover);
      row += encoding.features;
      mask += actions_.count();
    }
    return py::make_tuple(features, masks, bytes_of(movers), bytes_of(endings));
  }

  GameBoard start_;
  Actions actions_;
  std::vector<Game> games_;
};

}  // namespace

void bind_vector(py::module_& module) {
  py::class_<VectorBoard>(module, "VectorBoard", py::module_local())
      .def(py::init<const GameBoard&, size_t>())
      .def("reset", &VectorBoard::reset)
      .def("step", &VectorBoard::step)
      .def("board", &VectorBoard::board);
}

}  // namespace kingmaker::python
