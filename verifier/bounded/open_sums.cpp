#include "verifier/bounded/open_sums.h"

#include "ir/reassociation.h"
#include "ir/semantics.h"

#include <llvm/Support/xxhash.h>

namespace plumb::internal {

OpenSums::Key OpenSums::Terms::key(Type type) const {
  return {hashes[0], hashes[1],
          uint64_t{count} << 32U | unsigned(op) << 16U | unsigned(type.precision()) << 1U |
              (hasPlusZero ? 1U : 0U)};
}

OpenSums::Terms OpenSums::single(Op op, Type type, Value value) {
  auto is = [&](double number) { return value == Value{fromFloat(type, number)}; };
  if (op == Op::Add ? is(0.0) || is(-0.0) : is(1.0)) return {.op = op, .hasPlusZero = is(0.0)};
  std::array<uint64_t, 2> identity{value.bits, value.term};
  llvm::XXH128_hash_t hash =
      llvm::xxh3_128bits({reinterpret_cast<const uint8_t*>(identity.data()), sizeof(identity)});
  return {{hash.low64, hash.high64}, 1, op};
}

OpenSums::Terms OpenSums::joined(Terms a, const Terms& b) {
  return {{a.hashes[0] + b.hashes[0], a.hashes[1] + b.hashes[1]},
          a.count + b.count,
          a.op,
          a.hasPlusZero || b.hasPlusZero};
}

OpenSums::Partial* OpenSums::partialOf(Op op, Value value) {
  // Doubling would soon shift all of a hash out.
  constexpr uint32_t mostTerms = 1U << 28U;
  auto found = partials.find(value.term);
  return found != partials.end() && found->second.terms.op == op &&
                 found->second.terms.count < mostTerms
             ? &found->second
             : nullptr;
}

Value OpenSums::stepOfBefore(Op op, Type type, Value a, Value b) {
  auto termsOf = [&](Value value, bool isStepBefore) {
    Partial* partial = partialOf(op, value);
    if (partial != nullptr && (isStepBefore || (!areRepeated && partial->site == site)))
      return partial->terms;
    if (partial != nullptr) partial->isTerm = true;
    return single(op, type, value);
  };
  Terms terms = joined(termsOf(a, freedom == continuesInAnyOrder), termsOf(b, false));
  auto [unknown, isNew] = unknowns.try_emplace(terms.key(type));
  if (isNew) unknown->second.value = fresh(type);
  Partial& partial = partials[unknown->second.value.term];
  partial.terms = terms;
  partial.site = site;
  return unknown->second.value;
}

Value OpenSums::stepOfAfter(Op op, Type type, Value a, Value b, Value computed) {
  auto termsOf = [&](Value value) {
    const Partial* partial = partialOf(op, value);
    return partial != nullptr && !partial->isTerm ? partial->terms : single(op, type, value);
  };
  Terms terms = joined(termsOf(a), termsOf(b));
  auto unknown = unknowns.find(terms.key(type));
  if (unknown == unknowns.end()) {
    if (computed.isSymbolic() && computed != a && computed != b)
      partials.try_emplace(computed.term, Partial{terms});
    return computed;
  }
  auto& [value, earlier] = unknown->second;
  // It already has all the terms, and this step adds only what changes nothing.
  if (value == a || value == b) return value;
  if (!earlier) earlier = computed;
  return earlier == computed ? value : computed;
}

Value OpenSums::apply(Op op, Type result, Type operand, std::span<const Value> operands) {
  inner.guard = guard;
  bool mayBeStep = result.isFloat() && (op == Op::Add || op == Op::Mul || op == Op::Fma);
  if (mayBeStep && isBefore && (freedom == inAnyOrder || freedom == continuesInAnyOrder))
    return stepOfBefore(op, result, operands[0], operands[1]);
  Value computed = inner.apply(op, result, operand, operands);
  if (!mayBeStep) return computed;
  if (isBefore) {
    ordered.try_emplace(computed.term, true).first->second &= freedom == mayBeFused;
    return computed;
  }
  if (ordered.contains(computed.term)) return computed;
  if (op != Op::Fma) return stepOfAfter(op, result, operands[0], operands[1], computed);
  Value product = inner.apply(Op::Mul, result, operand, operands.first(2));
  return product.isSymbolic() && ordered.lookup(product.term)
             ? stepOfAfter(Op::Add, result, product, operands[2], computed)
             : computed;
}

} // namespace plumb::internal
