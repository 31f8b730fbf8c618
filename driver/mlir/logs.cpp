#include "driver/mlir/logs.h"

#include "driver/logs.h"
#include "driver/mlir/steps.h"
#include "driver/mlir/traces.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

struct Dump {
  /// Of its heading.
  size_t line = 0;
  bool isAfter = false, hasFailed = false;
  std::string pass = {};
  /// Like `'func.func' operation: @f`, if a whole module is printed for a pass on one op of it.
  std::string anchor = {};
  /// The op, with its aliases and resources. Empty if the log ends before the op does.
  StringRef text = {};
  /// The op's name, if it has one.
  std::string symbol = {};
  bool isModule = false;
  std::shared_ptr<const ImportedModule> imported = {};
  /// Why it has no functions, if it is in a dialect's own syntax.
  std::string unreadable = {};

  [[nodiscard]] bool isOfSameOp(const Dump& other) const {
    return anchor == other.anchor && symbol == other.symbol && isModule == other.isModule;
  }
};

/// Like `After CSE (cse) ('func.func' operation: @f) //----- //`.
void readHeading(StringRef heading, Dump& dump) {
  dump.isAfter = heading.starts_with("After");
  auto [pass, anchor] = heading.split(' ').second.split(" //-").first.split(" ('");
  dump.anchor = anchor;
  dump.hasFailed = pass.contains(" Failed");
  // Releases after 22 print `CSEPass: cse{options}`.
  if (StringRef named = pass.split('{').first; named.contains(": "))
    pass = named.split(": ").second;
  dump.pass = pass.ends_with(")") && pass.contains(" (") && !pass.ends_with("()")
                  ? pass.rsplit(" (").second.drop_back()
                  : pass.split(" Failed").first;
}

/// What the tool printed last, or a diagnostic, may follow the op.
void readOp(StringRef text, Dump& dump) {
  static const llvm::Regex name(R"((@|sym_name = )("[^"]*"|[-$._a-zA-Z0-9]+))");
  StringRef rest = text;
  auto next = [&] {
    StringRef line = rest.split('\n').first;
    rest = rest.substr(line.size() + 1);
    return line;
  };
  auto skipAliases = [&] {
    while (rest.starts_with("#") || rest.starts_with("!")) next();
  };
  auto opens = [](StringRef line) { return line.split(" // ").first.rtrim().ends_with("{"); };
  skipAliases();
  StringRef first = next();
  if (first.empty() || (!opens(first) && !rest.starts_with("\n"))) return;
  for (bool isOpen = opens(first); isOpen;) {
    if (rest.empty()) return;
    StringRef line = next();
    isOpen = !line.starts_with("}") || opens(line);
  }
  skipAliases();
  if (rest.ltrim().starts_with("{-#")) {
    if (!rest.contains("\n#-}")) return;
    rest = rest.split("\n#-}").second;
  }
  // MLIR ends each line, so the last may lack its attributes or locations.
  if (rest.empty() && !text.ends_with("\n") && !text.ends_with("}")) return;
  dump.text = text.drop_back(rest.size());
  dump.isModule = first.starts_with("module") || first.ltrim('"').starts_with("builtin.module");
  if (llvm::SmallVector<StringRef, 3> found; name.match(first, &found)) dump.symbol = found[2];
}

std::vector<Dump> dumpsIn(StringRef log) {
  std::vector<Dump> dumps;
  size_t line = 1;
  for (size_t counted = 0, start = log.find(mlirDumpHeading); start != StringRef::npos;) {
    size_t end = log.find(mlirDumpHeading, start + 1);
    line += log.slice(std::exchange(counted, start), start).count('\n');
    auto [heading, text] = log.slice(start + mlirDumpHeading.size(), end).split('\n');
    readHeading(heading, dumps.emplace_back(Dump{line}));
    readOp(text, dumps.back());
    start = end;
  }
  return dumps;
}

