// The MemoryLifter's dense accesses with shuffles, which are read as the strided accesses that they
// stand for.

#include "bridges/llvm/memory.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <llvm/IR/Constants.h>

namespace plumb::internal {
namespace {

using llvm::dyn_cast;
using llvm::GetElementPtrInst;
using llvm::ShuffleVectorInst;
using llvm::Value;

/// One lane of something that is no shuffle; a null `vector` is poison.
struct Lane {
  const Value* vector = nullptr;
  int lane = 0;
};

/// Where each lane comes from. `leaves` gets all that is shuffled, whether it is picked or not.
std::vector<Lane> lanesOf(const Value* value, std::vector<const Value*>& leaves) {
  std::vector<Lane> lanes(llvm::cast<llvm::FixedVectorType>(value->getType())->getNumElements());
  if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(value)) {
    std::vector<Lane> both = lanesOf(shuffle->getOperand(0), leaves);
    llvm::append_range(both, lanesOf(shuffle->getOperand(1), leaves));
    for (auto [lane, pick] : llvm::zip(lanes, shuffle->getShuffleMask()))
      if (pick >= 0) lane = both.at(pick);
  } else if (!llvm::isa<llvm::PoisonValue>(value)) {
    leaves.push_back(value);
    for (auto [i, lane] : llvm::enumerate(lanes)) lane = {value, int(i)};
  }
  return lanes;
}

/// A vector load at a constant distance from an element's address.
struct Piece {
  const Value* start = nullptr;
  int64_t offset = 0;

  static std::optional<Piece> of(const Value* value) {
    const auto* load = dyn_cast<llvm::LoadInst>(value);
    const auto* step =
        load != nullptr ? dyn_cast<GetElementPtrInst>(load->getPointerOperand()) : nullptr;
    if (step == nullptr || !load->isSimple() || !load->getType()->isVectorTy() ||
        step->getNumIndices() != 1 ||
        step->getSourceElementType() != load->getType()->getScalarType())
      return std::nullopt;
    const auto* start = dyn_cast<GetElementPtrInst>(step->getPointerOperand());
    const auto* offset = dyn_cast<llvm::ConstantInt>(step->getOperand(1));
    if (start == nullptr || !hintedName(*start).empty() || offset == nullptr ||
        !offset->getValue().isSignedIntN(32))
      return std::nullopt;
    return Piece{start, offset->getSExtValue()};
  }
};

const Value* firstLeafOf(const Value* value) {
  while (const auto* shuffle = dyn_cast<ShuffleVectorInst>(value)) value = shuffle->getOperand(0);
  return value;
}

bool isOnlyShuffled(const Value& value) {
  return value.hasOneUse() && llvm::isa<ShuffleVectorInst>(value.user_back());
}

/// Whether several shuffles each take their lanes from this load alone, before memory can change.
bool isShared(const Value& value) {
  return llvm::isa<llvm::LoadInst>(value) && value.hasNUsesOrMore(2) &&
         llvm::all_of(value.users(), [&](const llvm::User* user) {
           const auto* shuffle = dyn_cast<ShuffleVectorInst>(user);
           return shuffle != nullptr && llvm::isa<llvm::PoisonValue>(shuffle->getOperand(1)) &&
                  !isOnlyShuffled(*shuffle) &&
                  nothingHappensBetween(llvm::cast<llvm::LoadInst>(value), *shuffle);
         });
}

std::vector<Piece> picksOf(const ShuffleVectorInst& root, std::vector<const Value*>& leaves) {
  std::vector<Piece> picks;
  for (auto [vector, lane] : lanesOf(&root, leaves)) {
    std::optional<Piece> piece = vector != nullptr ? Piece::of(vector) : std::nullopt;
    if (!piece) cannotLift(root);
    picks.push_back({piece->start, piece->offset + lane});
  }
  return picks;
}

} // namespace

