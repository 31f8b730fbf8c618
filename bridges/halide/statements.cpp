#include "bridges/halide/importer.h"
#include "ir/build.h"
#include "ir/error.h"
#include "ir/limits.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal::halide {
namespace {

using llvm::StringRef;

/// As much as a strided load can have been widened by.
constexpr int padding = 64;

/// These concern what our arguments cannot get wrong, or sizes past those that are assumed.
bool isTakenForGranted(StringRef error) {
  return error.consume_front("halide_error_") &&
         (error.ends_with("_too_large") || error.starts_with("device_dirty") ||
          llvm::is_contained({"bad_type", "bad_dimensions", "buffer_argument_is_null",
                              "host_is_null", "unaligned_host_ptr",
                              "constraints_make_required_region_smaller"},
                             error));
}

const Phrase& withoutLocals(const Phrase& phrase) {
  const Phrase* inner = &phrase;
  while (inner->kind == Phrase::Local) inner = &inner->parts[1];
  return *inner;
}

void expectPhrases(const Clause& clause, size_t count) {
  if (clause.phrases.size() != count)
    throw Unsupported(concat("this form of '", clause.keyword, "' is not supported"));
}

} // namespace

DumpImporter::DumpImporter(const Setting& setting, bool keepsLanes)
    : setting(setting), keepsLanes(keepsLanes), mask(boolean(true)) {
  for (const Parameter& parameter : setting.parameters) {
    std::string name = parameter.symbol.name();
    if (setting.renamed.contains(name)) name = setting.renamed.at(name);
    bind(name,
         parameter.isBuffer() ? Meaning{.buffer = parameter.symbol} : valued(parameter.symbol));
    if (parameter.isBuffer()) bind(name + ".buffer", {.describes = &parameter});
    for (auto [d, dimension] : llvm::enumerate(parameter.dimensions)) {
      bind(concat(name, ".min.", d), valued(dimension.min));
      bind(concat(name, ".extent.", d), valued(dimension.extent));
      bind(concat(name, ".stride.", d), valued(cast(i32, dimension.stride)));
    }
  }
}

Imported DumpImporter::import(const Clauses& clauses) {
  for (const Clause& clause : clauses)
    if (clause.keyword == "closure") closures["::" + clause.name] = clause.bodies.data();
  result.body = importBlock(clauses);
  return std::move(result);
}

void DumpImporter::emit(Stmt stmt) {
  stmt.line = line;
  out->push_back(std::move(stmt));
}

Block DumpImporter::importBlock(const Clauses& clauses) {
  Block block;
  llvm::SaveAndRestore inside(out, &block);
  importAll(clauses);
  return block;
}

void DumpImporter::importAll(const Clauses& clauses) {
  Bindings local(*this);
  llvm::SaveAndRestore outer(line);
  for (const Clause& clause : clauses) {
    line = clause.line;
    importClause(clause);
  }
}

void DumpImporter::importClause(const Clause& clause) {
  using Method = void (DumpImporter::*)(const Clause&);
  const std::string& keyword = clause.keyword;
  if (Method method =
          llvm::StringSwitch<Method>(keyword)
              .Case("let", &DumpImporter::importLet)
              .Case("assert", &DumpImporter::importAssert)
              .Case("evaluate", &DumpImporter::importEvaluate)
              .Case("if", &DumpImporter::importIf)
              .Cases({"for", "parallel", "vectorized", "unrolled"}, &DumpImporter::importLoop)
              .Case("realize", &DumpImporter::importRealize)
              .Case("provide", &DumpImporter::importProvide)
              .Case("allocate", &DumpImporter::importAllocate)
              .Case("store", &DumpImporter::importStore)
              .Default(nullptr))
    return (this->*method)(clause);
  if (keyword == "free") return emit(Free{storageCalled(clause.name)});
  if (keyword == "closure" || keyword == "prefetch") return;
  if (!llvm::is_contained({"produce", "consume", "atomic", "hoisted_storage"}, keyword))
    throw Unsupported(concat("the statement '", keyword, "' is not supported"));
  atomics += keyword == "atomic" ? 1 : 0;
  importAll(clause.bodies[0]);
}

/// What reads no memory can be written where it is used, and a vector of that kind always is.
Operand DumpImporter::named(const std::string& name, const Operand& value) {
  auto bound = [&](const Expr& e) {
    if (e.operands().empty() || (value.count() > 1 && !e.readsMemory())) return e;
    Expr variable = Expr::variable(name, e.type());
    emit(Let{variable, e});
    return variable;
  };
  if (value.isWhole() && (!keepsLanes || !value.pieces()[0].readsMemory()))
    return bound(value.pieces()[0]);
  std::vector<Expr> lanes = value.lanes();
  std::ranges::transform(lanes, lanes.begin(), bound);
  return Operand::ofLanes(std::move(lanes));
}

