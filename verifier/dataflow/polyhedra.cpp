#include "verifier/dataflow/polyhedra.h"

#include "verifier/dataflow/isl.h"
#include "verifier/smt/guess.h"

#include <isl/local_space.h>
#include <isl/space.h>

#include <algorithm>

namespace plumb::internal::dataflow {
namespace {

/// Whether isl has the term's operator, whatever the operands are.
bool hasAffineOperator(Term term) {
  switch (term->kind) {
  case TermKind::Apply:
  case TermKind::Mul:
  case TermKind::Primitive: return false;
  case TermKind::Div:
  case TermKind::Mod: return term[1].is(TermKind::Const);
  case TermKind::Same: return term[0]->type.isBool();
  default: return !term->type.isFloat();
  }
}

std::string nameOf(Term parameter) { return concat('p', parameter->id); }

} // namespace

/// Each function returns an object that the caller owns.
class Polyhedra::Translator {
public:
  explicit Translator(Polyhedra& owner)
      : owner(owner), isl(owner.context.get()),
        anywhere(checked(isl_set_universe(isl_space_set_alloc(isl, 0, 0)))) {}

  isl_set* universe(size_t rank) {
    return isl_set_add_dims(isl_set_copy(anywhere.get()), isl_dim_set, rank);
  }

  isl_set* where(Term condition, size_t rank) {
    std::pair key(condition->id, rank);
    if (!sets.contains(key)) {
      IslSet set(checked(build(condition, rank)));
      sets[key] = std::move(set);
    }
    return isl_set_copy(sets.at(key).get());
  }

  isl_pw_aff* valueOf(Term term, size_t rank) {
    std::pair key(term->id, rank);
    if (!functions.contains(key)) {
      IslFunction function(checked(compute(term, rank)));
      functions[key] = std::move(function);
    }
    return isl_pw_aff_copy(functions.at(key).get());
  }

  /// Declares the term's parameters first, so that its parts need not be aligned with each other.
  void declareParameters(Term term) {
    if (!owner.isAffine(term)) throw Unproved{"a bound, a condition or a subscript is not affine"};
    if (!declared.insert(term).second) return;
    if (hasAffineOperator(term)) {
      for (Term operand : term->operands) declareParameters(operand);
    } else if (owner.depthOf(term) == 0) {
      declare(term);
    }
  }

  /// The range of each parameter.
  isl_set* possible() {
    if (!ranges || isl_set_dim(ranges.get(), isl_dim_param) < std::ssize(owner.parameters)) {
      ranges.reset(universe(0));
      for (size_t i = 0; i < owner.parameters.size(); ++i) limit(ranges, i, owner.parameters[i]);
    }
    return isl_set_copy(ranges.get());
  }

private:
  void declare(Term parameter) {
    anywhere.reset(checked(
        isl_set_set_dim_name(isl_set_add_dims(anywhere.release(), isl_dim_param, 1), isl_dim_param,
                             owner.parameters.size(), nameOf(parameter).c_str())));
    owner.parameters.push_back(parameter);
  }

  /// A quotient of parameters is one more, since equations can name it only then. A remainder loop
  /// starts at one.
  isl_pw_aff* quotientOfParameters(Term quotient, size_t rank) {
    if (std::ranges::count(owner.parameters, quotient) == 0) {
      IslFunction dividend(valueOf(quotient[0], 0));
      declare(quotient);
      Wide divisor = quotient[1]->value;
      isl_pw_aff* rest = isl_pw_aff_add(
          dividend.release(), isl_pw_aff_from_aff(withAtom(constant(0, 0), quotient, -divisor)));
      isl_pw_aff* spare = isl_pw_aff_add_constant_val(isl_pw_aff_neg(isl_pw_aff_copy(rest)),
                                                      islValue(isl, divisor - 1));
      anywhere.reset(checked(
          isl_set_intersect(anywhere.release(), isl_set_intersect(isl_pw_aff_nonneg_set(rest),
                                                                  isl_pw_aff_nonneg_set(spare)))));
    }
    return isl_pw_aff_intersect_domain(
        isl_pw_aff_from_aff(withAtom(constant(0, rank), quotient, 1)), universe(rank));
  }

