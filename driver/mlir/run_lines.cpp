#include "driver/mlir/run_lines.h"

#include "driver/processes.h"
#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

#include <map>

namespace plumb::internal {
namespace {

using llvm::StringRef;

/// One command of a shell's line.
struct Command {
  std::vector<std::string> words;
  /// Whether it reads what the one before prints.
  bool isPiped = false;
  /// The files after `<` and `>`.
  std::string input = {}, output = {};
};

/// With spaces around the shell's operators, and without `2>&1`, which moves no program.
std::string withOperatorsApart(StringRef line) {
  std::string spaced;
  char quote = 0;
  while (!line.empty()) {
    if (quote == 0 && line.consume_front("2>&1")) continue;
    const auto operators = {"||", "&&", "2>", "&>", ">>", "|", ";", "<", ">"};
    const auto* found =
        llvm::find_if(operators, [&](StringRef op) { return line.starts_with(op); });
    if (quote == 0 && found != operators.end() && (**found != '2' || spaced.ends_with(' '))) {
      spaced += concat(' ', *found, ' ');
      line.consume_front(*found);
      continue;
    }
    if (line[0] == quote)
      quote = 0;
    else if (quote == 0 && (line[0] == '"' || line[0] == '\''))
      quote = line[0];
    StringRef taken = line.take_front(line[0] == '\\' ? 2 : 1);
    spaced += taken;
    line = line.drop_front(taken.size());
  }
  return spaced;
}

std::vector<Command> commandsIn(StringRef line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(withOperatorsApart(line), saver, words);
  std::vector<Command> commands(1);
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef word = words[i];
    auto next = [&] { return i + 1 < words.size() ? words[++i] : ""; };
    if (llvm::is_contained({"|", "||", "&&", ";"}, word))
      commands.push_back({{}, word == "|"});
    else if (word == "<")
      commands.back().input = next();
    else if (llvm::is_contained({">", ">>", "&>", "-o", "--o"}, word))
      commands.back().output = next();
    else if (word.consume_front("-o=") || word.consume_front("--o="))
      commands.back().output = word;
    else if (word == "2>")
      next();
    else
      commands.back().words.push_back(word.str());
  }
  return commands;
}

/// Like `mlir-opt`, `bin/my-opt-22` or `%triton_opt`.
bool isOptTool(StringRef word) {
  static const llvm::Regex name("(^|/)(%?opt|[^-/=][^/=]*[-_]opt)([-_.}][^/=]*)?$");
  return !word.starts_with("-") && !word.ends_with(".mlir") && !word.starts_with("%t") &&
         name.match(word);
}

bool isSetting(StringRef flag) {
  return llvm::any_of(std::array{"mlir-", "verify-", "emit-bytecode", "remark", "load-", "log-",
                                 "elide-resource", "profile-actions"},
                      [&](StringRef start) { return flag.starts_with(start); }) ||
         llvm::is_contained({"allow-unregistered-dialect", "debug", "debug-only",
                             "dump-pass-pipeline", "no-implicit-module", "output-split-marker"},
                            flag);
}

bool startsWith(const MlirRun& run, const MlirRun& start) {
  return run.obstacle.empty() && start.obstacle.empty() && run.splitsInput == start.splitsInput &&
         start.passes.size() <= run.passes.size() &&
         std::equal(start.passes.begin(), start.passes.end(), run.passes.begin(),
                    [](const MlirPass& a, const MlirPass& b) { return a.flag == b.flag; });
}

/// Follows the test's text through pipes and temporary files.
class Script {
public:
  Script(StringRef file, std::string reproduced) : reproduced(std::move(reproduced)) {
    StringRef folder = llvm::sys::path::parent_path(file);
    testFolder = folder.empty() ? "." : folder;
  }

  void define(StringRef definition) {
    auto [name, value] = definition.split('=');
    definitions[name.trim().str()] = value.trim();
  }

  void run(const std::string& text, int line) {
    // A command that has no other input is taken to read the test.
    MlirRun printed;
    for (const Command& command : commandsIn(expanded(text))) {
      if (!command.isPiped) printed = {};
      if (!command.input.empty()) printed = contentOf(command.input);
      printed.line = line;
      if (!command.words.empty()) printed = outputOf(command, std::move(printed));
      if (!command.output.empty()) files[command.output] = printed;
    }
  }

  std::vector<MlirRun> runs;

private:
  [[nodiscard]] std::string expanded(std::string text) const {
    // One definition may name another, but none may name itself.
    for (int round = 0; round < limits::nesting && StringRef(text).contains("%{"); ++round)
      for (const auto& [name, value] : definitions)
        if (!name.empty() &&
            std::ssize(text) + StringRef(text).count(name) * value.size() < limits::pipelineBytes)
          text = llvm::join(llvm::split(text, name), value);
    return text;
  }

  [[nodiscard]] MlirRun contentOf(const std::string& file) const {
    auto known = files.find(file);
    return known != files.end()
               ? known->second
               : MlirRun{.obstacle = "its passes run on " + file + ", and not on this file"};
  }

