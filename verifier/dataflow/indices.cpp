#include "verifier/dataflow/indices.h"

#include "ir/limits.h"
#include "verifier/dataflow/subscripts.h"
#include "verifier/smt/guess.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace plumb::internal::dataflow {
namespace {

constexpr const char* notAffine = "a bound, a condition or a subscript is not affine";

std::vector<Term> conjunctsOf(Term condition) {
  return condition.is(TermKind::And) ? condition->operands : std::vector{condition};
}

bool hasProducts(Term term) {
  return std::ranges::any_of(partsOf(std::array{term}),
                             [](Term part) { return part.is(TermKind::Mul); });
}

} // namespace

bool isShort(Term condition) {
  constexpr size_t mostParts = 400, mostWithProducts = 48;
  size_t parts = partsOf(std::array{condition}).size();
  return parts <= mostWithProducts || (parts <= mostParts && !hasProducts(condition));
}

Indices::Indices(Workspace& workspace, const Function& function, Side side, Wrapping wrapping,
                 Program& program)
    : SymbolicEvaluator(workspace.prover, function), polyhedra(workspace.polyhedra), side(side),
      wrapping(wrapping), program(program) {
  here.bounds = here.guard = here.premises = terms.truth(true);
  for (auto [parameter, argument] : llvm::zip(function.parameters, prover.arguments)) {
    Type type = parameter.symbol.type();
    if (parameter.isBuffer() || type.kind != Type::UInt || type.bits < i32.bits) continue;
    Term& symbol = workspace.signedArguments[argument.value];
    if (!symbol.exists()) symbol = terms.fresh(parameter.symbol.name(), type.withKind(Type::Int));
    bind(parameter.symbol, wrap(symbol, type));
  }
}

bool Indices::holds(Term condition) {
  constexpr size_t mostKnownTried = 4;
  if (condition.is(TermKind::And))
    return std::ranges::all_of(condition->operands, [&](Term part) { return holds(part); });
  if (condition.isTrue() || llvm::is_contained(here.known, condition)) return true;
  if (!isShort(condition)) return false;
  std::vector<Term> fails{here.bounds && here.guard && !condition};
  for (Term known : llvm::reverse(llvm::ArrayRef(here.known).take_back(mostKnownTried)))
    if (polyhedra.isAffine(known) && !hasProducts(known)) fails.push_back(known);
  return polyhedra.isImpossible(fails);
}

void Indices::note(Term condition, bool isPremise) {
  for (Term part : conjunctsOf(condition)) {
    if (holds(part)) continue;
    (isPremise ? program.brokenPremises : program.faults)
        .push_back({here.bounds && here.guard && !part, here.loops, here.premises});
    if (isPremise) here.premises = here.premises && part;
    program.hasNoOtherFaults &= polyhedra.isAffine(part);
    here.known.push_back(part);
  }
}

void Indices::premise(Term condition) { note(condition, true); }

void Indices::require(Term condition) {
  // An earlier part may be what keeps a later one from wrapping.
  for (Term part : conjunctsOf(condition))
    note(withoutWraps(part, true), side == Side::Before && here.isUncertain);
}

bool Indices::hasWrap(Term term) {
  if (auto found = wraps.find(term); found != wraps.end()) return found->second;
  bool result = term.is(TermKind::Wrap) || term.is(TermKind::Ite) ||
                std::ranges::any_of(term->operands, [&](Term part) { return hasWrap(part); });
  return wraps[term] = result;
}

Term Indices::unwrapped(Term exact, Type type, bool mayAssume) {
  if (!polyhedra.isAffine(exact)) return wrap(exact, type);
  if (holds(fitsIn(type, exact))) return exact;
  Wide period = Wide{1} << type.bits;
  if (mayAssume && wrapping == Wrapping::Ignored && type.bits >= i32.bits) {
    premise(fitsIn(type.withKind(Type::Int), exact));
    return type.isSigned() ? exact : ite(less(exact, terms.number(0)), exact + period, exact);
  }
  // For isl, a few cases are quicker than a remainder modulo 2^64.
  if (type.bits < i32.bits || exact->min < type.min() - period || exact->max > type.max() + period)
    return wrap(exact, type);
  return ite(less(exact, terms.number(type.min())), exact + period,
             ite(atMost(exact, terms.number(type.max())), exact, exact - period));
}

