#include "bridges/llvm/memory.h"

#include "ir/abi.h"
#include "ir/build.h"
#include "ir/prefetch.h"

#include <llvm/IR/Constants.h>

namespace plumb::internal {

using llvm::dyn_cast;
namespace Intrinsic = llvm::Intrinsic;

std::string hintedName(const llvm::Instruction& instruction) {
  const llvm::MDNode* hint = instruction.getMetadata(abi::nameHint);
  const auto* text = hint != nullptr && hint->getNumOperands() == 1
                         ? dyn_cast<llvm::MDString>(hint->getOperand(0))
                         : nullptr;
  return text != nullptr ? text->getString().str() : "";
}

bool nothingHappensBetween(const llvm::Instruction& from, const llvm::Instruction& to) {
  return from.getParent() == to.getParent() &&
         std::none_of(from.getIterator(), to.getIterator(),
                      [](const llvm::Instruction& each) { return each.mayHaveSideEffects(); });
}

Expr MemoryLifter::bufferAt(const llvm::Value* pointer) {
  Expr buffer = values.of(pointer);
  if (!buffer.is(Op::Buffer)) cannotLift(*pointer, "is not a buffer");
  return buffer;
}

Expr MemoryLifter::place(const llvm::Instruction& access, llvm::Type* type,
                         const llvm::Value* pointer, llvm::MaybeAlign alignment,
                         const llvm::Value* mask) {
  Type accessed = ValueLifter::typeOf(type, access);
  const auto* step = dyn_cast<llvm::GetElementPtrInst>(pointer);
  if (step == nullptr || step->getNumIndices() != 1 ||
      step->getSourceElementType() != type->getScalarType() ||
      accessed.bits != 8 * accessed.bytes() ||
      !step->getOperand(1)->getType()->isIntOrIntVectorTy(64) || access.isVolatile() ||
      access.isAtomic() != llvm::isa<llvm::AtomicRMWInst>(access))
    cannotLift(access, "is not a plain access to an element of a buffer");
  Expr index = values.asSigned(step->getOperand(1));
  int claimed = int(alignment.valueOrOne().value());
  if (index.type().isVector() && claimed > accessed.bytes())
    cannotLift(access, "claims more than an element's alignment for every lane");
  if (accessed.isVector() && !index.type().isVector())
    index = ramp(index, constant(i64, 1), accessed.lanes);
  Expr lanes = mask != nullptr ? values.of(mask) : boolean(true);
  if (lanes.is(Op::Broadcast) && lanes[0].isInt(1)) lanes = boolean(true);
  Expr buffer = bufferAt(step->getPointerOperand());
  // The buffer's own sign spares casts; either would do.
  if (buffer.type().isSigned() && accessed.isInteger()) accessed.kind = Type::Int;
  return internal::load(accessed.element(), buffer, index, lanes, claimed);
}

void MemoryLifter::load(const llvm::Instruction& access, const Expr& value, Block& out) {
  std::string name = hintedName(access);
  Let let{Expr::variable(name.empty() ? "loaded" : name, value.type()), value};
  values.known[&access] = let.var;
  out.emplace_back(let);
}

void MemoryLifter::store(const llvm::Instruction& access, const llvm::Value* pointer,
                         llvm::MaybeAlign alignment, const llvm::Value* mask, Block& out) {
  const llvm::Value* value = access.getOperand(0);
  Expr target = place(access, value->getType(), pointer, alignment, mask);
  out.emplace_back(Store{target, cast(target.type(), values.of(value))});
}

/// Its result gets no value, so no use of it can be lifted.
Store MemoryLifter::update(const llvm::AtomicRMWInst& update) {
  if (update.getSyncScopeID() != llvm::SyncScope::System)
    cannotLift(update, "is not atomic for every thread");
  Expr target =
      place(update, update.getType(), update.getPointerOperand(), update.getAlign(), nullptr);
  if (!target.type().isInteger() || target.type().isVector()) cannotLift(update);
  auto with = [&](Op op, Type::Kind kind) {
    Type type = target.type().withKind(kind);
    Expr value = apply(op, {cast(type, target), cast(type, values.of(update.getValOperand()))});
    return Store{.target = target, .value = cast(target.type(), value), .isAtomic = true};
  };
  using enum llvm::AtomicRMWInst::BinOp;
  switch (update.getOperation()) {
  case Add: return with(Op::Add, Type::UInt);
  case And: return with(Op::And, target.type().kind);
  case Or: return with(Op::Or, target.type().kind);
  case Xor: return with(Op::Xor, target.type().kind);
  case Min: return with(Op::Min, Type::Int);
  case Max: return with(Op::Max, Type::Int);
  case UMin: return with(Op::Min, Type::UInt);
  case UMax: return with(Op::Max, Type::UInt);
  default: cannotLift(update);
  }
}

Expr* MemoryLifter::closureField(const llvm::Instruction& access) {
  const auto* step = dyn_cast<llvm::GetElementPtrInst>(llvm::getLoadStorePointerOperand(&access));
  auto closure = step != nullptr ? closures.find(step->getPointerOperand()) : closures.end();
  if (closure == closures.end()) return nullptr;
  const auto* first = dyn_cast<llvm::ConstantInt>(step->getOperand(1));
  if (step->getSourceElementType() != closure->second.layout || step->getNumIndices() != 2 ||
      first == nullptr || !first->isZero() ||
      step->getResultElementType() != llvm::getLoadStoreType(&access) ||
      llvm::getLoadStoreAlignment(&access) != 1)
    cannotLift(access, "does not go to one field of a closure");
  return &closure->second
              .fields[llvm::cast<llvm::ConstantInt>(step->getOperand(2))->getZExtValue()];
}

void MemoryLifter::passClosure(const llvm::Value* closure, const llvm::Value* inner) {
  auto found = closures.find(closure);
  if (found == closures.end()) cannotLift(*closure, "is not a closure");
  Closure filled = std::move(found->second);
  // Nothing may change it after this, or a later trip through an enclosing loop would differ.
  closures.erase(found);
  closures[inner] = std::move(filled);
}

bool MemoryLifter::liftIntrinsic(const llvm::IntrinsicInst& call, Block& out) {
  switch (call.getIntrinsicID()) {
  // A lane that is masked off is lifted as uninitialised, which any pass-through value refines.
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
    load(call,
         place(call, call.getType(), call.getArgOperand(0), call.getParamAlign(0),
               call.getArgOperand(1)),
         out);
    return true;
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
    store(call, call.getArgOperand(1), call.getParamAlign(1), call.getArgOperand(2), out);
    return true;
  case Intrinsic::prefetch: {
    const auto* step = dyn_cast<llvm::GetElementPtrInst>(call.getArgOperand(0));
    if (step == nullptr) cannotLift(call);
    out.emplace_back(prefetchOf(place(call, step->getSourceElementType(), step, {}, nullptr)));
    return true;
  }
  case Intrinsic::lifetime_end:
    out.emplace_back(Free{bufferAt(call.getArgOperand(0))});
    return true;
  case Intrinsic::lifetime_start: {
    const auto* slot = dyn_cast<llvm::AllocaInst>(call.getArgOperand(0));
    if (slot == nullptr || !slot->getAllocatedType()->isIntegerTy(8) || !slot->isStaticAlloca() ||
        values.known.contains(slot))
      cannotLift(call);
    Allocate allocate{Expr::buffer(hintedName(*slot), u8),
                      {cast(i64, values.asUnsigned(slot->getArraySize()))},
                      int(slot->getAlign().value())};
    values.known[slot] = allocate.buffer;
    out.emplace_back(allocate);
    return true;
  }
  default: return false;
  }
}

bool MemoryLifter::lift(const llvm::Instruction& instruction, Block& out) {
  if (liftLane(instruction, out) || liftShuffled(instruction, out)) return true;
  if (const auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction))
    return liftIntrinsic(*call, out);
  if (const auto* slot = dyn_cast<llvm::AllocaInst>(&instruction)) {
    if (slot->getAllocatedType()->isStructTy() && values.of(slot->getArraySize()).isInt(1))
      closures[slot].layout = slot->getAllocatedType();
  } else if (const auto* step = dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    if (closures.contains(step->getPointerOperand())) return true;
    if (step->hasPoisonGeneratingAnnotations())
      cannotLift(*step, "has a flag that is not modelled");
    // One with a name starts a view. The others are read where they are used.
    if (hintedName(*step).empty()) return true;
    if (step->getNumIndices() != 1 || !step->getSourceElementType()->isIntegerTy(8) ||
        step->getType()->isVectorTy())
      cannotLift(*step);
    View view{Expr::buffer(hintedName(*step), u8), bufferAt(step->getPointerOperand()),
              cast(i64, values.asSigned(step->getOperand(1)))};
    values.known[step] = view.buffer;
    views.insert(view.buffer);
    out.emplace_back(view);
  } else if (const auto* read = dyn_cast<llvm::LoadInst>(&instruction)) {
    if (const Expr* field = closureField(*read))
      values.known[read] = *field;
    else
      load(*read,
           place(*read, read->getType(), read->getPointerOperand(), read->getAlign(), nullptr),
           out);
  } else if (const auto* atomic = dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    out.emplace_back(update(*atomic));
  } else if (const auto* write = dyn_cast<llvm::StoreInst>(&instruction)) {
    Expr* field = closureField(*write);
    if (field == nullptr) {
      store(*write, write->getPointerOperand(), write->getAlign(), nullptr, out);
      return true;
    }
    // Only the block that passes the closure on may fill it, so that every store surely runs.
    const llvm::Value* closure =
        llvm::cast<llvm::GetElementPtrInst>(write->getPointerOperand())->getPointerOperand();
    auto isHere = [&](const llvm::User* user) {
      return llvm::cast<llvm::Instruction>(user)->getParent() == write->getParent();
    };
    if (!llvm::isa<llvm::AllocaInst>(closure) || !llvm::all_of(closure->users(), isHere))
      cannotLift(*write, "changes a closure away from its call");
    *field = values.of(write->getValueOperand());
  } else {
    return false;
  }
  return true;
}

} // namespace plumb::internal
