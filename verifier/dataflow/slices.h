#pragma once

#include "verifier/dataflow/sources.h"

namespace plumb::internal::dataflow {

/// The iterations to keep of each loop. A missing end is the loop's own.
using LoopRanges = std::map<const For*, std::pair<std::optional<Wide>, std::optional<Wide>>>;

/// Iterations that are enough to compute one element of an output, at these parameters.
LoopRanges loopsNeededFor(const Program& program, const Program::Output& output,
                          std::span<const Wide> element, const Relation::Values& values,
                          Polyhedra& polyhedra, Sources& sources);

/// The function with only those iterations, and with no calls or results.
Function sliceOf(const Function& function, const Program& program, const LoopRanges& ranges);
/// The same, as far as the output, whose one element it then returns. The function must be defined
/// there, since the slice does not check all of that.
Function sliceOf(const Function& function, const Program& program, const LoopRanges& ranges,
                 const Program::Output& output, std::span<const Wide> element);

} // namespace plumb::internal::dataflow
