// The Importer's allocations and accesses.

#include "bridges/mlir/importer.h"

#include "bridges/mlir/liveness.h"
#include "ir/limits.h"

#include <llvm/Support/SaveAndRestore.h>

#include <numeric>

namespace plumb::internal {

using MemRef = Importer::MemRef;

void Importer::staleCopy() const {
  throw StaleCopy(concat(module.placeOf(op).str(), ": ", op->getName().getStringRef().str(),
                         " uses memory that was changed or freed while a clone or a tensor may "
                         "share it, which is not supported"));
}

Expr overlapsItself(const MemRef& memref) {
  auto size = [](const Expr& stride) {
    return stride.is(Op::Const) ? number(std::abs(*stride.asInt()))
                                : maximum(stride, number(0) - stride);
  };
  Expr overlaps = boolean(false);
  Expr isEmpty = boolean(false);
  for (size_t d = 0; d < memref.sizes.size(); ++d) {
    // Each stride must step over all that the smaller ones reach.
    Expr reach = number(0);
    for (size_t e = 0; e < memref.sizes.size(); ++e)
      if (e != d)
        reach =
            plus(reach, select(atMost(size(memref.strides[e]), size(memref.strides[d])),
                               times(size(memref.strides[e]), plus(memref.sizes[e], number(-1))),
                               number(0)));
    overlaps = either(
        overlaps, both(less(number(1), memref.sizes[d]), atMost(size(memref.strides[d]), reach)));
    isEmpty = either(isEmpty, equal(memref.sizes[d], number(0)));
  }
  return both(overlaps, negation(isEmpty));
}

MemRef MemRef::contiguous(Pointer pointer, Point sizes, Extent whole) {
  Point strides(sizes.size(), number(1));
  for (size_t d = sizes.size(); d-- > 1;) strides[d - 1] = times(strides[d], sizes[d]);
  return {std::move(pointer), number(0), std::move(sizes), strides, whole};
}

MemRef Importer::allocate(Type element, const Point& sizes, const std::string& name,
                          int alignment) {
  if (sizes.size() > limits::rank) unsupported(concat("more than ", limits::rank, " dimensions"));
  for (const Expr& size : sizes)
    if (!size.is(Op::Const))
      assume(atMost(number(0), size), FaultKind::Undefined, "has a negative size");
  Expr buffer = Expr::buffer(name, element);
  alignments[buffer] = std::max(alignment, element.bytes());
  extents[buffer] = sizes;
  sharing.create(buffer);
  holders[buffer].owner = op->getBlock();
  body.emplace_back(Allocate{buffer, sizes, alignments[buffer]});
  return MemRef::contiguous({{buffer}}, sizes, MemRef::Allocation);
}

Expr Importer::bufferOf(const MemRef& memref) const {
  if (memref.pointer.buffers.size() > 1) unsupported("a memref that is chosen at run time");
  return memref.pointer.buffers[0];
}

std::vector<Expr> Importer::placesOf(const MemRef& memref, const Point& at, const Expr& mask) {
  if (at.size() != memref.sizes.size()) unsupported("a memref of another rank than its type says");
  if (!memref.pointer.isPoison.isInt(0))
    assume(negation(both(mask, memref.pointer.isPoison)), FaultKind::Alignment,
           "uses a memref that is less aligned than was assumed");
  assumeLive(*this, memref, mask);
  if (memref.whole == MemRef::Argument)
    return {read(bufferOf(memref), Point(at.rbegin(), at.rend()), mask)};
  if (auto layout = layouts.find(memref.pointer.buffers[0]);
      layout != layouts.end() && memref.whole == MemRef::Part) {
    for (size_t d = 0; d < at.size(); ++d)
      assume(isWithin(at[d], memref.sizes[d]), FaultKind::Bounds, "is out of bounds");
    auto [map, sizes] = layout->second;
    return placesOf(MemRef::contiguous(memref.pointer, sizes, MemRef::Allocation),
                    applyMap(*this, map, at), mask);
  }
  Expr index = memref.offset;
  Expr inside = boolean(true);
  for (size_t d = 0; d < at.size(); ++d) {
    // An allocation's own bounds see to its outermost dimension.
    if (d > 0 || memref.whole == MemRef::Part)
      inside = both(inside, isWithin(at[d], memref.sizes[d]));
    // In this form, a proof can take the coordinates back out.
    bool isNested = d > 0 && memref.whole == MemRef::Allocation && !memref.strides[0].is(Op::Const);
    index = isNested ? (d == 1 ? at[0] : index) * memref.sizes[d] + at[d]
                     : plus(index, times(at[d], memref.strides[d]));
  }
  assume(mask.isInt(1) || inside.isInt(1) ? inside : select(mask, inside, boolean(true)),
         FaultKind::Bounds, "is out of bounds");
  std::vector<Expr> places;
  for (const Expr& buffer : memref.pointer.buffers)
    // Nothing says how well a view's bytes are aligned.
    places.push_back(load(buffer.type(), buffer, index,
                          both(mask, memref.pointer.isAt(places.size())),
                          viewed.contains(buffer) ? 1 : 0));
  return places;
}

Expr Importer::element(const MemRef& memref, const Point& at, const Expr& mask) {
  noteRead(memref);
  std::vector<Expr> places = placesOf(memref, at, mask);
  Expr value = places[0];
  for (size_t i = 1; i < places.size(); ++i)
    value = select(memref.pointer.isAt(i), places[i], value);
  return value;
}

void Importer::store(const MemRef& memref, const Point& at, const Expr& value, const Expr& mask) {
  for (auto [i, buffer] : llvm::enumerate(memref.pointer.buffers))
    if (readOnly.contains(baseOf(buffer).first))
      assume(negation(both(mask, memref.pointer.isAt(i))), FaultKind::Undefined,
             "writes to constant memory");
  noteWrite(memref);
  for (const Expr& target : placesOf(memref, at, mask))
    body.emplace_back(Store{target, cast(target.type(), value)});
}

void Importer::copy(const MemRef& from, const MemRef& to) {
  assumeSameSizes(from.sizes, to.sizes);
  ExprSet sources;
  for (const Expr& buffer : from.pointer.buffers) sources.insert(baseOf(buffer).first);
  auto isWritable = [&](const Expr& buffer) {
    const Parameter* parameter = function.parameter(baseOf(buffer).first);
    return parameter != nullptr && parameter->isWritten();
  };
  bool mayOverlap = mayPointInto(to, sources) || (llvm::any_of(from.pointer.buffers, isWritable) &&
                                                  llvm::any_of(to.pointer.buffers, isWritable));
  // Nothing fixes the order, so an overlap is a race.
  forEachPoint(
      from.sizes, [&](const Point& at) { store(to, at, named(element(from, at))); },
      mayOverlap ? LoopKind::Parallel : LoopKind::Serial);
}

bool Importer::mayPointInto(const MemRef& memref, const ExprSet& bases) const {
  return llvm::any_of(memref.pointer.buffers,
                      [&](const Expr& buffer) { return bases.contains(baseOf(buffer).first); });
}

void Importer::noteRead(const MemRef& memref) {
  for (const Expr& buffer : memref.pointer.buffers)
    if (!sharing.read(baseOf(buffer).first)) staleCopy();
}

void Importer::noteWrite(const MemRef& memref) {
  if (mayPointInto(memref, borrowed)) unsupported("a write to the buffer of a tensor");
  for (const Expr& buffer : memref.pointer.buffers)
    if (Expr base = baseOf(buffer).first;
        !sharing.write(base) || (globalTag(base) && !sharing.write(outside)))
      staleCopy();
}

void Importer::handOver(const MemRef& memref) {
  if (!memref.pointer.isPoison.isInt(0))
    assume(negation(memref.pointer.isPoison), FaultKind::Alignment,
           "passes on a memref that is less aligned than was assumed");
}

Expr Importer::noteAlignment(const MemRef& memref, const std::string& place) {
  Expr chosen;
  for (auto [i, buffer] : llvm::enumerate(memref.pointer.buffers)) {
    auto [base, shift] = baseOf(buffer);
    int alignment = alignments.contains(base) ? alignments.at(base) : 1;
    alignment = std::max(int(std::gcd<int64_t>(alignment, shift.asInt().value_or(1))),
                         memref.element().bytes());
    int& least = caveats.alignments.try_emplace(place, alignment).first->second;
    least = std::min(least, alignment);
    chosen = chosen ? select(memref.pointer.isAt(i), number(alignment), chosen) : number(alignment);
  }
  return chosen;
}

void Importer::release(const Expr& buffer) {
  if (llvm::none_of(body, [&](const Stmt& stmt) {
        return stmt.as<Allocate>() != nullptr && stmt.as<Allocate>()->buffer == buffer;
      }))
    unsupported("memory that its own block did not allocate");
  if (!sharing.free(buffer)) staleCopy();
  caveats.freed += int(onHeap.erase(buffer));
  body.emplace_back(Free{buffer});
}

std::vector<Importer::Meaning>
Importer::inAllocationScope(const std::function<std::vector<Meaning>()>& build) {
  ExprSet accountedFor = onStack;
  llvm::SaveAndRestore pilesUp(stackPilesUp, false);
  std::vector<Meaning> results = build();
  for (const Meaning& result : results)
    if (const auto* memref = std::get_if<MemRef>(&result))
      for (const Expr& buffer : memref->pointer.buffers)
        if (Expr base = baseOf(buffer).first;
            onStack.contains(base) && accountedFor.insert(base).second)
          release(base);
  return results;
}

MemRef Importer::generate(Type element, const Point& sizes,
                          const std::function<Expr(const Point&)>& value) {
  MemRef result = allocate(element, sizes, resultName());
  forEachPoint(sizes, [&](const Point& at) { store(result, at, value(at)); });
  return result;
}

MemRef Importer::copyOf(const MemRef& source) {
  return generate(source.element(), source.sizes,
                  [&](const Point& at) { return named(element(source, at)); });
}

MemRef Importer::writable(mlir::OpOperand& tensor) {
  MemRef memref = memrefOf(tensor.get());
  if (memref.whole != MemRef::Allocation || sharing.isCopy(bufferOf(memref))) return copyOf(memref);
  const auto& [owner, values] = holders[bufferOf(memref)];
  // Between the op and the owner there may only be branches, which run it at most once.
  std::vector<mlir::Operation*> around{op};
  for (; around.back()->getBlock() != owner; around.push_back(around.back()->getParentOp()))
    if (!llvm::is_contained({"scf.if", "scf.index_switch", "affine.if"},
                            around.back()->getParentOp()->getName().getStringRef()))
      return copyOf(memref);
  auto isOver = [&](mlir::OpOperand& use) {
    for (mlir::Operation* outer : around)
      if (mlir::Operation* user = outer->getBlock()->findAncestorOpInBlock(*use.getOwner()))
        // A use in the same branch that was not found further in is in another arm.
        return user == outer ? outer != op || &use == &tensor : user->isBeforeInBlock(outer);
    return false;
  };
  bool isLastUse = llvm::all_of(values, [&](mlir::Value value) {
    return mlir::isa<mlir::TensorType>(value.getType()) && llvm::all_of(value.getUses(), isOver);
  });
  if (!isLastUse) return copyOf(memref);
  noteRead(memref);
  return memref;
}

void Importer::assumeSameSizes(const Point& a, const Point& b) {
  for (size_t d = 0; d < a.size(); ++d)
    if (a[d] != b[d])
      assume(equal(a[d], b[d]), FaultKind::Undefined, "has operands whose sizes differ");
}

void Importer::assumeType(const MemRef& memref, mlir::Type type) {
  auto shaped = mlir::cast<mlir::ShapedType>(type);
  auto strided = mlir::dyn_cast<mlir::MemRefType>(type);
  if (!shaped.hasRank()) return;
  if (shaped.getRank() != std::ssize(memref.sizes) || (strided && !strided.isStrided()))
    unsupported("a result that has another rank, or is not strided");
  auto expect = [&](const Expr& actual, int64_t declared) {
    if (!mlir::ShapedType::isDynamic(declared) && !actual.isInt(declared))
      assume(equal(actual, number(declared)), FaultKind::Undefined, "claims a wrong shape");
  };
  for (size_t d = 0; d < memref.sizes.size(); ++d) expect(memref.sizes[d], shaped.getShape()[d]);
  if (!strided) return;
  auto [strides, offset] = strided.getStridesAndOffset();
  expect(memref.offset, offset);
  for (size_t d = 0; d < strides.size(); ++d)
    if (!memref.sizes[d].isInt(1)) expect(memref.strides[d], strides[d]);
}

Expr Importer::uninitialised(Type type) { return element(allocate(type, {}, resultName()), {}); }

} // namespace plumb::internal