void DumpImporter::importLet(const Clause& clause) {
  if (clause.phrases[0].text == "halide_do_par_for") {
    importParallelCall(clause.phrases[0]);
    return bind(clause.name, valued(integer(0)));
  }
  Meaning meaning = deferredMeaningOf(clause.phrases[0]);
  if (meaning.isValue) meaning.value = named(clause.name, meaning.value);
  bind(clause.name, std::move(meaning));
}

void DumpImporter::importParallelCall(const Phrase& call) {
  auto closure = call.parts.size() == 4 ? closures.find(call.parts[0].text) : closures.end();
  if (closure == closures.end()) throw Unsupported("a parallel loop's closure is not in the log");
  Expr begin = scalarOf(call.parts[1]);
  For loop{Expr::variable(closure->first.substr(2)), begin, begin + scalarOf(call.parts[2]),
           LoopKind::Parallel};
  int earlierAtomics = atomics;
  // It sees nothing but what it is handed, and cannot call itself.
  const Clauses& body = *closures.extract(closure).mapped();
  {
    llvm::SaveAndRestore alone(scope, Scope{{"closure_arg", {meaningOf(call.parts[3])}}});
    llvm::SaveAndRestore variable(taskVariable, loop.var);
    loop.body = importBlock(body);
  }
  emitLoop(std::move(loop), atomics > earlierAtomics);
}

void DumpImporter::importAssert(const Clause& clause) {
  expectPhrases(clause, 2);
  const Phrase& error = withoutLocals(clause.phrases[1]);
  if (isTakenForGranted(error.text)) return;
  Expr condition = scalarOf(clause.phrases[0]);
  if (condition.isInt(1) || (condition.is(Op::Eq) && condition[0] == condition[1])) return;
  std::string message = error.text;
  for (const Phrase& part : error.parts)
    if (part.kind == Phrase::Quoted) message += concat(", ", part.text);
  emit(Require{condition, message});
}

void DumpImporter::importEvaluate(const Clause& clause) {
  const Phrase& phrase = withoutLocals(clause.phrases[0]);
  if (phrase.kind != Phrase::Applied ||
      (!StringRef(phrase.text).ends_with("_marker") && phrase.text != "prefetch" &&
       phrase.text != "declare_box_touched"))
    valueOf(clause.phrases[0]);
}

void DumpImporter::importIf(const Clause& clause) {
  expectPhrases(clause, 1);
  Expr condition = scalarOf(clause.phrases[0]);
  if (condition.is(Op::Const)) {
    if (size_t arm = condition.isInt(1) ? 0 : 1; arm < clause.bodies.size())
      importAll(clause.bodies[arm]);
    return;
  }
  If branch{condition, importBlock(clause.bodies[0]), {}};
  if (clause.bodies.size() > 1) branch.otherwise = importBlock(clause.bodies[1]);
  emit(std::move(branch));
}

void DumpImporter::importLoop(const Clause& clause) {
  expectPhrases(clause, 2);
  if (!clause.type.empty() && clause.type != "Host")
    throw Unsupported(concat("a loop on the device '", clause.type, "' is not supported"));
  Expr begin = scalarOf(clause.phrases[0]);
  Expr second = scalarOf(clause.phrases[1]);
  For loop{Expr::variable(clause.name), begin,
           setting.loopsEndAtMax ? second + 1
           : begin.isInt(0)      ? second
                                 : begin + second,
           llvm::StringSwitch<LoopKind>(clause.keyword)
               .Case("parallel", LoopKind::Parallel)
               .Case("vectorized", LoopKind::Vectorized)
               .Case("unrolled", LoopKind::Unrolled)
               .Default(LoopKind::Serial)};
  Bindings local(*this);
  bind(clause.name, valued(loop.var));
  int earlierAtomics = atomics;
  loop.body = importBlock(clause.bodies[0]);
  emitLoop(std::move(loop), atomics > earlierAtomics);
}

void DumpImporter::emitLoop(For loop, bool hasAtomics) {
  // Atomic updates may come in any order, and this is one.
  if (hasAtomics && isConcurrent(loop.kind)) {
    loop.kind = LoopKind::Serial;
    result.hidesRaces = true;
  }
  emit(std::move(loop));
}

