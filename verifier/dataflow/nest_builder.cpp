#include "verifier/dataflow/nest_builder.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "verifier/dataflow/lanes.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::dataflow {
namespace {

constexpr size_t mostStatements = 200'000;

} // namespace

size_t NestBuilder::numberOf(Buffer* buffer, const Version* version) {
  std::pair array(buffer, version);
  auto number = size_t(llvm::find(arrays, array) - arrays.begin());
  if (number == arrays.size()) arrays.push_back(array);
  return number;
}

/// Loads have even places, and stores and loops odd ones.
std::vector<Term> NestBuilder::timeOf(bool isLoad) {
  std::vector<Term> time;
  auto add = [&](int place) { time.push_back(workspace.prover.terms.number(place)); };
  for (auto [place, counter] : llvm::zip(places, indices.here.counters)) {
    add(2 * place - 1);
    time.push_back(counter);
  }
  add(isLoad ? 2 * places.back() : 2 * ++places.back() - 1);
  return time;
}

Expr NestBuilder::load(Buffer& buffer, Type type, std::vector<Term> at) {
  if (isOutermost() &&
      llvm::any_of(written, [&](size_t array) { return arrays[array].first == &buffer; }))
    finish();
  at.insert(at.begin(), buffer.iteration.begin(), buffer.iteration.end());
  Access access{0, std::move(at), indices.here.guard};
  if (!isOutermost()) access.time = timeOf(true);
  if (!concurrent.empty())
    add(Statement::Load, {numberOf(&buffer, buffer.version), access.at, access.guard, access.time},
        {});
  Expr name = Expr::buffer("loaded", type);
  loads[name] = {&buffer, buffer.version, std::move(access)};
  return internal::load(type, name, constant(i64, 0));
}

Expr NestBuilder::gather(Buffer& buffer, Type type, std::span<const Expr> at) {
  if (isOutermost()) finish();
  if (!buffer.iteration.empty()) throw Unproved{"a subscript depends on data"};
  if (!isOutermost()) tables.insert(numberOf(&buffer, buffer.version));
  Expr name = Expr::buffer("gathered", type);
  loads[name] = {&buffer, buffer.version, std::nullopt};
  return read(name, at);
}

void NestBuilder::store(Buffer& buffer, std::vector<Term> at, const Expr& value) {
  at.insert(at.begin(), buffer.iteration.begin(), buffer.iteration.end());
  size_t array = numberOf(&buffer, buffer.version);
  stored.insert(array);
  auto loaded = value.is(Op::Load) ? loads.find(value.accessed()) : loads.end();
  if (const Access* from = loaded != loads.end() && loaded->second.buffer == &buffer
                               ? &loaded->second.access.value()
                               : nullptr;
      from != nullptr && from->at == at && from->guard == indices.here.guard &&
      from->time == timeOf(true)) {
    if (!concurrent.empty()) add(Statement::IdleStore, {array, at, from->guard, from->time}, {});
    return;
  }
  written.insert(array);
  add(Statement::Store, {array, std::move(at), indices.here.guard, timeOf(false)}, value);
}

void NestBuilder::check(Statement::Kind kind, const Expr& condition) {
  program.hasNoOtherFaults = false;
  add(kind, {0, {}, indices.here.guard, timeOf(true)}, condition);
}

void NestBuilder::add(Statement::Kind kind, Access target, const Expr& value) {
  workspace.prover.options.checkDeadline();
  if (++statementCount > mostStatements)
    throw Unproved{"there are too many accesses to follow their dataflow"};
  Statement statement{kind, std::move(target), indices.here.bounds, 0, concurrent};
  ExprMap<Expr> done;
  if (value) statement.value = shapeOf(value, statement, done);
  statements.push_back(std::move(statement));
  loops.push_back(indices.here.loops);
}

