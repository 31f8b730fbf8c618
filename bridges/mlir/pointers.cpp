#include "bridges/mlir/pointers.h"

#include "bridges/mlir/vector.h"
#include "ir/limits.h"

#include <mlir/Dialect/LLVMIR/LLVMTypes.h>
#include <mlir/IR/TypeUtilities.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>

#include <numeric>

namespace plumb::internal {
namespace {

using Address = Importer::Address;
using MemRef = Importer::MemRef;

Expr orElse(const Expr& a, const Expr& b) { return a.isInt(0) ? b : b.isInt(0) ? a : either(a, b); }

Expr isNegative(const Expr& e) {
  return e.is(Op::Const) ? boolean(e.asInt() < 0) : less(e, number(0));
}

Expr isNotZero(const Expr& e) {
  return e.is(Op::Const) ? boolean(!e.isInt(0)) : notEqual(e, number(0));
}

/// How many elements of this size the address is into its buffer; null if it may be between two.
Expr indexOf(const Address& address, int64_t bytes) {
  if (std::optional<int64_t> count = address.count.asInt();
      count && Wide{*count} * address.unit % bytes == 0 &&
      i64.holds(Wide{*count} * address.unit / bytes))
    return number(int64_t(Wide{*count} * address.unit / bytes));
  return address.unit % bytes == 0 ? times(address.count, number(address.unit / bytes)) : Expr();
}

void checkPointsAtMemory(const Importer& importer, const Address& address) {
  if (address.slot) importer.unsupported("this use of the memory of a struct");
  if (address.pointer.buffers.empty())
    importer.unsupported("a pointer that is null, poison or made from an integer");
}

Expr bytesIn(Importer& importer, const Expr& buffer) {
  Point sizes;
  if (const Parameter* parameter = importer.function.parameter(buffer))
    for (const Parameter::Dimension& d : parameter->dimensions)
      sizes.push_back(cast(i64, d.extent));
  else if (importer.extents.contains(buffer))
    sizes = importer.extents.at(buffer);
  else
    importer.unsupported("this use of an 'inbounds' pointer into a view");
  return std::accumulate(sizes.begin(), sizes.end(), number(buffer.type().bytes()), times);
}

} // namespace

Address pointerIn(const Importer& importer, mlir::Value value) {
  const auto* address = std::get_if<Address>(&importer.meaningOf(value));
  if (address == nullptr) importer.unsupported("an operand that is not one pointer");
  return *address;
}

Type scalarTypeIn(const Importer& importer, mlir::Type type) {
  while (auto array = mlir::dyn_cast<mlir::LLVM::LLVMArrayType>(type))
    type = array.getElementType();
  if (!isAggregate(type)) return importer.typeOf(type);
  llvm::SmallVector<mlir::Type> leaves = leafTypes(importer, type);
  return !leaves.empty() && llvm::all_equal(leaves) ? importer.typeOf(leaves[0]) : u8;
}

llvm::SmallVector<int64_t> fieldOffsets(const Importer& importer, mlir::Type type) {
  auto record = mlir::dyn_cast<mlir::LLVM::LLVMStructType>(type);
  mlir::DataLayout layout = mlir::DataLayout::closest(importer.op);
  llvm::SmallVector<int64_t> offsets;
  uint64_t next = 0;
  for (mlir::Type field : fieldTypes(importer, type)) {
    if (record && !record.isPacked()) next = llvm::alignTo(next, layout.getTypeABIAlignment(field));
    offsets.push_back(int64_t(next));
    next += strideOf(importer, field);
  }
  return offsets;
}

int64_t strideOf(const Importer& importer, mlir::Type type) {
  if (auto array = mlir::dyn_cast<mlir::LLVM::LLVMArrayType>(type)) {
    Wide bytes = Wide{array.getNumElements()} * strideOf(importer, array.getElementType());
    if (bytes > limits::bufferBytes) importer.unsupported("so long an array");
    return int64_t(bytes);
  }
  if (mlir::isa<mlir::LLVM::LLVMStructType>(type) && !fieldTypes(importer, type).empty()) {
    // A target without a data layout of its own aligns more strictly than MLIR's default does.
    importer.imported.assumptions.insert("a struct is laid out as its module's data layout says");
    auto size = uint64_t(fieldOffsets(importer, type).back() +
                         strideOf(importer, fieldTypes(importer, type).back()));
    return int64_t(
        llvm::alignTo(size, mlir::DataLayout::closest(importer.op).getTypeABIAlignment(type)));
  }
  Type element = importer.typeOf(type);
  auto vector = mlir::dyn_cast<mlir::VectorType>(type);
  if (!vector) return element.bytes();
  if (vector.isScalable()) importer.unsupported("the size of a scalable vector");
  if (isPackedInVectors(element)) importer.unsupported("lanes that are packed in memory");
  return int64_t(llvm::PowerOf2Ceil(vector.getNumElements() * element.bytes()));
}

Type guessElementType(const Importer& importer, mlir::Value pointer) {
  llvm::SmallVector<mlir::Value> open{pointer};
  while (!open.empty())
    for (mlir::OpOperand& use : open.pop_back_val().getUses()) {
      mlir::Operation* user = use.getOwner();
      llvm::StringRef name = user->getName().getStringRef();
      if (name == "llvm.getelementptr") open.push_back(user->getResult(0));
      if (name != "llvm.load" && name != "llvm.store") continue;
      mlir::Type type = mlir::getElementTypeOrSelf(
          name == "llvm.load" ? mlir::Value(user->getResult(0)) : user->getOperand(0));
      if (type.isIntOrFloat()) return importer.typeOf(type);
    }
  return u8;
}

Address advanced(Importer& importer, Address base, Expr index, int64_t stride, bool inBounds,
                 bool goesForward) {

  if (index.isInt(0)) return base;
  if (stride == 0) importer.unsupported("elements of no size");
  if (inBounds || base.slot) checkPointsAtMemory(importer, base);
  if (inBounds && !base.mayBeAccessed) importer.unsupported("a pointer into padding");
  if (!index.is(Op::Const) && llvm::any_of(base.pointer.buffers, [&](const Expr& buffer) {
        return buffer.type().bytes() != stride;
      })) {
    // It is about to be scaled, which must not overflow.
    Expr most = number(limits::bufferBytes / stride);
    Expr isModest = both(atMost(number(0) - most, index), atMost(index, most));
    base.isPoison = orElse(base.isPoison, negation(isModest));
    index = select(isModest, index, number(0));
  }
  if (goesForward) {
    // An access there will show that neither pointer is past the end.
    Expr startsOutside = isNegative(base.count);
    if (!startsOutside.isInt(0)) startsOutside = both(isNotZero(index), startsOutside);
    base.isPoison = orElse(base.isPoison, orElse(isNegative(index), startsOutside));
  } else {
    if (inBounds) base.claimsBounds = orElse(base.claimsBounds, isNotZero(index));
    base = settled(importer, base);
  }
  if (inBounds) base.claimsBounds = orElse(base.claimsBounds, isNotZero(index));
  int64_t unit = base.count.isInt(0) ? stride : std::gcd(base.unit, stride);
  Expr earlier = base.count.isInt(0) ? number(0) : times(base.count, number(base.unit / unit));
  auto isHuge = [&](const Expr& e, int64_t size) {
    return e.asInt() && std::abs(double(*e.asInt()) * double(size)) > double(limits::bufferBytes);
  };
  if (isHuge(index, stride) || isHuge(base.count, base.unit))
    importer.unsupported("an offset that no buffer has");
  base.count = plus(earlier, times(index, number(stride / unit)));
  base.unit = unit;
  return base;
}

Address settled(Importer& importer, Address address) {
  Expr claims = std::exchange(address.claimsBounds, boolean(false));
  if (claims.isInt(0) || address.count.isInt(0)) return address;
  Expr bytes = times(address.count, number(address.unit));
  Expr inside = both(atMost(number(0), bytes),
                     atMost(bytes, bytesIn(importer, importer.bufferOf({address.pointer}))));
  // An argument may be part of something larger, so it cannot be said to be poison.
  importer.assume(claims.isInt(1) ? inside : select(claims, inside, boolean(true)),
                  FaultKind::Unsupported, "has an 'inbounds' pointer that leaves its buffer");
  return address;
}

MemRef elementsAt(Importer& importer, const Address& address, Type element, const Point& sizes) {
  checkPointsAtMemory(importer, address);
  if (!address.mayBeAccessed) importer.unsupported("a pointer into padding");
  MemRef memref = MemRef::contiguous(address.pointer, sizes);
  memref.offset = indexOf(address, element.bytes());
  if (!memref.offset || llvm::any_of(address.pointer.buffers, [&](const Expr& buffer) {
        return buffer.type() != element;
      })) {
    memref.pointer = viewAs(importer, address.pointer, element,
                            memref.offset ? number(0) : times(address.count, number(address.unit)));
    if (!memref.offset) memref.offset = number(0);
  }
  if (!address.isPoison.isInt(0)) memref.offset = poisonIf(address.isPoison, memref.offset);
  return memref;
}

MemRef positionOf(Importer& importer, const Address& address) {
  checkPointsAtMemory(importer, address);
  settled(importer, address);
  if (!address.isPoison.isInt(0))
    importer.assume(negation(address.isPoison), FaultKind::Unsupported,
                    "passes on a pointer that is poison");
  Expr index = indexOf(address, address.pointer.buffers[0].type().bytes());
  if (!index) importer.unsupported("a pointer that may lie between two elements");
  return {address.pointer, index, {}, {}};
}

Address addressOf(Importer& importer, const MemRef& position, Address like) {
  if (llvm::any_of(position.pointer.buffers,
                   [&](const Expr& buffer) { return buffer.type() != position.element(); }))
    importer.unsupported("a pointer that may point at elements of two types");
  like.pointer = position.pointer;
  like.count = position.offset;
  like.unit = position.element().bytes();
  return like;
}

} // namespace plumb::internal
