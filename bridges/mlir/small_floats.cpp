#include "bridges/mlir/small_floats.h"

#include "bridges/mlir/long_vectors.h"
#include "ir/semantics.h"

#include <llvm/Support/SaveAndRestore.h>
#include <mlir/IR/TypeUtilities.h>

#include <cmath>

namespace plumb::internal {
namespace {

using llvm::APFloat;

constexpr int signBit = 0x80;

mlir::Type scalarIn(mlir::Type type) {
  return mlir::getElementTypeOrSelf(mlir::getElementTypeOrSelf(type));
}

bool holdsSmallFloats(mlir::Type type) { return isSmallFloat(scalarIn(type)); }

bool hasSmallFloats(mlir::Operation* op) {
  return llvm::any_of(op->getOperandTypes(), holdsSmallFloats) ||
         llvm::any_of(op->getResultTypes(), holdsSmallFloats);
}

Expr shifted(Op op, const Expr& e, int bits) { return apply(op, {e, constant(e.type(), bits)}); }
Expr real(Type type, double value) { return constantBits(type, fromFloat(type, value)); }

void refuseFlags(const Importer& importer) {
  mlir::DictionaryAttr all = importer.op->getAttrDictionary();
  if (!all.empty() && textOf(all) != "{fastmath = #arith.fastmath<none>}")
    importer.unsupported("flags");
}

/// Arithmetic may give any NaN, and here it gives one that need not be the machine's.
bool mayMakeNaNs(mlir::Operation* function) {
  return function
      ->walk([](mlir::Operation* op) {
        bool does = llvm::is_contained({"arith", "math"}, op->getName().getDialectNamespace()) &&
                    computesWithSmallFloats(op) && holdsSmallFloats(op->getResult(0).getType()) &&
                    !llvm::is_contained({"negf", "absf", "copysign"}, op->getName().stripDialect());
        return does ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
      })
      .wasInterrupted();
}

class Format {
public:
  explicit Format(mlir::Type type)
      : semantics(mlir::cast<mlir::FloatType>(scalarIn(type)).getFloatSemantics()),
        fractionBits(int(APFloat::semanticsPrecision(semantics)) - 1),
        leastExponent(APFloat::semanticsMinExponent(semantics)),
        largest(bitsOf(APFloat::getLargest(semantics))), nan(bitsOf(APFloat::getNaN(semantics))) {}

  [[nodiscard]] Expr isNaN(const Expr& bits) const {
    if (nan == signBit) return equal(bits, constant(u8, nan));
    return less(constant(u8, largest + (hasInfinity() ? 1 : 0)), bits % signBit);
  }

  [[nodiscard]] Expr withOneNaN(const Expr& bits) const {
    return select(isNaN(bits), constant(u8, nan), bits);
  }

  /// A format whose NaN has the bits of -0 gives neither of those a sign.
  [[nodiscard]] Expr withSign(const Expr& bits, const Expr& isNegative) const {
    Expr magnitude = bits % signBit;
    Expr result = select(isNegative, magnitude + signBit, magnitude);
    return nan == signBit ? select(equal(magnitude, constant(u8, 0)), bits, result) : result;
  }

  [[nodiscard]] Expr widened(const Expr& bits) const {
    Expr size = cast(u32, bits % signBit);
    Expr value = select(less(size, constant(u32, 1 << fractionBits)),
                        cast(f32, size) * real(f32, std::ldexp(1, leastExponent - fractionBits)),
                        bitcast(f32, shifted(Op::Shl, size + exponentGap(f32),
                                             f32.precision() - 1 - fractionBits)));
    value = select(less(constant(u32, largest), size), real(f32, INFINITY), value);
    return select(isNaN(bits), real(f32, NAN),
                  select(less(bits, constant(u8, signBit)), value, apply(Op::Neg, {value})));
  }

  /// To the nearest, and from a tie to the even one. What is too large is infinite, or else NaN.
  [[nodiscard]] Expr rounded(const Expr& value) const {
    Type type = value.type();
    Type plain = type.withKind(Type::UInt);
    int dropped = type.precision() - 1 - fractionBits;
    Expr size = apply(Op::Abs, {value});
    Expr bits = bitcast(plain, size);
    Expr half = shifted(Op::Shr, bits, dropped) % 2 + ((int64_t{1} << (dropped - 1)) - 1);
    // Adding this leaves only the bits that a subnormal has.
    Expr large = real(type, std::ldexp(1, leastExponent + dropped));
    Expr result = select(less(size, real(type, std::ldexp(1, leastExponent))),
                         bitcast(plain, size + large) - bitcast(plain, large),
                         shifted(Op::Shr, bits + half, dropped) - exponentGap(type));
    Expr isTooLarge = less(constant(plain, largest), result);
    Expr isNegative = less(asSigned(bitcast(plain, value)), constant(asSigned(bits).type(), 0));
    if (nan == signBit) isNegative = both(isNegative, notEqual(result, constant(plain, 0)));
    Expr magnitude = cast(u8, minimum(result, constant(plain, largest + 1)));
    return select(hasInfinity() ? notEqual(value, value) : isTooLarge, constant(u8, nan),
                  select(isNegative, magnitude + signBit, magnitude));
  }

private:
  static int bitsOf(const APFloat& value) { return int(value.bitcastToAPInt().getZExtValue()); }
  [[nodiscard]] bool hasInfinity() const { return APFloat::semanticsHasInf(semantics); }
  /// What to add to a normal number's bits, to give it the exponent field of a wider type.
  [[nodiscard]] int64_t exponentGap(Type wide) const {
    int bias = (1 << (wide.bits - wide.precision() - 1)) - 1;
    return int64_t{bias - 1 + leastExponent} << fractionBits;
  }

