// Recovers statements from structured control flow: counted loops, diamonds, and early failures.

#include "bridges/llvm/lift.h"

#include "bridges/llvm/claims.h"
#include "bridges/llvm/launches.h"
#include "ir/abi.h"
#include "ir/build.h"
#include "ir/error.h"
#include "ir/kernel.h"
#include "ir/prefetch.h"
#include "ir/walk.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace plumb::internal {
namespace {

using llvm::BasicBlock;
using llvm::dyn_cast;
using llvm::Instruction;
namespace pm = llvm::PatternMatch;

/// `value` if it calls the runtime's function `name`, with its own function's context.
const llvm::CallInst* runtimeCall(const llvm::Value* value, const char* name) {
  const auto* call = dyn_cast<llvm::CallInst>(value);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  bool matches = callee != nullptr && callee->isDeclaration() && callee->getName() == name &&
                 !call->arg_empty() && !call->getFunction()->getReturnType()->isVoidTy() &&
                 call->getArgOperand(0) == call->getFunction()->getArg(0);
  return matches ? call : nullptr;
}

/// Whether the block only explains, frees, and returns a failure.
bool isFailure(const BasicBlock& block) {
  const auto* end = dyn_cast<llvm::ReturnInst>(block.getTerminator());
  const auto* status =
      end != nullptr ? llvm::dyn_cast_or_null<llvm::ConstantInt>(end->getReturnValue()) : nullptr;
  return status != nullptr && !status->isZero() && llvm::all_of(block, [&](const Instruction& i) {
           return &i == end || i.isLifetimeStartOrEnd() ||
                  runtimeCall(&i, abi::refuse) != nullptr ||
                  runtimeCall(&i, abi::free) != nullptr ||
                  runtimeCall(&i, abi::freeBuffer) != nullptr;
         });
}

/// The call whose success the comparison tests, if that is one of the runtime's.
const llvm::CallInst* testedCall(const llvm::Value* condition) {
  const auto* test = dyn_cast<llvm::ICmpInst>(condition);
  if (test == nullptr || !test->isEquality() || !pm::match(test->getOperand(1), pm::m_Zero()))
    return nullptr;
  bool givesPointer = test->getPredicate() == llvm::CmpInst::ICMP_NE;
  for (const char* name :
       givesPointer ? std::vector{abi::allocate, abi::allocateBuffer}
                    : std::vector{abi::parallelFor, abi::checkSize, abi::transfer, abi::launch})
    if (const llvm::CallInst* call = runtimeCall(test->getOperand(0), name)) return call;
  return nullptr;
}

class Lifter {
public:
  Lifter(const llvm::Function& function, ValueLifter& values, MemoryLifter& memory,
         LaunchLifter& launches)
      // The tree only reads the function.
      : function(function), dominators(const_cast<llvm::Function&>(function)), values(values),
        memory(memory), launches(launches) {}

  Block lift() { return liftUntil(&function.getEntryBlock(), nullptr); }

private:
  /// From `block` up to a branch to `stop`, or, if that is null, a successful return.
  Block liftUntil(const BasicBlock* block, const BasicBlock* stop) {
    Block out;
    while (block != stop) {
      if (!visited.insert(block).second)
        cannotLift(block->front(), "is reached in an unstructured way");
      if (llvm::isa<llvm::PHINode>(block->front()) && !values.known.contains(&block->front())) {
        block = liftLoop(*block, out);
        continue;
      }
      for (const Instruction& instruction : *block) {
        if (stop == nullptr && liftLastCall(instruction, out)) return out;
        if (!instruction.isTerminator()) liftInstruction(instruction, out);
      }
      const Instruction* end = block->getTerminator();
      if (stop == nullptr && llvm::isa<llvm::ReturnInst>(end) &&
          (end->getNumOperands() == 0 || pm::match(end->getOperand(0), pm::m_ZeroInt())))
        break;
      const auto* branch = dyn_cast<llvm::BranchInst>(end);
      if (branch == nullptr) cannotLift(*end);
      block = branch->isConditional() ? liftBranch(*branch, out) : branch->getSuccessor(0);
    }
    return out;
  }

