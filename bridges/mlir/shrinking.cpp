#include "bridges/mlir/shrinking.h"

#include "bridges/mlir/module.h"

#include <llvm/ADT/StringSet.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/IR/Diagnostics.h>
#include <mlir/IR/Verifier.h>

namespace plumb::internal {
namespace {

using Edit = bool (*)(mlir::Operation*, unsigned which);

mlir::Value constantFor(mlir::Operation* before, mlir::Type type, int value) {
  auto vector = mlir::dyn_cast<mlir::VectorType>(type);
  if (!(vector ? vector.getElementType() : type).isSignlessIntOrIndexOrFloat()) return {};
  mlir::OpBuilder builder(before);
  return mlir::arith::ConstantOp::create(
      builder, before->getLoc(), value == 0 ? builder.getZeroAttr(type) : builder.getOneAttr(type));
}

bool eraseUnused(mlir::Operation* op, unsigned /*which*/) {
  if (!op->use_empty() || op->hasTrait<mlir::OpTrait::IsTerminator>()) return false;
  op->erase();
  return true;
}

/// A loop's body then runs once, and a branch takes one arm.
bool inlineRegion(mlir::Operation* op, unsigned which) {
  if (which >= op->getNumRegions() || !op->getRegion(which).hasOneBlock() ||
      op->hasTrait<mlir::OpTrait::IsIsolatedFromAbove>() ||
      !op->getRegion(which).front().mightHaveTerminator())
    return false;
  mlir::Block& body = op->getRegion(which).front();
  if (body.back().getOperandTypes() != op->getResultTypes()) return false;
  for (mlir::BlockArgument argument : body.getArguments()) {
    mlir::Value value = constantFor(op, argument.getType(), 1);
    if (!value) return false;
    argument.replaceAllUsesWith(value);
  }
  op->replaceAllUsesWith(body.back().getOperands());
  op->getBlock()->getOperations().splice(op->getIterator(), body.getOperations(), body.begin(),
                                         std::prev(body.end()));
  op->erase();
  return true;
}

bool replaceWithOperand(mlir::Operation* op, unsigned which) {
  if (op->getNumResults() != 1 || which >= op->getNumOperands() ||
      op->getOperand(which).getType() != op->getResult(0).getType())
    return false;
  op->getResult(0).replaceAllUsesWith(op->getOperand(which));
  op->erase();
  return true;
}

bool replaceWithConstant(mlir::Operation* op, unsigned which) {
  mlir::Value value =
      op->getNumResults() == 1 && which < 2 && !op->hasTrait<mlir::OpTrait::ConstantLike>()
          ? constantFor(op, op->getResult(0).getType(), int(which))
          : nullptr;
  if (!value) return false;
  op->getResult(0).replaceAllUsesWith(value);
  op->erase();
  return true;
}

/// Its last result, or its unused arguments.
bool trimSignature(mlir::Operation* op, unsigned which) {
  auto function = mlir::dyn_cast<mlir::FunctionOpInterface>(op);
  if (!function || function.isExternal()) return false;
  if (which == 0) {
    llvm::BitVector unused;
    for (mlir::Value argument : function.getArguments()) unused.push_back(argument.use_empty());
    return unused.any() && mlir::succeeded(function.eraseArguments(unused));
  }
  if (which > function.getNumResults()) return false;
  for (mlir::Block& block : function.getFunctionBody())
    if (block.back().hasTrait<mlir::OpTrait::ReturnLike>()) block.back().eraseOperand(which - 1);
  return mlir::succeeded(
      function.eraseResults(llvm::BitVector(function.getNumResults()).set(which - 1)));
}

/// Outer ops come before inner ones, and later ones before those that they use.
std::vector<mlir::Operation*> opsOf(mlir::Operation* root) {
  std::vector<mlir::Operation*> ops;
  root->walk([&](mlir::Operation* op) { ops.push_back(op); });
  return {ops.rbegin() + 1, ops.rend()};
}

std::string textOf(mlir::ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  mlir::OpPrintingFlags flags = mlir::OpPrintingFlags().useLocalScope();
  if (!module->getAttrs().empty()) module.print(stream, flags);
  for (mlir::Operation& op : *module.getBody()) {
    if (module->getAttrs().empty()) op.print(stream, flags);
    stream << '\n';
  }
  return text;
}

} // namespace

std::string shrinkMlir(const MlirText& source,
                       const std::function<bool(const std::string&)>& keep) {
  constexpr unsigned variants = 3;
  std::unique_ptr<mlir::MLIRContext> context = newMlirContext();
  context->loadDialect<mlir::arith::ArithDialect>();
  mlir::OwningOpRef<mlir::ModuleOp> best = ParsedModule(*context, source).root.clone();
  mlir::ScopedDiagnosticHandler quiet(context.get(), [](mlir::Diagnostic&) {});
  std::string text = source.text;
  llvm::StringSet<> tried;
  auto attempt = [&](Edit edit, size_t place, unsigned which) {
    mlir::OwningOpRef<mlir::ModuleOp> candidate = best->clone();
    if (!edit(opsOf(*candidate)[place], which) || mlir::failed(mlir::verify(*candidate)))
      return false;
    std::string shorter = textOf(*candidate);
    if (!tried.insert(shorter).second || !keep(shorter)) return false;
    best = std::move(candidate);
    text = std::move(shorter);
    return true;
  };
  for (std::string last; std::exchange(last, text) != text;)
    for (Edit edit :
         {eraseUnused, inlineRegion, trimSignature, replaceWithOperand, replaceWithConstant})
      for (size_t place = 0; place < opsOf(*best).size();) {
        bool shrank = false;
        for (unsigned which = 0; !shrank && which < variants; ++which)
          shrank = attempt(edit, place, which);
        place += shrank ? 0 : 1;
      }
  return text;
}

} // namespace plumb::internal
