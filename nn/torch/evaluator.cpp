#include <algorithm>
#include <utility>

#include "nn/torch/network.hpp"
#include "nn/torch/placement.hpp"
#include "nn/torch_backend.hpp"

namespace kingmaker {
namespace {

class TorchEvaluator final : public Evaluator {
 public:
  TorchEvaluator(std::shared_ptr<const Network> network, Encoding encoding)
      : network_(std::move(network)), encoding_(std::move(encoding)) {}

  void evaluate(std::span<Query> queries) override {
    submit(queries);
    collect();
  }

  void submit(std::span<Query> queries) override {
    gather(queries);
    with_plain_errors([&] {
      const c10::InferenceMode inference;
      const Network::Output output = network_->forward(batch_);
      answers_ = torch::cat({output.value_logits.softmax(1), output.move_logits}, 1);
    });
    waiting_ = queries;
  }

  void collect() override {
    if (waiting_.empty()) return;
    const torch::Tensor answers = with_plain_errors([&] {
      const c10::InferenceMode inference;
      return answers_.cpu().contiguous();
    });
    const float* row = answers.data_ptr<float>();
    for (Query& query : std::exchange(waiting_, {})) {
      query.value = {.draw = row[encoding_.seats]};
      std::copy_n(row, encoding_.seats, query.value.win.begin());
      std::copy_n(row + encoding_.outcomes(), query.moves.size(), query.logits.begin());
      row += encoding_.outcomes() + batch_.moves_per_row;
    }
  }

 private:
  void gather(std::span<const Query> queries) {
    int most_moves = 1;
    for (const Query& query : queries) most_moves = std::max(most_moves, query.moves.size());
    batch_.reset(encoding_, static_cast<int>(queries.size()), most_moves);
    const int words = encoding_.feature_words();
    for (size_t row = 0; row < queries.size(); ++row) {
      const Query& query = queries[row];
      std::copy_n(query.features.words.begin(), words, &batch_.features[row * words]);
      batch_.move_counts[row] = query.moves.size();
      int32_t* next = &batch_.moves[row * most_moves * encoding_.policy_factors];
      for (const PolicyIndex move : query.moves) {
        *next++ = move.first;
        if (encoding_.policy_factors == 2) *next++ = move.second;
      }
    }
  }

  std::shared_ptr<const Network> network_;
  Encoding encoding_;
  Batch batch_;
  std::span<Query> waiting_;
  torch::Tensor answers_;  // on the device: each row's chances, and then its logits
};

std::shared_ptr<const Network> network_of(const Model& model, const Placement& placement) {
  return with_plain_errors([&] {
    auto network = std::make_shared<Network>(model, placement);
    network->freeze();
    return network;
  });
}

EvaluatorSource evaluators_of(const Model& model, const Placement& placement) {
  return [network = network_of(model, placement), encoding = model.encoding] {
    return std::make_unique<TorchEvaluator>(network, encoding);
  };
}

std::function<void()> bare_layers(const Model& model, const Placement& placement, int rows) {
  const auto network = network_of(model, placement);
  const std::vector<float> ones(static_cast<size_t>(rows) * model.encoding.features, 1);
  return [network, input = network->placed(ones, {rows, model.encoding.features}).clone()] {
    with_plain_errors([&] {
      const c10::InferenceMode inference;
      return network->layers(input).value_logits.cpu();
    });
  };
}

}  // namespace

extern "C" const TorchBackend* kingmaker_torch_backend() {
  static constexpr TorchBackend kBackend{find_placement, evaluators_of, bare_layers};
  return &kBackend;
}

}  // namespace kingmaker
