#pragma once

#include <llvm/IR/Instructions.h>

#include <set>

/// The kinds of LLVM's attributes, and what they say of a call.
namespace plumb::internal {

/// The importer gives these their meaning, on an argument or a result.
bool isImported(llvm::Attribute::AttrKind kind);
bool isOfConvention(llvm::Attribute::AttrKind kind);
bool isHint(llvm::Attribute::AttrKind kind);
/// What holds of a function that has no atomics, if it holds of each function that it calls.
bool isInherited(llvm::Attribute::AttrKind kind);
std::string promiseText(llvm::Attribute attribute, const std::string& place);

/// Whether each caller that is right for `old` is right for `now`, once its own step is checked.
bool haveOneInterface(const llvm::Function& old, const llvm::Function& now);
std::string typeOf(const llvm::Function& function);

/// For a call that is not looked into: its callee, and how the arguments are passed. If the callee
/// `isChecked` in steps of its own, those see to its calling convention.
std::string conventionOf(const llvm::CallInst& call, bool isChecked);
/// What it and the `declared` attributes promise that the importer does not read. Those of a callee
/// that is checked are known to hold, and are left out.
std::set<std::string> promisesOf(const llvm::CallInst& call, llvm::AttributeList declared,
                                 bool isChecked);

/// An attribute of the call that has a meaning, but that the importer does not read; or empty.
std::string unreadAttributeOf(const llvm::CallInst& call);

} // namespace plumb::internal