/// What lies between two elements of a buffer can be loaded too, and is of no account if it is not
/// picked: a race, or a store through another `noalias` pointer, can only spoil that lane. So only
/// what lies beyond is accessed.
void MemoryLifter::loadShuffled(const ShuffleVectorInst& root, Block& out) {
  std::vector<const Value*> leaves;
  std::vector<Piece> picks = picksOf(root, leaves);
  std::vector<Piece> accessed = picks;
  if (isShared(*leaves[0]))
    for (const llvm::User* user : leaves[0]->users()) {
      std::vector<const Value*> same;
      llvm::append_range(accessed, picksOf(*llvm::cast<ShuffleVectorInst>(user), same));
    }
  int lanes = ValueLifter::typeOf(&root).lanes;
  llvm::Align alignment = llvm::cast<llvm::LoadInst>(leaves[0])->getAlign();
  auto elementAt = [&](const Piece& piece) {
    Expr start = place(root, root.getType()->getScalarType(), piece.start, alignment, nullptr);
    if (start.type().isVector() || start.alignment() > start.type().bytes()) cannotLift(root);
    const Expr& index = start.indices()[0];
    return internal::load(start.type(), start.accessed(),
                          piece.offset == 0 ? index : index + piece.offset, boolean(true),
                          start.alignment());
  };

  for (const Value* leaf : leaves) {
    std::optional<Piece> piece = Piece::of(leaf);
    if (!piece || llvm::cast<llvm::LoadInst>(leaf)->getAlign() != alignment ||
        !nothingHappensBetween(*llvm::cast<llvm::LoadInst>(leaf), root))
      cannotLift(root);
    int64_t last = piece->offset + ValueLifter::typeOf(leaf).lanes - 1;
    for (auto [end, sign] : {std::pair(piece->offset, -1), std::pair(last, 1)})
      if (llvm::none_of(accessed, [&](const Piece& pick) {
            return pick.start == piece->start && sign * pick.offset >= sign * end;
          })) {
        Expr beyond = elementAt({piece->start, end});
        out.emplace_back(Let{Expr::variable("unpicked", beyond.type()), beyond});
      }
  }

  auto stepOver = [&](int period) {
    return period < lanes ? picks[period].offset - picks[0].offset : 0;
  };
  auto repeats = [&](int period) {
    for (int i = period; i < lanes; ++i)
      if (picks[i].start != picks[i - period].start ||
          picks[i].offset != picks[i - period].offset + stepOver(period))
        return false;
    return true;
  };
  int period = 1;
  while (!repeats(period)) ++period;
  Expr first = elementAt(picks[0]);
  Expr step = constant(i64, stepOver(period));
  Expr index = ramp(first.indices()[0], step, lanes);
  if (period > 1) {
    Expr lane = ramp(constant(i64, 0), constant(i64, 1), lanes);
    index = broadcast(first.indices()[0], lanes);
    for (int phase = 1; phase < period; ++phase) {
      Expr start = elementAt(picks[phase]);
      if (start.accessed() != first.accessed()) cannotLift(root);
      index = select(equal(lane % period, constant(lane.type(), phase)),
                     broadcast(start.indices()[0], lanes), index);
    }
    index = index + lane / period * broadcast(step, lanes);
  }
  load(root,
       internal::load(first.type(), first.accessed(), index, boolean(true), first.alignment()),
       out);
}

/// Each channel's store goes back to where its value was marked, past loads of other storage alone.
void MemoryLifter::storeInterleaved(const llvm::StoreInst& write, Block& out) {
  std::vector<const Value*> channels;
  std::vector<Lane> picks = lanesOf(write.getValueOperand(), channels);
  auto count = int64_t(channels.size());
  Expr first = place(write, write.getValueOperand()->getType()->getScalarType(),
                     write.getPointerOperand(), write.getAlign(), nullptr);
  if (count == 0 || first.alignment() > first.type().bytes() || views.contains(first.accessed()))
    cannotLift(write);
  std::vector<std::pair<size_t, Store>> stores;
  for (int64_t offset = 0; offset < count; ++offset) {
    const auto* mark = llvm::dyn_cast_or_null<llvm::BitCastInst>(picks.at(offset).vector);
    if (!marks.contains(mark) || !nothingHappensBetween(*mark, write)) cannotLift(write);
    int lanes = ValueLifter::typeOf(mark).lanes;
    if (lanes * count != std::ssize(picks)) cannotLift(write);
    for (int lane = 0; lane < lanes; ++lane)
      if (const Lane& pick = picks[lane * count + offset]; pick.vector != mark || pick.lane != lane)
        cannotLift(write);
    Expr target = internal::load(first.type(), first.accessed(),
                                 ramp(first.indices()[0] + offset, constant(i64, count), lanes),
                                 boolean(true), first.alignment());
    stores.push_back({marks.at(mark), {target, cast(target.type(), values.of(mark))}});
    for (const Stmt& stmt : std::span(out).subspan(marks.at(mark)))
      if (stmt.as<Let>() == nullptr ||
          llvm::any_of(accessesIn(stmt.as<Let>()->value), [&](const Expr& access) {
            return access.accessed() == first.accessed() || views.contains(access.accessed());
          }))
        cannotLift(write, "may come after a load of what it stores");
  }
  std::ranges::sort(stores, {}, [](const auto& each) { return each.first; });
  for (auto& [position, store] : llvm::reverse(stores))
    out.emplace(out.begin() + ptrdiff_t(position), std::move(store));
}

bool MemoryLifter::liftShuffled(const llvm::Instruction& instruction, Block& out) {
  if (const auto* write = dyn_cast<llvm::StoreInst>(&instruction)) {
    const Value* value = write->getValueOperand();
    if (!llvm::isa<ShuffleVectorInst>(value) || !marks.contains(firstLeafOf(value))) return false;
    storeInterleaved(*write, out);
    return true;
  }
  if (llvm::isa<llvm::BitCastInst>(instruction) && isOnlyShuffled(instruction))
    marks[&instruction] = out.size();
  const auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction);
  const Value* leaf = firstLeafOf(&instruction);
  // These have no value of their own, so any other use of one cannot be lifted.
  if (shuffle != nullptr && marks.contains(leaf)) return true;
  if (!Piece::of(leaf)) return false;
  if (isOnlyShuffled(instruction) && Piece::of(firstLeafOf(instruction.user_back()))) return true;
  if (isShared(instruction)) return true;
  if (shuffle != nullptr) loadShuffled(*shuffle, out);
  return shuffle != nullptr;
}

} // namespace plumb::internal
