include(GoogleTest)

set(KINGMAKER_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Public games and test values. The tests that need them are skipped if they are absent.")

add_executable(fake_engine support/fake_engine.cpp)
kingmaker_configure(fake_engine)
target_link_libraries(fake_engine PRIVATE kingmaker::arena)

# The remaining arguments are what web/run checks for before it runs the file.
function(kingmaker_web_test name)
  add_test(NAME Web.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/web/run tests/web/${name}.test.js ${ARGN})
  set_tests_properties(Web.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT
                       "KINGMAKER=${PROJECT_BINARY_DIR}/kingmaker;KINGMAKER_DATA=${KINGMAKER_TEST_DATA}")
endfunction()

function(kingmaker_tests name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_executable(${name} ${sources})
  kingmaker_configure(${name})
  kingmaker_optimise_lightly(${name})
  target_compile_definitions(${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             DATA_DIR="${KINGMAKER_TEST_DATA}" BUILD_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} TBB::tbb GTest::gmock GTest::gtest_main)
  add_dependencies(${name} fake_engine)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 PROPERTIES TIMEOUT 600)
endfunction()

kingmaker_tests(core_tests SOURCES engine/*.cpp nn/*.cpp selfplay/*.cpp arena/*.cpp
                LIBRARIES kingmaker::selfplay kingmaker::arena)
if(KINGMAKER_TRAINER)
  kingmaker_tests(trainer_tests SOURCES train/*.cpp cluster/*.cpp app/*.cpp
                  LIBRARIES kingmaker::train nlohmann_json::nlohmann_json)
  add_dependencies(trainer_tests kingmaker)
  add_test(NAME Cluster.ThreeRanksTrainLoseOneAndResumeOnTwo
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cluster/mpi_test.sh $<TARGET_FILE:kingmaker>
                   "$<$<BOOL:${MPI_CXX_FOUND}>:${MPIEXEC_EXECUTABLE}>")
  set_tests_properties(Cluster.ThreeRanksTrainLoseOneAndResumeOnTwo PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  kingmaker_web_test(api)
  kingmaker_web_test(play browser)
  kingmaker_web_test(analyse browser)
  kingmaker_web_test(training browser)
  kingmaker_web_test(real_pdn browser data)
endif()
