#include "driver/llvm/traces.h"

#include "bridges/llvm/import/shrinking.h"
#include "driver/llvm/stages.h"
#include "driver/logs.h"
#include "driver/processes.h"
#include "driver/requests.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

/// Releases before 17 leave the `;` out.
const llvm::Regex& heading() {
  static const llvm::Regex pattern("^(; )?[*]{3} IR (Dump|Pass|Deleted) .*[*]{3}",
                                   llvm::Regex::Newline);
  return pattern;
}

std::shared_ptr<const LlvmModule> moduleOf(const Source& source) {
  return std::make_shared<LlvmModule>(source.file, source.text);
}

/// Each with its heading.
std::vector<std::pair<StringRef, StringRef>> dumpsIn(StringRef log) {
  std::vector<std::pair<StringRef, StringRef>> dumps;
  for (StringRef line : llvm::split(log, '\n')) {
    if (line.contains("*** IR ") && heading().match(line))
      dumps.emplace_back(line, "");
    else if (!dumps.empty())
      dumps.back().second =
          StringRef(dumps.back().first.end(), line.end() - dumps.back().first.end());
  }
  return dumps;
}

/// With `areAlone`, a dump that is not of the module has only the function that its pass ran on.
void addDumps(StringRef log, bool areAlone, LlvmStages& stages, Trace& trace) {
  StringRef previous;
  for (auto [title, text] : dumpsIn(log)) {
    text = text.trim();
    bool isAfter = title.contains("Dump After ");
    // A heading alone says that nothing changed, or that a loop is gone.
    if (text.empty() || text == previous) continue;
    std::string pass =
        title.split(isAfter ? "Dump After " : "Dump Before ").second.split(" on ").first.str();
    auto giveUp = [&](const std::string& why) {
      trace.steps.push_back({pass, "the module", Sides::unreadable(why)});
    };
    if (!areAlone && !text.contains("; ModuleID = "))
      return giveUp("its dump is not of the whole module; add -print-module-scope");
    std::shared_ptr<const LlvmModule> module;
    try {
      module = std::make_shared<LlvmModule>("its dump", text.str());
    } catch (const UserError& error) {
      return giveUp(error.what());
    }
    if (!stages.hasStarted() && isAfter)
      giveUp("the log has no dump from before this pass; print it with -print-changed");
    if (!stages.hasStarted())
      stages.start(module);
    else
      stages.add(isAfter ? pass : "what ran before " + pass, module,
                 !areAlone || title.contains("[module]"));
    previous = text;
  }
}

/// The flags of each RUN line that runs `opt`. Empty for one that cannot be followed.
std::vector<std::optional<Words>> optRunsOf(StringRef text) {
  static const llvm::Regex runLine("^[ \t]*; *RUN: *(.*)$");
  std::vector<std::string> commands;
  for (StringRef line : llvm::split(text, '\n')) {
    llvm::SmallVector<StringRef> parts;
    if (!line.contains("RUN:") || !runLine.match(line.rtrim(), &parts)) continue;
    if (!commands.empty() && commands.back().ends_with('\\'))
      commands.back().back() = ' ';
    else
      commands.emplace_back();
    commands.back() += parts[1];
  }
  std::vector<std::optional<Words>> runs;
  for (const std::string& command : commands) {
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char*> words;
    llvm::cl::TokenizeGNUCommandLine(command, saver, words);
    auto opts = llvm::count_if(words, [](StringRef word) { return word == "opt"; });
    // A command under `not` gives no program.
    if (opts == 0 || StringRef(words[0]) == "not") continue;
    std::optional<Words> flags;
    if (opts == 1 && StringRef(words[0]) == "opt") flags.emplace();
    for (size_t i = 1; flags && i < words.size() && StringRef(words[i]) != "|"; ++i) {
      StringRef word = words[i];
      if (llvm::is_contained({"-o", ">", "2>"}, word))
        ++i;
      else if (word.contains('%') && !word.ends_with("%s"))
        flags.reset();
      else if (!llvm::is_contained({"<", "%s", "<%s", "-", "-S", "2>&1", "-disable-output"}, word))
        flags->push_back(word.str());
    }
    if (!llvm::is_contained(runs, flags)) runs.push_back(flags);
  }
  return runs;
}

