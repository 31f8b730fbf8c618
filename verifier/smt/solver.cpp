#include "verifier/smt/solver.h"

#include "ir/error.h"
#include "ir/semantics.h"
#include "verifier/smt/bit_encoder.h"
#include "verifier/smt/encoder.h"
#include "verifier/smt/guess.h"
#include "verifier/smt/z3_context.h"

#include <llvm/ADT/ScopeExit.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace plumb::internal {
namespace {

struct Limit {
  /// In Z3's own units; a million is some tenths of a second.
  unsigned resources;
  /// Z3 does not count all its work, so a query also ends after this long.
  std::chrono::milliseconds time;
  bool operator==(const Limit&) const = default;
};
constexpr Limit quickLimit{500'000, std::chrono::seconds(1)};
constexpr Limit fullLimit{8'000'000, std::chrono::seconds(10)};
constexpr Limit exactLimit{30'000'000, std::chrono::seconds(10)};

constexpr std::array statuses{"unsat", "sat", "unknown"};

bool isWorthGuessing(Term formula) {
  constexpr size_t manyTerms = 300;
  std::vector<Term> parts = partsOf(std::array{formula});
  return parts.size() > manyTerms ||
         std::ranges::any_of(parts, [](Term part) { return part.is(TermKind::Primitive); });
}

} // namespace

bool SolverOptions::isOutOfTime() const {
  return (abandoned != nullptr && *abandoned) || (cancelled != nullptr && *cancelled) ||
         (deadline && std::chrono::steady_clock::now() >= *deadline);
}

void SolverOptions::checkDeadline() const {
  if (isOutOfTime()) throw OutOfTime{};
}

class Solver::Session {
public:
  Session(const SolverOptions& options, int& queries, bool usesOlderArithmetic, bool isShared)
      : context(isShared), isOlder(usesOlderArithmetic), options(options), queries(queries),
        z3(context.handle), linear(z3, false, options), incremental(newSolver(true)) {
    if (usesOlderArithmetic)
      configure(incremental, [&](Z3_params parameters) {
        Z3_params_set_uint(z3, parameters, named("arith.solver"), 2);
      });
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { Z3_solver_dec_ref(z3, incremental); }

  Z3Context context;
  const bool startedShared = context.isShared;
  const bool isOlder;

  Answer check(std::span<const Term> facts, Term formula, Effort effort,
               std::span<const Term> wanted) {
    popTo(std::ranges::mismatch(asserted, facts).in1 - asserted.begin());
    for (Term fact : facts.subspan(asserted.size())) push(fact);
    push(formula);
    auto ask = [&] {
      return solve(
          incremental, [&](Term term) { return linear.encode(term); }, wanted,
          effort == Quick ? quickLimit : fullLimit);
    };
    // The lemmas about products are most of a query on flat indices, which seldom needs them.
    if (effort != Quick || !wanted.empty()) addProductLemmas();
    Answer answer = ask();
    if (answer.result != Unsatisfiable && addProductLemmas()) answer = ask();
    if (effort != Exact || answer.result == Unsatisfiable ||
        (answer.result == Satisfiable && !linear.isApproximate()))
      return answer;

    // Z3 is hopeless where integers meet bits, and mostly better on integers alone.
    bool hasBits = std::ranges::any_of(partsOf(asserted),
                                       [](Term part) { return part.is(TermKind::Primitive); });
    answer = hasBits ? Answer{} : onIntegers(wanted);
    if (answer.result != Undecided) return answer;
    BitEncoder bits(z3);
    if (std::optional<std::vector<Z3_ast>> assertions = bits.assertions(asserted))
      return solveAfresh(*assertions, [&](Term term) { return bits.valueOf(term); }, wanted);
    return hasBits ? onIntegers(wanted) : answer;
  }

private:
  using Encoding = std::function<Z3_ast(Term)>;

  Answer onIntegers(std::span<const Term> wanted) {
    Encoder exact(z3, true, options);
    std::vector<Z3_ast> assertions;
    for (Term part : asserted)
      std::ranges::copy(exact.assertions(part), std::back_inserter(assertions));
    return solveAfresh(assertions, [&](Term term) { return exact.encode(term); }, wanted);
  }

  Answer solveAfresh(const std::vector<Z3_ast>& assertions, const Encoding& encode,
                     std::span<const Term> wanted) {
    Z3_solver solver = newSolver(false);
    llvm::scope_exit release([&] { Z3_solver_dec_ref(z3, solver); });
    for (Z3_ast assertion : assertions) add(solver, assertion);
    return solve(solver, encode, wanted, exactLimit);
  }

  Z3_symbol named(const char* name) { return Z3_mk_string_symbol(z3, name); }

  void configure(Z3_solver solver, const std::function<void(Z3_params)>& set) {
    Z3_params parameters = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, parameters);
    set(parameters);
    Z3_solver_set_params(z3, solver, parameters);
    checkError("take its settings");
    Z3_params_dec_ref(z3, parameters);
  }

