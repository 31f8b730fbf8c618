// The MemoryLifter's vectors that are loaded or stored lane by lane, which are read as one access.

#include "bridges/llvm/memory.h"
#include "ir/build.h"

#include <llvm/IR/PatternMatch.h>

namespace plumb::internal {
namespace {

namespace pm = llvm::PatternMatch;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;
using Lanes = std::vector<const Value*>;

Lanes operandsOf(const Lanes& lanes, unsigned operand) {
  Lanes operands;
  for (const Value* lane : lanes)
    operands.push_back(llvm::cast<Instruction>(lane)->getOperand(operand));
  return operands;
}

/// The first, if all of them do the same to their operands.
const Instruction& sameOperation(const Lanes& lanes) {
  const auto* first = dyn_cast<Instruction>(lanes[0]);
  for (const Value* lane : lanes)
    if (const auto* other = dyn_cast<Instruction>(lane); first == nullptr || other == nullptr ||
                                                         !other->isSameOperationAs(first) ||
                                                         !other->hasSameSubclassOptionalData(first))
      cannotLift(*lane, "is not what the other lanes do");
  return *first;
}

bool areInOrder(const Lanes& numbers) {
  return llvm::all_of(llvm::enumerate(numbers), [](const auto& each) {
    return pm::match(each.value(), pm::m_SpecificInt(each.index()));
  });
}

/// The signed vector that has these lanes.
Expr vectorOf(const Lanes& lanes, ValueLifter& values) {
  if (llvm::all_equal(lanes)) return broadcast(values.asSigned(lanes[0]), int(lanes.size()));
  const Instruction& first = sameOperation(lanes);
  auto operand = [&](unsigned i) { return vectorOf(operandsOf(lanes, i), values); };
  if (llvm::isa<llvm::ExtractElementInst>(first) && llvm::all_equal(operandsOf(lanes, 0)) &&
      areInOrder(operandsOf(lanes, 1)) &&
      ValueLifter::typeOf(first.getOperand(0)).lanes == lanes.size())
    return values.asSigned(first.getOperand(0));
  if (!first.getType()->isIntegerTy(64)) cannotLift(first);
  if (llvm::isa<llvm::SExtInst>(first)) return cast(i64, operand(0));
  if (llvm::isa<llvm::ZExtInst>(first) && !first.hasNonNeg() &&
      !first.getOperand(0)->getType()->isIntegerTy(1)) {
    Expr narrow = operand(0);
    Type type = narrow.type().element().withKind(Type::UInt);
    bool undoes = narrow.is(Op::Cast) && narrow[0].type().element() == type;
    return cast(i64, undoes ? narrow[0] : cast(type, narrow));
  }
  if (llvm::isa<llvm::OverflowingBinaryOperator>(first) && !first.hasNoUnsignedWrap()) {
    auto arithmetic = [&](Op op) {
      Type type = first.hasNoSignedWrap() ? i64 : u64;
      return cast(i64, apply(op, {cast(type, operand(0)), cast(type, operand(1))}));
    };
    if (first.getOpcode() == Instruction::Add) return arithmetic(Op::Add);
    if (first.getOpcode() == Instruction::Mul) return arithmetic(Op::Mul);
  }
  cannotLift(first);
}

} // namespace

void MemoryLifter::loadByLanes(const llvm::InsertElementInst& last, Block& out) {
  Lanes inserts(ValueLifter::typeOf(&last).lanes);
  const Value* rest = &last;
  for (const Value*& insert : llvm::reverse(inserts)) {
    if (!llvm::isa<llvm::InsertElementInst>(rest)) cannotLift(last);
    insert = std::exchange(rest, llvm::cast<Instruction>(rest)->getOperand(0));
  }
  Lanes loads = operandsOf(inserts, 1);
  const auto* first = dyn_cast<llvm::LoadInst>(&sameOperation(loads));
  if (first == nullptr || !first->isSimple() || !llvm::isa<llvm::PoisonValue>(rest) ||
      !areInOrder(operandsOf(inserts, 2)) || !llvm::all_of(loads, [&](const Value* each) {
        return nothingHappensBetween(*llvm::cast<Instruction>(each), last);
      }))
    cannotLift(last);
  Lanes addresses = operandsOf(loads, 0);
  const auto* address = dyn_cast<llvm::GetElementPtrInst>(&sameOperation(addresses));
  Type type = ValueLifter::typeOf(first);
  if (address == nullptr || address->getNumIndices() != 1 ||
      address->getSourceElementType() != first->getType() || type.bits != 8 * type.bytes() ||
      !address->getOperand(1)->getType()->isIntegerTy(64) ||
      !llvm::all_equal(operandsOf(addresses, 0)) || first->getAlign() > type.bytes())
    cannotLift(last);
  Expr buffer = bufferAt(address->getPointerOperand());
  if (buffer.type().isSigned() && type.isInteger()) type.kind = Type::Int;
  load(last,
       internal::load(type, buffer, vectorOf(operandsOf(addresses, 1), values), boolean(true),
                      int(first->getAlign().value())),
       out);
}

/// Each lane is taken out, given an address and stored, with nothing else in between.
void MemoryLifter::storeByLanes(const llvm::StoreInst& first, Block& out) {
  const auto* taken = dyn_cast<llvm::ExtractElementInst>(first.getValueOperand());
  const auto* address = dyn_cast<llvm::GetElementPtrInst>(first.getPointerOperand());
  if (taken == nullptr || address == nullptr) cannotLift(first);
  const Value* vector = taken->getVectorOperand();
  const Value* start = address->getPointerOperand();
  int lanes = ValueLifter::typeOf(vector).lanes;
  std::vector<int64_t> offsets;
  for (const Instruction* next = taken; std::ssize(offsets) < lanes;) {
    const Instruction* lane = next;
    const auto* step = llvm::dyn_cast_or_null<llvm::GetElementPtrInst>(lane->getNextNode());
    const auto* write = step != nullptr ? dyn_cast<llvm::StoreInst>(step->getNextNode()) : nullptr;
    const llvm::APInt* offset = nullptr;
    if (write == nullptr || !write->isSimple() || write->getAlign() != first.getAlign() ||
        write->getValueOperand() != lane || write->getPointerOperand() != step ||
        (offsets.empty() && write != &first) ||
        !pm::match(lane,
                   pm::m_ExtractElt(pm::m_Specific(vector), pm::m_SpecificInt(offsets.size()))) ||
        step->getPointerOperand() != start || step->getSourceElementType() != lane->getType() ||
        step->getNumIndices() != 1 || step->hasPoisonGeneratingAnnotations() ||
        !pm::match(step->getOperand(1), pm::m_APInt(offset)) || !offset->isSignedIntN(48))
      cannotLift(first);
    offsets.push_back(offset->getSExtValue());
    storedLanes.insert_range(std::array<const Value*, 3>{lane, step, write});
    next = write->getNextNode();
  }
  Expr element = place(first, taken->getType(), start, first.getAlign(), nullptr);
  if (lanes < 2 || offsets[1] == 0 || element.alignment() > element.type().bytes() ||
      llvm::any_of(llvm::enumerate(offsets), [&](const auto& each) {
        return each.value() != int64_t(each.index()) * offsets[1];
      }))
    cannotLift(first);
  Expr target = internal::load(element.type(), element.accessed(),
                               ramp(element.indices()[0], constant(i64, offsets[1]), lanes),
                               boolean(true), element.alignment());
  out.emplace_back(Store{target, cast(element.type(), values.of(vector))});
}

/// What depends on one lane has no value of its own. It is read once its vector is whole.
bool MemoryLifter::liftLane(const Instruction& instruction, Block& out) {
  if (llvm::isa<llvm::ExtractElementInst>(instruction) && instruction.hasOneUse() &&
      llvm::isa<llvm::StoreInst>(instruction.user_back()) && !storedLanes.contains(&instruction))
    storeByLanes(*llvm::cast<llvm::StoreInst>(instruction.user_back()), out);
  if (storedLanes.contains(&instruction)) return true;
  if (!llvm::isa<llvm::ExtractElementInst>(instruction) &&
      llvm::none_of(instruction.operands(), [&](const Value* v) { return ofOneLane.contains(v); }))
    return false;
  const auto* insert = dyn_cast<llvm::InsertElementInst>(&instruction);
  if (insert != nullptr &&
      pm::match(insert->getOperand(2), pm::m_SpecificInt(ValueLifter::typeOf(insert).lanes - 1))) {
    loadByLanes(*insert, out);
    return true;
  }
  // Each load must end up in such a vector, or it would go unchecked.
  bool isOnItsWay =
      llvm::isa<llvm::LoadInst, llvm::InsertElementInst>(instruction)
          ? instruction.hasOneUse() && llvm::isa<llvm::InsertElementInst>(instruction.user_back())
          : llvm::isa<llvm::ExtractElementInst, llvm::SExtInst, llvm::ZExtInst,
                      llvm::OverflowingBinaryOperator, llvm::GetElementPtrInst>(instruction);
  if (!isOnItsWay) cannotLift(instruction);
  ofOneLane.insert(&instruction);
  return true;
}

} // namespace plumb::internal
