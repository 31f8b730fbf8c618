#pragma once

#include "ir/build.h"
#include "ir/stmt.h"

#include <llvm/ADT/DenseMap.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/Operation.h>

namespace plumb::internal {

/// What the dialects' files share while one function is imported. MLIR's integers have no sign
/// and wrap, so they are held as unsigned, and `index` as `u64`.
class Importer {
public:
  /// A pointer, and the `i64` offset, sizes and strides of the elements, outermost first.
  struct MemRef {
    Expr buffer, offset;
    std::vector<Expr> sizes, strides;

    static MemRef contiguous(const Expr& buffer, std::vector<Expr> sizes);
  };

  /// Throws Unsupported, naming the current op and its place.
  [[noreturn]] void unsupported(const std::string& what = "") const;
  [[nodiscard]] Type typeOf(mlir::Type type) const;

  [[nodiscard]] Expr operand(unsigned i) const { return valueOf(op->getOperand(i)); }
  [[nodiscard]] Expr valueOf(mlir::Value value) const;
  [[nodiscard]] const MemRef& memrefOf(mlir::Value value) const;
  [[nodiscard]] Type resultType(unsigned i = 0) const { return typeOf(op->getResult(i).getType()); }
  /// Gives the op's result this value, cast to the result's type.
  void define(const Expr& value, unsigned result = 0);
  void define(MemRef memref) { memrefs[op->getResult(0)] = std::move(memref); }
  /// A name for the op's result, from where it stands.
  [[nodiscard]] std::string resultName() const;
  void assume(const Expr& condition, FaultKind kind, const std::string& message);

  mlir::Operation* op = nullptr;
  Block body;
  llvm::DenseMap<mlir::Value, Expr> values;
  llvm::DenseMap<mlir::Value, MemRef> memrefs;
};

inline Expr asSigned(const Expr& e) { return cast(e.type().withKind(Type::Int), e); }

/// The integer ops that `arith` and `index` share, by their names in `index`. False for any other.
bool importIntegerOp(Importer& importer, llvm::StringRef name);
/// `predicate` is `eq`, `slt` and so on.
Expr compareIntegers(llvm::StringRef predicate, const Expr& a, const Expr& b);

// One file a dialect. Each imports `importer.op`, or calls `unsupported`.
void importArith(Importer& importer);
void importIndex(Importer& importer);
void importMemRef(Importer& importer);

} // namespace plumb::internal
