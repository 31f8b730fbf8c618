#include "verifier/assumptions.h"

#include "ir/error.h"
#include "ir/text/text.h"
#include "ir/walk.h"

#include <algorithm>

namespace plumb::internal {

bool assumesDistinctBuffers(const Step& step) {
  auto isShared = [](const ArgumentMemory& m) { return m.kind != ArgumentMemory::Private; };
  if (step.memory.empty())
    return step.before() && std::ranges::any_of(step.before()->parameters, &Parameter::isBuffer);
  return std::ranges::count_if(step.memory, isShared) > 1 &&
         std::ranges::any_of(step.memory, [&](const ArgumentMemory& m) {
           return isShared(m) && m.isAssumedDistinct;
         });
}

bool usesExactArithmetic(const Function& function) {
  bool found = !function.funcs.empty();
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    for (const Expr& root : expressionsOf(stmt))
      walk(root, [&](const Expr& e) {
        found |= e.type().isExact() &&
                 (e.is(Op::Add) || e.is(Op::Sub) || e.is(Op::Mul) || e.is(Op::Div));
        return !found;
      });
  });
  return found;
}

namespace {

/// The conditions of the requirements that open the body, in the arguments' own names.
std::vector<std::string> entryRequirementsOf(const Function& function) {
  std::vector<std::string> found;
  ExprMap<Expr> values;
  try {
    for (const Stmt& stmt : function.statements()) {
      if (const auto* let = stmt.as<Let>(); let != nullptr && let->var.type() == let->value.type())
        values[let->var] = substitute(let->value, values);
      else if (const auto* require = stmt.as<Require>();
               require != nullptr && !require->isAssertion)
        found.push_back(print(substitute(require->condition, values)));
      else
        break;
    }
  } catch (const LimitError&) {
    found.emplace_back("what else its requirements say, which is too long to show");
  }
  return found;
}

} // namespace

std::vector<std::string> assumptionsOf(const Trace& trace, Aliasing aliasing) {
  std::vector<const Function*> functions;
  for (const Step& step : trace.steps)
    for (const Function* side : {step.before().get(), step.after().get()})
      // The statements of a graph have no rules of their own.
      if (side != nullptr && !step.graphs[0]) functions.push_back(side);
  auto anyFunction = [&](const auto& test) {
    return std::ranges::any_of(functions, [&](const Function* f) { return test(*f); });
  };

  std::vector<std::string> assumptions;
  if (aliasing == Aliasing::Never ||
      (aliasing == Aliasing::AsStated && std::ranges::any_of(trace.steps, assumesDistinctBuffers)))
    assumptions.emplace_back("buffer arguments do not overlap");
  assumptions.emplace_back("buffers are smaller than 2^48 bytes, and allocation succeeds");
  if (anyFunction([](const Function& f) {
        bool hasHints = !f.isAlgorithm() && !f.funcs.empty();
        return (f.rules.overflow == Overflow::AssumedAbsent || hasHints) && usesExactArithmetic(f);
      }))
    assumptions.emplace_back("i32 and i64 arithmetic does not overflow, on either side");
  if (anyFunction([](const Function& f) {
        return f.rules.overflow == Overflow::Poison && usesExactArithmetic(f);
      }))
    assumptions.emplace_back(
        "before a step, no loop has 2^56 trips, and nothing rests on an index or a sum that "
        "overflows where its language forbids that");
  auto firstBody =
      std::ranges::find_if(functions, [](const Function* f) { return !f->isAlgorithm(); });
  if (firstBody != functions.end())
    for (const std::string& condition : entryRequirementsOf(**firstBody))
      assumptions.push_back("the arguments are refused unless " + condition);
  assumptions.insert(assumptions.end(), trace.assumptions.begin(), trace.assumptions.end());
  return assumptions;
}

} // namespace plumb::internal
