#include "tests/support/mutation.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <algorithm>

namespace plumb::test {
namespace {

Expr changed(const Expr& e, Random& random) {
  static const std::vector<std::vector<Op>> families{
      {Op::Add, Op::Sub, Op::Mul},      {Op::Min, Op::Max}, {Op::Div, Op::Mod, Op::TruncDiv},
      {Op::Lt, Op::Le, Op::Eq, Op::Ne}, {Op::And, Op::Or},  {Op::Shl, Op::Shr}};
  for (const std::vector<Op>& family : families)
    if (std::ranges::count(family, e.op()) > 0 && !random.oneIn(3))
      return random.oneIn(4) && e[0].type() == e.type() ? e[random.between(0, 1)]
                                                        : apply(random.pick(family), {e[0], e[1]});
  if (e.type().isBool()) return negation(e);
  int step = random.pick({-1, 1});
  return e.asInt() ? constant(e.type(), Wide{*e.asInt()} + step) : e + step;
}

bool mutateOneOf(const std::vector<Expr*>& slots, Random& random) {
  if (slots.empty()) return false;
  Expr& slot = *random.pick(slots);
  std::vector<Expr> parts;
  walk(slot, [&](const Expr& e) {
    if (!e.is(Op::Buffer)) parts.push_back(e);
    return true;
  });
  if (parts.empty()) return false;
  Expr victim = random.pick(parts);
  try {
    Expr replacement = changed(victim, random);
    Expr old = std::exchange(
        slot, rewrite(slot, [&](const Expr& e) { return e == victim ? replacement : e; }));
    return slot != old;
  } catch (const TypeError&) {
    return false;
  }
}

std::vector<Expr*> slotsInFuncs(Function& function) {
  std::vector<Expr*> slots;
  for (Func& func : function.funcs)
    for (Stage& stage : func.stages) {
      slots.push_back(&stage.value);
      for (ReductionVar& r : stage.domain)
        slots.insert(slots.end(), {&r.min, &r.extent, &stage.predicate});
    }
  return slots;
}

bool mutateStructure(Block& body, Random& random) {
  std::vector<std::pair<Block*, size_t>> places;
  forEachBlock(body, [&](Block& block) {
    for (size_t i = 0; i < block.size(); ++i)
      if (block[i].as<Let>() == nullptr) places.emplace_back(&block, i);
  });
  auto [block, i] = random.pick(places);
  Stmt& stmt = (*block)[i];
  int choice = random.between(0, 3);
  if (choice == 0 && i + 1 < block->size())
    std::swap(stmt, (*block)[i + 1]);
  else if (choice == 1)
    block->insert(block->begin() + long(i), Stmt(stmt));
  else if (auto* loop = stmt.as<For>(); loop != nullptr && !isConcurrent(loop->kind))
    loop->kind = LoopKind::Parallel;
  else if (auto* allocate = stmt.as<Allocate>())
    allocate->alignment = 1;
  else if (auto* realize = stmt.as<Realize>(); realize != nullptr && !realize->dimensions.empty())
    random.pick(realize->dimensions).fold = random.between(1, 4);
  else
    block->erase(block->begin() + long(i));
  return true;
}

} // namespace

bool mutateProgram(Function& function, Random& random) {
  if (!function.body) return mutateOneOf(slotsInFuncs(function), random);
  if (random.oneIn(5)) return mutateStructure(*function.body, random);
  std::vector<Expr*> slots;
  forEachStmt(*function.body, [&](Stmt& stmt) {
    std::ranges::copy(expressionsOf(stmt, Hints::Skip), std::back_inserter(slots));
  });
  return mutateOneOf(slots, random);
}

bool mutateHints(Function& function, Random& random) {
  if (!function.body) return false;
  std::vector<Expr*> slots = slotsInFuncs(function);
  std::vector<std::vector<int>*> orders;
  forEachStmt(*function.body, [&](Stmt& stmt) {
    std::vector<Expr*> real = expressionsOf(stmt, Hints::Skip);
    for (Expr* slot : expressionsOf(stmt, Hints::Include))
      if (std::ranges::count(real, slot) == 0) slots.push_back(slot);
    if (auto* allocate = stmt.as<Allocate>(); allocate != nullptr && allocate->order.size() > 1)
      orders.push_back(&allocate->order);
  });
  if (orders.empty()) return mutateOneOf(slots, random);
  std::ranges::reverse(*random.pick(orders));
  return true;
}

} // namespace plumb::test
