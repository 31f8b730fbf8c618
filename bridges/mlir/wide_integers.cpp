// An integer of more than 64 bits is a list of words, the lowest first.

#include "bridges/mlir/pointers.h"

#include <llvm/ADT/StringSwitch.h>

namespace plumb::internal {
namespace {

/// All `u64`. Those of a value are extended past its width, with its sign or with zeros.
using Words = std::vector<Expr>;

constexpr int wordBits = 64;

Expr word(Wide value) { return constant(u64, value); }
Expr isNegative(const Expr& e) { return compareIntegers("slt", e, constant(e.type(), 0)); }
Expr signOf(const Expr& e) { return select(isNegative(e), word(-1), word(0)); }

class WideOp {
public:
  explicit WideOp(Importer& importer) : importer(importer) {
    for (mlir::Type type :
         {importer.op->getOperand(0).getType(), importer.op->getResult(0).getType()}) {
      if (!type.isIntOrIndex()) importer.unsupported("an integer of more than 64 bits");
      if (isWide(type)) count = std::max(count, fieldTypes(importer, type).size());
    }
  }

  Words wordsOf(unsigned operand, bool isSigned) {
    const Importer::Meaning& meaning = importer.meaningOf(importer.op->getOperand(operand));
    const auto* wide = std::get_if<Importer::Aggregate>(&meaning);
    Words words = wide != nullptr ? scalarsOf(importer, *wide) : Words{importer.operand(operand)};
    // A value is poison as a whole, so each word of a result must look at each operand.
    isPoison = either(isPoison, notEqual(words[0], words[0]));
    words.back() = convert(u64, words.back(), isSigned);
    words.resize(count, isSigned ? signOf(words.back()) : word(0));
    return words;
  }

  void define(const Words& words, const Expr& poisonWhen = boolean(false)) {
    mlir::Type type = importer.op->getResult(0).getType();
    auto next = words.begin();
    auto take = [&](mlir::Type leaf) {
      return importer.named(
          poisonIf(either(isPoison, poisonWhen), cast(importer.typeOf(leaf), *next++)));
    };
    importer.define(isWide(type) ? aggregateOf(importer, type, take)
                                 : Importer::Meaning(take(type)));
  }

  Words sum(const Words& a, const Words& b, Expr carry = word(0)) {
    Words words;
    for (auto [x, y] : llvm::zip(a, b)) {
      Expr partial = importer.named(x + y);
      words.push_back(importer.named(partial + carry));
      carry = importer.named(cast(u64, either(less(partial, x), less(words.back(), partial))));
    }
    return words;
  }

  Words product(const Words& a, const Words& b) {
    Words total(count, word(0));
    for (size_t i = 0; i < count; ++i) {
      Words low(count, word(0));
      Words high = low;
      for (size_t k = 0; i + k < count; ++k) {
        low[i + k] = a[i] * b[k];
        if (i + k + 1 < count) high[i + k + 1] = highProduct(a[i], b[k]);
      }
      total = sum(sum(total, low), high);
    }
    return total;
  }

  static Expr compare(llvm::StringRef predicate, const Words& a, const Words& b) {
    bool isEquality = predicate == "eq" || predicate == "ne";
    std::string low = isEquality ? predicate.str() : "u" + predicate.drop_front().str();
    Expr holds = compareIntegers(low, a[0], b[0]);
    for (size_t i = 1; i < a.size(); ++i)
      holds = select(equal(a[i], b[i]), holds,
                     compareIntegers(i + 1 == a.size() ? predicate : low, a[i], b[i]));
    return holds;
  }

