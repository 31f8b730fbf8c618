cmake_minimum_required(VERSION 3.25)
project(Plumb VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(PLUMB_WERROR "Treat compiler warnings as errors" OFF)
option(PLUMB_TESTS "Build the tests and benchmarks" ON)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

# The interpreter's floats are the reference for the generated code's, so nothing may fuse them.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off $<$<BOOL:${PLUMB_WERROR}>:-Werror>)

# Without a time in it, ccache can keep a precompiled header.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")

plumb_layer(runtime LINKS Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(plumb_runtime PUBLIC include PRIVATE ${PLUMB_OPENCL_INCLUDES})
set_target_properties(plumb_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
plumb_layer(ir LINKS plumb::llvm)
# Other people's passes call it.
set_target_properties(plumb_ir PROPERTIES CXX_VISIBILITY_PRESET default)
plumb_layer(passes USES ir runtime LINKS plumb::llvm)
plumb_layer(verifier USES ir LINKS plumb::isl plumb::llvm ${CMAKE_DL_LIBS})
target_include_directories(plumb_verifier SYSTEM PRIVATE ${PLUMB_Z3_INCLUDES})
target_compile_definitions(plumb_verifier PRIVATE PLUMB_Z3_SONAME="${z3_soname}")
plumb_layer(bridges USES ir LINKS plumb::mlir plumb::llvm)
plumb_precompile(plumb_bridges mlir/IR/Builders.h mlir/IR/BuiltinOps.h mlir/IR/OpImplementation.h
                 mlir/Interfaces/FunctionInterfaces.h mlir/Dialect/Arith/IR/Arith.h)
file(GLOB_RECURSE without_mlir bridges/halide/*.cpp bridges/llvm/*.cpp)
set_source_files_properties(${without_mlir} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
plumb_layer(driver USES ir runtime passes verifier bridges LINKS PNG::PNG plumb::llvm)
plumb_layer(fuzz USES ir passes verifier bridges driver LINKS plumb::llvm)
include(cmake/Idioms.cmake)
target_include_directories(plumb_driver PUBLIC ${PROJECT_BINARY_DIR}/include)
include(cmake/Window.cmake)
plumb_layer(cli USES ir passes verifier bridges driver fuzz gui LINKS plumb::llvm)

plumb_program(plumb cli/main.cpp)
target_link_libraries(plumb PRIVATE plumb_cli plumb::llvm)
# A plugin may call any of the IR's functions.
set_target_properties(plumb PROPERTIES ENABLE_EXPORTS ON LINK_LIBRARY_OVERRIDE_plumb_ir WHOLE_ARCHIVE
                                       PLUMB_STATIC ON)
# At a fixed address, the tables of MLIR's ops need no relocation.
target_link_options(plumb PRIVATE -no-pie LINKER:--gc-sections,--build-id)

# MLIR's plugins are linked to its shared library.
add_executable(plumb-mlir-opt cli/mlir_opt/main.cpp)
target_link_libraries(plumb-mlir-opt PRIVATE plumb_bridges plumb::llvm)
# The flags of `opt` would clash with those of `mlir-opt` in one program.
add_executable(plumb-llvm-opt cli/llvm_opt/main.cpp)
target_link_libraries(plumb-llvm-opt PRIVATE plumb_bridges ${llvm_libraries}/libLLVMOptDriver.a plumb::llvm)
add_dependencies(plumb plumb-mlir-opt plumb-llvm-opt)
include(cmake/Library.cmake)

add_custom_target(fuzzers)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  include(cmake/Fuzzers.cmake)
endif()

include(cmake/Install.cmake)

if(PLUMB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
