// Calls, and the branches of the cf dialect. A function that has a body is inlined.

#include "bridges/mlir/attributes.h"
#include "bridges/mlir/liveness.h"
#include "bridges/mlir/variables.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Support/SaveAndRestore.h>
#include <mlir/Dialect/ControlFlow/IR/ControlFlowOps.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/IR/RegionGraphTraits.h>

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

void callOpaque(Importer& importer, mlir::func::CallOp op, mlir::func::FuncOp callee) {
  Call call{.callee = op.getCallee().str(), .mayNotReturn = true};
  importer.imported.opaqueCallees[callee ? importer.module.pathOf(callee) : call.callee] =
      textOf(op.getCalleeType());
  if (callee) noteAttributes(callee, FunctionRole::Opaque, importer.caveats);
  if (importer.isInParallel)
    importer.caveats.freedoms.insert("calls @" + call.callee + " in a parallel loop");
  ++importer.opaqueCalls;
  std::vector<std::pair<Expr, Expr>> earlier;
  for (mlir::Value operand : op.getOperands()) {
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
  importer.bind(op.getResults(), readAll(results));
}

/// An inlined callee's `noalias` holds if nothing else that it is given can share that memory.
void checkNoAlias(Importer& importer, mlir::func::CallOp op, mlir::func::FuncOp callee) {
  for (mlir::OpOperand& operand : op->getOpOperands()) {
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

/// Whether a run that leaves the block can come back to it.
bool isInCycle(mlir::Block* block) {
  return llvm::any_of(block->getSuccessors(),
                      [&](mlir::Block* next) { return next == block || next->isReachable(block); });
}

/// A variable says which block runs next. Each block is guarded by it, in an order that follows
/// the branches forwards; if one goes backwards, a loop goes round them all.
class BlockMachine {
public:
  BlockMachine(Importer& importer, mlir::Region& region, mlir::TypeRange resultTypes)
      : importer(importer) {
    for (mlir::Block* block : llvm::ReversePostOrderTraversal(&region.front()))
      order.push_back(block);
    next = importer.element(importer.allocate(i32, {}, importer.resultName() + ".block"), {});
    for (mlir::Type type : resultTypes)
      results.emplace_back(importer, type, importer.resultName() + ".result");
    for (mlir::Block* block : llvm::drop_begin(order)) {
      for (mlir::Value argument : block->getArguments()) keep(argument);
      for (mlir::Operation& op : *block)
        for (mlir::Value result : op.getResults())
          if (llvm::any_of(result.getUsers(), [&](mlir::Operation* user) {
                return block->findAncestorOpInBlock(*user) == nullptr;
              }))
            keep(result);
    }
  }

  Meanings run(std::span<const Importer::Meaning> arguments) {
    importer.importBlock(*order[0], arguments);
    leave(0);
    Block blocks;
    // The blocks from the first that is in a cycle to the last count as one loop's body.
    std::vector<bool> repeats;
    for (mlir::Block* block : order) repeats.push_back(isInCycle(block));
    auto first = size_t(llvm::find(repeats, true) - repeats.begin());
    auto end = size_t(repeats.rend() - std::find(repeats.rbegin(), repeats.rend(), true));
    auto addBlocks = [&](size_t from, size_t to) {
      for (size_t i = from; i < to; ++i)
        blocks.emplace_back(
            If{equal(next, integer(int64_t(i))), importer.nested([&] { runBlock(i); })});
    };
    addBlocks(1, first);
    importer.repeated(false, [&] { addBlocks(first, end); });
    addBlocks(std::max(first, end), order.size());
    if (goesBack) blocks = {While{notEqual(next, integer(0)), std::move(blocks)}};
    llvm::append_range(importer.body, blocks);
    return readAll(results);
  }

private:
  void keep(mlir::Value value) {
    kept.try_emplace(value, importer, value.getType(), importer.nameOf(value));
  }

  void runBlock(size_t i) {
    mlir::Block& block = *order[i];
    llvm::DenseSet<mlir::Value> loaded;
    block.walk([&](mlir::Operation* op) {
      for (mlir::Value operand : op->getOperands()) {
        bool isFresh =
            operand.getParentBlock() == &block && !mlir::isa<mlir::BlockArgument>(operand);
        if (auto found = kept.find(operand);
            found != kept.end() && !isFresh && loaded.insert(operand).second)
          importer.bind(operand, found->second.read());
      }
    });
    importer.importBlock(block);
    for (mlir::Operation& op : block)
      for (mlir::Value result : op.getResults())
        if (auto found = kept.find(result); found != kept.end())
          found->second.write(importer.meaningOf(result));
    leave(i);
  }

  void leave(size_t from) {
    mlir::Operation* end = order[from]->getTerminator();
    llvm::SaveAndRestore current(importer.op, end);
    noteAttributes(end, importer.caveats);
    auto jump = [&](unsigned successor) {
      return importer.nested([&] {
        mlir::Block* target = end->getSuccessor(successor);
        mlir::OperandRange passed = mlir::cast<mlir::BranchOpInterface>(end)
                                        .getSuccessorOperands(successor)
                                        .getForwardedOperands();
        for (auto [argument, value] : llvm::zip(target->getArguments(), passed))
          kept.find(argument)->second.write(importer.meaningOf(value));
        int64_t place = llvm::find(order, target) - order.begin();
        goesBack |= place <= int64_t(from);
        importer.body.emplace_back(Store{next, integer(place)});
      });
    };
    Block rest;
    if (mlir::isa<mlir::cf::BranchOp>(end)) {
      rest = jump(0);
    } else if (mlir::isa<mlir::cf::CondBranchOp>(end)) {
      rest = {If{cast(boolType, importer.operand(0)), jump(0), jump(1)}};
    } else if (auto choice = mlir::dyn_cast<mlir::cf::SwitchOp>(end)) {
      rest = jump(0);
      for (unsigned i = end->getNumSuccessors(); i-- > 1;)
        rest = {If{
            equal(importer.operand(0),
                  constant(importer.operand(0).type(),
                           choice.getCaseValues()->getValues<llvm::APInt>()[i - 1].getZExtValue())),
            jump(i), std::move(rest)}};
    } else if (end->getName().getStringRef() == "ub.unreachable") {
      importer.assume(boolean(false), FaultKind::Undefined, "is reached");
      rest = {Store{next, integer(0)}};
    } else if (end->hasTrait<mlir::OpTrait::ReturnLike>()) {
      for (size_t i = 0; i < results.size(); ++i)
        results[i].write(importer.meaningOf(end->getOperand(i)));
      rest = {Store{next, integer(0)}};
    } else {
      importer.unsupported();
    }
    markLines(rest, importer.module.lineOf(end));
    llvm::append_range(importer.body, rest);
  }

  Importer& importer;
  std::vector<mlir::Block*> order;
  Expr next;
  std::vector<Variable> results;
  /// Block arguments, and values that outlive their block.
  llvm::DenseMap<mlir::Value, Variable> kept;
  bool goesBack = false;
};

} // namespace

Meanings importRegion(Importer& importer, mlir::Region& region,
                      std::span<const Importer::Meaning> arguments, mlir::TypeRange results) {
  if (region.hasOneBlock() && region.front().back().hasTrait<mlir::OpTrait::ReturnLike>())
    return importer.importBlock(region.front(), arguments);
  return BlockMachine(importer, region, results).run(arguments);
}

void importFunc(Importer& importer) {
  if (auto assertion = mlir::dyn_cast<mlir::cf::AssertOp>(importer.op))
    return importer.body.push_back(
        Require{.condition = cast(boolType, importer.operand(0)),
                .message = concat("the assertion at ", importer.module.placeOf(assertion).str(),
                                  " fails: ", assertion.getMsg().str()),
                .isAssertion = true});
  auto op = mlir::dyn_cast<mlir::func::CallOp>(importer.op);
  if (!op) importer.unsupported();
  auto callee =
      mlir::dyn_cast_or_null<mlir::func::FuncOp>(importer.module.lookUp(op, op.getCalleeAttr()));
  if (!callee || callee.isExternal()) {
    if (!importRunnerPrint(importer, op.getCallee())) callOpaque(importer, op, callee);
    return;
  }
  noteAttributes(callee, FunctionRole::Inlined, importer.caveats);
  checkNoAlias(importer, op, callee);
  if (llvm::is_contained(importer.callers, callee)) importer.unsupported("recursion");
  Meanings arguments;
  for (mlir::Value operand : op.getOperands()) arguments.push_back(importer.meaningOf(operand));
  importer.callers.push_back(callee);
  importer.bind(op.getResults(), importer.inAllocationScope([&] {
    return importRegion(importer, callee.getBody(), arguments, op.getResultTypes());
  }));
  importer.callers.pop_back();
}

} // namespace plumb::internal
