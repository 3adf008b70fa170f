#include "interchange/onnx.hpp"

#include <onnx/onnx_pb.h>

#include <optional>
#include <variant>

#include "io/text.hpp"
#include "nn/experts.hpp"
#include "nn/layers.hpp"
#include "nn/patterns.hpp"
#include "nn/planes.hpp"

namespace kingmaker {
namespace {

using Integers = std::vector<int64_t>;

/// Adds to a graph, whose values go by their names.
class Graph {
 public:
  using Attribute = std::pair<std::string, std::variant<int64_t, Integers>>;

  explicit Graph(onnx::GraphProto& graph) : graph_(&graph) { graph.set_name("kingmaker"); }

  std::string input(const std::string& name, int size) {
    declare(*graph_->add_input(), name, size);
    return name;
  }

  void output(const std::string& name, int size, const std::string& value) {
    declare(*graph_->add_output(), node("Identity", {value}, {}, name), size);
  }

  /// Of floats or 64-bit integers.
  std::string constant(const ArrayView& array) {
    onnx::TensorProto& tensor = *graph_->add_initializer();
    tensor.set_name(array.name);
    tensor.set_data_type(array.kind == 'F' ? onnx::TensorProto::FLOAT : onnx::TensorProto::INT64);
    for (const int64_t extent : array.shape) tensor.add_dims(extent);
    tensor.set_raw_data(std::string(array.bytes));
    return array.name;
  }
  std::string integers(const Integers& values) {
    return constant({fresh_name(), {std::ssize(values)}, values});
  }
  std::string scalar(float value) { return constant({fresh_name(), {}, std::vector{value}}); }

  std::string node(const std::string& operation, const std::vector<std::string>& inputs,
                   const std::vector<Attribute>& attributes = {}, const std::string& name = "") {
    onnx::NodeProto& node = *graph_->add_node();
    node.set_op_type(operation);
    for (const std::string& input : inputs) node.add_input(input);
    node.add_output(name.empty() ? fresh_name() : name);
    for (const auto& [key, value] : attributes) {
      onnx::AttributeProto& attribute = *node.add_attribute();
      attribute.set_name(key);
      if (const auto* one = std::get_if<int64_t>(&value)) {
        attribute.set_type(onnx::AttributeProto::INT);
        attribute.set_i(*one);
      } else {
        attribute.set_type(onnx::AttributeProto::INTS);
        for (const int64_t each : std::get<Integers>(value)) attribute.add_ints(each);
      }
    }
    return node.output(0);
  }

 private:
  /// Floats of the shape [positions, size].
  static void declare(onnx::ValueInfoProto& value, const std::string& name, int size) {
    value.set_name(name);
    auto& type = *value.mutable_type()->mutable_tensor_type();
    type.set_elem_type(onnx::TensorProto::FLOAT);
    type.mutable_shape()->add_dim()->set_dim_param("positions");
    type.mutable_shape()->add_dim()->set_dim_value(size);
  }

  std::string fresh_name() { return "t" + std::to_string(++names_); }

  onnx::GraphProto* graph_;
  int names_ = 0;
};

/// The operations of nn/layers.hpp, as nodes.
class Operations {
 public:
  /// The names of the weights begin with `prefix`.
  Operations(const Model& model, std::string prefix, Graph& graph)
      : graph_(&graph), prefix_(std::move(prefix)), width_(model.architecture.width) {
    if (model.architecture.residual()) planes_.emplace(model.encoding);
    if (model.architecture.patterned())
      patterns_.emplace(model.encoding, model.architecture.pattern_rows);
  }

  std::string linear(const std::string& name, const std::string& input, Layout layout) {
    return graph_->node("Gemm", {input, prefix_ + name + ".weight", prefix_ + name + ".bias"},
                        {{"transB", layout == Layout::kOutputsFirst ? 1 : 0}});
  }
  std::string relu(const std::string& input) { return graph_->node("Relu", {input}); }
  std::string sum(const std::string& a, const std::string& b) {
    return graph_->node("Add", {a, b});
  }
  std::string clipped(const std::string& input) {
    return graph_->node("Clip", {input, graph_->scalar(0), graph_->scalar(1)});
  }
  std::string product_of_halves(const std::string& input) {
    const auto half = [&](int64_t start) {
      return graph_->node("Slice", {input, graph_->integers({start}),
                                    graph_->integers({start + width_}), graph_->integers({1})});
    };
    return graph_->node("Mul", {half(0), half(width_)});
  }
  /// The entries are found in integers, since a GPU may round the factors of a product of floats.
  std::string pattern_sums(const std::string& features) {
    const auto table = [&](const std::string& name, const std::vector<int32_t>& numbers) {
      const int64_t windows = patterns_->windows();
      return graph_->constant({prefix_ + name,
                               {std::ssize(numbers) / windows, windows},
                               Integers(numbers.begin(), numbers.end())});
    };
    const std::string bits = graph_->node("Cast", {features}, {{"to", onnx::TensorProto::INT64}});
    const std::string found =
        sum(graph_->node("MatMul", {bits, table("pattern.codes", patterns_->codes)}),
            table("pattern.firsts", patterns_->firsts));
    const std::string entries =
        graph_->node("Min", {graph_->node("Max", {found, graph_->integers({0})}),
                             graph_->integers({patterns_->entries - 1})});
    const std::string sums = graph_->node(
        "ReduceSum",
        {graph_->node("Gather", {prefix_ + Patterns::kTensor, entries}), graph_->integers({1})},
        {{"keepdims", 0}});
    return graph_->node("Pad", {sums, graph_->integers({0, 0, 0, 1})});
  }

