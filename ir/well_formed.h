#pragma once

#include "ir/function.h"

namespace plumb::internal {

/// A broken rule of scope or of statement typing.
struct Malformation {
  std::string message;
  /// Null if the fault is in a func's definition.
  const Stmt* stmt = nullptr;
};

/// The first broken rule, if any. Hints are not looked at: a wrong hint spoils only a proof.
std::optional<Malformation> findMalformation(const Function& function);

/// The same for the function's `funcs`, which are otherwise checked only in an algorithm.
std::optional<Malformation> findMalformedFunc(const Function& function);

/// Why `stage`, the func's definition number `index`, has no meaning, if it has none.
std::optional<std::string> brokenStageRule(const Func& func, const Stage& stage, size_t index);

} // namespace plumb::internal