  MlirRun outputOf(const Command& command, MlirRun input) {
    const std::vector<std::string>& words = command.words;
    if (words[0] == "cat" && words.size() <= 2)
      return words.size() == 1 ? input : contentOf(words[1]);
    if (isOptTool(words[0])) return afterPasses(words, std::move(input));
    if (auto tool = llvm::find_if(words, isOptTool);
        tool != words.end() && !llvm::is_contained({"not", "FileCheck", "echo"}, words[0]))
      keep({.line = input.line, .obstacle = concat("it runs ", *tool, " under ", words[0])});
    else if (words[0].starts_with("%{") || words[0] == "%if")
      keep({.line = input.line,
            .obstacle = concat("only lit knows what ", words[0], " stands for")});
    return {.obstacle = "its passes run on what " + words[0] + " prints"};
  }

  MlirRun afterPasses(std::span<const std::string> words, MlirRun input) {
    MlirRun own{input.line};
    for (size_t i = 1; i < words.size(); ++i) {
      if (words[i] == "-") continue;
      if (!words[i].starts_with('-')) {
        if (words[i].starts_with('%') && !files.contains(words[i]) &&
            !StringRef(words[i]).contains('/') && !words[i].starts_with("%t"))
          own.obstacle = concat("only lit knows what ", words[i], " stands for");
        else
          input = contentOf(words[i]);
        continue;
      }
      std::string word = StringRef(words[i]).ltrim('-').str();
      if ((word == "pass-pipeline" || word == "p") && i + 1 < words.size())
        word += "=" + words[++i];
      addFlag(word, own);
    }
    input.line = own.line;
    input.splitsInput |= own.splitsInput;
    llvm::append_range(input.passes, own.passes);
    if (input.obstacle.empty()) input.obstacle = own.obstacle;
    if (!own.passes.empty() || !own.obstacle.empty()) keep(input);
    return input;
  }

  void addFlag(std::string word, MlirRun& run) const {
    static const llvm::Regex substitution("%[{][^}]*[}]|%[a-zA-Z][_a-zA-Z0-9]*");
    for (const char* folder : {"%S/", "%p/"})
      word = llvm::join(llvm::split(word, folder), testFolder + "/");
    auto [flag, value] = StringRef(word).split('=');
    if (isSetting(flag)) return;
    if (llvm::SmallVector<StringRef, 1> found; substitution.match(word, &found)) {
      run.obstacle = concat("only lit knows what ", found[0].str(), " stands for");
    } else if (flag == "split-input-file") {
      run.splitsInput = true;
      if (!value.empty() && value != "// -----") run.obstacle = "it splits at a marker of its own";
    } else if (flag == "run-reproducer") {
      if (reproduced.empty()) run.obstacle = "the file has no reproducer's pipeline";
      if (!reproduced.empty()) addFlag("pass-pipeline=" + reproduced, run);
    } else if (flag != "pass-pipeline" && flag != "p") {
      run.passes.push_back({flag.str(), "--" + word});
    } else {
      try {
        llvm::append_range(run.passes, passesOfPipeline(value.str()));
      } catch (const UserError& error) {
        if (value.contains(',') || !value.ends_with("()"))
          run.obstacle = StringRef(error.what()).split("error: ").second;
      }
    }
  }

  void keep(const MlirRun& run) {
    if (llvm::any_of(runs, [&](const MlirRun& old) { return startsWith(old, run); })) return;
    std::erase_if(runs, [&](const MlirRun& old) { return startsWith(run, old); });
    runs.push_back(run);
  }

  std::string testFolder, reproduced;
  std::map<std::string, std::string> definitions;
  /// What each file holds: the test, after these passes.
  std::map<std::string, MlirRun> files{{"%s", {}}};
};

/// What `--mlir-pass-pipeline-crash-reproducer` left in the file's resources; or empty.
std::string reproducersPipeline(StringRef text) {
  StringRef quoted = text.split("{-#").second.split("mlir_reproducer:").second;
  quoted = quoted.split("pipeline: \"").second.split('"').first;
  return llvm::join(llvm::split(quoted, "\\22"), "\"");
}

} // namespace

std::vector<MlirRun> runsOf(const Source& source) {
  std::string reproduced = reproducersPipeline(source.text);
  Script script(source.file, reproduced);
  std::string text;
  int first = 0;
  int number = 0;
  for (StringRef line : llvm::split(source.text, '\n')) {
    ++number;
    StringRef comment = line.split("//").second;
    size_t start = std::min(comment.find("RUN:"), comment.find("DEFINE:"));
    if (start == StringRef::npos) continue;
    auto [keyword, rest] = comment.substr(start).split(':');
    StringRef part = rest.trim();
    bool continues = part.consume_back("\\");
    if (text.empty()) first = number;
    text += part.str() + " ";
    if (continues) continue;
    if (keyword == "RUN")
      script.run(text, first);
    else
      script.define(text);
    text.clear();
  }
  script.run(text, first);
  if (script.runs.empty() && !reproduced.empty()) script.run("mlir-opt %s --run-reproducer", 0);
  return std::move(script.runs);
}

std::string runLineFor(std::string pipeline) {
  std::ranges::replace_if(pipeline, llvm::isSpace, ' ');
  if (StringRef(pipeline).ltrim(" '").starts_with('-'))
    return concat("// RUN: mlir-opt %s ", pipeline, '\n');
  return concat("// RUN: mlir-opt %s --pass-pipeline=", shellWord(pipeline), '\n');
}

} // namespace plumb::internal
