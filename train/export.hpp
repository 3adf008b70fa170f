#pragma once

#include <optional>
#include <string>

#include "players/entrant.hpp"

namespace kingmaker {

struct ExportRequest {
  std::string source;  ///< A run folder, a model file, "shipped", or a folder of samples.
  Path out;            ///< Its ending picks the format.
  GameChoice game{};
  bool samples = false;                ///< And not the model, as .npz implies.
  std::optional<int64_t> positions{};  ///< Only so many of the newest; by default a million.
  std::string predict{};               ///< A model whose outputs are added to the samples.
  bool overwrite = false;
  bool compact = false;       ///< A model in bytes.
  std::optional<int> bits{};  ///< How many of each of those bytes are used, if not all.
};

struct Exported {
  size_t bytes = 0;
  std::optional<int> positions{};  ///< Empty for a model.
};

Exported export_file(const ExportRequest& request, const Notices& notices = {});

}  // namespace kingmaker
