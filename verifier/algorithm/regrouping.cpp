#include "verifier/algorithm/regrouping.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "verifier/algorithm/accumulation.h"

#include <algorithm>
#include <ranges>

namespace plumb::internal {
namespace {

/// Empty unless every step is taken, and finds its element, whatever the others have done.
std::optional<Op> commutingOperator(const Func& func, const Stage& stage) {
  auto readsOwn = [&](const Expr& e) { return mentions(e, func.buffer); };
  return readsOwn(stage.predicate) || std::ranges::any_of(stage.indices, readsOwn)
             ? std::nullopt
             : accumulatorOf(func, stage);
}

/// If the stage is `f(x) = f(x) op partial(x, r)` over all of r, that read.
std::optional<Expr> mergedRead(const Func& func, const Stage& merge) {
  const Expr& value = merge.value;
  if (merge.indices != func.variables || !merge.predicate.isInt(1) ||
      commutingOperator(func, merge) != value.op() ||
      value[0] != read(func.buffer, func.variables) || !value[1].isAccess())
    return std::nullopt;
  std::vector<Expr> at = func.variables;
  for (const ReductionVar& r : merge.domain) at.push_back(r.var);
  return std::ranges::equal(value[1].indices(), at) && value[1].mask().isInt(1)
             ? std::optional(value[1])
             : std::nullopt;
}

/// Whether each slice starts from a constant, and then has a reduction of its own by the merge's
/// operator, over other variables.
bool holdsPartialResults(const Func& partial, const Stage& merge) {
  if (partial.stages.size() != 2 || !partial.stages[0].value.is(Op::Const) ||
      commutingOperator(partial, partial.stages[1]) != merge.value.op())
    return false;
  for (size_t d = merge.indices.size(); d < partial.rank(); ++d)
    if (!partial.isPure(1, d)) return false;
  return std::ranges::none_of(partial.stages[1].domain,
                              [&](const ReductionVar& r) { return mentions(merge.value, r.var); });
}

Stage asOneReduction(const Func& func, const Stage& merge, const Func& partial) {
  Stage whole = partial.stages[1];
  Expr own = read(partial.buffer, whole.indices);
  whole.indices.resize(func.rank());
  whole.value = rewrite(
      whole.value, [&](const Expr& e) { return e == own ? read(func.buffer, whole.indices) : e; });
  ExprMap<Expr> merged;
  for (size_t d = 0; d < partial.rank(); ++d)
    merged[partial.variables[d]] = merge.value[1].indices()[d];
  for (Expr& index : whole.indices) index = substitute(index, merged);
  whole.value = substitute(whole.value, merged);
  whole.predicate = substitute(whole.predicate, merged);
  whole.domain.insert(whole.domain.end(), merge.domain.begin(), merge.domain.end());
  return whole;
}

/// The maps, each way, that the hinted splits and fuses suggest between two domains.
class Renumbering {
public:
  Renumbering(Terms& terms, const UpdateSide& was, const UpdateSide& is,
              std::span<const Split> hint)
      : was(was), is(is) {
    std::map<std::string, Range> ranges;
    for (const ReductionVar& r : was.func.stages[was.stage].domain)
      ranges[r.var.name()] = {was.definitions.evaluate(r.min).value,
                              was.definitions.evaluate(r.extent).value};
    Term zero = terms.number(0);
    for (const Split& split : hint) {
      auto first = ranges.extract(split.isFuse() ? split.inner : split.whole);
      auto second = split.isFuse() && first ? ranges.extract(split.outer) : decltype(first)();
      if (first && !split.isFuse()) {
        Term factor = terms.number(split.factor);
        moves.push_back({split, first.mapped().min, zero, zero, factor});
        ranges[split.inner] = {zero, factor};
        ranges[split.outer] = {zero, (first.mapped().extent + factor - 1) / factor};
      } else if (second) {
        Term width = maximum(first.mapped().extent, zero);
        moves.push_back({split, zero, second.mapped().min, first.mapped().min, width});
        ranges[split.whole] = {zero, width * maximum(second.mapped().extent, zero)};
      }
    }
  }

  [[nodiscard]] std::vector<Term> newStep(std::span<const Term> old) const {
    Point point = pointOf(was, old);
    for (const Move& move : moves) move.split.isFuse() ? move.join(point) : move.divide(point);
    return stepOf(is, point, old);
  }

