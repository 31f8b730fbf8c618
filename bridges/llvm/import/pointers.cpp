// The instructions that move or follow a pointer, and the allocas that are only variables.

#include "bridges/llvm/import/importer.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace plumb::internal {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Lanes = LlvmImporter::Lanes;

bool usesWhole(const llvm::Use& use, const llvm::AllocaInst& local) {
  const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  if (user->isLifetimeStartOrEnd()) return true;
  return isa<llvm::LoadInst, llvm::StoreInst>(user) &&
         !local.getAllocatedType()->isAggregateType() &&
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
  }
  current = nullptr;
}

void LlvmImporter::declareLifetimes() {
  for (const llvm::Instruction& slot : source.getEntryBlock()) {
    if (!isa<llvm::AllocaInst>(slot)) continue;
    auto local = locals.find(&slot);
    if (local != locals.end() &&
        llvm::cast<llvm::AllocaInst>(slot).getAllocatedType()->isPtrOrPtrVectorTy() &&
        !hasOneObject(&slot))
      local->second.object = Expr::variable("object", u32);
    if (llvm::none_of(slot.users(), llvm::IsaPred<llvm::LifetimeIntrinsic>)) continue;
    bool isStarted = llvm::any_of(slot.users(), [](const llvm::User* user) {
      const auto* marker = dyn_cast<llvm::IntrinsicInst>(user);
      return marker != nullptr && marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
    });
    Expr& own = local != locals.end() ? local->second.isAlive
                                      : isAlive[graph.objects[roots.at(&slot)].buffer];
    own = Expr::variable("alive", boolType);
    emit({Instruction::Assign, own, boolean(!isStarted)});
  }
}

void LlvmImporter::markLifetime(const llvm::IntrinsicInst& marker) {
  const llvm::Value* slot = marker.getArgOperand(0);
  if (isa<llvm::PoisonValue>(slot)) return;
  bool starts = marker.getIntrinsicID() == llvm::Intrinsic::lifetime_start;
  if (roots.contains(slot)) {
    const Expr& buffer = graph.objects[roots.at(slot)].buffer;
    emit({Instruction::Assign, isAlive.at(buffer), boolean(starts)});
    return emit({.kind = Instruction::Forget, .buffer = buffer});
  }
  const Local& local = locals.at(slot);
  emit({Instruction::Assign, local.isAlive, boolean(starts)});
  for (const Expr& lane : local.lanes)
    emit({Instruction::Assign, lane,
          starts ? undefined(lane.type()) : poisonWhere(boolean(true), constant(lane.type(), 0))});
}

Expr LlvmImporter::addressAt(const llvm::Value* pointer, const Expr& offset) {
  return targetOf(pointer).start + cast(u64, offset);
}

Lanes LlvmImporter::addressesOf(const llvm::Value* pointer) {
  Lanes lanes = lanesOf(pointer);
  Expr start = targetOf(pointer).start;
  for (Expr& lane : lanes) lane = start + cast(u64, lane);
  return lanes;
}

Lanes LlvmImporter::elementPointers(const llvm::GEPOperator& pointer) {
  if (pointer.getInRange()) refuse("inrange");
  Lanes starts = lanesOf(pointer.getPointerOperand());
  Target target = targetOf(pointer.getPointerOperand());
  const Expr& size = target.size;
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
      Expr address = target.start + cast(u64, lane);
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

void LlvmImporter::access(const Target& target, const Expr& offset, const Expr& variable,
                          const Expr& value, const Expr& mask, Graph::Part part) {
  if (value && target.object != nullptr && target.object->kind == Graph::Object::Constant)
    refuse("a store to a constant");
  Expr alive = isAlive.contains(target.buffer) ? isAlive.at(target.buffer) : Expr();
  for (auto [number, object] : llvm::enumerate(graph.objects))
    if (target.number && isAlive.contains(object.buffer) && (object.isMixed || object.isCaptured))
      alive = both(
          alive ? alive : boolean(true),
          either(notEqual(target.number, constant(u32, number + 1)), isAlive.at(object.buffer)));
  if (alive && value)
    assume(select(mask, alive, boolean(true)), "it stores to an alloca outside its lifetime",
           FaultKind::Lifetime);
  emit({.kind = value ? Instruction::Store : Instruction::Load,
        .variable = variable,
        .value = value,
        .buffer = target.buffer,
        .offset = offset,
        .mask = mask,
        .aliasClass = aliasClassOf(*current),
        .object = target.number,
        .part = part});
  if (alive && variable)
    emit({Instruction::Assign, variable, poisonWhere(negation(alive), variable)});
}

Lanes LlvmImporter::accessed(const llvm::Value* pointer, const llvm::Type* type, uint64_t alignment,
                             const Lanes& masks, const Lanes& stored) {
  Type element = scalarOf(type);
  if (type->isPtrOrPtrVectorTy() && type->isVectorTy()) refuse("a vector of pointers in memory");
  if (element.bits != 8 * element.bytes())
    refuse(concat("an access to memory with ", int{element.bits}, " bits"));
  Target target = targetOf(pointer);
  Lanes offsets = lanesOf(pointer);
  bool isRun = !pointer->getType()->isVectorTy();
  Lanes loaded = stored.empty() ? variablesFor(*current, type) : Lanes();
  // A run of lanes must be aligned if any of them is accessed.
  Expr isAnyOn = boolean(masks.empty());
  for (const Expr& mask : masks) isAnyOn = either(isAnyOn, mask);
  for (size_t i = 0; i < laneCountOf(type); ++i) {
    Expr mask = masks.empty() ? boolean(true) : masks[i];
    if (alignment > 1 && (i == 0 || !isRun))
      assume(select(isRun ? isAnyOn : mask,
                    equal((target.start + cast(u64, offsets[i])) % constant(u64, alignment),
                          constant(u64, 0)),
                    boolean(true)),
             concat("an access is not aligned to ", alignment, " bytes"), FaultKind::Alignment);
    access(target, isRun && i > 0 ? offsets[0] + int64_t(i * element.bytes()) : offsets[i],
           stored.empty() ? loaded[i] : Expr(), stored.empty() ? Expr() : stored[i], mask,
           type->isPointerTy() ? Graph::Part::Offset : Graph::Part::Bytes);
  }
  if (!type->isPointerTy()) return loaded;
  Expr number = stored.empty() ? Expr::variable("object", u32) : Expr();
  access(target, offsets[0], number,
         number ? Expr() : pointerParts(current->getOperand(0), stored[0])[1], boolean(true),
         Graph::Part::Object);
  return number ? Lanes{pointerFrom(loaded[0], number)} : Lanes();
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
  if (local.object && stored.empty())
    emit({Instruction::Assign, objectNumbers[current] = Expr::variable("object", u32),
          local.object});
  else if (local.object)
    emit({Instruction::Assign, local.object, objectOf(current->getOperand(0))});
  return loaded;
}

} // namespace plumb::internal
