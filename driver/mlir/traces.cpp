#include "driver/mlir/traces.h"

#include "driver/files.h"
#include "driver/mlir/steps.h"
#include "driver/processes.h"
#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

/// Runs the user's tool, and imports what it prints.
class Tool {
public:
  explicit Tool(const MlirPasses& passes) : passes(passes) {}

  [[nodiscard]] ProcessResult run(const std::vector<std::string>& flags, const std::string& text,
                                  double seconds) const {
    std::vector<std::string> command = passes.command;
    command.insert(command.end(), {"--allow-unregistered-dialect", "--mlir-print-debuginfo"});
    llvm::append_range(command, flags);
    ProcessResult result = runProcess(command, text, seconds, passes.cancelled);
    if (!result.failure.empty() || !StringRef(result.output).contains("[[[ IR printer:"))
      return result;
    // `transform.print` has written to standard output too.
    TemporaryFolder folder;
    command.insert(command.end(), {"-o", folder.path + "/result.mlir"});
    result = runProcess(command, text, seconds, passes.cancelled);
    if (result.failure.empty()) result.output = readFile(command.back(), limits::irBytes);
    return result;
  }

  /// Throws UserError if the text cannot be read, and Unsupported if it cannot be lowered.
  [[nodiscard]] ImportedModule import(MlirText text, const MlirText& original) const {
    if (!passes.lowering.empty()) {
      ProcessResult lowered = run(flagsFor(passes.lowering), text.text, limit());
      if (!lowered.failure.empty())
        throw Unsupported(concat("--lower-with ", lowered.failure, ": ",
                                 StringRef(lowered.errors).split('\n').first.str()));
      text = {text.file + ", lowered", std::move(lowered.output), false, &original};
    }
    text.pureOps = passes.pureOps;
    text.indexBits = indexBits;
    try {
      return importAnyRelease(text);
    } catch (const UserError&) {
      // The generic form needs no dialect's parser, but is hard for people to read.
      ProcessResult generic = run({"--mlir-print-op-generic"}, text.text, limit());
      if (!generic.failure.empty()) throw;
      return importAnyRelease(
          {text.file, std::move(generic.output), false, &original, passes.pureOps, indexBits});
    }
  }

  [[nodiscard]] double limit() const { return passes.deadline.shortened(passes.secondsPerPass); }

  /// As in MlirText.
  int indexBits = 0;

private:
  const MlirPasses& passes;
};

/// Returns why the passes cannot be run, if one of them does not exist.
std::string runPasses(Trace& trace, std::string text, const std::string& file,
                      const MlirPasses& passes, const std::vector<MlirPass>& list) {
  const MlirText original{file, text};
  Tool tool(passes);
  ImportedModule before;
  try {
    before = tool.import(original, original);
  } catch (const Unsupported& obstacle) {
    return obstacle.what();
  }
  constexpr const char* trusted = "the passes of --lower-with keep the meaning of what they lower";
  if (!passes.lowering.empty() && !llvm::is_contained(trace.assumptions, trusted))
    trace.assumptions.emplace_back(trusted);
  MlirSteps steps(trace);
  // What these load stays in their process, so each later pass needs them again.
  std::vector<MlirPass> preloads;
  for (const MlirPass& pass : list) {
    std::erase_if(preloads, [&](const MlirPass& p) { return p.isPipeline() != pass.isPipeline(); });
    preloads.push_back(pass);
    std::vector<std::string> flags = flagsFor(preloads);
    if (pass.name != "transform-preload-library") preloads.pop_back();
    double seconds = tool.limit();
    ProcessResult run = tool.run(flags, text, seconds);
    if (StringRef(run.errors).contains("does not refer to a registered pass") ||
        StringRef(run.errors).contains("Unknown command line argument"))
      return concat("'", pass.name, "' is not a pass of ", passes.command[0],
                    StringRef(run.errors).contains("Failed to load passes")
                        ? ", and a plugin could not be loaded"
                        : "");
    if (!run.failure.empty() && StringRef(run.errors).contains("no such option"))
      return concat(
          "'", pass.name, "' has ",
          StringRef(run.errors).substr(run.errors.find("no such option")).split('\n').first.str());
    if (run.wasStopped && passes.deadline.hasPassed() && !passes.deadline.isMostOfIt(seconds)) {
      trace.steps.push_back({pass.name, "", Sides::unreadable("time ran out while it ran")});
      break;
    }
    if (!run.failure.empty()) {
      trace.compilerFailure +=
          concat(pass.name, ' ', run.failure, '\n', StringRef(run.errors).rtrim().str(), '\n');
      break;
    }
    try {
      // From this pass on, that is what `index` is.
      if (int bits = 0;
          !StringRef(pass.flag).split("index-bitwidth=").second.consumeInteger(10, bits) &&
          bits != 0 && std::exchange(tool.indexBits, bits) != bits) {
        before =
            tool.import({file, text, false, text == original.text ? nullptr : &original}, original);
        trace.assumptions.push_back(
            concat("index has ", bits, " bits, as ", pass.name, " was told"));
      }
      ImportedModule after =
          tool.import({concat("<after ", pass.name, '>'), run.output, false, &original}, original);
      steps.add(pass.name, before, after);
      before = std::move(after);
    } catch (const UserError& error) {
      trace.steps.push_back(
          {pass.name, "",
           Sides::unreadable(concat("MLIR 22 cannot read what the pass printed: ", error.what()))});
      break;
    } catch (const Unsupported& obstacle) {
      trace.steps.push_back({pass.name, "", Sides::unreadable(obstacle.what())});
      break;
    }
    text = std::move(run.output);
  }
  return "";
}

