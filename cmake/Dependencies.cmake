find_package(Threads REQUIRED)
find_package(PNG REQUIRED)
# Only the headers: the runtime loads OpenCL when it is first used.
find_path(PLUMB_OPENCL_INCLUDES CL/cl.h REQUIRED)

# Optional. Lowering and Z3 both spend much of their time allocating.
find_library(PLUMB_MALLOC_LIBRARY mimalloc)

# LLVM's own package files insist on every tool being installed, and Plumb needs only libraries.
find_program(PLUMB_LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)
execute_process(COMMAND ${PLUMB_LLVM_CONFIG} --version --includedir --libdir
                OUTPUT_VARIABLE llvm_answers OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REPLACE "\n" ";" llvm_answers "${llvm_answers}")
list(POP_FRONT llvm_answers llvm_version llvm_includes llvm_libraries)
if(NOT llvm_version MATCHES "^22\\.")
  message(FATAL_ERROR "Plumb needs LLVM 22, but ${PLUMB_LLVM_CONFIG} is ${llvm_version}. "
                      "Set PLUMB_LLVM_CONFIG.")
endif()

# Loading the shared libraries takes longer than most checks do. So a program with the property
# PLUMB_STATIC gets their archives, which are slower to link.
function(plumb_import name library includes)
  add_library(plumb::${name} INTERFACE IMPORTED)
  target_include_directories(plumb::${name} INTERFACE ${includes})
  target_link_libraries(plumb::${name} INTERFACE
                        "$<IF:$<BOOL:$<TARGET_PROPERTY:PLUMB_STATIC>>,plumb::archives,${library}>")
endfunction()

find_library(PLUMB_ZSTD_LIBRARY NAMES zstd libzstd.so.1 REQUIRED)
find_package(ZLIB REQUIRED)
file(GLOB archives ${llvm_libraries}/libMLIR*.a ${llvm_libraries}/libLLVM*.a)
list(FILTER archives EXCLUDE REGEX "Test|CAPI|OptDriver")
# They are hidden, since a plugin or an OpenCL driver may bring another LLVM.
list(TRANSFORM archives REPLACE ".*/" "" OUTPUT_VARIABLE hidden)
list(JOIN hidden , hidden)
add_library(plumb::archives INTERFACE IMPORTED)
target_link_libraries(plumb::archives INTERFACE -Wl,--start-group ${archives} -Wl,--end-group
                      "-Xlinker --exclude-libs=${hidden}" ZLIB::ZLIB ${PLUMB_ZSTD_LIBRARY})

find_library(PLUMB_LLVM_LIBRARY LLVM HINTS ${llvm_libraries} REQUIRED)
plumb_import(llvm ${PLUMB_LLVM_LIBRARY} ${llvm_includes})

find_library(PLUMB_MLIR_LIBRARY MLIR HINTS ${llvm_libraries} REQUIRED)
find_path(PLUMB_MLIR_INCLUDES mlir/IR/MLIRContext.h HINTS ${llvm_includes} REQUIRED)
plumb_import(mlir ${PLUMB_MLIR_LIBRARY} ${PLUMB_MLIR_INCLUDES})

# Polly's build of isl keeps small integers in a word, and so is faster than one on GMP. libLLVM may
# export an isl of its own, so ours is static, and hidden.
find_library(PLUMB_POLLY_ISL_LIBRARY libPollyISL.a HINTS ${llvm_libraries} REQUIRED)
add_library(plumb::isl STATIC IMPORTED)
set_target_properties(plumb::isl PROPERTIES IMPORTED_LOCATION ${PLUMB_POLLY_ISL_LIBRARY}
                                            INTERFACE_INCLUDE_DIRECTORIES ${llvm_includes}/polly)

set(Z3_ROOT ${PROJECT_SOURCE_DIR}/.deps/z3 CACHE PATH "Holds include/z3.h and lib/libz3.so")
find_library(PLUMB_Z3_LIBRARY z3 HINTS ${Z3_ROOT}/lib REQUIRED)
find_path(PLUMB_Z3_INCLUDES z3.h HINTS ${Z3_ROOT}/include REQUIRED)
try_run(z3_major z3_compiles SOURCE_FROM_CONTENT version.c
        "#include <z3.h>\nint main(void) { unsigned v[4]; Z3_get_version(v, v + 1, v + 2, v + 3); return (int)v[0]; }"
        CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${PLUMB_Z3_INCLUDES} LINK_LIBRARIES ${PLUMB_Z3_LIBRARY})
if(NOT z3_compiles OR NOT z3_major GREATER_EQUAL 5)
  set(found ${PLUMB_Z3_INCLUDES})
  unset(PLUMB_Z3_LIBRARY CACHE)
  unset(PLUMB_Z3_INCLUDES CACHE)
  message(FATAL_ERROR "Plumb needs Z3 5, and the one in ${found} is older. "
                      "Run ./dev build, or set Z3_ROOT.")
endif()
get_filename_component(z3_folder ${PLUMB_Z3_LIBRARY} DIRECTORY)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${PLUMB_Z3_LIBRARY} OUTPUT_VARIABLE z3_headers)
string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" z3_soname "${z3_headers}")
