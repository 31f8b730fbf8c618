#include "verifier/dataflow/reductions.h"

#include "ir/reassociation.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::dataflow {
namespace {

bool isInAnyOrder(const Expr& step) {
  if (step.type().isFloat())
    return (step.is(Op::Add) || step.is(Op::Mul)) && step.bits() == inAnyOrder;
  return llvm::is_contained({Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Min, Op::Max},
                            step.op());
}

bool isOneToOne(const Relation& relation) {
  return relation.then(relation.reversed()).offDiagonal().isEmpty() &&
         relation.reversed().then(relation).offDiagonal().isEmpty();
}

/// A statement whose instances form chains: each combines a term with the one before it.
struct Accumulation {
  std::vector<Aligner::Step> starts;
  Values term;
  /// From each chain's last instance to all of its instances; and to its first.
  Relation steps, first;
};

std::optional<Accumulation> accumulationOf(const Values& values, size_t carried,
                                           const Relation& lastSteps, Aligner& aligner,
                                           Sources& sources) {
  std::vector<Aligner::Step> starts = aligner.originsOf(values.with(values.part[carried]));
  auto own = std::ranges::find(starts, values, &Aligner::Step::values);
  if (own == starts.end() || !own->relation) return std::nullopt;
  Relation previous = *own->relation;
  starts.erase(own);
  const Relation& instances = sources.instancesOf(*values.statement);
  // A guess at which instances are of one chain. It is right if no chain branches or leaves its
  // class, and each class has one first instance.
  Relation together = (previous | instances.identity()).affineHull().from(instances).to(instances);
  Relation steps = together.from(lastSteps);
  Relation first = steps.to(instances - previous.domain());
  if (!isOneToOne(previous) || !isOneToOne(first) || !steps.then(previous).isSubsetOf(steps) ||
      !steps.then(previous.reversed()).isSubsetOf(steps) || !previous.to(lastSteps).isEmpty() ||
      !steps.then(steps.reversed()).offDiagonal().isEmpty())
    return std::nullopt;
  return Accumulation{std::move(starts), values.with(values.part[1 - carried]), steps, first};
}

std::optional<Accumulation> accumulationOf(const Values& values, const Relation& lastSteps,
                                           Aligner& aligner, Sources& sources) {
  std::optional<Accumulation> found = accumulationOf(values, 0, lastSteps, aligner, sources);
  return found ? found : accumulationOf(values, 1, lastSteps, aligner, sources);
}

/// Narrows the pairs of steps to those whose terms read the same elements.
Relation withSameElements(Relation pairs, const Values& was, const Values& is, Aligner& aligner) {
  std::optional<Aligner::Pairs> parts = aligner.align(was, is, pairs);
  for (const auto& [old, now] : parts.value_or(Aligner::Pairs())) {
    if (old.is(Op::Buffer)) continue;
    std::vector<Aligner::Step> from = aligner.originsOf(was.with(old));
    std::vector<Aligner::Step> to = aligner.originsOf(is.with(now));
    auto isArray = [](const Aligner::Step& step) { return step.values.version != nullptr; };
    if (from.size() == 1 && to.size() == 1 && isArray(from[0]) && isArray(to[0]) &&
        from[0].values.version->box.size() == to[0].values.version->box.size() &&
        !from[0].values.is(Version::Uninitialized) && !to[0].values.is(Version::Uninitialized))
      pairs = pairs & from[0].relation->then(to[0].relation->reversed());
  }
  return pairs.coalesced();
}

} // namespace

std::optional<ReorderedReduction> asReorderedReduction(const Values& was, const Values& is,
                                                       const Relation& related, Aligner& aligner,
                                                       Sources& sources) {
  if (!isInAnyOrder(was.part) || was.part.op() != is.part.op() || !isOneToOne(related))
    return std::nullopt;
  std::optional<Accumulation> old = accumulationOf(was, related.domain(), aligner, sources);
  std::optional<Accumulation> now = accumulationOf(is, related.range(), aligner, sources);
  if (!old || !now) return std::nullopt;
  Relation steps = withSameElements(old->steps.reversed().then(related).then(now->steps), old->term,
                                    now->term, aligner);
  if (!isOneToOne(steps) || !old->steps.range().isSubsetOf(steps.domain()) ||
      !now->steps.range().isSubsetOf(steps.range()))
    return std::nullopt;
  return ReorderedReduction{{old->starts, now->starts},
                            {old->term, now->term},
                            old->first.reversed().then(related).then(now->first),
                            steps};
}

} // namespace plumb::internal::dataflow
