# Defines OnnxProto::OnnxProto: ONNX's messages, and Protobuf. ONNX's own CMake package differs too
# much between releases, and brings the checker and the operators too.
find_package(Protobuf CONFIG QUIET)  # newer releases need it for their dependencies
if(NOT TARGET protobuf::libprotobuf)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_path(OnnxProto_INCLUDE_DIR onnx/onnx_pb.h)
find_library(OnnxProto_LIBRARY NAMES onnx_proto onnx)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OnnxProto REQUIRED_VARS OnnxProto_LIBRARY OnnxProto_INCLUDE_DIR)
if(OnnxProto_FOUND AND NOT TARGET OnnxProto::OnnxProto)
  add_library(OnnxProto::OnnxProto INTERFACE IMPORTED)
  target_include_directories(OnnxProto::OnnxProto INTERFACE ${OnnxProto_INCLUDE_DIR})
  target_compile_definitions(OnnxProto::OnnxProto INTERFACE ONNX_ML=1 ONNX_NAMESPACE=onnx)
  target_link_libraries(OnnxProto::OnnxProto INTERFACE ${OnnxProto_LIBRARY} protobuf::libprotobuf)
endif()
