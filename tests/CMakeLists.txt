find_package(Catch2 REQUIRED)
include(Catch)

add_subdirectory(runtime)

# A program that links a sanitized runtime needs the sanitizers too.
string(REGEX MATCH "-fsanitize=[a-z,]+" link_flag "${CMAKE_C_FLAGS} -fsanitize=none")
string(REPLACE "-fsanitize=none" "-O1" link_flag ${link_flag})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(api|bench|plugin)/")
add_library(plumb-wrong-passes MODULE plugin/passes.cpp)
set_target_properties(plumb-wrong-passes PROPERTIES CXX_VISIBILITY_PRESET default)
target_link_libraries(plumb-wrong-passes PRIVATE plumb::mlir plumb::llvm)
add_executable(pixel-opt ${PROJECT_SOURCE_DIR}/examples/dialect/pixel_opt.cpp)
target_compile_options(pixel-opt PRIVATE -O0)
target_link_libraries(pixel-opt PRIVATE plumb::mlir plumb::llvm)
plumb_program(plumb-tests ${sources})
plumb_precompile(plumb-tests)
# The tests' own code takes far longer to optimise than to run.
target_compile_options(plumb-tests PRIVATE -O0)
target_include_directories(plumb-tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(plumb-tests PRIVATE plumb_fuzz plumb_gui Catch2::Catch2 plumb::llvm)
set_source_files_properties(verifier/solvers_test.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${llvm_includes}/polly")
target_compile_definitions(plumb-tests PRIVATE PLUMB_ROOT="${PROJECT_SOURCE_DIR}"
                                               PLUMB_PROGRAM="$<TARGET_FILE:plumb>"
                                               PLUMB_SCENARIOS="$<TARGET_FILE:plumb-runtime-scenarios>"
                                               PLUMB_PASS_PLUGIN="$<TARGET_FILE:plumb-wrong-passes>"
                                               PLUMB_LLVM_LIBRARIES="${llvm_libraries}"
                                               PLUMB_RUNTIME="$<TARGET_FILE:plumb_runtime>"
                                               PLUMB_LIBRARY="$<TARGET_FILE:plumb_library>"
                                               PLUMB_LLVM_LIBRARY="${PLUMB_LLVM_LIBRARY}"
                                               PLUMB_BUILD="${PROJECT_BINARY_DIR}"
                                               PLUMB_CMAKE="${CMAKE_COMMAND}"
                                               PLUMB_CXX_COMPILER="${CMAKE_CXX_COMPILER}"
                                               PLUMB_C_COMPILER="${CMAKE_C_COMPILER}"
                                               PLUMB_C_FLAG="${link_flag}")
add_dependencies(plumb-tests fuzzers plumb_library plumb-runtime-scenarios plumb-wrong-passes pixel-opt)
catch_discover_tests(plumb-tests PROPERTIES SKIP_REGULAR_EXPRESSION "skipped:")

add_executable(plumb-library-tests api/library_test.cpp)
target_compile_options(plumb-library-tests PRIVATE -O0)
target_include_directories(plumb-library-tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(plumb-library-tests PRIVATE Plumb::plumb Catch2::Catch2WithMain)
catch_discover_tests(plumb-library-tests)

foreach(benchmark chains polybench window)
  plumb_program(plumb-bench-${benchmark} bench/${benchmark}.cpp)
  target_link_libraries(plumb-bench-${benchmark} PRIVATE plumb_driver plumb::llvm)
  target_compile_definitions(plumb-bench-${benchmark} PRIVATE PLUMB_ROOT="${PROJECT_SOURCE_DIR}"
                                                              PLUMB_PROGRAM="$<TARGET_FILE:plumb>")
  add_dependencies(plumb-bench-${benchmark} plumb)
endforeach()
target_sources(plumb-bench-window PRIVATE support/display.cpp)
target_include_directories(plumb-bench-window PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(plumb-bench-window PRIVATE plumb_gui PkgConfig::PLUMB_WINDOW)