  /// A function may end by calling another, which nothing else calls.
  bool liftLastCall(const Instruction& instruction, Block& out) {
    const auto* call = dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || callee->isDeclaration()) return false;
    const auto* end = dyn_cast<llvm::ReturnInst>(call->getNextNode());
    if (end == nullptr || end->getReturnValue() != call || !callee->hasOneUse() ||
        call->arg_empty() || call->getArgOperand(0) != function.getArg(0))
      cannotLift(*call);
    for (const llvm::Argument& argument : llvm::drop_begin(callee->args()))
      values.known[&argument] = Expr(values.of(call->getArgOperand(argument.getArgNo())));
    Block body = Lifter(*callee, values, memory, launches).lift();
    // Allocations are apart, and compiled code refuses an output that overlaps another argument.
    ExprSet updated = atomicallyUpdatedIn(body);
    for (const llvm::Argument& argument : callee->args()) {
      auto isSame = [&](const llvm::Argument& other) {
        return values.known.lookup(&other) == values.known.lookup(&argument);
      };
      if (argument.hasNoAliasAttr() &&
          (memory.hasViews() || updated.contains(memory.bufferAt(&argument)) ||
           llvm::count_if(callee->args(), isSame) > 1))
        cannotLift(argument, "may not be the only way to its storage");
    }
    append(out, std::move(body));
    return true;
  }

  /// A branch whose arms only load and compute a vector is a select, with a mask on each load.
  bool liftChoice(const llvm::BranchInst& branch, Block& out) {
    const BasicBlock* join = branch.getSuccessor(0)->getSingleSuccessor();
    const auto* chosen = join != nullptr ? dyn_cast<llvm::PHINode>(&join->front()) : nullptr;
    if (chosen == nullptr || !chosen->getType()->isVectorTy()) return false;
    Expr condition = values.of(branch.getCondition());
    std::vector<Expr> results;
    for (const BasicBlock* arm : llvm::successors(&branch)) {
      if (arm->getSinglePredecessor() == nullptr || arm->getSingleSuccessor() != join ||
          chosen->getNumIncomingValues() != 2)
        cannotLift(branch);
      Expr isTaken = results.empty() ? condition : negation(condition);
      Block lifted = liftUntil(arm, join);
      // A branch on poison is undefined. Once it is a select, only a load's mask still says so.
      if (llvm::none_of(lifted, [](const Stmt& stmt) {
            return stmt.as<Let>() != nullptr && stmt.as<Let>()->value.isAccess();
          }))
        cannotLift(branch, "has an arm that loads nothing");
      for (const Stmt& stmt : lifted) {
        const auto* let = stmt.as<Let>();
        if (let == nullptr || isPrefetch(let->value)) cannotLift(branch, "has an arm with effects");
        out.emplace_back(Let{let->var, rewrite(let->value, [&](const Expr& e) {
                               if (!e.isAccess()) return e;
                               if (!e.mask().isInt(1)) cannotLift(branch, "has a mask in an arm");
                               return withMask(e, broadcast(isTaken, e.type().lanes));
                             })});
      }
      results.push_back(values.of(chosen->getIncomingValueForBlock(arm)));
    }
    Type type = results[0].type();
    Let let{Expr::variable("chosen", type),
            select(broadcast(condition, type.lanes), results[0], cast(type.element(), results[1]))};
    values.known[chosen] = let.var;
    out.emplace_back(std::move(let));
    return true;
  }

  /// Each of these two returns the block that follows.
  const BasicBlock* liftBranch(const llvm::BranchInst& branch, Block& out) {
    const BasicBlock* then = branch.getSuccessor(0);
    const BasicBlock* otherwise = branch.getSuccessor(1);
    if (isFailure(*otherwise)) {
      if (testedCall(branch.getCondition()) == nullptr)
        out.emplace_back(requirement(values.of(branch.getCondition()), *otherwise));
      return then;
    }
    if (liftChoice(branch, out)) return then->getSingleSuccessor();
    for (const llvm::DomTreeNode* child : *dominators.getNode(branch.getParent())) {
      const BasicBlock* join = child->getBlock();
      if (join == then || join == otherwise) continue;
      out.emplace_back(
          If{values.of(branch.getCondition()), liftUntil(then, join), liftUntil(otherwise, join)});
      return join;
    }
    cannotLift(branch, "has arms that do not meet again");
  }

