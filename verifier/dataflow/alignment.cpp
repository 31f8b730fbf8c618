#include "verifier/dataflow/alignment.h"

#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::dataflow {
namespace {

/// How likely two families of values are to be equal. A wrong guess can only cost a proof.
enum Likeness : uint8_t { Different, Possible, Alike, Same };
constexpr int deepestLook = 2;

bool commutes(const Expr& e) {
  return llvm::is_contained({Op::Add, Op::Mul, Op::Fma, Op::And, Op::Or, Op::Xor, Op::Eq, Op::Ne},
                            e.op()) ||
         ((e.is(Op::Min) || e.is(Op::Max)) && e.type().isInteger());
}

bool isCastOfFloat(const Expr& e) { return e.is(Op::Cast) && e[0].type().isFloat(); }

bool haveOneOperator(const Expr& a, const Expr& b) {
  return a.op() == b.op() && a.type() == b.type() &&
         std::ranges::equal(a.operands(), b.operands(), {}, &Expr::type, &Expr::type);
}

} // namespace

std::vector<Aligner::Step> Aligner::stepsOf(const NestRun& run, const Sources::List& list) {
  std::vector<Step> steps;
  for (const Source& source : list) {
    if (source.statement != nullptr)
      steps.push_back({{&run, source.statement, source.value}, source.relation});
    else if (source.array != Source::nowhere &&
             run.inputs[source.array]->kind != Version::Uninitialized)
      steps.push_back({Values::of(run.inputs[source.array]), source.relation});
    else
      steps.push_back({Values::of(workspace.definitions.uninitialized(boolType, {})),
                       source.relation.domain().reversed()});
  }
  return steps;
}

std::vector<Aligner::Step> Aligner::originsOf(const Values& values) {
  if (values.statement == nullptr || !sources.isCopy(*values.statement, values.part))
    return {{values, std::nullopt}};
  return stepsOf(*values.run, sources.origins(*values.run->nest, *values.statement, values.part));
}

std::vector<Aligner::Step> Aligner::originsOf(const Version& version) {
  return stepsOf(*version.run, sources.origins(*version.run->nest, version.array));
}

const Symbolic* Aligner::plainOf(const Values& values) const {
  return values.statement == nullptr ? nullptr
                                     : std::get_if<Symbolic>(workspace.definitions.operandOf(
                                           *values.statement, values.part));
}

bool Aligner::areOneConstant(const Values& was, const Values& is) const {
  const Symbolic* old = plainOf(was);
  const Symbolic* now = plainOf(is);
  return old != nullptr && now != nullptr && old->value == now->value && now->flawed.isFalse() &&
         workspace.polyhedra.depthOf(old->value) == 0;
}

bool Aligner::isInput(const Values& values) const {
  return values.part.isSymbol() || sources.isCopy(*values.statement, values.part);
}

Relation Aligner::differences(const Values& was, const Values& is, const Relation& related) {
  Polyhedra& polyhedra = workspace.polyhedra;
  const Symbolic* old = plainOf(was);
  const Symbolic* now = plainOf(is);
  if (old == nullptr) return related;
  Relation wrong = related;
  if (now != nullptr) {
    auto graphOf = [&](const Values& values, Term value) {
      Terms& terms = polyhedra.terms;
      if (value->type.isBool()) value = ite(value, terms.number(1), terms.number(0));
      return polyhedra.graph(std::array{value}, values.statement->rank());
    };
    if (old->value == now->value && polyhedra.depthOf(old->value) == 0)
      wrong = related.none();
    else if (!was.part.type().isFloat())
      wrong = related - graphOf(was, old->value).then(graphOf(is, now->value).reversed());
    if (!now->flawed.isFalse())
      wrong = wrong | related.to(polyhedra.where(now->flawed, is.statement->rank()));
  }
  return old->flawed.isFalse() ? wrong
                               : wrong.from(polyhedra.where(!old->flawed, was.statement->rank()));
}

