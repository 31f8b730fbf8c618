// Generic and named ops alike are a loop nest, an indexing map for each operand, and a payload.

#include "bridges/mlir/importer.h"

#include <mlir/Dialect/Linalg/IR/Linalg.h>

namespace plumb::internal {

void importLinalg(Importer& importer) {
  using MemRef = Importer::MemRef;
  if (auto index = mlir::dyn_cast<mlir::linalg::IndexOp>(importer.op))
    return importer.define(importer.payloadPoint.at(index.getDim()));
  auto op = mlir::dyn_cast<mlir::linalg::LinalgOp>(importer.op);
  if (!op) importer.unsupported();

  llvm::SmallVector<mlir::AffineMap> maps = op.getIndexingMapsArray();
  std::vector<Importer::Meaning> operands;
  Point sizes(op.getNumLoops());
  for (mlir::OpOperand& operand : op->getOpOperands()) {
    operands.push_back(importer.meaningOf(operand.get()));
    auto* shaped = std::get_if<MemRef>(&operands.back());
    mlir::AffineMap map = maps[operand.getOperandNumber()];
    if (std::holds_alternative<Importer::Lanes>(operands.back()) || map.getNumSymbols() > 0)
      importer.unsupported("a vector operand, or a symbol");
    if (shaped == nullptr) continue;
    if (op.isDpsInit(&operand) && mlir::isa<mlir::TensorType>(operand.get().getType()))
      *shaped =
          op.payloadUsesValueFromOperand(&operand) || !map.isPermutation()
              ? importer.copyOf(*shaped)
              : importer.allocate(shaped->buffer.type(), shaped->sizes, importer.resultName());
    for (unsigned d = 0; d < map.getNumResults(); ++d) {
      auto loop = mlir::dyn_cast<mlir::AffineDimExpr>(map.getResult(d));
      if (loop && sizes[loop.getPosition()])
        importer.assumeSameSizes({sizes[loop.getPosition()]}, {shaped->sizes[d]});
      else if (loop)
        sizes[loop.getPosition()] = shaped->sizes[d];
    }
  }
  if (llvm::is_contained(sizes, Expr()))
    importer.unsupported("a loop that no operand's size bounds");

  importer.forEachPoint(sizes, [&](const Point& at) {
    auto placeIn = [&](unsigned i) {
      return importer.element(std::get<MemRef>(operands[i]), applyMap(importer, maps[i], at));
    };
    mlir::Block& payload = *op.getBlock();
    for (mlir::BlockArgument argument : payload.getArguments()) {
      unsigned i = argument.getArgNumber();
      if (!argument.use_empty())
        importer.bind(argument,
                      std::holds_alternative<MemRef>(operands[i]) ? placeIn(i) : operands[i]);
    }
    Point outer = std::exchange(importer.payloadPoint, at);
    std::vector<Importer::Meaning> yielded = importer.importBlock(payload);
    importer.payloadPoint = outer;
    for (unsigned i = 0; i < yielded.size(); ++i) {
      Expr place = placeIn(op.getNumDpsInputs() + i);
      importer.body.emplace_back(Store{place, std::get<Expr>(yielded[i])});
    }
  });
  importer.bind(op->getResults(), std::span(operands).subspan(op.getNumDpsInputs()));
}

} // namespace plumb::internal