  const BasicBlock* liftLoop(const BasicBlock& header, Block& out) {
    const auto& counter = llvm::cast<llvm::PHINode>(header.front());
    const auto* test = dyn_cast<llvm::ICmpInst>(counter.getNextNode());
    const auto* branch = dyn_cast<llvm::BranchInst>(header.getTerminator());
    bool counts =
        header.size() == 3 && test != nullptr && branch != nullptr && branch->isConditional() &&
        branch->getCondition() == test && llvm::ICmpInst::isLT(test->getPredicate()) &&
        !test->hasSameSign() && test->getOperand(0) == &counter &&
        counter.getNumIncomingValues() == 2 &&
        !dominators.dominates(&header, counter.getIncomingBlock(0)) &&
        dominators.dominates(branch->getSuccessor(0), counter.getIncomingBlock(1)) &&
        pm::match(counter.getIncomingValue(1), pm::m_Add(pm::m_Specific(&counter), pm::m_One()));
    if (!counts) cannotLift(counter, "does not count a loop");
    // Below its bound, the counter cannot wrap in the sense that it is compared in.
    const auto* step = llvm::cast<Instruction>(counter.getIncomingValue(1));
    if ((test->isSigned() ? step->hasNoUnsignedWrap() : step->hasNoSignedWrap()) ||
        !step->hasOneUse())
      cannotLift(*step, "may wrap");
    steps.insert(step);

    auto bound = [&](const llvm::Value* v) {
      return test->isSigned() ? values.asSigned(v) : values.asUnsigned(v);
    };
    For loop{{}, bound(counter.getIncomingValue(0)), bound(test->getOperand(1))};
    values.known[&counter] = loop.var = Expr::variable(hintedName(counter), loop.begin.type());
    loop.body = liftUntil(branch->getSuccessor(0), &header);
    values.known.erase(&counter);
    out.emplace_back(std::move(loop));
    return branch->getSuccessor(1);
  }

  Require requirement(const Expr& condition, const BasicBlock& failure) {
    const llvm::CallInst* call = runtimeCall(&failure.front(), abi::refuse);
    llvm::StringRef message;
    if (call == nullptr || call->arg_size() < 3 ||
        !llvm::getConstantStringInfo(call->getArgOperand(1), message))
      cannotLift(failure.front(), "fails without saying why");
    Require require{condition, message.str()};
    for (unsigned i = 3; i < call->arg_size(); ++i)
      require.values.push_back(values.asSigned(call->getArgOperand(i)));
    return require;
  }

  void liftInstruction(const Instruction& instruction, Block& out) {
    // A test of success is read with its branch.
    if (steps.contains(&instruction) || testedCall(&instruction) != nullptr) return;
    // What a kernel learns of its launch was bound before its body.
    if (values.known.contains(&instruction)) return;
    if (pm::match(&instruction, pm::m_Intrinsic<llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all>(
                                    pm::m_ZeroInt()))) {
      out.emplace_back(Barrier{});
      return;
    }
    if (memory.lift(instruction, out) || liftRuntimeCall(instruction, out)) return;
    // A splat's insertion is read with its shuffle.
    if (llvm::isa<llvm::InsertElementInst>(instruction)) return;
    Expr value = values.compute(instruction, out);
    if (std::string name = hintedName(instruction); !name.empty() && !value.isSymbol()) {
      Let let{Expr::variable(name, value.type()), value};
      out.emplace_back(let);
      value = let.var;
    }
    values.known[&instruction] = value;
  }

  /// What follows a call is lifted as if it succeeded, so failure must end the run at once.
  static void expectTested(const llvm::CallInst& call, unsigned arguments) {
    const auto* branch = dyn_cast<llvm::BranchInst>(
        call.getNextNode()->getNextNode() != nullptr ? call.getNextNode()->getNextNode() : &call);
    if (call.arg_size() != arguments || branch == nullptr || !branch->isConditional() ||
        testedCall(branch->getCondition()) != &call || !isFailure(*branch->getSuccessor(1)))
      cannotLift(call, "is not tested for failure");
  }

