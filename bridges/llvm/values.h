#pragma once

#include "ir/stmt.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

namespace plumb::internal {

[[noreturn]] void cannotLift(const llvm::Value& value, const char* why = "is not understood");
/// Whether the divisor is neither 0 nor, if signed, -1, even when it comes from junk.
bool isSafeDivisor(const llvm::Value* divisor, bool isSigned);

/// The meaning of instructions that compute values. LLVM's integers have no sign, so a value
/// keeps whichever type made it, and each use casts it to the one it needs.
class ValueLifter {
public:
  Expr of(const llvm::Value* value);
  Expr asSigned(const llvm::Value* value) { return as(Type::Int, value); }
  Expr asUnsigned(const llvm::Value* value) { return as(Type::UInt, value); }
  /// What the instruction gives. Its undefined behaviour is appended to `out` as assumptions.
  Expr compute(const llvm::Instruction& instruction, Block& out);

  static Type typeOf(const llvm::Value* value) { return typeOf(value->getType(), *value); }
  static Type typeOf(const llvm::Type* type, const llvm::Value& user);

  llvm::DenseMap<const llvm::Value*, Expr> known;
  /// In OpenCL C, a division by zero or one that overflows only gives an unspecified value.
  bool divisionNeverTraps = false;

private:
  Expr as(Type::Kind kind, const llvm::Value* value);
  Expr ofConstant(const llvm::Constant& constant);
  Expr arithmetic(Op op, const llvm::Instruction& instruction);
  Expr division(Op op, const llvm::Instruction& instruction, Block& out);
  Expr comparison(const llvm::CmpInst& instruction);
  Expr conversion(const llvm::CastInst& instruction);
  Expr intrinsic(const llvm::IntrinsicInst& call);
};

} // namespace plumb::internal
