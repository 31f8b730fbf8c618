// Calls. A function that has a body is inlined; any other is opaque.

#include "bridges/mlir/calls.h"

#include "bridges/mlir/attributes.h"
#include "bridges/mlir/liveness.h"
#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/pointers.h"
#include "bridges/mlir/variables.h"
#include "ir/limits.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <mlir/AsmParser/AsmParser.h>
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

/// `earlier` has the buffer under each memref that the call was given so far, and its shift.
void give(Importer& importer, Call& call, const Importer::Meaning& value, mlir::Type type,
          std::vector<std::pair<Expr, Expr>>& earlier) {
  auto giveMemory = [&](const MemRef& memref) {
    MemRef given = mlir::isa<mlir::TensorType>(type)
                       ? importer.copyOf(memref)
                       : giveMemRef(importer, memref, call.callee, earlier.size() + 1);
    call.arguments.insert(call.arguments.end(), {importer.bufferOf(given), given.offset});
    llvm::append_range(call.arguments, given.sizes);
    llvm::append_range(call.arguments, given.strides);
    // The callee can tell which memrefs share memory, with each other or with a global.
    auto [base, shift] = earlier.emplace_back(importer.baseOf(importer.bufferOf(given)));
    auto first = std::ranges::find(earlier, base, &std::pair<Expr, Expr>::first);
    call.arguments.insert(call.arguments.end(),
                          {number(globalTag(base).value_or(first - earlier.begin())),
                           shift == first->second ? number(0) : shift - first->second});
  };
  std::visit(
      Overloaded{giveMemory, [&](const Expr& scalar) { call.arguments.push_back(scalar); },
                 [&](const Importer::Lanes& lanes) { llvm::append_range(call.arguments, lanes); },
                 [&](const Importer::LongVector& vector) {
                   call.arguments.push_back(
                       importer.bufferOf(inMemory(importer, vector, importer.typeOf(type))));
                 },
                 [&](const Importer::Aggregate& aggregate) {
                   if (!mlir::isa<mlir::UnrankedMemRefType>(type))
                     return llvm::append_range(call.arguments, scalarsOf(importer, aggregate));
                   auto [sizes, memory] = partsOfUnranked(importer, aggregate);
                   call.arguments.push_back(importer.bufferOf(sizes));
                   giveMemory(memory);
                 },
                 [&](const Importer::Address&) {
                   importer.unsupported("a pointer for a function without a body");
                 }},
      value);
}

/// Memory that a callee returns was there before the run, and may be anything that an argument may.
MemRef addReturnedMemory(Importer& importer, mlir::MemRefType type, mlir::TypeRange operands) {
  if (importer.sharing.isInLoop() || !type.getLayout().isIdentity() ||
      !type.getElementType().isIntOrIndexOrFloat())
    importer.unsupported("a memref as a result, in a loop or with a layout");
  if (llvm::any_of(operands, llvm::IsaPred<mlir::BaseMemRefType>))
    importer.unsupported("a memref as a result, which may be one that it is given");
  ImportedFunction& imported = importer.imported;
  std::string name = concat("@returned.", imported.returnedByCallees.size() + 1);
  imported.returnedByCallees.insert(imported.globals[name] = name);
  imported.assumptions.insert("a memref that a callee returns counts as one more argument");
  MemRef memory =
      addDense(importer, name, importer.typeOf(type), type.getShape(), Parameter::InOut);
  assumeCountable(importer, memory);
  return memory;
}

