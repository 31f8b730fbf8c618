// Calls, and the branches of the cf dialect. A function that has a body is inlined.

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

void callOpaque(Importer& importer, mlir::func::CallOp op) {
  Call call{op.getCallee().str(), {}};
  importer.opaqueCallees.insert(call.callee);
  std::vector<std::pair<Expr, Expr>> earlier;
  for (mlir::Value operand : op.getOperands()) {
    if (!std::holds_alternative<MemRef>(importer.meaningOf(operand))) {
      llvm::append_range(call.arguments, importer.lanesOf(operand));
      continue;
    }
    MemRef given = importer.memrefOf(operand);
    if (mlir::isa<mlir::TensorType>(operand.getType())) given = importer.copyOf(given);
    call.arguments.insert(call.arguments.end(), {importer.bufferOf(given), given.offset});
    llvm::append_range(call.arguments, given.sizes);
    llvm::append_range(call.arguments, given.strides);
    if (importer.mayPointInto(given, importer.readOnly))
      importer.liberties.insert("gives constant memory to @" + call.callee);
    // The callee can tell which memrefs share memory, with each other or with a global.
    auto [base, shift] = earlier.emplace_back(importer.baseOf(importer.bufferOf(given)));
    auto first = std::ranges::find(earlier, base, &std::pair<Expr, Expr>::first);
    call.arguments.insert(call.arguments.end(),
                          {number(globalTag(base).value_or(first - earlier.begin())),
                           shift == first->second ? number(0) : shift - first->second});
  }
  std::vector<Variable> results = resultVariables(importer);
  for (const Variable& result : results) call.arguments.push_back(result.buffer());
  importer.body.emplace_back(std::move(call));
  importer.bind(op.getResults(), readAll(results));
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
    for (size_t i = 1; i < order.size(); ++i)
      blocks.emplace_back(
          If{equal(next, integer(int64_t(i))), importer.nested([&] { runBlock(i); })});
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
  // Nothing is said of a run whose assertion fails.
  if (mlir::isa<mlir::cf::AssertOp>(importer.op))
    return importer.assume(cast(boolType, importer.operand(0)), FaultKind::Unsupported, "fails");
  auto op = mlir::dyn_cast<mlir::func::CallOp>(importer.op);
  if (!op) importer.unsupported();
  auto callee =
      mlir::SymbolTable::lookupNearestSymbolFrom<mlir::func::FuncOp>(op, op.getCalleeAttr());
  if (!callee || callee.isExternal()) return callOpaque(importer, op);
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
