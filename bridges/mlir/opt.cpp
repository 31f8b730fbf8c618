#include "bridges/mlir/module.h"

#include <mlir/IR/DialectRegistry.h>
#include <mlir/InitAllDialects.h>
#include <mlir/InitAllExtensions.h>
#include <mlir/InitAllPasses.h>
#include <mlir/Pass/PassRegistry.h>
#include <mlir/Tools/mlir-opt/MlirOptMain.h>

namespace plumb::internal {

bool isMlirPass(const std::string& name) {
  mlir::registerAllPasses();
  return mlir::PassInfo::lookup(name) != nullptr || mlir::PassPipelineInfo::lookup(name) != nullptr;
}

std::optional<bool> isMlirOp(const std::string& name) {
  std::unique_ptr<mlir::MLIRContext> context = newMlirContext();
  if (context->getOrLoadDialect(llvm::StringRef(name).split('.').first) == nullptr)
    return std::nullopt;
  return context->isOperationRegistered(name);
}

int runMlirOpt(int argc, char** argv) {
  mlir::registerAllPasses();
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "The mlir-opt that is built into Plumb\n", registry));
}

} // namespace plumb::internal
