// The ops of the LLVM dialect that touch no memory.

#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/pointers.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>

namespace plumb::internal {
namespace {

namespace LLVM = mlir::LLVM;
using Lanes = Importer::Lanes;
using llvm::StringRef;

StringRef nameOf(mlir::Operation* op) { return op->getName().getStringRef().split('.').second; }

/// The op of `arith` that means the same; or empty.
StringRef nameInArith(StringRef name) {
  static const llvm::StringMap<StringRef> table{{"add", "addi"},
                                                {"sub", "subi"},
                                                {"mul", "muli"},
                                                {"sdiv", "divsi"},
                                                {"udiv", "divui"},
                                                {"srem", "remsi"},
                                                {"urem", "remui"},
                                                {"and", "andi"},
                                                {"or", "ori"},
                                                {"xor", "xori"},
                                                {"shl", "shli"},
                                                {"lshr", "shrui"},
                                                {"ashr", "shrsi"},
                                                {"fadd", "addf"},
                                                {"fsub", "subf"},
                                                {"fmul", "mulf"},
                                                {"fdiv", "divf"},
                                                {"frem", "remf"},
                                                {"fneg", "negf"},
                                                {"sext", "extsi"},
                                                {"zext", "extui"},
                                                {"trunc", "trunci"},
                                                {"fpext", "extf"},
                                                {"fptrunc", "truncf"},
                                                {"sitofp", "sitofp"},
                                                {"uitofp", "uitofp"},
                                                {"fptosi", "fptosi"},
                                                {"fptoui", "fptoui"},
                                                {"bitcast", "bitcast"},
                                                {"select", "select"},
                                                {"intr.smax", "maxsi"},
                                                {"intr.smin", "minsi"},
                                                {"intr.umax", "maxui"},
                                                {"intr.umin", "minui"},
                                                {"intr.maxnum", "maxnumf"},
                                                {"intr.minnum", "minnumf"},
                                                {"intr.maximum", "maximumf"},
                                                {"intr.minimum", "minimumf"}};
  return table.lookup(name);
}

/// The same in `math`.
StringRef nameInMath(StringRef name) {
  if (!name.consume_front("intr.")) return "";
  if (name == "fabs") return "absf";
  if (name == "abs") return "absi";
  if (name == "pow") return "powf";
  if (name == "powi") return "fpowi";
  if (name == "rint" || name == "nearbyint") return "roundeven";
  return llvm::is_contained({"sqrt", "exp",  "exp2",      "log",      "log2",  "log10",  "sin",
                             "cos",  "tan",  "asin",      "acos",     "atan",  "atan2",  "sinh",
                             "cosh", "tanh", "floor",     "ceil",     "trunc", "round",  "ctpop",
                             "ctlz", "cttz", "roundeven", "copysign", "fma",   "fmuladd"},
                            name)
             ? name
             : "";
}

bool isSet(mlir::Operation* op, StringRef name) {
  auto flag = op->getAttrOfType<mlir::IntegerAttr>(name);
  return flag && !flag.getValue().isZero();
}

/// Whether the operand is a GPU index or count, which a device keeps below 2^31.
bool isLaunchIndex(const Importer& importer, const Expr& e) {
  return e.is(Op::Cast) && e.type() == u32 && llvm::is_contained(importer.launch, e[0]);
}

void importLikeArith(Importer& importer, StringRef name) {
  mlir::Operation* op = importer.op;
  if (importWideOp(importer, name, "")) return;
  Expr a = importer.operand(0);
  if (name.starts_with("ext") && importer.resultType() == u64 && isLaunchIndex(importer, a) &&
      op->getOperand(0).getDefiningOp() != nullptr &&
      op->getOperand(0).getDefiningOp()->getName().getDialectNamespace() == "nvvm")
    return importer.define(a[0]);
  if (!importScalarOp(importer, name)) importer.unsupported();
  Expr result = importer.valueOf(op->getResult(0));
  if (op->hasAttr("nonNeg"))
    importer.define(poisonIf(compareIntegers("slt", a, constant(a.type(), 0)), result));
  if (op->hasAttr("isDisjoint"))
    importer.define(poisonIf(
        notEqual(apply(Op::And, {a, importer.operand(1)}), constant(a.type(), 0)), result));
}

void importLikeMath(Importer& importer, StringRef name) {
  mlir::Operation* op = importer.op;
  Expr a = importer.operand(0);
  Expr last = importer.operand(op->getNumOperands() - 1);
  Expr value = name.starts_with("fm") ? apply(Op::Fma, {a, importer.operand(1), last})
                                      : applyMath(name, a, last);
  if (!value) importer.unsupported();
  if (name == "fmuladd") {
    importer.caveats.liberties.insert("has a multiply-add that may or may not be fused");
    importer.imported.looseAnywhere |= unsigned(mlir::arith::FastMathFlags::contract);
  }
  importer.function.rules.keepsNaNBits |= name == "copysign";
  if (isSet(op, "is_zero_poison")) value = poisonIf(equal(a, constant(a.type(), 0)), value);
  if (isSet(op, "is_int_min_poison"))
    value = poisonIf(equal(a, constant(a.type(), a.type().withKind(Type::Int).min())), value);
  importer.define(value);
}

/// `vector.reduce.add(v)`, `vector.reduce.fadd(start, v)` and `vp.reduce.add(start, v, mask, n)`.
void importReduction(Importer& importer, StringRef name) {
  static const llvm::StringMap<StringRef> kinds{
      {"add", "add"},      {"fadd", "add"},          {"mul", "mul"},
      {"fmul", "mul"},     {"and", "and"},           {"or", "or"},
      {"xor", "xor"},      {"smax", "maxsi"},        {"smin", "minsi"},
      {"umax", "maxui"},   {"umin", "minui"},        {"fmax", "maxnumf"},
      {"fmin", "minnumf"}, {"fmaximum", "maximumf"}, {"fminimum", "minimumf"}};
  mlir::Operation* op = importer.op;
  StringRef kind = kinds.lookup(name.rsplit('.').second);
  if (kind.empty()) importer.unsupported();
  bool hasStart = op->getNumOperands() > 1;
  bool isMasked = op->getNumOperands() > 2;
  Expr length = isMasked ? importer.operand(3) : Expr();
  if (hasLongVectors(op)) {
    Importer::LongVector terms = asLong(importer, op->getOperand(hasStart ? 1 : 0));
    if (isMasked)
      importer.assume(atMost(cast(i64, length), terms.sizes[0]), FaultKind::Undefined,
                      "has a length past its vector's");
    Expr start =
        hasStart ? importer.operand(0) : exactNeutralOf(importer, kind, importer.resultType());
    return importer.define(
        foldLanes(importer, start, terms.sizes, [&](const Expr& total, const Point& at) {
          Expr more = combine(importer, kind, total, laneOf(importer, terms, at));
          if (!isMasked) return more;
          Expr isOn = cast(boolType, laneOf(importer, asLong(importer, op->getOperand(2)), at));
          return select(less(at[0], cast(i64, length)), select(isOn, more, total), total);
        }));
  }
  Lanes lanes = importer.lanesOf(op->getOperand(hasStart ? 1 : 0));
  if (isMasked && length.asInt() != std::ssize(lanes))
    importer.assume(atMost(length, constant(length.type(), Wide(lanes.size()))),
                    FaultKind::Undefined, "has a length past its vector's");
  Expr total = hasStart ? importer.operand(0) : Expr();
  for (auto [i, lane] : llvm::enumerate(lanes)) {
    Expr more = total ? combine(importer, kind, total, lane) : lane;
    if (isMasked)
      more = select(cast(boolType, importer.lanesOf(op->getOperand(2))[i]), more, total);
    if (isMasked && length.asInt() != std::ssize(lanes))
      more = select(less(constant(length.type(), i), length), more, total);
    total = importer.named(more);
  }
  importer.define(total);
}

/// `uadd.with.overflow` and the like give the wrapped result, and whether it did wrap.
void importWithOverflow(Importer& importer, StringRef name) {
  std::string inArith = name.substr(1, 3).str() + "i";
  Op op = name.contains("add") ? Op::Add : name.contains("sub") ? Op::Sub : Op::Mul;
  Lanes results = importer.lanesOf(importer.op->getOperand(0));
  Lanes wraps;
  for (auto [a, b] : llvm::zip(results, importer.lanesOf(importer.op->getOperand(1)))) {
    Expr result = importer.named(apply(op, {a, b}));
    wraps.push_back(cast({Type::UInt, 1}, overflows(inArith, name[0] == 's', a, b, result)));
    a = result;
  }
  importer.define(mlir::isa<mlir::VectorType>(importer.op->getOperand(0).getType())
                      ? Importer::Aggregate{{results, wraps}}
                      : Importer::Aggregate{{results[0], wraps[0]}});
}

void regroupLanes(Importer& importer) {
  if (hasLongVectors(importer.op)) return regroupLongBits(importer);
  Lanes lanes =
      regroupBits(importer, importer.lanesOf(importer.op->getOperand(0)), importer.resultType());
  importer.define(mlir::isa<mlir::VectorType>(importer.op->getResult(0).getType())
                      ? Importer::Meaning(lanes)
                      : lanes[0]);
}

Expr poisonLike(const Expr& e) { return poisonIf(boolean(true), constant(e.type(), 0)); }

/// Whether `position` is that of the lane.
Expr isLane(const Expr& position, size_t lane) {
  return position.is(Op::Const) ? boolean(position.bits() == lane)
                                : equal(cast(u64, position), constant(u64, lane));
}

Expr chooseLane(const Expr& condition, const Expr& a, const Expr& b) {
  return condition.is(Op::Const) ? (condition.isInt(1) ? a : b) : select(condition, a, b);
}

void insertElement(Importer& importer) {
  Lanes lanes = importer.lanesOf(importer.op->getOperand(0));
  Expr position = importer.operand(2);
  Expr inside = position.is(Op::Const) ? boolean(position.bits() < lanes.size())
                                       : less(cast(u64, position), constant(u64, lanes.size()));
  for (auto [i, lane] : llvm::enumerate(lanes))
    lane = chooseLane(inside, chooseLane(isLane(position, i), importer.operand(1), lane),
                      poisonLike(lane));
  importer.define(lanes);
}

void extractElement(Importer& importer) {
  Lanes lanes = importer.lanesOf(importer.op->getOperand(0));
  Expr value = poisonLike(lanes[0]);
  for (auto [i, lane] : llvm::enumerate(lanes))
    value = chooseLane(isLane(importer.operand(1), i), lane, value);
  importer.define(value);
}

void shuffle(Importer& importer, LLVM::ShuffleVectorOp op) {
  Lanes both = importer.lanesOf(op.getV1());
  llvm::append_range(both, importer.lanesOf(op.getV2()));
  Lanes lanes;
  for (int32_t place : op.getMask()) {
    if (place >= std::ssize(both)) importer.unsupported("a lane that does not exist");
    lanes.push_back(place < 0 ? poisonLike(both[0]) : both[place]);
  }
  importer.define(lanes);
}

Importer::Meaning zeroOf(Importer& importer, mlir::Type type) {
  if (isAggregate(type))
    return aggregateOf(importer, type, [&](mlir::Type leaf) { return zeroOf(importer, leaf); });
  if (isPointer(type)) return Importer::Address();
  Expr zero = constant(importer.typeOf(type), 0);
  if (isLong(type)) return byFormula(importer, type, [zero](const Point&) { return zero; });
  auto vector = mlir::dyn_cast<mlir::VectorType>(type);
  return vector ? Importer::Meaning(Lanes(pointsOf(importer, vector.getShape()).size(), zero))
                : zero;
}

Importer::Meaning constantIn(Importer& importer, mlir::Attribute value, mlir::Type type) {
  if (!isAggregate(type) || isWide(type)) return constantOf(importer, value, type);
  if (auto fields = mlir::dyn_cast<mlir::ArrayAttr>(value)) {
    if (fields.size() != leafTypes(importer, type).size()) importer.unsupported("nested fields");
    const auto* next = fields.begin();
    return aggregateOf(importer, type,
                       [&](mlir::Type leaf) { return constantOf(importer, *next++, leaf); });
  }
  auto elements = mlir::dyn_cast<mlir::DenseElementsAttr>(value);
  if (!elements || !mlir::isa<mlir::VectorType>(elements.getType()))
    importer.unsupported("this kind of value");
  return converted(importer, constantOf(importer, value, elements.getType()), elements.getType(),
                   type);
}

void call(Importer& importer, LLVM::CallOp op) {
  if (op.getCConv() != LLVM::CConv::C || op.getTailCallKind() != LLVM::TailCallKind::None ||
      !op.getOpBundleOperands().empty() || op.getFastmathFlags() != LLVM::FastmathFlags::none)
    importer.unsupported("a convention, a bundle or flags");
  importCall(importer);
}

/// False unless the op moves lanes or fields, or gives a constant.
bool importStructural(Importer& importer) {
  mlir::Operation* op = importer.op;
  auto meaning = [&](unsigned i) { return importer.meaningOf(op->getOperand(i)); };
  mlir::Type type = op->getNumResults() > 0 ? op->getResult(0).getType() : nullptr;
  bool isWhole = type && (isPointer(type) || isAggregate(type));
  if (isWhole && mlir::isa<LLVM::SelectOp>(op)) {
    if (mlir::cast<LLVM::SelectOp>(op).getFastmathFlags() != LLVM::FastmathFlags::none)
      importer.unsupported("flags");
    importer.define(choose(importer, cast(boolType, importer.operand(0)), meaning(1), meaning(2)));
    return true;
  }
  if (type && isPointer(type) && mlir::isa<LLVM::BitcastOp, LLVM::AddrSpaceCastOp>(op)) {
    if (type != op->getOperand(0).getType())
      importer.caveats.fragile =
          concat("takes a ", textOf(op->getOperand(0).getType()), " for a ", textOf(type));
    importer.define(meaning(0));
    return true;
  }
  bool known = true;
  llvm::TypeSwitch<mlir::Operation*>(op)
      .Case([&](LLVM::ConstantOp c) { importer.define(constantIn(importer, c.getValue(), type)); })
      .Case([&](LLVM::ZeroOp) { importer.define(zeroOf(importer, type)); })
      .Case([&](LLVM::UndefOp) {
        Importer::Meaning value = importer.undefined(type, false);
        if (auto* aggregate = std::get_if<Importer::Aggregate>(&value))
          for (auto& leaf : aggregate->leaves)
            if (auto* scalar = std::get_if<Expr>(&leaf)) *scalar = importer.named(*scalar);
        importer.define(value);
      })
      .Case([&](LLVM::PoisonOp) { importer.define(importer.undefined(type, true)); })
      .Case([&](LLVM::InsertValueOp insert) {
        importer.define(withField(importer, std::get<Importer::Aggregate>(meaning(0)), type,
                                  insert.getPosition(), meaning(1)));
      })
      .Case([&](LLVM::ExtractValueOp extract) {
        importer.define(
            fieldOf(importer, meaning(0), op->getOperand(0).getType(), extract.getPosition()));
      })
      .Case([&](LLVM::InsertElementOp) { insertElement(importer); })
      .Case([&](LLVM::ExtractElementOp) { extractElement(importer); })
      .Case([&](LLVM::ShuffleVectorOp each) { shuffle(importer, each); })
      .Case<LLVM::DbgDeclareOp, LLVM::DbgValueOp, LLVM::DbgLabelOp>([](auto) {})
      .Case([&](LLVM::CallOp each) { call(importer, each); })
      .Default([&](mlir::Operation*) { known = false; });
  return known;
}

} // namespace

IntegerFlags integerFlagsOf(mlir::Operation* op) {
  IntegerFlags flags{.isExact = op->hasAttr("isExact")};
  if (auto lowered = mlir::dyn_cast<LLVM::IntegerOverflowFlagsInterface>(op)) {
    flags.nsw = lowered.hasNoSignedWrap();
    flags.nuw = lowered.hasNoUnsignedWrap();
  } else if (auto own = op->getAttrOfType<mlir::arith::IntegerOverflowFlagsAttr>("overflowFlags")) {
    flags.nsw = bitEnumContainsAll(own.getValue(), mlir::arith::IntegerOverflowFlags::nsw);
    flags.nuw = bitEnumContainsAll(own.getValue(), mlir::arith::IntegerOverflowFlags::nuw);
  }
  return flags;
}

StringRef plainNameOf(mlir::Operation* op) {
  if (op->getName().getDialectNamespace() != "llvm") return op->getName().stripDialect();
  StringRef name = nameOf(op);
  if (name == "fcmp") return "cmpf";
  if (!nameInArith(name).empty()) return nameInArith(name);
  return !nameInMath(name).empty() ? nameInMath(name) : name.substr(name.rfind('.') + 1);
}

bool isElementwiseInLlvm(mlir::Operation* op) {
  if (op->getName().getDialectNamespace() != "llvm") return false;
  if (mlir::isa<LLVM::BitcastOp>(op)) {
    auto from = mlir::dyn_cast<mlir::VectorType>(op->getOperand(0).getType());
    auto to = mlir::dyn_cast<mlir::VectorType>(op->getResult(0).getType());
    return from && to && from.getShape() == to.getShape();
  }
  return mlir::isa<LLVM::ICmpOp, LLVM::FCmpOp>(op) || !nameInArith(nameOf(op)).empty() ||
         !nameInMath(nameOf(op)).empty();
}

void importLlvm(Importer& importer) {
  if (importLongLlvmOp(importer) || importStructural(importer) || importLlvmMemoryOp(importer))
    return;
  mlir::Operation* op = importer.op;
  StringRef name = nameOf(op);
  if (mlir::isa<LLVM::BitcastOp>(op) && !isElementwiseInLlvm(op)) return regroupLanes(importer);
  if (name.consume_back(".with.overflow"))
    return importWithOverflow(importer, name.split('.').second);
  if (auto assumption = mlir::dyn_cast<LLVM::AssumeOp>(op); assumption && op->getNumOperands() == 1)
    return importer.assume(cast(boolType, importer.operand(0)), FaultKind::Undefined,
                           "does not hold");
  if (auto compare = mlir::dyn_cast<LLVM::ICmpOp>(op)) {
    StringRef predicate = stringifyEnum(compare.getPredicate());
    if (!importWideOp(importer, "cmpi", predicate))
      importer.define(compareIntegers(predicate, importer.operand(0), importer.operand(1)));
  } else if (auto compare = mlir::dyn_cast<LLVM::FCmpOp>(op))
    importer.define(compareFloats(stringifyEnum(compare.getPredicate()).ltrim('_'),
                                  importer.operand(0), importer.operand(1)));
  else if (!nameInArith(name).empty())
    importLikeArith(importer, nameInArith(name));
  else if (!nameInMath(name).empty())
    importLikeMath(importer, nameInMath(name));
  else if (name.starts_with("intr.vector.reduce.") || name.starts_with("intr.vp.reduce."))
    importReduction(importer, name);
  else
    importer.unsupported();
  // `arith.select` has no flags, and so does not count among the ops that lack one.
  if (auto choice = mlir::dyn_cast<LLVM::SelectOp>(op);
      !choice || choice.getFastmathFlags() != LLVM::FastmathFlags::none)
    applyFastMath(importer);
}

} // namespace plumb::internal
