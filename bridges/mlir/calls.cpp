// Calls. A function that has a body is inlined; any other is opaque.

#include "bridges/mlir/calls.h"

#include "bridges/mlir/attributes.h"
#include "bridges/mlir/liveness.h"
#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/pointers.h"
#include "bridges/mlir/variables.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <mlir/Dialect/ControlFlow/IR/ControlFlowOps.h>

namespace plumb::internal {
namespace {

using MemRef = Importer::MemRef;
using Meanings = std::vector<Importer::Meaning>;

/// Returns what the callee gets for its memref with this number.
MemRef giveMemRef(Importer& importer, const MemRef& given, const std::string& callee,
                  size_t number) {
  Caveats& caveats = importer.caveats;
  importer.noteAlignment(given, concat("memref ", number, " of @", callee));
  importer.noteAlignment(
      given, concat("memref ", number, " of call ", importer.opaqueCalls, ", to @", callee, ','));
  importer.handOver(given);
  assumeLive(importer, given, boolean(true));
  importer.noteRead(given);
  importer.noteWrite(given);
  importer.givenToCallees.insert(importer.baseOf(importer.bufferOf(given)).first);
  caveats.partsGiven += given.whole == MemRef::Part ? 1 : 0;
  if (!importer.mayPointInto(given, importer.readOnly)) return given;
  caveats.liberties.insert("gives constant memory to @" + callee);
  ++caveats.constantsGiven;
  // A call may change all that it is given, so a copy keeps the constant as it is.
  if (given.whole == MemRef::Allocation) return importer.copyOf(given);
  caveats.freedoms.insert("gives a view of constant memory to @" + callee);
  return given;
}

/// An inlined callee's `noalias` holds if nothing else that it is given can share that memory.
void checkNoAlias(Importer& importer, mlir::FunctionOpInterface callee) {
  mlir::Operation* op = importer.op;
  for (mlir::OpOperand& operand : op->getOpOperands()) {
    if (callee.getArgAttr(operand.getOperandNumber(), noAlias) &&
        isPointer(operand.get().getType()))
      importer.caveats.freedoms.insert(
          importer.caveats.fragile =
              concat("gives @", callee.getName().str(), " a pointer as 'noalias'"));
    if (!callee.getArgAttr(operand.getOperandNumber(), noAlias) ||
        !mlir::isa<mlir::BaseMemRefType>(operand.get().getType()))
      continue;
    MemRef given = importer.memrefOf(operand.get());
    ExprSet bases;
    for (const Expr& buffer : given.pointer.buffers) bases.insert(importer.baseOf(buffer).first);
    auto isOutside = [&](const MemRef& memref) {
      return llvm::any_of(memref.pointer.buffers, [&](const Expr& buffer) {
        return importer.function.parameter(importer.baseOf(buffer).first) != nullptr;
      });
    };
    bool mayShare = llvm::any_of(op->getOpOperands(), [&](mlir::OpOperand& other) {
      if (&other == &operand || !mlir::isa<mlir::BaseMemRefType>(other.get().getType()))
        return false;
      MemRef memref = importer.memrefOf(other.get());
      return importer.mayPointInto(memref, bases) || (isOutside(given) && isOutside(memref));
    });
    if (mayShare || (isOutside(given) && importer.imported.outline->hasSharedState) ||
        llvm::any_of(bases, [](const Expr& base) { return globalTag(base).has_value(); }))
      importer.caveats.freedoms.insert(concat("gives @", callee.getName().str(),
                                              " memory that may be shared as 'noalias' argument ",
                                              operand.getOperandNumber() + 1));
  }
}

/// For a call's type. It is the same before and after `index` is lowered.
std::string typeOfCall(Importer& importer) {
  mlir::MLIRContext* context = importer.op->getContext();
  auto lowered = [&](mlir::TypeRange types) {
    return llvm::map_to_vector(types, [&](mlir::Type type) {
      return type.isIndex() ? mlir::IntegerType::get(context, importer.indexBits) : type;
    });
  };
  return textOf(mlir::FunctionType::get(context, lowered(importer.op->getOperandTypes()),
                                        lowered(importer.op->getResultTypes())));
}

} // namespace

void callOpaque(Importer& importer, const std::string& callee) {
  mlir::Operation* op = importer.op;
  Call call{.callee = callee, .mayNotReturn = true};
  if (importer.isInParallel)
    importer.caveats.freedoms.insert("calls @" + call.callee + " in a parallel loop");
  ++importer.opaqueCalls;
  std::vector<std::pair<Expr, Expr>> earlier;
  for (mlir::Value operand : op->getOperands()) {
    if (isPointer(operand.getType()))
      importer.unsupported("a pointer for a function without a body");
    if (const auto* aggregate = std::get_if<Importer::Aggregate>(&importer.meaningOf(operand))) {
      llvm::append_range(call.arguments, scalarsOf(importer, *aggregate));
      continue;
    }
    if (isLong(operand.getType())) {
      call.arguments.push_back(importer.bufferOf(
          inMemory(importer, asLong(importer, operand), importer.typeOf(operand.getType()))));
      continue;
    }
    if (!std::holds_alternative<MemRef>(importer.meaningOf(operand))) {
      llvm::append_range(call.arguments, importer.lanesOf(operand));
      continue;
    }
    MemRef given =
        mlir::isa<mlir::TensorType>(operand.getType())
            ? importer.copyOf(importer.memrefOf(operand))
            : giveMemRef(importer, importer.memrefOf(operand), call.callee, earlier.size() + 1);
    call.arguments.insert(call.arguments.end(), {importer.bufferOf(given), given.offset});
    llvm::append_range(call.arguments, given.sizes);
    llvm::append_range(call.arguments, given.strides);
    // The callee can tell which memrefs share memory, with each other or with a global.
    auto [base, shift] = earlier.emplace_back(importer.baseOf(importer.bufferOf(given)));
    auto first = std::ranges::find(earlier, base, &std::pair<Expr, Expr>::first);
    call.arguments.insert(call.arguments.end(),
                          {number(globalTag(base).value_or(first - earlier.begin())),
                           shift == first->second ? number(0) : shift - first->second});
  }
  if (!importer.sharing.write(importer.outside)) importer.staleCopy();
  std::vector<Variable> results = resultVariables(importer);
  for (const Variable& result : results) call.arguments.push_back(result.buffer());
  importer.body.emplace_back(std::move(call));
  importer.bind(op->getResults(), readAll(results));
}

Meanings inlineBody(Importer& importer, mlir::FunctionOpInterface callee,
                    std::span<const Importer::Meaning> arguments) {
  if (llvm::is_contained(importer.callers, callee.getOperation()))
    importer.unsupported("recursion");
  for (const char* name : {"linkage", "llvm.linkage"})
    if (mlir::Attribute linkage = callee->getAttr(name);
        linkage && !llvm::any_of(std::array{"<external>", "<internal>", "<private>", "_odr>"},
                                 [&](const char* kind) { return textOf(linkage).ends_with(kind); }))
      importer.unsupported("a callee that another module may replace");
  importer.callers.push_back(callee);
  Meanings results = importer.inAllocationScope([&] {
    Meanings given(arguments.begin(), arguments.end());
    for (unsigned i = 0; i < callee.getNumArguments(); ++i)
      if (auto type = callee.getArgAttrOfType<mlir::TypeAttr>(i, byValue))
        given[i] = copyOnStack(importer, std::get<Importer::Address>(given[i]), type.getValue());
    return importRegion(importer, callee.getFunctionBody(), given, callee.getResultTypes());
  });
  importer.callers.pop_back();
  return results;
}

void importCall(Importer& importer) {
  mlir::Operation* op = importer.op;
  auto name = op->getAttrOfType<mlir::FlatSymbolRefAttr>("callee");
  if (!name) importer.unsupported("a callee that is chosen at run time");
  auto callee = mlir::dyn_cast_or_null<mlir::FunctionOpInterface>(importer.module.lookUp(op, name));
  if (callee && !callee.isExternal()) {
    noteAttributes(callee, FunctionRole::Inlined, importer.caveats);
    checkNoAlias(importer, callee);
    Meanings arguments;
    for (mlir::Value operand : op->getOperands()) arguments.push_back(importer.meaningOf(operand));
    return importer.bind(op->getResults(), inlineBody(importer, callee, arguments));
  }
  if (importRunnerPrint(importer, name.getValue()) || importLibraryCall(importer, name.getValue()))
    return;
  importer.imported.opaqueCallees[callee ? importer.module.pathOf(callee) : name.getValue().str()] =
      typeOfCall(importer);
  if (callee) noteAttributes(callee, FunctionRole::Opaque, importer.caveats);
  callOpaque(importer, name.getValue().str());
}

void importFunc(Importer& importer) {
  if (auto assertion = mlir::dyn_cast<mlir::cf::AssertOp>(importer.op))
    return importer.body.push_back(
        Require{.condition = cast(boolType, importer.operand(0)),
                .message = concat("the assertion at ", importer.module.placeOf(assertion).str(),
                                  " fails: ", assertion.getMsg().str()),
                .isAssertion = true});
  if (importer.op->getName().getStringRef() != "func.call") importer.unsupported();
  importCall(importer);
}

} // namespace plumb::internal