/// MLIR's first diagnostic of an error, after the first dump.
std::string errorIn(StringRef log) {
  static const llvm::Regex diagnostic("^([^ ].*(:[0-9]+|[)]): )?error: ");
  for (StringRef line : llvm::split(log.substr(log.find(mlirDumpHeading)), '\n'))
    if (line.contains("error: ") && diagnostic.match(line)) return line.str();
  return "";
}

/// Pairs each dump with the one that shows the same op before it.
class LogReader {
public:
  explicit LogReader(const Source& log) : log(log) {}

  Trace read() {
    std::string crash = crashIn(log.text);
    std::vector<Dump> dumps = dumpsIn(log.text);
    if (dumps.empty() && crash.empty())
      throw UserError({log.file}, "it has no dumps; use --mlir-print-ir-before-all and "
                                  "--mlir-print-ir-after-all, or for Halide, HL_DEBUG_CODEGEN=2");
    for (Dump& dump : dumps) {
      if (dump.hasFailed) {
        fail(dump.pass + " failed");
        takeStartOf(dump);
      } else if (dump.text.empty()) {
        fail(concat(dump.pass, " failed\nthe log breaks off in its dump, from line ", dump.line));
        takeStartOf(dump);
      } else if (!import(dump, !crash.empty() && &dump == &dumps.back())) {
        break;
      } else if (dump.isAfter) {
        finishPass(dump);
      } else {
        startPass(dump);
      }
    }
    finishLog(crash);
    if (trace.steps.empty() && trace.compilerFailure.empty())
      throw UserError({log.file}, "its dumps define no function");
    return std::move(trace);
  }

private:
  /// False if it is not valid, and `mayBeBroken`.
  bool import(Dump& dump, bool mayBeBroken) {
    try {
      dump.imported =
          lastImported != nullptr && lastImported->text == dump.text
              ? lastImported->imported
              : std::make_shared<ImportedModule>(importWhatCanBeRead(
                    {log.file, std::string(dump.line, '\n') + dump.text.str(), !dump.isModule}));
      if (lastImported != nullptr && lastImported->text == dump.text)
        dump.unreadable = lastImported->unreadable;
    } catch (const UserError& error) {
      if (!isOfUnknownSyntax(error.what())) {
        if (mayBeBroken) return false;
        throw;
      }
      dump.imported = std::make_shared<ImportedModule>();
      dump.unreadable =
          concat("the syntax of '",
                 StringRef(error.what()).split("custom op '").second.split('\'').first.str(),
                 "' is not known; add --mlir-print-op-generic");
    }
    lastImported = &dump;
    return true;
  }

  void fail(const std::string& message) { trace.compilerFailure += message + "\n"; }

  void cannotCheck(const std::string& pass, const std::string& function, const std::string& why) {
    trace.steps.push_back({pass, function, Sides::unreadable(why)});
  }

  const Dump* takeStartOf(const Dump& after) {
    auto found = llvm::find_if(llvm::reverse(started), [&](const Dump* before) {
      return before->pass == after.pass && before->isOfSameOp(after);
    });
    // A pass may rename the op that it runs on.
    if (found == started.rend())
      found = llvm::find_if(llvm::reverse(started), [&](const Dump* before) {
        return before->pass == after.pass && (after.text.empty() || started.size() == 1);
      });
    if (found == started.rend()) return nullptr;
    const Dump* before = *found;
    started.erase(std::next(found).base());
    return before;
  }

  void compare(const std::string& pass, const Dump& before, const Dump& after) {
    if (!before.unreadable.empty() || !after.unreadable.empty()) {
      // A function by itself does not show what its aliases and callees are.
      if (before.isModule && before.text == after.text)
        return trace.steps.push_back({pass, "", Sides::unchanged()});
      return cannotCheck(pass, "",
                         before.unreadable.empty() ? after.unreadable : before.unreadable);
    }
    if (before.isModule && after.isModule)
      return steps.add(pass, *before.imported, *after.imported);
    for (const ImportedFunction& was : before.imported->functions) {
      auto is = std::ranges::find(after.imported->functions, was.name, &ImportedFunction::name);
      if (is != after.imported->functions.end())
        steps.add(pass, was, *is);
      else if (!was.isPrivate || before.symbol == was.name)
        cannotCheck(pass, was.name, "the function is gone after the step");
    }
  }

