#pragma once

#include "passes/codegen/expr_emitter.h"

/// Vector operations that LLVM would perform lane by lane, written with float instructions that
/// take a whole vector. bridges/llvm/idioms.cpp says why each is exact.
namespace plumb::internal {

/// A float as an integer of type `to`, saturated; or null.
llvm::Value* saturateVector(Builder& builder, llvm::Value* value, Type to, const Bugs& bugs);
/// The Euclidean quotient of two vectors of that type, for a divisor that cannot trap; or null.
llvm::Value* divideVectors(Builder& builder, llvm::Value* a, llvm::Value* b, Type type,
                           const Bugs& bugs);

} // namespace plumb::internal
