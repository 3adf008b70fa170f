#include "engine/search/root_plan.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>

#include "engine/search/fast_math.hpp"

namespace kingmaker {

int most_trusted(std::span<const Edge> edges, int mover) {
  const auto trust = [&](const Edge& edge) -> std::tuple<int, int64_t, float> {
    if (edge.proven.won_by(mover)) return {2, -edge.proof_plies, edge.prior};
    if (edge.proven.lost_by(mover)) return {0, edge.proof_plies, edge.prior};
    return {1, edge.visits, edge.prior};
  };
  return static_cast<int>(std::ranges::max_element(edges, {}, trust) - edges.begin());
}

void RootPlan::begin(std::span<const Edge> edges, float q, const TreeSettings& settings,
                     Random& random) {
  root_q_ = q;
  value_scale_ = static_cast<float>(settings.value_scale);
  logits_.clear();
  noise_.clear();
  for (const Edge& edge : edges) {
    logits_.push_back(fast_log(edge.prior + 1e-12F));
    noise_.push_back(settings.gumbel ? random.gumbel() : 0);
  }
  if (!settings.gumbel) return;
  scores_ = logits_;
  survivors_.resize(edges.size());
  std::iota(survivors_.begin(), survivors_.end(), 0);
  rank_survivors();
  survivors_.resize(std::min<size_t>(edges.size(), settings.considered_moves));
  const auto phases = std::max<uint64_t>(1, std::bit_width(survivors_.size() - 1));
  phase_budget_ = static_cast<int64_t>(settings.simulations / phases);
  start_phase();
}

void RootPlan::start_phase() {
  const auto count = static_cast<int64_t>(survivors_.size());
  left_in_phase_ = std::max<int64_t>(1, phase_budget_ / count) * count;
}

int RootPlan::next(std::span<const Edge> edges) {
  if (left_in_phase_ == 0) {
    if (survivors_.size() > 2) {
      score_moves(edges);
      rank_survivors();
      survivors_.resize((survivors_.size() + 1) / 2);
    }
    start_phase();
  }
  const size_t turn = static_cast<size_t>(--left_in_phase_) % survivors_.size();
  return survivors_[survivors_.size() - 1 - turn];
}

int RootPlan::winner(std::span<const Edge> edges) {
  score_moves(edges);
  rank_survivors();
  return survivors_[0];
}

void RootPlan::improve_policy(std::span<const Edge> edges, std::vector<RootMove>& moves) {
  score_moves(edges);
  softmax(scores_);
  moves.clear();
  for (size_t move = 0; move < edges.size(); ++move) {
    moves.push_back({edges[move].prior, edges[move].visits, scores_[move]});
  }
}

void RootPlan::score_moves(std::span<const Edge> edges) {
  float visits = 0;
  float most_visits = 0;
  float visited_prior = 1e-12F;
  float weighted_q = 0;
  for (const Edge& edge : edges) {
    if (edge.visits == 0) continue;
    visits += static_cast<float>(edge.visits);
    most_visits = std::max(most_visits, static_cast<float>(edge.visits));
    visited_prior += edge.prior;
    weighted_q += edge.prior * edge.q;
  }
  const float unvisited_q = (root_q_ + visits * weighted_q / visited_prior) / (1 + visits);
  // q is not rescaled to its range, as the paper does: in a drawn position that magnifies noise.
  const float sigma = (50 + most_visits) * value_scale_;
  scores_.resize(edges.size());
  for (size_t move = 0; move < edges.size(); ++move) {
    scores_[move] = logits_[move] + sigma * (edges[move].visits > 0 ? edges[move].q : unvisited_q);
  }
}

void RootPlan::rank_survivors() {
  std::ranges::sort(survivors_, {},
                    [&](int move) { return std::pair(-scores_[move] - noise_[move], move); });
}

}  // namespace kingmaker
