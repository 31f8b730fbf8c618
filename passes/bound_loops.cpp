// Gives each vectorized or unrolled loop a constant extent. Where the extent only has a constant
// upper bound, the loop runs that far behind a guard.

#include "ir/build.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "passes/analysis/schedule_position.h"
#include "passes/analysis/simplify.h"

namespace plumb::internal {
namespace {

class LoopBounder {
public:
  explicit LoopBounder(const PassContext& context) : context(context) {}

  /// `copies` is how often the enclosing unrolled loops will repeat this block.
  void bound(Block& block, SchedulePosition position, Wide copies) {
    for (Stmt& stmt : block) {
      if (const auto* let = stmt.as<Let>()) surroundings.bind(*let);

      auto* loop = stmt.as<For>();
      Wide repeated = copies;
      if (loop != nullptr &&
          (loop->kind == LoopKind::Vectorized || loop->kind == LoopKind::Unrolled))
        repeated = fix(*loop, position.nextLoop(context).where, copies);
      if (loop != nullptr) surroundings.enter(*loop);
      for (Block* nested : blocksOf(stmt))
        bound(*nested, position.inside(stmt, *nested, context), repeated);
      if (loop != nullptr) surroundings.leave();
    }
  }

private:
  Wide fix(For& loop, const Location& where, Wide copies) const {
    std::string what = concat(loop.var.name(), " cannot be ", nameOf(loop.kind), ": ");
    std::optional<Wide> bound = surroundings.upperBound(loop.end - loop.begin);
    if (!bound)
      throw UserError(where,
                      what + "its extent has no constant bound; give a factor, or use bound");
    Wide extent = std::max<Wide>(*bound, 0);
    bool unrolled = loop.kind == LoopKind::Unrolled;
    if (unrolled && extent * copies > limits::unrolledCopies)
      throw UserError(where,
                      concat(what, "that makes ", toString(extent * copies),
                             " copies of its body, and the limit is ", limits::unrolledCopies));
    if (!unrolled && extent > limits::lanes)
      throw UserError(where, concat(what, "that makes ", toString(extent),
                                    " lanes, and the limit is ", limits::lanes));
    if (surroundings.constantValue(loop.end - loop.begin) != extent)
      loop.body = {If{atMost(loop.var, simplify(loop.end - 1)), std::move(loop.body)}};
    loop.end = simplify(loop.begin + int64_t(extent));
    return unrolled ? copies * extent : copies;
  }

  const PassContext& context;
  Surroundings surroundings;
};

} // namespace

Function boundLoops(const Function& function, const PassContext& context) {
  Block body = function.statements();
  LoopBounder(context).bound(body, {}, 1);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
