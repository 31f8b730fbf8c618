#pragma once

#include "bridges/mlir/caveats.h"

#include <mlir/Interfaces/FunctionInterfaces.h>

namespace plumb::internal {

inline constexpr llvm::StringLiteral noAlias = "llvm.noalias", byValue = "llvm.byval";

/// Whether an attribute that is not an op's own is known to have no effect on a run.
bool isMeaningless(llvm::StringRef name);

/// An attribute of the op's own that its importer does not know; or empty.
std::string unknownAttributeOf(mlir::Operation* op);

/// Each other attribute becomes a promise.
void noteAttributes(mlir::Operation* op, Caveats& caveats);

enum class FunctionRole : uint8_t { Checked, Inlined, Launched, Opaque };
/// The same for a function, its arguments and its results. `noalias` on an argument is left to the
/// caller, unless there is no body or it is a kernel. If lowering has spelt its arguments out,
/// `argumentOf` has the one that each is part of.
void noteAttributes(mlir::FunctionOpInterface function, FunctionRole role, Caveats& caveats,
                    llvm::ArrayRef<size_t> argumentOf = {});

} // namespace plumb::internal