Term Indices::withoutWraps(Term term, bool mayAssume, TermMap<Term>& done) {
  if (!hasWrap(term) || term.is(TermKind::Primitive)) return term;
  if (auto found = done.find(term); found != done.end()) return found->second;
  auto inner = [&](Term part) { return withoutWraps(part, mayAssume, done); };
  Term result;
  if (term.is(TermKind::Wrap)) {
    result = unwrapped(inner(term[0]), term->type, mayAssume);
  } else if (term.is(TermKind::Ite) && decided(inner(term[0])).is(TermKind::Const)) {
    result = inner(term[holds(inner(term[0])) ? 1 : 2]);
  } else {
    TermMap<Term> operands;
    for (Term operand : term->operands) operands[operand] = inner(operand);
    result = substitute(term, operands);
  }
  return done[term] = result;
}

Term Indices::withoutWraps(Term term, bool mayAssume) {
  TermMap<Term> done;
  return withoutWraps(term, mayAssume, done);
}

Term Indices::steering(const Expr& e) {
  if (e.readsMemory()) throw Unproved{"a bound, a mask or the place of a store depends on data"};
  Symbolic value = evaluate(e);
  require(!value.flawed);
  return withoutWraps(value.value, true);
}

std::optional<Term> Indices::valueIfSound(const Expr& e) {
  if (e.readsMemory()) return std::nullopt;
  auto [value, flawed] = evaluate(e);
  if (!polyhedra.isAffine(value) || !holds(withoutWraps(!flawed, true))) return std::nullopt;
  return withoutWraps(value, true);
}

Term Indices::decided(Term test) {
  return holds(test) ? terms.truth(true) : holds(!test) ? terms.truth(false) : test;
}

Term Indices::condition(const Expr& e) {
  Term test = steering(e);
  if (!polyhedra.isAffine(test)) throw Unproved{notAffine};
  return decided(test);
}

std::optional<Symbolic> Indices::operand(const Expr& e) {
  auto [value, flawed] = evaluate(e);
  if (!polyhedra.isAffine(value) || !polyhedra.isAffine(flawed)) return std::nullopt;
  if (e.type().isFloat()) return Symbolic{value, flawed};
  if (value.is(TermKind::Wrap) && value->type.bits >= e.type().bits) value = value[0];
  flawed = withoutWraps(flawed, false);
  value = withoutWraps(value, e.type().isBool() && polyhedra.depthOf(value) > 0);
  return Symbolic{e.type().isBool() ? decided(value) : value, decided(flawed)};
}

/// Whether a product of two unknowns overflows is beyond isl; but an index that is in bounds did
/// not.
Indices::FlatIndex Indices::flatIndex(const Expr& index) {
  if (index.readsMemory() || polyhedra.isAffine(evaluate(index).value))
    return {steering(index), true, terms.truth(false)};
  auto [value, flawed] = evaluate(index);
  Term wrapped = wrap(value, i64);
  Term plain = wrapped.is(TermKind::Wrap) ? wrapped[0] : wrapped;
  return {withoutWraps(plain, true), plain == value && flawed.isFalse(), flawed};
}

bool Indices::isAtMost(Term factor, Term extent) {
  return holds(atMost(factor, extent) && atMost(extent * -1, factor));
}

/// Of an array that has elements: whether each factor is within an extent of its own.
bool Indices::isAtMostSize(Term product, std::span<const Term> extents) {
  std::vector<Term> unused(extents.begin(), extents.end());
  std::vector<Term> factors{product};
  for (size_t i = 0; i < factors.size();) {
    if (!factors[i].is(TermKind::Mul)) {
      ++i;
      continue;
    }
    factors.push_back(factors[i][1]);
    factors[i] = factors[i][0];
  }
  // A factor that is an extent takes that one.
  std::erase_if(factors, [&](Term factor) {
    auto own = llvm::find(unused, factor);
    return own != unused.end() && (unused.erase(own), true);
  });
  return std::ranges::all_of(factors, [&](Term factor) {
    auto fits = std::ranges::find_if(unused, [&](Term extent) { return isAtMost(factor, extent); });
    return fits != unused.end() && (unused.erase(fits), true);
  });
}

bool Indices::isNotNegative(Term product) {
  if (product.is(TermKind::Mul)) return isNotNegative(product[0]) && isNotNegative(product[1]);
  return holds(atMost(terms.number(0), product));
}

/// Call it once the index is known to be in bounds. A product that `isSmall` is at most twice the
/// largest buffer. BEFORE's poison is only left unused.
void Indices::requireSound(const FlatIndex& index, const std::function<bool(Term)>& isSmall) {
  constexpr Wide most = 2 * limits::bufferBytes;
  if (side == Side::Before || index.flawed.isFalse()) return;
  Term sound = withoutWraps(!index.flawed, true);
  TermMap<Term> small;
  for (Term part : partsOf(std::array{sound}))
    if (part.is(TermKind::Mul) && isSmall(part))
      small[part] =
          terms.call(terms.declare({"product", i64, isNotNegative(part) ? 0 : -most, most}), {});
  require(substitute(sound, small));
}

