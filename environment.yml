# The conda-forge route. `./run` creates this environment in your cache folder when it is needed.
name: kingmaker
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=*=cpu*
  - cli11
  - cmake
  - cxx-compiler
  - eigen
  - fmt
  - gmock
  - gtest
  - icu
  - libboost-headers
  - libedit
  - libhwy
  - libonnx
  - libprotobuf
  - libzip
  - ninja
  - nlohmann_json
  - tbb-devel
  - tomlplusplus
  - uriparser
  - zlib
  - zstd