int Aligner::likenessOfOrigins(const Step& old, const Step& now, const Relation* related,
                               int depth) {
  const Values& was = old.values;
  const Values& is = now.values;
  std::optional<Relation> there;
  bool arePlain = plainOf(was) != nullptr && plainOf(is) != nullptr;
  if (related != nullptr && (arePlain || (was.version != nullptr && was.version == is.version))) {
    there = old.relation ? old.relation->reversed().then(*related) : *related;
    if (now.relation) there = there->then(*now.relation);
    if (there->isEmpty()) return Different;
  }
  if (was.is(Version::Uninitialized) && was == is) return Possible;
  if (was.version != nullptr && was.version == is.version) {
    if (!there || there->offDiagonal().isEmpty()) return Same;
    return was.is(Version::Given) ? Different : Possible;
  }
  if (was.is(Version::Computed) || is.is(Version::Computed)) return Possible;
  if (was.version != nullptr || is.version != nullptr) return Different;
  if (arePlain && there) return differences(was, is, *there).isEmpty() ? Same : Different;
  if (arePlain) return plainOf(was)->value == plainOf(is)->value ? Same : Possible;
  if (!haveOneOperator(was.part, is.part)) return Different;
  if (depth == 0 || was.part.operands().size() != 2) return Alike;
  auto ofOperands = [&](size_t first) {
    return std::min(
        likeness(was.with(was.part[0]), is.with(is.part[first]), nullptr, depth - 1),
        likeness(was.with(was.part[1]), is.with(is.part[1 - first]), nullptr, depth - 1));
  };
  int best = std::max<int>(ofOperands(0), commutes(was.part) ? ofOperands(1) : Different);
  return best == Different ? Possible : std::max<int>(best, Alike);
}

/// Without `related`, subscripts are not looked at.
int Aligner::likeness(const Values& was, const Values& is, const Relation* related, int depth) {
  int best = Different;
  if (was.part.type() != is.part.type()) return best;
  std::vector<Step> origins = originsOf(is);
  for (const Step& old : originsOf(was))
    for (const Step& now : origins)
      best = std::max(best, likenessOfOrigins(old, now, related, depth));
  return best;
}

bool Aligner::isSwapped(const Values& was, const Values& is, const Relation& related) {
  if (!commutes(was.part) || was.part[0] == was.part[1] || is.part[0] == is.part[1]) return false;
  auto score = [&](size_t first, const Relation* guide, int depth) {
    int a = likeness(was.with(was.part[0]), is.with(is.part[first]), guide, depth);
    int b = likeness(was.with(was.part[1]), is.with(is.part[1 - first]), guide, depth);
    return std::pair(std::min(a, b) != Different, a + b);
  };
  for (auto [guide, depth] :
       {std::pair<const Relation*, int>(nullptr, 0), {nullptr, deepestLook}, {&related, 0}})
    if (auto straight = score(0, guide, depth), swapped = score(1, guide, depth);
        straight != swapped)
      return swapped > straight;
  return false;
}

bool Aligner::alignParts(const Values& was, const Values& is, const Relation& related, Pairs& pairs,
                         std::set<std::pair<const ExprNode*, const ExprNode*>>& seen) {
  if (!seen.emplace(was.part.get(), is.part.get()).second) return true;
  if (isInput(was) || isInput(is)) {
    pairs.emplace_back(was.part, is.part);
    return plainOf(is) == nullptr || isInput(was);
  }
  if (!haveOneOperator(was.part, is.part)) return false;
  bool swaps = isSwapped(was, is, related);
  for (size_t i = 0; i < was.part.operands().size(); ++i) {
    Expr old = was.part[i];
    Expr now = is.part[swaps && i < 2 ? 1 - i : i];
    if (!was.part.is(Op::Read)) {
      if (!alignParts(was.with(old), is.with(now), related, pairs, seen)) return false;
    } else if (isCastOfFloat(old) || isCastOfFloat(now)) {
      // The cast may lose what the function sees.
      if (!haveOneOperator(old, now)) return false;
      pairs.emplace_back(old[0], now[0]);
    } else {
      pairs.emplace_back(old, now);
    }
  }
  return true;
}

std::vector<Expr> Aligner::inputsOf(const Values& values) {
  std::vector<Expr> inputs;
  walk(values.part, [&](const Expr& part) {
    bool isWhole = isInput(values.with(part)) || part.is(Op::Read);
    if (isWhole) inputs.push_back(part);
    return !isWhole;
  });
  return inputs;
}

