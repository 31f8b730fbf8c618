// The ExprEmitter's vector accesses that go lane by lane. In bridges/llvm, gathers.cpp reads them
// back.

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/codegen/expr_emitter.h"
#include "passes/codegen/unclamped.h"

#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal {
namespace {

using llvm::Value;

/// Of an index that is written out for each lane, shared parts and all.
constexpr uint32_t largestSplit = 1000;
constexpr int manyLanes = 32;

/// Whether it widens unsigned data in two steps, as the index of a table does. Taking the narrow
/// vector apart spares widening it first.
bool isOfNarrow(const Expr& e) {
  return e.is(Op::Cast) && e.type().element() == i64 && e[0].is(Op::Cast) &&
         e[0].type().element() == i32 &&
         (e[0][0].type().element() == u8 || e[0][0].type().element() == u16);
}

} // namespace

/// At the edge of an image, most of a stencil's vectors are still wholly inside it. Branches make
/// `--optimized` much slower, so they go only where the edges take much of the time.
Value* ExprEmitter::loadClamped(const Expr& access) {
  const Expr& index = access.indices()[0];
  bool isCostly = accumulates || access.type().lanes >= manyLanes;
  if (!isCostly || !mayBranch || isOnDevice || !isPlainVector(access) ||
      !indexArithmetic.includes(index))
    return nullptr;
  std::optional<Unclamped> unclamped =
      Unclamped::of(index, lets, bugs.has("codegen-clamp-tested-at-one-end"));
  if (!unclamped) return nullptr;
  Expr dense = internal::load(access.type().element(), access.accessed(), unclamped->index);
  if (!patternOf(dense)) return nullptr;

  Value* isInside = emit(unclamped->isInside);
  llvm::BasicBlock* start = builder.GetInsertBlock();
  llvm::BasicBlock* following = start->getNextNode();
  auto newBlock = [&](const char* name) {
    return llvm::BasicBlock::Create(builder.getContext(), name, start->getParent(), following);
  };
  std::array arms{newBlock("inside"), newBlock("clamped")};
  llvm::BasicBlock* join = newBlock("loaded");
  builder.CreateCondBr(isInside, arms[0], arms[1]);
  builder.SetInsertPoint(join);
  llvm::PHINode* loaded = builder.CreatePHI(typeOf(access.type()), 2);
  llvm::SaveAndRestore straight(mayBranch, false);
  for (llvm::BasicBlock* arm : arms) {
    // What one arm works out is out of reach after it.
    llvm::SaveAndRestore outside(emitted);
    builder.SetInsertPoint(arm);
    loaded->addIncoming(load(arm == arms[0] ? dense : access), arm);
    builder.CreateBr(join);
  }
  builder.SetInsertPoint(join);
  return loaded;
}

/// LLVM would work a gather's addresses out in vectors of 64 bits, and then take those apart.
Value* ExprEmitter::loadByLanes(const Expr& access) {
  Type type = access.type();
  const Expr& index = access.indices()[0];
  if (!isPlainVector(access) || index.is(Op::Broadcast) ||
      (index.is(Op::Ramp) && index[1].isInt(1)))
    return nullptr;
  // The index is split until only scalars and narrow vectors are left, which are emitted first.
  auto isSplit = [](const Expr& e) {
    return e.type().element() == i64 && e.type().isVector() && e.get()->treeSize < largestSplit &&
           (e.is(Op::Add) || e.is(Op::Mul) || (e.is(Op::Cast) && e[0].type().element() == i32));
  };
  Expr whole = index;
  if (index.is(Op::Ramp))
    whole = broadcast(index[0], type.lanes) +
            cast(i64, ramp(integer(0), integer(1), type.lanes)) * broadcast(index[1], type.lanes);
  bool differs = false;
  walk(whole, [&](const Expr& e) {
    if (isSplit(e) && !isOfNarrow(e)) return true;
    differs |= !e.is(Op::Broadcast);
    emit(e.is(Op::Broadcast) ? e[0] : isOfNarrow(e) ? e[0][0] : e);
    return false;
  });
  if (!differs) return nullptr;
  std::function<Value*(const Expr&, int)> laneOf = [&](const Expr& e, int lane) -> Value* {
    if (e.is(Op::Broadcast)) return emit(e[0]);
    if (isOfNarrow(e))
      return builder.CreateZExt(builder.CreateExtractElement(emit(e[0][0]), lane),
                                builder.getInt64Ty());
    if (!isSplit(e)) return builder.CreateExtractElement(emit(e), lane);
    Value* a = laneOf(e[0], lane);
    if (e.is(Op::Cast)) return builder.CreateSExt(a, builder.getInt64Ty());
    Value* b = laneOf(e[1], lane);
    // Junk in a lane is never an address, so these do not overflow.
    return e.is(Op::Add) ? builder.CreateNSWAdd(a, b) : builder.CreateNSWMul(a, b);
  };
  llvm::Type* element = typeOf(type.element());
  llvm::Align alignment(std::min(access.alignment(), type.bytes()));
  Value* vector = llvm::PoisonValue::get(typeOf(type));
  for (int lane = 0; lane < type.lanes; ++lane) {
    Value* address = builder.CreateGEP(element, symbols.at(access.accessed()), laneOf(whole, lane));
    vector = builder.CreateInsertElement(
        vector, builder.CreateAlignedLoad(element, address, alignment), lane);
  }
  return vector;
}

bool ExprEmitter::storeByLanes(const Expr& target, const Expr& source) {
  const Expr& index = target.indices()[0];
  int64_t stride = index.is(Op::Ramp) ? index[1].asInt().value_or(0) : 0;
  if (!isPlainVector(target) || stride == 0 || stride == 1 || !i32.holds(stride)) return false;
  Type type = target.type();
  llvm::Type* element = typeOf(type.element());
  Value* start = builder.CreateGEP(element, symbols.at(target.accessed()), emit(index[0]));
  Value* vector = emit(source);
  for (int lane = 0; lane < type.lanes; ++lane) {
    Value* value = builder.CreateExtractElement(vector, lane);
    builder.CreateAlignedStore(value,
                               builder.CreateGEP(element, start, builder.getInt64(lane * stride)),
                               llvm::Align(std::min(target.alignment(), type.bytes())));
  }
  return true;
}

} // namespace plumb::internal
