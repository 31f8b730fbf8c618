// Calls: of intrinsics, and of the C library's math functions.

#include "bridges/llvm/import/importer.h"
#include "bridges/llvm/import/promises.h"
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

/// Bit `i` of an integer, as 0 or 1.
Expr bitOf(const Expr& a, int i) {
  return apply(Op::And, {apply(Op::Shr, {a, constant(a.type(), i)}), constant(a.type(), 1)});
}

/// `a` with its groups of so many bits in reverse order.
Expr reversed(const Expr& a, int width) {
  Type type = a.type();
  Expr all = constant(type, 0);
  for (int at = 0; at < type.bits; at += width)
    all = all + apply(Op::And,
                      {apply(Op::Shr, {a, constant(type, at)}), constant(type, (1 << width) - 1)}) *
                    constant(type, Wide{1} << (type.bits - width - at));
  return all;
}

Expr counted(id::ID which, const Expr& a) {
  Type type = a.type();
  Expr count = constant(type, which == id::ctpop ? 0 : type.bits);
  for (int i = 0; i < type.bits; ++i) {
    int rest = type.bits - 1 - i;
    if (which == id::ctpop) count = count + bitOf(a, i);
    if (which == id::ctlz)
      count = select(less(a, constant(type, Wide{1} << i)), count, constant(type, rest));
    if (which == id::cttz)
      count = select(equal(bitOf(a, rest), constant(type, 0)), count, constant(type, rest));
  }
  return count;
}

/// One lane of an intrinsic on floats. Null if it is no such intrinsic.
Expr onFloats(id::ID which, const Lanes& in, Type result) {
  const Expr& a = in[0];
  const Expr& b = in.back();
  Type bits{Type::UInt, a.type().bits};
  auto isNegative = [&](const Expr& e) {
    return less(withSign(bitcast(bits, e)), constant(bits.withKind(Type::Int), 0));
  };
  switch (which) {
  case id::copysign:
    return select(isNegative(b), apply(Op::Neg, {apply(Op::Abs, {a})}), apply(Op::Abs, {a}));
  case id::trunc: return select(isNegative(a), apply(Op::Ceil, {a}), apply(Op::Floor, {a}));
  case id::minimum:
  case id::maximum: {
    Expr isLess = select(equal(a, b), isNegative(a), less(a, b));
    return select(both(equal(a, a), equal(b, b)),
                  which == id::minimum ? select(isLess, a, b) : select(isLess, b, a), a + b);
  }
  case id::fptosi_sat: return truncated(result, cast({Type::Int, result.bits}, a));
  case id::fptoui_sat: return truncated(result, cast({Type::UInt, result.bits}, a));
  default: return {};
  }
}

Expr saturating(Op op, bool isSigned, const Expr& a, const Expr& b) {
  Type type = a.type();
  if (!isSigned) return op == Op::Add ? a + minimum(b, apply(Op::Not, {a})) : a - minimum(a, b);
  Type range = withSign(a).type();
  return select(overflows(op, true, a, b),
                select(less(withSign(a), constant(range, 0)), constant(type, range.min()),
                       constant(type, range.max())),
                apply(op, {a, b}));
}

/// The high half of `a` and `b` side by side, shifted left; or the low half, shifted right.
Expr funnelShift(bool isLeft, const Expr& a, const Expr& b, const Expr& amount) {
  Type type = a.type();
  Expr one = constant(type, 1);
  Expr by = amount % type.bits;
  // In two shifts, since one by the whole width would be poison.
  Expr rest = constant(type, type.bits - 1) - by;
  return isLeft ? apply(Op::Shl, {a, by}) + apply(Op::Shr, {apply(Op::Shr, {b, one}), rest})
                : apply(Op::Shl, {apply(Op::Shl, {a, one}), rest}) + apply(Op::Shr, {b, by});
}

/// One lane of an intrinsic on integers. Null if it is no such intrinsic.
Expr onIntegers(id::ID which, const Lanes& in) {
  const Expr& a = in[0];
  const Expr& b = in[std::min<size_t>(1, in.size() - 1)];
  switch (which) {
  case id::smin: return withoutSign(minimum(withSign(a), withSign(b)));
  case id::smax: return withoutSign(maximum(withSign(a), withSign(b)));
  case id::umin: return minimum(a, b);
  case id::umax: return maximum(a, b);
  case id::abs:
    return poisonWhere(b.isInt(0) ? boolean(false)
                                  : equal(a, constant(a.type(), withSign(a).type().min())),
                       apply(Op::Abs, {withSign(a)}));
  case id::uadd_sat: return saturating(Op::Add, false, a, b);
  case id::usub_sat: return saturating(Op::Sub, false, a, b);
  case id::sadd_sat: return saturating(Op::Add, true, a, b);
  case id::ssub_sat: return saturating(Op::Sub, true, a, b);
  case id::fshl:
  case id::fshr: return a.type().bits > 1 ? funnelShift(which == id::fshl, a, b, in[2]) : Expr();
  case id::expect: return a;
  case id::bswap: return reversed(a, u8.bits);
  case id::bitreverse: return reversed(a, 1);
  case id::ctpop: return counted(which, a);
  case id::ctlz:
  case id::cttz:
    return poisonWhere(b.isInt(0) ? boolean(false) : equal(a, constant(a.type(), 0)),
                       counted(which, a));
  default: return {};
  }
}

/// How a reduction joins two lanes. Null if it is no reduction. Floats are joined in order.
Expr joined(id::ID which, const Expr& a, const Expr& b) {
  auto extreme = [&](id::ID scalar) {
    return truncated(a.type(), onIntegers(scalar, {withoutSign(a), withoutSign(b)}));
  };
  switch (which) {
  case id::vector_reduce_fadd: return a + b;
  case id::vector_reduce_fmul: return a * b;
  case id::vector_reduce_add: return truncated(a.type(), withoutSign(a) + withoutSign(b));
  case id::vector_reduce_mul: return truncated(a.type(), withoutSign(a) * withoutSign(b));
  case id::vector_reduce_and: return apply(Op::And, {a, b});
  case id::vector_reduce_or: return apply(Op::Or, {a, b});
  case id::vector_reduce_xor: return apply(Op::Xor, {a, b});
  case id::vector_reduce_smin: return extreme(id::smin);
  case id::vector_reduce_smax: return extreme(id::smax);
  case id::vector_reduce_umin: return extreme(id::umin);
  case id::vector_reduce_umax: return extreme(id::umax);
  default: return {};
  }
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
        if (total = total ? joined(which, total, lane) : lane; !total) refuse(name.str());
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
      lane = onFloats(which, in, type);
    } else if (!type.isFloat()) {
      for (Expr& each : in) each = each.type().isFloat() ? each : withoutSign(each);
      if (Expr value = onIntegers(which, in)) lane = truncated(type, value);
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
