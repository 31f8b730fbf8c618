#pragma once

#include "bridges/mlir/importer.h"

/// The IR frees memory only in the block that allocates it. MLIR's deallocation pipeline frees
/// what a branch chose, and only if it is owned:
///
///     %m, %owned = scf.if %c { yield %new, true } else { yield %argument, false }
///     scf.if %owned { memref.dealloc %m }
///
/// In such a function, each allocation on the heap gets a cell that says whether it is live. So
/// does an argument that it may free.
namespace plumb::internal {

/// The buffer was just allocated on the heap.
void startLife(Importer& importer, const Expr& buffer);
/// Frees it. Throws ConditionalFree or FreedArgument if that needs a cell, and there is none.
void endLife(Importer& importer, const Importer::MemRef& memref);
/// The memref is accessed wherever `mask` holds.
void assumeLive(Importer& importer, const Importer::MemRef& memref, const Expr& mask);
/// It is returned, so the caller frees it.
void giveToCaller(Importer& importer, const Importer::MemRef& memref);
/// Lets the caller see which arguments were freed, and nothing of what those hold.
void showFreedArguments(Importer& importer);
/// A leak on only some paths is not compared, so nothing is said of a run that has one.
void assumeNoLeaks(Importer& importer);

} // namespace plumb::internal
