// Calls of functions that are not looked into.

#include "bridges/llvm/import/attributes.h"
#include "bridges/llvm/import/importer.h"
#include "bridges/llvm/import/text_alone.h"

namespace plumb::internal {

using llvm::Attribute;

LlvmImporter::Lanes LlvmImporter::pointerParts(const llvm::Value* pointer, const Expr& offset) {
  return {offset, poisonWhere(negation(isNoPoison(offset)), objectOf(pointer))};
}

Expr LlvmImporter::pointerFrom(const Expr& offset, const Expr& object) {
  objectNumbers[current] = object;
  return poisonWhere(negation(isNoPoison(object)), offset);
}

LlvmImporter::Lanes LlvmImporter::opaqueCall(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (call.isInlineAsm()) refuse("inline assembly");
  if (call.canReturnTwice() || call.isMustTailCall() || call.hasByValArgument() ||
      call.hasInAllocaArgument() || call.isConvergent())
    refuse("a call that returns twice, is musttail or convergent, or copies an argument,");
  if (callee != nullptr &&
      (!callee->hasName() || callee->getCallingConv() != call.getCallingConv()))
    refuse("a call of a function without a name, or with another calling convention,");

  // A body's own step shows that it keeps its promises, so both sides may rely on the later ones.
  const llvm::Function* vouched = callee != nullptr && hasBody(*callee)
                                      ? later.getParent()->getFunction(callee->getName())
                                      : nullptr;
  if (vouched != nullptr &&
      (!isCheckedApart(*vouched, later) || vouched->arg_size() != callee->arg_size() ||
       typeOf(*vouched) != typeOf(*callee)))
    vouched = nullptr;
  llvm::AttributeList declared = vouched != nullptr  ? vouched->getAttributes()
                                 : callee != nullptr ? callee->getAttributes()
                                                     : llvm::AttributeList();

  Graph::Call made{conventionOf(call, vouched != nullptr),
                   {},
                   {},
                   promisesOf(call, declared, vouched != nullptr),
                   !call.getAttributes().hasFnAttr(Attribute::NoFree) &&
                       !declared.hasFnAttr(Attribute::NoFree),
                   lineOf(call)};
  if (call.isTailCall() && mayReachStack.contains(&call)) made.promises.insert("'tail'");
  if (isAfter && call.getAAMetadata()) refuse("alias metadata on a call");
  Graph::Edge edge{boolean(true), node + 1};
  auto pass = [&](const llvm::Value* value, Lanes lanes) {
    if (value->getType()->isPtrOrPtrVectorTy()) {
      if (value->getType()->isVectorTy()) refuse("an argument that is a vector of pointers");
      lanes = pointerParts(value, lanes[0]);
    }
    for (const Expr& lane : lanes)
      edge.moves.push_back(
          {made.arguments.emplace_back(Expr::variable("argument", lane.type())), lane});
  };
  if (callee == nullptr) pass(call.getCalledOperand(), lanesOf(call.getCalledOperand()));
  for (auto [i, argument] : llvm::enumerate(call.args()))
    pass(argument, named(withAttributes(withAttributes(lanesOf(argument), argument,
                                                       call.getAttributes().getParamAttrs(i)),
                                        argument, declared.getParamAttrs(i))));

  for (auto [number, object] : llvm::enumerate(graph.objects)) {
    if (!isAlive.contains(object.buffer) || (!object.isCaptured && !object.isMixed)) continue;
    made.callee += concat(", which sees whether object ", number, " is alive");
    edge.moves.push_back({made.arguments.emplace_back(Expr::variable("alive", boolType)),
                          isAlive.at(object.buffer)});
  }

  llvm::Type* type = call.getType();
  if (type->isVectorTy() && type->isPtrOrPtrVectorTy())
    refuse("a result that is a vector of pointers");
  if (!type->isVoidTy()) made.results = variablesFor(call, type);
  if (type->isPointerTy()) made.results.push_back(Expr::variable("object", u32));
  for (const Expr& each : made.results) edge.moves.push_back({each, constantBits(each.type(), 0)});
  Lanes lanes = made.results;
  graph.nodes[node].line = made.line;
  graph.nodes[node].edges = {std::move(edge)};
  graph.nodes[++node].call = std::move(made);
  if (type->isPointerTy()) lanes = {pointerFrom(lanes[0], lanes[1])};
  return withAttributes(withAttributes(withFastMath(lanes), &call, declared.getRetAttrs()), &call,
                        call.getAttributes().getRetAttrs());
}

} // namespace plumb::internal
