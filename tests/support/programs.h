#pragma once

#include "driver/pipelines/traces.h"
#include "fuzz/random.h"
#include "ir/interp/interpreter.h"
#include "verifier/report.h"

namespace plumb::test {

using namespace internal;

/// The seeds of a property test: `count` from 0, or those in PLUMB_SEEDS, which reads `FIRST-LAST`.
std::vector<uint64_t> seeds(uint64_t count);

/// One of the fuzzer's, without the coordinates that are only ever `bounded`, and slowly.
std::string randomPipeline(Random& random);

/// Any GPU loops are for OpenCL.
ScheduledPipeline scheduledText(const std::string& text, const std::string& schedule = "");
/// Of a file in corpora/pipelines.
ScheduledPipeline scheduledExample(const std::string& name, const std::string& schedule);
std::vector<std::string> schedulesOf(const std::string& path);
Function loweredTo(const ScheduledPipeline& pipeline, const std::string& pass = "");

/// A function with the given `.pir` declarations and body.
Function pirFunction(const std::string& declarations, const std::string& body);
StepReport checkPair(const Function& before, const Function& after);
/// A line for each step that is not proved.
std::string problemsIn(const Report& report);

/// Every buffer gets these extents and this origin, and small random data; every scalar gets 2.
Inputs inputsOfSize(const Function& function, const std::vector<int64_t>& extents,
                    int64_t origin = 0, uint64_t seed = 1);
/// The elements that a run leaves in its outputs, and then its results.
std::vector<Value> outputsOf(const Outcome& outcome);
/// The same from compiled code. Throws RunFailure.
std::vector<Value> nativeOutputsOf(const Function& function, const Inputs& inputs);

} // namespace plumb::test