  void limit(IslSet& set, size_t place, Term parameter) {
    bool isBool = parameter->type.isBool();
    if (isBool || parameter->min > -TermNode::unbounded)
      set.reset(isl_set_lower_bound_val(set.release(), isl_dim_param, place,
                                        islValue(isl, isBool ? 0 : parameter->min)));
    if (isBool || parameter->max < TermNode::unbounded)
      set.reset(isl_set_upper_bound_val(set.release(), isl_dim_param, place,
                                        islValue(isl, isBool ? 1 : parameter->max)));
  }

  isl_aff* constant(Wide value, size_t rank) {
    isl_space* space = isl_space_add_dims(isl_set_get_space(anywhere.get()), isl_dim_set, rank);
    return isl_aff_val_on_domain(isl_local_space_from_space(space), islValue(isl, value));
  }

  /// `atom` is a counter or a parameter.
  isl_aff* withAtom(isl_aff* sum, Term atom, Wide coefficient) {
    size_t depth = owner.depthOf(atom);
    auto place = depth > 0
                     ? int(depth - 1)
                     : int(std::ranges::find(owner.parameters, atom) - owner.parameters.begin());
    return isl_aff_add_coefficient_val(sum, depth > 0 ? isl_dim_in : isl_dim_param, place,
                                       islValue(isl, coefficient));
  }

  isl_pw_aff* sumOf(Term sum, size_t rank) {
    isl_aff* plain = constant(sum->value, rank);
    for (size_t i = 0; i < sum->operands.size(); ++i)
      if (!hasAffineOperator(sum[i])) plain = withAtom(plain, sum[i], sum->coefficients[i]);
    IslFunction total(isl_pw_aff_from_aff(plain));
    for (size_t i = 0; i < sum->operands.size(); ++i)
      if (hasAffineOperator(sum[i])) {
        isl_pw_aff* part = valueOf(sum[i], rank);
        total.reset(isl_pw_aff_add(
            total.release(), isl_pw_aff_scale_val(part, islValue(isl, sum->coefficients[i]))));
      }
    return total.release();
  }

  isl_pw_aff* compute(Term term, size_t rank) {
    if (!hasAffineOperator(term)) return isl_pw_aff_from_aff(withAtom(constant(0, rank), term, 1));
    if (term.is(TermKind::Const) || term.is(TermKind::Sum)) return sumOf(term, rank);
    auto operand = [&](Term part) { return IslFunction(valueOf(part, rank)); };
    if (term.is(TermKind::Ite)) {
      auto arm = [&](Term condition, Term value) {
        IslSet taken(where(condition, rank));
        return IslFunction(isl_pw_aff_intersect_domain(operand(value).release(), taken.release()));
      };
      IslFunction then = arm(term[0], term[1]);
      IslFunction otherwise = arm(!term[0], term[2]);
      return isl_pw_aff_union_add(then.release(), otherwise.release());
    }
    if (term.is(TermKind::Wrap) || term.is(TermKind::Mod)) {
      bool isWrap = term.is(TermKind::Wrap);
      Wide period = isWrap ? Wide{1} << term->type.bits : term[1]->value;
      return valueOf(term[0] - (term[0] - (isWrap ? term->type.min() : 0)) / period * period, rank);
    }
    if (term.is(TermKind::Div) && owner.depthOf(term) == 0) return quotientOfParameters(term, rank);
    IslFunction a = operand(term[0]);
    if (term.is(TermKind::Div))
      return isl_pw_aff_floor(
          isl_pw_aff_scale_down_val(a.release(), islValue(isl, term[1]->value)));
    IslFunction b = operand(term[1]);
    return (term.is(TermKind::Min) ? isl_pw_aff_min : isl_pw_aff_max)(a.release(), b.release());
  }

