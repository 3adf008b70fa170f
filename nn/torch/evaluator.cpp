#include "nn/torch/evaluator.hpp"

#include <algorithm>

#include "nn/torch/network.hpp"

namespace kingmaker {
namespace {

class TorchEvaluator final : public Evaluator {
 public:
  TorchEvaluator(std::shared_ptr<const Network> network, Encoding encoding)
      : network_(std::move(network)), encoding_(std::move(encoding)) {}

  void evaluate(std::span<Query> queries) override {
    gather(queries);
    with_plain_errors([&] {
      const c10::InferenceMode inference;
      const Network::Output output = network_->forward(batch_);
      scatter(output.value_logits.softmax(1).contiguous(), output.move_logits.contiguous(),
              queries);
    });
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

  void scatter(const torch::Tensor& values, const torch::Tensor& logits,
               std::span<Query> queries) const {
    const float* value = values.data_ptr<float>();
    const float* logit = logits.data_ptr<float>();
    for (Query& query : queries) {
      query.value = {.draw = value[encoding_.seats]};
      std::copy_n(value, encoding_.seats, query.value.win.begin());
      std::copy_n(logit, query.moves.size(), query.logits.begin());
      value += encoding_.outcomes();
      logit += batch_.moves_per_row;
    }
  }

  std::shared_ptr<const Network> network_;
  Encoding encoding_;
  Batch batch_;
};

}  // namespace

EvaluatorSource torch_network(const Model& model) {
  return
      [network = with_plain_errors([&] { return std::make_shared<const Network>(model); }),
       encoding = model.encoding] { return std::make_unique<TorchEvaluator>(network, encoding); };
}

}  // namespace kingmaker
