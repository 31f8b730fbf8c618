#pragma once

#include "bridges/halide/syntax.h"
#include "ir/function.h"

/// What the early dumps leave out, and how the later ones make up for it.
namespace plumb::internal::halide {

/// The names that nothing binds, as scalar parameters. It adds none that `parameters` has.
void addScalarParameters(const Clauses& clauses, std::vector<Parameter>& parameters);

/// Before bounds inference, loops run between names that nothing binds. This takes those bindings
/// from the dump after it. Throws Unsupported if the two differ in more than their bindings.
void borrowBounds(Clauses& early, const Clauses& inferred);

enum class Borrowing : uint8_t { None, Unambiguous, Guessed };

/// A call does not print which of a func's values it reads. This takes that from the dump in which
/// tuples are split, call by call in their order.
Borrowing borrowComponents(Clauses& early, const Clauses& split);

} // namespace plumb::internal::halide
