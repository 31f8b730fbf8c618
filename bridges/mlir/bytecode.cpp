#include "bridges/mlir/module.h"

#include <llvm/Support/MemoryBufferRef.h>
#include <mlir/Bytecode/BytecodeReader.h>
#include <mlir/IR/Diagnostics.h>
#include <mlir/Parser/Parser.h>

namespace plumb::internal {

std::optional<std::string> mlirBytecodeAsText(const std::string& file, const std::string& bytes) {
  if (!mlir::isBytecode(llvm::MemoryBufferRef(bytes, file))) return std::nullopt;
  std::unique_ptr<mlir::MLIRContext> context = newMlirContext();
  std::string cause;
  mlir::ScopedDiagnosticHandler handler(context.get(), [&](mlir::Diagnostic& diagnostic) {
    if (cause.empty()) cause = diagnostic.str();
  });
  auto module = mlir::parseSourceString<mlir::ModuleOp>(bytes, context.get(), file);
  if (!module) throw UserError({file}, "MLIR 22 cannot read this bytecode: " + cause);
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(stream);
  return text + '\n';
}

} // namespace plumb::internal