  [[nodiscard]] std::vector<Term> oldStep(std::span<const Term> step) const {
    Point point = pointOf(is, step);
    for (const Move& move : std::views::reverse(moves))
      move.split.isFuse() ? move.divide(point) : move.join(point);
    return stepOf(was, point, step);
  }

private:
  using Point = std::map<std::string, Term>;
  struct Range {
    Term min, extent;
  };
  struct Move {
    Split split;
    Term wholeMin, outerMin, innerMin, width;

    void divide(Point& point) const {
      Term offset = take(point, split.whole) - wholeMin;
      point[split.outer] = outerMin + offset / width;
      point[split.inner] = innerMin + offset % width;
    }
    void join(Point& point) const {
      Term outer = take(point, split.outer) - outerMin;
      Term inner = take(point, split.inner) - innerMin;
      point[split.whole] = wholeMin + outer * width + inner;
    }
  };

  static Term take(Point& point, const std::string& name) {
    auto found = point.extract(name);
    if (!found) throw Unproved{concat("no hint says what became of '", name, "'")};
    return found.mapped();
  }

  static Point pointOf(const UpdateSide& side, std::span<const Term> step) {
    Point point;
    size_t next = side.func.rank();
    for (const ReductionVar& r : side.func.stages[side.stage].domain)
      point[r.var.name()] = step[next++];
    return point;
  }

  static std::vector<Term> stepOf(const UpdateSide& side, Point& point,
                                  std::span<const Term> pure) {
    std::vector<Term> step(pure.begin(), pure.begin() + long(side.func.rank()));
    for (const ReductionVar& r : side.func.stages[side.stage].domain)
      step.push_back(take(point, r.var.name()));
    return step;
  }

  const UpdateSide &was, &is;
  std::vector<Move> moves;
};

Term isTaken(const UpdateSide& side, std::span<const Term> step) {
  const Expr& predicate = side.func.stages[side.stage].predicate;
  Symbolic holds = side.definitions.atStep(predicate, side.func, side.stage, step,
                                           side.definitions.symbolOf(side.func));
  // One side tests steps that the other lacks.
  if (!holds.flawed.isFalse() || predicate.readsMemory())
    throw Unproved{concat("the condition of an update of '", side.func.name(),
                          "' depends on data, or may be poison")};
  return side.definitions.isInDomain(side.func, side.stage, step) && holds.value;
}

} // namespace

Ungrouped ungroup(Prover& prover, const Function& algorithm, const AbsorbedSplits& hints) {
  Ungrouped result{algorithm};
  for (Func& func : result.function.funcs)
    for (size_t s = 1; s < func.stages.size(); ++s) {
      Stage& merge = func.stages[s];
      std::optional<Expr> merged = mergedRead(func, merge);
      const Func* partial = merged ? result.function.func(merged->accessed()) : nullptr;
      if (partial == nullptr || !hints.contains(partial->name()) ||
          !holdsPartialResults(*partial, merge))
        continue;
      Type type = func.buffer.type();
      Term any = prover.terms.fresh(func.name(), type);
      Term start = prover.terms.scalar(type, partial->stages[0].value.bits());
      prover.require(same(prover.scalars.apply(merge.value.op(), type, type, any, start), any),
                     concat("'", partial->name(), "' starts from its operator's identity"));
      std::vector<Split>& splits = result.reductions[{func.name(), s}] = hints.at(partial->name());
      if (auto inner = result.reductions.extract({partial->name(), 1}))
        splits.insert(splits.end(), inner.mapped().begin(), inner.mapped().end());
      merge = asOneReduction(func, merge, *partial);
    }
  return result;
}

std::pair<std::vector<Term>, std::vector<Term>> pairSteps(Prover& prover, const UpdateSide& was,
                                                          const UpdateSide& is,
                                                          std::span<const Split> hint) {
  Terms& terms = prover.terms;
  std::string name = concat("an update of '", is.func.name(), "'");
  if (!commutingOperator(was.func, was.func.stages[was.stage]))
    throw Unproved{concat("the steps of ", name, " are regrouped, but do not commute")};
  Renumbering maps(terms, was, is, hint);
  {
    Prover::Scope scope(prover);
    std::vector<Term> old = anyStep(terms, was.func, was.stage);
    std::vector<Term> step = maps.newStep(old);
    prover.assume(isTaken(was, old));
    prover.require(isTaken(is, step) && same(terms, maps.oldStep(step), old),
                   name + " leaves out no step");
  }
  std::vector<Term> step = anyStep(terms, is.func, is.stage);
  std::vector<Term> old = maps.oldStep(step);
  prover.assume(isTaken(is, step));
  prover.require(isTaken(was, old) && same(terms, maps.newStep(old), step),
                 name + " adds no step, and repeats none");
  return {old, step};
}

} // namespace plumb::internal
