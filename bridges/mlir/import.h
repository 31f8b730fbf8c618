#pragma once

#include "bridges/mlir/caveats.h"
#include "ir/function.h"

#include <set>

namespace plumb::internal {

// Freedoms in float arithmetic. The low bits are MLIR's fastmath flags.
inline constexpr unsigned fastMathFlags = 0xFF;
inline constexpr unsigned unorderedReduction = 1U << 16U;
inline constexpr unsigned eitherZero = 1U << 17U;
/// That, and `nsz`.
inline constexpr unsigned looseZeros = eitherZero | 1U << 3U;

struct MlirText {
  std::string file, text;
  /// Whether it may name functions and globals that it does not declare.
  bool isFragment = false;
  /// If it is what passes made of the user's file, with their locations printed: that file.
  const MlirText* ancestor = nullptr;
  /// Globs for the names of unknown ops that are said to have no effects.
  std::vector<std::string> pureOps = {};
  /// If not 0: the width of `index` that the user gave a pass.
  int indexBits = 0;
};

/// All that stands in a module, but for what is inside its functions.
struct ModuleOutline {
  struct Symbol {
    enum Kind : uint8_t { Function, Declaration, Global, Other };
    Kind kind = Other;
    bool isPrivate = false;
    /// Of its text, and of all that it refers to. Not for a function.
    uint64_t fingerprint = 0;
    /// Of a global: what some function may do to it, and a hash of its initial value if it has one.
    bool isRead = false, isWritten = false, isReturned = false;
    /// Another module defines it.
    bool isExternal = false;
    /// Of what has no name in a module: whether that is only the sizes of its types.
    bool isOnlyLayout = false;
    /// Each function that reads it writes it first, so what a call leaves in it may never be seen.
    bool mayBeScratch = false;
    std::optional<uint64_t> initialValue = {};

    /// Whether it is a global whose contents a run must be told.
    [[nodiscard]] bool isState() const { return kind == Global && isWritten; }
    /// Whether code in other modules can get at it.
    [[nodiscard]] bool isShared() const { return !isPrivate || isExternal || isReturned; }
  };
  /// By their full paths. What has no name stands under that of its module, as one `Other`.
  std::map<std::string, Symbol> symbols;
  /// The names under which each module's unnamed parts stand, if it has any.
  std::set<std::string> modules;
  /// Whether any is state that is shared, and so may also be a function's argument.
  bool hasSharedState = false;

  /// Null if there is none.
  [[nodiscard]] const Symbol* find(const std::string& path) const {
    auto found = symbols.find(path);
    return found == symbols.end() ? nullptr : &found->second;
  }
};

/// Which of a function's arguments share no memory with another.
struct Distinctness {
  bool all = false;
  /// By their places in its type.
  std::vector<bool> arguments;
  /// Whether no result is a memref, so that callers cannot tell which memory holds one.
  bool returnsValues = false;
};

/// The type of an argument or a result.
struct ValueType {
  enum Kind : uint8_t { Other, Tensor, MemRef };
  Kind kind = Other;
  std::string text;
  /// Of a tensor or a memref: its sizes and its element, like `4x?xf32`.
  std::string contents;
  /// Of an integer or a vector of them: the vector type that has each as two halves.
  std::string halved;
};

struct ImportedFunction {
  /// Its full path.
  std::string name;
  bool isPrivate = false;
  /// As MLIR prints it.
  std::string text;
  /// Of that, and of all that it refers to: other symbols, and resources.
  uint64_t fingerprint = 0;
  std::string signature;
  std::vector<ValueType> argumentTypes, resultTypes;
  /// All of its module.
  std::shared_ptr<const MlirText> source;
  /// Whether it is private or a kernel, and so is checked as part of those that call it.
  bool isOnlyCalled = false;
  /// As in MlirText.
  bool isFragment = false;
  std::shared_ptr<const ModuleOutline> outline;
  /// What its own text says.
  Distinctness stated;

  /// Empty if the function uses something that is not supported, which `unsupported` names.
  std::optional<Function> function;
  std::string unsupported;
  /// For each of its own parameters, the argument that it is part of. The rest are globals.
  std::vector<size_t> argumentOf;
  /// The paths of those globals, by their parameters' names. A constant that is too large to write
  /// out is such a parameter too, with a hash of its contents for a path.
  std::map<std::string, std::string> globals;
  /// Some of those parameters are numbers that the machine fixes. This has the least and the most
  /// that each can be.
  std::map<std::string, std::pair<int64_t, int64_t>> machineRanges;
  /// Others are memrefs that functions without a body return.
  std::set<std::string> returnedByCallees;
  /// The parameters whose addresses it takes, so that any callee may reach them.
  std::set<size_t> exposed;
  /// The heap allocations that outlive it, and whose addresses it takes, in the order of the text.
  std::vector<Expr> pointedAt;
  /// The types of the functions that it calls and that have no body here, by their paths.
  std::map<std::string, std::string> opaqueCallees;
  bool prints = false;
  /// What its import takes for granted, for the report.
  std::set<std::string> assumptions;
  /// Whether it is an `llvm.func`, whose type no longer says which arguments make up a memref.
  bool isLowered = false;
  /// Whether it reads the offset in a memref argument's descriptor, as only a layout makes it do.
  bool readsOffset = false;
  /// Whether it may return memory that is not new, or the same memory twice.
  bool returnsSharedMemory = false;
  /// If not null: a bool that the body binds to false, and that may just as well be true.
  Expr openChoice;
  Caveats caveats;
  /// The freedoms in float arithmetic, such as fastmath flags, that any op has and that every op
  /// has.
  unsigned looseAnywhere = 0, looseEverywhere = ~0U;
  /// Whether it has an op whose accuracy nothing fixes, nor what it makes of infinities.
  bool approximates = false;
  /// The fastmath flags of each op that can have them, by a hash of what the op computes.
  std::multimap<uint64_t, unsigned> flagged;
};

struct ImportedModule {
  std::vector<ImportedFunction> functions;
  std::shared_ptr<const ModuleOutline> outline;
};

/// Each op is imported by its documented meaning: none of MLIR's own folders or lowerings runs.
/// Throws UserError if the text is not valid MLIR.
ImportedModule importMlir(const MlirText& source);

/// By the line of the op that defines a value, or whose block takes it, and by its name.
using ValueTypes = std::map<std::pair<int, std::string>, std::string>;
/// Empty if the text is not valid MLIR.
ValueTypes typesInMlir(const std::string& text);

/// Rewrites the forms that older releases print, and that this one rejects.
std::string upgradeMlir(const std::string& text);

/// The text of a module that was saved as bytecode. Empty if the bytes are not that. Throws
/// UserError.
std::optional<std::string> mlirBytecodeAsText(const std::string& file, const std::string& bytes);

/// The text, with a stand-in for the body of each function that has a dialect's own syntax. Empty
/// unless that makes it valid.
std::optional<std::string> withoutUnreadableBodies(const MlirText& source);
/// Whether MLIR gave this error for an op whose dialect it does not have.
bool isOfUnknownSyntax(std::string_view error);

/// Whether the MLIR that is linked in has a pass or a pipeline of that name.
bool isMlirPass(const std::string& name);
/// Whether it has the op; empty if it does not even have its dialect.
std::optional<bool> isMlirOp(const std::string& name);

/// Is `mlir-opt`, with every dialect and pass of the MLIR that is linked in.
int runMlirOpt(int argc, char** argv);

} // namespace plumb::internal
