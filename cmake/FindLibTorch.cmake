# Defines LibTorch::LibTorch. LibTorch_ROOT names a build of the user's own.
#
# LibTorch's own TorchConfig.cmake wants the development files of everything LibTorch was built
# with (Protobuf, MKL, the CUDA toolkit) and changes global flags. Calling it needs none of that.
include(FindPackageHandleStandardArgs)

if(LibTorch_ROOT)
  set(only_there HINTS ${LibTorch_ROOT} NO_DEFAULT_PATH)
endif()
find_path(LibTorch_INCLUDE_DIR torch/csrc/api/include/torch/torch.h PATH_SUFFIXES include ${only_there})
find_library(LibTorch_LIBRARY torch_cpu PATH_SUFFIXES lib ${only_there})
find_package_handle_standard_args(LibTorch REQUIRED_VARS LibTorch_LIBRARY LibTorch_INCLUDE_DIR)
if(NOT LibTorch_FOUND OR TARGET LibTorch::LibTorch)
  return()
endif()

get_filename_component(folder ${LibTorch_LIBRARY} DIRECTORY)
if(EXISTS ${folder}/../share/cmake/Torch/TorchConfig.cmake)
  file(STRINGS ${folder}/../share/cmake/Torch/TorchConfig.cmake old_abi REGEX "_GLIBCXX_USE_CXX11_ABI=0")
  if(old_abi)
    message(FATAL_ERROR "The LibTorch in ${folder} has the pre-C++11 ABI: use a cxx11-abi build")
  endif()
endif()
find_library(LibTorch_C10_LIBRARY c10 HINTS ${folder} NO_DEFAULT_PATH REQUIRED)
find_library(LibTorch_CUDA_LIBRARY torch_cuda HINTS ${folder} NO_DEFAULT_PATH)

add_library(LibTorch::LibTorch INTERFACE IMPORTED)
target_include_directories(LibTorch::LibTorch INTERFACE
                           ${LibTorch_INCLUDE_DIR} ${LibTorch_INCLUDE_DIR}/torch/csrc/api/include)
target_link_libraries(LibTorch::LibTorch INTERFACE ${LibTorch_LIBRARY} ${LibTorch_C10_LIBRARY})
if(LibTorch_CUDA_LIBRARY)
  # Nothing refers to this library by name: it registers its kernels when it is loaded.
  target_link_libraries(LibTorch::LibTorch INTERFACE
                        "-Wl,--push-state,--no-as-needed,${LibTorch_CUDA_LIBRARY},--pop-state")
  target_link_options(LibTorch::LibTorch INTERFACE LINKER:--allow-shlib-undefined)
endif()
