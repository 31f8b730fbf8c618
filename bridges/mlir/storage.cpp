// Where memory comes from and where it goes, in any dialect.

#include "bridges/mlir/liveness.h"

namespace plumb::internal {

using MemRef = Importer::MemRef;

void noteOnHeap(Importer& importer, const MemRef& memref) {
  Expr buffer = memref.pointer.buffers.back();
  importer.onHeap[buffer] = importer.sharing.isInLoop();
  startLife(importer, buffer);
}

void noteOnStack(Importer& importer, const MemRef& memref) {
  Expr buffer = importer.bufferOf(memref);
  if (importer.stackPilesUp) importer.caveats.stackedInLoops.insert(buffer);
  importer.onStack.insert(buffer);
}

void freeMemory(Importer& importer, const MemRef& memref, bool isOnDevice) {
  for (const Expr& buffer : memref.pointer.buffers)
    if (importer.onDevice.contains(importer.baseOf(buffer).first) != isOnDevice)
      importer.unsupported("memory that another allocator may have given");
  for (auto [i, buffer] : llvm::enumerate(memref.pointer.buffers))
    if (Expr base = importer.baseOf(buffer).first;
        importer.onStack.contains(base) || importer.readOnly.contains(base))
      importer.assume(negation(memref.pointer.isAt(i)), FaultKind::Lifetime,
                      "frees memory that is not on the heap");
  endLife(importer, memref);
}

Importer::Pointer viewAs(Importer& importer, const Importer::Pointer& source, Type element,
                         const Expr& shift) {
  if (element.bits != 8 * element.bytes())
    importer.unsupported("elements that are not whole bytes");
  View view{Expr::buffer(importer.resultName(), element), importer.bufferOf({source}), shift};
  auto [base, start] = importer.baseOf(view.source);
  if (base.type().bits % 8 != 0) importer.unsupported("a view of elements that have spare bits");
  importer.function.rules.keepsNaNBits |= element.isFloat() || base.type().isFloat();
  importer.body.emplace_back(view);
  importer.viewed[view.buffer] = {base, plus(start, shift)};
  if (plus(start, shift).asInt().value_or(1) % element.bytes() != 0)
    importer.caveats.promises.insert("has a view whose elements may be misaligned");
  return {.buffers = {view.buffer}, .isPoison = source.isPoison};
}

Expr takeAddress(Importer& importer, const Importer::Pointer& pointer) {
  constexpr int ofAnyAllocation = 16;
  if (pointer.buffers.size() > 1) {
    Expr chosen;
    for (auto [i, buffer] : llvm::enumerate(pointer.buffers)) {
      Expr address = takeAddress(importer, {{buffer}});
      chosen = chosen ? select(pointer.isAt(i), address, chosen) : address;
    }
    return chosen;
  }
  Expr buffer = pointer.buffers[0];
  Expr base = importer.baseOf(buffer).first;
  if (!importer.op->use_empty()) importer.addressed.insert(base);
  if (!importer.op->use_empty() && importer.alignments.contains(base)) {
    int alignment = std::max(importer.alignments.at(base), ofAnyAllocation);
    int& least = importer.caveats.alignments.try_emplace("memory whose address is taken", alignment)
                     .first->second;
    least = std::min(least, alignment);
  }
  return apply(Op::Address, {buffer});
}

MemRef importGlobal(Importer& importer, mlir::Operation* declared, mlir::MemRefType type,
                    mlir::Attribute value) {
  std::string path = importer.module.pathOf(declared);
  const ModuleOutline::Symbol* symbol = importer.imported.outline->find(path);
  if (symbol == nullptr) importer.unsupported("a global that stands inside another op");
  if (symbol->isState()) {
    if (!importer.globals.contains(path)) {
      std::string name = "@" + mlir::SymbolTable::getSymbolName(declared).str();
      importer.globals[path] =
          addDense(importer, name, importer.typeOf(type), type.getShape(), Parameter::InOut);
      importer.imported.globals[name] = path;
    }
    return importer.globals.at(path);
  }
  if (symbol->isExternal) importer.unsupported("a constant that another module defines");
  if (!symbol->initialValue)
    return importer.allocate(importer.typeOf(type), pointOf(type.getShape()), path);
  Importer::Meaning contents = constantOf(importer, value, type);
  if (const auto* scalar = std::get_if<Expr>(&contents))
    contents = importer.generate(scalar->type(), {}, [&](const Point&) { return *scalar; });
  importer.readOnly.insert(importer.bufferOf(std::get<MemRef>(contents)));
  return std::get<MemRef>(contents);
}

} // namespace plumb::internal
