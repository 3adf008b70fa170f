#include "arena/rating/results_file.hpp"

#include <nlohmann/json.hpp>

#include "arena/rating/ladder.hpp"
#include "io/json_limits.hpp"

namespace kingmaker {
namespace {

constexpr int kResultsVersion = 1;
constexpr size_t kMaxResultsBytes = 16 << 20;

}  // namespace

Path results_path(const Path& folder) {
  return folder / fmt::format("ladder-{}.json", kLadderVersion);
}

Results load_results(const Path& path) {
  Results results;
  if (!std::filesystem::exists(path)) return results;
  const std::string text = read_file(path, kMaxResultsBytes);
  try {
    require_json_limits(text);
    const auto file = nlohmann::json::parse(text);
    require_format_version(path.string(), file.at("version").get<int64_t>(), kResultsVersion);
    for (const auto& entry : file.at("pairings")) {
      const SetSums sums{entry.at("sets").get<int>(), entry.at("sum").get<double>(),
                         entry.at("squares").get<double>()};
      if (sums.count < 1 || sums.count > kLadderOpenings || sums.sum < 0 || sums.sum > sums.count) {
        throw Error("{} holds an impossible result", path.string());
      }
      results[{entry.at("player").get<std::string>(), entry.at("opponent").get<std::string>()}] =
          sums;
    }
  } catch (const UsageError& error) {
    throw Error("{} is damaged: {}", path.string(), error.what());
  } catch (const nlohmann::json::exception&) {
    throw Error("{} is damaged", path.string());
  }
  return results;
}

void save_results(const Results& results, const Path& path) {
  auto pairings = nlohmann::ordered_json::array();
  for (const auto& [pairing, sums] : results) {
    pairings.push_back({{"player", pairing.first},
                        {"opponent", pairing.second},
                        {"sets", sums.count},
                        {"sum", sums.sum},
                        {"squares", sums.squares}});
  }
  const nlohmann::ordered_json file{
      {"version", kResultsVersion}, {"ladder", kLadderVersion}, {"pairings", pairings}};
  write_file(path, file.dump(1) + "\n");
}

}  // namespace kingmaker
