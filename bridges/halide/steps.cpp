#include "bridges/halide/steps.h"

#include "bridges/halide/import.h"
#include "bridges/halide/omissions.h"
#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/error.h"
#include "ir/walk.h"
#include "ir/well_formed.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace plumb::internal::halide {
namespace {

using llvm::StringRef;

/// A dump, as far as it could be read.
struct Side {
  std::string text;
  std::optional<Clauses> clauses = {};
  std::shared_ptr<const Function> function = {};
  Imported facts = {};
  std::string obstacle = {}, guess = {};
  Borrowing components = Borrowing::None;
};

/// What Halide's own checks leave to the caller.
Block modestShapes(const std::vector<Parameter>& parameters) {
  Block block;
  for (const Parameter& parameter : parameters) {
    Expr holds = boolean(true);
    for (const Parameter::Dimension& d : parameter.dimensions) {
      holds = both(holds, atMost(integer(1), d.extent));
      if (!d.stride.is(Op::Const))
        holds = both(holds, both(atMost(constant(i64, i32.min()), d.stride),
                                 atMost(d.stride, constant(i64, i32.max()))));
    }
    if (!holds.isInt(1))
      block.emplace_back(
          Require{holds, concat("'", parameter.symbol.name(), "' is empty, or too large")});
  }
  return block;
}

class StepMaker {
public:
  StepMaker(const Dumps& dumps, const Function* algorithm, Trace& trace)
      : dumps(dumps), algorithm(algorithm), trace(trace), sides(dumps.size()),
        boundsInference(placeOf("computation bounds")), imageChecks(placeOf("image checks")),
        tupleSplitting(placeOf("destructuring tuple")) {}

  void addAll() {
    for (size_t i = 0; i < dumps.size(); ++i) parse(i);
    try {
      if (dumps[0].pass != firstPass)
        throw Unsupported("the log starts in the middle of a lowering");
      findParameters();
      findEntryChecks();
      for (size_t i = 0; i < dumps.size(); ++i)
        if (isOwn(i)) import(i);
    } catch (const Unsupported& obstacle) {
      for (Side& side : sides) side.obstacle = obstacle.what();
    }
    if (algorithm != nullptr)
      lastRead = &start.emplace(Side{.function = std::make_shared<Function>(*algorithm)});
    for (size_t i = 0; i < dumps.size(); ++i) addStep(i);
    addAssumptions();
  }

private:
  [[nodiscard]] size_t placeOf(StringRef words) const {
    return llvm::find_if(dumps,
                         [&](const Dump& dump) { return StringRef(dump.pass).contains(words); }) -
           dumps.begin();
  }
  /// Halide prints some dumps again though they are the same.
  [[nodiscard]] bool isOwn(size_t i) const {
    return i == 0 || !dumps[i].isComplete ||
           (!dumps[i].text.empty() && dumps[i].text != sideAt(i - 1).text);
  }
  [[nodiscard]] size_t ownerOf(size_t i) const {
    while (i > 0 && sides[i].text.empty() && sides[i].obstacle.empty()) --i;
    return i;
  }
  [[nodiscard]] const Side& sideAt(size_t i) const { return sides[ownerOf(i)]; }
  [[nodiscard]] const Clauses* clausesAt(size_t i) const {
    return i < sides.size() && sideAt(i).clauses ? &*sideAt(i).clauses : nullptr;
  }

  void parse(size_t i) {
    if (!isOwn(i)) return;
    sides[i].text = dumps[i].text;
    try {
      if (!dumps[i].isComplete) throw Unsupported("the log ends in the middle of its dump");
      sides[i].clauses = parseDump(dumps[i].text);
    } catch (const Unsupported& obstacle) {
      sides[i].obstacle = obstacle.what();
    }
  }