  const llvm::fltSemantics& semantics;
  int fractionBits, leastExponent, largest, nan;
};

} // namespace

bool isSmallFloat(mlir::Type type) {
  auto real = mlir::dyn_cast<mlir::FloatType>(type);
  return real && real.getWidth() == 8 && APFloat::semanticsHasZero(real.getFloatSemantics());
}

bool computesWithSmallFloats(mlir::Operation* op) {
  return hasSmallFloats(op) &&
         !llvm::is_contained({"constant", "select", "bitcast"}, op->getName().stripDialect());
}

void checkSmallFloats(Importer& importer) {
  mlir::Operation* op = importer.op;
  if (!hasSmallFloats(op)) return;
  llvm::StringRef dialect = op->getName().getDialectNamespace();
  llvm::StringRef name = op->getName().stripDialect();
  bool showsBits = !op->isRegistered() ||
                   llvm::is_contained({"bitcast", "call", "get_global", "view", "copysign"}, name);
  if (showsBits && llvm::any_of(importer.callers, mayMakeNaNs))
    importer.caveats.freedoms.insert("may show the bits of a NaN of 8 bits");
  bool isRefused = llvm::any_of(
      std::array{"atomic", "fma", "reduc", "contract", "outerproduct", "scan", "print", "isnormal"},
      [&](const char* part) { return name.contains(part); });
  if (dialect == "linalg")
    isRefused =
        name == "generic"
            ? textOf(op->getAttr("iterator_types")).find("reduction") != std::string::npos
            : !llvm::is_contained(
                  {"map", "fill", "copy", "transpose", "broadcast", "pack", "unpack"}, name) ||
                  (name != "map" &&
                   scalarIn(op->getOperand(0).getType()) != scalarIn(op->getOperand(1).getType()));
  if (isRefused || name == "parallel" || dialect == "tosa" || name.contains("mma") ||
      (dialect == "llvm" && name != "mlir.constant"))
    importer.unsupported("floats of 8 bits");
}

void importOnSmallFloats(Importer& importer) {
  mlir::Operation* op = importer.op;
  if (llvm::StringRef name = op->getName().stripDialect();
      llvm::is_contained({"negf", "absf", "copysign"}, name)) {
    refuseFlags(importer);
    Expr isNegative = atMost(constant(u8, signBit), importer.valueOf(op->getOperands().back()));
    return importer.define(Format(op->getResult(0).getType())
                               .withSign(importer.operand(0), name == "negf" ? negation(isNegative)
                                                              : name == "absf" ? boolean(false)
                                                                               : isNegative));
  }
  std::vector<Expr> values;
  for (mlir::Value operand : op->getOperands())
    values.push_back(
        holdsSmallFloats(operand.getType())
            ? importer.named(Format(operand.getType()).widened(importer.valueOf(operand)))
            : importer.valueOf(operand));
  // By way of `f32` it would be rounded twice.
  bool isFromDouble = values[0].type() == f64 && op->getName().stripDialect() == "truncf";
  if (isFromDouble) refuseFlags(importer);
  if (!isFromDouble) {
    llvm::SaveAndRestore widens(importer.widensSmallFloats, true);
    values = onScalars(importer, values,
                       op->getName().getDialectNamespace() == "math" ? importMath : importArith);
  }
  for (auto [result, value] : llvm::zip(op->getResults(), values))
    importer.bind(result, holdsSmallFloats(result.getType())
                              ? Format(result.getType()).rounded(value)
                              : value);
}

Importer::Meaning withOneNaN(Importer& importer, const Importer::Meaning& value, mlir::Type type) {
  if (!holdsSmallFloats(type)) return value;
  Format format(type);
  if (const auto* scalar = std::get_if<Expr>(&value)) return format.withOneNaN(*scalar);
  if (const auto* lanes = std::get_if<Importer::Lanes>(&value)) {
    Importer::Lanes all = *lanes;
    for (Expr& lane : all) lane = format.withOneNaN(lane);
    return all;
  }
  const auto* vector = std::get_if<Importer::LongVector>(&value);
  Importer::MemRef memory =
      vector != nullptr ? inMemory(importer, *vector, u8) : std::get<Importer::MemRef>(value);
  if (mlir::isa<mlir::TensorType>(type)) memory = importer.copyOf(memory);
  if (!importer.mayPointInto(memory, importer.readOnly))
    importer.forEachPoint(memory.sizes, [&](const Point& at) {
      importer.store(memory, at, format.withOneNaN(importer.named(importer.element(memory, at))));
    });
  return memory;
}

} // namespace plumb::internal
