// What `plumb mlir-opt` becomes when it is given a plugin, which needs MLIR's shared library.

#include "bridges/mlir/import.h"

int main(int argc, char** argv) { return plumb::internal::runMlirOpt(argc, argv); }
