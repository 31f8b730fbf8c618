// What each pointer is based on, and the instructions that move or follow one.

#include "bridges/llvm/import/importer.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>

namespace plumb::internal {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Lanes = LlvmImporter::Lanes;

bool isPointer(const llvm::Value* value) { return value->getType()->isPtrOrPtrVectorTy(); }

bool usesWhole(const llvm::Use& use, const llvm::AllocaInst& local) {
  const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  if (user->isLifetimeStartOrEnd()) return true;
  return isa<llvm::LoadInst, llvm::StoreInst>(user) &&
         use.getOperandNo() + 1 == user->getNumOperands() &&
         llvm::getLoadStoreType(user) == local.getAllocatedType() &&
         llvm::getLoadStoreAlignment(user) <= local.getAlign();
}

} // namespace

void LlvmImporter::findLocals() {
  for (const llvm::Instruction& instruction : source.getEntryBlock()) {
    const auto* local = dyn_cast<llvm::AllocaInst>(current = &instruction);
    if (local == nullptr || local->isArrayAllocation() ||
        !llvm::all_of(local->uses(), [&](const llvm::Use& use) { return usesWhole(use, *local); }))
      continue;
    Local& held = locals[local];
    if (llvm::any_of(local->users(), llvm::IsaPred<llvm::LoadInst, llvm::StoreInst>))
      held.lanes = variablesFor(*local, local->getAllocatedType());
    if (llvm::none_of(local->users(), llvm::IsaPred<llvm::IntrinsicInst>)) continue;
    bool isStarted = llvm::any_of(local->users(), [](const llvm::User* user) {
      const auto* marker = dyn_cast<llvm::IntrinsicInst>(user);
      return marker != nullptr && marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
    });
    held.isAlive = Expr::variable("alive", boolType);
    emit({Instruction::Assign, held.isAlive, boolean(!isStarted)});
  }
  current = nullptr;
}

void LlvmImporter::markLifetime(const llvm::IntrinsicInst& marker) {
  if (isa<llvm::PoisonValue>(marker.getArgOperand(0))) return;
  const Local& local = locals.at(marker.getArgOperand(0));
  bool starts = marker.getIntrinsicID() == llvm::Intrinsic::lifetime_start;
  emit({Instruction::Assign, local.isAlive, boolean(starts)});
  for (const Expr& lane : local.lanes)
    emit({Instruction::Assign, lane,
          starts ? undefined(lane.type()) : poisonWhere(boolean(true), constant(lane.type(), 0))});
}

void LlvmImporter::findBases() {
  auto relate = [&](const llvm::Value* a, const llvm::Value* b) {
    if (isPointer(a) && isPointer(b) && !isa<llvm::Constant>(a) && !isa<llvm::Constant>(b))
      related.unionSets(a, b);
  };
  for (const llvm::Instruction& instruction : llvm::instructions(source)) {
    if (isa<llvm::StoreInst>(instruction) && locals.contains(instruction.getOperand(1)))
      relate(instruction.getOperand(0), instruction.getOperand(1));
    if (isa<llvm::CallBase>(instruction) ||
        (isa<llvm::LoadInst>(instruction) && !locals.contains(instruction.getOperand(0))))
      continue;
    for (const llvm::Value* input : instruction.operand_values()) relate(&instruction, input);
  }
  for (const llvm::Argument& argument : source.args())
    if (isPointer(&argument) &&
        !bases.try_emplace(related.getOrInsertLeaderValue(&argument), bases.size()).second)
      refuse("a pointer that may be based on either of two arguments");
}

std::optional<size_t> LlvmImporter::findBase(const llvm::Value* pointer) const {
  auto leader = related.findLeader(pointer);
  auto found = leader == related.member_end() ? bases.end() : bases.find(*leader);
  return found == bases.end() ? std::nullopt : std::optional(found->second);
}

size_t LlvmImporter::baseOf(const llvm::Value* pointer) const {
  if (isa<llvm::GlobalValue>(pointer)) refuse("the global @" + pointer->getName().str());
  std::optional<size_t> base = findBase(pointer);
  if (!base) refuse("a pointer that is not based on an argument");
  return *base;
}

std::vector<Type> LlvmImporter::commonestElements() const {
  std::vector<Type> elements(bases.size(), u8);
  std::vector<int> most(bases.size());
  std::map<std::pair<size_t, const llvm::Type*>, int> counts;
  for (const llvm::Instruction& access : llvm::instructions(source)) {
    const llvm::Type* type = access.mayReadOrWriteMemory() ? access.getAccessType() : nullptr;
    if (type == nullptr) continue;
    type = type->getScalarType();
    bool isPlain = type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(8) ||
                   type->isIntegerTy(16) || type->isIntegerTy(32) || type->isIntegerTy(64);
    for (const llvm::Value* pointer : access.operand_values())
      if (auto base = findBase(pointer); base && isPlain && ++counts[{*base, type}] > most[*base]) {
        ++most[*base];
        elements[*base] = scalarOf(type);
      }
  }
  return elements;
}

Expr LlvmImporter::addressAt(const llvm::Value* pointer, const Expr& offset) const {
  return apply(Op::Address, {graph.pointers[baseOf(pointer)].buffer}) + cast(u64, offset);
}

Lanes LlvmImporter::addressesOf(const llvm::Value* pointer) {
  if (isa<llvm::ConstantPointerNull>(pointer)) return {constant(u64, 0)};
  Lanes lanes = lanesOf(pointer);
  for (Expr& lane : lanes) lane = addressAt(pointer, lane);
  return lanes;
}

