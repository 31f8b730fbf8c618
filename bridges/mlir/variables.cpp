#include "bridges/mlir/variables.h"

#include <mlir/Interfaces/DestinationStyleOpInterface.h>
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

/// A tensor from outside the current op that is likely to have the sizes of `value`.
std::optional<Importer::Meaning> modelOf(Importer& importer, mlir::Value value) {
  while (importer.op->isAncestor(value.getParentRegion()->getParentOp())) {
    auto result = mlir::dyn_cast<mlir::OpResult>(value);
    mlir::OpOperand* source = nullptr;
    if (auto op = value.getDefiningOp<mlir::DestinationStyleOpInterface>())
      source = op.getTiedOpOperand(result);
    else if (auto loop = value.getDefiningOp<mlir::LoopLikeOpInterface>())
      source = loop.getTiedLoopInit(result);
    if (source == nullptr) return std::nullopt;
    value = source->get();
  }
  return importer.meaningOf(value);
}

} // namespace

Variable::Variable(Importer& importer, mlir::Type type, const std::string& name,
                   const std::optional<Importer::Meaning>& like)
    : importer(importer), type(type), name(name) {
  auto shaped = mlir::dyn_cast<mlir::ShapedType>(type);
  if (shaped && !shaped.hasRank()) importer.unsupported("a value that has no rank");
  if (mlir::isa<mlir::MemRefType>(type)) {
    cell = importer.allocate(i64, {number(2 + 2 * shaped.getRank())}, name);
    importer.unreadCells.insert(importer.bufferOf(cell));
  } else if (mlir::isa<mlir::VectorType>(type)) {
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
  if (mlir::isa<mlir::MemRefType>(type)) importer.unsupported("a memref as a result");
  return importer.bufferOf(cell);
}

void Variable::mayBecome(const MemRef& other) {
  varies = true;
  for (const Expr& buffer : other.pointer.buffers) {
    if (llvm::is_contained(buffers, buffer)) continue;
    if (wasRead) importer.unsupported("a memref that a loop points at new memory");
    buffers.push_back(buffer);
  }
}

void Variable::writeMemRef(const MemRef& memref) {
  importer.handOver(memref);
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
  mayBecome(memref);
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
  auto memref = mlir::cast<mlir::MemRefType>(type);
  if (!memref.isStrided()) importer.unsupported("a layout that is not strided");
  auto [strides, offset] = memref.getStridesAndOffset();
  int64_t next = 0;
  auto part = [&](int64_t known) {
    ++next;
    return mlir::ShapedType::isDynamic(known)
               ? importer.named(importer.element(cell, {number(next - 1)}), name)
               : number(known);
  };
  Expr which = part(buffers.size() > 1 ? mlir::ShapedType::kDynamic : 0);
  MemRef result{{buffers, which}, part(offset), {}, {}};
  for (int64_t size : memref.getShape()) result.sizes.push_back(part(size));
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
  const auto& shaped = std::get<MemRef>(meaning);
  if (mlir::isa<mlir::MemRefType>(type)) return writeMemRef(shaped);
  for (size_t d = 0; d < cell.sizes.size(); ++d)
    if (shaped.sizes[d] != cell.sizes[d])
      importer.assume(equal(shaped.sizes[d], cell.sizes[d]), FaultKind::Unsupported,
                      "carries a tensor whose size changes");
  importer.copy(shaped, cell);
}

Importer::Meaning Variable::read() {
  if (mlir::isa<mlir::MemRefType>(type)) return readMemRef();
  if (mlir::isa<mlir::TensorType>(type)) return importer.copyOf(cell);
  if (!mlir::isa<mlir::VectorType>(type)) return importer.named(importer.element(cell, {}), name);
  Importer::Lanes lanes;
  for (int64_t i = 0; i < cell.sizes[0].asInt(); ++i)
    lanes.push_back(importer.named(importer.element(cell, {number(i)}), name));
  return lanes;
}

std::vector<Variable> resultVariables(Importer& importer, mlir::RegionRange arms) {
  std::vector<Variable> variables;
  for (mlir::OpResult result : importer.op->getResults()) {
    std::optional<Importer::Meaning> like;
    for (mlir::Region* arm : arms)
      if (!like) like = modelOf(importer, arm->front().back().getOperand(result.getResultNumber()));
    variables.emplace_back(importer, result.getType(), importer.nameOf(result), like);
  }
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
    if (mlir::isa<mlir::MemRefType>(argument.getType()) && !staysPut) {
      // Such as two buffers that change places.
      for (mlir::Value other : initial)
        if (other.getType() == argument.getType()) variable.mayBecome(importer.memrefOf(other));
      if (!importer.op->isAncestor(next.getParentRegion()->getParentOp()))
        variable.mayBecome(importer.memrefOf(next));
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

void hoistEscaping(Importer& importer, Block& arm, std::span<const Variable> results) {
  std::erase_if(arm, [&](const Stmt& stmt) {
    const auto* allocation = stmt.as<Allocate>();
    bool escapes = allocation != nullptr && llvm::any_of(results, [&](const Variable& result) {
                     return llvm::is_contained(result.targets(), allocation->buffer);
                   });
    if (escapes) importer.body.push_back(stmt);
    return escapes;
  });
}

} // namespace plumb::internal