std::vector<std::optional<Words>> runsOf(const CheckRequest& request) {
  const std::string& pipeline = request.optimizer.pipeline;
  if (pipeline.empty()) return optRunsOf(request.source.text);
  return {Words{"-passes=" + pipeline}};
}

std::string runLineWith(Words flags, const Words& more) {
  llvm::append_range(flags, more);
  return concat("; RUN: opt %s -S ", join(flags, " ", shellWord), '\n');
}

/// What `-mtriple` is given; or empty.
std::string tripleIn(const Words& command) {
  for (auto [i, each] : llvm::enumerate(command))
    if (StringRef word = StringRef(each).ltrim('-'); word.consume_front("mtriple"))
      return word.consume_front("=") || i + 1 == command.size() ? word.str() : command[i + 1];
  return "";
}

/// It starts with the pass, if the stack dump names one.
std::string failureOf(const ProcessResult& run, bool isBuiltIn) {
  StringRef pass = StringRef(run.errors).rsplit("Running pass \"").second.split('"').first;
  // One that holds several passes stays as it is.
  if (!pass.contains(',') && pass.contains('(')) pass = pass.rsplit('(').second.split(')').first;
  std::string words = isBuiltIn ? StringRef(run.errors).split("PLEASE submit").first.trim().str()
                                : crashIn(run.errors);
  return concat(pass.empty() ? "opt" : pass.str(), ' ', run.failure, words.empty() ? "" : ": ",
                words);
}

void addRun(const CheckRequest& request, const Words& flags, Trace& trace) {
  const LlvmPasses& passes = request.optimizer;
  bool isBuiltIn = passes.opt.empty();
  Words command = isBuiltIn ? Words{companionProgram("plumb-llvm-opt")}
                            : Words{passes.opt, "-print-changed=quiet", "-print-module-scope"};
  llvm::append_range(command, flags);
  // A reduced file has them in its RUN line too, and `opt` takes some only once.
  llvm::copy_if(passes.flags, std::back_inserter(command), [&](const std::string& flag) {
    return !flag.starts_with('-') || !llvm::is_contained(flags, flag);
  });
  command.insert(command.end(), {"-S", "-o", isBuiltIn ? "/dev/null" : "-"});
  LlvmStages stages(trace);
  stages.start(
      std::make_shared<LlvmModule>(request.source.file, request.source.text, tripleIn(command)));
  ProcessResult run = runProcess(command, request.source.text,
                                 request.passes.deadline.shortened(request.passes.secondsPerPass),
                                 request.passes.cancelled);
  StringRef log = isBuiltIn ? run.output : run.errors;
  if (run.failure == "failed" && !heading().match(log))
    throw UserError({request.source.file}, "opt says: " + StringRef(run.errors).trim().str());
  // What follows the last dump of a tool that crashed is not IR.
  if (!isBuiltIn && !run.failure.empty()) log = log.substr(0, log.rfind("*** IR Dump"));
  addDumps(log, isBuiltIn, stages, trace);
  if (!isBuiltIn && run.failure.empty())
    stages.add("what opt did last", std::make_shared<LlvmModule>("opt's output", run.output), true);
  stages.finish("all passes");
  if (!run.failure.empty()) trace.compilerFailure = failureOf(run, isBuiltIn);
}

} // namespace

Trace traceLlvmComparison(const Source& before, const Source& after) {
  Trace trace;
  LlvmStages stages(trace);
  stages.start(moduleOf(before));
  stages.add("equiv", moduleOf(after), true, true);
  if (trace.steps.empty()) throw UserError({before.file}, "it has no function to compare");
  return trace;
}