/// `x * 1` is `x`, and `select(true, x, y)` too.
Expr NestBuilder::withoutIdentity(const Expr& e, const Statement& statement) {
  auto constantOf = [&](const Expr& part) -> Term {
    const auto* plain = std::get_if<Symbolic>(workspace.definitions.operandOf(statement, part));
    return plain != nullptr && plain->value.is(TermKind::Const) && plain->flawed.isFalse()
               ? plain->value
               : Term();
  };
  if (e.is(Op::Select) && constantOf(e[0]).exists()) return e[constantOf(e[0]).isTrue() ? 1 : 2];
  if (e.op() < Op::Add || e.op() > Op::Xor) return e;
  Prover& prover = workspace.prover;
  for (size_t kept : {0, 1}) {
    std::array operands{constantOf(e[0]), constantOf(e[1])};
    if (!operands.at(1 - kept).exists()) continue;
    Term any = operands.at(kept) = prover.terms.fresh("any", e.type());
    if (prover.scalars.apply(e.op(), e.type(), e.type(), operands[0], operands[1]) == any)
      return e[kept];
  }
  return e;
}

/// `e` in terms of the statement's operands, which are added as they are met.
Expr NestBuilder::shapeOf(const Expr& e, Statement& statement, ExprMap<Expr>& done) {
  if (auto found = done.find(e); found != done.end()) return found->second;
  auto symbolFor = [&](Operand operand) {
    statement.operands.push_back(std::move(operand));
    return done[e] = workspace.definitions.operandSymbol(statement.operands.size() - 1, e.type(),
                                                         e.is(Op::Buffer));
  };
  if (auto found = loads.find(e.is(Op::Load) ? e.accessed() : e); found != loads.end()) {
    auto [buffer, version, access] = found->second;
    if (!access) return symbolFor(Table{numberOf(buffer, version), buffer->extents});
    access->array = numberOf(buffer, version);
    return symbolFor(std::move(*access));
  }
  if (e.is(Op::Buffer)) return e;
  // A float that an uninterpreted function is given is compared as it was before the cast.
  auto shapeOfPart = [&](const Expr& part) {
    return e.is(Op::Read) && part.is(Op::Cast) && part[0].type().isFloat()
               ? Expr::make(Op::Cast, part.type(), {shapeOf(part[0], statement, done)})
               : shapeOf(part, statement, done);
  };
  if (!e.readsMemory())
    if (std::optional<Symbolic> plain = indices.operand(e)) return symbolFor(*plain);
  return done[e] = withoutIdentity(mapOperands(e, shapeOfPart), statement);
}

void NestBuilder::inBranch(const std::function<void()>& walk) {
  if (isOutermost()) finish();
  ++nesting;
  walk();
  if (--nesting == 0) finish();
}

void NestBuilder::inLoop(bool isConcurrent, const std::function<void()>& walk) {
  inBranch([&] {
    if (isConcurrent) concurrent.push_back(places.size() - 1);
    ++places.back();
    places.push_back(0);
    walk();
    places.pop_back();
    if (isConcurrent) concurrent.pop_back();
  });
}

void NestBuilder::finish() {
  if (llvm::any_of(tables, [&](size_t array) { return stored.contains(array); }))
    throw Unproved{"a loop writes an array that it reads at subscripts that depend on data"};
  std::vector<Statement> kept;
  std::vector<size_t> numbers;
  for (auto [number, statement] : llvm::enumerate(statements)) {
    if (statement.kind == Statement::Load && !stored.contains(statement.target.array)) continue;
    kept.push_back(std::move(statement));
    numbers.push_back(number);
  }
  if (!kept.empty()) {
    std::vector<size_t> sources;
    kept = rollLanes(workspace.polyhedra, std::move(kept), sources);
    Definitions& definitions = workspace.definitions;
    auto inputs = llvm::make_second_range(arrays);
    Program::Place& place = program.nests.emplace_back(
        definitions.run(std::move(kept), {inputs.begin(), inputs.end()}));
    for (size_t source : sources) place.loops.push_back(loops[numbers[source]]);
    for (size_t array : written)
      arrays[array].first->version = definitions.result(place.run, array);
  }
  statements.clear();
  loops.clear();
  arrays.clear();
  stored.clear();
  written.clear();
  tables.clear();
  places = {0};
}

} // namespace plumb::internal::dataflow