  std::string planes(std::string features) {
    for (const float constant : {0.0F, 1.0F})
      features =
          graph_->node("Pad", {features, graph_->integers({0, 0, 0, 1}), graph_->scalar(constant)});
    return reshaped(picked(features, planes_->sources),
                    {0, planes_->inputs, planes_->rows, planes_->columns});
  }
  std::string convolved(const std::string& name, const std::string& input, int padding = 1) {
    return graph_->node("Conv", {input, prefix_ + name + ".weight", prefix_ + name + ".bias"},
                        {{"pads", Integers(4, padding)}});
  }
  std::string pointwise(const std::string& name, const std::string& maps) {
    return flat(convolved(name, maps, 0));
  }
  std::string mean(const std::string& maps) {
    return flat(graph_->node("GlobalAveragePool", {maps}));
  }
  std::string on_every_cell(const std::string& rows) { return reshaped(rows, {0, 0, 1, 1}); }
  std::string relu_of_sum(const std::string& a, const std::string& b) { return relu(sum(a, b)); }
  std::string joined(const std::string& a, const std::string& b) {
    return graph_->node("Concat", {a, b}, {{"axis", 1}});
  }
  std::string policy_cells(const std::string& maps) { return picked(maps, planes_->policy); }

 private:
  std::string picked(const std::string& input, const Integers& indices) {
    return graph_->node("Gather", {input, graph_->integers(indices)}, {{"axis", 1}});
  }
  /// An extent of 0 keeps that of the input.
  std::string reshaped(const std::string& input, const Integers& shape) {
    return graph_->node("Reshape", {input, graph_->integers(shape)});
  }
  std::string flat(const std::string& input) { return graph_->node("Flatten", {input}); }

  Graph* graph_;
  std::string prefix_;
  int64_t width_;
  std::optional<Planes> planes_;
  std::optional<Patterns> patterns_;
};

/// The logits of the outcomes, and the policy's outputs.
std::pair<std::string, std::string> add_expert(const Model& model, const std::string& prefix,
                                               const std::string& features, Graph& graph) {
  for (const Parameter& parameter : parameters_of(model.architecture, model.encoding)) {
    const std::string name = prefix + parameter.name;
    graph.constant({name, parameter.shape, model.values(name)});
  }
  Operations operations(model, prefix, graph);
  return model.architecture.residual()
             ? resnet_layers(operations, features, model.architecture.blocks)
             : mlp_layers(operations, features, model.architecture.patterned());
}

/// Every expert judges every position, and the answer is that of the last whose bound is reached.
void add_layers(const Model& model, Graph graph) {
  const std::string features = graph.input("features", model.encoding.features);
  const Phases phases(model.tensors);
  auto [value, policy] = add_expert(model, phases.prefix(0), features, graph);
  const std::string pieces =
      phases.experts() > 1 ? graph.node("ReduceSum", {features, graph.integers({1})}) : "";
  for (int expert = 1; expert < phases.experts(); ++expert) {
    const auto own = add_expert(model, phases.prefix(expert), features, graph);
    const std::string reached = graph.node(
        "GreaterOrEqual", {pieces, graph.scalar(static_cast<float>(phases.of(expert).fewest))});
    value = graph.node("Where", {reached, own.first, value});
    policy = graph.node("Where", {reached, own.second, policy});
  }
  graph.output("chances", model.encoding.outcomes(), graph.node("Softmax", {value}));
  graph.output("policy", model.encoding.policy_outputs, policy);
}

}  // namespace

std::string encode_onnx(const Model& model) {
  onnx::ModelProto file;
  file.set_ir_version(7);
  file.add_opset_import()->set_version(13);
  file.set_producer_name("kingmaker");
  const Metadata metadata{{"format", "kingmaker-onnx"},
                          {"version", "1"},
                          {"game", model.game},
                          {"rules", options_text(model.rules)},
                          {"steps", std::to_string(model.trained.steps)}};
  for (const auto& [key, value] : metadata) {
    auto& property = *file.add_metadata_props();
    property.set_key(key);
    property.set_value(value);
  }
  add_layers(model, Graph(*file.mutable_graph()));
  return file.SerializeAsString();
}

}  // namespace kingmaker
