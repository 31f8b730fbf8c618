#include "verifier/dataflow/dataflow.h"

#include "verifier/dataflow/indices.h"
#include "verifier/dataflow/matching.h"
#include "verifier/dataflow/races.h"
#include "verifier/dataflow/slices.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::dataflow {
namespace {

constexpr unsigned long quickOperations = 1'500'000, mostOperations = 10'000'000;
constexpr unsigned long operationsPerStatement = 100'000;
/// Of statements: on all data, and on a sample.
constexpr Wide mostInstancesRunWhole = 8'000, mostInstancesSampled = 250'000;

/// Roughly; a loop whose length is an argument counts as short.
Wide instanceCount(const Program& program) {
  constexpr Wide longestConstantLoop = 1 << 28;
  Wide total = 0;
  for (const Program::Place& place : program.nests)
    for (const Statement& statement : place.run->nest->statements) {
      Wide count = 1;
      for (size_t d = 0; d < statement.depth(); ++d) {
        Term counter = statement.target.time[2 * d + 1];
        if (Wide length = counter->max - counter->min + 1; length < longestConstantLoop)
          count = std::min(count * length, longestConstantLoop);
      }
      total += count;
    }
  return total;
}

class DataflowProof {
public:
  DataflowProof(Workspace& workspace, const Function& was, const Function& is, Wrapping wrapping)
      : prover(workspace.prover), was(was), is(is), workspace(workspace),
        polyhedra(workspace.polyhedra), sources(workspace), aligner(workspace, sources, was, is) {
    allowMoreWork();
    before = programOf(workspace, was, Side::Before, wrapping);
    allowMoreWork();
    after = programOf(workspace, is, Side::After, wrapping);
    if (!std::ranges::equal(before.outputs, after.outputs, {}, &Program::Output::outline,
                            &Program::Output::outline))
      throw Unproved{"the two sides do not make the same calls"};
  }

  /// Whether all holds wherever the programs' premises do. Those are `premisesHold`.
  bool prove() {
    allowMoreWork();
    try {
      checkSafety();
      allowMoreWork();
      // A fault is mostly quicker to show than the values are to follow.
      if (faults.empty() || prover.mostEffort == Solver::Exact) checkValues();
    } catch (const Unsupported& obstacle) {
      prover.options.checkDeadline();
      failure.gaveUp = true;
      if (failure.reason.empty()) failure.reason = obstacle.what();
    }
    allowMoreWork();
    if (!polyhedra.focus && undefined && polyhedra.possible().isSubsetOf(*undefined))
      throw Unproved{"the program before the step is undefined at every size"};
    return failure.reason.empty();
  }

  [[nodiscard]] bool premisesHold() const { return !whenPremisesFail; }
  /// The parameters at which they do not, though BEFORE may be defined.
  Relation whatIsLeft() { return (whenPremisesFail.value() - whenUndefined()).coalesced(); }

  /// Suspects the smallest sizes at which each obligation failed, and BEFORE is defined.
  Unproved explain() {
    if (failure.reason.empty()) failure.reason = mayFault;
    // The count of a tiled loop is far too high.
    failure.isLarge = std::min(instanceCount(before), instanceCount(after)) > mostInstancesSampled;
    bool slices = failure.isLarge || prover.mostEffort == Solver::Exact;
    auto attempt = [&](const std::function<void()>& work) {
      allowMoreWork();
      try {
        work();
      } catch (const Unsupported&) {
        prover.options.checkDeadline();
      }
    };
    for (const Race& fault : faults) attempt([&] { suspectFault(fault, slices); });
    if (mismatch) attempt([&] { suspectMismatch(*mismatch, slices); });
    if (mismatch && prover.mostEffort == Solver::Exact) attempt([&] { suspectLeastSizes(); });
    if (whenPremisesFail) attempt([&] { suspect(whatIsLeft()); });
    return failure;
  }

  bool keepsFloatOrder = false;

private:
  static constexpr const char* mayFault = "could not show that it stays in bounds, and defined";

  /// Costly attempts wait for the last round, unless the programs are too large to be searched.
  bool isThorough() {
    return prover.mostEffort == Solver::Exact ||
           std::max(instanceCount(before), instanceCount(after)) > mostInstancesRunWhole;
  }

  void allowMoreWork() {
    size_t statements = 0;
    for (const Function* side : {&was, &is}) statements += side->statements().size();
    polyhedra.context.allow(
        (prover.mostEffort == Solver::Quick ? quickOperations : mostOperations) +
        operationsPerStatement * statements);
  }

  /// The parameters at which BEFORE has a fault. It has many pieces, so it is seldom asked for.
  const Relation& whenUndefined() {
    if (undefined) return *undefined;
    Relation all = polyhedra.any(0, 0).none();
    TermSet seen;
    for (const Program::Instances& fault : before.faults) {
      Term surely = fault.condition && fault.premises;
      bool isLong = fault.loops.empty() && !isShort(surely);
      if (polyhedra.isAffine(surely) && !isLong && seen.insert(surely).second)
        all = all | polyhedra.where(surely).parameters();
    }
    return undefined.emplace(all.coalesced());
  }

