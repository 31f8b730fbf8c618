#include "bridges/mlir/pointers.h"
#include "ir/overflow.h"
#include "ir/semantics.h"

#include <llvm/ADT/StringSwitch.h>
#include <mlir/Dialect/Arith/IR/Arith.h>

#include <cmath>

namespace plumb::internal {
namespace {

namespace arith = mlir::arith;

static_assert(unsigned(arith::FastMathFlags::nsz) == (looseZeros & fastMathFlags));

constexpr int outlineDepth = 3;

/// Tells a function's float ops apart, whatever a loop transformation does to their subscripts.
llvm::hash_code outlineOf(mlir::Value value, int depth) {
  mlir::Operation* op = value.getDefiningOp();
  if (op == nullptr)
    return mlir::isa<mlir::FunctionOpInterface>(value.getParentRegion()->getParentOp())
               ? mlir::cast<mlir::BlockArgument>(value).getArgNumber() + 1
               : 0;
  llvm::hash_code hash = llvm::hash_value(plainNameOf(op));
  for (mlir::Value operand : op->getOperands())
    if (depth > 0 && !operand.getType().isIndex())
      hash = llvm::hash_combine(hash, outlineOf(operand, depth - 1));
  return hash;
}

Expr isNaN(const Expr& e) { return notEqual(e, e); }
Expr isNegative(const Expr& e) { return less(asSigned(e), constant(asSigned(e).type(), 0)); }

/// Whether the op overflows as unsigned, given that it does not as signed. This form multiplies and
/// divides nothing, so it can be proved of an address.
Expr alsoOverflowsUnsigned(llvm::StringRef name, const Expr& a, const Expr& b, const Expr& result) {
  Expr one = constant(a.type(), 1);
  if (name == "muli")
    return either(both(isNegative(a), less(one, b)), both(isNegative(b), less(one, a)));
  if (name != "addi") return overflows(name, false, a, b, result);
  return either(both(isNegative(a), isNegative(b)),
                both(either(isNegative(a), isNegative(b)), negation(isNegative(result))));
}

/// NaN wins, and -0 is less than +0; or, where `flipsZeros` is given and holds, greater.
Expr extreme(bool greatest, const Expr& a, const Expr& b, const Expr& flipsZeros = {}) {
  Type bits = a.type().withKind(Type::UInt);
  auto tie = [&](bool takesPlus) {
    return bitcast(a.type(),
                   apply(takesPlus ? Op::And : Op::Or, {bitcast(bits, a), bitcast(bits, b)}));
  };
  Expr ofEquals = flipsZeros ? select(flipsZeros, tie(!greatest), tie(greatest)) : tie(greatest);
  return select(either(isNaN(a), isNaN(b)), a + b,
                select(equal(a, b), ofEquals, greatest ? maximum(a, b) : minimum(a, b)));
}

/// Poison unless the value, rounded toward zero, fits.
Expr toInteger(Type type, const Expr& a) {
  // A half cannot hold the limits.
  if (a.type().bits == 16) return toInteger(type, cast(f32, a));
  Expr whole = select(less(a, constant(a.type(), 0)), apply(Op::Ceil, {a}), apply(Op::Floor, {a}));
  Expr fits = both(atMost(constant(a.type(), type.min()), whole),
                   less(whole, constant(a.type(), type.max() + 1)));
  return poisonIf(negation(fits), cast(type, a));
}

/// The operand that is not NaN wins. Which of two zeros does is left open.
Expr extremeNumber(Importer& importer, bool greatest, const Expr& a, const Expr& b) {
  importer.imported.looseAnywhere |= eitherZero;
  return select(isNaN(a), b, select(isNaN(b), a, extreme(greatest, a, b, importer.openChoice())));
}

/// The high half of a product, or a sum's carry.
Expr highPart(Importer& importer, llvm::StringRef name, const Expr& a, const Expr& b) {
  Type type = a.type();
  if (name == "addui_extended") return less(a + b, a);
  bool isSigned = name == "mulsi_extended";
  auto shifted = [](const Expr& e, int bits) { return apply(Op::Shr, {e, constant(u64, bits)}); };
  if (type.bits <= 32)
    return shifted(cast(u64, isSigned ? asSigned(a) : a) * cast(u64, isSigned ? asSigned(b) : b),
                   type.bits);
  if (type.bits != 64) importer.unsupported("this width");
  Expr high = highProduct(a, b);
  return isSigned ? high - select(isNegative(a), b, constant(u64, 0)) -
                        select(isNegative(b), a, constant(u64, 0))
                  : high;
}

/// Null if the op is not one of these.
Expr valueOf(Importer& importer, llvm::StringRef name) {
  Type type = importer.resultType();
  Expr a = importer.operand(0);
  Expr b = importer.operand(importer.op->getNumOperands() - 1);
  auto floatOp = llvm::StringSwitch<std::optional<Op>>(name)
                     .Case("addf", Op::Add)
                     .Case("subf", Op::Sub)
                     .Case("mulf", Op::Mul)
                     .Case("divf", Op::Div)
                     .Default(std::nullopt);
  if ((name == "addf" || name == "mulf") && !importer.isInReduction) {
    ++importer.caveats.orderedSums;
    if (importer.payloadPoint.empty() && importer.sharing.isInLoop() &&
        !mlir::isa<mlir::TensorType>(importer.op->getResult(0).getType()))
      importer.caveats.isOrderOpen.push_back(false);
  }
  if (floatOp) return apply(*floatOp, {a, b});
  if (name == "negf") return apply(Op::Neg, {a});
  if (name == "maximumf" || name == "minimumf") return extreme(name == "maximumf", a, b);
  if (name == "maxnumf" || name == "minnumf")
    return extremeNumber(importer, name == "maxnumf", a, b);
  if (name == "remf") return apply(Op::TruncRem, {a, b});
  if (name == "select") return select(cast(boolType, a), importer.operand(1), b);
  if (llvm::is_contained({"extui", "trunci", "index_castui", "uitofp", "fptoui", "extf", "truncf"},
                         name))
    return convert(type, a, false);
  if (llvm::is_contained({"extsi", "index_cast", "sitofp", "fptosi"}, name))
    return convert(type, a, true);
  if (name == "bitcast") return reinterpret(importer, type, a);
  if (auto compare = mlir::dyn_cast<arith::CmpIOp>(importer.op))
    return compareIntegers(stringifyEnum(compare.getPredicate()), a, b);
  if (auto compare = mlir::dyn_cast<arith::CmpFOp>(importer.op))
    return compareFloats(stringifyEnum(compare.getPredicate()), a, b);
  return {};
}

/// Poison where anything that the op has `seen` breaks `nnan` or `ninf`.
Expr withFiniteFlags(const Importer::Lanes& seen, arith::FastMathFlags flags, Expr result) {
  for (const Expr& e : seen) {
    if (e.type().isFloat() && bitEnumContainsAll(flags, arith::FastMathFlags::nnan))
      result = poisonIf(isNaN(e), result);
    if (e.type().isFloat() && bitEnumContainsAll(flags, arith::FastMathFlags::ninf))
      result = poisonIf(equal(apply(Op::Abs, {e}), constant(e.type(), 1) / constant(e.type(), 0)),
                        result);
  }
  return result;
}

std::optional<arith::FastMathFlags> fastMathFlagsOf(Importer& importer) {
  if (auto own = importer.op->getAttrOfType<arith::FastMathFlagsAttr>("fastmath"))
    return own.getValue();
  mlir::Attribute llvms = importer.op->getAttr("fastmathFlags");
  if (!llvms) return std::nullopt;
  // The two dialects give their flags the same names, but not the same bits.
  std::string text = textOf(llvms);
  auto flags = arith::symbolizeFastMathFlags(llvm::StringRef(text).split('<').second.drop_back());
  if (!flags) importer.unsupported(text);
  return flags;
}

} // namespace

Expr overflows(llvm::StringRef name, bool isSigned, const Expr& a, const Expr& b,
               const Expr& result) {
  auto signedAs = [&](const Expr& e) { return isSigned ? asSigned(e) : e; };
  if (name == "trunci") return notEqual(cast(a.type(), signedAs(result)), a);
  if (name == "shli") return notEqual(apply(Op::Shr, {signedAs(result), signedAs(b)}), signedAs(a));
  if (name == "muli")
    return isSigned ? productOverflows(asSigned(a), asSigned(b))
                    : both(notEqual(a, constant(a.type(), 0)), notEqual(result / a, b));
  bool adds = name == "addi";
  if (!isSigned) return adds ? less(result, a) : less(a, b);
  return both(apply(adds ? Op::Eq : Op::Ne, {isNegative(a), isNegative(b)}),
              notEqual(isNegative(result), isNegative(a)));
}

Expr highProduct(const Expr& a, const Expr& b) {
  auto high = [](const Expr& e) { return apply(Op::Shr, {e, constant(u64, 32)}); };
  auto low = [](const Expr& e) { return apply(Op::And, {e, constant(u64, UINT32_MAX)}); };
  Expr middle = high(a) * low(b) + high(low(a) * low(b));
  return high(a) * high(b) + high(middle) + high(low(a) * high(b) + low(middle));
}

Importer::Lanes regroupBits(Importer& importer, const Importer::Lanes& lanes, Type to) {
  Type from = lanes[0].type().withKind(Type::UInt);
  Importer::Lanes result;
  for (int64_t start = 0; start < std::ssize(lanes) * from.bits; start += to.bits) {
    Expr joined;
    for (int64_t lane = start / from.bits; lane * from.bits < start + to.bits; ++lane) {
      int64_t offset = lane * from.bits - start;
      Expr part = cast(u64, reinterpret(importer, from, lanes[lane]));
      if (offset != 0)
        part = apply(offset > 0 ? Op::Shl : Op::Shr, {part, constant(u64, std::abs(offset))});
      joined = joined ? joined + part : part;
    }
    result.push_back(reinterpret(importer, to, cast(to.withKind(Type::UInt), joined)));
  }
  return result;
}

Expr convert(Type type, const Expr& e, bool isSigned) {
  if (!e.type().isFloat()) return cast(type, isSigned ? asSigned(e) : e);
  return cast(type,
              type.isFloat() ? e : toInteger(type.withKind(isSigned ? Type::Int : Type::UInt), e));
}

void noteUnorderedReduction(Importer& importer) {
  importer.imported.looseAnywhere |= unorderedReduction;
  ++importer.caveats.unorderedReductions;
  importer.caveats.isOrderOpen.push_back(true);
  importer.caveats.repeatsReductions |= importer.sharing.isInLoop();
  // Its last operand is what it starts from.
  if (importer.openReductions.contains(importer.op->getOperands().back().getDefiningOp()))
    ++importer.caveats.chainedReductions;
  importer.openReductions.insert(importer.op);
}

Expr reinterpret(Importer& importer, Type type, const Expr& e) {
  if (type == e.type()) return e;
  importer.function.rules.keepsNaNBits |= e.type().isFloat();
  return bitcast(type,
                 type.isFloat() && e.type().isFloat() ? bitcast(type.withKind(Type::UInt), e) : e);
}

Expr compareFloats(llvm::StringRef predicate, const Expr& a, const Expr& b) {
  // Even a constant predicate passes on an operand's poison.
  if (predicate == "true" || predicate == "false")
    return poisonIf(both(isNaN(a + b), boolean(false)), boolean(predicate == "true"));
  Expr unordered = either(isNaN(a), isNaN(b));
  if (predicate == "ord" || predicate == "uno")
    return predicate == "ord" ? negation(unordered) : unordered;
  llvm::StringRef relation = predicate.drop_front();
  Expr ordered = relation == "ne"
                     ? either(less(a, b), less(b, a))
                     : compareIntegers(relation == "eq" ? "eq" : "u" + relation.str(), a, b);
  return predicate[0] == 'u' ? either(unordered, ordered) : ordered;
}

Expr withFlags(llvm::StringRef name, IntegerFlags flags, const Expr& a, const Expr& b,
               const Expr& result) {
  Expr flagged = result;
  if (flags.nsw) flagged = poisonIf(overflows(name, true, a, b, result), flagged);
  if (flags.nuw)
    flagged = poisonIf(flags.nsw ? alsoOverflowsUnsigned(name, a, b, result)
                                 : overflows(name, false, a, b, result),
                       flagged);
  if (flags.isExact)
    flagged = poisonIf(
        notEqual(name.starts_with("shr") ? apply(Op::Shl, {result, b}) : result * b, a), flagged);
  return flagged;
}

bool importScalarOp(Importer& importer, llvm::StringRef name) {
  mlir::Operation* op = importer.op;
  if (Expr value = valueOf(importer, name))
    importer.define(value);
  else if (!name.ends_with("i") || !importIntegerOp(importer, name.drop_back()))
    return false;
  Expr result = importer.valueOf(op->getResult(0));
  if (Expr flagged = withFlags(name, integerFlagsOf(op), importer.operand(0),
                               importer.operand(op->getNumOperands() - 1), result);
      flagged != result)
    importer.define(flagged);
  return true;
}

Expr neutralOf(Importer& importer, llvm::StringRef kind, Type type) {
  if (kind.starts_with("mul")) return constant(type, 1);
  if (type.isFloat() && kind.starts_with("add")) importer.imported.looseAnywhere |= eitherZero;
  if (type.isFloat() && !kind.starts_with("add"))
    return constantBits(type, fromFloat(type, kind.ends_with("numf")    ? NAN
                                              : kind.starts_with("max") ? -INFINITY
                                                                        : INFINITY));
  Type signedType = type.withKind(Type::Int);
  if (kind.starts_with("maxs") || kind.starts_with("mins"))
    return constant(type, kind.starts_with("max") ? signedType.min() : signedType.max());
  return constant(type, kind.starts_with("and") || kind.starts_with("minu") ? -1 : 0);
}

Expr combine(Importer& importer, llvm::StringRef kind, const Expr& a, const Expr& b) {
  if (kind == "assign") return b;
  if (kind.ends_with("mumf")) return extreme(kind.starts_with("max"), a, b);
  if (kind.ends_with("numf")) return extremeNumber(importer, kind.starts_with("max"), a, b);
  for (auto [name, op] : {std::pair("add", Op::Add),
                          {"mul", Op::Mul},
                          {"and", Op::And},
                          {"or", Op::Or},
                          {"xor", Op::Xor},
                          {"minu", Op::Min},
                          {"maxu", Op::Max}})
    if (kind.starts_with(name)) return apply(op, {a, b});
  if (!kind.starts_with("mins") && !kind.starts_with("maxs"))
    importer.unsupported("the reduction " + kind.str());
  return cast(a.type(),
              apply(kind.starts_with("min") ? Op::Min : Op::Max, {asSigned(a), asSigned(b)}));
}

void applyFastMath(Importer& importer) {
  mlir::Operation* op = importer.op;
  std::optional<arith::FastMathFlags> given = fastMathFlagsOf(importer);
  if (!given) return;
  arith::FastMathFlags flags = *given;
  unsigned loose =
      unsigned(flags) & ~unsigned(arith::FastMathFlags::nnan | arith::FastMathFlags::ninf);
  importer.imported.looseAnywhere |= loose;
  importer.imported.looseEverywhere &= loose;
  importer.imported.flagged.emplace(outlineOf(op->getResult(0), outlineDepth), loose);
  if (loose == unsigned(flags)) return;
  auto partsOf = [&](mlir::Value value) {
    const auto* complex = std::get_if<Importer::Aggregate>(&importer.meaningOf(value));
    return complex != nullptr ? scalarsOf(importer, *complex) : importer.lanesOf(value);
  };
  for (mlir::OpResult result : op->getResults()) {
    Importer::Lanes seen = partsOf(result);
    for (mlir::Value operand : op->getOperands()) llvm::append_range(seen, partsOf(operand));
    auto flagged = [&, part = seen.begin()](mlir::Type) mutable {
      return withFiniteFlags(seen, flags, *part++);
    };
    importer.bind(result, isAggregate(result.getType())
                              ? aggregateOf(importer, result.getType(), flagged)
                              : Importer::Meaning(flagged({})));
  }
}

void importArith(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().stripDialect();
  if (name == "constant") {
    importer.define(constantOf(importer, op->getAttr("value"), op->getResult(0).getType()));
    return;
  }
  if (name == "select" && mlir::isa<mlir::BaseMemRefType>(op->getResult(0).getType())) {
    Expr condition = cast(boolType, importer.operand(0));
    return importer.define(chooseMemRef(importer, condition, importer.memrefOf(op->getOperand(1)),
                                        importer.memrefOf(op->getOperand(2))));
  }
  if (mlir::Type type = op->getResult(0).getType();
      name == "select" && (isAggregate(type) || isPointer(type)))
    return importer.define(choose(importer, cast(boolType, importer.operand(0)),
                                  importer.meaningOf(op->getOperand(1)),
                                  importer.meaningOf(op->getOperand(2))));
  auto compare = mlir::dyn_cast<arith::CmpIOp>(op);
  if (importWideOp(importer, name, compare ? stringifyEnum(compare.getPredicate()) : "")) return;
  if (name.ends_with("_extended")) {
    importer.define(apply(name.starts_with("add") ? Op::Add : Op::Mul,
                          {importer.operand(0), importer.operand(1)}));
    importer.define(highPart(importer, name, importer.operand(0), importer.operand(1)), 1);
    return;
  }
  if (auto mode = op->getAttrOfType<arith::RoundingModeAttr>("roundingmode");
      mode && mode.getValue() != arith::RoundingMode::to_nearest_even)
    importer.unsupported("a rounding mode");
  if (!importScalarOp(importer, name)) importer.unsupported();
  applyFastMath(importer);
}

} // namespace plumb::internal
