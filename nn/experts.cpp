#include "nn/experts.hpp"

#include <algorithm>
#include <cmath>

#include "io/error.hpp"

namespace kingmaker {
namespace {

class Mixture final : public Evaluator {
 public:
  Mixture(const Phases& phases, const Encoding& encoding,
          const std::vector<EvaluatorSource>& sources)
      : words_(encoding.feature_words()) {
    for (const EvaluatorSource& source : sources) experts_.push_back(source());
    for (int pieces = 0; pieces <= 64 * words_; ++pieces)
      by_pieces_.push_back(experts_[phases.expert_for(pieces)].get());
  }

  float evaluate_odds(Query& query) override { return expert_for(query)->evaluate_odds(query); }

  void evaluate(std::span<Query> batch) override {
    if (batch.size() == 1) return expert_for(batch[0])->evaluate(batch);
    for (const auto& expert : experts_) {
      const auto is_own = [&](const Query& query) { return expert_for(query) == expert.get(); };
      gathered_.clear();
      std::ranges::copy_if(batch, std::back_inserter(gathered_), is_own);
      if (gathered_.empty()) continue;
      expert->evaluate(gathered_);
      for (auto answer = gathered_.begin(); Query & query : batch) {
        if (is_own(query)) query = *answer++;
      }
    }
  }

 private:
  Evaluator* expert_for(const Query& query) const {
    return by_pieces_[query.features.count(words_)];
  }

  int words_;
  std::vector<std::unique_ptr<Evaluator>> experts_;
  std::vector<Evaluator*> by_pieces_;
  std::vector<Query> gathered_;
};

}  // namespace

Phases::Phases(const Tensors& weights) {
  const auto found = weights.find(kTensor);
  if (found == weights.end()) return;
  if (found->second.values.size() >= kMostExperts)
    throw Error("a network may have {} experts", kMostExperts);
  for (const float bound : found->second.values) {
    const auto last = static_cast<float>(bounds_.empty() ? 0 : bounds_.back());
    if (bound != std::floor(bound) || bound <= last || bound > kMaxFeatures)
      throw Error("tensor '{}' does not hold rising numbers of features", kTensor);
    bounds_.push_back(static_cast<int>(bound));
  }
}

int Phases::expert_for(int pieces) const {
  return static_cast<int>(std::ranges::upper_bound(bounds_, pieces) - bounds_.begin());
}

Phase Phases::of(int expert) const {
  Phase phase;
  if (expert > 0) phase.fewest = bounds_[expert - 1];
  if (expert < std::ssize(bounds_)) phase.end = bounds_[expert];
  return phase;
}

void Phases::divide_at(int pieces) { bounds_.insert(bounds_.begin() + expert_for(pieces), pieces); }

std::string Phases::prefix(int expert) const {
  return bounds_.empty() ? "" : fmt::format("expert{}.", expert);
}

Tensors Phases::part(const Tensors& all, int expert) const {
  const std::string own = prefix(expert);
  Tensors found;
  for (const auto& [name, tensor] : all) {
    if (name.starts_with(own) && name != kTensor) found[name.substr(own.size())] = tensor;
  }
  return found;
}

void Phases::add_part(Tensors& all, int expert, Tensors&& part) const {
  for (auto& [name, tensor] : part) all[prefix(expert) + name] = std::move(tensor);
}

void Phases::add_bounds(Tensors& weights) const {
  if (!bounds_.empty())
    weights[kTensor] = {{std::ssize(bounds_)}, std::vector<float>(bounds_.begin(), bounds_.end())};
}

Model expert_of(const Model& model, int expert) {
  return {model.game, model.rules, model.encoding, model.architecture,
          Phases(model.tensors).part(model.tensors, expert)};
}

EvaluatorSource mixture_of(const Model& model,
                           const std::function<EvaluatorSource(const Model&)>& make) {
  const Phases phases(model.tensors);
  if (phases.experts() == 1) return make(model);
  std::vector<EvaluatorSource> sources(phases.experts());
  for (int expert = 0; expert < phases.experts(); ++expert)
    sources[expert] = make(expert_of(model, expert));
  return [phases, encoding = model.encoding, sources] {
    return std::make_unique<Mixture>(phases, encoding, sources);
  };
}

}  // namespace kingmaker
