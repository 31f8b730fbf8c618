#pragma once

#include "bridges/llvm/import/importer.h"

/// What an intrinsic computes in one lane. Each gives null for an intrinsic of another kind.
namespace plumb::internal {

Expr floatIntrinsic(llvm::Intrinsic::ID which, const LlvmImporter::Lanes& in, Type result);
Expr integerIntrinsic(llvm::Intrinsic::ID which, const LlvmImporter::Lanes& in);
/// How a reduction joins two lanes. Floats are joined in order.
Expr reductionStep(llvm::Intrinsic::ID which, const Expr& a, const Expr& b);

} // namespace plumb::internal
