# The package is laid out in python/kingmaker of the build folder as a wheel has it, with links to
# its Python files and to the programs.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
set(package ${CMAKE_CURRENT_BINARY_DIR}/kingmaker)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pybind11_add_module(kingmaker_python MODULE NO_EXTRAS ${sources})
kingmaker_configure(kingmaker_python)
kingmaker_compile_by_folder(kingmaker_python)
target_link_libraries(kingmaker_python PRIVATE kingmaker::training TBB::tbb nlohmann_json::nlohmann_json)
target_link_options(kingmaker_python PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
set_target_properties(kingmaker_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                                  INSTALL_RPATH_USE_LINK_PATH ON)

add_executable(kingmaker-networks child/main.cpp)
kingmaker_configure(kingmaker-networks)
target_link_libraries(kingmaker-networks PRIVATE kingmaker::nn)
set_target_properties(kingmaker-networks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                                    INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(kingmaker_python kingmaker kingmaker-networks)

file(MAKE_DIRECTORY ${package}/bin)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/kingmaker kingmaker/*.py kingmaker/*.pyi
     kingmaker/py.typed)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/kingmaker/${file} ${package}/${file} SYMBOLIC)
endforeach()
foreach(program IN ITEMS kingmaker kingmaker-networks)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${program} ${package}/bin/${program} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS kingmaker_python DESTINATION kingmaker)
  install(TARGETS kingmaker kingmaker-networks DESTINATION kingmaker/bin)
  install(TARGETS kingmaker_torch_module DESTINATION kingmaker/bin/modules)
endif()
