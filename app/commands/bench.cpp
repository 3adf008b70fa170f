#include "train/bench.hpp"
#include "app/command.hpp"
#include "app/console.hpp"
#include "arena/reports.hpp"

namespace kingmaker {
namespace {

int run_bench_command(const Arguments& arguments) {
  const auto show = [&](const BenchFigure& figure) {
    const auto text = [&](double value) {
      return figure.value < 100 ? fmt::format("{:.2f}", value) : count_text(value);
    };
    fmt::print(arguments.json() ? stderr : stdout, "{:>8} {:<18} {}\n", text(figure.value),
               figure.low < figure.high
                   ? fmt::format("({} to {})", text(figure.low), text(figure.high))
                   : "",
               figure.what);
  };
  const BenchReport report =
      run_bench({arguments.text("MODEL"), arguments.game(), arguments.settings(), arguments.seed(),
                 arguments.has("--signature"),
                 static_cast<int>(arguments.integer("--rounds", BenchRequest().rounds, 1, 1000))},
                console());
  Json json{{"signature", report.signature}};
  if (!arguments.has("--signature")) {
    json.update({{"simd", report.simd},
                 {"threads", report.threads},
                 {"device", report.device},
                 {"torch_best_batch", report.torch_best_batch},
                 {"native_evals_per_s", nullptr}});
  }
  for (const BenchFigure& figure : report.figures) {
    show(figure);
    put_estimate(json, figure.key, {figure.value, figure.low, figure.high});
  }
  if (!report.limit.empty()) {
    json["limit"] = report.limit;
    fmt::print(arguments.json() ? stderr : stdout, "{}\n", report.advice);
  }
  arguments.json() ? print_json(json) : fmt::print("Signature: {}\n", report.signature);
  return 0;
}

}  // namespace

Command bench_command() {
  return {"bench",
          "Measure this machine's speed at each stage",
          {"", "runs/first --json"},
          {{{"MODEL", "PATH",
             "A run folder or model file (default: an untrained network of the default size)"},
            {"--signature", "", "Print only the signature, which shows a change of behaviour"},
            {"--rounds", "N", "How often each stage is measured (default: 7)"},
            kDeviceOption,
            kThreadsOption,
            kSeedOption,
            kJsonOption},
           game_options()},
          run_bench_command};
}

}  // namespace kingmaker
