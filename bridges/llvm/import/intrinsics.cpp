// Calls: of intrinsics, and of the C library's math functions.

#include "bridges/llvm/import/attributes.h"
#include "bridges/llvm/import/importer.h"
#include "bridges/llvm/import/lane_intrinsics.h"
#include "bridges/llvm/import/text_alone.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>

namespace plumb::internal {
namespace {

namespace id = llvm::Intrinsic;
using Lanes = LlvmImporter::Lanes;

/// Each has one operand. The C library and LLVM's intrinsics have the same names for them.
std::optional<Op> mathFunction(llvm::StringRef name) {
  static const std::map<llvm::StringRef, Op> table{
      {"fabs", Op::Abs},    {"sqrt", Op::Sqrt}, {"floor", Op::Floor}, {"ceil", Op::Ceil},
      {"exp", Op::Exp},     {"exp2", Op::Exp2}, {"log", Op::Log},     {"log2", Op::Log2},
      {"log10", Op::Log10}, {"sin", Op::Sin},   {"cos", Op::Cos},     {"tan", Op::Tan},
      {"tanh", Op::Tanh}};
  auto found = table.find(name);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Op> mathFunctionOf(const llvm::CallInst& call) {
  llvm::StringRef name = call.getCalledFunction()->getName();
  llvm::Type* type = call.getType();
  bool fits = call.arg_size() == 1 && call.getArgOperand(0)->getType() == type &&
              (type->isDoubleTy() || (type->isFloatTy() && name.consume_back("f")));
  return fits ? mathFunction(name) : std::nullopt;
}

} // namespace

Lanes LlvmImporter::intrinsic(const llvm::IntrinsicInst& call) {
  id::ID which = call.getIntrinsicID();
  llvm::StringRef name = id::getBaseName(which);
  auto alignment = [&](unsigned i) { return call.getParamAlign(i).valueOrOne().value(); };
  if (call.isLifetimeStartOrEnd()) {
    markLifetime(call);
    return {};
  }
  // It limits its scopes to one trip of a loop that it is in.
  if (which == id::experimental_noalias_scope_decl &&
      llvm::none_of(llvm::successors(call.getParent()), [&](const llvm::BasicBlock* next) {
        return llvm::is_contained(llvm::depth_first(next), call.getParent());
      }))
    return {};
  if (isSetOrCopy(call)) {
    setOrCopy(llvm::cast<llvm::MemIntrinsic>(call));
    return {};
  }
  if (which == id::masked_store || which == id::masked_scatter)
    return accessed(call.getOperand(1), call.getOperand(0)->getType(), alignment(1), operand(2),
                    operand(0));
  if (which == id::masked_load || which == id::masked_gather) {
    Lanes masks = operand(1);
    Lanes lanes = accessed(call.getOperand(0), call.getType(), alignment(0), masks);
    for (auto [lane, mask, otherwise] : llvm::zip(lanes, masks, operand(2)))
      lane = select(mask, lane, otherwise);
    return lanes;
  }

  std::vector<Lanes> inputs;
  for (const llvm::Use& argument : call.args()) {
    const llvm::Type* type = argument->getType()->getScalarType();
    if (!type->isIntegerTy() && !type->isFloatingPointTy()) refuse(name.str());
    inputs.push_back(withAttributes(lanesOf(argument), argument,
                                    call.getAttributes().getParamAttrs(argument.getOperandNo())));
  }
  if (inputs.empty()) refuse(name.str());
  if (which == id::assume) {
    assume(inputs[0][0], "an llvm.assume does not hold");
    return {};
  }
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call);
      checked != nullptr && !inputs[0][0].type().isBool()) {
    Op op = checked->getBinaryOp() == llvm::Instruction::Add   ? Op::Add
            : checked->getBinaryOp() == llvm::Instruction::Sub ? Op::Sub
                                                               : Op::Mul;
    Lanes lanes;
    for (auto [a, b] : llvm::zip(inputs[0], inputs[1])) lanes.push_back(apply(op, {a, b}));
    for (auto [a, b] : llvm::zip(inputs[0], inputs[1]))
      lanes.push_back(overflows(op, checked->isSigned(), a, b));
    return lanes;
  }
  if (name.starts_with("llvm.vector.reduce.")) {
    Expr total;
    for (const Lanes& each : inputs)
      for (const Expr& lane : each)
        if (total = total ? reductionStep(which, total, lane) : lane; !total) refuse(name.str());
    return {total};
  }
  if (!call.getType()->isIntOrIntVectorTy() && !call.getType()->isFPOrFPVectorTy())
    refuse(name.str());

