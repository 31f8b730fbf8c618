#include "driver/mlir_traces.h"

#include "bridges/mlir/import.h"
#include "driver/mlir_pipelines.h"
#include "driver/mlir_steps.h"
#include "driver/processes.h"

#include <llvm/ADT/StringExtras.h>

namespace plumb::internal {
namespace {

using Functions = std::vector<ImportedFunction>;
using llvm::StringRef;

/// If it is not valid as it stands, it may be an older release's.
Functions importAnyRelease(MlirText source) {
  try {
    return importMlir(source);
  } catch (const UserError& error) {
    try {
      source.text = upgradeMlir(source.text);
      return importMlir(source);
    } catch (const UserError&) {
      throw error;
    }
  }
}

void runPasses(Trace& trace, std::string text, const std::string& file, const MlirPasses& passes,
               const std::vector<MlirPass>& list) {
  const MlirText original{file, text};
  Functions before = importAnyRelease(original);
  for (const MlirPass& pass : list) {
    std::vector<std::string> command = passes.command;
    command.insert(command.end(),
                   {"--allow-unregistered-dialect", "--mlir-print-debuginfo", pass.flag});
    ProcessResult run = runProcess(command, text, passes.secondsPerPass, passes.cancelled);
    if (StringRef(run.errors).contains("does not refer to a registered pass") ||
        StringRef(run.errors).contains("Unknown command line argument"))
      throw UserError({}, concat("'", pass.name, "' is not a pass of ", passes.command[0],
                                 StringRef(run.errors).contains("Failed to load passes")
                                     ? ", and a plugin could not be loaded"
                                     : ""));
    if (!run.failure.empty()) {
      trace.compilerFailure = concat(pass.name, ' ', run.failure, '\n', run.errors);
      return;
    }
    try {
      Functions after =
          importAnyRelease({concat("<after ", pass.name, '>'), run.output, false, &original});
      addSteps(trace, pass.name, before, after);
      before = std::move(after);
    } catch (const UserError& error) {
      trace.steps.push_back(
          {.pass = pass.name,
           .unsupported = concat("MLIR 22 cannot read what the pass printed: ", error.what())});
      return;
    }
    text = std::move(run.output);
  }
}

} // namespace

std::vector<std::string> splitInput(const std::string& text) {
  std::vector<std::string> parts(1);
  size_t lines = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++lines;
    if (line.trim() == "// -----")
      parts.emplace_back(lines, '\n');
    else
      parts.back() += line.str() + "\n";
  }
  return parts;
}

Trace traceMlirComparison(const Source& before, const Source& after) {
  Functions originals = importAnyRelease({before.file, before.text});
  Functions results = importAnyRelease({after.file, after.text});
  if (originals.empty()) throw UserError({before.file}, "it defines no function");
  for (const ImportedFunction& was : originals)
    if (!was.isPrivate && std::ranges::count(results, was.name, &ImportedFunction::name) == 0)
      throw UserError({after.file}, concat("it does not define @", was.name));
  Trace trace;
  addSteps(trace, "equiv", originals, results);
  if (trace.steps.empty())
    throw UserError({after.file}, concat("it defines none of the functions of ", before.file));
  return trace;
}

Step mlirStepBetween(const std::string& function, const std::string& before,
                     const std::string& after) {
  auto import = [&](const char* file, const std::string& text) {
    Functions all = importAnyRelease({file, text, true});
    auto found = std::ranges::find(all, function, &ImportedFunction::name);
    if (found == all.end()) throw UserError({file}, "it does not define @" + function);
    return std::move(*found);
  };
  Trace trace;
  addStep(trace, "", import("<before>", before), import("<after>", after));
  return trace.steps.at(0);
}

Trace traceMlirPasses(const Source& source, MlirPasses passes) {
  std::vector<MlirPass> list = passes.pipeline.empty() ? passesOfRunLine(source, passes.splitsInput)
                                                       : passesOfPipeline(passes.pipeline);
  Trace trace;
  for (const std::string& part :
       passes.splitsInput ? splitInput(source.text) : std::vector{source.text})
    // Such a part of a lit test is meant to be rejected.
    if (trace.compilerFailure.empty() &&
        !(passes.splitsInput && StringRef(part).contains("expected-error")))
      runPasses(trace, part, source.file, passes, list);
  if (trace.steps.empty() && trace.compilerFailure.empty())
    throw UserError({source.file}, "it defines no function");
  return trace;
}

Trace traceMlirLog(const Source& log) {
  constexpr llvm::StringLiteral marker = "// -----// IR Dump ";
  Trace trace;
  std::map<std::string, ImportedFunction> latest;
  for (size_t start = log.text.find(marker.str()); start != std::string::npos;) {
    size_t end = log.text.find(marker.str(), start + 1);
    auto [header, dump] = StringRef(log.text).slice(start + marker.size(), end).split('\n');
    // What the tool printed last, or a diagnostic, may follow the op.
    size_t closing = dump.find("\n}");
    dump = dump.take_front(closing == StringRef::npos ? dump.find("\n\n")
                                                      : dump.find('\n', closing + 1));
    std::string text =
        std::string(StringRef(log.text).take_front(start).count('\n') + 1, '\n') + dump.str();
    start = end;
    std::string pass = (header.contains(") ") && header.contains(" (")
                            ? header.rsplit(" (").second.split(')').first
                            : header.split(' ').second.split(" //").first)
                           .str();
    if (header.contains(" Failed")) {
      trace.compilerFailure = pass + " failed";
      break;
    }
    for (ImportedFunction& function : importAnyRelease(
             {log.file, text, !dump.ltrim().starts_with("module") && !dump.contains("\nmodule")})) {
      auto known = latest.find(function.name);
      if (known != latest.end() && header.starts_with("After"))
        addStep(trace, pass, known->second, function);
      else if (header.starts_with("After"))
        trace.assumptions.push_back(
            concat(pass, " kept the meaning of @", function.name, unseenInLog));
      latest[function.name] = std::move(function);
    }
  }
  if (trace.steps.empty() && trace.compilerFailure.empty())
    throw UserError({log.file}, "it has no two dumps of one function; use "
                                "--mlir-print-ir-before-all and --mlir-print-ir-after-all, or for "
                                "Halide, HL_DEBUG_CODEGEN=2");
  return trace;
}

} // namespace plumb::internal
