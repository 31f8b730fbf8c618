// Runs the Evaluator's straight-line code. The short ways take sound, concrete operands, and give
// what ir/semantics.cpp does; they leave all that is unusual, such as an overflow, to that.

#include "ir/interp/evaluator.h"
#include "ir/semantics.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace plumb::internal {
namespace {

/// Whether its values are their bits, read as an `int64_t`.
bool isPlainInteger(Type type) { return !type.isFloat() && type.element() != u64; }

bool areSound(const Value& a, const Value& b) { return (a.term | a.flaw | b.term | b.flaw) == 0; }

} // namespace

Evaluator::Instruction::Kind Evaluator::kindOf(const Expr& e) const {
  if (e.isAccess()) return Instruction::Loading;
  if (e.is(Op::Address) || e.is(Op::Broadcast) || e.is(Op::Ramp)) return Instruction::Other;
  if (isPlainInteger(e.type()) && isPlainInteger(e[0].type()) &&
      !(e.is(Op::Cast) && e.type().isBool()))
    return e.type().isVector() ? Instruction::OnIntegers : Instruction::OnScalarIntegers;
  bool isBasic = e.op() >= Op::Add && e.op() <= Op::Div && options.roundingNoise == 0;
  return isBasic && (e.type().element() == f32 || e.type().element() == f64) ? Instruction::OnFloats
                                                                             : Instruction::Other;
}

[[gnu::always_inline]] inline bool Evaluator::runOnIntegers(const Instruction& step, int lane) {
  const Value& left = registers[step.in[0] + lane];
  const Value& right = registers[step.in[1] + lane];
  if (!areSound(left, right)) return false;
  auto a = int64_t(left.bits);
  auto b = int64_t(right.bits);
  int64_t result = 0;
  bool fails = false;
  switch (step.op) {
  case Op::Add: fails = __builtin_add_overflow(a, b, &result); break;
  case Op::Sub: fails = __builtin_sub_overflow(a, b, &result); break;
  case Op::Mul: fails = __builtin_mul_overflow(a, b, &result); break;
  case Op::Div:
  case Op::Mod:
    if (b <= 0) return false;
    result = step.op == Op::Div ? a / b - (a % b < 0 ? 1 : 0) : a % b + (a % b < 0 ? b : 0);
    break;
  case Op::Min: result = std::min(a, b); break;
  case Op::Max: result = std::max(a, b); break;
  case Op::And: result = a & b; break;
  case Op::Or: result = a | b; break;
  case Op::Eq: result = a == b ? 1 : 0; break;
  case Op::Lt: result = a < b ? 1 : 0; break;
  case Op::Le: result = a <= b ? 1 : 0; break;
  case Op::Cast: result = a; break;
  case Op::Select:
    registers[step.result + lane] = registers[step.in[a != 0 ? 1 : 2] + lane];
    return true;
  default: return false;
  }
  uint64_t wrapped = fromInteger(step.type, result);
  if (fails || (int64_t(wrapped) != result && step.type.isExact())) return false;
  registers[step.result + lane] = {wrapped};
  return true;
}

template <class Real, class Bits> bool Evaluator::runOnFloats(const Instruction& step, int lane) {
  const Value& left = registers[step.in[0] + lane];
  const Value& right = registers[step.in[1] + lane];
  if (!areSound(left, right) || !arithmetic.rounded) return false;
  auto a = std::bit_cast<Real>(Bits(left.bits));
  auto b = std::bit_cast<Real>(Bits(right.bits));
  Real result = step.op == Op::Add   ? a + b
                : step.op == Op::Sub ? a - b
                : step.op == Op::Mul ? a * b
                                     : a / b;
  if (std::isnan(result)) return false;
  registers[step.result + lane] = {std::bit_cast<Bits>(result)};
  return true;
}

void Evaluator::runGenerally(const Instruction& step, int lane) {
  Type type = step.type.element();
  if (arithmetic.domain != nullptr) {
    arithmetic.domain->freedom = step.freedom;
    arithmetic.domain->site = step.result;
  }
  auto in = [&](size_t i) { return registers[step.in[i] + lane]; };
  Value result;
  switch (step.op) {
  case Op::Address: result = addressOf(slots[accesses[step.in[0]].slot]); break;
  case Op::Select: result = arithmetic.select(type, in(0), in(1), in(2)); break;
  case Op::Fma: result = arithmetic.fusedMultiplyAdd(type, in(0), in(1), in(2)); break;
  case Op::PoisonIf: result = arithmetic.spoil(in(1), in(0), flaw::poison); break;
  case Op::Broadcast: result = registers[step.in[0]]; break;
  case Op::Ramp:
    result =
        arithmetic.apply(Op::Mul, type, type, registers[step.in[1]], {fromInteger(type, lane)});
    result = arithmetic.apply(Op::Add, type, type, registers[step.in[0]], result);
    break;
  default:
    result = step.overflow == Overflow::AssumedAbsent
                 ? arithmetic.apply(step.op, type, step.operand, in(0), in(1))
                 : arithmetic.apply(step.op, type, in(0), in(1), step.overflow);
  }
  registers[step.result + lane] = result;
}

void Evaluator::run(const Code& code) {
  int64_t work = 1;
  for (const Instruction& step : code) {
    int lanes = step.type.lanes;
    work += lanes;
    if (step.kind == Instruction::OnScalarIntegers && runOnIntegers(step, 0)) continue;
    for (int lane = 0; lane < lanes; ++lane) {
      if (step.kind == Instruction::Loading) {
        registers[step.result + lane] = load(accesses[step.in[0]], lane);
        continue;
      }
      bool isDone = step.kind == Instruction::OnIntegers ? runOnIntegers(step, lane)
                    : step.kind != Instruction::OnFloats ? false
                    : step.type.bits == 32 ? runOnFloats<float, uint32_t>(step, lane)
                                           : runOnFloats<double, uint64_t>(step, lane);
      if (!isDone) runGenerally(step, lane);
    }
  }
  spend(work);
}

} // namespace plumb::internal
