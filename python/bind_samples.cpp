#include "engine/random.hpp"
#include "interchange/sample_arrays.hpp"
#include "python/arrays.hpp"
#include "python/binding.hpp"
#include "python/callbacks.hpp"
#include "train/resources.hpp"
#include "train/run_setup.hpp"
#include "train/sample_folder.hpp"
#include "train/supply.hpp"

namespace kingmaker::python {
namespace {

/// The game and its rules, and each array's bytes and shape by its name.
py::tuple arrays_of(const SampleArrays& arrays, const GameInfo& game) {
  py::dict named;
  for (const ArrayView& view : arrays.views())
    named[view.name.c_str()] =
        py::make_tuple(py::bytearray(view.bytes.data(), view.bytes.size()), view.shape);
  return py::make_tuple(game.name, game.options, named);
}

/// Self-play whose unfinished games carry over from call to call.
class Sampler {
 public:
  Sampler(CallbackQueue& queue, const std::string& source, const GuestList& guests,
          const std::optional<std::string>& game, const RuleOptions& options,
          const std::map<std::string, std::string>& given, int threads)
      : queue_(queue.shared_from_this()), threads_(threads) {
    Assignments overrides;
    for (const auto& [key, value] : given) overrides.push_back({key, value, key});
    selfplay_ = threads_.run([&] {
      const GameChoice choice{game, options};
      Settings settings = guests.empty()
                              ? take_model(source, choice, overrides)
                              : take_guest(guests_at(queue_, guests).at(source), choice, overrides);
      require_room(settings, rules_->info());
      seed_ = settings.seed;
      return std::make_unique<SelfPlay>(rules_, settings.episode,
                                        settings.batched() ? settings.games_in_flight : 1);
    });
  }

  /// Each number of `call` seeds other games.
  py::tuple play(int games, uint64_t call, double guidance) {
    const GameInfo& game = rules_->info();
    const SampleArrays arrays = threads_.run([&] {
      // A game can end within its random opening, and then has no samples.
      Samples samples;
      for (Random seeds(substream(seed_, call)); samples.size() == 0 && !queue_->stopped();)
        samples =
            selfplay_->play(network_, games, seeds.bits(), queue_->stopped(), guidance).samples;
      std::vector<const uint16_t*> rows(samples.size());
      for (int row = 0; row < samples.size(); ++row) rows[row] = samples.at(row);
      Batch batch;
      unpack(game.encoding, rows, batch);
      return SampleArrays(std::move(batch), game.encoding);
    });
    return arrays_of(arrays, game);
  }

 private:
  Settings take_model(const std::string& name, const GameChoice& choice,
                      const Assignments& overrides) {
    const PlayerSpec spec = PlayerSpec::of_path(name, queue_->notices());
    rules_ = choose_rules(choice, {spec});
    const Model model = *model_of(spec, rules_->info());
    require_fit(model, rules_->info());
    Settings settings = settings_of(model, overrides, queue_->notices());
    network_ = selfplay_network(model, settings, placement_of(settings));
    return settings;
  }

  Settings take_guest(const Guest& guest, const GameChoice& choice, const Assignments& overrides) {
    rules_ = choose_rules(choice);
    network_ = guest.network(rules_->info());
    Settings settings = default_settings(rules_->info());
    apply_assignments(overrides, settings);
    settings.evaluator = "torch";  // like that one, it wants batches
    return settings;
  }

  std::shared_ptr<CallbackQueue> queue_;
  Threads threads_;
  SharedRules rules_;
  EvaluatorSource network_;
  std::unique_ptr<SelfPlay> selfplay_;
  uint64_t seed_ = 0;
};

py::tuple load_samples(const std::string& path, int64_t positions) {
  const SampleFolder folder(path);
  const GameInfo game = folder.rules()->info();
  return arrays_of(unlocked([&] {
                     return SampleArrays(folder.newest(game, std::max<int64_t>(positions, 1)),
                                         game.encoding);
                   }),
                   game);
}

size_t save_samples(const std::string& path, const GameBoard& of_game,
                    const std::array<py::bytes, 5>& bytes) {
  const GameInfo& game = of_game.rules->info();
  const UsersSamples arrays{values_of<uint8_t>(bytes[0]), values_of<int32_t>(bytes[1]),
                            values_of<int32_t>(bytes[2]), values_of<float>(bytes[3]),
                            values_of<float>(bytes[4])};
  return unlocked([&] {
    const std::vector<Samples> pieces = packed(arrays, game.encoding, SampleFolder::kFileBytes);
    const SampleFolder folder(path);
    const Descriptor lock = folder.open_for_writing(default_settings(game));
    for (const Samples& piece : pieces) folder.add(game, piece);
    return arrays.move_counts.size();
  });
}

}  // namespace

void bind_samples(py::module_& module) {
  py::class_<Sampler>(module, "Sampler", py::module_local())
      .def(py::init<CallbackQueue&, std::string, GuestList, std::optional<std::string>, RuleOptions,
                    std::map<std::string, std::string>, int>())
      .def("play", &Sampler::play);
  module.def("load_samples", load_samples);
  module.def("save_samples", save_samples);
}

}  // namespace kingmaker::python
