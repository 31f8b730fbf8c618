#pragma once

#include "verifier/smt/z3_library.h"

namespace plumb::internal {

/// A context of Z3's. Making one takes longer than most steps do, so one that `isShared` comes from
/// an earlier step and goes on to a later one. What it has seen can sway Z3's search and its
/// models.
class Z3Context {
public:
  explicit Z3Context(bool isShared);
  Z3Context(const Z3Context&) = delete;
  Z3Context& operator=(const Z3Context&) = delete;
  ~Z3Context();

  Z3_context handle = nullptr;
  /// It keeps every term that it was given, so it is only handed on while these are few.
  int queries = 0;
  /// To be cleared after an error.
  bool isShared;
};

} // namespace plumb::internal
