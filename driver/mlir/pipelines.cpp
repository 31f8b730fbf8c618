#include "driver/mlir/pipelines.h"

#include "ir/error.h"
#include "ir/limits.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <utility>

namespace plumb::internal {

using llvm::StringRef;

std::vector<MlirPass> passesOfPipeline(const std::string& pipeline) {
  auto refuse = [&](const char* cause) {
    return UserError({}, concat("in the pass pipeline '", pipeline, "', ", cause));
  };
  std::vector<MlirPass> passes;
  if (StringRef(pipeline).ltrim(" '").starts_with('-')) {
    llvm::BumpPtrAllocator memory;
    llvm::StringSaver saver(memory);
    llvm::SmallVector<const char*> flags;
    llvm::cl::TokenizeGNUCommandLine(pipeline, saver, flags);
    for (StringRef flag : flags) {
      if (!flag.starts_with('-')) throw refuse("a word is not a flag");
      passes.push_back({flag.ltrim('-').split('=').first.str(), flag.str()});
    }
    return passes;
  }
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

std::vector<std::string> flagsFor(const std::vector<MlirPass>& passes) {
  std::vector<std::string> flags;
  flags.reserve(passes.size());
  for (const MlirPass& pass : passes) flags.push_back(pass.flag);
  if (passes.size() < 2 || !passes[0].isPipeline()) return flags;
  // `mlir-opt` heeds only the last of several pipelines, so they are made one.
  auto inside = [](StringRef flag) { return flag.split('(').second.drop_back().str(); };
  return {concat("--pass-pipeline=builtin.module(", join(flags, ",", inside), ')')};
}

} // namespace plumb::internal