  void findParameters() {
    setting.loopsEndAtMax = StringRef(dumps[0].text).contains(".loop_max) {");
    std::vector<Parameter> buffers;
    if (imageChecks < dumps.size()) buffers = buffersCheckedIn(sideAt(imageChecks).text);
    if (algorithm != nullptr) {
      setting.parameters = algorithm->parameters;
      for (const Parameter& parameter : setting.parameters) {
        const std::string& name = parameter.symbol.name();
        llvm::SmallVector<StringRef, 2> match;
        if (parameter.isWritten() &&
            llvm::Regex("produce (" + name + "[$][0-9]+) ").match(dumps[0].text, &match))
          setting.renamed[name] = match[1];
      }
      return;
    }
    if (llvm::none_of(buffers, std::mem_fn(&Parameter::isWritten)))
      throw Unsupported("the log has no image checks, which say what the arguments are; lower "
                        "without no_asserts");
    setting.parameters = buffers;
    for (size_t i = 0; i <= imageChecks; ++i)
      if (sides[i].clauses) addScalarParameters(*sides[i].clauses, setting.parameters);
  }

  [[nodiscard]] Setting settingAt(size_t i) const {
    Setting own = setting;
    own.storageIsSized = i >= placeOf("allocation bounds");
    size_t staging = placeOf("staging strided loads");
    own.storageIsPadded = i >= staging && isStaged(staging);
    return own;
  }

  /// The pass simplifies too, so a change alone does not say that it widened a load.
  [[nodiscard]] bool isStaged(size_t i) const {
    return i > 0 && i < dumps.size() &&
           StringRef(sideAt(i).text).count("slice_vectors") >
               StringRef(sideAt(i - 1).text).count("slice_vectors");
  }

  /// The dumps before the image checks count on them as much as those after.
  void findEntryChecks() {
    if (clausesAt(imageChecks) == nullptr) return;
    Clauses entry = *clausesAt(imageChecks);
    auto keepOpening = [](Clauses& clauses, const auto& self) -> void {
      auto end = llvm::find_if(clauses, [](const Clause& clause) {
        return !clause.bodies.empty() &&
               (clause.keyword != "if" ||
                clause.phrases[0].text != "_halide_buffer_is_bounds_query");
      });
      bool guardsAll = end != clauses.end() && end->keyword == "if" && end->phrases[0].text == "!";
      if (guardsAll) self(end->bodies[0], self);
      clauses.erase(end + (guardsAll ? 1 : 0), clauses.end());
    };
    keepOpening(entry, keepOpening);
    entryChecks = importDump(entry, setting).body;
    std::erase_if(entryChecks, [](const Stmt& s) { return !s.as<Let>() && !s.as<Require>(); });
    for (Stmt& stmt : entryChecks) stmt.line = 1;
  }

  void import(size_t i) {
    Side& side = sides[i];
    if (!side.clauses) return;
    try {
      Clauses clauses = *side.clauses;
      if (i < tupleSplitting && clausesAt(tupleSplitting) != nullptr)
        side.components = borrowComponents(clauses, *clausesAt(tupleSplitting));
      if (side.components == Borrowing::Guessed)
        side.guess = "the log does not say which value of a tuple each call reads";
      if (i < boundsInference && clausesAt(boundsInference) != nullptr)
        borrowBounds(clauses, *clausesAt(boundsInference));
      if (clausesAt(imageChecks) == nullptr)
        side.guess = "the log has no image checks, which say what the arguments must cover";
      side.facts = importDump(clauses, settingAt(i));
      Block body = modestShapes(setting.parameters);
      if (i < imageChecks) append(body, entryChecks);
      append(body, std::move(side.facts.body));
      removeDeadLets(body);
      Function function{nameOfPipeline(),
                        setting.parameters,
                        {},
                        std::move(body),
                        false,
                        std::make_shared<Origin>(Origin{Spelling::Plumb, side.text})};
      if (std::optional<Malformation> fault = findMalformation(function))
        throw Unsupported(fault->message);
      side.function = std::make_shared<Function>(std::move(function));
    } catch (const Unsupported& obstacle) {
      side.obstacle = obstacle.what();
    }
  }

  [[nodiscard]] std::string nameOfPipeline() const {
    auto output = llvm::find_if(setting.parameters, std::mem_fn(&Parameter::isWritten));
    return output == setting.parameters.end()
               ? ""
               : StringRef(output->symbol.name()).split('.').first.str();
  }

