// Simplifies each expression with what the constraints, lets and loops around it say, then removes
// the guards, loops and lets that are left with nothing to do.

#include "passes/analysis/simplify.h"
#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/linear.h"
#include "passes/passes.h"

namespace plumb::internal {
namespace {

/// In bytes.
constexpr int smallAllocation = 4096;

class Simplifier {
public:
  explicit Simplifier(const PassContext& context)
      : bugs(context.bugs), isForCpu(context.pipeline.schedule.firstGpuLoop() == nullptr) {}

  /// Past the function's requirement that an origin, an extent or a stride is a constant, it is.
  Block runBody(Block body) {
    Block out;
    for (Stmt& stmt : body) {
      Expr c = stmt.as<Require>() != nullptr ? stmt.as<Require>()->condition : boolean(true);
      Block one;
      one.push_back(std::move(stmt));
      append(out, run(std::move(one)));
      if (!c.is(Op::Eq) || !c[0].is(Op::Var) || !c[1].is(Op::Const) || !isLinearType(c[0].type()))
        continue;
      bool isMisread = c[0].type() == i64 && bugs.has("simplify-misreads-stride");
      trivial[c[0]] = isMisread ? simplify(c[1] - 1) : c[1];
    }
    return out;
  }

private:
  Block run(Block block) {
    Block out;
    out.reserve(block.size());
    for (Stmt& stmt : block) {
      std::optional<int64_t> fixedExtent;
      if (const auto* loop = stmt.as<For>())
        fixedExtent = simplify(loop->end - loop->begin).asInt();
      for (Expr* e : expressionsOf(stmt))
        *e = rewrite(*e, [&](const Expr& part) { return inContext(part); });
      if (auto* allocate = stmt.as<Allocate>()) boundIfSmall(*allocate);
      if (auto* let = stmt.as<Let>()) {
        add(*let, out);
      } else if (auto* loop = stmt.as<For>()) {
        // Unrolling and vectorizing need the extent to stay visibly constant.
        if (fixedExtent) loop->end = simplify(loop->begin + *fixedExtent);
        add(std::move(*loop), out);
      } else if (auto* branch = stmt.as<If>();
                 branch != nullptr && branch->condition.is(Op::Const)) {
        append(out, run(std::move(branch->condition.isInt(1) ? branch->then : branch->otherwise)));
      } else if (const auto* require = stmt.as<Require>();
                 require == nullptr || !require->condition.isInt(1)) {
        for (Block* nested : blocksOf(stmt)) *nested = run(std::move(*nested));
        out.push_back(std::move(stmt));
      }
    }
    return out;
  }

  [[nodiscard]] bool isAtMost(const Expr& a, const Expr& b) const {
    return surroundings.upperBound(a - b).value_or(1) <= 0;
  }

  [[nodiscard]] Expr inContext(const Expr& original) const {
    if (original.isSymbol()) {
      auto found = trivial.find(original);
      return found == trivial.end() ? original : found->second;
    }
    Expr e = simplifyNode(original);
    if (e.operands().size() != 2 || e.readsMemory() || !isLinearType(e[0].type())) return e;
    if (e.is(Op::Min) || e.is(Op::Max)) {
      size_t lower = e.is(Op::Min) ? 0 : 1;
      return isAtMost(e[0], e[1]) ? e[lower] : isAtMost(e[1], e[0]) ? e[1 - lower] : e;
    }
    if (e.is(Op::Le) || e.is(Op::Lt)) {
      Expr left = e[0] + (e.is(Op::Lt) ? 1 : 0);
      return isAtMost(left, e[1]) ? boolean(true) : isAtMost(e[1] + 1, left) ? boolean(false) : e;
    }
    std::optional<int64_t> value =
        e.is(Op::Div) || e.is(Op::Mod) ? surroundings.constantValue(e) : std::nullopt;
    return value ? constant(e.type(), *value) : e;
  }

  /// With a constant size, storage that is made on every trip of a loop goes on the stack.
  void boundIfSmall(Allocate& allocate) const {
    if (!isForCpu || surroundings.loops().empty()) return;
    std::vector<Expr> bounds;
    Wide bytes = allocate.buffer.type().bytes();
    for (const Expr& extent : allocate.extents) {
      Wide bound = surroundings.upperBound(extent).value_or(0);
      if (bound <= 0 || bound > smallAllocation / bytes) return;
      bytes *= bound;
      bounds.push_back(constant(extent.type(), bound));
    }
    allocate.extents = bounds;
  }

  void add(Let let, Block& out) {
    if (std::optional<int64_t> value = surroundings.constantValue(let.value))
      let.value = constant(let.var.type(), *value);
    if (let.value.operands().empty()) {
      trivial[let.var] = let.value;
      return;
    }
    trivial.erase(let.var);
    surroundings.bind(let);
    out.emplace_back(std::move(let));
  }

  void add(For loop, Block& out) {
    std::optional<int64_t> extent = surroundings.constantValue(loop.end - loop.begin);
    if (!extent && isForCpu && loop.kind == LoopKind::Serial && !loop.end.readsMemory() &&
        !loop.begin.readsMemory() && isAtMost(loop.end, loop.begin + 1) &&
        isAtMost(loop.begin + 1, loop.end))
      extent = 1;
    if (extent && *extent <= 0) return;
    // A kernel is known by its GPU loops, however short.
    if (extent == 1 && !isGpu(loop.kind)) {
      add(Let{loop.var, loop.begin}, out);
      append(out, run(std::move(loop.body)));
      return;
    }
    if (extent) loop.end = simplify(loop.begin + *extent);
    trivial.erase(loop.var);
    surroundings.enter(loop);
    loop.body = run(std::move(loop.body));
    surroundings.leave();
    out.emplace_back(std::move(loop));
  }

  const Bugs& bugs;
  bool isForCpu;
  Surroundings surroundings;
  /// Lets that are only another name, or a constant.
  ExprMap<Expr> trivial;
};

} // namespace

Function simplifyStatements(const Function& function, const PassContext& context) {
  Block body = Simplifier(context).runBody(function.statements());
  removeDeadLets(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