/// Adds to the call what it needs to give one result. Returns what reads that afterwards.
std::function<Importer::Meaning()> receive(Importer& importer, Call& call, mlir::Type type,
                                           const std::string& name, mlir::TypeRange operands) {
  if (auto memref = mlir::dyn_cast<mlir::MemRefType>(type)) {
    MemRef memory = addReturnedMemory(importer, memref, operands);
    call.arguments.push_back(importer.bufferOf(memory));
    return [memory] { return memory; };
  }
  if (isAggregate(type)) {
    std::vector<std::function<Importer::Meaning()>> leaves;
    for (mlir::Type leaf : leafTypes(importer, type))
      leaves.push_back(receive(importer, call, leaf, name, operands));
    return [&importer, leaves, type] {
      auto next = leaves.begin();
      return aggregateOf(importer, type, [&](mlir::Type) { return (*next++)(); });
    };
  }
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
  if (!tensor || tensor.hasStaticShape()) {
    auto result = std::make_shared<Variable>(importer, type, name);
    call.arguments.push_back(result->buffer());
    return [result] { return result->read(); };
  }
  // The callee first says how large the tensor is, and then fills it.
  MemRef said = importer.allocate(u64, {number(tensor.getRank())}, name + ".sizes");
  call.arguments.push_back(importer.bufferOf(said));
  return [&importer, said, tensor, name] {
    Point sizes = pointOf(tensor.getShape());
    for (auto [d, size] : llvm::enumerate(sizes))
      if (tensor.isDynamicDim(d))
        size = importer.named(
            cast(i64, importer.element(said, {number(int64_t(d))}) % limits::bufferBytes), name);
    MemRef elements = importer.allocate(importer.typeOf(tensor), sizes, name);
    importer.body.emplace_back(Call{"the callee, for its result", {importer.bufferOf(elements)}});
    return elements;
  };
}

Meanings callOpaque(Importer& importer, const std::string& callee, const Meanings& operands,
                    mlir::FunctionType type) {
  Call call{.callee = callee, .mayNotReturn = true};
  if (importer.isInParallel)
    importer.caveats.freedoms.insert("calls @" + call.callee + " in a parallel loop");
  ++importer.opaqueCalls;
  std::vector<std::pair<Expr, Expr>> earlier;
  for (auto [value, given] : llvm::zip(operands, type.getInputs()))
    give(importer, call, value, given, earlier);
  if (!importer.sharing.write(importer.outside)) importer.staleCopy();
  std::vector<std::function<Importer::Meaning()>> readers;
  for (auto [i, result] : llvm::enumerate(type.getResults())) {
    mlir::Value named =
        importer.op->getResult(std::min<size_t>(i, importer.op->getNumResults() - 1));
    readers.push_back(receive(importer, call, result, importer.nameOf(named), type.getInputs()));
  }
  importer.body.emplace_back(std::move(call));
  Meanings results;
  for (const auto& read : readers) results.push_back(read());
  return results;
}

/// The current op is what lowering made of a call of this type.
void callLowered(Importer& importer, const std::string& callee, const std::string& typeText) {
  mlir::Operation* op = importer.op;
  auto type = mlir::cast<mlir::FunctionType>(mlir::parseType(typeText, op->getContext()));
  if ((type.getNumResults() == 0) != (op->getNumResults() == 0))
    importer.unsupported("other results than before it was lowered");
  Meanings results = callOpaque(importer, callee, raiseOperands(importer, type.getInputs()), type);
  if (!results.empty())
    importer.define(lowerResults(importer, results, type.getResults(), op->getResult(0).getType()));
}

} // namespace

void callOpaque(Importer& importer, const std::string& callee) {
  mlir::Operation* op = importer.op;
  Meanings operands;
  for (mlir::Value operand : op->getOperands()) operands.push_back(importer.meaningOf(operand));
  importer.bind(op->getResults(),
                callOpaque(importer, callee, operands,
                           mlir::FunctionType::get(op->getContext(), op->getOperandTypes(),
                                                   op->getResultTypes())));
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
  std::string path = callee ? importer.module.pathOf(callee) : name.getValue().str();
  std::string& type = importer.imported.opaqueCallees[path] = typeOfCall(importer);
  if (callee) noteAttributes(callee, FunctionRole::Opaque, importer.caveats);
  auto earlier = importer.calleeTypes.find(path);
  if (earlier == importer.calleeTypes.end() || earlier->second == type ||
      op->getName().getDialectNamespace() != "llvm")
    return callOpaque(importer, name.getValue().str());
  callLowered(importer, name.getValue().str(), type = earlier->second);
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
