#pragma once

#include "verifier/smt/terms.h"

#include "verifier/smt/z3_library.h"

/// What the encodings share.
namespace plumb::internal {

Z3_sort floatSort(Z3_context z3, Type type);
Z3_ast floatConstant(Z3_context z3, Type type, uint64_t bits);
/// A Primitive whose operands are floats, and whose result is a float or a bool.
Z3_ast floatPrimitive(Z3_context z3, Term term, std::span<const Z3_ast> operands);
/// A bit vector of the term's width: a float's bits, or its value converted with saturation.
Z3_ast floatToBits(Z3_context z3, Term conversion, Z3_ast operand);
/// Whether no theory knows this Primitive, so that it stays uninterpreted.
bool isBeyondSolver(Term term);
/// For an Apply or a Primitive: a plain SMT-LIB symbol.
std::string functionName(Term term);

} // namespace plumb::internal