  void startPass(const Dump& dump) {
    // The earlier pass has no dump after it, as under --mlir-print-ir-after-change.
    auto earlier = llvm::find_if(started, [&](const Dump* old) { return old->isOfSameOp(dump); });
    if (earlier != started.end()) {
      const Dump& before = **earlier;
      started.erase(earlier);
      omitsDumps = true;
      if (before.text == dump.text || before.pass != dump.pass)
        compare(before.pass, before, dump);
      else
        cannotSeeEnd(before);
    }
    started.push_back(&dump);
    remember(dump);
  }

  void finishPass(const Dump& dump) {
    if (const Dump* before = takeStartOf(dump))
      compare(dump.pass, *before, dump);
    else if (lastModule != nullptr && dump.isModule && lastModule->symbol == dump.symbol)
      compare(dump.pass, *lastModule, dump);
    else
      compareWithLatest(dump);
    remember(dump);
  }

  /// The functions were last seen in dumps of their own, or not at all.
  void compareWithLatest(const Dump& dump) {
    constexpr const char* unseen =
        "the log does not show the program before this pass; add --mlir-print-ir-before-all";
    if (!dump.unreadable.empty()) return cannotCheck(dump.pass, "", dump.unreadable);
    // Two modules side by side may have functions of one name.
    if (dump.isModule && lastModule != nullptr) latest.clear();
    for (const ImportedFunction& is : dump.imported->functions)
      if (auto was = latest.find(is.name); was != latest.end())
        steps.add(dump.pass, *was->second, is);
      else
        cannotCheck(dump.pass, is.name, unseen);
    if (!dump.isModule) return;
    if (dump.imported->functions.empty()) cannotCheck(dump.pass, "", unseen);
    for (const auto& [name, was] : latest)
      if (!was->isPrivate &&
          std::ranges::count(dump.imported->functions, name, &ImportedFunction::name) == 0)
        cannotCheck(dump.pass, name, "the function is gone after the step");
  }

  void remember(const Dump& dump) {
    lastModule = dump.isModule ? &dump : nullptr;
    if (dump.isModule || !dump.unreadable.empty()) latest.clear();
    for (const ImportedFunction& function : dump.imported->functions)
      latest[function.name] = &function;
  }

  void cannotSeeEnd(const Dump& before) {
    cannotCheck(before.pass, before.isModule ? "" : before.symbol,
                "the log does not show the program after this pass; use --mlir-print-ir-after-all "
                "and --mlir-disable-threading, without --mlir-print-ir-after-change");
  }

  void finishLog(const std::string& crash) {
    std::string cause = crash.empty() ? errorIn(log.text) : crash;
    StringRef lastLine = StringRef(log.text).rsplit('\n').second;
    if (cause.empty() && !lastLine.empty() && mlirDumpHeading.starts_with(lastLine))
      cause = "the log breaks off in a heading";
    if (cause.empty() && omitsDumps) {
      for (const Dump* before : started) cannotSeeEnd(*before);
      return;
    }
    if (!started.empty())
      fail(concat(started.back()->pass, crash.empty() ? " failed" : " crashed",
                  "\nthe log has no dump after it, though line ", started.back()->line,
                  " has one before it"));
    else if (!cause.empty() && trace.compilerFailure.empty())
      fail(crash.empty() ? "the compiler failed" : "the compiler crashed");
    if (!cause.empty()) fail(cause);
  }

  const Source& log;
  Trace trace;
  MlirSteps steps{trace};
  /// The dumps before the passes that have not finished.
  std::vector<const Dump*> started;
  /// Whether a pass was seen to finish without a dump.
  bool omitsDumps = false;
  /// Null unless the last dump was of a module.
  const Dump* lastModule = nullptr;
  const Dump* lastImported = nullptr;
  std::map<std::string, const ImportedFunction*> latest;
};

} // namespace

Trace traceMlirLog(const Source& log) { return LogReader(log).read(); }

} // namespace plumb::internal
