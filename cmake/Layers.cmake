# Parsing these is a quarter of the time that a file takes to compile or to lint.
function(plumb_precompile target)
  set(headers algorithm array atomic chrono functional map memory mutex optional ranges set span sstream string
              unordered_map unordered_set variant vector ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# One static library a folder. A layer's include path holds links to itself and to the layers
# that it USES, and to nothing else, so an include that breaks the layering does not compile.
function(plumb_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/(main\\.cpp|targets/[^/]*)$")
  add_library(plumb_${name} STATIC ${sources})
  plumb_precompile(plumb_${name})

  set(window ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${window})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${window}/${name} SYMBOLIC)
  target_include_directories(plumb_${name} PUBLIC ${window})

  list(TRANSFORM layer_USES PREPEND plumb_)
  target_link_libraries(plumb_${name} PUBLIC ${layer_USES} PRIVATE ${layer_LINKS})
endfunction()

# The shared libLLVM loads the distribution's older Z3, so ours has to come first on the link line.
# A static program loads it only when it has a query.
function(plumb_program name)
  add_executable(${name} ${ARGN})
  set(z3_first LINKER:--push-state,--no-as-needed,${PLUMB_Z3_LIBRARY},--pop-state)
  target_link_options(${name} PRIVATE "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:PLUMB_STATIC>>>:${z3_first}>")
  target_link_options(${name} PRIVATE LINKER:--whole-archive,${PLUMB_POLLY_ISL_LIBRARY},--no-whole-archive,--exclude-libs,libPollyISL.a)
  set_target_properties(${name} PROPERTIES BUILD_RPATH ${z3_folder})
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,]*address")
    target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/sanitizer_options.c)
    # The sanitizer forbids opening it apart from another Z3, such as the graphics driver's.
    target_link_options(${name} PRIVATE "SHELL:-Wl,--push-state,--no-as-needed ${PLUMB_Z3_LIBRARY} -Wl,--pop-state")
  endif()
  if(PLUMB_MALLOC_LIBRARY AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    target_link_options(${name} PRIVATE LINKER:--push-state,--no-as-needed,${PLUMB_MALLOC_LIBRARY},--pop-state)
    set_property(SOURCE ${PROJECT_SOURCE_DIR}/cli/main.cpp PROPERTY COMPILE_DEFINITIONS PLUMB_USES_MIMALLOC)
  endif()
endfunction()
