kingmaker_library(nn *.cpp)
target_link_libraries(kingmaker_nn PUBLIC kingmaker::engine
                      PRIVATE hwy::hwy $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# VNNI is opt-in. The kernels keep vectors in arrays, which those of unknown length cannot be.
set(highway_targets HWY_WANT_AVX3_DL
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_compile_definitions(kingmaker_nn PRIVATE ${highway_targets})

if(KINGMAKER_TRAINER)
  kingmaker_library(nn_torch torch/*.cpp)
  target_link_libraries(kingmaker_nn_torch PUBLIC kingmaker::nn PRIVATE LibTorch::LibTorch hwy::hwy ${CMAKE_DL_LIBS})
  target_link_options(kingmaker_nn_torch INTERFACE LINKER:-u,kingmaker_torch_backend)
  target_compile_definitions(kingmaker_nn_torch PRIVATE ${highway_targets})
endif()
