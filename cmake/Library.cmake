# libplumb holds an LLVM and an isl of its own, hidden, and opens Z3 apart from its host's.
include(GenerateExportHeader)

add_library(plumb_library SHARED api/lowered.cpp api/pipelines.cpp)
add_library(Plumb::plumb ALIAS plumb_library)
set(version_macro "#define PLUMB_VERSION \"${PROJECT_VERSION}\"\n")
generate_export_header(plumb_library BASE_NAME plumb EXPORT_FILE_NAME include/plumb/export.h
                       CUSTOM_CONTENT_FROM_VARIABLE version_macro)
set_target_properties(plumb_library PROPERTIES
                      OUTPUT_NAME plumb EXPORT_NAME plumb VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                      BUILD_RPATH ${z3_folder} INSTALL_RPATH $ORIGIN/plumb
                      LINK_DEPENDS ${PROJECT_SOURCE_DIR}/api/exports.map)
target_compile_features(plumb_library PUBLIC cxx_std_20)
target_include_directories(plumb_library
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_BINARY_DIR}/include;${PROJECT_BINARY_DIR}/layers/ir>"
  PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(plumb_library SYSTEM PRIVATE ${llvm_includes})

execute_process(COMMAND ${PLUMB_LLVM_CONFIG} --link-static --libfiles orcjit native nvptx passes
                OUTPUT_VARIABLE llvm_archives COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_archives UNIX_COMMAND ${llvm_archives})

# By their files, since their targets would bring the shared LLVM and MLIR along.
set(layer_archives driver bridges verifier passes runtime)
list(TRANSFORM layer_archives REPLACE "(.+)" "$<TARGET_FILE:plumb_\\1>")
add_dependencies(plumb_library plumb_driver)
target_link_libraries(plumb_library PRIVATE
                      -Wl,--whole-archive $<TARGET_FILE:plumb_ir> -Wl,--no-whole-archive ${layer_archives}
                      plumb::isl ${llvm_archives} ZLIB::ZLIB ${PLUMB_ZSTD_LIBRARY} Threads::Threads
                      ${CMAKE_DL_LIBS})
target_link_options(plumb_library PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/api/exports.map
                    LINKER:-Bsymbolic,--gc-sections)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  target_link_options(plumb_library PRIVATE LINKER:--no-undefined)
endif()