  Lanes lanes(laneCountOf(call.getType()));
  Type type = scalarOf(call.getType());
  for (auto [i, lane] : llvm::enumerate(lanes)) {
    Lanes in;
    for (const Lanes& each : inputs) in.push_back(each[i % each.size()]);
    if (std::optional<Op> op = mathFunction(name.drop_front(llvm::StringRef("llvm.").size()))) {
      lane = apply(*op, {in[0]});
      result.callsLibrary |= isLibraryFunction(*op);
    } else if (which == id::fma || which == id::fmuladd) {
      lane = apply(Op::Fma, {in[0], in[1], in[2]});
      (which == id::fma ? result.hasFma : result.hasFmulAdd) = true;
    } else if (in[0].type().isFloat()) {
      lane = floatIntrinsic(which, in, type);
    } else if (!type.isFloat()) {
      for (Expr& each : in) each = each.type().isFloat() ? each : withoutSign(each);
      if (Expr value = integerIntrinsic(which, in)) lane = truncated(type, value);
    }
    if (!lane) refuse(name.str());
  }
  return lanes;
}

bool LlvmImporter::isOfLibrary(const llvm::CallInst& call) {
  const llvm::Function& callee = *call.getCalledFunction();
  return !hasBody(callee) && callee.hasExternalLinkage() && !call.isNoBuiltin() &&
         call.getCallingConv() == callee.getCallingConv() && call.arg_size() == 1;
}

bool LlvmImporter::isOpaque(const llvm::CallInst& call) {
  return call.getCalledFunction() == nullptr ||
         (!call.getCalledFunction()->isIntrinsic() && !isStrlen(call) &&
          !(mathFunctionOf(call) && isOfLibrary(call)));
}

Lanes LlvmImporter::called(const llvm::CallInst& call) {
  if (call.hasOperandBundles()) refuse("an operand bundle");
  if (isOpaque(call)) return opaqueCall(call);
  const llvm::Function* callee = call.getCalledFunction();
  for (const llvm::Value* argument : call.args()) {
    const Bases& own = basesOf(argument);
    bool mayBeOnStack = (own.hasOthers && argument->getType()->isPtrOrPtrVectorTy() &&
                         mayReachStack.contains(&call)) ||
                        llvm::any_of(own.objects, [&](size_t base) {
                          return graph.objects[base].kind == Graph::Object::Stack;
                        });
    if (call.isTailCall() && mayBeOnStack) refuse("a tail call that may be given an alloca");
  }
  Lanes lanes;
  if (const auto* known = llvm::dyn_cast<llvm::IntrinsicInst>(&call)) {
    lanes = intrinsic(*known);
  } else if (isStrlen(call)) {
    lanes = withAttributes({lengthOfString(call)}, nullptr, callee->getAttributes().getRetAttrs());
  } else {
    Op op = mathFunctionOf(call).value();
    lanes = withAttributes(operand(0), nullptr, call.getAttributes().getParamAttrs(0));
    lanes = withAttributes(lanes, nullptr, callee->getAttributes().getParamAttrs(0));
    lanes = withAttributes({apply(op, {lanes[0]})}, nullptr, callee->getAttributes().getRetAttrs());
    result.callsLibrary |= isLibraryFunction(op);
  }
  if (std::string unread = unreadAttributeOf(call); !unread.empty())
    refuse("a call with the attribute " + unread);
  return withAttributes(withFastMath(lanes), &call, call.getAttributes().getRetAttrs());
}

} // namespace plumb::internal