  void setLimit(Z3_solver solver, Limit limit) {
    configure(solver, [&](Z3_params parameters) {
      Z3_params_set_uint(z3, parameters, named("rlimit"), limit.resources);
      Z3_params_set_uint(z3, parameters, named("timeout"), unsigned(limit.time.count()));
      // Ctrl-C is for the program, and not for one query.
      Z3_params_set_bool(z3, parameters, named("ctrl_c"), false);
    });
  }

  Z3_solver newSolver(bool isLinear) {
    Z3_solver solver = isLinear ? Z3_mk_simple_solver(z3) : Z3_mk_solver(z3);
    Z3_solver_inc_ref(z3, solver);

    return solver;
  }

  /// Whether there were any.
  bool addProductLemmas() {
    std::vector<Z3_ast> lemmas = linear.productLemmas();
    for (Z3_ast lemma : lemmas) add(incremental, lemma);
    return !lemmas.empty();
  }

  void push(Term formula) {
    addProductLemmas();
    size_t mark = linear.mark();
    std::vector<Z3_ast> assertions = linear.assertions(formula);
    marks.push_back(mark);
    asserted.push_back(formula);
    Z3_solver_push(z3, incremental);
    checkError("open a scope");
    for (Z3_ast assertion : assertions) add(incremental, assertion);
  }

  /// Z3 simplifies what it is given, and no limit of its own covers that.
  void add(Z3_solver solver, Z3_ast assertion) {
    options.checkDeadline();
    if (assertion == nullptr) throw Unsupported("Z3 could not take a term");
    Z3_solver_assert(z3, solver, assertion);
    checkError("take an assertion");
  }

  /// After an error, Z3's assertions are not the ones that we think it has.
  void checkError(const char* action) {
    if (Z3_error_code code = Z3_get_error_code(z3); code != Z3_OK)
      throw Unsupported(concat("Z3 could not ", action, ": ", Z3_get_error_msg(z3, code)));
  }

  void popTo(size_t count) {
    if (count == asserted.size()) return;
    Z3_solver_pop(z3, incremental, asserted.size() - count);
    checkError("close a scope");
    linear.forgetSince(marks[count]);
    asserted.resize(count);
    marks.resize(count);
  }

  Answer solve(Z3_solver solver, const Encoding& encode, std::span<const Term> wanted,
               Limit limit) {
    using std::chrono::milliseconds;
    options.checkDeadline();
    if (options.deadline)
      limit.time = std::clamp(
          std::chrono::ceil<milliseconds>(*options.deadline - std::chrono::steady_clock::now()),
          milliseconds(1), limit.time);
    if (solver != incremental || std::exchange(incrementalLimit, limit) != limit)
      setLimit(solver, limit);
    ++queries;
    ++context.queries;
    Z3_lbool result = Z3_solver_check(z3, solver);
    Answer answer{result == Z3_L_FALSE  ? Unsatisfiable
                  : result == Z3_L_TRUE ? Satisfiable
                                        : Undecided};
    context.isShared &= answer.result != Undecided;
    if (answer.result == Undecided) options.checkDeadline();
    if (answer.result == Satisfiable && !wanted.empty()) {
      Z3_model model = Z3_solver_get_model(z3, solver);
      checkError("give a model");
      Z3_model_inc_ref(z3, model);
      for (Term term : wanted) answer.values.push_back(valueIn(model, encode(term), term->type));
      Z3_model_dec_ref(z3, model);
    }
    if (options.dump) options.dump(smtLib(solver, answer.result));
    if (options.log != nullptr)
      options.log->query(statuses.at(answer.result), [&] { return smtLib(solver, answer.result); });
    return answer;
  }

