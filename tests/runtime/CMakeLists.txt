# The runtime, its mock drivers and some compiled pipelines, in one program under AddressSanitizer.
add_compile_options(-fsanitize=address -g)
add_link_options(-fsanitize=address)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${PLUMB_OPENCL_INCLUDES})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(mock_ledger SHARED mock/ledger.c)
add_library(mock_cuda SHARED mock/cuda.c)
add_library(mock_opencl SHARED mock/opencl.c)
target_link_libraries(mock_cuda PUBLIC mock_ledger)
target_link_libraries(mock_opencl PUBLIC mock_ledger)
# Loaded under the real libraries' names, they are what the runtime finds.
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
set_target_properties(mock_opencl PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/*.c)
add_executable(plumb-runtime-scenarios scenarios.c ${sources})
target_link_options(plumb-runtime-scenarios PRIVATE LINKER:--no-as-needed)
target_link_libraries(plumb-runtime-scenarios PRIVATE mock_cuda mock_opencl Threads::Threads m ${CMAKE_DL_LIBS})

function(link_pipeline name pipeline schedule target)
  set(file ${PROJECT_SOURCE_DIR}/corpora/pipelines/${pipeline}.plumb)
  add_custom_command(OUTPUT ${name}.o DEPENDS plumb ${file} COMMAND plumb compile ${file}
                     --schedule ${schedule} --target ${target} --name ${name} --emit object -o ${name}.o)
  target_sources(plumb-runtime-scenarios PRIVATE ${name}.o)
endfunction()
link_pipeline(blurCuda blur gpu cuda)
link_pipeline(blurOpenCl blur gpu opencl)
link_pipeline(edgesCuda edges gpu cuda)
link_pipeline(edgesOpenCl edges gpu opencl)
link_pipeline(pyramidCuda pyramid gpu cuda)
link_pipeline(pyramidCpu pyramid fast cpu)
