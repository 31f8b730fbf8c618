// The functions that LLVM makes of loops, as loops again.

#include "bridges/llvm/import/importer.h"

namespace plumb::internal {
namespace {

/// A short copy is not a loop, since passes turn it into loads and stores.
std::optional<int64_t> shortLengthOf(const llvm::Instruction& call) {
  constexpr uint64_t mostBytes = 64;
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getOperand(2));
  return length != nullptr && length->getValue().ule(mostBytes)
             ? std::optional(length->getZExtValue())
             : std::nullopt;
}

} // namespace

bool LlvmImporter::isStrlen(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && callee->getName() == "strlen" && isOfLibrary(*call) &&
         call->getType()->isIntegerTy(u64.bits) && call->getArgOperand(0)->getType()->isPointerTy();
}

size_t LlvmImporter::nodesAddedBy(const llvm::Instruction& instruction) {
  if (isSetOrCopy(instruction)) return shortLengthOf(instruction) ? 0 : 4;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return isStrlen(instruction) ? 2 : call != nullptr && isOpaque(*call) ? 1 : 0;
}

Expr LlvmImporter::lengthOfString(const llvm::CallInst& call) {
  const llvm::Value* text = call.getArgOperand(0);
  Expr start =
      named(withAttributes(withAttributes(operand(0), text, call.getAttributes().getParamAttrs(0)),
                           text, call.getCalledFunction()->getAttributes().getParamAttrs(0)))[0];
  Target target = targetOf(text);
  Expr length = Expr::variable("length", u64);
  Expr byte = Expr::variable("byte", u8);
  graph.nodes[node].line = graph.nodes[node + 1].line = lineOf(call);
  graph.nodes[node].edges = {{boolean(true), node + 1, {{length, constant(u64, 0)}}}};
  ++node;
  access(target, start + cast(i64, length), byte, {});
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
  Target target = targetOf(call.getOperand(0));
  std::optional<Target> origin;
  if (llvm::isa<llvm::MemTransferInst>(call)) origin = targetOf(call.getOperand(1));
  // Were one of them `noalias`, an overlap would be undefined already.
  bool areApart = origin && target.object != nullptr && origin->object != nullptr &&
                  target.object != origin->object &&
                  (target.object->isNoAlias || origin->object->isNoAlias);
  if (llvm::isa<llvm::MemMoveInst>(call) && !areApart && !shortLengthOf(call))
    refuse("a long llvm.memmove between pointers that may overlap");
  if (llvm::isa<llvm::MemCpyInst>(call) && !areApart) {
    Expr distance = target.start + cast(u64, to) - (origin->start + cast(u64, from));
    Expr zero = constant(u64, 0);
    assume(select(equal(length, zero), boolean(true),
                  either(equal(distance, zero),
                         both(atMost(length, distance), atMost(length, zero - distance)))),
           "a memcpy's source and destination overlap");
  }

  int elementBytes =
      target.object != nullptr
          ? result.elements[target.object - graph.objects.data()].bytes()
          : int(std::min<uint64_t>(call.getDestAlign().valueOrOne().value(), u32.bytes()));
  auto valueAt = [&](const Expr& at, int bytes) {
    Type unit{Type::UInt, uint8_t(8 * bytes)};
    if (!origin) return cast(unit, from) * constant(unit, unit.max() / u8.max());
    Expr value = Expr::variable("copied", unit);
    access(*origin, from + at, value, {});
    return value;
  };
  if (std::optional<int64_t> total = shortLengthOf(call)) {
    std::vector<std::pair<Expr, Expr>> stores;
    for (int64_t at = 0; at < *total; at += stores.back().second.type().bytes())
      stores.emplace_back(
          to + at, valueAt(constant(i64, at), at + elementBytes <= *total ? elementBytes : 1));
    for (const auto& [place, value] : stores) access(target, place, {}, value);
    return;
  }

  Expr done = constant(u64, 0);
  for (int bytes : {elementBytes, 1}) {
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
    access(target, to + at, {}, valueAt(at, bytes));
    branch(named({trip + 1})[0], node, node + 1);
    done = named({done + count * bytes})[0];
  }
}

} // namespace plumb::internal
