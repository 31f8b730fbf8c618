// An `unrealized_conversion_cast` gives the same value in another type. One to a type that cannot
// hold the value has no meaning by itself, but casts that come back to the first type cancel.

#include "bridges/mlir/pointers.h"

namespace plumb::internal {
namespace {

using Cast = mlir::UnrealizedConversionCastOp;

/// The values that a chain of casts in one block took from the types that this one gives; or none.
/// A tensor may have been changed in place since.
mlir::ValueRange originalsOf(Cast last) {
  if (llvm::any_of(last->getResultTypes(), llvm::IsaPred<mlir::TensorType>)) return {};
  llvm::SmallPtrSet<mlir::Operation*, 4> seen;
  for (Cast cast = last; cast && cast->getNumOperands() > 0 && seen.insert(cast).second;) {
    mlir::ValueRange given = cast.getInputs();
    if (llvm::equal(given.getTypes(), last->getResultTypes())) return given;
    cast = given[0].getDefiningOp<Cast>();
    if (cast && (cast->getBlock() != last->getBlock() || !llvm::equal(cast->getResults(), given)))
      break;
  }
  return {};
}

} // namespace

void importBuiltin(Importer& importer) {
  auto op = mlir::dyn_cast<Cast>(importer.op);
  if (!op) importer.unsupported();
  auto hasMeaning = [&](mlir::Value value) { return importer.meanings.contains(value); };
  if (mlir::ValueRange originals = originalsOf(op);
      !originals.empty() && llvm::all_of(originals, hasMeaning)) {
    for (auto [i, original] : llvm::enumerate(originals))
      importer.define(Importer::Meaning(importer.meaningOf(original)), i);
    return;
  }
  try {
    if (op->getNumOperands() != 1 || op->getNumResults() != 1) importer.unsupported();
    importer.define(converted(importer, Importer::Meaning(importer.meaningOf(op->getOperand(0))),
                              op->getOperand(0).getType(), op->getResult(0).getType()));
  } catch (const Unsupported&) {
    if (!llvm::all_of(op->getUsers(), llvm::IsaPred<Cast>)) throw;
    for (mlir::Value result : op->getResults()) importer.meanings.erase(result);
  }
}

} // namespace plumb::internal