bool hasOptRunLines(const Source& source) { return !optRunsOf(source.text).empty(); }

Trace traceLlvmPasses(const CheckRequest& request) {
  std::vector<std::optional<Words>> runs = runsOf(request);
  if (runs.empty())
    throw UserError({request.source.file},
                    "it has no RUN line with opt; name the passes with --passes");
  Trace trace;
  for (const std::optional<Words>& flags : runs) {
    if (flags)
      addRun(request, *flags, trace);
    else
      trace.steps.push_back({"RUN", "the module",
                             Sides::unreadable("a RUN line has a substitution other than %s, or "
                                               "gives opt the output of another command")});
  }
  if (trace.steps.empty() && trace.compilerFailure.empty())
    throw UserError({request.source.file}, "it has no function to check");
  return trace;
}

std::string runLineFor(const LlvmPasses& passes) {
  return runLineWith({"-passes=" + passes.pipeline}, passes.flags);
}

void reduceLlvm(const CheckRequest& request, const FrontEnd::StillFails& stillFails) {
  std::string text;
  for (StringRef line : llvm::split(request.source.text, '\n'))
    if (!line.ltrim().starts_with(';')) text += line.str() + '\n';
  for (std::optional<Words>& flags : runsOf(request)) {
    auto failsByItself = [&](const std::string& smaller) {
      return stillFails(runLineWith(*flags, request.optimizer.flags) + smaller);
    };
    if (!flags || !failsByItself(text)) continue;
    text = shrinkLlvm(text, failsByItself);
    for (size_t i = flags->size(); request.optimizer.pipeline.empty() && i-- > 0;) {
      Words all = *flags;
      flags->erase(flags->begin() + long(i));
      if (!failsByItself(text)) flags = all;
    }
    return;
  }
}

bool holdsLlvmDumps(std::string_view text) {
  return StringRef(text).contains("*** IR Dump ") && heading().match(text);
}

Trace traceLlvmLog(const Source& log) {
  Trace trace{.compilerFailure = crashIn(log.text)};
  LlvmStages stages(trace);
  addDumps(log.text, false, stages, trace);
  if (StringRef(log.text).rsplit("*** IR Dump ").second.starts_with("Before "))
    trace.steps.push_back(
        {"the last pass", "the module",
         Sides::unreadable("the log has no dump from after it; add -print-after-all")});
  stages.finish("all passes");
  if (trace.steps.empty()) throw UserError({log.file}, "its dumps have no function to check");
  return trace;
}

bool isCFile(const std::string& path) { return path.ends_with(".c"); }

Source compiledFromC(const std::string& path, Words words, LlvmPasses& passes) {
  constexpr double seconds = 120;
  if (words.empty() || words[0].starts_with('-')) words.insert(words.begin(), "clang-22");
  words.insert(words.begin() + 1, "-O2");
  static const llvm::Regex level("^-O[0-3sz]$");
  auto last =
      std::find_if(words.rbegin(), words.rend(), [](StringRef word) { return level.match(word); });
  if (passes.pipeline.empty()) passes.pipeline = concat("default<", last->substr(1), '>');
  for (auto [word, next] : llvm::zip(words, llvm::drop_begin(words)))
    if (word == "-mllvm") passes.flags.push_back(next);
  words.insert(words.end(), {"-fno-discard-value-names", "-Xclang", "-disable-llvm-passes", "-S",
                             "-emit-llvm", "-o", "-", "--", path});
  ProcessResult run = runProcess(words, "", seconds);
  if (!run.failure.empty())
    throw UserError({path},
                    concat(words[0], ' ', run.failure, ":\n", StringRef(run.errors).trim().str()));
  return {path, std::move(run.output), &llvmFrontEnd};
}

} // namespace plumb::internal
