include(GoogleTest)

set(KINGMAKER_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Public games and test values. The tests that need them are skipped if they are absent.")

add_executable(fake_engine support/fake_engine.cpp)
kingmaker_configure(fake_engine)
target_link_libraries(fake_engine PRIVATE kingmaker::arena)

# Built here too, so that the warnings and the linter cover them.
add_library(standalone OBJECT fuzz/fuzzer.cpp ../examples/pick_move/pick_move.cpp)
kingmaker_configure(standalone)
target_link_libraries(standalone PRIVATE kingmaker::nn)

set(core engine nn storage selfplay records players)
list(TRANSFORM core REPLACE ".+" "$<TARGET_FILE:kingmaker_\\0>")
add_test(NAME Portable.TheCoreCallsNoProcessLoaderOrMapping
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/portable/symbols_test.sh ${core} $<TARGET_FILE:kingmaker_io>)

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
  kingmaker_compile_by_folder(${name})
  target_compile_definitions(${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                             DATA_DIR="${KINGMAKER_TEST_DATA}" BUILD_DIR="${PROJECT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} TBB::tbb GTest::gmock GTest::gtest_main)
  add_dependencies(${name} fake_engine)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 PROPERTIES TIMEOUT 600)
endfunction()

kingmaker_tests(core_tests SOURCES io/*.cpp engine/*.cpp nn/*.cpp selfplay/*.cpp records/*.cpp players/*.cpp
                arena/*.cpp
                LIBRARIES kingmaker::selfplay kingmaker::arena hwy::hwy)
if(KINGMAKER_TRAINER)
  kingmaker_tests(trainer_tests SOURCES train/*.cpp experiment/*.cpp cluster/*.cpp app/*.cpp faults/*.cpp formats/*.cpp
                  LIBRARIES kingmaker::web kingmaker::train LibTorch::LibTorch zstd::libzstd_shared)
  target_sources(trainer_tests PRIVATE fuzz/parsers.cpp fuzz/parsers_test.cpp)
  # Our own calls of these pass through faults/write_failure_test.cpp.
  target_link_options(trainer_tests PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename)
  foreach(game IN ITEMS reversi pig backgammon)
    kingmaker_add_plugin(${game} ../examples/${game}/${game}.cpp)
    target_compile_options(${game} PRIVATE -Wall -Wextra $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  endforeach()
  kingmaker_add_plugin(pile support/pile_plugin.cpp)
  kingmaker_add_plugin(morris support/morris_plugin.cpp)
  target_compile_options(morris PRIVATE -O0)
  add_dependencies(trainer_tests kingmaker reversi pig backgammon)
  add_test(NAME Cluster.ThreeRanksTrainLoseOneAndResumeOnTwo
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cluster/mpi_test.sh $<TARGET_FILE:kingmaker>
                   "$<$<BOOL:${MPI_CXX_FOUND}>:${MPIEXEC_EXECUTABLE}>")
  set_tests_properties(Cluster.ThreeRanksTrainLoseOneAndResumeOnTwo PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  add_test(NAME Faults.ARunSurvivesKillsAtSeededMoments
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/faults/kill_test.sh $<TARGET_FILE:kingmaker> 10 1 16)
  if(KINGMAKER_INSTALL)
    add_test(NAME Install.TheProgramLibraryAndCompletionWorkFromAnyPrefix
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
  endif()
  foreach(name IN ITEMS boards players training manners chance)
    add_test(NAME Python.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/run ${PROJECT_BINARY_DIR}
             "$<$<BOOL:${KINGMAKER_PYTHON}>:$CACHE{Python_EXECUTABLE}>" test_${name}.py)
    set_tests_properties(Python.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
  endforeach()
  kingmaker_web_test(api)
  kingmaker_web_test(play browser)
  kingmaker_web_test(analyse browser)
  kingmaker_web_test(study browser)
  kingmaker_web_test(coach browser)
  kingmaker_web_test(mishaps browser)
  kingmaker_web_test(keeping browser)
  kingmaker_web_test(any_game browser)
  kingmaker_web_test(draughts browser)
  kingmaker_web_test(training browser)
  kingmaker_web_test(real_pdn browser data)
endif()
