// A function returns an unranked memref's descriptor in memory from `malloc`. Its caller copies
// that to its own stack, and frees it.

#include "bridges/mlir/pointers.h"
#include "ir/limits.h"

#include <mlir/Dialect/LLVMIR/LLVMDialect.h>

namespace plumb::internal {
namespace {

namespace LLVM = mlir::LLVM;
using Address = Importer::Address;

/// It fits any memref of that rank.
mlir::MemRefType withRank(mlir::UnrankedMemRefType type, int64_t rank) {
  std::vector<int64_t> open(rank, mlir::ShapedType::kDynamic);
  return mlir::MemRefType::get(
      open, type.getElementType(),
      mlir::StridedLayoutAttr::get(type.getContext(), mlir::ShapedType::kDynamic, open),
      type.getMemorySpace());
}

} // namespace

bool isUnrankedDescriptor(const Importer& importer, mlir::Type type) {
  auto record = mlir::dyn_cast<LLVM::LLVMStructType>(type);
  return record && importer.indexBits == u64.bits && record.getBody().size() == 2 &&
         record.getBody()[0].isInteger(u64.bits) &&
         record.getBody()[1] == LLVM::LLVMPointerType::get(type.getContext());
}

Importer::Meaning unrankedMemRefOf(Importer& importer, const Importer::Aggregate& header,
                                   mlir::UnrankedMemRefType type) {
  if (!std::get<Address>(header.leaves[1]).slot) {
    if (partsOfUnranked(importer, header).second.element() != importer.typeOf(type))
      importer.unsupported("two element types");
    return header;
  }
  int64_t rank = std::get<Expr>(header.leaves[0]).asInt().value_or(-1);
  if (rank < 0 || rank > limits::rank) importer.unsupported("a rank that is chosen at run time");
  auto [descriptor, stored] = contentsOf(importer, std::get<Address>(header.leaves[1]));
  if (!isAggregate(stored)) importer.unsupported("something else than a descriptor");
  return converted(importer, descriptor, stored, withRank(type, rank));
}

Importer::Aggregate unrankedHeaderOf(Importer& importer, const Importer::MemRef& memref,
                                     mlir::UnrankedMemRefType type) {
  mlir::MLIRContext* context = type.getContext();
  int64_t rank = std::ssize(memref.sizes);
  mlir::Type pointer = LLVM::LLVMPointerType::get(context);
  mlir::Type index = mlir::IntegerType::get(context, u64.bits);
  llvm::SmallVector<mlir::Type> fields{pointer, pointer, index};
  if (rank > 0) fields.append(2, LLVM::LLVMArrayType::get(index, rank));
  mlir::Type stored = LLVM::LLVMStructType::getLiteral(context, fields);
  Importer::Meaning descriptor = converted(importer, memref, withRank(type, rank), stored);
  importer.slots.push_back({importer.op->getBlock(), stored, descriptor});
  return {{constant(u64, rank), Address{.slot = importer.slots.size() - 1}}};
}

Importer::Aggregate addUnranked(Importer& importer, const std::string& name, Type element) {
  if (importer.indexBits != u64.bits) importer.unsupported("an argument that has no rank");
  constexpr uint8_t bitsOfSize = 48;
  int64_t open = mlir::ShapedType::kDynamic;
  Importer::MemRef memory = addDense(importer, name, element, open, Parameter::InOut);
  Importer::MemRef sizes =
      addDense(importer, name + ".sizes", {Type::UInt, bitsOfSize}, open, Parameter::Input);
  Expr rank = cast(u64, asSigned(sizes.sizes[0]));
  importer.unrankedArguments[importer.bufferOf(sizes)] = {sizes.sizes[0], memory};
  return {{rank, Address{.pointer = sizes.pointer, .mayBeAccessed = false}}};
}

std::pair<Importer::MemRef, Importer::MemRef> partsOfUnranked(Importer& importer,
                                                              const Importer::Aggregate& header) {
  const auto& address = std::get<Address>(header.leaves[1]);
  auto found = address.pointer.buffers.size() == 1
                   ? importer.unrankedArguments.find(address.pointer.buffers[0])
                   : importer.unrankedArguments.end();
  if (found == importer.unrankedArguments.end() || !address.count.isInt(0) ||
      !address.isPoison.isInt(0))
    importer.unsupported("a rank that is chosen at run time");
  const auto& [rank, memory] = found->second;
  if (Expr said = asSigned(std::get<Expr>(header.leaves[0])); said != rank)
    importer.assume(equal(said, rank), FaultKind::Unsupported, "has another rank than its memref");
  return {Importer::MemRef::contiguous(address.pointer, {rank}, Importer::MemRef::Argument),
          memory};
}

bool importUnrankedQuery(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().stripDialect();
  if (name != "rank" && name != "dim") return false;
  const auto* header = std::get_if<Importer::Aggregate>(&importer.meaningOf(op->getOperand(0)));
  if (header == nullptr) return false;
  Importer::MemRef sizes = partsOfUnranked(importer, *header).first;
  importer.define(name == "rank" ? sizes.sizes[0]
                                 : importer.element(sizes, {importer.indexOf(op->getOperand(1))}));
  return true;
}

bool allocateDescriptorCopy(Importer& importer, bool isOnHeap) {
  mlir::Operation* op = importer.op;
  bool isForCopy = llvm::any_of(op->getUsers(), [&](mlir::Operation* user) {
    auto copy = mlir::dyn_cast<LLVM::MemcpyOp>(user);
    auto source = copy ? copy.getSrc().getDefiningOp<LLVM::ExtractValueOp>() : nullptr;
    return source && copy.getDst() == op->getResult(0) &&
           isUnrankedDescriptor(importer, source.getContainer().getType());
  });
  if (!isForCopy) return false;
  if (importer.sharing.isInLoop()) importer.unsupported("a copy of a descriptor, in a loop");
  importer.slots.push_back({op->getBlock(), {}, {}, cast(u64, importer.operand(0)), isOnHeap});
  importer.define(Address{.slot = importer.slots.size() - 1});
  return true;
}

bool fillDescriptorCopy(Importer& importer) {
  auto op = mlir::dyn_cast<LLVM::MemcpyOp>(importer.op);
  std::optional<size_t> place = op ? pointerIn(importer, op.getDst()).slot : std::nullopt;
  if (!place || !importer.slots[*place].bytes) return false;
  auto [contents, type] = contentsOf(importer, pointerIn(importer, op.getSrc()));
  Importer::Slot& copy = importer.slots[*place];
  llvm::SmallVector<mlir::Type> leaves = leafTypes(importer, type);
  auto isWord = [](mlir::Type leaf) { return isPointer(leaf) || leaf.isInteger(u64.bits); };
  if (copy.block != op->getBlock() || copy.contents || op.getIsVolatile() ||
      !llvm::all_of(leaves, isWord))
    importer.unsupported("this copy of a struct");
  Expr size = constant(u64, leaves.size() * sizeof(uint64_t));
  importer.assume(both(equal(copy.bytes, size), equal(cast(u64, importer.operand(2)), size)),
                  FaultKind::Unsupported, "copies another size than the descriptor has");
  copy.type = type;
  copy.contents = contents;
  return true;
}

bool freeDescriptorCopy(Importer& importer) {
  std::optional<size_t> place = pointerIn(importer, importer.op->getOperand(0)).slot;
  if (!place || !std::exchange(importer.slots[*place].isOnHeap, false)) return false;
  if (importer.sharing.isInLoop()) importer.unsupported("a copy of a descriptor, in a loop");
  importer.slots[*place].block = nullptr;
  return true;
}

} // namespace plumb::internal
