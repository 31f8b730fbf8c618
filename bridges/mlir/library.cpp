// The functions without a body that lowering calls, and whose meanings are known.

#include "bridges/mlir/pointers.h"
#include "ir/limits.h"

#include <mlir/Dialect/LLVMIR/LLVMDialect.h>

#include <bit>
#include <numeric>

namespace plumb::internal {
namespace {

namespace LLVM = mlir::LLVM;
using Address = Importer::Address;
using MemRef = Importer::MemRef;

constexpr int alignmentOfMalloc = 16;

/// The op that gives the value, if it is of this kind, on 32 or 64 bits, and has no flags.
template <class Arithmetic> Arithmetic plain(mlir::Value value) {
  auto op = value.getDefiningOp<Arithmetic>();
  return op && (value.getType().isInteger(64) || value.getType().isInteger(32)) &&
                 !hasOverflowFlags(op)
             ? op
             : nullptr;
}

/// Lowering spells `sizeof(T) * n` as the address of element `n` of an array at null.
LLVM::GEPOp asSizeOf(mlir::Value value) {
  auto cast = plain<LLVM::PtrToIntOp>(value);
  auto element = cast ? cast.getArg().getDefiningOp<LLVM::GEPOp>() : nullptr;
  return element && element.getBase().getDefiningOp<LLVM::ZeroOp>() &&
                 element.getIndices().size() == 1 &&
                 element.getNoWrapFlags() == LLVM::GEPNoWrapFlags::none
             ? element
             : nullptr;
}

/// Also of a value that has not been imported yet.
std::optional<int64_t> constantIn(mlir::Value value, bool mayBeDifference = true) {
  if (auto op = value.getDefiningOp<LLVM::ConstantOp>())
    if (auto number = mlir::dyn_cast<mlir::IntegerAttr>(op.getValue());
        number && value.getType().isInteger(64) && number.getValue().getBitWidth() == 64 &&
        number.getValue().isIntN(i32.bits))
      return int64_t(number.getValue().getZExtValue());
  auto op = mayBeDifference ? plain<LLVM::SubOp>(value) : nullptr;
  auto a = op ? constantIn(op.getLhs(), false) : std::nullopt;
  auto b = op ? constantIn(op.getRhs(), false) : std::nullopt;
  return a && b ? std::optional(*a - *b) : std::nullopt;
}

/// How lowering rounds what `malloc` gives up to an alignment.
struct Rounding {
  int64_t alignment = 0;
  /// The last gives the aligned pointer.
  std::vector<mlir::Operation*> ops;
};

/// `bumped = ptrtoint(raw) + (alignment - 1); inttoptr(bumped - bumped % alignment)`
std::optional<Rounding> roundingOf(mlir::Value raw) {
  auto onlyUser = [](mlir::Value value) {
    return value.hasOneUse() ? *value.user_begin() : nullptr;
  };
  for (mlir::Operation* user : raw.getUsers()) {
    if (!mlir::isa<LLVM::PtrToIntOp>(user)) continue;
    auto bumped = mlir::dyn_cast_or_null<LLVM::AddOp>(onlyUser(user->getResult(0)));
    if (!bumped || !plain<LLVM::AddOp>(bumped) || !bumped.getResult().hasNUses(2)) continue;
    for (mlir::Operation* next : bumped->getUsers()) {
      auto rounded = mlir::dyn_cast<LLVM::SubOp>(next);
      if (!rounded || !plain<LLVM::SubOp>(rounded) || rounded.getLhs() != bumped) continue;
      auto spare = plain<LLVM::URemOp>(rounded.getRhs());
      auto pointer = mlir::dyn_cast_or_null<LLVM::IntToPtrOp>(onlyUser(rounded));
      if (!spare || !pointer || spare.getLhs() != bumped) continue;
      int64_t alignment = constantIn(spare.getRhs()).value_or(0);
      if (std::has_single_bit(uint64_t(alignment)) && alignment <= largestAlignment &&
          constantIn(bumped.getRhs()) == alignment - 1 && !pointer.getDereferenceable())
        return Rounding{alignment, {user, bumped, spare, rounded, pointer}};
    }
  }
  return std::nullopt;
}

/// The sizes in the descriptor that the pointer is put in. They are only a guess.
Point describedSizes(Importer& importer, mlir::Value pointer) {
  std::map<int64_t, Expr> sizes;
  auto nextInsert = [](mlir::Value value) -> LLVM::InsertValueOp {
    for (mlir::Operation* user : value.getUsers())
      if (auto insert = mlir::dyn_cast<LLVM::InsertValueOp>(user)) return insert;
    return nullptr;
  };
  for (LLVM::InsertValueOp insert = nextInsert(pointer); insert; insert = nextInsert(insert)) {
    mlir::Value size = insert.getValue();
    if (insert.getPosition().size() != 2 || insert.getPosition()[0] != 3) continue;
    if (!size.getType().isInteger(64) || !(constantIn(size) || importer.meanings.contains(size)))
      return {};
    std::optional<int64_t> known = constantIn(size);
    sizes.try_emplace(insert.getPosition()[1], known ? number(*known) : importer.indexOf(size));
  }
  auto values = llvm::make_second_range(sizes);
  return {values.begin(), values.end()};
}

bool haveOneProduct(Point a, Point b) {
  auto takeConstants = [](Point& factors) {
    double product = 1;
    std::erase_if(factors, [&](const Expr& factor) {
      product *= double(factor.asInt().value_or(1));
      return factor.asInt() >= 0;
    });
    return product;
  };
  double scale = takeConstants(a);
  return scale == takeConstants(b) && scale <= double(limits::bufferBytes) &&
         std::ranges::is_permutation(a, b);
}

/// The allocation is the part that is aligned, and has none of the padding.
void allocate(Importer& importer, mlir::Value bytes, int64_t alignment) {
  mlir::Value raw = importer.op->getResult(0);
  std::optional<Rounding> rounding = roundingOf(raw);
  mlir::Value data = rounding ? rounding->ops.back()->getResult(0) : raw;
  std::optional<int64_t> fixed = constantIn(bytes);
  ByteCount count;
  if (rounding) {
    alignment = std::max(alignment, rounding->alignment);
    auto padded = plain<LLVM::AddOp>(bytes);
    if (padded && constantIn(padded.getRhs()) >= rounding->alignment - 1 &&
        constantIn(padded.getRhs()) <= rounding->alignment)
      count = byteCountOf(importer, padded.getLhs());
    else if (fixed >= rounding->alignment)
      count = {{number(*fixed - rounding->alignment)}};
    else
      importer.unsupported("other padding than its alignment needs");
  } else {
    count = byteCountOf(importer, bytes);
  }
  Type element =
      count.element ? scalarTypeIn(importer, count.element) : guessElementType(importer, data);
  // The padding needs one byte less than it is usually given.
  if (rounding && fixed && count.factors == Point{number(*fixed - rounding->alignment)} &&
      (*fixed - rounding->alignment + 1) % element.bytes() == 0 &&
      !haveOneProduct(describedSizes(importer, data), count.factors))
    count = {{number(*fixed - rounding->alignment + 1)}};
  std::optional<Point> sizes = sizesOf(importer, count, element.bytes());
  if (!sizes) sizes = sizesOf(importer, count, (element = u8).bytes());
  // Lowering multiplies from the innermost dimension out.
  std::ranges::reverse(sizes.value());
  if (Point described = describedSizes(importer, data); haveOneProduct(described, *sizes))
    sizes = described;
  // Two negative factors would give a size like any other.
  if (llvm::count_if(*sizes, [](const Expr& size) { return size.asInt().value_or(-1) < 0; }) > 1)
    for (const Expr& size : *sizes)
      importer.assume(atMost(number(0), size), FaultKind::Unsupported, "has a negative size");
  MemRef memory = importer.allocate(element, *sizes, importer.nameOf(data), int(alignment));
  noteOnHeap(importer, memory);
  importer.define(
      Address{.pointer = memory.pointer, .mayBeAccessed = !rounding, .mayBeFreed = true});
  if (!rounding) return;
  importer.absorbed.insert_range(rounding->ops);
  importer.bind(data, Address{memory.pointer});
}

void release(Importer& importer) {
  Address address = pointerIn(importer, importer.op->getOperand(0));
  if (!address.mayBeFreed) importer.unsupported("a pointer that 'malloc' may not have given");
  MemRef position = positionOf(importer, address);
  if (!position.offset.isInt(0))
    importer.assume(equal(position.offset, number(0)), FaultKind::Lifetime,
                    "frees a pointer into the middle of an allocation");
  freeMemory(importer, position);
}

/// What the runner's copy is given: the address of a rank and of the address of a descriptor.
MemRef describedAt(Importer& importer, mlir::Value pointer, int64_t elementBytes) {
  auto [unranked, outer] = contentsOf(importer, pointerIn(importer, pointer));
  const auto* header = std::get_if<Importer::Aggregate>(&unranked);
  llvm::SmallVector<mlir::Type> fields = fieldTypes(importer, outer);
  if (fields.size() != 2 || !fields[0].isInteger(64) || !isPointer(fields[1]))
    importer.unsupported("something else than a descriptor");
  auto [ranked, inner] = contentsOf(importer, std::get<Address>(header->leaves[1]));
  llvm::SmallVector<mlir::Type> types = leafTypes(importer, inner);
  int64_t rank = std::get<Expr>(header->leaves[0]).asInt().value_or(-1);
  if (rank < 0 || rank > limits::rank || std::ssize(types) != 3 + 2 * rank ||
      !isPointer(types[0]) || !isPointer(types[1]) ||
      !llvm::all_of(llvm::drop_begin(types, 2), [](mlir::Type t) { return t.isInteger(64); }))
    importer.unsupported("a descriptor of another rank than it is said to have");
  const auto& leaves = std::get<Importer::Aggregate>(ranked).leaves;
  const auto& data = std::get<Address>(leaves[1]);
  const std::vector<Expr>& buffers = data.pointer.buffers;
  bool isWhole = !buffers.empty() && buffers[0].type().bytes() == elementBytes;
  MemRef memref =
      elementsAt(importer, settled(importer, data), isWhole ? buffers[0].type() : u8, {});
  auto integer = [&](int64_t i) { return cast(i64, asSigned(std::get<Expr>(leaves[i]))); };
  Expr scale = number(isWhole ? 1 : elementBytes);
  memref.offset = plus(memref.offset, times(integer(2), scale));
  for (int64_t d = 0; d < rank; ++d) {
    memref.sizes.push_back(integer(3 + d));
    memref.strides.push_back(times(integer(3 + rank + d), scale));
  }
  if (isWhole) return memref;
  memref.sizes.push_back(scale);
  memref.strides.push_back(number(1));
  return memref;
}

void copyByDescriptors(Importer& importer) {
  mlir::Operation* op = importer.op;
  int64_t bytes = importer.indexOf(op->getOperand(0)).asInt().value_or(0);
  if (bytes <= 0 || bytes > largestAlignment) importer.unsupported("this size of element");
  MemRef from = describedAt(importer, op->getOperand(1), bytes);
  MemRef to = describedAt(importer, op->getOperand(2), bytes);
  if (from.element() != to.element() || from.sizes.size() != to.sizes.size())
    importer.unsupported("memrefs of two types");
  // The runner goes by the source's sizes alone.
  to.sizes = from.sizes;
  importer.copy(from, to);
}

bool isAbort(const Importer& importer, mlir::Operation* op) {
  auto call = mlir::dyn_cast_or_null<LLVM::CallOp>(op);
  if (!call || call.getCallee() != "abort" || op->getNumOperands() + op->getNumResults() > 0)
    return false;
  auto callee =
      mlir::dyn_cast_or_null<LLVM::LLVMFuncOp>(importer.module.lookUp(op, call.getCalleeAttr()));
  return callee && callee.isExternal();
}

/// Such as `expf`, `__nv_expf` and `__ocml_exp_f32`.
bool importMathCall(Importer& importer, llvm::StringRef name) {
  mlir::Operation* op = importer.op;
  if (op->getNumResults() != 1 || op->getNumOperands() == 0) return false;
  mlir::Type type = op->getResult(0).getType();
  if ((!type.isF32() && !type.isF64()) ||
      !llvm::all_of(op->getOperandTypes(), [&](mlir::Type each) { return each == type; }))
    return false;
  name.consume_front("__nv_");
  bool isNamedSo = name.consume_front("__ocml_") ? name.consume_back(type.isF32() ? "_f32" : "_f64")
                                                 : type.isF64() || name.consume_back("f");
  unsigned count = name == "fma" ? 3 : name == "pow" || name == "atan2" ? 2 : 1;
  // The last are names of MLIR's own.
  if (!isNamedSo || op->getNumOperands() != count || name.starts_with("is") ||
      llvm::is_contained({"powf", "fpowi", "absf", "absi", "ctpop", "ctlz", "cttz", "copysign"},
                         name))
    return false;
  Expr a = importer.operand(0);
  Expr last = importer.operand(count - 1);
  Expr value = name == "fma" ? apply(Op::Fma, {a, importer.operand(1), last})
                             : applyMath(name == "pow"    ? "powf"
                                         : name == "fabs" ? "absf"
                                         : name == "rint" ? "roundeven"
                                                          : name,
                                         a, last);
  if (!value) return false;
  importer.define(value);
  return true;
}

} // namespace

ByteCount byteCountOf(Importer& importer, mlir::Value bytes) {
  constexpr size_t mostFactors = 16;
  ByteCount count;
  std::vector<mlir::Value> open{bytes};
  while (!open.empty()) {
    mlir::Value value = open.back();
    open.pop_back();
    bool maySplit = open.size() + count.factors.size() < mostFactors;
    if (auto product = plain<LLVM::MulOp>(value);
        product && maySplit && value.getType() == bytes.getType()) {
      open.insert(open.end(), {product.getRhs(), product.getLhs()});
    } else if (LLVM::GEPOp element = asSizeOf(value);
               element && !count.element && value.getType() == bytes.getType()) {
      count.element = element.getElemType();
      if (auto index = llvm::dyn_cast<mlir::Value>(element.getIndices()[0]))
        open.push_back(index);
      else
        count.factors.push_back(number(element.getRawConstantIndices()[0]));
    } else {
      // A narrower length has no sign, but a narrower index has.
      count.factors.push_back(value == bytes && !value.getType().isInteger(64)
                                  ? cast(i64, importer.valueOf(value))
                                  : importer.indexOf(value));
    }
  }
  if (!bytes.getType().isInteger(64) && (count.element || count.factors.size() > 1)) {
    Expr all =
        std::accumulate(count.factors.begin(), count.factors.end(),
                        number(count.element ? strideOf(importer, count.element) : 1), times);
    importer.assume(isWithin(all, number(int64_t(u32.max()) + 1)), FaultKind::Unsupported,
                    "has a size that does not fit 32 bits");
  }
  return count;
}

std::optional<Point> sizesOf(Importer& importer, const ByteCount& bytes, int64_t elementBytes) {
  Point sizes = bytes.factors;
  // Their product would wrap.
  double scale = 1;
  for (const Expr& size : sizes) scale *= std::abs(double(size.asInt().value_or(1)));
  if (scale > double(limits::bufferBytes)) importer.unsupported("a size that no buffer has");
  if (bytes.element) sizes.insert(sizes.begin(), number(strideOf(importer, bytes.element)));
  auto multiple = llvm::find_if(sizes, [&](const Expr& size) {
    return size.asInt() > 0 && *size.asInt() % elementBytes == 0;
  });
  if (multiple != sizes.end())
    *multiple = number(*multiple->asInt() / elementBytes);
  else if (elementBytes != 1)
    return std::nullopt;
  std::erase_if(sizes, [](const Expr& size) { return size.isInt(1); });
  return sizes;
}

bool importLibraryCall(Importer& importer, llvm::StringRef callee) {
  mlir::Operation* op = importer.op;
  // `p` is a pointer and `i` an integer as wide as an index.
  auto spelt = [&](mlir::TypeRange types) {
    std::string letters;
    for (mlir::Type type : types)
      letters += isPointer(type) ? 'p' : type.isInteger(importer.indexBits) ? 'i' : '?';
    return letters;
  };
  std::string call =
      concat(callee.str(), '(', spelt(op->getOperandTypes()), ')', spelt(op->getResultTypes()));
  if (call == "malloc(i)p") {
    if (!allocateDescriptorCopy(importer, true))
      allocate(importer, op->getOperand(0), alignmentOfMalloc);
  } else if (call == "aligned_alloc(ii)p") {
    int64_t alignment = importer.indexOf(op->getOperand(0)).asInt().value_or(0);
    if (!std::has_single_bit(uint64_t(alignment)) || alignment < 0 || alignment > largestAlignment)
      importer.unsupported("this alignment");
    allocate(importer, op->getOperand(1), alignment);
  } else if (call == "free(p)") {
    if (!freeDescriptorCopy(importer)) release(importer);
  } else if (call == "abort()") {
    importer.body.emplace_back(
        Require{.condition = boolean(false),
                .message = concat("it aborts at ", importer.module.placeOf(op).str()),
                .isAssertion = true});
  } else if (call == "puts(p)" && isAbort(importer, op->getNextNode())) {
    importer.imported.assumptions.insert("the message of an assertion does not matter");
  } else if (call == "memrefCopy(ipp)") {
    copyByDescriptors(importer);
  } else if (importMathCall(importer, callee) || importComplexCall(importer, callee)) {
    importer.imported.assumptions.insert("a math library's function is what its name says");
  } else {
    return false;
  }
  return true;
}

} // namespace plumb::internal
