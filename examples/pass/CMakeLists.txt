# A project of its own: cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_PLUMB_IS_INSTALLED
cmake_minimum_required(VERSION 3.20)
project(PlumbExample CXX)

find_package(Plumb REQUIRED)

add_library(thirds MODULE thirds.cpp)
target_link_libraries(thirds PRIVATE Plumb::plumb)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE Plumb::plumb)