  bool liftRuntimeCall(const Instruction& instruction, Block& out) {
    if (const llvm::CallInst* call = runtimeCall(&instruction, abi::free)) {
      if (runtimeCall(call->getArgOperand(1), abi::allocate) == nullptr)
        cannotLift(*call, "frees what was not allocated");
      out.emplace_back(Free{memory.bufferAt(call->getArgOperand(1))});
    } else if (const llvm::CallInst* call = runtimeCall(&instruction, abi::allocate)) {
      expectTested(*call, 3);
      int64_t alignment = values.of(call->getArgOperand(2)).asInt().value_or(0);
      if (alignment <= 0 || alignment > INT32_MAX) cannotLift(*call);
      Allocate allocate{Expr::buffer(hintedName(*call), u8),
                        {values.asSigned(call->getArgOperand(1))},
                        int(alignment)};
      values.known[call] = allocate.buffer;
      out.emplace_back(allocate);
    } else if (const llvm::CallInst* call = runtimeCall(&instruction, abi::checkSize)) {
      expectTested(*call, 2);
    } else if (const llvm::CallInst* call = runtimeCall(&instruction, abi::allocateBuffer)) {
      expectTested(*call, 5);
      out.emplace_back(launches.allocateBuffer(*call));
    } else if (const llvm::CallInst* call = runtimeCall(&instruction, abi::freeBuffer)) {
      out.emplace_back(Free{launches.bufferOf(call->getArgOperand(1))});
    } else if (const llvm::CallInst* call = runtimeCall(&instruction, abi::transfer)) {
      expectTested(*call, 4);
      out.emplace_back(launches.transfer(*call));
    } else if (const llvm::CallInst* call = runtimeCall(&instruction, abi::launch)) {
      expectTested(*call, call->arg_size());
      out.emplace_back(launches.launch(*call, [&](const llvm::Function& kernel) {
        return Lifter(kernel, values, memory, launches).lift();
      }));
    } else if (const llvm::CallInst* call = runtimeCall(&instruction, abi::parallelFor)) {
      expectTested(*call, 5);
      const auto* task = dyn_cast<llvm::Function>(call->getArgOperand(1));
      if (task == nullptr || task->isDeclaration() || task->arg_size() != 3 || !task->hasOneUse())
        cannotLift(*call);
      For loop{Expr::variable(hintedName(*call), i64), values.asSigned(call->getArgOperand(2)),
               values.asSigned(call->getArgOperand(3)), LoopKind::Parallel};
      values.known[task->getArg(1)] = loop.var;
      memory.passClosure(call->getArgOperand(4), task->getArg(2));
      loop.body = Lifter(*task, values, memory, launches).lift();
      out.emplace_back(std::move(loop));
    } else {
      return false;
    }
    return true;
  }

  const llvm::Function& function;
  llvm::DominatorTree dominators;
  ValueLifter& values;
  MemoryLifter& memory;
  LaunchLifter& launches;
  llvm::SmallPtrSet<const BasicBlock*, 32> visited;
  llvm::SmallPtrSet<const Instruction*, 16> steps;
};

} // namespace

Function liftLlvm(const llvm::Module& module, const llvm::Module* kernels,
                  const Function& signature) {
  const llvm::Function* entry = module.getFunction(abi::entry);
  std::vector<Expr> symbols = abi::argumentsOf(signature);
  std::vector<Expr> handled = abi::handlesOf(signature);
  if (entry == nullptr || entry->isDeclaration() ||
      entry->arg_size() != 1 + symbols.size() + handled.size())
    throw Unsupported("the emitted code has no entry with these arguments");
  for (const llvm::Module* each : {&module, kernels})
    if (each != nullptr) refuseUncheckedClaims(*each, signature);
  ValueLifter values;
  for (unsigned i = 0; i < symbols.size(); ++i) {
    const llvm::Argument* argument = entry->getArg(i + 1);
    Type type = symbols[i].type();
    bool fits =
        symbols[i].is(Op::Buffer)
            ? argument->getType()->isPointerTy()
            : ValueLifter::typeOf(argument) == (type.isSigned() ? type.withKind(Type::UInt) : type);
    if (!fits) cannotLift(*argument, "has the wrong type");
    values.known[argument] = symbols[i];
  }
  MemoryLifter memory(values);
  LaunchLifter launches(values, kernels);
  for (unsigned i = 0; i < handled.size(); ++i)
    launches.handles[entry->getArg(1 + symbols.size() + i)] = handled[i];
  try {
    return {signature.name,
            signature.parameters,
            {},
            Lifter(*entry, values, memory, launches).lift(),
            signature.separateMemories};
  } catch (const TypeError& error) {
    throw Unsupported(concat("in the emitted code, ", error.what()));
  }
}

} // namespace plumb::internal