void DumpImporter::importRealize(const Clause& clause) {
  std::vector<Realize::Dimension> dimensions(clause.phrases.size() / 2);
  if (dimensions.size() > limits::rank)
    throw Unsupported(concat("a func has more than ", limits::rank, " dimensions"));
  for (size_t d = 0; setting.storageIsSized && d < dimensions.size(); ++d) {
    Expr min = scalarOf(clause.phrases[2 * d]);
    Expr extent = scalarOf(clause.phrases[2 * d + 1]);
    if (clause.condition && d == 0)
      extent = select(scalarOf(*clause.condition), extent, integer(0));
    dimensions[d].bounds = {min, min + extent - 1};
  }
  if (clause.condition && (dimensions.empty() || !setting.storageIsSized))
    throw Unsupported("a condition on a realization without bounds is not supported");
  realizations.push_back({clause.name});
  Block body = importBlock(clause.bodies[0]);
  for (const Expr& buffer : realizations.back().buffers) {
    emit(Realize{buffer, dimensions});
    scope[buffer.name()].erase(scope[buffer.name()].begin());
  }
  realizations.pop_back();
  append(*out, std::move(body));
}

void DumpImporter::importProvide(const Clause& clause) {
  Operand condition = clause.condition ? valueOf(*clause.condition) : mask;
  size_t count = clause.phrases.size() - 1;
  std::vector<Store> stores;
  for (size_t i = 0; i < count; ++i) {
    std::string name = count == 1 ? clause.name : concat(clause.name, '.', i);
    if (clause.phrases[i + 1].text == "undef") throw Unsupported("'undef' is not supported");
    Operand value = valueOf(clause.phrases[i + 1]);
    auto open = std::ranges::find(realizations, clause.name, &Realization::name);
    if (open != realizations.end() && open->buffers.size() == i) {
      // It outlasts the bindings that were made since its realization opened.
      std::vector<Meaning>& meanings = scope[name];
      meanings.insert(meanings.begin(), {.buffer = Expr::buffer(name, value.element())});
      open->buffers.push_back(meanings[0].buffer);
    }
    llvm::SaveAndRestore predicated(mask, condition);
    Expr target = elementOf(storageCalled(name), clause.phrases[0].parts).scalar();
    // All the values are computed before any is stored.
    if (count > 1)
      target = mapOperands(target, [&](const Expr& e) { return named(name + ".at", e).scalar(); });
    stores.push_back({target, (count > 1 ? named(name + ".value", value) : value).scalar()});
  }
  for (Store& store : stores) emit(std::move(store));
}

void DumpImporter::importAllocate(const Clause& clause) {
  std::optional<Type> type = typeCalled(clause.type);
  if (!type || type->isVector())
    throw Unsupported(concat("an allocation of '", clause.type, "' is not supported"));
  Allocate allocate{Expr::buffer(clause.name, *type), {}, type->bytes()};
  for (const Phrase& extent : clause.phrases) allocate.extents.push_back(scalarOf(extent));
  if (setting.storageIsPadded) {
    Expr count = constant(i64, 1);
    for (const Expr& extent : allocate.extents)
      count = count * cast(i64, maximum(extent, constant(extent.type(), 0)));
    allocate.extents = {count + padding};
  }
  if (clause.condition)
    allocate.extents.push_back(select(scalarOf(*clause.condition), integer(1), integer(0)));
  bind(clause.name, {.buffer = allocate.buffer});
  emit(std::move(allocate));
}

void DumpImporter::importStore(const Clause& clause) {
  expectPhrases(clause, 2);
  Operand condition = clause.condition ? valueOf(*clause.condition) : mask;
  Operand value = valueOf(clause.phrases[1]);
  if (storageCalled(clause.name).type().isBool())
    value = laneByLane({&value, 1}, [](Exprs in) { return cast(boolType, in[0]); });
  Operand place = placeOf(clause.phrases[0], value.element(), condition);
  if (place.isWhole() && value.isWhole()) return emit(Store{place.pieces()[0], value.pieces()[0]});
  // Every lane is computed before any is stored.
  std::vector<Expr> targets = place.lanes();
  std::vector<Expr> values =
      named(clause.name + ".value", Operand::ofLanes(value.lanes(place.count()))).lanes();
  for (Expr& target : targets)
    target = mapOperands(target, [&](const Expr& e) {
      return e.readsMemory() ? named(clause.name + ".at", e).scalar() : e;
    });
  for (size_t lane = 0; lane < targets.size(); ++lane) emit(Store{targets[lane], values[lane]});
}

Imported importDump(const Clauses& clauses, const Setting& setting) {
  try {
    try {
      return DumpImporter(setting, false).import(clauses);
    } catch (const NeedsLanes&) {
      return DumpImporter(setting, true).import(clauses);
    }
  } catch (const TypeError& error) {
    throw Unsupported(concat("its types are not understood: ", error.what()));
  } catch (const LimitError& error) {
    throw Unsupported(error.what());
  }
}

} // namespace plumb::internal::halide
