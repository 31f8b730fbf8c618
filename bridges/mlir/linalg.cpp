// Generic and named ops alike are a loop nest, an indexing map for each operand, and a payload.

#include "bridges/mlir/importer.h"
#include "ir/reassociation.h"

#include <llvm/Support/SaveAndRestore.h>
#include <mlir/Dialect/Linalg/IR/Linalg.h>

namespace plumb::internal {

namespace {

using MemRef = Importer::MemRef;

/// Calls `move` with each element of the packed form, and its place in the plain one.
template <class Relayout>
void forEachPacked(Importer& importer, Relayout op, const MemRef& packed, const MemRef& unpacked,
                   const std::function<void(const Point&, const Point&)>& move) {
  Point tiles = importer.mixed(op.getStaticInnerTiles(), op.getInnerTiles());
  size_t rank = packed.sizes.size() - tiles.size();
  importer.assumeSameSizes(tiles, Point(packed.sizes.begin() + long(rank), packed.sizes.end()));
  // There are just enough tiles.
  for (size_t d = 0; d < rank; ++d) {
    int64_t plain = op.getOuterDimsPerm().empty() ? int64_t(d) : op.getOuterDimsPerm()[d];
    const auto* tiled = llvm::find(op.getInnerDimsPos(), plain);
    Expr tile = tiled == op.getInnerDimsPos().end() ? number(1)
                                                    : tiles[tiled - op.getInnerDimsPos().begin()];
    Expr spare = plus(times(packed.sizes[d], tile), times(unpacked.sizes[plain], number(-1)));
    importer.assume(isWithin(spare, tile), FaultKind::Unsupported,
                    "has too few tiles, or too many");
  }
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
    forEachPacked(importer, pack, result, source, [&](const Point& at, const Point& plain) {
      Expr inside = pack.getPaddingValue() ? isInside(plain, source) : boolean(true);
      Expr value = importer.element(source, plain, inside);
      importer.store(result, at,
                     pack.getPaddingValue()
                         ? select(inside, value, importer.valueOf(pack.getPaddingValue()))
                         : value);
    });
  else
    forEachPacked(importer, mlir::cast<mlir::linalg::UnPackOp>(importer.op), source, result,
                  [&](const Point& at, const Point& plain) {
                    importer.store(result, plain, importer.element(source, at),
                                   isInside(plain, result));
                  });
  importer.define(result);
}

bool anyOpIn(mlir::Block& block, const std::function<bool(mlir::Operation*)>& test) {
  return block
      .walk([&](mlir::Operation* op) {
        return test(op) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

bool touchesMemory(mlir::Block& payload) {
  return anyOpIn(payload, [](mlir::Operation* op) {
    llvm::StringRef name = op->getName().stripDialect();
    return name == "call" || name == "print" ||
           (name != "load" && name != "dim" &&
            llvm::any_of(op->getOperandTypes(), llvm::IsaPred<mlir::BaseMemRefType>));
  });
}

/// Whether the payload only combines this output with something else, by one op that is associative
/// and commutative but for rounding.
bool isOrderless(mlir::BlockArgument output) {
  if (!output.hasOneUse()) return false;
  mlir::Operation* step = *output.getUsers().begin();
  llvm::StringRef name = step->getName().stripDialect();
  // The outputs are the last arguments.
  mlir::Operation& yield = output.getOwner()->back();
  size_t place =
      output.getArgNumber() + yield.getNumOperands() - output.getOwner()->getNumArguments();
  return step->hasOneUse() && yield.getOperand(place).getDefiningOp() == step &&
         !hasOverflowFlags(step) && step->getNumOperands() == 2 &&
         llvm::any_of(std::array{"add", "mul", "and", "or", "xor", "max", "min"},
                      [&](const char* kind) { return name.starts_with(kind); });
}

/// A maximum, say, is the same in any order.
bool roundsOnEachStep(mlir::linalg::LinalgOp op) {
  return anyOpIn(*op.getBlock(), [](mlir::Operation* inner) {
    return llvm::is_contained({"addf", "subf", "mulf", "fma"}, inner->getName().stripDialect());
  });
}

/// `result` was just bound to the step of a reduction.
void markAsInAnyOrder(Importer& importer, const Expr& result) {
  for (Stmt& stmt : importer.body)
    if (auto* let = stmt.as<Let>();
        let != nullptr && let->var == result && (let->value.is(Op::Add) || let->value.is(Op::Mul)))
      let->value = Expr::make(let->value.op(), result.type(), let->value.operands(), inAnyOrder);
}

} // namespace

void importLinalg(Importer& importer) {
  if (auto index = mlir::dyn_cast<mlir::linalg::IndexOp>(importer.op))
    return importer.define(importer.payloadPoint.at(index.getDim()));
  if (mlir::isa<mlir::linalg::SoftmaxOp>(importer.op)) return importSoftmax(importer);
  if (importWinograd(importer)) return;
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
                    ? importer.writable(operand)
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
        importer.caveats.liberties.insert(
            "has a parallel iterator along which an element may be written twice");

  bool reducesFloats =
      op.getNumReductionLoops() > 0 && llvm::any_of(op.getDpsInits(), [&](mlir::Value init) {
        return importer.typeOf(init.getType()).isFloat();
      });
  if (reducesFloats && roundsOnEachStep(op)) noteUnorderedReduction(importer);
  if (op.getNumReductionLoops() > 0 &&
      mlir::isa<mlir::linalg::GenericOp, mlir::linalg::ReduceOp>(op) &&
      (!llvm::all_of(op.getRegionOutputArgs(), isOrderless) || touchesMemory(*op.getBlock())))
    importer.caveats.promises.insert("has a reduction iterator along which the order may matter");
  llvm::SaveAndRestore reducing(importer.isInReduction, reducesFloats);

  bool isOpenSum = reducesFloats && op.getNumDpsInits() == 1 &&
                   isOrderless(op.getRegionOutputArgs()[0]) && !touchesMemory(*op.getBlock());

  Point at;
  auto elementOf = [&](unsigned i) {
    const auto* shaped = std::get_if<MemRef>(&operands[i]);
    return shaped != nullptr ? importer.element(*shaped, applyMap(importer, maps[i], at))
                             : std::get<Expr>(operands[i]);
  };
  auto runPayload = [&] {
    std::vector<Importer::Meaning> yielded;
    if (std::optional<Expr> value =
            namedPayload(importer, [&](unsigned i) { return importer.named(elementOf(i)); })) {
      yielded = {isOpenSum ? importer.named(*value) : *value};
    } else {
      for (mlir::BlockArgument argument : op.getBlock()->getArguments())
        if (!argument.use_empty()) importer.bind(argument, elementOf(argument.getArgNumber()));
      llvm::SaveAndRestore point(importer.payloadPoint, at);
      yielded = importer.importBlock(*op.getBlock());
    }
    if (isOpenSum) markAsInAnyOrder(importer, std::get<Expr>(yielded[0]));
    for (unsigned i = 0; i < yielded.size(); ++i) {
      unsigned output = op.getNumDpsInputs() + i;
      importer.store(std::get<MemRef>(operands[output]), applyMap(importer, maps[output], at),
                     std::get<Expr>(yielded[i]));
    }
  };
  // Tensors cannot overlap, so only memory lets parallel iterations race.
  bool canRace = op->getNumResults() == 0 || touchesMemory(*op.getBlock());
  std::function<void()> descend = [&] {
    size_t d = at.size();
    if (d == sizes.size()) return runPayload();
    bool isParallel = op.getIteratorTypesArray()[d] == mlir::utils::IteratorType::parallel;
    importer.loop(number(0), sizes[d], number(1),
                  canRace && isParallel ? LoopKind::Parallel : LoopKind::Serial, concat('d', d),
                  [&](const Expr& i) {
                    at.push_back(i);
                    descend();
                    at.pop_back();
                  });
  };
  descend();
  importer.bind(op->getResults(), std::span(operands).subspan(op.getNumDpsInputs()));
}

} // namespace plumb::internal
