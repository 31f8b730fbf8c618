#include "verifier/dataflow/definitions.h"

#include "ir/build.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::dataflow {

std::vector<uint64_t> outlineOf(const Statement& statement) {
  std::vector<uint64_t> outline{statement.kind, statement.lanes,
                                reinterpret_cast<uintptr_t>(statement.value.get()),
                                statement.concurrent.size(), statement.operands.size()};
  llvm::append_range(outline, statement.concurrent);
  auto addAccess = [&](const Access& access) {
    outline.insert(outline.end(), {access.array, access.at.size(), access.time.size()});
  };
  addAccess(statement.target);
  for (const Operand& operand : statement.operands) {
    outline.push_back(operand.index());
    if (const auto* access = std::get_if<Access>(&operand)) addAccess(*access);
    if (const auto* table = std::get_if<Table>(&operand))
      outline.insert(outline.end(), {table->array, table->extents.size()});
  }
  return outline;
}

std::vector<Term*> termsOf(Statement& statement) {
  std::vector<Term*> all{&statement.bounds};
  auto addAccess = [&](Access& access) {
    all.push_back(&access.guard);
    for (Term& term : llvm::concat<Term>(access.at, access.time)) all.push_back(&term);
  };
  addAccess(statement.target);
  for (Operand& operand : statement.operands)
    std::visit(
        Overloaded{addAccess,
                   [&](Table& table) {
                     for (Term& extent : table.extents) all.push_back(&extent);
                   },
                   [&](Symbolic& plain) { all.insert(all.end(), {&plain.value, &plain.flawed}); }},
        operand);
  return all;
}

const Version* Definitions::uninitialized(Type element, const TermBox& box) {
  Key key{element.kind, element.bits};
  for (const TermInterval& side : box) key.insert(key.end(), {side.min->id, side.max->id});
  return &blanks.try_emplace(key, Version::Uninitialized, box).first->second;
}

const Version* Definitions::given(const std::string& name, const TermBox& box) {
  return &givens.try_emplace(name, Version::Given, box).first->second;
}

const NestRun* Definitions::run(std::vector<Statement> statements,
                                std::vector<const Version*> inputs) {
  Key key;
  for (Statement& statement : statements) {
    llvm::append_range(key, outlineOf(statement));
    for (const Term* term : termsOf(statement)) key.push_back((*term)->id);
  }
  const Nest* nest = &nests.try_emplace(std::move(key), std::move(statements)).first->second;
  return &runs.try_emplace({nest, inputs}, nest, inputs, runs.size() + 1).first->second;
}

const Version* Definitions::result(const NestRun* run, size_t array) {
  return &results.try_emplace({run, array}, Version::Computed, run->inputs[array]->box, run, array)
              .first->second;
}

Expr Definitions::operandSymbol(size_t number, Type type, bool isTable) {
  Expr& symbol = symbols[{number, type.kind, type.bits, isTable}];
  if (!symbol) {
    symbol = isTable ? Expr::buffer("table", type) : Expr::variable("operand", type);
    numbers[symbol] = number;
  }
  return symbol;
}

const Operand* Definitions::operandOf(const Statement& statement, const Expr& e) const {
  auto found = numbers.find(e);
  return found == numbers.end() ? nullptr : &statement.operands[found->second];
}

Expr Definitions::uninterpreted(Type type, std::span<const Expr> operands) {
  Expr& function = symbols[{SIZE_MAX, type.kind, type.bits, true}];
  if (!function) function = Expr::buffer("function", type);
  return read(function, operands);
}

} // namespace plumb::internal::dataflow
