// A lowered function takes each field of a descriptor as an argument, and gives several results as
// one struct.

#include "bridges/mlir/pointers.h"

#include <mlir/Dialect/LLVMIR/LLVMTypes.h>

namespace plumb::internal {
namespace {

using Address = Importer::Address;
using Aggregate = Importer::Aggregate;
using Meaning = Importer::Meaning;

/// Takes from `lowered` the types that stand for one argument; several make a struct.
mlir::Type takeArgument(Importer& importer, mlir::Type type, bool spellsOut,
                        llvm::ArrayRef<mlir::Type>& lowered) {
  auto memref = spellsOut ? mlir::dyn_cast<mlir::BaseMemRefType>(type) : nullptr;
  size_t count = !memref ? 1 : memref.hasRank() ? 3 + 2 * memref.getRank() : 2;
  if (lowered.size() < count || (memref && llvm::any_of(lowered.take_front(count), isAggregate)))
    importer.unsupported("arguments that are not what lowering makes of the earlier ones");
  llvm::ArrayRef<mlir::Type> taken =
      std::exchange(lowered, lowered.drop_front(count)).take_front(count);
  return memref ? mlir::LLVM::LLVMStructType::getLiteral(type.getContext(), taken) : taken[0];
}

void noteConvention(Importer& importer, bool isBare) {
  if (std::exchange(importer.passesBarePointers, isBare) == !isBare)
    importer.unsupported("both descriptors and bare pointers");
}

/// The caller frees the descriptor of each unranked result, once.
void handOverDescriptor(Importer& importer, const Aggregate& header) {
  std::optional<size_t> place = std::get<Address>(header.leaves[1]).slot;
  if (!place || !std::exchange(importer.slots[*place].isOnHeap, false))
    importer.unsupported("a descriptor that the caller cannot free");
  importer.slots[*place].block = importer.op->getBlock();
}

} // namespace

LoweredArguments lowerArguments(Importer& importer, std::span<const Meaning> arguments,
                                mlir::TypeRange types, mlir::FunctionOpInterface callee) {
  llvm::ArrayRef<mlir::Type> wanted = callee.getArgumentTypes();
  bool spellsOut = wanted.size() != types.size();
  LoweredArguments lowered;
  for (auto [i, type] : llvm::enumerate(types)) {
    size_t left = wanted.size();
    Meaning value =
        converted(importer, arguments[i], type, takeArgument(importer, type, spellsOut, wanted));
    size_t count = left - wanted.size();
    for (size_t k = 0; k < count; ++k)
      lowered.values.push_back(count == 1 ? value : leafOf(std::get<Aggregate>(value), k));
    lowered.argumentOf.resize(lowered.values.size(), i);
  }
  if (!wanted.empty()) importer.unsupported("more arguments than before it was lowered");
  return lowered;
}

std::vector<Meaning> raiseOperands(Importer& importer, mlir::TypeRange types) {
  llvm::SmallVector<mlir::Type> all(importer.op->getOperandTypes());
  llvm::ArrayRef<mlir::Type> given = all;
  auto next = importer.op->operand_begin();
  std::vector<Meaning> raised;
  for (mlir::Type type : types) {
    size_t left = given.size();
    mlir::Type lowered = takeArgument(importer, type, all.size() != types.size(), given);
    auto operand = [&](mlir::Type) { return importer.meaningOf(*next++); };
    if (left - given.size() == 1 && mlir::isa<mlir::BaseMemRefType>(type) && !isPointer(lowered))
      importer.unsupported("a descriptor that is one argument");
    if (mlir::isa<mlir::BaseMemRefType>(type)) noteConvention(importer, isPointer(lowered));
    raised.push_back(converted(importer,
                               left - given.size() == 1 ? operand(lowered)
                                                        : aggregateOf(importer, lowered, operand),
                               lowered, type));
  }
  if (!given.empty()) importer.unsupported("more arguments than before it was lowered");
  return raised;
}

Meaning lowerResults(Importer& importer, std::span<const Meaning> results, mlir::TypeRange from,
                     mlir::Type to) {
  auto lowered = [&](size_t i, mlir::Type type) {
    if (mlir::isa<mlir::BaseMemRefType>(from[i])) noteConvention(importer, isPointer(type));
    return converted(importer, results[i], from[i], type);
  };
  if (from.size() == 1) return lowered(0, to);
  refusePacked(importer, to);
  llvm::SmallVector<mlir::Type> fields = fieldTypes(importer, to);
  if (fields.size() != from.size())
    importer.unsupported("other results than before it was lowered");
  Aggregate all = aggregateOf(importer, to, [](mlir::Type) { return Expr(); });
  for (auto [i, field] : llvm::enumerate(fields))
    all = withField(importer, all, to, int64_t(i), lowered(i, field));
  return all;
}

void requireOneConvention(Importer& importer, mlir::FunctionOpInterface lowered,
                          mlir::TypeRange arguments, mlir::TypeRange results) {
  bool spellsOut = lowered.getNumArguments() != arguments.size();
  for (auto [was, is] : llvm::zip(arguments, lowered.getArgumentTypes())) {
    if (!mlir::isa<mlir::MemRefType>(was)) continue;
    if (!spellsOut && !isPointer(is)) importer.unsupported("a descriptor that is one argument");
    noteConvention(importer, !spellsOut);
  }
  llvm::SmallVector<mlir::Type> given(lowered.getResultTypes());
  if (results.size() > 1 && given.size() == 1) given = fieldTypes(importer, given[0]);
  for (auto [was, is] : llvm::zip(results, given))
    if (mlir::isa<mlir::MemRefType>(was)) noteConvention(importer, isPointer(is));
}

std::vector<Meaning> raiseResults(Importer& importer, const std::vector<Meaning>& results,
                                  mlir::TypeRange from, mlir::TypeRange to) {
  // Several results are one struct.
  bool isStruct = to.size() > 1 && from.size() == 1;
  llvm::SmallVector<mlir::Type> types(from);
  if (isStruct) {
    refusePacked(importer, from[0]);
    types = fieldTypes(importer, from[0]);
  }
  if (types.size() != to.size()) importer.unsupported("other results than before it was lowered");
  std::vector<Meaning> raised;
  for (size_t i = 0; i < to.size(); ++i) {
    Meaning result = isStruct ? fieldOf(importer, results[0], from[0], int64_t(i)) : results[i];
    // A caller frees the one pointer that it gets.
    if (const auto* bare = std::get_if<Address>(&result);
        bare != nullptr && mlir::isa<mlir::MemRefType>(to[i]) &&
        llvm::any_of(bare->pointer.buffers,
                     [&](const Expr& buffer) {
                       return importer.onHeap.contains(importer.baseOf(buffer).first);
                     }) &&
        !belongTogether(importer, *bare, *bare))
      importer.unsupported("a bare result that cannot be freed");
    if (mlir::isa<mlir::UnrankedMemRefType>(to[i]) && isUnrankedDescriptor(importer, types[i]))
      handOverDescriptor(importer, std::get<Aggregate>(result));
    Meaning value = converted(importer, result, types[i], to[i]);
    if (auto* scalar = std::get_if<Expr>(&value)) *scalar = cast(importer.typeOf(to[i]), *scalar);
    raised.push_back(std::move(value));
  }
  return raised;
}

std::vector<Meaning> runWrapper(Importer& importer, mlir::FunctionOpInterface wrapper,
                                std::span<const Meaning> arguments, mlir::TypeRange types,
                                mlir::TypeRange results) {
  mlir::Block* entry = &wrapper.getFunctionBody().front();
  size_t extra = wrapper.getNumArguments() - types.size();
  // The type of a struct in memory is that of its one load or store.
  auto slotFor = [&](mlir::Value pointer) {
    mlir::Operation* use = pointer.hasOneUse() ? *pointer.user_begin() : nullptr;
    if (!isPointer(pointer.getType()) || use == nullptr)
      importer.unsupported("other arguments than a C wrapper has");
    importer.slots.push_back({entry, use->getNumResults() == 1 ? use->getResult(0).getType()
                                                               : use->getOperand(0).getType()});
    return Address{.slot = importer.slots.size() - 1};
  };
  // A struct is stored through the first argument, and any other result is returned.
  auto isStruct = llvm::IsaPred<mlir::LLVM::LLVMStructType>;
  if (extra > 1 || llvm::any_of(wrapper.getResultTypes(), isStruct))
    importer.unsupported("other arguments than a C wrapper has");
  std::vector<Meaning> given;
  size_t returned = importer.slots.size();
  if (extra == 1) given.emplace_back(slotFor(entry->getArgument(0)));
  for (auto [argument, value, type] :
       llvm::zip(entry->getArguments().drop_front(extra), arguments, types)) {
    if (!mlir::isa<mlir::MemRefType>(type)) {
      given.push_back(converted(importer, value, type, argument.getType()));
      continue;
    }
    given.emplace_back(slotFor(argument));
    importer.slots.back().contents = converted(importer, value, type, importer.slots.back().type);
  }
  std::vector<Meaning> values =
      importRegion(importer, wrapper.getFunctionBody(), given, wrapper.getResultTypes());
  if (extra == 0) return raiseResults(importer, values, wrapper.getResultTypes(), results);
  Importer::Slot slot = importer.slots[returned];
  if (!slot.contents || !values.empty() || !isStruct(slot.type))
    importer.unsupported("a result that it does not store");
  return raiseResults(importer, {*slot.contents}, slot.type, results);
}

} // namespace plumb::internal
