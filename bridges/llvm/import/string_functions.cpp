// The functions that LLVM makes of loops, as loops again.

#include "bridges/llvm/import/importer.h"

namespace plumb::internal {

bool LlvmImporter::isStrlen(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && callee->getName() == "strlen" && isOfLibrary(*call) &&
         call->getType()->isIntegerTy(u64.bits) && call->getArgOperand(0)->getType()->isPointerTy();
}

size_t LlvmImporter::nodesAddedBy(const llvm::Instruction& instruction) {
  return isSetOrCopy(instruction) ? 4 : isStrlen(instruction) ? 2 : 0;
}

Expr LlvmImporter::lengthOfString(const llvm::CallInst& call) {
  const llvm::Value* text = call.getArgOperand(0);
  Expr start =
      named(withAttributes(withAttributes(operand(0), text, call.getAttributes().getParamAttrs(0)),
                           text, call.getCalledFunction()->getAttributes().getParamAttrs(0)))[0];
  Expr length = Expr::variable("length", u64);
  Expr byte = Expr::variable("byte", u8);
  graph.nodes[node].line = graph.nodes[node + 1].line = lineOf(call);
  graph.nodes[node].edges = {{boolean(true), node + 1, {{length, constant(u64, 0)}}}};
  ++node;
  emit({Instruction::Load,
        byte,
        {},
        graph.pointers[baseOf(text)].buffer,
        start + cast(i64, length),
        boolean(true),
        aliasClassOf(call)});
  Expr ends = named({equal(byte, constant(u8, 0))})[0];
  Expr next = named({length + 1})[0];
  graph.nodes[node].edges = {{ends, node + 1}, {negation(ends), node, {{length, next}}}};
  ++node;
  return length;
}

/// First over whole elements, then over the bytes that are left.
void LlvmImporter::setOrCopy(const llvm::MemIntrinsic& call) {
  if (call.isVolatile()) refuse("an atomic or volatile access");
  auto argument = [&](unsigned i) {
    return named(
        withAttributes(operand(i), call.getOperand(i), call.getAttributes().getParamAttrs(i)))[0];
  };
  Expr to = argument(0);
  Expr from = argument(1);
  Expr length = named({cast(u64, argument(2))})[0];
  size_t target = baseOf(call.getOperand(0));
  std::optional<size_t> origin;
  if (llvm::isa<llvm::MemCpyInst>(call)) origin = baseOf(call.getOperand(1));
  // Were one of them `noalias`, an overlap would be undefined already.
  if (origin && (origin == target || (!isNoAlias(target) && !isNoAlias(*origin)))) {
    Expr distance = addressAt(call.getOperand(0), to) - addressAt(call.getOperand(1), from);
    Expr zero = constant(u64, 0);
    assume(select(equal(length, zero), boolean(true),
                  either(equal(distance, zero),
                         both(atMost(length, distance), atMost(length, zero - distance)))),
           "a memcpy's source and destination overlap");
  }

  Expr done = constant(u64, 0);
  for (int bytes : {result.elements[target].bytes(), 1}) {
    Type unit{Type::UInt, uint8_t(8 * bytes)};
    Expr count = named({(length - done) / bytes})[0];
    Expr trip = Expr::variable("trip", u64);
    auto branch = [&](const Expr& next, size_t body, size_t rest) {
      Expr goesOn = named({less(next, count)})[0];
      graph.nodes[node].line = lineOf(call);
      graph.nodes[node].edges = {{goesOn, body, {{trip, next}}}, {negation(goesOn), rest}};
      ++node;
    };
    branch(constant(u64, 0), node + 1, node + 2);
    Expr at = cast(i64, done) + cast(i64, trip) * bytes;
    Expr value = origin ? Expr::variable("copied", unit)
                        : cast(unit, from) * constant(unit, unit.max() / u8.max());
    if (origin)
      emit({Instruction::Load,
            value,
            {},
            graph.pointers[*origin].buffer,
            from + at,
            boolean(true),
            aliasClassOf(call)});
    emit({Instruction::Store,
          {},
          value,
          graph.pointers[target].buffer,
          to + at,
          boolean(true),
          aliasClassOf(call)});
    branch(named({trip + 1})[0], node, node + 1);
    done = named({done + count * bytes})[0];
  }
}

} // namespace plumb::internal
