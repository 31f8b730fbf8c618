#pragma once

#include "ir/trace.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace plumb::internal {

/// A module of LLVM IR, as it was written.
class LlvmModule {
public:
  /// Throws UserError unless the text is valid.
  LlvmModule(const std::string& file, std::string text);
  LlvmModule(const LlvmModule&) = delete;
  LlvmModule& operator=(const LlvmModule&) = delete;
  ~LlvmModule();

  /// The names of those that have a body.
  [[nodiscard]] std::vector<std::string> functions() const;
  /// Whether no other module can need this one's body for the function.
  [[nodiscard]] bool mayDrop(const std::string& function) const;
  /// As `textAlone` gives it.
  [[nodiscard]] std::string textOf(const std::string& function) const;
  /// The text of its global variables, aliases and assembly.
  [[nodiscard]] std::string outline() const;

  /// Both must define the function. Each instruction has the meaning that the LangRef gives it, and
  /// none of LLVM's analyses is consulted.
  [[nodiscard]] Step stepTo(const LlvmModule& after, const std::string& function) const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts;
};

/// What a step between two of LLVM's functions takes for granted.
std::vector<std::string> llvmAssumptions();

/// A module with only this function, and declarations of what it names. It has no debug
/// information.
std::string textAlone(const llvm::Function& function);

/// Empty if the bytes are not bitcode. Throws UserError.
std::optional<std::string> llvmBitcodeAsText(const std::string& file, const std::string& bytes);

} // namespace plumb::internal
