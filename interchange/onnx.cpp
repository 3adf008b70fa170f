#include "interchange/onnx.hpp"

#include <onnx/onnx_pb.h>

#include <variant>

#include "engine/text.hpp"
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

/// The arithmetic of docs/formats.md, as nodes.
class Layers {
 public:
  Layers(const Model& model, onnx::GraphProto& graph)
      : graph_(graph), features_(graph_.input("features", model.encoding.features)) {
    for (const Parameter& parameter : parameters_of(model.architecture, model.encoding))
      graph_.constant({parameter.name, parameter.shape, model.values(parameter.name)});
    const auto [value, policy] = model.architecture.residual() ? resnet(model) : mlp(model);
    graph_.output("chances", model.encoding.outcomes(), graph_.node("Softmax", {value}));
    graph_.output("policy", model.encoding.policy_outputs, policy);
  }

 private:
  using Heads = std::pair<std::string, std::string>;
  enum Layout : uint8_t { kInputsFirst, kOutputsFirst };

  std::string linear(const std::string& name, const std::string& input,
                     Layout layout = kOutputsFirst) {
    return graph_.node("Gemm", {input, name + ".weight", name + ".bias"},
                       {{"transB", int64_t{layout}}});
  }
  std::string convolved(const std::string& name, const std::string& input, int padding) {
    return graph_.node("Conv", {input, name + ".weight", name + ".bias"},
                       {{"pads", Integers(4, padding)}});
  }
  std::string picked(const std::string& input, const Integers& indices) {
    return graph_.node("Gather", {input, graph_.integers(indices)}, {{"axis", 1}});
  }
  /// An extent of 0 keeps that of the input.
  std::string reshaped(const std::string& input, const Integers& shape) {
    return graph_.node("Reshape", {input, graph_.integers(shape)});
  }
  std::string relu(const std::string& input) { return graph_.node("Relu", {input}); }
  std::string flat(const std::string& input) { return graph_.node("Flatten", {input}); }
  std::string mean(const std::string& maps) {
    return flat(graph_.node("GlobalAveragePool", {maps}));
  }
  std::string sum(const std::string& a, const std::string& b) { return graph_.node("Add", {a, b}); }

  Heads mlp(const Model& model) {
    const int64_t width = model.architecture.width;
    const std::string clipped = graph_.node(
        "Clip", {linear("input", features_, kInputsFirst), graph_.scalar(0), graph_.scalar(1)});
    const auto half = [&](int64_t start) {
      return graph_.node("Slice", {clipped, graph_.integers({start}),
                                   graph_.integers({start + width}), graph_.integers({1})});
    };
    const std::string first = graph_.node("Mul", {half(0), half(width)});
    const std::string second = relu(linear("hidden", first, kInputsFirst));
    const std::string third = sum(second, relu(linear("residual", second, kInputsFirst)));
    return {linear("value", third), linear("policy", first)};
  }

  Heads resnet(const Model& model) {
    const Planes planes(model.encoding);
    std::string extended = features_;
    for (const float constant : {0.0F, 1.0F})
      extended =
          graph_.node("Pad", {extended, graph_.integers({0, 0, 0, 1}), graph_.scalar(constant)});
    const std::string input =
        reshaped(picked(extended, planes.sources), {0, planes.inputs, planes.rows, planes.columns});
    std::string trunk = relu(convolved("stem", input, 1));
    for (int block = 0; block < model.architecture.blocks; ++block) {
      const std::string pooled =
          reshaped(linear(block_layer(block, "pool"), mean(trunk)), {0, 0, 1, 1});
      const std::string inner = relu(sum(convolved(block_layer(block, "first"), trunk, 1), pooled));
      trunk = relu(sum(convolved(block_layer(block, "second"), inner, 1), trunk));
    }
    const std::string summary =
        graph_.node("Concat", {flat(convolved("narrow", trunk, 0)), mean(trunk)}, {{"axis", 1}});
    return {linear("value", relu(linear("hidden", summary))),
            picked(flat(convolved("policy", trunk, 0)), planes.policy)};
  }

  Graph graph_;
  std::string features_;
};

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
  const Layers layers(model, *file.mutable_graph());
  return file.SerializeAsString();
}

}  // namespace kingmaker
