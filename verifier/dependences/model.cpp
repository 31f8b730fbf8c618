#include "verifier/dependences/model.h"

#include "ir/build.h"
#include "ir/walk.h"
#include "verifier/smt/guess.h"

#include <algorithm>

#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal {
namespace {

class ModelBuilder final : public SymbolicEvaluator {
public:
  ModelBuilder(Prover& prover, const Function& function, char side, Notation& notation,
               SlotSymbols& slotSymbols, Wrapping wrapping)
      : SymbolicEvaluator(prover, function), side(side), notation(notation),
        slotSymbols(slotSymbols), wrapping(wrapping), runs(terms.truth(true)), isFaithful(runs),
        isChosen(runs) {}

  AffineModel build() {
    walkBlock(function.statements());
    return std::move(model);
  }

private:
  struct Local {
    std::string array;
    /// A loop's iterations each have an allocation of their own.
    std::vector<Term> iteration;
    std::vector<Expr> extents;
  };

  /// Where a row's length is not constant, only `(y * width + x)` and the like are affine in their
  /// parts.
  void placeInLocal(const Local& local, Expr index, AffineModel::Access& access) {
    std::span extents = local.extents;
    auto lengthOf = [&](const Expr& extent) { return maximum(steering(extent), terms.number(0)); };
    bool isNested =
        extents.size() > 1 &&
        !std::ranges::all_of(extents.subspan(1), [](const Expr& e) { return e.is(Op::Const); });
    Term fits = terms.truth(true);
    for (; isNested && extents.size() > 1; extents = extents.first(extents.size() - 1)) {
      if (!index.is(Op::Add) || !index[0].is(Op::Mul) || index[0][1] != extents.back())
        throw Unproved{"a subscript is not affine"};
      Term x = access.at.emplace_back(steering(index[1]));
      fits = fits && unfoldedAtMost(terms.number(0), x) && less(x, steering(extents.back()));
      index = Expr(index[0][0]);
    }
    Term size = terms.number(1);
    for (const Expr& extent : extents) size = size * lengthOf(extent);
    if (!fits.isTrue()) model.premises.push_back({loops.size(), runs && !fits});
    undefinedIf(fits && !TermInterval{terms.number(0), size - 1}.contains(
                            access.at.emplace_back(steering(index))));
  }

  [[nodiscard]] bool hasData(const Expr& e) const {
    return std::ranges::any_of(symbolsIn(e),
                               [&](const Expr& symbol) { return loadNumbers.contains(symbol); });
  }

  void undefinedIf(Term condition) {
    // BEFORE is only surely undefined where the premises that led here hold.
    Term broken = side == 'B' ? runs && isFaithful && condition : runs && condition;
    if (!broken.isFalse()) model.obligations.push_back({loops.size(), broken});
  }

  Symbolic overflowing(Symbolic exact, Type type, Overflow overflow) override {
    if (overflow == Overflow::Poison && isSteering)
      return {exact.value, exact.flawed || !fitsIn(type, exact.value)};
    return SymbolicEvaluator::overflowing(exact, type, Overflow::Wraps);
  }

  /// `term` with no wraps of wide sums. Each one that is left out is a premise.
  Term unwrapped(Term term, TermMap<Term>& done) {
    constexpr int wide = 32;
    if (wrapping == Wrapping::Exact) return term;
    for (Term part : partsOf(std::array{term})) {
      if (!part.is(TermKind::Wrap) || part->type.bits < wide) continue;
      Term sum = overSignedAtoms(part);
      if (sum == part || (!part[0].is(TermKind::Sum) && !notation.varies(part) && part->min < 0))
        continue;
      // A symbol that is read as signed is a wrap too, and stays.
      Term fits = fitsIn(part->type, done[part] = substitute(sum, done));
      if (fits.isTrue()) continue;
      model.premises.push_back({loops.size(), runs && !fits});
      isFaithful = isFaithful && fits;
    }
    return substitute(term, done);
  }

  Term steering(const Expr& expanded) {
    if (hasData(expanded)) throw Unproved{"a bound, a condition or a subscript depends on data"};
    llvm::SaveAndRestore steers(isSteering, true);
    forgetShared();
    Symbolic value = evaluate(expanded);
    forgetShared();
    TermMap<Term> done;
    undefinedIf(unwrapped(value.flawed, done));
    return unwrapped(value.value, done);
  }

