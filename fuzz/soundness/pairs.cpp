#include "fuzz/soundness/pairs.h"

#include "fuzz/soundness/expansion.h"
#include "fuzz/soundness/idioms.h"
#include "ir/error.h"

#include <llvm/ADT/StringExtras.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;
using Program = std::vector<Statement>;

std::string indented(StringRef text) {
  std::string result;
  ptrdiff_t depth = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    if (line.empty()) continue;
    ptrdiff_t outdent = line.starts_with("}") || line.starts_with("^") ? 1 : 0;
    result += std::string(2 * std::max<ptrdiff_t>(depth - outdent, 0), ' ') + line.str() + '\n';
    depth += ptrdiff_t(line.count('{')) - ptrdiff_t(line.count('}'));
  }
  return result;
}

bool mentions(StringRef text, const std::string& name) {
  for (size_t at = text.find(name); at != StringRef::npos; at = text.find(name, at + 1))
    if (StringRef rest = text.substr(at + name.size());
        rest.empty() || StringRef(" ,()[]\n").contains(rest.front()))
      return true;
  return false;
}

std::vector<TypedValue> resultsOf(const Program& program) {
  std::vector<TypedValue> results;
  for (const Statement& statement : program) llvm::append_range(results, statement.results);
  return results;
}

std::string typesOf(const std::vector<TypedValue>& values) {
  return join(values, ", ", [](const TypedValue& value) { return value.type; });
}

class PairWriter {
public:
  explicit PairWriter(Random& random) : random(random) {
    Statement theme = expandIdiom("$THEME", {"", random.bits()}, context);
    context.variables = theme.variables;
    generalPasses = theme.passes;
    lowerings = expandIdiom("$LOWERINGS", {"", random.bits()}, context).passes;
    const auto& idioms = Idioms::builtIn().statements;
    for (int i = 0, count = random.pick({1, 1, 1, 2, 2, 3}); i < count; ++i) {
      auto idiom = std::next(idioms.begin(), random.between(0, int(idioms.size()) - 1));
      plans.push_back({idiom->first, {concat('s', i, '_'), random.bits()}, random.between(0, 11)});
    }
    before = expandAll();
  }

  ProgramPair writeWithPasses() {
    ProgramPair pair = withPasses(random.pick(before));
    if (random.oneIn(3)) pair.passes += "," + random.pick(lowerings);
    return pair;
  }

  ProgramPair write() {
    size_t target = random.between(0, int(plans.size()) - 1);
    if (random.oneIn(4)) return withPasses(before[target]);
    if (target > 0 && random.oneIn(4) && !mentions(before[target], before[target - 1])) {
      Program after = before;
      std::swap(after[target].text, after[target - 1].text);
      return {"reordering", textOf(before), textOf(after)};
    }
    Program after = before;
    for (int i = random.pick({1, 1, 1, 1, 2}); i > 0 && !after[target].choices.empty(); --i) {
      const Choice& choice = weightedPick(after[target].choices);
      plans[target].request.forced[choice.place] =
          choice.taken + random.between(1, choice.alternatives - 1);
      after = expandAll();
    }
    if (typesOf(resultsOf(after)) != typesOf(resultsOf(before))) after = before;
    return {plans[target].idiom, textOf(before), textOf(after),
            random.oneIn(4) ? random.pick(lowerings) : ""};
  }

private:
  struct Plan {
    std::string idiom;
    ExpansionRequest request;
    /// 0 puts it under a condition, and 1 in a loop.
    int nesting = 0;
  };

  static bool mentions(const Statement& user, const Statement& definer) {
    return llvm::any_of(definer.results, [&](const TypedValue& result) {
      return internal::mentions(user.text, result.name);
    });
  }

  Program expandAll() {
    Program program;
    for (Plan& plan : plans) {
      plan.request.available = resultsOf(program);
      program.push_back(
          expandIdiom(Idioms::builtIn().statements.at(plan.idiom), plan.request, context));
      if (plan.nesting < 2) nest(program.back(), plan);
    }
    return program;
  }

  /// Only a statement without results, and without affine ops, whose symbols must be the
  /// function's.
  void nest(Statement& statement, const Plan& plan) {
    if (!statement.results.empty() || StringRef(statement.text).contains("affine.")) return;
    Statement head = expandIdiom(plan.nesting == 0 ? "scf.if $first(i1) {"
                                                   : "scf.for %trip = %c0 to %c2 step %c1 {",
                                 plan.request, context);
    statement.text = concat(head.text, '\n', statement.text, "\n}");
  }

  const Choice& weightedPick(const std::vector<Choice>& choices) {
    std::vector<const Choice*> lots;
    for (const Choice& choice : choices) lots.insert(lots.end(), choice.weight, &choice);
    return *random.pick(lots);
  }

  ProgramPair withPasses(const Statement& target) {
    std::string passes =
        random.pick(target.passes.empty() || random.oneIn(3) ? generalPasses : target.passes);
    StringRef name = passes;
    name.consume_front("func.func(");
    name = name.take_while([](char c) { return llvm::isAlnum(c) || c == '-'; });
    return {name.str(), textOf(before), "", passes + (random.oneIn(4) ? ",canonicalize" : "")};
  }

  [[nodiscard]] std::string textOf(const Program& program) const {
    std::set<std::string> declarations;
    std::string body;
    for (const Statement& statement : program) {
      declarations.insert(statement.declarations.begin(), statement.declarations.end());
      body += statement.text + '\n';
    }
    std::vector<TypedValue> results = resultsOf(program);
    body +=
        concat("return ", join(results, ", ", [](const TypedValue& value) { return value.name; }),
               results.empty() ? "" : " : ", typesOf(results), '\n');
    std::string constants;
    for (const auto& [name, value] : context.constants)
      if (internal::mentions(body, name))
        constants += concat(name, " = arith.constant ", value, '\n');
    return indented(
        concat(join(declarations, "\n"), "\nfunc.func @f(",
               join(context.arguments, ", ",
                    [](const TypedValue& value) { return value.name + ": " + value.type; }),
               ") -> (", typesOf(results), ") {\n", constants, body, '}'));
  }

  Random& random;
  PairContext context;
  std::vector<std::string> generalPasses, lowerings;
  std::vector<Plan> plans;
  Program before;
};

} // namespace

ProgramPair randomProgramAndPasses(Random& random) { return PairWriter(random).writeWithPasses(); }

ProgramPair randomPair(Random& random) {
  for (;;)
    if (ProgramPair pair = PairWriter(random).write(); pair.before != pair.after) return pair;
}

} // namespace plumb::internal