  /// The parameters at which the relation is not empty, and that matters.
  Relation whenItMatters(const Relation& relation) {
    Relation ignored = whenUndefined();
    if (whenPremisesFail) ignored = ignored | *whenPremisesFail;
    return relation.parameters().when(polyhedra.possible()) - ignored;
  }

  bool isNever(const Relation& relation) {
    return relation.when(polyhedra.possible()).isEmpty() || whenItMatters(relation).isEmpty();
  }

  void checkSafety() {
    TermSet settled;
    for (const Program::Instances& fault : before.faults) settled.insert(fault.condition);
    // Only once the premises hold is each of BEFORE's faults a true one.
    std::optional<Relation> broken;
    TermSet seen;
    for (const Program::Instances& fault : before.faults)
      if (fault.premises.isTrue()) seen.insert(fault.condition);
    for (const Program::Instances& premise :
         llvm::concat<const Program::Instances>(before.brokenPremises, after.brokenPremises))
      if (seen.insert(premise.condition).second)
        if (Relation where = polyhedra.where(premise.condition); !isNever(where))
          broken = broken ? *broken | where.parameters() : where.parameters();
    if (broken) whenPremisesFail = broken->when(polyhedra.possible()).coalesced();

    for (const Program::Instances& fault : after.faults)
      if (faults.size() < 2 && settled.insert(fault.condition).second)
        if (Relation where = polyhedra.where(fault.condition, fault.loops.size());
            !isNever(where)) {
          faults.push_back({fault.loops, where.identity()});
          failure.reason = mayFault;
        }
    for (Race& race : racesIn(after, polyhedra, sources)) {
      if (isNever(race.iterations)) continue;
      if (failure.reason.empty())
        failure.reason = concat("the iterations of ", race.loops.back()->var.name(), " may race");
      faults.push_back(std::move(race));
    }
  }

  /// Null if the outputs match.
  std::unique_ptr<Matcher> match(const Relation& context, bool guessesWholeArrays,
                                 bool reorders = false) {
    auto matcher = std::make_unique<Matcher>(workspace, sources, aligner, before, after, context,
                                             [this](const Relation& r) { return isNever(r); });
    matcher->undefIsAsPoison = !was.rules.undefIsAValue;
    matcher->reordersReductions = reorders;
    matcher->keepsFloatOrder = keepsFloatOrder;
    if (matcher->match(guessesWholeArrays)) return nullptr;
    return matcher->hasGuessed() ? match(context, false, reorders) : std::move(matcher);
  }

  /// What BEFORE assumes outside its loops, such as that two sizes are equal.
  Relation entryContext() {
    Relation context = polyhedra.focus.value_or(polyhedra.any(0, 0));
    for (const Program::Instances& fault : before.faults)
      if (Term broken = fault.condition; fault.loops.empty() && fault.premises.isTrue() &&
                                         broken.is(TermKind::Not) &&
                                         broken[0].is(TermKind::IsZero) && isShort(broken))
        context = context & polyhedra.where(!broken);
    return context.coalesced();
  }

  Relation whereDefined() { return whenItMatters(polyhedra.any(0, 0)).coalesced(); }

  void checkValues() {
    mismatch = match(entryContext(), true);
    // What happens where BEFORE is undefined may have widened a claim too far.
    if (mismatch && !whenUndefined().isEmpty()) {
      std::string reason = std::exchange(failure.reason, mismatch->reason);
      mismatch = match(whereDefined(), true);
      failure.reason = reason;
    }
    if (!mismatch) return;
    std::string reason = failure.reason;
    if (reason.empty()) failure.reason = mismatch->reason;
    if (!isThorough() || !matchesInAnotherOrder()) return;
    mismatch.reset();
    failure.reason = reason;
  }

  /// This is quick to succeed and slow to fail, so the first round gives it little work.
  bool matchesInAnotherOrder() {
    if (prover.mostEffort == Solver::Exact) return !match(whereDefined(), false, true);
    polyhedra.context.allow(quickOperations / 4);
    try {
      return !match(whereDefined(), false, true);
    } catch (const Unsupported&) {
      prover.options.checkDeadline();
      return false;
    }
  }

  Term formulaOf(const Relation::Values& values) {
    TermMap<Term> arguments;
    for (auto [argument, symbol] : workspace.signedArguments)
      arguments[symbol] = wrap(argument, symbol->type);
    return substitute(polyhedra.formulaOf(values), arguments);
  }

  std::optional<Relation::Values> suspect(const Relation& when) {
    std::optional<Relation::Values> values = when.smallValues();
    if (!values) return values;
    failure.suspicions.push_back(formulaOf(*values));
    // isl may give a product a value that its factors do not, and then no run has these values.
    if (Relation::Values factors = polyhedra.withoutProducts(*values); factors != *values)
      failure.suspicions.push_back(formulaOf(factors));
    return values;
  }

