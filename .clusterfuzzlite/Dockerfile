FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN curl -fsSL https://apt.llvm.org/llvm-snapshot.gpg.key -o /etc/apt/trusted.gpg.d/llvm.asc \
 && echo 'deb https://apt.llvm.org/noble/ llvm-toolchain-noble-22 main' >/etc/apt/sources.list.d/llvm.list \
 && apt-get update \
 && apt-get install -y --no-install-recommends cmake ninja-build ccache clang-22 lld-22 llvm-22-dev \
      libmlir-22-dev mlir-22-tools libclang-rt-22-dev libpolly-22-dev libpng-dev opencl-c-headers catch2 patchelf \
      pkgconf libimgui-dev libstb-dev libglfw3-dev libgl-dev
COPY . $SRC/plumb
WORKDIR $SRC/plumb
COPY .clusterfuzzlite/build.sh $SRC/
