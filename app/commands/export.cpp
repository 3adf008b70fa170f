#include "train/export.hpp"
#include "app/command.hpp"
#include "app/console.hpp"

namespace kingmaker {
namespace {

int run_export(const Arguments& arguments) {
  const std::string out = arguments.text("--out");
  ExportRequest request{arguments.text("SOURCE"),
                        out,
                        arguments.game(),
                        arguments.has("--samples"),
                        {},
                        arguments.text("--predict"),
                        arguments.has("--overwrite"),
                        arguments.has("--compact")};
  if (arguments.has("--positions"))
    request.positions = arguments.integer("--positions", 0, 1, INT32_MAX);
  if (arguments.has("--bits")) request.bits = arguments.integer("--bits", 8, 4, 8);
  const auto [bytes, positions] = export_file(request, console());
  Json json{{"file", out}, {"bytes", bytes}};
  if (positions) json["positions"] = *positions;
  if (arguments.json()) {
    print_json(json);
  } else {
    fmt::print("Wrote {} to {}.\n",
               positions ? fmt::format("{} positions", *positions) : "the model", out);
  }
  return 0;
}

}  // namespace

Command export_command() {
  return {
      "export",
      "Write a model as safetensors or ONNX, or samples as .npz or safetensors",
      {"runs/first --out first.onnx", "runs/first --samples --out samples.npz"},
      {{{"SOURCE", "PATH", "A run folder, a model file, shipped, or a folder of samples",
         Option::kRequired},
        {"--out", "FILE", "Its ending picks the format", Option::kRequired},
        {"--compact", "", "Round the model to bytes, for about a quarter of the size"},
        {"--bits", "N", "Use only N bits of each byte, from 4 to 8, so that it compresses better"},
        {"--samples", "", "Write the samples and not the model, as .npz implies"},
        {"--positions", "N", "Only the newest N (default: 1000000)"},
        {"--predict", "MODEL", "Add this model's outputs for each position"},
        kOverwriteOption,
        kJsonOption},
       game_options()},
      run_export};
}

}  // namespace kingmaker
