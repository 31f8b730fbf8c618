#include "bridges/mlir/variables.h"

#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/pointers.h"
#include "ir/walk.h"

#include <mlir/Interfaces/LoopLikeInterface.h>

namespace plumb::internal {
namespace {

using MemRef = Importer::MemRef;

/// A memref's cell holds which buffer it points into, and then these.
Point partsOf(const MemRef& memref) {
  Point parts{memref.offset};
  llvm::append_range(parts, llvm::concat<const Expr>(memref.sizes, memref.strides));
  return parts;
}

/// The places, in the block, of the lets that these expressions need. Empty if they need anything
/// else from it, such as a load.
std::optional<std::set<size_t>> letsNeededBy(std::vector<Expr> needed, const Block& block) {
  std::set<size_t> places;
  while (!needed.empty()) {
    Expr e = needed.back();
    needed.pop_back();
    if (e.readsMemory()) return std::nullopt;
    for (const Expr& symbol : symbolsIn(e))
      if (auto let = std::ranges::find(block, symbol, boundBy);
          let != block.end() && places.insert(let - block.begin()).second)
        llvm::append_range(needed, expressionsOf(*let));
  }
  return places;
}

void assumeSizesStay(Importer& importer, const MemRef& tensor, const MemRef& cell) {
  for (size_t d = 0; d < cell.sizes.size(); ++d)
    if (tensor.sizes[d] != cell.sizes[d])
      importer.assume(equal(tensor.sizes[d], cell.sizes[d]), FaultKind::Unsupported,
                      "carries a tensor whose size changes");
}

/// Each tensor that a loop carries stays in one buffer, which the body may change in place.
void carryTensors(Importer& importer, std::span<const MemRef> cells, std::vector<MemRef> yielded) {
  ExprSet buffers;
  for (const MemRef& cell : cells) buffers.insert(importer.bufferOf(cell));
  for (auto [cell, next] : llvm::zip(cells, yielded))
    if (next != cell && importer.mayPointInto(next, buffers)) next = importer.copyOf(next);
  for (auto [cell, next] : llvm::zip(cells, yielded)) {
    if (next == cell) continue;
    assumeSizesStay(importer, next, cell);
    importer.copy(next, cell);
  }
}

} // namespace

Variable::Variable(Importer& importer, mlir::Type type, const std::string& name,
                   const std::optional<Importer::Meaning>& like)
    : Variable(importer, type, name, like, false) {}

Variable Variable::ofBranch(Importer& importer, mlir::Type type, const std::string& name) {
  return {importer, type, name, {}, true};
}

Variable::Variable(Importer& importer, mlir::Type type, const std::string& name,
                   const std::optional<Importer::Meaning>& like, bool isOfBranch)
    : importer(importer), type(asVector(type)), name(name), isOfBranch(isOfBranch),
      isPointer(mlir::isa<mlir::MemRefType>(type) ||
                (isOfBranch && mlir::isa<mlir::TensorType>(type))) {
  if (isAggregate(type)) {
    for (mlir::Type leaf : leafTypes(importer, type))
      leaves.push_back({importer, leaf, name, {}, isOfBranch});
    return;
  }
  if (internal::isPointer(type)) {
    mlir::MLIRContext* context = type.getContext();
    this->type = type = mlir::MemRefType::get(
        {}, mlir::IntegerType::get(context, 8),
        mlir::StridedLayoutAttr::get(context, mlir::ShapedType::kDynamic, {}));
    address = {.mayBeFreed = true};
    isPointer = true;
  }
  auto shaped = mlir::dyn_cast<mlir::ShapedType>(this->type);
  if (shaped && mlir::isa<mlir::VectorType>(shaped.getElementType()))
    importer.unsupported("a memref of vectors");
  if (shaped && !shaped.hasRank()) importer.unsupported("a value that has no rank");
  if (isPointer) {
    cell = importer.allocate(i64, {number(2 + 2 * shaped.getRank())}, name);
    importer.unreadCells.insert(importer.bufferOf(cell));
  } else if (isLong(type)) {
    cell = importer.allocate(importer.typeOf(type), vectorSizes(importer, type), name);
  } else if (mlir::isa<mlir::VectorType>(this->type)) {
    cell = importer.allocate(importer.typeOf(type), {number(shaped.getNumElements())}, name);
  } else if (!shaped || shaped.hasStaticShape()) {
    cell = importer.allocate(importer.typeOf(type), shaped ? pointOf(shaped.getShape()) : Point(),
                             name);
  } else {
    if (!like) importer.unsupported("a tensor whose size is chosen at run time");
    cell = importer.allocate(importer.typeOf(type), std::get<MemRef>(*like).sizes, name);
  }
}

Expr Variable::buffer() const {
  if (mlir::isa<mlir::MemRefType>(type) || isAggregate(type))
    importer.unsupported("a memref, a pointer or a struct as a result");
  return importer.bufferOf(cell);
}

std::vector<Expr> Variable::targets() const {
  std::vector<Expr> all = buffers;
  for (const Variable& leaf : leaves) llvm::append_range(all, leaf.buffers);
  return all;
}

void Variable::mayBecome(const Importer::Meaning& other) {
  if (const auto* memref = std::get_if<MemRef>(&other); memref != nullptr && isPointer)
    addTargets(memref->pointer);
  if (const auto* pointer = std::get_if<Importer::Address>(&other)) addTargets(pointer->pointer);
  for (auto [i, leaf] : llvm::enumerate(leaves))
    leaf.mayBecome(leafOf(std::get<Importer::Aggregate>(other), i));
}

void Variable::addTargets(const Importer::Pointer& pointer) {
  varies = true;
  for (const Expr& buffer : pointer.buffers) {
    if (llvm::is_contained(buffers, buffer)) continue;
    if (wasRead) importer.unsupported("a memref that a loop points at new memory");
    buffers.push_back(buffer);
  }
}

void Variable::writeMemRef(const MemRef& memref) {
  importer.handOver(memref);
  if (!first && isOfBranch) agreed = partsOf(memref);
  for (auto [common, part] : llvm::zip(agreed, partsOf(memref)))
    if (common != part) common = {};
  if (!first) first = memref;
  if (wasRead && !varies) {
    if (memref.pointer != first->pointer)
      importer.unsupported("a memref that a loop points at new memory");
    for (auto [is, was] : llvm::zip(partsOf(memref), partsOf(*first)))
      if (is != was)
        importer.assume(equal(is, was), FaultKind::Unsupported,
                        "carries a memref whose layout changes");
    return;
  }
  bool varied = varies || memref != *first;
  addTargets(memref.pointer);
  varies = varied;
  Expr which;
  for (auto [i, buffer] : llvm::enumerate(memref.pointer.buffers)) {
    Expr place = number(llvm::find(buffers, buffer) - buffers.begin());
    which = which ? select(memref.pointer.isAt(i), place, which) : place;
  }

  importer.store(cell, {number(0)}, which);
  for (auto [i, part] : llvm::enumerate(partsOf(memref)))
    importer.store(cell, {number(int64_t(i) + 1)}, part);
}

MemRef Variable::readMemRef() {
  wasRead = true;
  if (!first) importer.unsupported("a memref that no branch gives");
  if (!varies) return *first;
  importer.unreadCells.erase(importer.bufferOf(cell));
  auto shaped = mlir::cast<mlir::ShapedType>(type);
  llvm::SmallVector<int64_t> strides(shaped.getRank(), mlir::ShapedType::kDynamic);
  int64_t offset = mlir::ShapedType::kDynamic;
  if (auto memref = mlir::dyn_cast<mlir::MemRefType>(type)) {
    strides.clear();
    if (mlir::failed(memref.getStridesAndOffset(strides, offset)))
      importer.unsupported("a layout that is not strided");
  }
  int64_t next = 0;
  auto part = [&](int64_t known) {
    // What each arm has was made before the branch.
    ++next;
    if (next > 1 && isOfBranch && agreed[next - 2]) return agreed[next - 2];
    return mlir::ShapedType::isDynamic(known)
               ? importer.named(importer.element(cell, {number(next - 1)}), name)
               : number(known);
  };
  Expr which = part(buffers.size() > 1 ? mlir::ShapedType::kDynamic : 0);
  MemRef result{{buffers, which}, part(offset), {}, {}};
  for (int64_t size : shaped.getShape()) result.sizes.push_back(part(size));
  for (int64_t stride : strides) result.strides.push_back(part(stride));
  return result;
}

void Variable::write(const Importer::Meaning& meaning) {
  if (const auto* scalar = std::get_if<Expr>(&meaning)) return importer.store(cell, {}, *scalar);
  if (const auto* lanes = std::get_if<Importer::Lanes>(&meaning)) {
    for (size_t i = 0; i < lanes->size(); ++i)
      importer.store(cell, {number(int64_t(i))}, (*lanes)[i]);
    return;
  }
  if (const auto* vector = std::get_if<Importer::LongVector>(&meaning))
    return importer.forEachPoint(cell.sizes, [&](const Point& at) {
      importer.store(cell, at, laneOf(importer, *vector, at));
    });
  if (const auto* aggregate = std::get_if<Importer::Aggregate>(&meaning)) {
    for (auto [i, leaf] : llvm::enumerate(leaves)) leaf.write(leafOf(*aggregate, i));
    return;
  }
  if (const auto* given = std::get_if<Importer::Address>(&meaning)) {
    Importer::Address& all = address.value();
    if (wasRead &&
        ((all.mayBeAccessed && !given->mayBeAccessed) || (all.mayBeFreed && !given->mayBeFreed)))
      importer.unsupported("a pointer that a loop points at another kind of memory");
    all.mayBeAccessed &= given->mayBeAccessed;
    all.mayBeFreed &= given->mayBeFreed;
    return writeMemRef(positionOf(importer, *given));
  }
  const auto& shaped = std::get<MemRef>(meaning);
  if (isPointer) return writeMemRef(shaped);
  assumeSizesStay(importer, shaped, cell);
  importer.copy(shaped, cell);
}

Importer::Meaning Variable::read() {
  if (auto leaf = leaves.begin(); isAggregate(type))
    return aggregateOf(importer, type, [&](mlir::Type) { return leaf++->read(); });
  if (address) return addressOf(importer, readMemRef(), *address);
  if (isPointer) return readMemRef();
  if (mlir::isa<mlir::TensorType>(type)) return importer.copyOf(cell);
  if (isLong(type)) return heldIn(importer, importer.copyOf(cell));
  if (!mlir::isa<mlir::VectorType>(type)) return importer.named(importer.element(cell, {}), name);
  Importer::Lanes lanes;
  for (int64_t i = 0; i < cell.sizes[0].asInt(); ++i)
    lanes.push_back(importer.named(importer.element(cell, {number(i)}), name));
  return lanes;
}

Importer::Meaning Variable::readIfWritten() {
  importer.assume(atMost(number(0), importer.element(cell, {number(0)})), FaultKind::Uninitialized,
                  "reads a memref that was never stored");
  return read();
}

std::vector<Variable> resultVariables(Importer& importer) {
  std::vector<Variable> variables;
  for (mlir::OpResult result : importer.op->getResults())
    variables.emplace_back(importer, result.getType(), importer.nameOf(result));
  return variables;
}

std::vector<Variable> branchVariables(Importer& importer) {
  std::vector<Variable> variables;
  for (mlir::OpResult result : importer.op->getResults())
    variables.push_back(Variable::ofBranch(importer, result.getType(), importer.nameOf(result)));
  return variables;
}

std::vector<Variable> carriedVariables(Importer& importer, mlir::ValueRange arguments,
                                       mlir::ValueRange initial, mlir::ValueRange yielded) {
  std::vector<Variable> variables;
  for (auto [argument, start, next] : llvm::zip(arguments, initial, yielded)) {
    Variable& variable = variables.emplace_back(
        importer, argument.getType(), importer.nameOf(argument), importer.meaningOf(start));
    bool staysPut =
        next == argument ||
        (next.getDefiningOp() != nullptr &&
         mlir::isa<mlir::LoopLikeOpInterface>(next.getDefiningOp()) && arguments.size() == 1);
    if (!staysPut) {
      // Such as two buffers that change places.
      for (mlir::Value other : initial)
        if (other.getType() == argument.getType()) variable.mayBecome(importer.meaningOf(other));
      if (!importer.op->isAncestor(next.getParentRegion()->getParentOp()) &&
          next.getDefiningOp() != importer.op)
        variable.mayBecome(importer.meaningOf(next));
    }
    variable.write(importer.meaningOf(start));
  }
  return variables;
}

void writeAll(std::span<Variable> variables, std::span<const Importer::Meaning> meanings) {
  for (size_t i = 0; i < variables.size(); ++i) variables[i].write(meanings[i]);
}

std::vector<Importer::Meaning> readAll(std::span<Variable> variables) {
  std::vector<Importer::Meaning> meanings;
  for (Variable& variable : variables) meanings.push_back(variable.read());
  return meanings;
}

void hoistEscaping(Importer& importer, Block& arm, const Expr& isTaken,
                   std::span<const Variable> results) {
  ExprSet escaping;
  ExprSet liveCells;
  std::vector<const Variable*> ways;
  for (const Variable& result : results) ways.push_back(&result);
  for (const auto& [holder, elements] : importer.heldMemRefs)
    for (const std::shared_ptr<Variable>& element : elements) ways.push_back(element.get());
  for (const Variable* way : ways)
    for (const Expr& buffer : way->targets()) {
      escaping.insert(buffer);
      if (importer.liveCells.contains(buffer))
        liveCells.insert(importer.bufferOf(importer.liveCells.at(buffer)));
    }
  std::set<size_t> moved;
  for (auto [place, stmt] : llvm::enumerate(arm)) {
    auto* allocation = stmt.as<Allocate>();
    if (allocation == nullptr ||
        (!escaping.contains(allocation->buffer) && !liveCells.contains(allocation->buffer)))
      continue;
    std::optional<std::set<size_t>> lets = letsNeededBy(allocation->extents, arm);
    if (!lets) importer.unsupported("a result whose size its arm loads");
    Block earlier(arm.begin(), arm.begin() + long(place));
    if (!llvm::all_of(allocation->extents, [](const Expr& e) { return e.is(Op::Const); }) &&
        (contains<Require>(earlier) || contains<Call>(earlier)))
      importer.unsupported("a result whose size an assertion or a call in its arm may guard");
    moved.merge(*lets);
    moved.insert(place);
    for (Expr& extent : allocation->extents)
      if (!extent.is(Op::Const)) extent = select(isTaken, extent, number(0));
  }
  Block kept;
  for (auto [place, stmt] : llvm::enumerate(arm)) {
    Expr name = boundBy(stmt);
    (moved.contains(place) ? importer.body : kept).push_back(std::move(stmt));
    if (liveCells.contains(name))
      importer.body.emplace_back(Store{load(i64, name, number(0)), number(0)});
  }
  arm = std::move(kept);
}

void repeatWhile(Importer& importer, const std::function<void(const Stmt& stop)>& trip) {
  Expr goesOn = importer.element(importer.allocate(u8, {}, importer.resultName() + ".more"), {});
  importer.body.emplace_back(Store{goesOn, constant(u8, 1)});
  Block body = importer.repeated(false, [&] { trip(Store{goesOn, constant(u8, 0)}); });
  importer.body.emplace_back(While{cast(boolType, goesOn), std::move(body)});
}

void importCountedLoop(Importer& importer, mlir::Block& body,
                       llvm::MutableArrayRef<mlir::OpOperand> initial,
                       const std::function<void(const LoopBody&)>& repeat) {
  auto isTensor = [&](size_t i) { return mlir::isa<mlir::TensorType>(initial[i].get().getType()); };
  std::vector<MemRef> tensors;
  llvm::SmallVector<mlir::Value> arguments, starts, yielded;
  for (auto [i, start] : llvm::enumerate(initial)) {
    if (isTensor(i)) {
      tensors.push_back(importer.writable(start));
      continue;
    }
    arguments.push_back(body.getArgument(i + 1));
    starts.push_back(start.get());
    yielded.push_back(body.back().getOperand(i));
  }
  std::vector<Variable> others = carriedVariables(importer, arguments, starts, yielded);
  auto readAllInOrder = [&] {
    std::vector<Importer::Meaning> all;
    auto tensor = tensors.begin();
    auto other = others.begin();
    for (size_t i = 0; i < initial.size(); ++i)
      all.push_back(isTensor(i) ? *tensor++ : other++->read());
    return all;
  };

  std::vector<Importer::Holders> outside;
  for (const MemRef& tensor : tensors)
    outside.push_back(std::exchange(importer.holders[importer.bufferOf(tensor)], {&body}));
  repeat([&](const Expr& counter) {
    std::vector<Importer::Meaning> given = readAllInOrder();
    given.insert(given.begin(), counter);
    std::vector<Importer::Meaning> next = importer.importBlock(body, given);
    std::vector<MemRef> nextTensors;
    auto other = others.begin();
    for (size_t i = 0; i < next.size(); ++i)
      isTensor(i) ? nextTensors.push_back(std::get<MemRef>(next[i])) : other++->write(next[i]);
    carryTensors(importer, tensors, std::move(nextTensors));
  });
  for (auto [tensor, holders] : llvm::zip(tensors, outside))
    importer.holders[importer.bufferOf(tensor)] = holders;
  importer.bind(importer.op->getResults(), readAllInOrder());
}

} // namespace plumb::internal
