#include "verifier/bounded/shapes.h"

#include "ir/limits.h"
#include "ir/semantics.h"
#include "ir/walk.h"
#include "verifier/smt/guess.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace plumb::internal {
namespace {

constexpr Wide mostElements = 1 << 22;

/// The names on which a loop's bounds, a size, an address or a requirement depends.
ExprSet steeringSymbolsOf(const Function& function) {
  ExprSet symbols;
  auto add = [&](const Expr& e) {
    for (const Expr& symbol : symbolsIn(e)) symbols.insert(symbol);
  };
  auto addAddresses = [&](const Expr& e) {
    for (const Expr& access : accessesIn(e)) std::ranges::for_each(access.indices(), add);
  };
  for (const Func& func : function.funcs)
    for (const Stage& stage : func.stages) {
      std::ranges::for_each(stage.indices, add);
      std::ranges::for_each(expressionsOf(stage), addAddresses);
      for (const ReductionVar& r : stage.domain)
        std::ranges::for_each(std::array{r.min, r.extent}, add);
    }
  // What each name, or each allocation, gets its values from.
  std::vector<std::pair<Expr, Expr>> sources;
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    if (const auto* let = stmt.as<Let>()) sources.emplace_back(let->var, let->value);
    if (const auto* store = stmt.as<Store>();
        store != nullptr && function.funcs.empty() &&
        function.parameter(store->target.accessed()) == nullptr)
      sources.emplace_back(store->target.accessed(), store->value);
    if (const auto* loop = stmt.as<While>())
      forEachStmt(loop->body, [&](const Stmt& inner) {
        if (inner.as<If>() != nullptr) add(inner.as<If>()->condition);
      });
    bool steers = stmt.as<For>() != nullptr || stmt.as<Realize>() != nullptr ||
                  stmt.as<Allocate>() != nullptr || stmt.as<View>() != nullptr ||
                  stmt.as<Require>() != nullptr;
    // These cannot run under a symbolic condition.
    if (stmt.as<If>() != nullptr)
      for (const Block* arm : blocksOf(stmt))
        steers |= contains<Call>(*arm) || contains<Kernel>(*arm) || contains<Transfer>(*arm) ||
                  contains<Barrier>(*arm);
    for (const Expr& e : expressionsOf(stmt)) steers ? add(e) : addAddresses(e);
  });
  for (size_t known = 0; std::exchange(known, symbols.size()) != symbols.size();)
    for (const auto& [name, value] : std::views::reverse(sources))
      if (symbols.contains(name)) add(value);
  return symbols;
}

Wide distance(Wide a, Wide b) { return a < b ? b - a : a - b; }

} // namespace

Shapes::Shapes(Prover& prover, const Function& before, const Function& after)
    : prover(prover), parameters(before.parameters), spelling(before.spelling()) {
  ExprSet steersBefore = steeringSymbolsOf(before);
  ExprSet steersAfter = steeringSymbolsOf(after);
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = parameters[i];
    const SymbolicArgument& argument = prover.arguments[i];
    if (!parameter.isBuffer() && parameter.symbol.type().isInteger() &&
        (steersBefore.contains(parameter.symbol) ||
         steersAfter.contains(after.parameters[i].symbol)))
      all.push_back({Knob::Scalar, i, 0, argument.value});
    for (size_t d = 0; d < argument.dimensions.size(); ++d) {
      all.push_back({parameter.isWritten() ? Knob::OutputExtent : Knob::InputExtent, i, d,
                     argument.dimensions[d].extent});
      all.push_back({parameter.isWritten() ? Knob::OutputMin : Knob::InputMin, i, d,
                     argument.dimensions[d].min});
    }
  }
  std::erase_if(all, [](const Knob& knob) { return knob.symbol.is(TermKind::Const); });
  std::ranges::sort(all, {}, [](const Knob& knob) {
    return std::tuple(knob.kind, knob.parameter, knob.dimension);
  });

  fixed = true;
  for (const Function* side : {&before, &after}) {
    ExprSet used;
    for (const Stmt& stmt : side->statements()) used.merge(symbolsUsed(stmt));
    fixed &= !side->isAlgorithm() && !side->separateMemories &&
             (all.empty() || !contains<Call>(side->statements()));
    for (const Knob& knob : all) {
      const Parameter& parameter = side->parameters[knob.parameter];
      // Any but the outermost extent is part of the layout.
      fixed &= knob.isExtent() && parameter.isDense() &&
               knob.dimension + 1 == parameter.dimensions.size() &&
               !used.contains(parameter.dimensions.back().extent);
    }
  }
}

