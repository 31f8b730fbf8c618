#include "verifier/devices/barriers.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "verifier/symbolic/prover.h"

#include <algorithm>

namespace plumb::internal {
namespace {

bool waits(const Stmt& stmt) {
  return stmt.as<Barrier>() != nullptr ||
         std::ranges::any_of(blocksOf(stmt),
                             [](const Block* block) { return contains<Barrier>(*block); });
}

bool requiresZero(const Expr& condition, const Expr& var) {
  if (condition.is(Op::And))
    return requiresZero(condition[0], var) || requiresZero(condition[1], var);
  return condition.is(Op::Eq) && condition[0] == var && condition[1].isInt(0);
}

bool mentionsAny(const Expr& e, const ExprSet& symbols) {
  return std::ranges::any_of(symbolsIn(e),
                             [&](const Expr& symbol) { return symbols.contains(symbol); });
}

/// Whether it only tests threads' own variables, and so cannot be flawed.
bool isPlainTest(const Expr& e, const ExprSet& threads) {
  return e.is(Op::And) ? isPlainTest(e[0], threads) && isPlainTest(e[1], threads)
                       : e.is(Op::Eq) && threads.contains(e[0]) && e[1].is(Op::Const);
}

/// Whether the block does nothing but name values, unless `var` is 0.
bool actsOnlyAtZero(const Block& block, const Expr& var, const ExprSet& threads) {
  ExprMap<Expr> tests;
  return std::ranges::all_of(block, [&](const Stmt& stmt) {
    if (const auto* let = stmt.as<Let>()) {
      if (let->var.type().isBool()) tests[let->var] = substitute(let->value, tests);
      return !let->value.readsMemory();
    }
    const auto* branch = stmt.as<If>();
    if (branch == nullptr || !branch->otherwise.empty()) return false;
    Expr condition = substitute(branch->condition, tests);
    return isPlainTest(condition, threads) && requiresZero(condition, var);
  });
}

class Cutter {
public:
  /// `loops` are the thread loops, outermost first, without their bodies.
  explicit Cutter(std::vector<For> loops) : loops(std::move(loops)) {
    for (const For& loop : this->loops) ownToThread.insert(loop.var);
  }

  /// `lets` are those that the thread made on its way here.
  Block cut(const Block& block, Block lets) {
    Block out;
    Block phase = lets;
    size_t inherited = lets.size();
    auto endPhase = [&] {
      for (const Stmt& stmt : std::span(phase).subspan(inherited)) {
        if (isPlainLet(stmt) && !mentionsAny(stmt.as<Let>()->value, leftBehind))
          lets.push_back(stmt);
        else if (boundBy(stmt) && stmt.as<For>() == nullptr)
          leftBehind.insert(boundBy(stmt));
      }
      if (!std::ranges::all_of(phase, isPlainLet)) out.push_back(inThreads(std::move(phase)));
      phase = lets;
      inherited = lets.size();
    };
    for (const Stmt& stmt : block) {
      if (!waits(stmt)) {
        if (std::ranges::any_of(symbolsUsed(stmt),
                                [&](const Expr& symbol) { return leftBehind.contains(symbol); }))
          throw Unproved{"a thread keeps what it loaded, or storage of its own, across a barrier"};
        phase.push_back(stmt);
        continue;
      }
      if (stmt.as<Barrier>() == nullptr) expectFenced(stmt, phase);
      endPhase();
      if (stmt.as<Barrier>() == nullptr) out.push_back(uniform(stmt, lets));
    }
    endPhase();
    return out;
  }

private:
  static bool isPlainLet(const Stmt& stmt) {
    return stmt.as<Let>() != nullptr && !stmt.as<Let>()->value.readsMemory();
  }

  /// Whether threads have done nothing since they last met, when the block ends.
  static bool endsMet(const Block& block) {
    auto last = std::ranges::find_if_not(block.rbegin(), block.rend(), isPlainLet);
    return last == block.rend() || waits(*last);
  }

  /// Cutting at the edges of a loop or a branch adds a meeting there, so threads must have met
  /// anyway.
  static void expectFenced(const Stmt& stmt, const Block& phase) {
    if (!std::ranges::all_of(phase, isPlainLet) ||
        !std::ranges::all_of(blocksOf(stmt), [](const Block* block) { return endsMet(*block); }))
      throw Unproved{"a loop or a branch with a barrier inside does not start and end at one"};
  }

  /// The statement as the block as a whole runs it.
  Stmt uniform(Stmt stmt, const Block& lets) {
    ExprMap<Expr> values;
    for (const Stmt& let : lets) values[boundBy(let)] = substitute(let.as<Let>()->value, values);
    for (Expr* e : expressionsOf(stmt, Hints::Skip)) {
      *e = substitute(*e, values);
      if (e->readsMemory() || mentionsAny(*e, ownToThread) || mentionsAny(*e, leftBehind))
        throw Unproved{"could not show that all threads reach a barrier"};
    }
    for (Block* nested : blocksOf(stmt)) *nested = cut(*nested, lets);
    return stmt;
  }

  [[nodiscard]] Stmt inThreads(Block phase) const {
    std::vector<bool> single;
    for (const For& loop : loops)
      single.push_back(loop.begin.isInt(0) && actsOnlyAtZero(phase, loop.var, ownToThread));
    for (size_t i = loops.size(); i-- > 0;) {
      For loop = loops[i];
      if (single[i]) {
        phase.insert(phase.begin(), Let{loop.var, loop.begin});
        phase = {If{less(loop.begin, loop.end), std::move(phase)}};
      } else {
        loop.body = std::move(phase);
        phase = {std::move(loop)};
      }
    }
    return std::move(phase[0]);
  }

  std::vector<For> loops;
  ExprSet ownToThread, leftBehind;
};

void removeBarriers(Block& block) {
  Block out;
  for (Stmt& stmt : block) {
    std::vector<For> loops;
    const Block* body = nullptr;
    for (const For* loop = stmt.as<For>(); loop != nullptr && loop->kind == LoopKind::GpuThread;
         loop = body->size() == 1 ? body->front().as<For>() : nullptr) {
      if (loop->begin.readsMemory() || loop->end.readsMemory())
        throw Unproved{"the number of threads depends on memory"};
      loops.push_back({loop->var, loop->begin, loop->end, loop->kind});
      body = &loop->body;
    }
    if (body != nullptr) {
      ExprSet variables;
      for (const For& loop : loops) {
        bool isRagged = mentionsAny(loop.begin, variables) || mentionsAny(loop.end, variables);
        if (isRagged && contains<Barrier>(*body))
          throw Unproved{"the threads around a barrier do not form a box"};
        // The bounds steer the run even if no phase is left to run.
        if (!isRagged) out.emplace_back(If{less(loop.begin, loop.end), {}, {}});
        variables.insert(loop.var);
      }
      append(out, Cutter(std::move(loops)).cut(*body, {}));
      continue;
    }
    for (Block* nested : blocksOf(stmt)) removeBarriers(*nested);
    out.push_back(std::move(stmt));
  }
  block = std::move(out);
}

} // namespace

Function withoutBarriers(const Function& function) {
  Block body = function.statements();
  removeBarriers(body);
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
