// A DMA is a copy, as long as nothing can tell that it takes time: only other DMAs, and ops that
// touch no memory, may stand between its start and its wait.

#include "bridges/mlir/importer.h"

#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>

namespace plumb::internal {
namespace {

namespace affine = mlir::affine;
namespace memref = mlir::memref;
using MemRef = Importer::MemRef;

/// An element, as either dialect names it. Without a map, the operands are the subscripts.
struct Place {
  mlir::Value memory;
  mlir::AffineMap map;
  llvm::SmallVector<mlir::Value> operands;
  bool operator==(const Place&) const = default;
};

struct Dma {
  Place tag;
  mlir::Value count;
  /// These are null for a wait.
  Place source = {}, target = {};
  mlir::Value stride = {}, perStride = {};
};

std::optional<Dma> asDma(mlir::Operation* op) {
  if (auto wait = mlir::dyn_cast<memref::DmaWaitOp>(op))
    return Dma{{wait.getTagMemRef(), {}, wait.getTagIndices()}, wait.getNumElements()};
  if (auto wait = mlir::dyn_cast<affine::AffineDmaWaitOp>(op))
    return Dma{{wait.getTagMemRef(), wait.getTagMap(), wait.getTagIndices()},
               wait.getNumElements()};
  if (auto start = mlir::dyn_cast<memref::DmaStartOp>(op))
    return Dma{{start.getTagMemRef(), {}, start.getTagIndices()},
               start.getNumElements(),
               {start.getSrcMemRef(), {}, start.getSrcIndices()},
               {start.getDstMemRef(), {}, start.getDstIndices()},
               start.getStride(),
               start.getNumElementsPerStride()};
  if (auto start = mlir::dyn_cast<affine::AffineDmaStartOp>(op))
    return Dma{{start.getTagMemRef(), start.getTagMap(), start.getTagIndices()},
               start.getNumElements(),
               {start.getSrcMemRef(), start.getSrcMap(), start.getSrcIndices()},
               {start.getDstMemRef(), start.getDstMap(), start.getDstIndices()},
               start.getStride(),
               start.getNumElementsPerStride()};
  return std::nullopt;
}

bool isOwnAllocation(mlir::Value memory) {
  return memory.getDefiningOp<memref::AllocOp>() || memory.getDefiningOp<memref::AllocaOp>();
}

bool areApart(mlir::Value a, mlir::Value b) {
  auto isWhole = [](mlir::Value memory) {
    mlir::Block* block = memory.getParentBlock();
    return isOwnAllocation(memory) || (memory.getDefiningOp() == nullptr && block->isEntryBlock() &&
                                       mlir::isa<mlir::FunctionOpInterface>(block->getParentOp()));
  };
  return a != b && isWhole(a) && isWhole(b) && (isOwnAllocation(a) || isOwnAllocation(b));
}

/// The wait for a start, or null if anything before it could see the copy under way.
mlir::Operation* waitFor(mlir::Operation* start) {
  Dma dma = asDma(start).value();
  for (mlir::Operation* op = start->getNextNode(); op != nullptr; op = op->getNextNode()) {
    std::optional<Dma> other = asDma(op);
    if (other && !other->source.memory && other->tag == dma.tag && other->count == dma.count)
      return op;
    if (other ? !areApart(other->tag.memory, dma.tag.memory) ||
                    (other->source.memory && !(areApart(other->source.memory, dma.target.memory) &&
                                               areApart(other->target.memory, dma.target.memory) &&
                                               areApart(other->target.memory, dma.source.memory)))
              : !mlir::isa<affine::AffineApplyOp, memref::AllocOp>(op) &&
                    op->getName().getDialectNamespace() != "arith")
      return nullptr;
  }
  return nullptr;
}

Point subscriptsOf(Importer& importer, const Place& place) {
  Point operands = importer.pointOf(place.operands);
  return place.map ? applyMap(importer, place.map, operands) : operands;
}

void transfer(Importer& importer, const Dma& dma) {
  std::array places{dma.source, dma.target};
  std::array<MemRef, 2> memories;
  std::array<Point, 2> firsts;
  std::array<unsigned, 2> spaces{};
  for (auto [place, memory, first, space] : llvm::zip(places, memories, firsts, spaces)) {
    auto type = mlir::cast<mlir::MemRefType>(place.memory.getType());
    if (!type.getLayout().isIdentity() || type.getRank() == 0 ||
        (type.getMemorySpace() && !mlir::isa<mlir::IntegerAttr>(type.getMemorySpace())) ||
        type.getElementType() !=
            mlir::cast<mlir::MemRefType>(dma.source.memory.getType()).getElementType())
      importer.unsupported("a memref of this type");
    memory = importer.memrefOf(place.memory);
    first = subscriptsOf(importer, place);
    space = type.getMemorySpaceAsInt();
    for (size_t d = 1; d < first.size(); ++d)
      importer.assume(isWithin(first[d], memory.sizes[d]), FaultKind::Bounds, "is out of bounds");
  }
  if (dma.stride && spaces[0] == spaces[1])
    importer.unsupported("a stride, within one memory space");
  Expr count = importer.indexOf(dma.count);
  Expr run = dma.stride ? importer.indexOf(dma.perStride) : count;
  importer.assume(
      both(atMost(number(0), count),
           dma.stride ? both(less(number(0), run), equal(count % run, number(0))) : boolean(true)),
      FaultKind::Undefined, "has a count that is no number of whole runs");
  // An overlap is undefined, as a race is; but no race shows if each element lies on itself.
  if (!areApart(dma.source.memory, dma.target.memory))
    importer.caveats.liberties.insert("has a DMA whose source and target may be one");
  importer.forEachPoint(
      {dma.stride ? count / run : number(1), run},
      [&](const Point& p) {
        // The stride is for the slower memory, which has the lower number.
        auto at = [&](size_t side) {
          bool isStrided = dma.stride && spaces.at(side) < spaces.at(1 - side);
          Expr start =
              dma.stride ? times(p[0], isStrided ? importer.indexOf(dma.stride) : run) : number(0);
          Point place = firsts.at(side);
          place.back() = plus(place.back(), plus(start, p[1]));
          return carriedOver(place, memories.at(side).sizes);
        };
        importer.store(memories[1], at(1), importer.named(importer.element(memories[0], at(0))));
      },
      areApart(dma.source.memory, dma.target.memory) ? LoopKind::Serial : LoopKind::Parallel);
}

} // namespace

bool importDma(Importer& importer) {
  std::optional<Dma> dma = asDma(importer.op);
  if (!dma) return false;
  // What the tag holds afterwards is not said.
  MemRef tag = importer.memrefOf(dma->tag.memory);
  if (!isOwnAllocation(dma->tag.memory)) importer.unsupported("a tag that others can see");
  importer.store(tag, subscriptsOf(importer, dma->tag),
                 poisonIf(boolean(true), constant(tag.element(), 0)));
  if (!dma->source.memory) {
    bool isExpected = false;
    for (mlir::Operation* op = importer.op->getPrevNode(); op != nullptr && !isExpected;
         op = op->getPrevNode())
      if (std::optional<Dma> start = asDma(op); start && start->source.memory)
        isExpected = waitFor(op) == importer.op;
    if (!isExpected) importer.unsupported("no start just before it");
    return true;
  }
  if (waitFor(importer.op) == nullptr) importer.unsupported("other work before its wait");
  transfer(importer, *dma);
  return true;
}

} // namespace plumb::internal