bool Shapes::isKnob(size_t parameter) const {
  return std::ranges::any_of(all, [&](const Knob& knob) {
    return knob.kind == Knob::Scalar && knob.parameter == parameter;
  });
}

Shape Shapes::smallest() const {
  Shape shape;
  for (const Knob& knob : all) shape.values.push_back(knob.isExtent() ? 1 : 0);
  return shape;
}

bool Shapes::satisfies(Term condition, const Shape& shape) {
  TermMap<Term> values;
  for (size_t k = 0; k < all.size(); ++k)
    values[all[k].symbol] = prover.terms.number(shape.values[k]);
  Term there = substitute(condition, values);
  // Float arithmetic on the sizes is not folded, but has one value.
  if (!there.is(TermKind::Const) && std::ranges::none_of(partsOf(std::array{there}), [](Term part) {
        return part.is(TermKind::Apply);
      }))
    return guessModel(std::array{there}, {}).has_value();
  return there.isTrue();
}

std::optional<Shape> Shapes::closest(Term condition, const Shape& wish) {
  if (satisfies(condition, wish)) return wish;
  Terms& terms = prover.terms;
  auto within = [&](Term symbol, Wide centre, Wide radius) {
    return atMost(terms.number(centre - radius), symbol) &&
           atMost(symbol, terms.number(centre + radius));
  };
  std::vector<Term> symbols;
  for (const Knob& knob : all) {
    symbols.push_back(knob.symbol);
    condition = condition && within(knob.symbol, 0,
                                    knob.kind == Knob::Scalar ? u64.max()
                                    : knob.isExtent()         ? mostElements
                                                              : limits::coordinate);
  }

  std::vector<Term> facts{condition};
  Shape best = wish;
  bool gaveUp = false;
  auto improve = [&](Term goal) {
    Solver::Answer answer =
        prover.solver.check(facts, goal, std::min(Solver::Linear, prover.mostEffort), symbols);
    for (size_t k = 0; k < answer.values.size(); ++k)
      best.values[k] = toInteger(symbols[k]->type, answer.values[k]);
    gaveUp |= answer.result == Solver::Undecided;
    return answer.result == Solver::Satisfiable;
  };
  if (!improve(terms.truth(true))) return std::nullopt;
  for (size_t k = 0; k < all.size(); ++k) {
    // Nothing is nearer than `low`. Widen from there by doubling, and then halve what is left.
    for (Wide low = 0; !gaveUp && low < distance(best.values[k], wish.values[k]);) {
      Wide radius = std::min(2 * low, (low + distance(best.values[k], wish.values[k])) / 2);
      if (!improve(within(symbols[k], wish.values[k], radius))) low = radius + 1;
    }
    facts.push_back(isZero(symbols[k] - best.values[k]));
  }
  return best;
}

std::vector<Argument> Shapes::argumentsOf(const Shape& shape) const {
  std::vector<Argument> arguments(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i)
    for (const Parameter::Dimension& d : parameters[i].dimensions)
      arguments[i].dimensions.push_back({d.min.asInt().value_or(0), d.extent.asInt().value_or(0)});
  for (size_t k = 0; k < all.size(); ++k) {
    Argument& argument = arguments[all[k].parameter];
    if (all[k].kind == Knob::Scalar)
      argument.elements = {{fromInteger(all[k].symbol->type, shape.values[k])}};
    else if (all[k].isExtent())
      argument.dimensions[all[k].dimension].extent = int64_t(shape.values[k]);
    else
      argument.dimensions[all[k].dimension].min = int64_t(shape.values[k]);
  }
  return arguments;
}