  /// A slice shows a fault only if nothing that it leaves out makes BEFORE undefined.
  bool maySlice(const Relation::Values& values) {
    return before.hasNoOtherFaults && after.hasNoOtherFaults &&
           std::ranges::all_of(racesIn(before, polyhedra, sources), [&](const Race& race) {
             return race.iterations.at(values).isEmpty();
           });
  }

  void suspectFault(const Race& fault, bool slices) {
    std::optional<Relation::Values> values = suspect(whenItMatters(fault.iterations));
    if (!values || !slices || !maySlice(*values)) return;
    std::vector<Wide> pair = fault.iterations.at(*values).corner(false);
    LoopRanges ranges;
    for (auto [d, loop] : llvm::enumerate(fault.loops))
      ranges[loop] = std::minmax(pair[d], pair[fault.loops.size() + d]);
    failure.slices.push_back(
        {formulaOf(*values), sliceOf(was, before, {}), sliceOf(is, after, ranges)});
  }

  void suspectMismatch(Matcher& matcher, bool slices) {
    std::optional<Relation::Values> values = suspect(whenItMatters(*matcher.failure));
    auto isHere = [&](const Race& fault) { return !fault.iterations.at(*values).isEmpty(); };
    if (!values || !slices || !maySlice(*values) || std::ranges::any_of(faults, isHere)) return;
    for (const auto& [number, elements] : matcher.outputsAffected(*values)) {
      const Program::Output& old = before.outputs[number];
      const Program::Output& now = after.outputs[number];
      if (old.label.empty()) continue;
      for (const std::vector<Wide>& at : std::set{elements.corner(false), elements.corner(true)}) {
        auto sliceTo = [&](const Function& side, const Program& program,
                           const Program::Output& output) {
          LoopRanges needed = loopsNeededFor(program, output, at, *values, polyhedra, sources);
          return sliceOf(side, program, needed, output, at);
        };
        failure.slices.push_back(
            {formulaOf(*values), sliceTo(was, before, old), sliceTo(is, after, now)});
      }
    }
  }

  /// A claim that was widened by a fault at large sizes then fails at small ones too. So this looks
  /// for the least limits on the parameters under which the outputs still do not match.
  void suspectLeastSizes() {
    constexpr int mostBits = 40;
    Relation defined = whereDefined();
    Relation::Values limits = defined.smallValues().value_or(Relation::Values());
    if (limits.empty()) return;
    std::unique_ptr<Matcher> least;
    auto fails = [&] {
      allowMoreWork();
      std::unique_ptr<Matcher> matcher = match(defined.upTo(limits), false);
      if (!matcher) return false;
      least = std::move(matcher);
      return true;
    };
    for (int bits = 2; !least && bits <= mostBits; bits += bits < 16 ? 1 : 8) {
      for (auto& [name, limit] : limits) limit = Wide{1} << bits;
      fails();
    }
    if (!least) return;
    for (auto& [name, limit] : limits) {
      Wide passes = -1;
      Wide failing = limit;
      // Within a sixteenth is close enough for a large size.
      while (failing - passes > std::max<Wide>(1, failing / 16)) {
        limit = (passes + failing) / 2;
        (fails() ? failing : passes) = limit;
      }
      limit = failing;
    }
    if (Relation corner = least->failure->at(limits); !isNever(corner)) least->failure = corner;
    suspectMismatch(*least, true);
  }

  Prover& prover;
  const Function& was;
  const Function& is;
  Workspace& workspace;
  Polyhedra& polyhedra;
  Sources sources;
  Aligner aligner;
  Program before, after;
  std::optional<Relation> undefined, whenPremisesFail;
  Unproved failure;
  /// Of AFTER. A fault that is no race relates each iteration that has it to itself.
  std::vector<Race> faults;
  std::unique_ptr<Matcher> mismatch;
};

} // namespace

void prove(Prover& prover, const Function& before, const Function& after, bool keepsFloatOrder) {
  Relation::Context context([&] { return prover.options.isOutOfTime(); });
  TermMap<Term> signedArguments;
  // Wraps at 64 bits are slow for isl, and seldom happen. So they are first ignored, and then only
  // the sizes at which they do happen are looked at again.
  Workspace everywhere{prover, signedArguments, {prover.terms, context, std::nullopt}};
  DataflowProof plain(everywhere, before, after, Wrapping::Ignored);
  plain.keepsFloatOrder = keepsFloatOrder;
  if (!plain.prove()) throw plain.explain();
  if (plain.premisesHold()) return;
  std::vector<Term> suspicions;
  try {
    Workspace rest{prover, signedArguments, {prover.terms, context, plain.whatIsLeft()}};
    DataflowProof exact(rest, before, after, Wrapping::Exact);
    exact.keepsFloatOrder = keepsFloatOrder;
    if (exact.prove() && exact.premisesHold()) return;
    suspicions = exact.explain().suspicions;
  } catch (const Unsupported&) {
    prover.options.checkDeadline();
  } catch (const Unproved&) {
    prover.options.checkDeadline();
  }
  Unproved failure = plain.explain();
  llvm::append_range(failure.suspicions, suspicions);
  throw failure;
}

} // namespace plumb::internal::dataflow