  void shift(bool goesLeft, bool isSigned) {
    Words a = wordsOf(0, isSigned);
    Words amount = wordsOf(1, false);
    Words width(count, word(0));
    width[0] = word(importer.op->getResult(0).getType().getIntOrFloatBitWidth());
    Expr whole = amount[0] / wordBits;
    Expr bits = amount[0] % wordBits;
    auto at = [&](int64_t i) {
      return i < 0 ? word(0) : i < std::ssize(a) ? a[i] : isSigned ? signOf(a.back()) : word(0);
    };
    int64_t step = goesLeft ? -1 : 1;
    Words words(count, word(0));
    for (auto [i, result] : llvm::enumerate(words))
      for (int64_t moved = 0; moved < int64_t(count); ++moved) {
        int64_t from = int64_t(i) + step * moved;
        Op back = goesLeft ? Op::Shr : Op::Shl;
        // In two steps, since one of 64 would be poison.
        Expr spilled = apply(back, {apply(back, {at(from + step), word(1)}), word(63) - bits});
        result = select(equal(whole, word(moved)),
                        apply(goesLeft ? Op::Shl : Op::Shr, {at(from), bits}) + spilled, result);
      }
    define(words, compare("uge", amount, width));
  }

private:
  Importer& importer;
  size_t count = 1;
  Expr isPoison = boolean(false);
};

} // namespace

bool isWide(mlir::Type type) { return type.isInteger() && type.getIntOrFloatBitWidth() > wordBits; }

Importer::Aggregate wideConstant(Importer& importer, const llvm::APInt& value, mlir::Type type) {
  llvm::APInt all = value.sextOrTrunc(type.getIntOrFloatBitWidth());
  unsigned next = 0;
  return aggregateOf(importer, type, [&](mlir::Type leaf) {
    Type part = importer.typeOf(leaf);
    return constant(part,
                    all.extractBitsAsZExtValue(part.bits, std::exchange(next, next + part.bits)));
  });
}

bool importWideOp(Importer& importer, llvm::StringRef name, llvm::StringRef predicate) {
  mlir::Operation* op = importer.op;
  if (llvm::none_of(op->getOperandTypes(), isWide) && llvm::none_of(op->getResultTypes(), isWide))
    return false;
  if (hasOverflowFlags(op) || op->hasAttr("isExact") || op->hasAttr("nonNeg") ||
      op->hasAttr("isDisjoint"))
    importer.unsupported("flags, on an integer of more than 64 bits");
  WideOp wide(importer);
  if (llvm::is_contained({"shli", "shrui", "shrsi"}, name)) {
    wide.shift(name == "shli", name == "shrsi");
    return true;
  }
  bool isSigned = name.ends_with("si") || name == "index_cast" || predicate.starts_with("s");
  Words a = wide.wordsOf(0, isSigned);
  Words b = wide.wordsOf(op->getNumOperands() - 1, isSigned);
  auto bitwise = llvm::StringSwitch<std::optional<Op>>(name)
                     .Case("andi", Op::And)
                     .Case("ori", Op::Or)
                     .Case("xori", Op::Xor)
                     .Default(std::nullopt);
  if (name == "cmpi") {
    a = {cast(u64, WideOp::compare(predicate, a, b))};
  } else if (name == "addi" || name == "muli") {
    a = name == "addi" ? wide.sum(a, b) : wide.product(a, b);
  } else if (name == "subi") {
    for (Expr& each : b) each = negation(each);
    a = wide.sum(a, b, word(1));
  } else if (bitwise) {
    for (auto [x, y] : llvm::zip(a, b)) x = apply(*bitwise, {x, y});
  } else if (name.starts_with("max") || name.starts_with("min")) {
    Expr isLess = WideOp::compare(isSigned ? "slt" : "ult", a, b);
    for (auto [x, y] : llvm::zip(a, b))
      x = name.starts_with("min") ? select(isLess, x, y) : select(isLess, y, x);
  } else if (!llvm::is_contained({"extsi", "extui", "trunci", "index_cast", "index_castui"},
                                 name)) {
    importer.unsupported("an integer of more than 64 bits");
  }
  wide.define(a);
  return true;
}

} // namespace plumb::internal