/// Guesses which inputs are equal, and asks the solver whether the values then are.
std::optional<Aligner::Pairs> Aligner::alignByMeaning(const Values& was, const Values& is,
                                                      const Relation& related, bool maySolve) {
  constexpr size_t mostInputs = 32;
  Prover& prover = workspace.prover;
  std::array inputs{inputsOf(was), inputsOf(is)};
  if (std::max(inputs[0].size(), inputs[1].size()) > mostInputs || was.part.is(Op::Read) ||
      is.part.is(Op::Read))
    return std::nullopt;
  auto invariantOf = [&](const Values& values) -> std::optional<Symbolic> {
    const Symbolic* plain = plainOf(values);
    if (plain == nullptr ||
        workspace.polyhedra.depthOf(plain->value) + workspace.polyhedra.depthOf(plain->flawed) > 0)
      return std::nullopt;
    Type type = values.part.type();
    return Symbolic{type.isInteger() ? wrap(plain->value, type) : plain->value, plain->flawed};
  };
  auto anyValue = [&](Type type) {
    return Symbolic{prover.scalars.fromSymbol(
                        type, prover.terms.fresh("input", prover.scalars.symbolType(type))),
                    prover.terms.fresh("input.flawed", boolType)};
  };

  std::array<ExprMap<Symbolic>, 2> meanings;
  for (const Expr& old : inputs[0])
    meanings[0][old] = invariantOf(was.with(old)).value_or(anyValue(old.type()));
  Pairs pairs;
  for (const Expr& now : inputs[1]) {
    meanings[1][now] = invariantOf(is.with(now)).value_or(anyValue(now.type()));
    if (invariantOf(is.with(now))) continue;
    std::pair<int, bool> best(Different, true);
    Expr partner;
    for (const Expr& old : inputs[0]) {
      std::pair score(likeness(was.with(old), is.with(now), &related, 1),
                      !llvm::is_contained(llvm::make_first_range(pairs), old));
      // Two values that are uninitialised may each match it, and yet differ.
      if (!score.second && score.first != Same) continue;
      if (score > best) std::tie(best, partner) = std::pair(score, old);
    }
    if (!partner) continue;
    meanings[1][now] = meanings[0][partner];
    pairs.emplace_back(partner, now);
  }

  auto evaluate = [&](const Function& function, const Expr& whole, ExprMap<Symbolic>& known) {
    SymbolicEvaluator evaluator(prover, function);
    ExprMap<Expr> names;
    for (const auto& [input, meaning] : known)
      evaluator.bind(names[input] = Expr::variable("input", input.type()), meaning);
    std::function<Expr(const Expr&)> named = [&](const Expr& e) {
      if (!names.contains(e)) names.emplace(e, mapOperands(e, named));
      return names.at(e);
    };
    return evaluator.evaluate(named(whole));
  };
  Symbolic old = evaluate(before, was.part, meanings[0]);
  Term goal = refines(evaluate(after, is.part, meanings[1]), old);
  if (goal.isTrue() || (maySolve && prover.holds(goal, Solver::Exact))) return pairs;
  return std::nullopt;
}

std::optional<Aligner::Pairs> Aligner::align(const Values& was, const Values& is,
                                             const Relation& related) {
  Pairs pairs;
  std::set<std::pair<const ExprNode*, const ExprNode*>> seen;
  if (plainOf(was) != nullptr || !alignParts(was, is, related, pairs, seen))
    return alignByMeaning(was, is, related, true);
  // An input against an operator is mostly a fused producer, but may be a sum in another order.
  bool isEven = std::ranges::all_of(pairs, [&](const auto& pair) {
    return isInput(was.with(pair.first)) == isInput(is.with(pair.second));
  });
  bool isHopeless = std::ranges::any_of(pairs, [&](const auto& pair) {
    return !pair.first.is(Op::Buffer) &&
           likeness(was.with(pair.first), is.with(pair.second), nullptr, 0) == Different;
  });
  if (isHopeless || (!isEven && was.part.type().isInteger()))
    if (std::optional<Pairs> others = alignByMeaning(was, is, related, isHopeless)) return others;
  return pairs;
}

} // namespace plumb::internal::dataflow