  AffineModel::Access here(const char* kind) {
    // The place before each is left free, for a shared store's own load.
    AffineModel::Access access{
        concat(side, kind, position += 2), "", true, false, {}, loops, runs, order};
    access.order.push_back(position);
    return access;
  }

  /// The operands of `e` have been expanded.
  AffineModel::Access place(const Expr& e, const char* kind) {
    const Expr& buffer = e.accessed();
    if (!e.mask().isInt(1) || e.type() != buffer.type() ||
        (e.is(Op::Load) && e.alignment() > e.type().bytes()))
      throw Unproved{"an access is masked, a vector, or of another type"};
    AffineModel::Access access = here(kind);
    TermBox bounds;
    const Parameter* parameter = function.parameter(buffer);
    if (parameter != nullptr &&
        (e.is(Op::Read) || (parameter->isDense() && parameter->dimensions.size() == 1))) {
      access.array = concat("Argument", parameter - function.parameters.data());
      access.isShared = prover.overlap.involves(parameter - function.parameters.data());
      bounds = boxOf(prover.arguments[parameter - function.parameters.data()]);
    } else if (locals.contains(buffer)) {
      access.array = locals.at(buffer).array;
      access.isArgument = false;
      access.at = locals.at(buffer).iteration;
      placeInLocal(locals.at(buffer), e.indices()[0], access);
    } else {
      throw Unproved{
          concat("'", buffer.name(), "' is accessed through a view, or after it is freed")};
    }
    for (size_t d = 0; d < bounds.size(); ++d)
      undefinedIf(!bounds[d].contains(access.at.emplace_back(steering(e.indices()[d]))));
    return access;
  }

  /// `e` with its lets written out, and a new variable for each load that it makes.
  Expr expand(const Expr& e) {
    return rewrite(e, [&](const Expr& part) {
      if (part.type().isVector() || part.is(Op::Address))
        throw Unproved{"it has vectors or addresses"};
      if (!part.isAccess()) return values.contains(part) ? values.at(part) : part;
      Expr loaded = Expr::variable("loaded", part.type());
      loadNumbers[loaded] = model.loads.size();
      model.loads.push_back(place(part, "load"));
      return loaded;
    });
  }

  std::optional<Term> asAffineLeaf(const Expr& e) {
    if (!e.type().isInteger() || hasData(e)) return std::nullopt;
    Symbolic value = evaluate(e);
    if (!value.flawed.isFalse() || !notation.varies(value.value)) return std::nullopt;
    try {
      notation.write(value.value, 'i');
      return value.value;
    } catch (const Unproved&) {
      return std::nullopt;
    }
  }

  void addWrite(AffineModel::Access access, const Expr& value) {
    AffineModel::Write write{std::move(access)};
    ExprMap<Expr> done;
    std::function<Expr(const Expr&)> abstract = [&](const Expr& e) {
      if (done.contains(e)) return done.at(e);
      std::optional<Term> leaf = asAffineLeaf(e);
      if (!leaf && !loadNumbers.contains(e)) return done[e] = mapOperands(e, abstract);
      auto [symbol, isNew] =
          slotSymbols.try_emplace({e.type().kind, e.type().bits, write.slots.size()});
      if (isNew)
        symbol->second = {terms.fresh("slot", e.type()), terms.fresh("slot.flawed", boolType)};
      write.slots.push_back(leaf ? std::variant<size_t, Term>(*leaf) : loadNumbers.at(e));
      Expr slot = Expr::variable("slot", e.type());
      bind(slot, symbol->second);
      return done[e] = slot;
    };
    write.shape = evaluate(abstract(value));
    write.isCopy = loadNumbers.contains(value) && !write.access.isShared &&
                   !model.loads[loadNumbers.at(value)].isShared;
    if (write.access.isShared) {
      write.slots.emplace_back(model.loads.size());
      AffineModel::Access& state = model.loads.emplace_back(write.access);
      state.name += "state";
      state.order.back() -= 1;
    }
    if (notation.varies(write.shape.value) || notation.varies(write.shape.flawed))
      throw Unproved{"a stored value is not affine in its loops"};
    model.writes.push_back(std::move(write));
  }

