#include "train/export.hpp"

#include "interchange/npz.hpp"
#include "interchange/onnx.hpp"
#include "interchange/sample_arrays.hpp"
#include "io/text.hpp"
#include "nn/compact.hpp"
#include "nn/networks.hpp"
#include "train/sample_folder.hpp"

namespace kingmaker {
namespace {

constexpr int64_t kUsualPositions = 1'000'000;

std::string sample_bytes(const ExportRequest& request, const std::string& format,
                         Exported& exported) {
  if (format == ".onnx") throw UsageError("samples go in .npz or .safetensors, not in .onnx");
  const SampleFolder folder(request.source);
  const GameInfo game = folder.rules()->info();
  Batch batch = folder.newest(game, request.positions.value_or(kUsualPositions));
  exported.positions = batch.rows;
  SampleArrays arrays(std::move(batch), game.encoding);
  if (!request.predict.empty()) {
    const Model model = model_named(request.predict, game);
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

}  // namespace

Exported export_file(const ExportRequest& request, const Notices& notices) {
  const Path& out = request.out;
  const std::string format = lowercase(out.extension().string());
  if (format != ".safetensors" && format != ".onnx" && format != ".npz")
    throw UsageError("--out must end in .safetensors, .onnx or .npz");
  if (same_file(out, request.source) ||
      same_file(out, Path(request.source) / "model.safetensors") || same_file(out, request.predict))
    throw UsageError("--out must not be a file that is read");
  if (request.compact && (request.samples || format != ".safetensors"))
    throw UsageError("--compact is for a model in .safetensors");
  if (request.bits && !request.compact) throw UsageError("--bits needs --compact");
  Exported exported;
  std::string bytes;
  if (request.samples || format == ".npz") {
    bytes = sample_bytes(request, format, exported);
  } else if (request.positions || !request.predict.empty()) {
    throw UsageError("--positions and --predict need --samples");
  } else {
    const Model model = model_named(request.source, choose_rules(request.game)->info(), notices);
    bytes = format == ".onnx" ? encode_onnx(model)
            : request.compact ? encode_compact_model(model, request.bits.value_or(8))
                              : encode_model(model);
  }
  PendingFile file(out);
  file.write(bytes);
  if (!request.overwrite && !is_earlier_export(out)) file.require_no_loss();
  file.commit();
  exported.bytes = bytes.size();
  return exported;
}

}  // namespace kingmaker