  isl_set* joined(bool needsBoth, IslSet a, IslSet b) {
    return needsBoth ? isl_set_intersect(a.release(), b.release())
                     : isl_set_coalesce(isl_set_union(a.release(), b.release()));
  }

  /// Takes `x < min(a, b)` apart as `x < a && x < b`, and `x < a / 4` as `4 * x + 4 <= a`, so that
  /// a tile's iterations are one convex set.
  isl_set* notNegative(Term value, size_t rank) {
    if (value->min >= 0 && value.is(TermKind::Const)) return universe(rank);
    bool isSum = value.is(TermKind::Sum);
    for (size_t i = 0; i < (isSum ? value->operands.size() : 1); ++i) {
      Term atom = isSum ? value[i] : value;
      Wide scale = isSum ? value->coefficients[i] : 1;
      if (!hasAffineOperator(atom) || atom.is(TermKind::Const)) continue;
      Term rest = value - atom * scale;
      if (atom.is(TermKind::Min) || atom.is(TermKind::Max)) {
        IslSet first(notNegative(rest + atom[0] * scale, rank));
        return joined(atom.is(TermKind::Min) == (scale > 0), std::move(first),
                      IslSet(notNegative(rest + atom[1] * scale, rank)));
      }
      if (atom.is(TermKind::Div) && (scale == 1 || scale == -1)) {
        Wide divisor = atom[1]->value;
        return notNegative(rest * divisor + atom[0] * scale + (scale < 0 ? divisor - 1 : 0), rank);
      }
    }
    return checked(isl_pw_aff_nonneg_set(valueOf(value, rank)));
  }

  isl_set* build(Term condition, size_t rank) {
    bool holds = !condition.is(TermKind::Not);
    Term test = holds ? condition : condition[0];
    auto either = [&](Term a, Term b) { return where(holds ? a || b : !a && !b, rank); };
    if (!hasAffineOperator(test))
      return isl_pw_aff_zero_set(
          isl_pw_aff_from_aff(withAtom(constant(holds ? -1 : 0, rank), test, 1)));
    switch (test->kind) {
    case TermKind::Const:
      return test.isTrue() ? universe(rank) : isl_set_complement(universe(rank));
    case TermKind::AtMostZero: return notNegative(holds ? test[0] * -1 : test[0] - 1, rank);
    case TermKind::IsZero:
      return (holds ? isl_pw_aff_zero_set : isl_pw_aff_non_zero_set)(valueOf(test[0], rank));
    case TermKind::Same: return either(test[0] && test[1], !test[0] && !test[1]);
    case TermKind::Ite: return either(test[0] && test[1], !test[0] && test[2]);
    default: break;
    }
    IslSet all;
    for (Term operand : test->operands) {
      IslSet part(where(holds ? operand : !operand, rank));
      all.reset(all ? checked(joined(holds, std::move(all), std::move(part))) : part.release());
    }
    return all.release();
  }