  void walkBlock(const Block& block) {
    for (const Stmt& stmt : block) std::visit([&](const auto& node) { visit(node); }, stmt.node);
  }

  void walkUnder(Term condition, const Block& block) {
    llvm::SaveAndRestore narrowed(runs, runs && condition);
    llvm::SaveAndRestore premises(isFaithful);
    walkBlock(block);
  }

  void visit(const Let& let) { values[let.var] = expand(let.value); }
  void visit(const Produce& produce) { walkBlock(produce.body); }
  void visit(const Free& free) {
    if (locals.erase(free.buffer) == 0) throw Unproved{"storage is freed twice"};
  }
  void visit(const auto& /*other*/) {
    throw Unproved{"dependences do not cover this kind of statement"};
  }

  void visit(const Store& store) {
    Expr value = expand(store.value);
    addWrite(place(mapOperands(store.target, [&](const Expr& e) { return expand(e); }), "store"),
             value);
  }

  void visit(const Return& result) {
    for (size_t i = 0; i < result.values.size(); ++i) {
      Expr value = expand(result.values[i]);
      AffineModel::Access access = here("return");
      access.array = concat("Result", i);
      addWrite(std::move(access), value);
    }
  }

  void visit(const Assume& assume) {
    Expr condition = expand(assume.condition);
    if (assume.kind == FaultKind::Unsupported) {
      if (hasData(condition)) throw Unproved{assume.message};
      Term holds = steering(condition);
      isFaithful = isFaithful && holds;
      return model.premises.push_back({loops.size(), runs && !holds});
    }
    if (side != 'B' || !hasData(condition)) undefinedIf(!steering(condition));
  }

  void visit(const Allocate& allocate) {
    Local local{concat(side, "local", ++position), variables, {}};
    for (const Expr& extent : allocate.extents)
      steering(local.extents.emplace_back(expand(extent)));
    locals[allocate.buffer] = std::move(local);
  }

  void visit(const If& branch) {
    Term condition = steering(expand(branch.condition));
    llvm::SaveAndRestore chosen(isChosen, isChosen && condition);
    walkUnder(condition, branch.then);
    isChosen = chosen.get() && !condition;
    walkUnder(!condition, branch.otherwise);
  }

  void visit(const For& loop) {
    Term begin = steering(expand(loop.begin));
    Term end = steering(expand(loop.end));
    assumeFewTrips(begin, end);
    Term variable = loopSymbol(terms, loop.var, begin->min, end->max);
    notation.addLoop(variable, loops.size());
    values.erase(loop.var);
    bind(loop.var, variable);
    loops.push_back(&loop);
    variables.push_back(variable);
    order.push_back(++position);
    walkUnder(unfoldedAtMost(begin, variable) && unfoldedAtMost(variable + 1, end), loop.body);
    order.pop_back();
    variables.pop_back();
    loops.pop_back();
  }

  /// It is assumed even where the loops around this one are empty, or no interchange could be
  /// proved.
  void assumeFewTrips(Term begin, Term end) {
    Term tooMany = !hasFewTrips(begin, end);
    if (side != 'B' || function.rules.overflow == Overflow::AssumedAbsent || tooMany.isFalse())
      return;
    if (Term always = isChosen && isFaithful && tooMany; !notation.varies(always))
      model.obligations.push_back({0, always});
    else
      undefinedIf(tooMany);
  }

  /// isl does not know the ranges that terms are folded by.
  Term unfoldedAtMost(Term a, Term b) {
    return terms.intern({.kind = TermKind::AtMostZero, .type = boolType, .operands = {a - b}});
  }

  char side;
  Notation& notation;
  SlotSymbols& slotSymbols;
  Wrapping wrapping;
  AffineModel model;
  ExprMap<Expr> values;
  ExprMap<size_t> loadNumbers;
  ExprMap<Local> locals;
  std::vector<const For*> loops;
  std::vector<Term> variables;
  std::vector<int> order;
  int position = 0;
  bool isSteering = false;
  /// When the current statement runs; the premises that led to it; and the branches that did.
  Term runs, isFaithful, isChosen;
};

} // namespace

AffineModel modelOf(Prover& prover, const Function& function, char side, Notation& notation,
                    SlotSymbols& slots, Wrapping wrapping) {
  return ModelBuilder(prover, function, side, notation, slots, wrapping).build();
}

} // namespace plumb::internal
