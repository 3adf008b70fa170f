#include <deque>

#include "app/commands/commands.hpp"
#include "app/json_output.hpp"
#include "app/players.hpp"
#include "engine/text.hpp"
#include "interchange/npz.hpp"
#include "interchange/onnx.hpp"
#include "interchange/sample_arrays.hpp"
#include "nn/torch/evaluator.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {
namespace {

constexpr int64_t kUsualPositions = 1'000'000;

Batch newest_samples(const SampleFolder& folder, const GameInfo& game, int64_t wanted) {
  std::deque<Samples> rounds;
  int64_t held = 0;
  folder.read(game, [&](Samples round) {
    held += rounds.emplace_back(std::move(round)).size();
    for (; held - rounds.front().size() >= wanted; rounds.pop_front())
      held -= rounds.front().size();
  });
  std::vector<const uint16_t*> samples;
  for (const Samples& round : rounds) {
    for (int sample = 0; sample < round.size(); ++sample) samples.push_back(round.at(sample));
  }
  Batch batch;
  unpack(game.encoding, std::span(samples).last(std::min(held, wanted)), batch);
  return batch;
}

std::string sample_bytes(const Arguments& arguments, const std::string& format, Json& json) {
  if (format == ".onnx") throw UsageError("samples go in .npz or .safetensors, not in .onnx");
  const SampleFolder folder(arguments.text("SOURCE"));
  const GameInfo game = folder.rules()->info();
  Batch batch =
      newest_samples(folder, game, arguments.integer("--positions", kUsualPositions, 1, INT32_MAX));
  json["positions"] = batch.rows;
  SampleArrays arrays(std::move(batch), game.encoding);
  if (arguments.has("--predict")) {
    const Model model = model_named(arguments.text("--predict"), game);
    require_fit(model, game);
    arrays.predict(*torch_network(model)());
  }
  if (format == ".npz") return encode_npz(arrays.views());
  return encode_safetensors(
      {{"format", "kingmaker-arrays"}, {"game", game.name}, {"rules", options_text(game.options)}},
      arrays.views());
}

/// By our name as ONNX's producer or as the format of arrays, or by an archive's first array,
/// whose shape NumPy spells otherwise. A model in our own format may be the only copy, so it is
/// none.
bool is_earlier_export(const Path& path) {
  const std::string start = start_of_file(path, 256);
  return start.find("\x12\x09kingmaker") < 4 ||
         start.find("kingmaker-arrays") != std::string::npos ||
         (start.starts_with("PK") && start.find("version.npy") == 30 &&
          start.find("(1,)}") != std::string::npos);
}

int run_export(const Arguments& arguments) {
  const Path out = arguments.text("--out");
  const std::string format = lowercase(out.extension().string());
  if (format != ".safetensors" && format != ".onnx" && format != ".npz")
    throw UsageError("--out must end in .safetensors, .onnx or .npz");
  const Path source = arguments.text("SOURCE");
  if (same_file(out, source) || same_file(out, source / "model.safetensors") ||
      same_file(out, arguments.text("--predict")))
    throw UsageError("--out must not be a file that is read");
  Json json{{"file", out.string()}};
  std::string bytes;
  if (arguments.has("--samples") || format == ".npz") {
    bytes = sample_bytes(arguments, format, json);
  } else if (arguments.has("--positions") || arguments.has("--predict")) {
    throw UsageError("--positions and --predict need --samples");
  } else {
    const Model model = model_named(source.string(), choose_rules(arguments)->info());
    bytes = format == ".onnx" ? encode_onnx(model) : encode_model(model);
  }
  PendingFile file(out);
  file.write(bytes);
  is_earlier_export(out) ? file.commit() : commit_output(file, arguments);
  json["bytes"] = bytes.size();
  if (arguments.json()) {
    print_json(json);
  } else {
    fmt::print("Wrote {} to {}.\n",
               json.contains("positions") ? json["positions"].dump() + " positions" : "the model",
               out.string());
  }
  return 0;
}

}  // namespace

Command export_command() {
  return {"export",
          "Write a model as safetensors or ONNX, or samples as .npz or safetensors",
          {"runs/checkers --out checkers.onnx", "runs/checkers --samples --out samples.npz"},
          {{{"SOURCE", "PATH", "A run folder, a model file, shipped, or a folder of samples",
             Option::kRequired},
            {"--out", "FILE", "Its ending picks the format", Option::kRequired},
            {"--samples", "", "Write the samples and not the model, as .npz implies"},
            {"--positions", "N", "Only the newest N (default: 1000000)"},
            {"--predict", "MODEL", "Add this model's outputs for each position"},
            overwrite_option(),
            json_option()},
           game_options()},
          run_export};
}

}  // namespace kingmaker
