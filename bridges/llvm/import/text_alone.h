#pragma once

#include <string>

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

/// One function apart from its module, with what else it needs to know of that.
namespace plumb::internal {

/// A module with only this function, and declarations of what it names. It has no debug
/// information. Without `showsCallees`, it says nothing of the functions that are checked apart but
/// how they are called.
std::string textAlone(const llvm::Function& function, bool showsCallees = true);

/// These three hold in such a module as they did in the whole.
bool hasBody(const llvm::Function& function);
/// Whether the callee's own steps show that it keeps its promises: the linker cannot replace its
/// body, and that does not lead back to the caller.
bool isCheckedApart(const llvm::Function& callee, const llvm::Function& caller);
bool isOnlyCalledHere(const llvm::Function& function);

/// The bytes of a small constant that holds only numbers; otherwise empty.
std::string knownContentsOf(const llvm::GlobalVariable& global);
/// Whether any other constant with those bytes would do as well.
bool isKnownByContents(const llvm::GlobalVariable& global);

} // namespace plumb::internal