  uint64_t valueIn(Z3_model model, Z3_ast term, Type type) {
    auto evaluate = [&](Z3_ast ast) {
      Z3_ast value = ast;
      Z3_model_eval(z3, model, ast, true, &value);
      return value;
    };
    if (type.isBool()) return Z3_get_bool_value(z3, evaluate(term)) == Z3_L_TRUE ? 1 : 0;
    if (Z3_get_sort_kind(z3, Z3_get_sort(z3, term)) == Z3_FLOATING_POINT_SORT) {
      if (Z3_get_bool_value(z3, evaluate(Z3_mk_fpa_is_nan(z3, term))) == Z3_L_TRUE)
        return fromFloat(type, NAN);
      term = Z3_mk_fpa_to_ieee_bv(z3, term);
    }
    Z3_ast value = evaluate(term);
    int64_t small = 0;
    uint64_t bits = 0;
    if (Z3_get_numeral_int64(z3, value, &small))
      bits = uint64_t(small);
    else
      Z3_get_numeral_uint64(z3, value, &bits);
    return type.isFloat() ? fromRaw(type, bits) : bits;
  }

  std::string smtLib(Z3_solver solver, Result result) {
    Z3_ast_vector list = Z3_solver_get_assertions(z3, solver);
    Z3_ast_vector_inc_ref(z3, list);
    std::vector<Z3_ast> all(Z3_ast_vector_size(z3, list));
    for (unsigned i = 0; i < all.size(); ++i) all[i] = Z3_ast_vector_get(z3, list, i);

    std::string text = Z3_benchmark_to_smtlib_string(
        z3, "The status is Z3's answer.", solver == incremental ? "QF_UFLIA" : "ALL",
        statuses.at(result), "", all.size(), all.data(), Z3_mk_true(z3));
    Z3_ast_vector_dec_ref(z3, list);
    return text;
  }

  const SolverOptions& options;
  int& queries;
  Z3_context z3;
  Encoder linear;
  Z3_solver incremental;
  Limit incrementalLimit{};
  /// One scope of `incremental` for each, and where the encoder stood before it.
  std::vector<Term> asserted;
  std::vector<size_t> marks;
};

Solver::Solver(const SolverOptions& options) : options(options) {}
Solver::~Solver() = default;

Solver::Answer Solver::check(std::span<const Term> facts, Term formula, Effort effort,
                             std::span<const Term> wanted) {
  if (formula.isFalse()) return {Unsatisfiable};
  if (formula.isTrue() && facts.empty() && wanted.empty()) return {Satisfiable};
  if (isWorthGuessing(formula)) {
    std::vector<Term> all(facts.begin(), facts.end());
    all.push_back(formula);
    if (std::optional<std::vector<uint64_t>> values = guessModel(all, wanted))
      return {Satisfiable, std::move(*values)};
  }
  // The steps before must not sway a model, a query's text, or whether the last round gives up.
  bool mayShare = effort == Quick && wanted.empty() && !options.dump && options.log == nullptr;
  if (!session || (session->startedShared && !mayShare) || session->isOlder != usesOlderArithmetic)
    session = std::make_unique<Session>(options, queryCount, usesOlderArithmetic, mayShare);
  try {
    return session->check(facts, formula, effort, wanted);
  } catch (const Unsupported&) {
    // It may have stopped with a lemma half asserted.
    session->context.isShared = false;
    session.reset();
    throw;
  }
}

std::string Solver::version() {
  loadZ3();
  return Z3_get_full_version();
}

} // namespace plumb::internal