std::optional<Inputs> Shapes::layOut(const Shape& shape) const {
  Inputs inputs{.arguments = argumentsOf(shape), .afterCalls = shape.residence};
  for (size_t i = 0; i < parameters.size(); ++i) {
    Argument& argument = inputs.arguments[i];
    if (parameters[i].isBuffer()) argument.residence = shape.residence;
    Wide stride = 1;
    for (Argument::Dimension& d : argument.dimensions) {
      d.stride = int64_t(stride);
      stride *= d.extent + (parameters[i].isDense() ? 0 : shape.padding);
      if (stride > mostElements) return std::nullopt;
    }
    if (parameters[i].role != Parameter::Output) argument.elements.resize(argument.elementCount());
  }
  if (!shape.overlap) return inputs;
  auto [host, guest, offset] = *shape.overlap;
  if (offset > inputs.arguments[host].elementCount()) return std::nullopt;
  for (size_t i = 0; i < parameters.size(); ++i)
    if (i == guest ? i != host : guest == host && mayOverlap(host, i))
      inputs.arguments[i].overlap = {host, offset};
  return inputs;
}

bool Shapes::mayOverlap(size_t a, size_t b) const {
  auto isPlain = [](const Parameter& p) {
    return p.role == Parameter::InOut && (p.isDense() || p.dimensions.empty());
  };
  return a != b && isPlain(parameters[a]) && isPlain(parameters[b]) &&
         parameters[a].symbol.type() == parameters[b].symbol.type();
}

std::vector<Shape> Shapes::overlapping(Shape shape) const {
  std::vector<Argument> arguments = argumentsOf(shape);
  std::vector<Shape> found;
  auto add = [&](Shape::Overlap overlap) {
    shape.overlap = overlap;
    found.push_back(shape);
  };
  for (size_t host = 0; host < parameters.size(); ++host) {
    int64_t count = arguments[host].elementCount();
    int64_t row = arguments[host].dimensions.empty() ? 1 : arguments[host].dimensions[0].extent;
    int later = 0;
    for (size_t guest = 0; guest < parameters.size(); ++guest) {
      if (!mayOverlap(host, guest) || arguments[guest].elementCount() == 0) continue;
      later += guest > host ? 1 : 0;
      for (int64_t offset : std::set<int64_t>{0, 1, 2, row, count - 1})
        if (offset >= (guest > host ? 0 : 1) && offset < count) add({host, guest, offset});
    }
    if (later > 1) add({host, host, 0});
  }
  return found;
}

std::string Shapes::describe(const Shape& shape) const {
  std::vector<Argument> arguments = argumentsOf(shape);
  std::vector<std::string> parts;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Expr& symbol = parameters[i].symbol;
    std::vector<Argument::Dimension>& dimensions = arguments[i].dimensions;
    if (spelling == Spelling::Mlir) std::ranges::reverse(dimensions);
    if (isKnob(i))
      parts.push_back(concat(symbol.name(), " = ",
                             showValue(spelling, symbol.type(), arguments[i].elements[0].bits)));
    if (dimensions.empty()) continue;
    parts.push_back(
        concat(symbol.name(), ' ', join(dimensions, "x", [](const auto& d) { return d.extent; })));
    if (std::ranges::any_of(dimensions, [](const auto& d) { return d.min != 0; }))
      parts.back() +=
          concat(" at (", join(dimensions, ", ", [](const auto& d) { return d.min; }), ')');
  }
  if (shape.padding != 0) parts.push_back(concat("rows padded by ", shape.padding));
  if (shape.residence != Residence{}) parts.push_back("each " + shape.residence.describe());
  if (const auto& overlap = shape.overlap)
    parts.push_back(
        concat(overlap->guest == overlap->host ? "each" : parameters[overlap->guest].symbol.name(),
               " starting ", overlap->offset, " into ", parameters[overlap->host].symbol.name()));
  return join(parts, ", ");
}

} // namespace plumb::internal
