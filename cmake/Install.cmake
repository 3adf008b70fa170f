# What `cmake --install` puts in place, and the Debian packages of the same files.
include(CMakePackageConfigHelpers)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/kingmaker)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/kingmaker)
set(models ${CMAKE_INSTALL_DATADIR}/kingmaker/models)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME dev)
foreach(name IN ITEMS io stats engine nn storage selfplay records players arena)
  install(TARGETS kingmaker_${name} EXPORT kingmakerTargets INCLUDES DESTINATION ${headers})
endforeach()

# The headers that docs/installing.md names, and those that they include.
set(unread engine/catalog.hpp engine/plugin.hpp engine/search/simple_players.hpp nn/native.hpp
    storage/run_folder.hpp selfplay/selfplay.hpp records/move_tree.hpp records/pdn/pdn_file.hpp
    records/pdn/writer.hpp players/entrant.hpp players/hub/server.hpp arena/analysis.hpp arena/contest.hpp
    arena/rating/evaluation.hpp)
set(installed io/version.hpp)
install(FILES ${PROJECT_BINARY_DIR}/include/io/version.hpp DESTINATION ${headers}/io)
while(unread)
  list(POP_FRONT unread header)
  if(NOT header IN_LIST installed)
    list(APPEND installed ${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${headers}/${folder})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
    file(STRINGS ${header} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include \"(.*)\"" "\\1")
    list(APPEND unread ${includes})
  endif()
endwhile()
install(FILES cmake/Plugin.cmake DESTINATION ${package})
install(EXPORT kingmakerTargets NAMESPACE kingmaker:: DESTINATION ${package})
configure_package_config_file(cmake/kingmakerConfig.cmake.in kingmakerConfig.cmake
                              INSTALL_DESTINATION ${package} PATH_VARS models)
write_basic_package_version_file(kingmakerConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/kingmakerConfig.cmake ${PROJECT_BINARY_DIR}/kingmakerConfigVersion.cmake
        DESTINATION ${package})

# The program carries its own copies. These are for other programs, and to read.
install(DIRECTORY models configs DESTINATION ${CMAKE_INSTALL_DATADIR}/kingmaker)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME play)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(NOT KINGMAKER_TRAINER)
  return()
endif()
install(TARGETS kingmaker)
get_property(modules GLOBAL PROPERTY kingmaker_modules)
install(TARGETS ${modules} LIBRARY DESTINATION ${KINGMAKER_MODULES} COMPONENT train)
# `./run build site` makes it.
install(FILES ${PROJECT_BINARY_DIR}/modules/site.engine DESTINATION ${KINGMAKER_MODULES} COMPONENT site OPTIONAL)

function(kingmaker_install_completion shell folder name)
  set(script ${PROJECT_BINARY_DIR}/completion.${shell})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:kingmaker>]] completion ${shell}
                                OUTPUT_FILE [[${script}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endfunction()
kingmaker_install_completion(bash bash-completion/completions kingmaker)
kingmaker_install_completion(zsh zsh/vendor-completions _kingmaker)
kingmaker_install_completion(fish fish/vendor_completions.d kingmaker.fish)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Kingmaker authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(same_version "kingmaker (= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_PLAY_PACKAGE_NAME kingmaker)
set(CPACK_DEBIAN_PLAY_DESCRIPTION "Plays, analyses and rates trained models, in a terminal or a browser.")
set(CPACK_DEBIAN_PLAY_PACKAGE_SUGGESTS "kingmaker-train, kingmaker-dev")

set(CPACK_DEBIAN_TRAIN_DESCRIPTION "Adds training by self-play and residual networks, on LibTorch.")
# LibTorch would make do with the reference BLAS, and train many times slower.
set(CPACK_DEBIAN_TRAIN_PACKAGE_DEPENDS "${same_version}, libopenblas0-openmp")
set(CPACK_DEBIAN_TRAIN_PACKAGE_SUGGESTS openmpi-bin)

set(CPACK_DEBIAN_PLAY_PACKAGE_RECOMMENDS kingmaker-site)
set(CPACK_DEBIAN_SITE_DESCRIPTION "Adds the engine for files that play in a browser with no server.")
set(CPACK_DEBIAN_SITE_PACKAGE_DEPENDS "${same_version}")

set(CPACK_DEBIAN_DEV_DESCRIPTION "Headers and libraries, for plugins and programs of your own.")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "${same_version}, libfmt-dev, libhwy-dev, libicu-dev, libtbb-dev, zlib1g-dev")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
