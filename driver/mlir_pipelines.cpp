#include "driver/mlir_pipelines.h"

#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

/// Empty unless the line runs `mlir-opt` with passes.
std::vector<MlirPass> passesOfCommand(StringRef command, bool& splitsInput) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  std::vector<MlirPass> passes;
  for (size_t i = 1;
       i < words.size() && StringRef(words[0]).contains("-opt") && StringRef(words[i]) != "|";
       ++i) {
    auto [flag, value] = StringRef(words[i]).ltrim('-').split('=');
    bool isSetting = flag.starts_with("mlir-") ||
                     llvm::is_contained({"allow-unregistered-dialect", "verify-diagnostics",
                                         "verify-each", "verify-roundtrip", "o", ""},
                                        flag);
    if (flag == "split-input-file")
      splitsInput = true;
    else if (flag == "pass-pipeline" || flag == "p")
      llvm::append_range(
          passes,
          passesOfPipeline(value.empty() && i + 1 < words.size() ? words[++i] : value.str()));
    else if (words[i][0] == '-' && !isSetting)
      passes.push_back({flag.str(), words[i]});
  }
  return passes;
}

std::vector<MlirPass> firstPassesIn(const Source& source, bool& splitsInput) {
  std::string command;
  for (StringRef line : llvm::split(source.text, '\n')) {
    if (!line.ltrim().starts_with("//") || !line.contains("RUN:")) continue;
    StringRef part = line.split("RUN:").second.trim();
    bool continues = part.consume_back("\\");
    command += part.str() + " ";
    if (continues) continue;
    if (std::vector<MlirPass> passes = passesOfCommand(std::exchange(command, ""), splitsInput);
        !passes.empty())
      return passes;
  }
  return {};
}

} // namespace

std::vector<MlirPass> passesOfPipeline(const std::string& pipeline) {
  auto refuse = [&](const char* cause) {
    return UserError({}, concat("in the pass pipeline '", pipeline, "', ", cause));
  };
  std::vector<MlirPass> passes;
  std::vector<std::string> anchors;
  std::string word;
  int braces = 0;
  auto endPass = [&] {
    StringRef pass = StringRef(word).trim();
    std::vector<std::string> around = anchors;
    if (around.empty() || (around[0] != "builtin.module" && around[0] != "any"))
      around.insert(around.begin(), "builtin.module");
    if (!pass.empty())
      passes.push_back({pass.split('{').first.trim().str(),
                        concat("--pass-pipeline=", join(around, "("), '(', pass.str(),
                               std::string(around.size(), ')'))});
    word.clear();
  };
  for (char c : pipeline) {
    braces += c == '{' ? 1 : c == '}' ? -1 : 0;
    if (braces > 0 || (c != '(' && c != ')' && c != ','))
      word += c;
    else if (c == '(')
      anchors.push_back(StringRef(std::exchange(word, "")).trim().str());
    else
      endPass();
    if (braces < 0 || (braces == 0 && c == ')' && anchors.empty()) ||
        anchors.size() > limits::nesting)
      throw refuse("the brackets do not match");
    if (braces == 0 && c == ')') anchors.pop_back();
  }
  endPass();
  if (braces != 0 || !anchors.empty()) throw refuse("the brackets do not match");
  if (passes.empty()) throw refuse("there is no pass");
  return passes;
}

std::vector<MlirPass> passesOfRunLine(const Source& source, bool& splitsInput) {
  std::vector<MlirPass> passes = firstPassesIn(source, splitsInput);
  if (passes.empty())
    throw UserError({source.file}, "it has no RUN line with passes, so give --pass-pipeline");
  return passes;
}

bool hasPassesToRun(const Source& source) {
  bool splitsInput = false;
  return !firstPassesIn(source, splitsInput).empty();
}

} // namespace plumb::internal
