#pragma once

#include "bridges/mlir/importer.h"

/// The values of the LLVM dialect. A pointer is a buffer and an offset. A struct is known leaf by
/// leaf while it is imported, so a memref's descriptor leaves nothing in the IR:
///
///     %p = llvm.extractvalue %descriptor[1]
///     %q = llvm.getelementptr %p[%i]                 load buffer[i]
///     llvm.load %q
namespace plumb::internal {

/// The most that memory may be asked to be aligned to, in bytes.
constexpr int largestAlignment = 1 << 20;

// Aggregates (aggregates.cpp).
bool isPointer(mlir::Type type);
bool isAggregate(mlir::Type type);
/// The types of its fields, or none.
llvm::SmallVector<mlir::Type> fieldTypes(const Importer& importer, mlir::Type type);
llvm::SmallVector<mlir::Type> leafTypes(const Importer& importer, mlir::Type type);
Importer::Meaning leafOf(const Importer::Aggregate& aggregate, size_t place);
/// `leaf` is called for each, in order.
Importer::Aggregate aggregateOf(Importer& importer, mlir::Type type,
                                const std::function<Importer::Meaning(mlir::Type)>& leaf);
/// Calls `unsupported` if it holds a pointer.
Importer::Lanes scalarsOf(const Importer& importer, const Importer::Aggregate& aggregate);
Importer::Meaning fieldOf(Importer& importer, const Importer::Meaning& whole, mlir::Type type,
                          llvm::ArrayRef<int64_t> position);
Importer::Aggregate withField(Importer& importer, Importer::Aggregate whole, mlir::Type type,
                              llvm::ArrayRef<int64_t> position, const Importer::Meaning& field);
/// `select`, on two pointers or two aggregates.
Importer::Meaning choose(Importer& importer, const Expr& condition, const Importer::Meaning& a,
                         const Importer::Meaning& b);

// Pointers (pointers.cpp).
Importer::Address pointerIn(const Importer& importer, mlir::Value value);
/// The scalars that a type is made of; or bytes, if they are of several types.
Type scalarTypeIn(const Importer& importer, mlir::Type type);
/// How many bytes apart two of them lie.
int64_t strideOf(const Importer& importer, mlir::Type type);
/// Where each field of a struct, an array or a complex number starts, in bytes.
llvm::SmallVector<int64_t> fieldOffsets(const Importer& importer, mlir::Type type);
/// From the loads and stores that use the pointer. A wrong guess only costs a proof.
Type guessElementType(const Importer& importer, mlir::Value pointer);
/// `index * stride` bytes further.
Importer::Address advanced(Importer& importer, Importer::Address base, Expr index, int64_t stride,
                           bool inBounds, bool goesForward);
/// Checks what `inbounds` has claimed, for a use that does not access the address itself.
Importer::Address settled(Importer& importer, Importer::Address address);
/// The elements from the address on.
Importer::MemRef elementsAt(Importer& importer, const Importer::Address& address, Type element,
                            const Point& sizes);
/// To and from a memref of one element. `like` says what may be done with the address.
Importer::MemRef positionOf(Importer& importer, const Importer::Address& address);
Importer::Address addressOf(Importer& importer, const Importer::MemRef& position,
                            Importer::Address like);

// Memrefs as the LLVM dialect has them (descriptors.cpp).
/// The same value, in a type that lowering gives it or took it from.
Importer::Meaning converted(Importer& importer, const Importer::Meaning& value, mlir::Type from,
                            mlir::Type to);
/// Whether freeing `allocated` frees what `data` points into.
bool belongTogether(Importer& importer, const Importer::Address& allocated,
                    const Importer::Address& data);
/// Its fields are not where a caller looks for them.
void refusePacked(Importer& importer, mlir::Type type);

// How lowered functions take and give those (calling_convention.cpp).
struct LoweredArguments {
  std::vector<Importer::Meaning> values;
  /// For each, the argument that it is part of.
  std::vector<size_t> argumentOf;
};
LoweredArguments lowerArguments(Importer& importer, std::span<const Importer::Meaning> arguments,
                                mlir::TypeRange types, mlir::FunctionOpInterface callee);
/// A function that had these types takes and gives all of its memrefs as descriptors, or all as
/// bare pointers.
void requireOneConvention(Importer& importer, mlir::FunctionOpInterface lowered,
                          mlir::TypeRange arguments, mlir::TypeRange results);
std::vector<Importer::Meaning> raiseResults(Importer& importer,
                                            const std::vector<Importer::Meaning>& results,
                                            mlir::TypeRange from, mlir::TypeRange to);

/// The other way round, for the current op: a call of a function that had these types.
std::vector<Importer::Meaning> raiseOperands(Importer& importer, mlir::TypeRange types);
Importer::Meaning lowerResults(Importer& importer, std::span<const Importer::Meaning> results,
                               mlir::TypeRange from, mlir::Type to);

// An unranked memref is its rank, and the address of its descriptor (unranked.cpp).
bool isUnrankedDescriptor(const Importer& importer, mlir::Type type);
Importer::Meaning unrankedMemRefOf(Importer& importer, const Importer::Aggregate& header,
                                   mlir::UnrankedMemRefType type);
Importer::Aggregate unrankedHeaderOf(Importer& importer, const Importer::MemRef& memref,
                                     mlir::UnrankedMemRefType type);
/// An argument of any rank can only be asked for that and its sizes, or be given to a callee.
Importer::Aggregate addUnranked(Importer& importer, const std::string& name, Type element);
/// Calls `unsupported` unless it is one of those. Returns its sizes, and the memory under it.
std::pair<Importer::MemRef, Importer::MemRef> partsOfUnranked(Importer& importer,
                                                              const Importer::Aggregate& header);
/// False unless the current op asks one of those for its rank or a size.
bool importUnrankedQuery(Importer& importer);
/// Each is false unless the current op allocates, fills or frees a copy of such a descriptor.
bool allocateDescriptorCopy(Importer& importer, bool isOnHeap);
bool fillDescriptorCopy(Importer& importer);
bool freeDescriptorCopy(Importer& importer);

/// Runs what `llvm.emit_c_interface` asks for. It takes each descriptor by its address, and stores
/// a result that is a struct through its first argument.
std::vector<Importer::Meaning> runWrapper(Importer& importer, mlir::FunctionOpInterface wrapper,
                                          std::span<const Importer::Meaning> arguments,
                                          mlir::TypeRange types, mlir::TypeRange results);

// Ops (llvm_memory.cpp and library.cpp). Each is false unless the current op is one of its own.
bool importLlvmMemoryOp(Importer& importer);
/// `malloc`, `free`, `memrefCopy`, and the math functions of GPU libraries.
bool importLibraryCall(Importer& importer, llvm::StringRef callee);
/// What a `byval` argument points at.
Importer::Address copyOnStack(Importer& importer, const Importer::Address& source, mlir::Type type);
/// What a slot holds, and its type.
std::pair<Importer::Meaning, mlir::Type> contentsOf(Importer& importer,
                                                    const Importer::Address& slot);
/// A size in bytes, as a product whose factors are the sizes of the array that it is for.
struct ByteCount {
  /// In the order of the text; those that are constant too.
  Point factors;
  /// If one factor is spelt as the size of a type. That one is not among the others.
  mlir::Type element;
};
ByteCount byteCountOf(Importer& importer, mlir::Value bytes);
/// The factors that count elements of this size. Empty if the bytes may not be a multiple of it.
std::optional<Point> sizesOf(Importer& importer, const ByteCount& bytes, int64_t elementBytes);

} // namespace plumb::internal
