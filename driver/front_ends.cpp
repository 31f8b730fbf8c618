#include "driver/front_ends.h"

#include "driver/sources.h"

#include <llvm/ADT/StringRef.h>

namespace plumb::internal {

std::span<const FrontEnd* const> frontEnds() {
  // Where several recognise a text, the first takes it.
  static constexpr std::array table{
      &halideLogFrontEnd, &llvmLogFrontEnd,  &mlirLogFrontEnd, &pirFrontEnd,        &mlirFrontEnd,
      &llvmFrontEnd,      &pipelineFrontEnd, &halideFrontEnd,  &halideDumpFrontEnd,
  };
  return table;
}

const FrontEnd& frontEndFor(std::string_view path, std::string_view text) {
  std::vector<const FrontEnd*> candidates;
  for (const FrontEnd* frontEnd : frontEnds())
    if (!frontEnd->ending.empty() && llvm::StringRef(path).ends_with_insensitive(frontEnd->ending))
      candidates.push_back(frontEnd);
  const FrontEnd* otherwise = candidates.empty() ? &pipelineFrontEnd : candidates.back();
  for (const FrontEnd* frontEnd : candidates.empty() ? frontEnds() : candidates)
    if (frontEnd->recognises != nullptr && frontEnd->recognises(text)) return *frontEnd;
  return *otherwise;
}

Trace traceComparison(const Source& before, const Source& after) {
  if (before.language != after.language || before.language->compare == nullptr)
    throw UserError({after.file},
                    concat("it is not in the same language as ", before.file,
                           "; give two .pir, two .mlir, two .ll or two .plumb files"));
  return before.language->compare(before, after);
}

} // namespace plumb::internal