std::vector<Term> Indices::coordinates(const Expr& index, std::span<const Term> extents) {
  constexpr int rowsThatCannotWrap = 4096;
  FlatIndex flat = flatIndex(index);
  Term rest = flat.value;
  std::vector<Term> at(extents.size());
  for (size_t d = extents.size(); d-- > 1;) {
    // One that a branch chose may be plain here.
    Term extent = withoutWraps(extents[d], false);
    auto [rows, column] = splitAtStride(rest, extent);
    std::vector<Wide> carries{0, -1, 1};
    if (extent.constant() > 0)
      if (Term carry = column / extent; carry.is(TermKind::Const)) carries = {carry->value};
    auto carry = std::ranges::find_if(
        carries, [&](Wide k) { return holds(isWithin(column - extent * k, extent)); });
    if (carry != carries.end()) {
      at[d] = column - extent * *carry;
      rest = rows + *carry;
    } else if (extent.constant() > 0) {
      at[d] = column - column / extent * extent;
      rest = rows + column / extent;
    } else {
      premise(isWithin(at[d] = column, extent));
      rest = rows;
    }
  }
  if (!extents.empty()) at[0] = rest;
  if (!polyhedra.isAffine(rest) ||
      !std::ranges::all_of(at, [&](Term x) { return polyhedra.isAffine(x); }))
    throw Unproved{notAffine};
  Term count = extents.empty() ? terms.number(1) : withoutWraps(extents[0], false);
  if (flat.isExact || side == Side::After) {
    require(isWithin(rest, count));
  } else {
    require(!isWithin(rest - count, terms.number(rowsThatCannotWrap)));
    require(!isWithin(rest + rowsThatCannotWrap, terms.number(rowsThatCannotWrap)));
    premise(isWithin(rest, count));
  }
  requireSound(flat, [&](Term product) { return isAtMostSize(product, extents); });
  return at;
}

std::vector<Term> Indices::coordinates(const Expr& index, std::span<const Term> extents,
                                       Term offset, std::span<const Term> strides) {
  FlatIndex flat = flatIndex(index);
  Term rest = flat.value - offset;
  std::vector<size_t> order(strides.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](size_t d) {
    return std::pair(strides[d].constant().value_or(TermNode::unbounded), d);
  });
  std::vector<Term> at(strides.size());
  for (size_t d : order) {
    std::tie(at[d], rest) = splitAtStride(rest, strides[d]);
    if (!polyhedra.isAffine(at[d])) throw Unproved{notAffine};
    premise(isWithin(at[d], extents[d]));
  }
  premise(isZero(rest));
  // A window's strides are not negative, but that was said too long ago for `holds` to look at.
  if (side == Side::After && !flat.flawed.isFalse())
    for (Term stride : strides) premise(atMost(terms.number(0), stride));
  requireSound(flat, [&](Term product) {
    return std::ranges::any_of(order, [&](size_t d) {
      return llvm::is_contained(product->operands, strides[d]) &&
             isAtMost(product[product[0] == strides[d] ? 1 : 0], extents[d]);
    });
  });
  return at;
}

void Indices::enterLoop(const For& loop, Term begin, Term end, Term start, Wide step) {
  if (!polyhedra.isAffine(begin) || !polyhedra.isAffine(end)) throw Unproved{notAffine};
  if (Term tooMany = !hasFewTrips(begin, end); side == Side::Before && !here.isUncertain &&
                                               function.rules.overflow != Overflow::AssumedAbsent &&
                                               !tooMany.isFalse()) {
    // It is assumed even where the loops around this one are empty, or no interchange could be
    // proved.
    Term always = here.guard && tooMany;
    bool isInvariant = polyhedra.depthOf(always && here.premises) == 0;
    if (!holds(!tooMany))
      program.faults.push_back(
          {isInvariant ? always : here.bounds && always, here.loops, here.premises});
  }
  begin = start + begin * step;
  end = start + (end - 1) * step + 1;
  Term counter = polyhedra.counter(here.loops.size(), begin->min,
                                   end->max >= TermNode::unbounded ? end->max : end->max - 1);
  here.loops.push_back(&loop);
  here.counters.push_back(counter);
  here.bounds =
      here.bounds && polyhedra.within(counter, begin, end) && isZero((counter - start) % step);
}

} // namespace plumb::internal::dataflow
