#pragma once

#include "ir/limits.h"
#include "ir/trace.h"

#include <functional>

namespace plumb::internal {

struct CheckRequest;
struct Counterexample;
struct Source;

/// How the window and the page colour a language's text, and find its names.
struct Syntax {
  const char* comment = "#";
  /// Values are like `%x` and symbols like `@f`, as in MLIR. A value is bound where it first
  /// stands.
  bool hasSigils = false;
  /// A dot starts a directive, as in `f.tile(...)`. Otherwise it is part of a name.
  bool hasDirectives = false;
  /// It is `.pir`: it may have hints, and a pass keeps the names that it does not touch.
  bool isOwnIr = false;
  /// Null if its types are spelled as Plumb's are.
  bool (*isType)(std::string_view word) = nullptr;
  /// By line and name. Null if each name's type is written beside it.
  std::map<std::pair<int, std::string>, std::string> (*typesIn)(const std::string& text) = nullptr;
};

/// All that the commands, the gate and the window know of a kind of input. A null function is
/// something that cannot be done with it. The functions throw UserError.
struct FrontEnd {
  /// The groups of flags that may apply.
  enum Options : uint8_t { Lowering = 1, Compiler = 2, PassPipeline = 4, Optimizer = 8 };
  /// Says whether a smaller text still has the fault.
  using StillFails = std::function<bool(const std::string& text)>;

  /// In saved reports.
  const char* name;
  /// Of its files; or empty.
  std::string_view ending = {};
  /// For a file whose ending does not decide.
  bool (*recognises)(std::string_view text) = nullptr;
  /// The text of a file that is in the language's binary form, or of a folder that it fills. Empty
  /// for any other.
  std::optional<std::string> (*decode)(const std::string& path, const std::string& bytes) = nullptr;
  std::optional<std::string> (*readFolder)(const std::string& path) = nullptr;
  /// Takes away what is no part of the text, such as a log's colours.
  std::string (*clean)(std::string_view text) = nullptr;
  int64_t mostBytes = limits::irBytes;
  unsigned options = 0;
  Syntax syntax = {};
  /// That of its steps' sides, where they are not `.pir`.
  const FrontEnd* dumps = nullptr;

  /// Runs, or reads, the passes.
  Trace (*trace)(const CheckRequest& request) = nullptr;
  /// Whether the file names any passes by itself.
  bool (*hasPasses)(const Source& source) = nullptr;
  /// What the window shows of a file that can have none.
  Trace (*show)(const Source& source) = nullptr;
  /// One step for each function of `before`.
  Trace (*compare)(const Source& before, const Source& after) = nullptr;
  /// Reads a step back from the texts of its sides. Without it, their `.pir` is kept beside them.
  Step (*readStep)(const std::string& function, const std::string& before,
                   const std::string& after) = nullptr;
  /// Offers ever smaller texts to `stillFails`.
  void (*reduce)(const CheckRequest& request, const StillFails& stillFails) = nullptr;
  /// A program that shows the fault without Plumb. Throws Unsupported.
  std::string (*reproducer)(const CheckRequest& request, const Step& step,
                            const Counterexample& example) = nullptr;

  [[nodiscard]] bool takes(Options group) const { return (options & group) != 0; }
};

// Each is defined in its own folder.
extern const FrontEnd pipelineFrontEnd, optimizedFrontEnd, pirFrontEnd;
extern const FrontEnd mlirFrontEnd, mlirLogFrontEnd;
extern const FrontEnd llvmFrontEnd, llvmLogFrontEnd;
extern const FrontEnd halideFrontEnd, halideLogFrontEnd, halideDumpFrontEnd;

std::span<const FrontEnd* const> frontEnds();
/// By the path's ending, or else by the text.
const FrontEnd& frontEndFor(std::string_view path, std::string_view text);

/// One step for each function of `before`. Throws UserError.
Trace traceComparison(const Source& before, const Source& after);

} // namespace plumb::internal