  static void compareFloats(const Side& before, const Side& after, Step& step) {
    step.floats.roundingIsFree = before.facts.roundsFreely || after.facts.roundsFreely;
    step.floats.zeroHasNoSign = step.floats.valuesAreFinite =
        step.floats.roundingIsFree || before.facts.ordersFreely || after.facts.ordersFreely;
    if (!before.function->isAlgorithm() &&
        !std::ranges::includes(before.facts.floatLiterals, after.facts.floatLiterals))
      step.unmodelledFreedom =
          "the pass made a float constant, of which the log has only six decimals";
  }

  void addStep(size_t i) {
    const Side& after = sideAt(i);
    const Side* previous = i > 0 ? &sideAt(i - 1) : lastRead;
    Step step{dumps[i].pass, nameOfPipeline(), Sides::unchanged()};
    step.beforeText = previous != nullptr ? previous->text : "";
    step.afterText = after.text;
    step.contract.uninitializedMaySteer = true;
    for (size_t k = firstUnchecked; k <= i; ++k)
      step.contract.setsRequirements |=
          k <= boundsInference || k == imageChecks || k == placeOf("storage folding");
    if (!after.function) {
      if (previous == &after) return;
      step.sides =
          Sides::unreadable(after.obstacle, previous != nullptr ? previous->function : nullptr);
      trace.steps.push_back(std::move(step));
      return;
    }
    if (lastRead != nullptr) {
      // What could not be read is checked along with the next dump that can.
      if (firstUnchecked < i) step.pass = concat(dumps[firstUnchecked].pass, " to ", step.pass);
      step.sides = Sides::of(lastRead->function, after.function);
      step.unmodelledFreedom = lastRead->guess.empty() ? after.guess : lastRead->guess;
      if (lastRead != &after && after.facts.hidesRaces)
        step.unmodelledChange = "races are not looked for in a loop that has an 'atomic' block";
      compareFloats(*lastRead, after, step);
      trace.steps.push_back(std::move(step));
    } else if (i > 0) {
      step.sides = Sides::unreadable(previous->obstacle, nullptr, after.function);
      trace.steps.push_back(std::move(step));
    }
    lastRead = &after;
    firstUnchecked = i + 1;
  }

  void addAssumptions() {
    auto add = [&](bool applies, const char* assumption) {
      if (applies && !llvm::is_contained(trace.assumptions, assumption))
        trace.assumptions.emplace_back(assumption);
    };
    auto any = [&](const auto& test) { return llvm::any_of(sides, test); };
    add(algorithm == nullptr, "Halide's first dump computes what its pipeline defines");
    add(true, "Halide's code generator, which follows the last dump, is right");
    add(true, "no buffer is empty or has 2^31 elements, and the run is no query for bounds");
    add(true, "Halide's checks of types, ranks, pointers, devices and allocation sizes pass");
    add(any([](const Side& s) {
          return StringRef(s.text).contains("halide_error_fold") ||
                 StringRef(s.text).contains("halide_error_bad_fold");
        }),
        "storage folding may stop any run, saying that a fold is too small");
    add(boundsInference > 0, "the dumps before bounds inference have the loop bounds that it gives "
                             "them, so a fault in those shows in the first dump");
    add(any([](const Side& s) { return !s.facts.floatLiterals.empty(); }),
        "each float constant is what the log prints, to six decimals");
    add(any([](const Side& s) { return s.facts.roundsFreely; }),
        "floats are not strict, so a step that only rounds differently is not refuted");
    add(any([](const Side& s) { return s.components != Borrowing::None; }),
        "until tuples are split, calls read their values in the order that they do afterwards");
    add(isStaged(placeOf("staging strided loads")),
        "once strided loads are staged, allocations have 64 elements of padding, which is not "
        "printed");
  }

  const Dumps& dumps;
  const Function* algorithm;
  Trace& trace;
  /// Empty where the dump is the same as the one before.
  std::vector<Side> sides;
  std::optional<Side> start;
  size_t boundsInference, imageChecks, tupleSplitting;
  Setting setting;
  Block entryChecks;
  const Side* lastRead = nullptr;
  size_t firstUnchecked = 0;
};

} // namespace

void addSteps(const Dumps& dumps, const Function* algorithm, Trace& trace) {
  StepMaker(dumps, algorithm, trace).addAll();
}

} // namespace plumb::internal::halide
