#pragma once

#include "ir/lang/pipeline.h"
#include "ir/trace.h"
#include "passes/bugs.h"

#include <functional>

namespace plumb::internal {

/// The last step, which is no function from IR to IR.
inline constexpr const char* codegenPass = "codegen";

/// Someone else's pass, which runs just before the one named `before`.
struct AddedPass {
  std::string name, before;
  std::function<Function(const Function&)> run;
};
using AddedPasses = std::vector<AddedPass>;

struct PassContext {
  const ScheduledPipeline& pipeline;
  Bugs bugs = {};
  /// If set, `hoistStorage` counts here how often it bounds an allocation over each loop.
  std::map<std::string, int>* hoistExpansions = nullptr;

  [[nodiscard]] const FuncSchedule& scheduleOf(const std::string& func) const {
    return pipeline.schedule.funcs.at(func);
  }
  [[nodiscard]] const Location& placeOf(const std::string& name) const {
    return pipeline.places.at(name);
  }
};

// Each pass expects what the ones before it in `passes()` leave, and throws UserError if it
// finds that the schedule cannot be carried out. Each has a file of its own.
Function factorReductions(const Function& function, const PassContext& context);
Function inlineFunctions(const Function& function, const PassContext& context);
Function buildLoopNests(const Function& function, const PassContext& context);
Function slideWindows(const Function& function, const PassContext& context);
Function boundAllocations(const Function& function, const PassContext& context);
Function foldStorage(const Function& function, const PassContext& context);
Function injectPrefetches(const Function& function, const PassContext& context);
Function flattenStorage(const Function& function, const PassContext& context);
Function hoistStorage(const Function& function, const PassContext& context);
Function boundLoops(const Function& function, const PassContext& context);
Function shareLoops(const Function& function, const PassContext& context);
Function simplifyStatements(const Function& function, const PassContext& context);
Function fuseThreads(const Function& function, const PassContext& context);
Function packAllocations(const Function& function, const PassContext& context);
Function foldViews(const Function& function, const PassContext& context);
Function partitionLoops(const Function& function, const PassContext& context);
Function unrollLoops(const Function& function, const PassContext& context);
Function vectorizeLoops(const Function& function, const PassContext& context);
Function eliminateCommonSubexpressions(const Function& function, const PassContext& context);
Function hoistLoopInvariants(const Function& function, const PassContext& context);
Function inferAlignment(const Function& function, const PassContext& context);
Function freeEarly(const Function& function, const PassContext& context);
Function extractKernels(const Function& function, const PassContext& context);
Function insertCopies(const Function& function, const PassContext& context);

struct Pass {
  const char* name;
  Function (*run)(const Function&, const PassContext&);
  const char* summary;
  /// False if it would find nothing to do, which spares copying the function.
  bool (*applies)(const Function&, const PassContext&) = nullptr;
  PassContract contract = {};
};

/// In the order in which they run. Code generation follows the last.
std::span<const Pass> passes();

/// Runs the passes up to the one named `last`, or all of them. It stops early after a pass that
/// leaves an ill-formed function, since no other pass could take that. Once an added pass has
/// run, an exception ends the trace too, as its `compilerFailure`.
Trace lower(const PassContext& context, std::string_view last = "", const AddedPasses& added = {});

} // namespace plumb::internal
