// A view moves a memref's pointer, and a subview moves its offset.

#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/pointers.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/MemRef/IR/MemRef.h>

namespace plumb::internal {
namespace {

namespace memref = mlir::memref;
using MemRef = Importer::MemRef;

void assumeAlignment(Importer& importer, memref::AssumeAlignmentOp op) {
  MemRef source = importer.memrefOf(op.getMemref());
  Expr buffer = importer.bufferOf(source);
  if (source.whole == MemRef::Allocation &&
      importer.alignments.at(buffer) >= int64_t{op.getAlignment()})
    return importer.define(source);
  if (source.whole != MemRef::Argument)
    importer.unsupported("anything but an argument, or an allocation that is aligned so well");
  Expr spare = apply(Op::Address, {buffer}) % op.getAlignment();
  source.pointer.isPoison =
      importer.named(either(source.pointer.isPoison, notEqual(spare, constant(u64, 0))));
  importer.define(source);
}

/// The sizes of what a layout that is not strided maps onto. Empty if it gives each element a place
/// of its own, and so cannot be seen.
std::optional<Point> foldedSizes(Importer& importer, mlir::MemRefType type) {
  mlir::AffineMap map = type.getLayout().getAffineMap();
  if (!type.hasStaticShape() || map.getNumSymbols() > 0 ||
      !type.getElementType().isIntOrIndexOrFloat())
    importer.unsupported("a layout that is not strided, and depends on the run or holds vectors");
  std::set<llvm::SmallVector<int64_t, 4>> places;
  std::vector<int64_t> sizes(map.getNumResults());
  for (const std::vector<int64_t>& at : pointsOf(importer, type.getShape()))
    for (auto [size, i] : llvm::zip(sizes, *places.insert(map.compose(at)).first)) {
      if (i < 0) importer.unsupported("a layout that gives a negative place");
      size = std::max(size, i + 1);
    }
  return std::ssize(places) == type.getNumElements() ? std::nullopt : std::optional(pointOf(sizes));
}

template <class Allocation> int alignmentOf(Importer& importer, Allocation op) {
  uint64_t alignment = op.getAlignment().value_or(1);
  if (!std::has_single_bit(alignment) || alignment > largestAlignment)
    importer.unsupported("this alignment");
  return int(alignment);
}

/// For a memref of vectors, with the vectors' axes last.
Point withAxes(Importer& importer, Point sizes, mlir::MemRefType type) {
  llvm::append_range(sizes, vectorSizes(importer, type.getElementType()));
  return sizes;
}

MemRef accessed(Importer& importer, mlir::Value source) {
  if (auto alignment = importer.op->getAttrOfType<mlir::IntegerAttr>("alignment");
      alignment && alignment.getInt() > importer.typeOf(source.getType()).bytes())
    importer.unsupported("an alignment");
  return importer.memrefOf(source);
}

template <class Allocation> void allocate(Importer& importer, Allocation op) {
  int alignment = alignmentOf(importer, op);
  mlir::MemRefType type = op.getType();
  if (type.getMemorySpace()) {
    // On a GPU, it may say that the threads share it.
    if (!importer.launch.empty()) importer.unsupported("a memory space inside a launch");
    bool isOnDevice = false;
    for (mlir::Operation* outer = op; outer != nullptr; outer = outer->getParentOp())
      isOnDevice |= outer->getName().getDialectNamespace() == "gpu";
    if (!isOnDevice && mlir::isa<mlir::IntegerAttr>(type.getMemorySpace()))
      importer.imported.assumptions.insert("memory in a numbered space acts as any other does");
    else
      importer.caveats.promises.insert("allocates in the memory space " +
                                       textOf(type.getMemorySpace()));
  }
  Point sizes = withAxes(importer, importer.mixed(type.getShape(), op.getDynamicSizes()), type);
  if (std::optional<Point> folded = type.isStrided() ? std::nullopt : foldedSizes(importer, type)) {
    MemRef memory =
        importer.allocate(importer.resultType(), *folded, importer.resultName(), alignment);
    importer.layouts[importer.bufferOf(memory)] = {type.getLayout().getAffineMap(), *folded};
    return importer.define(MemRef::contiguous(memory.pointer, sizes));
  }
  if (type.getLayout().isIdentity() || !type.isStrided())
    return importer.define(
        importer.allocate(importer.resultType(), sizes, importer.resultName(), alignment));
  auto [strides, offset] = type.getStridesAndOffset();
  if (strides.size() != sizes.size() || offset < 0 ||
      llvm::any_of(strides, [](int64_t stride) { return stride < 0; }))
    importer.unsupported("a layout that is chosen at run time");
  Expr span = number(offset + 1);
  for (auto [size, stride] : llvm::zip(sizes, strides))
    span = plus(span, times(maximum(plus(size, number(-1)), number(0)), number(stride)));
  importer.define(MemRef{
      importer.allocate(importer.resultType(), {span}, importer.resultName(), alignment).pointer,
      number(offset), sizes, pointOf(strides)});
}

void deallocate(Importer& importer, mlir::Value source) {
  MemRef memref = importer.memrefOf(source);
  // Whatever a clone points at, only its own copy is freed.
  if (mlir::Operation* maker = source.getDefiningOp();
      maker != nullptr && maker->getName().getStringRef() == "bufferization.clone")
    memref.pointer = {{memref.pointer.buffers.back()}};
  while (auto cast = source.getDefiningOp<memref::CastOp>()) source = cast.getSource();
  mlir::Operation* maker = source.getDefiningOp();
  if (maker != nullptr && mlir::isa<mlir::ViewLikeOpInterface, memref::TransposeOp>(maker) &&
      !mlir::isa<memref::AssumeAlignmentOp, memref::MemorySpaceCastOp,
                 memref::ExtractStridedMetadataOp>(maker)) {
    importer.caveats.promises.insert("frees a view, and not the allocation itself");
    if (mlir::isa<memref::SubViewOp>(maker) && !memref.offset.isInt(0))
      importer.assume(equal(memref.offset, number(0)), FaultKind::Lifetime,
                      "frees a view into the middle of an allocation");
  }
  freeMemory(importer, memref);
}

void reallocate(Importer& importer, memref::ReallocOp op) {
  MemRef source = importer.memrefOf(op.getSource());
  Point sizes = importer.mixed(op.getType().getShape(), op->getOperands().drop_front());
  MemRef result =
      importer.allocate(source.element(), sizes, importer.resultName(), alignmentOf(importer, op));
  importer.forEachPoint({minimum(sizes[0], source.sizes[0])}, [&](const Point& at) {
    importer.store(result, at, importer.element(source, at));
  });
  deallocate(importer, op.getSource());
  importer.define(result);
  noteOnHeap(importer, result);
}

void view(Importer& importer, memref::ViewOp op) {
  importer.define(
      MemRef::contiguous(viewAs(importer, importer.memrefOf(op.getSource()).pointer,
                                importer.resultType(), importer.indexOf(op.getByteShift())),
                         importer.mixed(op.getType().getShape(), op.getSizes())));
}

void metadata(Importer& importer, memref::ExtractStridedMetadataOp op) {
  MemRef source = importer.memrefOf(op.getSource());
  importer.define(MemRef::contiguous(source.pointer, {}));
  unsigned result = 1;
  importer.define(source.offset, result++);
  for (const Expr& size : source.sizes) importer.define(size, result++);
  for (const Expr& stride : source.strides) importer.define(stride, result++);
}

void transpose(Importer& importer, memref::TransposeOp op) {
  MemRef source = importer.memrefOf(op.getIn());
  importer.define(MemRef{source.pointer, source.offset,
                         applyMap(importer, op.getPermutation(), source.sizes),
                         applyMap(importer, op.getPermutation(), source.strides)});
}

void global(Importer& importer, memref::GetGlobalOp op) {
  auto declared =
      mlir::dyn_cast_or_null<memref::GlobalOp>(importer.module.lookUp(op, op.getNameAttr()));
  if (!declared || !op.getType().getLayout().isIdentity())
    importer.unsupported("a global that is not defined here, or has a layout");
  if (op.getType().getMemorySpace() && !importer.launch.empty())
    importer.unsupported("a memory space inside a launch");
  importer.define(
      importGlobal(importer, declared, op.getType(), declared.getInitialValue().value_or(nullptr)));
  importer.alignments[importer.bufferOf(importer.memrefOf(op))] = alignmentOf(importer, declared);
}

void update(Importer& importer, mlir::Value source, mlir::ValueRange indices,
            const std::function<Expr(const Expr&)>& change) {
  if (importer.callers.size() > 1 || importer.isInParallel)
    importer.unsupported("iterations that may run together");
  importer.define(importer.element(importer.memrefOf(source), importer.pointOf(indices)));
  importer.store(importer.memrefOf(source), importer.pointOf(indices),
                 change(importer.valueOf(importer.op->getResult(0))));
}

/// The buffer of a tensor is imported as contiguous, though its type may allow any layout.
void noteLookAtOpenLayout(Importer& importer) {
  mlir::Operation* op = importer.op;
  auto cast = mlir::dyn_cast<memref::CastOp>(op);
  auto type = cast ? mlir::dyn_cast<mlir::MemRefType>(cast.getType()) : nullptr;
  bool claimsLayout = false;
  if (type && type.isStrided()) {
    auto [strides, offset] = type.getStridesAndOffset();
    claimsLayout =
        mlir::ShapedType::isStatic(offset) || llvm::any_of(strides, mlir::ShapedType::isStatic);
  }
  if (!claimsLayout && !mlir::isa<memref::ExtractStridedMetadataOp, memref::ReinterpretCastOp>(op))
    return;
  for (const Expr& buffer : importer.memrefOf(op->getOperand(0)).pointer.buffers)
    if (importer.ofTensors.contains(buffer) && importer.ofTensors.at(buffer))
      importer.caveats.freedoms.insert("relies on the layout of a tensor's buffer");
}

} // namespace

void loadElement(Importer& importer, const MemRef& memref, Point at) {
  if (!mlir::isa<mlir::VectorType>(importer.op->getResult(0).getType()))
    return importer.define(importer.element(memref, at));
  at.resize(memref.sizes.size(), number(0));
  loadVector(importer, memref, at);
}

void storeElement(Importer& importer, mlir::Value value, const MemRef& memref, Point at) {
  if (!mlir::isa<mlir::VectorType>(value.getType()))
    return importer.store(memref, at, importer.valueOf(value));
  at.resize(memref.sizes.size(), number(0));
  storeVector(importer, value, memref, at);
}

MemRef chooseMemRef(Importer& importer, const Expr& condition, const MemRef& a, const MemRef& b) {
  if (a.sizes.size() != b.sizes.size()) importer.unsupported("memrefs of two ranks");
  auto choose = [&](const Expr& x, const Expr& y) {
    return x == y ? x : importer.named(select(condition, x, y));
  };
  MemRef result{a.pointer, choose(a.offset, b.offset), {}, {}};
  result.pointer.isPoison = choose(a.pointer.isPoison, b.pointer.isPoison);
  if (a.pointer.buffers != b.pointer.buffers || a.pointer.which != b.pointer.which) {
    result.pointer.which =
        choose(a.pointer.which, plus(b.pointer.which, number(std::ssize(a.pointer.buffers))));
    llvm::append_range(result.pointer.buffers, b.pointer.buffers);
  } else {
    // The choice matters only if it is poison.
    result.pointer.isPoison =
        importer.named(select(condition, a.pointer.isPoison, b.pointer.isPoison));
  }
  for (size_t d = 0; d < a.sizes.size(); ++d) {
    result.sizes.push_back(choose(a.sizes[d], b.sizes[d]));
    result.strides.push_back(choose(a.strides[d], b.strides[d]));
  }
  return result;
}

void importMemRef(Importer& importer) {
  noteLookAtOpenLayout(importer);
  if (importUnrankedQuery(importer) || importHeldMemRefOp(importer) || importDma(importer) ||
      importShapeOp(importer))
    return;
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case([&](memref::AllocOp op) {
        allocate(importer, op);
        noteOnHeap(importer, importer.memrefOf(op));
      })
      .Case([&](memref::AllocaOp op) {
        allocate(importer, op);
        noteOnStack(importer, importer.memrefOf(op));
      })
      .Case([&](memref::DeallocOp op) { deallocate(importer, op.getMemref()); })
      .Case([&](memref::ReallocOp op) { reallocate(importer, op); })
      .Case([&](memref::AssumeAlignmentOp op) { assumeAlignment(importer, op); })
      .Case([&](memref::LoadOp op) {
        loadElement(importer, accessed(importer, op.getMemref()),
                    importer.pointOf(op.getIndices()));
      })
      .Case([&](memref::StoreOp op) {
        storeElement(importer, op.getValue(), accessed(importer, op.getMemref()),
                     importer.pointOf(op.getIndices()));
      })
      .Case([&](memref::CopyOp op) {
        importer.copy(importer.memrefOf(op.getSource()), importer.memrefOf(op.getTarget()));
      })
      .Case([&](memref::ViewOp op) { view(importer, op); })
      .Case([&](memref::SubViewOp op) {
        importer.define(sliceOf(importer, importer.memrefOf(op.getSource()), op.getDroppedDims()));
      })
      .Case([&](memref::ReinterpretCastOp op) {
        importer.define(MemRef{importer.memrefOf(op.getSource()).pointer,
                               importer.mixed(op.getStaticOffsets(), op.getOffsets())[0],
                               importer.mixed(op.getStaticSizes(), op.getSizes()),
                               importer.mixed(op.getStaticStrides(), op.getStrides())});
      })
      .Case([&](memref::TransposeOp op) { transpose(importer, op); })
      .Case([&](memref::GetGlobalOp op) { global(importer, op); })
      .Case([&](memref::AtomicRMWOp op) {
        update(importer, op.getMemref(), op.getIndices(), [&](const Expr& old) {
          return combine(importer, stringifyEnum(op.getKind()), old,
                         importer.valueOf(op.getValue()));
        });
      })
      .Case([&](memref::GenericAtomicRMWOp op) {
        // Its documentation gives the new value, and its lowering the old one.
        if (!op->use_empty()) importer.unsupported("a result that is used");
        update(importer, op.getMemref(), op.getIndices(), [&](const Expr& old) {
          return std::get<Expr>(
              importer.importBlock(op.getRegion().front(), std::vector<Importer::Meaning>{old})[0]);
        });
      })
      .Case(
          [&](memref::MemorySpaceCastOp op) { importer.define(importer.memrefOf(op.getSource())); })
      .Case([&](memref::AllocaScopeOp op) {
        importer.bind(op.getResults(), importer.inAllocationScope([&] {
          return importer.importBlock(op.getBodyRegion().front());
        }));
      })
      .Case([&](memref::PrefetchOp) {})
      .Case([&](memref::ExtractStridedMetadataOp op) { metadata(importer, op); })
      .Case([&](memref::ExtractAlignedPointerAsIndexOp op) {
        importer.define(takeAddress(importer, importer.memrefOf(op.getSource()).pointer));
      })
      .Default([&](mlir::Operation*) { importer.unsupported(); });
}

} // namespace plumb::internal
