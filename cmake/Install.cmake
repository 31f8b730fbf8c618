include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(programs plumb plumb-mlir-opt plumb-llvm-opt)
if(TARGET plumb-fuzz-schedules)
  list(APPEND programs plumb-fuzz-schedules)
endif()
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/${to_libraries}/plumb;${llvm_libraries}")
install(TARGETS ${programs})
install(TARGETS plumb_library EXPORT Plumb
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${CMAKE_INSTALL_INCLUDEDIR}/plumb/internal)
install(TARGETS plumb_runtime)
file(REAL_PATH ${PLUMB_Z3_LIBRARY} z3_file)
install(FILES ${z3_file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/plumb RENAME ${z3_soname})

install(DIRECTORY include/plumb ${PROJECT_BINARY_DIR}/include/plumb TYPE INCLUDE)
install(DIRECTORY ir DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/plumb/internal FILES_MATCHING PATTERN *.h
        REGEX "/(expr_memo|interp/evaluator|interp/machine)\\.h$" EXCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Plumb)
install(EXPORT Plumb NAMESPACE Plumb:: FILE PlumbTargets.cmake DESTINATION ${config_folder})
configure_package_config_file(cmake/PlumbConfig.cmake.in PlumbConfig.cmake INSTALL_DESTINATION ${config_folder}
                              PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(PlumbConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/PlumbConfig.cmake ${PROJECT_BINARY_DIR}/PlumbConfigVersion.cmake
        DESTINATION ${config_folder})

install(DIRECTORY examples/ corpora/pipelines/ DESTINATION ${CMAKE_INSTALL_DATADIR}/plumb/examples)
install(FILES cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME plumb)
set(manual ${CMAKE_INSTALL_DATADIR}/doc/plumb)
install(FILES README.md LICENSE DESTINATION ${manual})
install(DIRECTORY docs DESTINATION ${manual})
install(FILES /usr/share/doc/libz3-4/copyright DESTINATION ${manual} RENAME LICENSE.z3 OPTIONAL)
install(FILES /usr/share/doc/libisl23/copyright DESTINATION ${manual} RENAME LICENSE.isl OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME plumb)
set(CPACK_PACKAGE_CONTACT "The Plumb project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Catches a compiler pass changing a program's meaning")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bash-completion, clang-22, fonts-dejavu-core")
include(CPack)
