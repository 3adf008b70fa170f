#include "train/resources.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "io/host.hpp"

namespace kingmaker {

int threads_for(const Settings& settings) {
  return settings.threads > 0 ? settings.threads : available_threads();
}

int cores_for(const Settings& settings) { return std::min(threads_for(settings), usable_cores()); }

int slices_for(const Settings& settings) {
  // Below this, the fixed cost of a slice outweighs its help, unless most threads would have none.
  const int least_rows = settings.network.residual() ? 64 : 384;
  const int threads = threads_for(settings);
  const int usual = settings.learner.batch / least_rows;
  return std::clamp(std::clamp(threads * 7 / 8, usual, usual * 3 / 2), 1, threads);
}

void require_room(const Settings& settings, const GameInfo& game) {
  const Architecture& network = settings.network;
  const Grid& grid = game.encoding.grid;
  const int threads = threads_for(settings);
  const double units = network.residual()
                           ? (network.blocks + 1.0) * network.channels * grid.rows * grid.columns
                           : network.width;
  double weights = 0;
  for (const Parameter& parameter : parameters_of(network, game.encoding))
    weights += static_cast<double>(parameter.size() * sizeof(float));
  // The optimiser has three copies, and a slice its gradient. The run's state, the one being saved
  // and its bytes have four each, and the players three. SOAP's bases add up to one to each of the
  // four.
  const int copies = (network.residual() ? 18 : 22) + slices_for(settings);
  const std::vector<std::pair<double, std::string_view>> needs{
      {settings.replay.megabytes * 0x1p20, "lower replay.megabytes"},
      {weights * copies * settings.most_experts(), "choose a smaller network"},
      {24.0 * settings.learner.batch * (units + game.encoding.features), "lower learner.batch"},
      {1000.0 * static_cast<double>(settings.episode.search.simulations) * threads *
           (settings.batched() ? 2 * settings.games_in_flight : 1),
       "lower search.simulations or selfplay.games_in_flight"}};
  double total = 0;
  for (const auto& need : needs) total += need.first;
  require_memory(total, std::ranges::max(needs).second);
}

}  // namespace kingmaker