/// `mlir-opt` takes a flag that is no pass, and a pass under an op that does not exist, and then
/// runs nothing. That would seem to be proved.
void refuseWhatRunsNothing(const MlirPasses& passes, const std::vector<MlirPass>& list) {
  std::set<std::string> anchors;
  for (const MlirPass& pass : list) {
    for (StringRef rest = StringRef(pass.flag).split('=').second.split('{').first;
         pass.isPipeline() && rest.contains('('); rest = rest.split('(').second)
      anchors.insert(rest.split('(').first.str());
    if (pass.isPipeline() || isMlirPass(pass.name)) continue;
    Tool tool(passes);
    if (StringRef(tool.run({pass.flag, "--dump-pass-pipeline"}, "", tool.limit()).errors)
            .contains("with 0 passes"))
      throw UserError({}, concat("'--", pass.name, "' is a setting of ", passes.command[0],
                                 ", and not a pass"));
  }
  for (const std::string& anchor : anchors)
    if (anchor != "any" && anchor != "builtin.module" &&
        !isMlirOp(anchor).value_or(passes.command != builtInOptCommand()))
      throw UserError({}, concat("the pass pipeline runs on '", anchor, "', which is not an op"));
}

/// The same for each part of the file.
std::string follow(Trace& trace, const MlirRun& run, const Source& source,
                   const MlirPasses& passes) {
  constexpr const char* leftOut = "a part with 'expected-error' is rejected, so it needs no check";
  for (const std::string& part :
       run.splitsInput ? splitInput(source.text) : std::vector{source.text}) {
    if (run.splitsInput && StringRef(part).contains("expected-error")) {
      if (!llvm::is_contained(trace.assumptions, leftOut)) trace.assumptions.emplace_back(leftOut);
    } else if (passes.deadline.hasPassed()) {
      trace.steps.push_back({run.passes[0].name, "", Sides::unreadable("time ran out before it")});
      break;
    } else if (std::string obstacle = runPasses(trace, part, source.file, passes, run.passes);
               !obstacle.empty()) {
      return obstacle;
    }
  }
  return "";
}

} // namespace

std::vector<std::string> builtInOptCommand() {
  return {llvm::sys::fs::getMainExecutable("plumb", nullptr), builtInOpt};
}

ImportedModule importAnyRelease(MlirText source) {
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

ImportedModule importWhatCanBeRead(MlirText source) {
  try {
    return importAnyRelease(source);
  } catch (const UserError&) {
    std::optional<std::string> rest = withoutUnreadableBodies(source);
    if (!rest) throw;
    source.text = std::move(*rest);
    return importMlir(source);
  }
}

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
  ImportedModule originals = importWhatCanBeRead({before.file, before.text});
  ImportedModule results = importWhatCanBeRead({after.file, after.text});
  std::set<std::string> defined;
  for (const ImportedFunction& is : results.functions) defined.insert(is.name);
  for (const ImportedFunction& was : originals.functions)
    if (!was.isPrivate && !defined.contains(was.name))
      throw UserError({after.file}, concat("it does not define @", was.name));
  Trace trace;
  MlirSteps(trace).add("equiv", originals, results);
  if (trace.steps.empty() && originals.functions.empty())
    throw UserError({before.file}, "it defines no function");
  if (trace.steps.empty())
    throw UserError({after.file}, concat("it defines none of the functions of ", before.file));
  return trace;
}

Step mlirStepBetween(const std::string& function, const std::string& before,
                     const std::string& after) {
  auto import = [&](const char* file, const std::string& text) {
    std::vector<ImportedFunction> all = importAnyRelease({file, text, true}).functions;
    auto found = std::ranges::find(all, function, &ImportedFunction::name);
    if (found == all.end()) throw UserError({file}, "it does not define @" + function);
    return std::move(*found);
  };
  Trace trace;
  MlirSteps(trace).add("", import("<before>", before), import("<after>", after));
  return trace.steps.at(0);
}

std::vector<MlirRun> runsFor(const Source& source, const MlirPasses& passes) {
  std::vector<MlirRun> runs = passes.pipeline.empty()
                                  ? runsOf(source)
                                  : std::vector{MlirRun{0, passesOfPipeline(passes.pipeline)}};
  if (runs.empty())
    throw UserError({source.file}, "it has no RUN line with passes, so give --pass-pipeline");
  for (MlirRun& run : runs) run.splitsInput |= passes.splitsInput;
  return runs;
}

Trace traceMlirPasses(const Source& source, const MlirPasses& passes) {
  std::vector<MlirRun> runs = runsFor(source, passes);
  if (!passes.pipeline.empty()) refuseWhatRunsNothing(passes, runs[0].passes);
  Trace trace;
  size_t followed = 0;
  for (MlirRun& run : runs) {
    if (run.obstacle.empty()) run.obstacle = follow(trace, run, source, passes);
    if (run.obstacle.empty())
      ++followed;
    else
      trace.steps.push_back({"RUN", "",
                             Sides::unreadable(concat("the RUN line at line ", run.line,
                                                      " cannot be followed: ", run.obstacle))});
  }
  if (followed == 0)
    throw UserError(runs[0].line == 0 ? Location() : Location{source.file, runs[0].line, 1},
                    runs[0].obstacle);
  if (trace.steps.empty() && trace.compilerFailure.empty())
    throw UserError({source.file}, "it defines no function");
  return trace;
}

} // namespace plumb::internal
