#include "arena/reports.hpp"
#include "python/binding.hpp"
#include "python/callbacks.hpp"

namespace kingmaker::python {
namespace {

/// Reads the dictionary that stands for a request.
class Keywords {
 public:
  Keywords(CallbackQueue& queue, py::dict given)
      : queue_(queue.shared_from_this()), given_(std::move(given)) {}

  template <class T>
  T get(const char* key) const {
    try {
      return given_[key].cast<T>();
    } catch (const py::cast_error&) {
      throw UsageError("{} is not valid text", key);  // the package has checked all else
    }
  }
  std::string text(const char* key) const { return get<std::string>(key); }
  bool flag(const char* key) const { return get<bool>(key); }

  GameChoice game() const {
    return {get<std::optional<std::string>>("game"), get<RuleOptions>("rules")};
  }
  Guests guests() const { return guests_at(queue_, get<GuestList>("guests")); }
  Threads threads() const { return Threads(get<int>("threads")); }

 private:
  std::shared_ptr<CallbackQueue> queue_;
  py::dict given_;
};

std::string match(CallbackQueue& queue, const py::dict& given) {
  const Keywords keys(queue, given);
  const auto move_seconds = keys.get<double>("move_clock");
  const auto sprt = keys.get<std::optional<std::string>>("sprt");
  const ContestRequest request{
      .players = keys.get<std::vector<std::string>>("players"),
      .game = keys.game(),
      .table = {.move_seconds = move_seconds,
                .forced_seconds = move_seconds * TableRules::kUsualForcedShare,
                .game_seconds = keys.get<double>("clock"),
                .increment = keys.get<double>("increment"),
                .referee = keys.flag("referee"),
                .draw_offers = keys.flag("draw_offers"),
                .adjudicate = keys.flag("adjudicate"),
                .resign = keys.flag("resign")},
      .games = keys.get<std::optional<int>>("games"),
      .openings = keys.text("openings"),
      .random_openings = keys.flag("random_opening"),
      .seed = keys.get<std::optional<uint64_t>>("seed"),
      .pdn = keys.text("pdn"),
      .record_scores = keys.flag("scores"),
      .encoding = keys.text("encoding"),
      .sprt = sprt ? std::optional(Sprt::parse(*sprt)) : std::nullopt,
      .stop = &queue.stopped(),
      .guests = keys.guests()};
  std::function<void(const MatchReport&)> on_game;
  if (keys.flag("progress")) {
    on_game = [tell = queue.notices(true).progress](const MatchReport& so_far) {
      tell(json_line(match_json(so_far, false)));
    };
  }
  return keys.threads().run([&] {
    const MatchReport report = run_match(request, queue.notices(), on_game);
    return json_line(match_json(report, queue.stopped()));
  });
}

std::string solve_file(CallbackQueue& queue, const py::dict& given) {
  const Keywords keys(queue, given);
  const SolveRequest request{keys.text("file"),     keys.text("player"),        keys.game(),
                             keys.text("encoding"), keys.get<uint64_t>("seed"), &queue.stopped(),
                             keys.guests()};
  const Notices notices = queue.notices(keys.flag("progress"));
  return keys.threads().run([&] {
    const SolveReport report = solve(request, notices);
    return json_line(solving_json(report, queue.stopped()));
  });
}

std::string rate(CallbackQueue& queue, const py::dict& given) {
  const Keywords keys(queue, given);
  const EvaluationRequest request{.sources = keys.get<std::vector<std::string>>("sources"),
                                  .game = keys.game(),
                                  .margin = keys.get<double>("margin"),
                                  .device = keys.text("device"),
                                  .out = keys.text("out"),
                                  .stop = &queue.stopped(),
                                  .against = keys.get<std::vector<std::string>>("against"),
                                  .problems = keys.text("problems"),
                                  .encoding = keys.text("encoding"),
                                  .guests = keys.guests()};
  const Notices notices = queue.notices(keys.flag("progress"));
  return keys.threads().run([&] { return json_line(ratings_json(evaluate(request, notices))); });
}

}  // namespace

void bind_contests(py::module_& module) {
  module.def("match", match);
  module.def("solve", solve_file);
  module.def("evaluate", rate);
}

}  // namespace kingmaker::python
