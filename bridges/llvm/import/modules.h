#pragma once

#include "ir/trace.h"

#include <set>

namespace plumb::internal {

/// A module of LLVM IR, as it was written.
class LlvmModule {
public:
  /// A `triple` replaces the text's own. Throws UserError unless the text is valid.
  LlvmModule(const std::string& file, std::string text, const std::string& triple = "");
  LlvmModule(const LlvmModule&) = delete;
  LlvmModule& operator=(const LlvmModule&) = delete;
  ~LlvmModule();

  /// The names of those that have a body.
  [[nodiscard]] std::vector<std::string> functions() const;
  /// Whether no other module can need this one's body for the function.
  [[nodiscard]] bool mayDrop(const std::string& function) const;
  /// As `textAlone` gives it.
  [[nodiscard]] std::string textOf(const std::string& function) const;
  /// The same for two forms of a function unless a pass changed the function itself.
  [[nodiscard]] std::string fingerprintOf(const std::string& function) const;
  /// The names of the functions with bodies that it calls.
  [[nodiscard]] std::set<std::string> calleesOf(const std::string& function) const;
  [[nodiscard]] bool isInternal(const std::string& global) const;
  /// As in globals.h.
  [[nodiscard]] bool keepsGlobalsOf(const LlvmModule& before) const;

  /// Both must define the function. Each instruction has the meaning that the LangRef gives it, and
  /// none of LLVM's analyses is consulted. If this module has the body of a function that AFTER
  /// calls no more, the calls mean that body.
  [[nodiscard]] Step stepTo(const LlvmModule& after, const std::string& function) const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts;
};

/// One module with the functions of several that `textOf` gave. Throws UserError.
std::string linkedLlvm(std::span<const std::string> texts);

/// What a step between two of LLVM's functions takes for granted.
std::vector<std::string> llvmAssumptions();

/// Empty if the bytes are not bitcode. Throws UserError.
std::optional<std::string> llvmBitcodeAsText(const std::string& file, const std::string& bytes);

} // namespace plumb::internal