  Polyhedra& owner;
  isl_ctx* isl;
  /// The point of no coordinates, with each parameter so far, and what defines the quotients.
  IslSet anywhere, ranges;
  TermSet declared;
  /// By a term's number, and the rank.
  std::map<std::pair<uint32_t, size_t>, IslSet> sets;
  std::map<std::pair<uint32_t, size_t>, IslFunction> functions;
};

Polyhedra::Polyhedra(Terms& terms, Relation::Context& context, std::optional<Relation> focus)
    : terms(terms), context(context), focus(std::move(focus)),
      translator(std::make_unique<Translator>(*this)) {}

Polyhedra::~Polyhedra() = default;

Term Polyhedra::counter(size_t depth, Wide least, Wide most) {
  Term& symbol = counters[{depth, least, most}];
  if (!symbol.exists()) {
    symbol = terms.call(terms.declare({concat('i', depth), i64, least, most}), {});
    facts[symbol] = {depth + 1, true};
  }
  return symbol;
}

Term Polyhedra::within(Term counter, Term begin, Term end) {
  auto atMostZero = [&](Term excess) {
    return terms.intern({.kind = TermKind::AtMostZero, .type = boolType, .operands = {excess}});
  };
  return atMostZero(begin - counter) && atMostZero(counter + 1 - end);
}

Polyhedra::Facts Polyhedra::factsOf(Term term) {
  if (auto found = facts.find(term); found != facts.end()) return found->second;
  Facts all;
  for (Term operand : term->operands) {
    Facts part = factsOf(operand);
    all = {std::max(all.depth, part.depth), all.isAffine && part.isAffine};
  }
  if (!hasAffineOperator(term)) all.isAffine = all.depth == 0;
  return facts[term] = all;
}

size_t Polyhedra::depthOf(Term term) { return factsOf(term).depth; }
bool Polyhedra::isAffine(Term term) { return factsOf(term).isAffine; }

Relation Polyhedra::where(Term condition, size_t rank) {
  translator->declareParameters(condition);
  return Relation(isl_map_from_range(translator->where(condition, rank)));
}

Relation Polyhedra::graph(std::span<const Term> values, size_t rank) {
  for (Term value : values) translator->declareParameters(value);
  std::vector<IslFunction> functions;
  for (Term value : values) functions.emplace_back(translator->valueOf(value, rank));
  if (!functions.empty() && std::ranges::all_of(functions, [](const IslFunction& function) {
        return isl_pw_aff_isa_aff(function.get()) == isl_bool_true;
      })) {
    // One map for all is much quicker to make than a product of maps.
    isl_multi_aff* all = nullptr;
    for (IslFunction& function : functions) {
      isl_multi_aff* one = isl_multi_aff_from_aff(isl_pw_aff_as_aff(function.release()));
      all = checked(all != nullptr ? isl_multi_aff_flat_range_product(all, one) : one);
    }
    return Relation(
        isl_map_intersect_domain(isl_map_from_multi_aff(all), translator->universe(rank)));
  }
  isl_map* map = isl_map_from_domain(translator->universe(rank));
  for (IslFunction& function : functions)
    map = isl_map_flat_range_product(map, isl_map_from_pw_aff(function.release()));
  return Relation(map);
}

Relation Polyhedra::any(size_t from, size_t to) {
  return Relation(
      isl_map_from_domain_and_range(translator->universe(from), translator->universe(to)));
}

Relation Polyhedra::possible() {
  Relation ranges(isl_map_from_range(translator->possible()));
  return focus ? ranges & *focus : ranges;
}

bool Polyhedra::isImpossible(std::span<const Term> conditions) {
  Term all = terms.truth(true);
  size_t rank = 0;
  for (Term condition : conditions) rank = std::max(rank, depthOf(condition));
  std::optional<Relation> points;
  size_t used = 0;
  for (size_t count = 1; count <= conditions.size(); ++count) {
    all = all && conditions[count - 1];
    if (all.isFalse()) return true;
    if (!isAffine(all)) return false;
    if (!impossible.contains(all)) {
      for (; used < count; ++used) {
        Relation more = where(conditions[used], rank);
        points = (points ? *points & more : more).when(possible());
      }
      impossible[all] = points.value().isEmpty();
    }
    if (impossible.at(all)) return true;
  }
  return false;
}

Relation::Values Polyhedra::withoutProducts(Relation::Values values) const {
  for (Term parameter : parameters)
    if (isNonlinear(parameter)) values.erase(nameOf(parameter));
  return values;
}

Term Polyhedra::formulaOf(const Relation::Values& values) const {
  Term all = terms.truth(true);
  for (Term parameter : parameters)
    if (auto found = values.find(nameOf(parameter)); found != values.end())
      all = all && same(parameter, parameter->type.isBool() ? terms.truth(found->second == 1)
                                                            : terms.number(found->second));
  return all;
}

} // namespace plumb::internal::dataflow