Lanes LlvmImporter::elementPointers(const llvm::GetElementPtrInst& pointer) {
  Lanes starts = operand(0);
  const Expr& size = graph.pointers[baseOf(&pointer)].size;
  Expr zero = constant(i64, 0);
  auto isInside = [&](const Expr& at) { return both(atMost(zero, at), atMost(at, size)); };
  Lanes lanes(laneCountOf(pointer.getType()));
  for (auto [i, lane] : llvm::enumerate(lanes)) {
    lane = starts[i % starts.size()];
    Expr isAllowed = pointer.isInBounds() ? isInside(lane) : boolean(true);
    Expr moves = boolean(false);
    Expr total = constant(u64, 0);
    for (auto part = llvm::gep_type_begin(pointer); part != llvm::gep_type_end(pointer); ++part) {
      Lanes indices = lanesOf(part.getOperand());
      Expr index = cast(i64, withSign(indices[i % indices.size()]));
      if (index.isInt(0)) continue;
      moves = either(moves, notEqual(index, zero));
      llvm::TypeSize stride =
          part.isStruct()
              ? layout.getStructLayout(part.getStructType())->getElementOffset(index.bits())
              : part.getSequentialElementStride(layout);
      if (stride.isScalable()) refuse("a scalable vector");
      if (part.isStruct()) index = constant(i64, 1);
      auto bytes = int64_t(stride.getFixedValue());
      if (pointer.isInBounds()) {
        // On unbounded integers. What ends inside a buffer has not overflowed on the way.
        lane = lane + index * bytes;
        isAllowed = both(isAllowed, isInside(lane));
        if (pointer.hasNoUnsignedWrap() && bytes > 0)
          isAllowed = both(isAllowed, atMost(zero, index));
        continue;
      }
      Expr step = cast(u64, index) * bytes;
      Expr address = addressAt(&pointer, lane);
      for (bool isSigned : {true, false}) {
        if (!(isSigned ? pointer.hasNoUnsignedSignedWrap() : pointer.hasNoUnsignedWrap())) continue;
        Expr goesDown = isSigned ? less(withSign(step), zero) : boolean(false);
        Expr wraps = either(overflows(Op::Mul, isSigned, cast(u64, index), constant(u64, bytes)),
                            overflows(Op::Add, isSigned, total, step));
        isAllowed = both(
            isAllowed, negation(either(wraps, notEqual(goesDown, less(address + step, address)))));
      }
      total = total + step;
      lane = cast(i64, cast(u64, lane) + step);
    }
    if (!moves.isInt(0) && !isAllowed.isInt(1))
      lane = poisonWhere(both(moves, negation(isAllowed)), lane);
  }
  return lanes;
}

Lanes LlvmImporter::accessed(const llvm::Value* pointer, const llvm::Type* type, uint64_t alignment,
                             const Lanes& masks, const Lanes& stored) {
  Type element = scalarOf(type);
  if (type->isPtrOrPtrVectorTy()) refuse("a pointer in memory");
  if (element.bits != 8 * element.bytes())
    refuse(concat("an access to memory with ", int{element.bits}, " bits"));
  const Expr& buffer = graph.pointers[baseOf(pointer)].buffer;
  Lanes offsets = lanesOf(pointer);
  bool isRun = !pointer->getType()->isVectorTy();
  Lanes loaded = stored.empty() ? variablesFor(*current, type) : Lanes();
  size_t aliasClass = aliasClassOf(*current);
  // A run of lanes must be aligned if any of them is accessed.
  Expr isAnyOn = boolean(masks.empty());
  for (const Expr& mask : masks) isAnyOn = either(isAnyOn, mask);
  for (size_t i = 0; i < laneCountOf(type); ++i) {
    Expr mask = masks.empty() ? boolean(true) : masks[i];
    if (alignment > 1 && (i == 0 || !isRun))
      assume(
          select(isRun ? isAnyOn : mask,
                 equal(addressAt(pointer, offsets[i]) % constant(u64, alignment), constant(u64, 0)),
                 boolean(true)),
          concat("an access is not aligned to ", alignment, " bytes"), FaultKind::Alignment);
    emit({stored.empty() ? Instruction::Load : Instruction::Store,
          stored.empty() ? loaded[i] : Expr(), stored.empty() ? Expr() : stored[i], buffer,
          isRun && i > 0 ? offsets[0] + int64_t(i * element.bytes()) : offsets[i], mask,
          aliasClass});
  }
  return loaded;
}

Lanes LlvmImporter::loadedOrStored() {
  if (current->isAtomic() || current->isVolatile()) refuse("an atomic or volatile access");
  const llvm::Value* pointer = llvm::getLoadStorePointerOperand(current);
  Lanes stored = isa<llvm::StoreInst>(current) ? operand(0) : Lanes();
  auto found = locals.find(pointer);
  if (found == locals.end())
    return accessed(pointer, llvm::getLoadStoreType(current),
                    llvm::getLoadStoreAlignment(current).value(), {}, stored);
  Local& local = found->second;
  size_t aliasClass = *local.aliasClasses.insert(aliasClassOf(*current)).first;
  if (llvm::any_of(local.aliasClasses,
                   [&](size_t other) { return graph.areApart(aliasClass, other); }))
    refuse("metadata that says that two accesses to one alloca do not alias");
  if (!stored.empty() && local.isAlive)
    assume(local.isAlive, "it stores to an alloca outside its lifetime", FaultKind::Lifetime);
  Lanes loaded = stored.empty() ? variablesFor(*current, current->getType()) : Lanes();
  for (auto [i, lane] : llvm::enumerate(local.lanes))
    emit({Instruction::Assign, stored.empty() ? loaded[i] : lane,
          stored.empty() ? lane : stored[i]});
  return loaded;
}

} // namespace plumb::internal
