// Generic and named ops alike are a loop nest, an indexing map for each operand, and a payload.

#include "bridges/mlir/importer.h"

#include <mlir/Dialect/Linalg/IR/Linalg.h>

namespace plumb::internal {

namespace {

using MemRef = Importer::MemRef;

/// Calls `move` with each element of the packed form, and its place in the plain one.
template <class Relayout>
void forEachPacked(Importer& importer, Relayout op, const MemRef& packed,
                   const std::function<void(const Point&, const Point&)>& move) {
  Point tiles = importer.mixed(op.getStaticInnerTiles(), op.getInnerTiles());
  size_t rank = packed.sizes.size() - tiles.size();
  importer.assumeSameSizes(tiles, Point(packed.sizes.begin() + long(rank), packed.sizes.end()));
  importer.forEachPoint(packed.sizes, [&](const Point& at) {
    Point plain(rank);
    for (size_t d = 0; d < rank; ++d)
      plain[op.getOuterDimsPerm().empty() ? d : op.getOuterDimsPerm()[d]] = at[d];
    for (auto [i, d] : llvm::enumerate(op.getInnerDimsPos()))
      plain[d] = plus(times(plain[d], tiles[i]), at[rank + i]);
    move(at, plain);
  });
}

void importRelayout(Importer& importer) {
  if (!mlir::isa<mlir::linalg::PackOp, mlir::linalg::UnPackOp>(importer.op) ||
      importer.op->getNumResults() != 1)
    importer.unsupported();
  MemRef source = importer.memrefOf(importer.op->getOperand(0));
  MemRef result = importer.allocate(
      source.element(), importer.memrefOf(importer.op->getOperand(1)).sizes, importer.resultName());
  auto isInside = [](const Point& at, const MemRef& whole) {
    Expr inside = boolean(true);
    for (size_t d = 0; d < at.size(); ++d) inside = both(inside, less(at[d], whole.sizes[d]));
    return inside;
  };
  if (auto pack = mlir::dyn_cast<mlir::linalg::PackOp>(importer.op))
    forEachPacked(importer, pack, result, [&](const Point& at, const Point& plain) {
      Expr inside = pack.getPaddingValue() ? isInside(plain, source) : boolean(true);
      Expr value = importer.element(source, plain, inside);
      importer.store(result, at,
                     pack.getPaddingValue()
                         ? select(inside, value, importer.valueOf(pack.getPaddingValue()))
                         : value);
    });
  else
    forEachPacked(importer, mlir::cast<mlir::linalg::UnPackOp>(importer.op), source,
                  [&](const Point& at, const Point& plain) {
                    importer.store(result, plain, importer.element(source, at),
                                   isInside(plain, result));
                  });
  importer.define(result);
}

} // namespace

void importLinalg(Importer& importer) {
  if (auto index = mlir::dyn_cast<mlir::linalg::IndexOp>(importer.op))
    return importer.define(importer.payloadPoint.at(index.getDim()));
  auto op = mlir::dyn_cast<mlir::linalg::LinalgOp>(importer.op);
  if (!op) return importRelayout(importer);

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
      *shaped = op.payloadUsesValueFromOperand(&operand) || !map.isPermutation()
                    ? importer.copyOf(*shaped)
                    : importer.allocate(shaped->element(), shaped->sizes, importer.resultName());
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

  for (auto [loop, kind] : llvm::enumerate(op.getIteratorTypesArray()))
    for (mlir::AffineMap map : llvm::drop_begin(maps, op.getNumDpsInputs()))
      if (kind == mlir::utils::IteratorType::parallel && !sizes[loop].isInt(1) &&
          !llvm::is_contained(map.getResults(), mlir::getAffineDimExpr(loop, op.getContext())))
        importer.liberties.insert(
            "has a parallel iterator along which an element may be written twice");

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
      unsigned output = op.getNumDpsInputs() + i;
      importer.store(std::get<MemRef>(operands[output]), applyMap(importer, maps[output], at),
                     std::get<Expr>(yielded[i]));
    }
  });
  importer.bind(op->getResults(), std::span(operands).subspan(op.getNumDpsInputs()));
}

} // namespace plumb::internal
