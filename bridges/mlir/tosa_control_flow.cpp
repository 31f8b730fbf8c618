#include "bridges/mlir/tosa.h"
#include "bridges/mlir/variables.h"

namespace plumb::internal::tosa {
namespace {

using Meanings = std::vector<Importer::Meaning>;

/// Of a tensor that has one element.
Expr truthOf(Importer& importer, const Importer::Meaning& meaning) {
  const auto& tensor = std::get<Importer::MemRef>(meaning);
  importer.assumeSameSizes(tensor.sizes, Point(tensor.sizes.size(), number(1)));
  return cast(boolType, elementOf(importer, tensor, Point(tensor.sizes.size(), number(0))));
}

void branch(Importer& importer) {
  mlir::Operation* op = importer.op;
  for (mlir::Region& arm : op->getRegions())
    for (auto [argument, given] : llvm::zip(arm.getArguments(), op->getOperands().drop_front()))
      importer.bind(argument, Importer::Meaning(importer.meaningOf(given)));
  importBranch(importer, truthOf(importer, importer.meaningOf(op->getOperand(0))), op->getRegion(0),
               op->getRegion(1));
}

void repeat(Importer& importer) {
  mlir::Operation* op = importer.op;
  mlir::Block& body = op->getRegion(1).front();
  std::vector<Variable> carried =
      carriedVariables(importer, body.getArguments(), op->getOperands(), body.back().getOperands());
  repeatWhile(importer, [&](const Stmt& stop) {
    Meanings tested = importer.importBlock(op->getRegion(0).front(), readAll(carried));
    Expr goesOn = truthOf(importer, tested.at(0));
    Block trip =
        importer.nested([&] { writeAll(carried, importer.importBlock(body, readAll(carried))); });
    importer.body.emplace_back(If{goesOn, std::move(trip), {stop}});
  });
  importer.bind(op->getResults(), readAll(carried));
}

} // namespace

bool importControlFlow(Importer& importer) {
  mlir::Operation* op = importer.op;
  if (op->getNumRegions() != 2) return false;
  if (!llvm::all_of(op->getRegions(), std::mem_fn(&mlir::Region::hasOneBlock)))
    importer.unsupported("a region of several blocks");
  op->getName().stripDialect() == "cond_if" ? branch(importer) : repeat(importer);
  return true;
}

} // namespace plumb::internal::tosa
