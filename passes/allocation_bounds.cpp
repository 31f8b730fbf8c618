// Gives each Realize the box that its loads and stores touch, tails' junk included.

#include "ir/walk.h"
#include "passes/analysis/footprint.h"
#include "passes/passes.h"

namespace plumb::internal {

Function boundAllocations(const Function& function, const PassContext& context) {
  Block body = function.statements();
  sizeRealizations(body);
  forEachStmt(body, [&](const Stmt& stmt) {
    const auto* realize = stmt.as<Realize>();
    if (realize == nullptr) return;
    const std::string& name = realize->buffer.name();
    for (const Realize::Dimension& d : realize->dimensions)
      if (!d.bounds.min || !d.bounds.max)
        throw UserError(
            context.placeOf(name),
            concat("the region of '", name, "' that this schedule touches has no bounds"));
  });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
