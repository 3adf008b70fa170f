# What `cmake --install` puts in place, and the Debian package of the same files.
include(CMakePackageConfigHelpers)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/kingmaker)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/kingmaker)
set(models ${CMAKE_INSTALL_DATADIR}/kingmaker/models)

foreach(name IN ITEMS engine nn selfplay arena)
  install(TARGETS kingmaker_${name} EXPORT kingmakerTargets INCLUDES DESTINATION ${headers})
  install(DIRECTORY ${name} DESTINATION ${headers} FILES_MATCHING PATTERN *.hpp PATTERN torch EXCLUDE)
endforeach()
install(EXPORT kingmakerTargets NAMESPACE kingmaker:: DESTINATION ${package})
configure_package_config_file(cmake/kingmakerConfig.cmake.in kingmakerConfig.cmake
                              INSTALL_DESTINATION ${package} PATH_VARS models)
write_basic_package_version_file(kingmakerConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/kingmakerConfig.cmake ${PROJECT_BINARY_DIR}/kingmakerConfigVersion.cmake
        DESTINATION ${package})

# The program carries its own copies. These are for other programs, and to read.
install(DIRECTORY models configs DESTINATION ${CMAKE_INSTALL_DATADIR}/kingmaker)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(NOT KINGMAKER_TRAINER)
  return()
endif()
install(TARGETS kingmaker)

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
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Trains a network by self-play on a CPU, rates it with error bars, and plays it\nin a terminal or a browser.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# LibTorch would make do with the reference BLAS, and train many times slower.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0-openmp)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libhwy-dev, libicu-dev, libtbb-dev, zlib1g-dev, openmpi-bin")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
