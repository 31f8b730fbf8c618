#pragma once

#include "tests/support/programs.h"
#include "verifier/verifier.h"

namespace plumb::test {

/// The texts are called `a.mlir` and `b.mlir`.
inline Report compareMlir(const std::string& before, const std::string& after,
                          const VerifyOptions& options = {}) {
  return verify(
      traceComparison({"a.mlir", before, &mlirFrontEnd}, {"b.mlir", after, &mlirFrontEnd}),
      options);
}

/// `text` with the first `old` replaced.
inline std::string replaced(std::string text, const std::string& old, const std::string& by) {
  return text.replace(text.find(old), old.size(), by);
}

} // namespace plumb::test
