#pragma once

#include "bridges/mlir/importer.h"

/// The ops of tosa, from version 1.0 of its specification. Its integers are signed. A result that
/// it calls unpredictable is poison.
namespace plumb::internal::tosa {

inline Importer::MemRef tensorOf(const Importer& importer, unsigned operand) {
  return importer.memrefOf(importer.op->getOperand(operand));
}
/// The element as it is now.
Expr elementOf(Importer& importer, const Importer::MemRef& tensor, const Point& at);
/// Of an operand that has one element, such as a zero point. A constant if it is one.
Expr scalarOf(Importer& importer, unsigned operand);
/// For an operand that the specification allows no other value.
void assumeZero(Importer& importer, unsigned operand);
/// Of an operand that is a `const_shape`.
Point shapeOf(const Importer& importer, unsigned operand);
/// By its sign, unless the operand's type says that it has none.
Expr widened(const Importer& importer, Type type, const Expr& e, unsigned operand);
/// The name of the reduction that gives the greater or the smaller of two values of this type.
std::string extremeOf(Importer& importer, bool isGreatest, Type type);
llvm::ArrayRef<int64_t> integersOf(const Importer& importer, llvm::StringRef attribute);
/// `low` elements of `value` before each dimension, and `high` after.
Importer::MemRef padded(Importer& importer, const Importer::MemRef& source, const Point& low,
                        const Point& high, const Expr& value);

// Each is false unless the current op is one of its own.
bool importElementwise(Importer& importer);
bool importReduction(Importer& importer);
bool importControlFlow(Importer& importer);
Importer::MemRef resized(Importer& importer);

} // namespace plumb::internal::tosa
