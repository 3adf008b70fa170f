# Every package that the build needs. `./run` learns whether they are installed by configuring.
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(hwy REQUIRED)

if(KINGMAKER_TRAINER)
  find_package(LibTorch REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(tomlplusplus REQUIRED)
  find_package(zstd REQUIRED)
endif()

if(KINGMAKER_TESTS)
  find_package(GTest CONFIG REQUIRED)
endif()
