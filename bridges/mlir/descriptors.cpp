// A memref's descriptor is the pointer that is freed, the pointer that is accessed, the offset, the
// sizes and the strides.

#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/pointers.h"
#include "bridges/mlir/small_floats.h"

#include <mlir/Dialect/LLVMIR/LLVMTypes.h>

namespace plumb::internal {
namespace {

using Address = Importer::Address;
using Aggregate = Importer::Aggregate;
using Meaning = Importer::Meaning;
using MemRef = Importer::MemRef;

constexpr size_t pointers = 2;

bool pointsInto(mlir::Type type, mlir::MemRefType memref) {
  auto pointer = mlir::dyn_cast<mlir::LLVM::LLVMPointerType>(type);
  mlir::Attribute space = memref.getMemorySpace();
  if (!pointer) return false;
  if (!space || mlir::isa<mlir::IntegerAttr>(space))
    return pointer.getAddressSpace() == memref.getMemorySpaceAsInt();
  // These are NVVM's numbers.
  return textOf(space) == (pointer.getAddressSpace() == 3   ? "#gpu.address_space<workgroup>"
                           : pointer.getAddressSpace() == 1 ? "#gpu.address_space<global>"
                           : pointer.getAddressSpace() == 0 ? "#gpu.address_space<private>"
                                                            : "");
}

bool areDescriptorLeaves(const Importer& importer, llvm::ArrayRef<mlir::Type> leaves,
                         mlir::MemRefType memref) {
  return leaves.size() == pointers + 1 + 2 * size_t(memref.getRank()) &&
         pointsInto(leaves[0], memref) && pointsInto(leaves[1], memref) &&
         llvm::all_of(leaves.drop_front(pointers),
                      [&](mlir::Type type) { return type.isInteger(importer.indexBits); });
}

/// Whether a pointer alone can stand for it.
bool isBare(mlir::MemRefType type) {
  return type.hasStaticShape() && type.getLayout().isIdentity();
}

Aggregate descriptorOf(Importer& importer, const MemRef& memref) {
  Address data = addressOf(importer, {memref.pointer, number(0), {}, {}}, {});
  Address allocated = data;
  allocated.mayBeAccessed = false;
  allocated.mayBeFreed = true;
  Aggregate descriptor{{allocated, data}};
  Type index{Type::UInt, uint8_t(importer.indexBits)};
  for (const Point& parts : {Point{memref.offset}, memref.sizes, memref.strides})
    for (const Expr& part : parts)
      descriptor.leaves.emplace_back(index == u64 ? part : cast(index, part));
  return descriptor;
}

MemRef memrefAt(Importer& importer, const Address& data, mlir::MemRefType type) {
  MemRef memref = elementsAt(importer, settled(importer, data), importer.typeOf(type), {});
  // The offset can be asked for, so the pointer must not be added to it.
  if (!memref.offset.isInt(0))
    memref.pointer = viewAs(importer, memref.pointer, memref.element(),
                            times(memref.offset, number(memref.element().bytes())));
  return {memref.pointer, number(0), {}, {}};
}

MemRef memrefOf(Importer& importer, const Aggregate& descriptor, mlir::MemRefType type) {
  const auto& data = std::get<Address>(descriptor.leaves[1]);
  MemRef memref = memrefAt(importer, data, type);
  if (!belongTogether(importer, std::get<Address>(descriptor.leaves[0]), data))
    importer.unsupported("a descriptor whose two pointers do not belong together");
  size_t next = pointers;
  auto integer = [&] { return cast(i64, asSigned(std::get<Expr>(descriptor.leaves[next++]))); };
  memref.offset = integer();
  for (Point* part : {&memref.sizes, &memref.strides})
    for (int64_t d = 0; d < type.getRank(); ++d) part->push_back(integer());
  importer.assumeType(memref, type);
  // What the type says has just been checked, and is the better form for a proof.
  auto [strides, offset] = type.getStridesAndOffset();
  if (mlir::ShapedType::isStatic(offset)) memref.offset = number(offset);
  for (auto [size, known] : llvm::zip(memref.sizes, type.getShape()))
    if (mlir::ShapedType::isStatic(known)) size = number(known);
  if (auto own = importer.extents.find(memref.pointer.buffers[0]);
      own != importer.extents.end() && memref.pointer.buffers.size() == 1 &&
      type.getLayout().isIdentity() && own->second == memref.sizes) {
    MemRef whole = MemRef::contiguous(memref.pointer, memref.sizes, MemRef::Allocation);
    if (whole.strides == memref.strides) return whole;
  }
  // The type's own check has only the strides that are constant.
  if (type.getLayout().isIdentity())
    for (size_t d = 0; d + 1 < memref.sizes.size(); ++d)
      if (mlir::ShapedType::isDynamic(strides[d]))
        importer.assume(equal(cast(u64, memref.strides[d]),
                              cast(u64, memref.strides[d + 1]) * cast(u64, memref.sizes[d + 1])),
                        FaultKind::Unsupported, "has a descriptor whose rows are not contiguous");
  return memref;
}

/// Of a vector, or of the arrays that a vector of several axes becomes. Empty for any other type.
llvm::SmallVector<int64_t> vectorShapeOf(mlir::Type type) {
  llvm::SmallVector<int64_t> shape;
  for (; auto array = mlir::dyn_cast<mlir::LLVM::LLVMArrayType>(type);
       type = array.getElementType())
    shape.push_back(int64_t(array.getNumElements()));
  auto vector = mlir::dyn_cast<mlir::VectorType>(type);
  if (!vector) return {};
  llvm::append_range(shape, vector.getShape());
  return shape.empty() ? llvm::SmallVector<int64_t>{1} : shape;
}

/// The innermost vector of a type that `vectorShapeOf` takes.
mlir::VectorType rowOf(mlir::Type type) {
  while (auto array = mlir::dyn_cast<mlir::LLVM::LLVMArrayType>(type))
    type = array.getElementType();
  return mlir::cast<mlir::VectorType>(type);
}

/// Between a long vector and the arrays of its rows.
Meaning regroupedLong(Importer& importer, const Meaning& value, mlir::Type from, mlir::Type to) {
  auto whole = mlir::dyn_cast<mlir::VectorType>(isAggregate(to) ? from : to);
  mlir::VectorType row = rowOf(isAggregate(to) ? to : from);
  if (!whole || !isLong(row) || row.getRank() != 1 ||
      whole.getNumScalableDims() != row.getNumScalableDims() ||
      whole.getScalableDims().back() != row.isScalable())
    importer.unsupported(concat(textOf(from), " as ", textOf(to)));
  if (isAggregate(from) == isAggregate(to)) return value;
  std::vector<std::vector<int64_t>> rows = pointsOf(importer, whole.getShape().drop_back());
  if (auto next = rows.begin(); isAggregate(to))
    return aggregateOf(importer, to, [&](mlir::Type) {
      const auto& vector = std::get<Importer::LongVector>(value);
      return byFormula(
          importer, row,
          [&importer, vector, first = pointOf(*next++)](const Point& lane) {
            Point at = first;
            at.push_back(lane[0]);
            return laneOf(importer, vector, at);
          },
          vector);
    });
  std::vector<Importer::LongVector> parts;
  for (const auto& leaf : std::get<Aggregate>(value).leaves)
    parts.push_back(std::get<Importer::LongVector>(leaf));
  return byFormula(
      importer, to,
      [&importer, parts, rows](const Point& at) {
        Expr lane;
        for (auto [part, place] : llvm::zip(parts, rows)) {
          Expr isThere = boolean(true);
          for (auto [i, k] : llvm::zip(at, place)) isThere = both(isThere, equal(i, number(k)));
          lane =
              lane ? select(isThere, laneOf(importer, part, at), lane) : laneOf(importer, part, at);
        }
        return lane;
      },
      parts);
}

Meaning regrouped(Importer& importer, const Meaning& value, mlir::Type to) {
  const auto* aggregate = std::get_if<Aggregate>(&value);
  Importer::Lanes lanes =
      aggregate != nullptr ? scalarsOf(importer, *aggregate) : std::get<Importer::Lanes>(value);
  if (!isAggregate(to)) return lanes;
  auto next = lanes.begin();
  return aggregateOf(importer, to, [&](mlir::Type row) {
    auto first = std::exchange(next, next + mlir::cast<mlir::VectorType>(row).getNumElements());
    return Importer::Lanes(first, next);
  });
}

} // namespace

bool belongTogether(Importer& importer, const Address& allocated, const Address& data) {
  auto baseOf = [&](const Expr& buffer) { return importer.baseOf(buffer).first; };
  if (llvm::all_of(data.pointer.buffers, [&](const Expr& buffer) {
        return importer.readOnly.contains(baseOf(buffer)) ||
               importer.onStack.contains(baseOf(buffer)) || globalTag(baseOf(buffer));
      }))
    return true;
  if (!allocated.mayBeFreed || !allocated.isPoison.isInt(0) ||
      !std::ranges::equal(allocated.pointer.buffers, data.pointer.buffers, {}, baseOf, baseOf))
    return false;
  for (const auto& [is, should] : {std::pair(allocated.pointer.which, data.pointer.which),
                                   std::pair(allocated.count, number(0))})
    if (is != should)
      importer.assume(equal(is, should), FaultKind::Unsupported,
                      "has a descriptor whose two pointers do not belong together");
  return true;
}

void refusePacked(Importer& importer, mlir::Type type) {
  type.walk([&](mlir::LLVM::LLVMStructType record) {
    if (record.isPacked()) importer.unsupported("a packed struct");
  });
}

Meaning converted(Importer& importer, const Meaning& value, mlir::Type from, mlir::Type to) {
  if (from == to) return value;
  refusePacked(importer, from);
  refusePacked(importer, to);
  auto isPlain = [](mlir::MemRefType type) {
    return type && type.isStrided() && type.getElementType().isIntOrIndexOrFloat();
  };
  if (auto memref = mlir::dyn_cast<mlir::MemRefType>(from); isPlain(memref)) {
    Aggregate descriptor = descriptorOf(importer, std::get<MemRef>(value));
    if (pointsInto(to, memref) && isBare(memref)) {
      // A caller that passes only this pointer has no other to free.
      Address bare = std::get<Address>(descriptor.leaves[1]);
      bare.mayBeFreed = std::get<MemRef>(value).whole == MemRef::Argument;
      return bare;
    }
    if (areDescriptorLeaves(importer, leafTypes(importer, to), memref)) return descriptor;
  }
  if (auto memref = mlir::dyn_cast<mlir::MemRefType>(to); isPlain(memref)) {
    if (pointsInto(from, memref) && isBare(memref))
      return MemRef::contiguous(memrefAt(importer, std::get<Address>(value), memref).pointer,
                                pointOf(memref.getShape()));
    if (areDescriptorLeaves(importer, leafTypes(importer, from), memref))
      return memrefOf(importer, std::get<Aggregate>(value), memref);
  }
  if (auto memref = mlir::dyn_cast<mlir::UnrankedMemRefType>(from);
      memref && isUnrankedDescriptor(importer, to))
    return std::holds_alternative<Aggregate>(value)
               ? value
               : unrankedHeaderOf(importer, std::get<MemRef>(value), memref);
  if (auto memref = mlir::dyn_cast<mlir::UnrankedMemRefType>(to);
      memref && isUnrankedDescriptor(importer, from))
    return unrankedMemRefOf(importer, std::get<Aggregate>(value), memref);
  if (!vectorShapeOf(from).empty() && vectorShapeOf(from) == vectorShapeOf(to) &&
      scalarTypeIn(importer, from) == scalarTypeIn(importer, to))
    return isLong(rowOf(from)) || isLong(rowOf(to)) ? regroupedLong(importer, value, from, to)
                                                    : regrouped(importer, value, to);
  if (isAggregate(from) && isAggregate(to) && leafTypes(importer, from) == leafTypes(importer, to))
    return value;
  auto was = mlir::dyn_cast<mlir::RankedTensorType>(from);
  auto is = mlir::dyn_cast<mlir::RankedTensorType>(to);
  // All that is left to change is whether integers have a sign, are indices, or hold small floats.
  auto isBits = [](mlir::Type type) { return type.isIntOrIndex() || isSmallFloat(type); };
  if (((was && is && was.getShape() == is.getShape()) || (isBits(from) && isBits(to))) &&
      importer.typeOf(from) == importer.typeOf(to))
    return value;
  importer.unsupported(concat(textOf(from), " as ", textOf(to)));
}

} // namespace plumb::internal
