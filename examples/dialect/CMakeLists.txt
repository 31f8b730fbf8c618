# A project of its own: cmake -S . -B build -DCMAKE_PREFIX_PATH=$(llvm-config-22 --prefix)
cmake_minimum_required(VERSION 3.20)
project(PixelOpt CXX)

find_path(MLIR_INCLUDES mlir/IR/Dialect.h REQUIRED)
find_library(MLIR_LIBRARY MLIR REQUIRED)
find_library(LLVM_LIBRARY LLVM REQUIRED)

add_executable(pixel-opt pixel_opt.cpp)
target_compile_features(pixel-opt PRIVATE cxx_std_17)
target_include_directories(pixel-opt SYSTEM PRIVATE ${MLIR_INCLUDES})
target_link_libraries(pixel-opt PRIVATE ${MLIR_LIBRARY} ${LLVM_LIBRARY})
