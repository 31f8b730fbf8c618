#include "verifier/dataflow/slices.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "verifier/dataflow/spread.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::dataflow {
namespace {

/// A statement's instances; or, with a number past the last statement, an array's elements.
struct Need {
  size_t order = 0, number = 0;
  const NestRun* run = nullptr;
  auto operator<=>(const Need&) const = default;
};

/// `original` is what `block` is a copy of.
void cutLoops(Block& block, const Block& original, const std::set<const For*>& counted,
              const LoopRanges& ranges) {
  for (auto [stmt, source] : llvm::zip(block, original)) {
    if (auto* loop = stmt.as<For>(); loop != nullptr && counted.contains(source.as<For>())) {
      auto range = ranges.find(source.as<For>());
      Type type = loop->var.type();
      if (range == ranges.end()) {
        loop->end = loop->begin;
        continue;
      }
      if (auto least = range->second.first)
        loop->begin = maximum(loop->begin, constant(type, *least));
      if (auto most = range->second.second; most && *most < type.max())
        loop->end = minimum(loop->end, constant(type, *most + 1));
    }
    for (auto [inner, copied] : llvm::zip(blocksOf(stmt), blocksOf(source)))
      cutLoops(*inner, *copied, counted, ranges);
  }
}

Block cutBody(const Function& function, const Program& program, const LoopRanges& ranges) {
  // A loop of one trip has no counter in the definitions, and is left as it is.
  std::set<const For*> counted;
  for (const Program::Place& place : program.nests)
    for (const std::vector<const For*>& loops : place.loops)
      counted.insert(loops.begin(), loops.end());
  Block body = function.statements();
  LoopRanges ownRanges = ranges;
  for (auto& [loop, range] : ownRanges)
    if (program.rebasedLoops.contains(loop)) range = {};
  cutLoops(body, function.statements(), counted, ownRanges);
  return body;
}

/// A slice may still be millions of iterations. This leaves the interpreter one statement for each,
/// where a body is only lets and checks before one store.
void compactBodies(Block& block) {
  forEachStmt(block, [](Stmt& stmt) {
    auto* loop = stmt.as<For>();
    if (loop == nullptr || loop->body.empty() || loop->body.back().as<Store>() == nullptr ||
        !llvm::all_of(llvm::drop_end(loop->body), [](const Stmt& other) {
          return other.as<Let>() != nullptr || other.as<Assume>() != nullptr;
        }))
      return;
    ExprMap<Expr> values;
    for (const Stmt& other : loop->body)
      if (const auto* let = other.as<Let>()) values[let->var] = substitute(let->value, values);
    loop->body.erase(loop->body.begin(), loop->body.end() - 1);
    for (Expr* e : expressionsOf(loop->body[0])) *e = substitute(*e, values);
  });
}

void dropOutputs(Block& body) {
  std::erase_if(body, [](const Stmt& stmt) {
    return stmt.as<Call>() != nullptr || stmt.as<Return>() != nullptr;
  });
}

} // namespace

LoopRanges loopsNeededFor(const Program& program, const Program::Output& output,
                          std::span<const Wide> element, const Relation::Values& values,
                          Polyhedra& polyhedra, Sources& sources) {
  Spread<Need> spread;
  auto needVersion = [&](const Version& version, const Relation& elements) {
    if (const NestRun* run = version.run)
      spread.add({run->order, run->nest->statements.size() + version.array, run}, elements);
  };
  auto needSources = [&](const NestRun& run, const Relation& asked, const Sources::List& list) {
    for (const Source& source : list) {
      Relation needed = asked.then(source.relation).at(values);
      if (source.statement != nullptr)
        spread.add({run.order, size_t(source.statement - run.nest->statements.data()), &run},
                   needed);
      else if (source.array != Source::nowhere)
        needVersion(*run.inputs[source.array], needed);
    }
  };
  std::vector<Term> point;
  for (Wide x : element) point.push_back(polyhedra.terms.number(x));
  needVersion(*output.version, polyhedra.graph(point, 0));
  // Only statements can be on a cycle.
  auto limit = [&](const Need& need) {
    return sources.instancesOf(need.run->nest->statements.at(need.number)).at(values);
  };
  spread.run(limit, [&](const Need& need, const Relation& asked) {
    const Nest& nest = *need.run->nest;
    if (need.number >= nest.statements.size())
      return needSources(*need.run, asked,
                         sources.lastStores(nest, need.number - nest.statements.size()));
    const Statement& statement = nest.statements[need.number];
    for (const Operand& operand : statement.operands)
      if (const auto* load = std::get_if<Access>(&operand))
        needSources(*need.run, asked, sources.lastStores(nest, statement, *load));
  });

  LoopRanges ranges;
  for (const Program::Place& place : program.nests)
    for (auto [number, loops] : llvm::enumerate(place.loops)) {
      auto needed = spread.reached.find({place.run->order, number, place.run});
      for (size_t d = 0; needed != spread.reached.end() && d < loops.size(); ++d) {
        auto [least, most] = needed->second.bounds(d);
        auto& range = ranges.try_emplace(loops[d], least, most).first->second;
        range = {least && range.first ? std::min(least, range.first) : std::nullopt,
                 most && range.second ? std::max(most, range.second) : std::nullopt};
      }
    }
  return ranges;
}

Function sliceOf(const Function& function, const Program& program, const LoopRanges& ranges) {
  Block body = cutBody(function, program, ranges);
  dropOutputs(body);
  return function.withBody(std::move(body));
}

Function sliceOf(const Function& function, const Program& program, const LoopRanges& ranges,
                 const Program::Output& output, std::span<const Wide> element) {
  Block body = cutBody(function, program, ranges);
  int line = output.stmt != nullptr ? output.stmt->line : body.empty() ? 0 : body.back().line;
  auto end =
      std::ranges::find(function.statements(), output.stmt, [](const Stmt& s) { return &s; });
  body.erase(body.begin() + (end - function.statements().begin()), body.end());
  dropOutputs(body);
  compactBodies(body);
  std::vector<int64_t> at(element.rbegin(), element.rend());
  std::string label =
      at.empty() ? output.label : showElement(function.spelling(), output.label, at);
  body.emplace_back(Return{{output.element(element)}, {label}}).line = line;
  return function.withBody(std::move(body));
}

} // namespace plumb::internal::dataflow
