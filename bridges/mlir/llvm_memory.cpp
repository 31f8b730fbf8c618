// The ops of the LLVM dialect that make, move or follow pointers.

#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/module_facts.h"
#include "bridges/mlir/pointers.h"
#include "bridges/mlir/vector.h"
#include "ir/walk.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/IR/TypeUtilities.h>

namespace plumb::internal {
namespace {

namespace LLVM = mlir::LLVM;
using Address = Importer::Address;
using Lanes = Importer::Lanes;
using MemRef = Importer::MemRef;

constexpr int64_t alignmentOfSlots = 8;

/// What the current op claims, or else what the data layout gives the type.
int64_t alignmentOf(const Importer& importer, mlir::Type type) {
  auto claim = importer.op->getAttrOfType<mlir::IntegerAttr>("alignment");
  return claim && claim.getInt() > 0
             ? claim.getInt()
             : int64_t(mlir::DataLayout::closest(importer.op).getTypeABIAlignment(type));
}

/// Whether it is more than numbers that have a place in bytes.
bool needsSlot(const Importer& importer, mlir::Type type, bool isField = false) {
  while (auto array = mlir::dyn_cast<LLVM::LLVMArrayType>(type)) type = array.getElementType();
  if (!mlir::isa<LLVM::LLVMStructType>(type))
    return isPointer(type) || isAggregate(type) || (isField && !type.isIntOrFloat());
  // This refuses a struct that holds itself.
  return leafTypes(importer, type).empty() ||
         llvm::any_of(fieldTypes(importer, type),
                      [&](mlir::Type field) { return needsSlot(importer, field, true); });
}

Address allocateOnStack(Importer& importer, mlir::Type type, const Expr& count,
                        uint64_t alignment) {
  if (alignment > largestAlignment) importer.unsupported("this alignment");
  if (needsSlot(importer, type)) {
    if (!count.isInt(1) || (alignment != 0 && alignment < alignmentOfSlots))
      importer.unsupported("several structs or pointers, or one that is less aligned than usual");
    if (importer.stackPilesUp)
      noteOnStack(importer, importer.allocate(u8, {}, importer.resultName()));
    importer.slots.push_back({importer.op->getBlock(), type});
    return {.slot = importer.slots.size() - 1};
  }
  Type element = scalarTypeIn(importer, type);
  Point sizes{count, number(strideOf(importer, type) / element.bytes())};
  std::erase_if(sizes, [](const Expr& size) { return size.isInt(1); });
  MemRef memory =
      importer.allocate(element, sizes, importer.resultName(), int(alignmentOf(importer, type)));
  noteOnStack(importer, memory);
  importer.alignments[importer.bufferOf(memory)] = int(alignmentOf(importer, type));
  // It is undefined to free it, which can only be said if it may be tried.
  return {.pointer = memory.pointer, .mayBeFreed = true};
}

Importer::Slot& slotAt(Importer& importer, const Address& address) {
  // What is on the heap is written only once, in its own block.
  if (!address.slot ||
      (importer.slots[*address.slot].block != importer.op->getBlock() &&
       (!importer.slots[*address.slot].isOnHeap || mlir::isa<LLVM::StoreOp>(importer.op))))
    importer.unsupported("a struct or a pointer in memory that its own block did not allocate");
  if (auto claim = importer.op->getAttrOfType<mlir::IntegerAttr>("alignment");
      claim && claim.getInt() > alignmentOfSlots)
    importer.unsupported("an alignment that its memory may not have");
  return importer.slots[*address.slot];
}

void offset(Importer& importer, LLVM::GEPOp op) {
  auto has = [&](LLVM::GEPNoWrapFlags flags) {
    return bitEnumContainsAll(op.getNoWrapFlags(), flags);
  };
  bool inBounds = has(LLVM::GEPNoWrapFlags::inbounds);
  if (!inBounds && op.getNoWrapFlags() != LLVM::GEPNoWrapFlags::none)
    importer.unsupported("a flag but not 'inbounds'");
  auto inLane = [&](size_t lane) {
    Address address = pointerIn(importer, op.getBase());
    mlir::Type type = op.getElemType();
    for (auto [i, index] : llvm::enumerate(op.getIndices())) {
      if (auto field = llvm::dyn_cast<mlir::IntegerAttr>(index);
          i > 0 && field && mlir::isa<LLVM::LLVMStructType>(type) && !needsSlot(importer, type)) {
        address = advanced(importer, address, number(fieldOffsets(importer, type)[field.getInt()]),
                           1, inBounds, has(LLVM::GEPNoWrapFlags::nuw));
        type = fieldTypes(importer, type)[field.getInt()];
        continue;
      }
      if (i > 0 && !mlir::isa<LLVM::LLVMArrayType>(type))
        importer.unsupported("a lane, or a field of a struct that holds pointers");
      if (i > 0) type = mlir::cast<LLVM::LLVMArrayType>(type).getElementType();
      Expr count;
      if (auto value = llvm::dyn_cast<mlir::Value>(index)) {
        Lanes lanes = importer.lanesOf(value);
        count = cast(i64, asSigned(lanes[std::min(lane, lanes.size() - 1)]));
      } else {
        count = number(llvm::cast<mlir::IntegerAttr>(index).getInt());
      }
      if (!count.isInt(0))
        address = advanced(importer, address, count, strideOf(importer, type), inBounds,
                           has(LLVM::GEPNoWrapFlags::nuw));
    }
    return address;
  };
  auto vector = mlir::dyn_cast<mlir::VectorType>(op.getType());
  if (!vector) return importer.define(inLane(0));
  if (vector.isScalable()) importer.unsupported("a scalable vector");
  Importer::Aggregate lanes;
  for (int64_t lane = 0; lane < vector.getNumElements(); ++lane)
    lanes.leaves.emplace_back(inLane(lane));
  importer.define(lanes);
}

void checkAlignment(Importer& importer, const MemRef& place, mlir::Type type, bool isMasked) {
  int64_t claimed = alignmentOf(importer, type);
  int bytes = place.element().bytes();
  for (const Expr& buffer : place.pointer.buffers) {
    auto [base, shift] = importer.baseOf(buffer);
    int64_t known =
        importer.alignments.contains(base) ? importer.alignments.at(base) : base.type().bytes();
    // Nothing but such claims says how well a pointer argument is aligned.
    if (const Parameter* argument = importer.function.parameter(base);
        argument != nullptr && !globalTag(base))
      for (; known < std::min<int64_t>(claimed, base.type().bytes()); known *= 2)
        importer.caveats.promises.insert(concat("takes parameter ",
                                                argument - importer.function.parameters.data() + 1,
                                                " to be aligned to ", 2 * known, " bytes"));
    if (claimed <= std::min<int64_t>(known, bytes) && shift.asInt().value_or(1) % claimed == 0)
      continue;
    if (claimed > known || isMasked || place.pointer.buffers.size() > 1)
      importer.unsupported("an alignment that its memory may not have");
    importer.assume(equal(plus(shift, times(place.offset, number(bytes))) % claimed, number(0)),
                    FaultKind::Alignment, "is less aligned than it says");
  }
}

/// Each scalar of a struct or an array.
void addFields(Importer& importer, const Address& address, mlir::Type type,
               std::vector<MemRef>& places) {
  if (!isAggregate(type))
    return places.push_back(elementsAt(importer, address, importer.typeOf(type), {}));
  for (auto [field, offset] : llvm::zip(fieldTypes(importer, type), fieldOffsets(importer, type)))
    addFields(importer, advanced(importer, address, number(offset), 1, false, false), field,
              places);
}

/// Where each lane of a long vector is.
std::function<LaneAccess(const Point&)> lanesAt(Importer& importer, mlir::Value pointer,
                                                mlir::Type type, mlir::Value mask) {
  if (isPackedInVectors(importer.typeOf(type)) || !importer.op->hasAttr("alignment"))
    importer.unsupported("a scalable vector that is packed, or has no alignment");
  Address address = pointerIn(importer, pointer);
  MemRef first =
      elementsAt(importer, mask ? settled(importer, address) : address, importer.typeOf(type), {});
  checkAlignment(importer, first, type, bool(mask));
  std::optional<Importer::LongVector> on;
  if (mask) on = asLong(importer, mask);
  return [=, &importer](const Point& lane) {
    return LaneAccess{{first.pointer, plus(first.offset, lane[0]), {}, {}},
                      {},
                      on ? cast(boolType, laneOf(importer, *on, lane)) : boolean(true)};
  };
}

/// Where each lane of an access is.
std::vector<MemRef> placesOf(Importer& importer, mlir::Value pointer, mlir::Type type,
                             bool isMasked) {
  mlir::Operation* op = importer.op;
  Type element = scalarTypeIn(importer, type);
  auto vector = mlir::dyn_cast<mlir::VectorType>(type);
  int64_t count = vector ? vector.getNumElements() : 0;
  for (mlir::Type leaf : vector ? llvm::SmallVector<mlir::Type>() : leafTypes(importer, type)) {
    if (mlir::isa<mlir::VectorType>(leaf)) importer.unsupported("an array of vectors");
    ++count;
  }

  if (auto ordering = op->getAttrOfType<mlir::IntegerAttr>("ordering");
      ordering && ordering.getInt() != 0)
    importer.unsupported("an atomic ordering");
  std::vector<MemRef> places;
  if (const auto* lanes = std::get_if<Importer::Aggregate>(&importer.meaningOf(pointer))) {
    for (const auto& lane : Importer::Aggregate(*lanes).leaves)
      checkAlignment(
          importer, places.emplace_back(elementsAt(importer, std::get<Address>(lane), element, {})),
          mlir::getElementTypeOrSelf(type), true);
    return places;
  }
  if (vector && isPackedInVectors(element)) importer.unsupported("lanes that are packed in memory");
  Address address = pointerIn(importer, pointer);
  MemRef first = elementsAt(importer, isMasked ? settled(importer, address) : address, element, {});
  checkAlignment(importer, first, type, isMasked);
  if (type.walk([](LLVM::LLVMStructType) { return mlir::WalkResult::interrupt(); })
          .wasInterrupted()) {
    addFields(importer, address, type, places);
    return places;
  }
  for (int64_t lane = 0; lane < count; ++lane)
    places.push_back({first.pointer, plus(first.offset, number(lane)), {}, {}});
  return places;
}

bool isSlot(Importer& importer, mlir::Value pointer) {
  const auto* address = std::get_if<Address>(&importer.meaningOf(pointer));
  return address != nullptr && address->slot && mlir::isa<LLVM::LoadOp, LLVM::StoreOp>(importer.op);
}

Expr isOn(Importer& importer, mlir::Value mask, size_t lane) {
  return mask ? cast(boolType, importer.lanesOf(mask)[lane]) : boolean(true);
}

void load(Importer& importer, mlir::Value pointer, mlir::Value mask = {},
          mlir::ValueRange otherwise = {}) {
  mlir::Type type = importer.op->getResult(0).getType();
  if (isLong(type))
    return loadLanes(importer, lanesAt(importer, pointer, type, mask),
                     otherwise.empty() ? nullptr : otherwise[0]);
  if (needsSlot(importer, type) || isSlot(importer, pointer)) {
    auto [contents, stored] = contentsOf(importer, pointerIn(importer, pointer));
    if (stored != type) importer.unsupported("another type than was stored");
    return importer.define(contents);
  }
  std::vector<MemRef> places = placesOf(importer, pointer, type, bool(mask));
  if (auto place = places.begin(); isAggregate(type))
    return importer.define(aggregateOf(importer, type, [&](mlir::Type) {
      return importer.named(importer.element(*place++, {}));
    }));
  if (!mlir::isa<mlir::VectorType>(type)) return importer.define(importer.element(places[0], {}));
  Lanes others = !otherwise.empty() ? importer.lanesOf(otherwise[0])
                 : mask             ? std::get<Lanes>(importer.undefined(type, true))
                                    : Lanes(places.size());
  Lanes lanes;
  for (auto [i, place] : llvm::enumerate(places))
    lanes.push_back(loadOr(importer, place, {}, isOn(importer, mask, i), others[i]));
  importer.define(lanes);
}

void store(Importer& importer, mlir::Value value, mlir::Value pointer, mlir::Value mask = {}) {
  if (isLong(value.getType()))
    return storeLanes(importer, value, lanesAt(importer, pointer, value.getType(), mask));
  if (needsSlot(importer, value.getType()) || isSlot(importer, pointer)) {
    Importer::Slot& slot = slotAt(importer, pointerIn(importer, pointer));
    if (slot.type != value.getType()) importer.unsupported("another type than was allocated");
    slot.contents = importer.meaningOf(value);
    return;
  }
  std::vector<MemRef> places = placesOf(importer, pointer, value.getType(), bool(mask));
  const auto* array = std::get_if<Importer::Aggregate>(&importer.meaningOf(value));
  for (auto [i, lane] :
       llvm::enumerate(array != nullptr ? scalarsOf(importer, *array) : importer.lanesOf(value)))
    importer.store(places[i], {}, lane, isOn(importer, mask, i));
}

/// The lanes that are on lie next to each other. `move` gets each lane, and where it would be.
void forEachPacked(Importer& importer, mlir::Value pointer, mlir::Value mask, mlir::Type type,
                   const std::function<void(size_t, const MemRef&, const Expr&)>& move) {
  if (isPackedInVectors(importer.typeOf(type)))
    importer.unsupported("lanes that are packed in memory");
  MemRef place = elementsAt(importer, settled(importer, pointerIn(importer, pointer)),
                            importer.typeOf(type), {});
  for (auto [lane, on] : llvm::enumerate(importer.lanesOf(mask))) {
    move(lane, place, cast(boolType, on));
    place.offset = importer.named(plus(place.offset, cast(i64, on)));
  }
}

/// With one thread, it is a load and a store.
void update(Importer& importer, LLVM::AtomicRMWOp op) {
  static const llvm::StringMap<llvm::StringRef> kinds{
      {"xchg", "assign"},       {"add", "add"},          {"fadd", "add"},
      {"_and", "and"},          {"_or", "or"},           {"_xor", "xor"},
      {"max", "maxs"},          {"min", "mins"},         {"umax", "maxu"},
      {"umin", "minu"},         {"fmax", "maxnumf"},     {"fmin", "minnumf"},
      {"fmaximum", "maximumf"}, {"fminimum", "minimumf"}};
  llvm::StringRef kind = kinds.lookup(stringifyEnum(op.getBinOp()));
  if (importer.callers.size() > 1 || importer.isInParallel)
    importer.unsupported("iterations that may run together");
  if (kind.empty() || op.getOrdering() < LLVM::AtomicOrdering::acq_rel)
    importer.unsupported("this kind of update, or a weak ordering");
  MemRef place = elementsAt(importer, pointerIn(importer, op.getPtr()), importer.resultType(), {});
  checkAlignment(importer, place, op.getType(), false);
  importer.define(importer.element(place, {}));
  importer.store(place, {},
                 combine(importer, kind, importer.valueOf(op), importer.valueOf(op.getVal())));
}

/// The bytes that an intrinsic takes from each pointer on: as whole elements, if they are that.
std::vector<MemRef> rangesOf(Importer& importer, mlir::ValueRange pointers, mlir::Value bytes) {
  if (importer.op->getAttrOfType<mlir::IntegerAttr>("isVolatile").getValue().getBoolValue())
    importer.unsupported("'isVolatile'");
  std::vector<Address> addresses;
  for (mlir::Value pointer : pointers) addresses.push_back(pointerIn(importer, pointer));
  const std::vector<Expr>& buffers = addresses[0].pointer.buffers;
  Type element = buffers.empty() || pointers.size() == 1 ? u8 : buffers[0].type();
  ByteCount count =
      bytes ? byteCountOf(importer, bytes)
            : ByteCount{{constant(
                  i64,
                  importer.op->getAttrOfType<mlir::IntegerAttr>("len").getValue().getLimitedValue(
                      INT64_MAX))}};
  std::optional<Point> sizes = sizesOf(importer, count, element.bytes());
  if (!sizes) sizes = sizesOf(importer, count, (element = u8).bytes());
  for (const Expr& size : sizes.value())
    if (size.asInt().value_or(-1) < 0)
      importer.assume(atMost(number(0), size), FaultKind::Unsupported, "has a negative size");
  std::vector<MemRef> ranges;
  for (const Address& address : addresses)
    ranges.push_back(elementsAt(importer, address, element, *sizes));
  return ranges;
}

void addressOfGlobal(Importer& importer, LLVM::AddressOfOp op) {
  auto global =
      mlir::dyn_cast_or_null<LLVM::GlobalOp>(importer.module.lookUp(op, op.getGlobalNameAttr()));
  if (!global) importer.unsupported("a function, or a global that is not defined here");
  std::string path = importer.module.pathOf(global);
  if (global.getAddrSpace() != 0) {
    // A launch has allocated what its threads share.
    if (importer.launch.empty() || !importer.globals.contains(path))
      importer.unsupported("a global in this address space");
    return importer.define(Address{importer.globals.at(path).pointer});
  }
  bool mayBeReplaced = global.getLinkage() != LLVM::Linkage::Private &&
                       global.getLinkage() != LLVM::Linkage::Internal &&
                       global.getLinkage() != LLVM::Linkage::External;
  if (mayBeReplaced || global.getThreadLocal_() || global.getExternallyInitialized() ||
      (global.getInitializerBlock() != nullptr && !startsUndefined(global)))
    importer.unsupported("this kind of global");
  llvm::SmallVector<int64_t> shape;
  mlir::Type type = global.getType();
  for (; auto array = mlir::dyn_cast<LLVM::LLVMArrayType>(type); type = array.getElementType())
    shape.push_back(int64_t(array.getNumElements()));
  mlir::Attribute value = global.getValueOrNull();
  uint64_t alignment = global.getAlignment().value_or(1);
  if (!type.isIntOrFloat() || alignment > largestAlignment ||
      (value && !shape.empty() && !mlir::isa<mlir::ElementsAttr>(value)))
    importer.unsupported("a global of this type");
  MemRef memory = importGlobal(importer, global, mlir::MemRefType::get(shape, type), value);
  importer.alignments[importer.bufferOf(memory)] =
      global.getAlignment() ? int(alignment) : memory.element().bytes();
  importer.define(Address{memory.pointer});
}

void toInteger(Importer& importer, LLVM::PtrToIntOp op) {
  Address address = settled(importer, pointerIn(importer, op.getArg()));
  if (address.slot || !address.mayBeAccessed)
    importer.unsupported("a pointer to a struct, or into padding");
  Expr bytes = address.count.is(Op::Const) ? cast(u64, times(address.count, number(address.unit)))
                                           : cast(u64, address.count) * constant(u64, address.unit);
  if (!address.pointer.buffers.empty()) {
    Expr start = takeAddress(importer, address.pointer);
    bytes = bytes.isInt(0) ? start : start + bytes;
  }
  importer.define(address.isPoison.isInt(0) ? bytes : poisonIf(address.isPoison, bytes));
}

void restoreStack(Importer& importer, mlir::Value pointer) {
  auto found = importer.savedStacks.find(pointer);
  if (found == importer.savedStacks.end()) importer.unsupported("a pointer that was passed on");
  const Importer::SavedStack& saved = found->second;
  std::vector<Expr> newer;
  for (const Stmt& stmt : importer.body)
    if (Expr buffer = boundBy(stmt);
        buffer && importer.onStack.contains(buffer) && !saved.onStack.contains(buffer))
      newer.push_back(buffer);
  if (saved.onStack.size() + newer.size() != importer.onStack.size())
    importer.unsupported("memory that its own block did not allocate");
  for (const Expr& buffer : newer) {
    importer.release(buffer);
    importer.onStack.erase(buffer);
    ++importer.caveats.freed;
  }
  for (Importer::Slot& slot : llvm::drop_begin(importer.slots, saved.slots)) slot.block = nullptr;
  importer.stackPilesUp = saved.pilesUp;
}

void saveStack(Importer& importer, LLVM::StackSaveOp op) {
  importer.savedStacks[op] = {importer.onStack, importer.slots.size(), importer.stackPilesUp};
  // Follows the jumps that every run takes.
  llvm::SmallPtrSet<mlir::Block*, 4> next;
  for (mlir::Block* block = op->getBlock(); block != nullptr && next.insert(block).second;)
    block = block->getNumSuccessors() == 1 ? block->getSuccessor(0) : nullptr;
  if (llvm::any_of(op->getUsers(), [&](mlir::Operation* user) {
        return mlir::isa<LLVM::StackRestoreOp>(user) && next.contains(user->getBlock());
      }))
    importer.stackPilesUp = false;
  importer.define(Address{.mayBeAccessed = false});
}

} // namespace

Address copyOnStack(Importer& importer, const Address& source, mlir::Type type) {
  if (needsSlot(importer, type)) importer.unsupported("a 'byval' struct");
  Type element = scalarTypeIn(importer, type);
  Point sizes{number(strideOf(importer, type) / element.bytes())};
  MemRef copy = importer.copyOf(elementsAt(importer, source, element, sizes));
  importer.onStack.insert(importer.bufferOf(copy));
  return {.pointer = copy.pointer, .mayBeFreed = true};
}

std::pair<Importer::Meaning, mlir::Type> contentsOf(Importer& importer, const Address& slot) {
  const Importer::Slot& held = slotAt(importer, slot);
  if (!held.contents) importer.unsupported("a struct or a pointer that was never stored");
  return {*held.contents, held.type};
}

bool importLlvmMemoryOp(Importer& importer) {
  for (mlir::Type type : importer.op->getOperandTypes())
    if (isPointer(type) &&
        mlir::DataLayout::closest(importer.op).getTypeSizeInBits(type) != u64.bits)
      importer.unsupported("pointers that do not have 64 bits");
  // An inline intrinsic has its length as an attribute.
  auto lengthOf = [](mlir::Operation* op) {
    return op->getNumOperands() > 2 ? op->getOperand(2) : nullptr;
  };
  bool known = true;
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case([&](LLVM::GEPOp op) { offset(importer, op); })
      .Case([&](LLVM::AllocaOp op) {
        if (op.getElemType().isInteger(8) && allocateDescriptorCopy(importer, false)) return;
        importer.define(allocateOnStack(importer, op.getElemType(),
                                        op.getArraySize().getType().isInteger(64)
                                            ? importer.indexOf(op.getArraySize())
                                            : cast(i64, importer.operand(0)),
                                        op.getAlignment().value_or(0)));
      })
      .Case([&](LLVM::LoadOp op) { load(importer, op.getAddr()); })
      .Case([&](LLVM::StoreOp op) { store(importer, op.getValue(), op.getAddr()); })
      .Case([&](LLVM::MaskedLoadOp op) {
        load(importer, op.getData(), op.getMask(), op->getOperands().drop_front(2));
      })
      .Case([&](LLVM::masked_gather op) {
        load(importer, op.getPtrs(), op.getMask(), op->getOperands().drop_front(2));
      })
      .Case([&](LLVM::MaskedStoreOp op) {
        store(importer, op.getValue(), op.getData(), op.getMask());
      })
      .Case([&](LLVM::masked_scatter op) {
        store(importer, op.getValue(), op.getPtrs(), op.getMask());
      })
      .Case([&](LLVM::masked_expandload op) {
        Lanes lanes = importer.lanesOf(op->getOperand(2));
        forEachPacked(importer, op->getOperand(0), op->getOperand(1), op.getType(),
                      [&](size_t i, const MemRef& place, const Expr& on) {
                        lanes[i] = loadOr(importer, place, {}, on, lanes[i]);
                      });
        importer.define(lanes);
      })
      .Case([&](LLVM::masked_compressstore op) {
        Lanes lanes = importer.lanesOf(op->getOperand(0));
        forEachPacked(importer, op->getOperand(1), op->getOperand(2), op->getOperand(0).getType(),
                      [&](size_t i, const MemRef& place, const Expr& on) {
                        importer.store(place, {}, lanes[i], on);
                      });
      })
      .Case([&](LLVM::AtomicRMWOp op) { update(importer, op); })
      .Case<LLVM::MemcpyOp, LLVM::MemcpyInlineOp>([&](auto op) {
        if (fillDescriptorCopy(importer)) return;
        std::vector<MemRef> ranges = rangesOf(importer, {op.getDst(), op.getSrc()}, lengthOf(op));
        importer.copy(ranges[1], ranges[0]);
      })
      .Case([&](LLVM::MemmoveOp op) {
        std::vector<MemRef> ranges = rangesOf(importer, {op.getDst(), op.getSrc()}, op.getLen());
        importer.copy(importer.copyOf(ranges[1]), ranges[0]);
      })
      .Case<LLVM::MemsetOp, LLVM::MemsetInlineOp>([&](auto op) {
        MemRef range = rangesOf(importer, mlir::Value(op.getDst()), lengthOf(op))[0];
        importer.forEachPoint(range.sizes, [&](const Point& at) {
          importer.store(range, at, importer.valueOf(op.getVal()));
        });
      })
      .Case([&](LLVM::Prefetch) {})
      .Case([&](LLVM::AddressOfOp op) { addressOfGlobal(importer, op); })
      .Case([&](LLVM::PtrToIntOp op) { toInteger(importer, op); })
      .Case([&](LLVM::IntToPtrOp) {
        // It can stand in a descriptor, but nothing can be done with it.
        importer.define(Address{.mayBeAccessed = false});
      })
      .Case([&](LLVM::StackSaveOp op) { saveStack(importer, op); })
      .Case([&](LLVM::StackRestoreOp op) { restoreStack(importer, op.getPtr()); })
      .Default([&](mlir::Operation*) { known = false; });
  return known;
}

} // namespace plumb::internal
