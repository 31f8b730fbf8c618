#pragma once

#include "bridges/mlir/module.h"
#include "bridges/mlir/sharing.h"
#include "ir/build.h"
#include "ir/error.h"
#include "ir/function.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallBitVector.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/Operation.h>

#include <map>

namespace plumb::internal {

class Variable;

/// All `i64`, outermost first.
using Point = std::vector<Expr>;

inline Expr number(int64_t value) { return constant(i64, value); }

/// What the dialects' files share while one function is imported. MLIR's integers have no sign
/// and wrap, so they are held as unsigned, and `index` as `u64`.
class Importer {
public:
  /// Thrown when it matters whether an op copies; see Sharing.
  struct StaleCopy : Unsupported {
    using Unsupported::Unsupported;
  };

  /// Thrown when it depends on the run whether memory is freed, or which; see liveness.h.
  struct ConditionalFree {};
  /// Thrown when it may free the parameter at this place, and was not told so.
  struct FreedArgument {
    size_t parameter;
  };

  Importer(const ParsedModule& module, ImportedFunction& imported)
      : module(module), imported(imported), caveats(imported.caveats) {}

  /// One buffer, or one of several that is chosen at run time.
  struct Pointer {
    std::vector<Expr> buffers;
    /// An `i64`: the place of the chosen one.
    Expr which = constant(i64, 0);
    /// When it is poison, so that any access through it is undefined.
    Expr isPoison = boolean(false);

    [[nodiscard]] Expr isAt(size_t place) const {
      return buffers.size() == 1 ? boolean(true) : equal(which, constant(i64, Wide(place)));
    }
    bool operator==(const Pointer&) const = default;
  };
  /// A memref, or a tensor, which is a memref that nothing changes: a pointer, and the offset,
  /// sizes and strides of the elements.
  struct MemRef {
    Pointer pointer;
    Expr offset;
    Point sizes, strides;
    /// All of an argument, which is accessed by coordinates; or all of an allocation.
    enum Extent : uint8_t { Part, Argument, Allocation } whole = Part;

    static MemRef contiguous(Pointer pointer, Point sizes, Extent whole = Part);
    [[nodiscard]] Type element() const { return pointer.buffers[0].type(); }
    bool operator==(const MemRef&) const = default;
  };
  /// A vector's elements, the last axis fastest.
  using Lanes = std::vector<Expr>;
  /// A vector whose lanes cannot be written out; see long_vectors.h.
  struct LongVector {
    Point sizes;
    std::shared_ptr<const std::function<Expr(const Point&)>> formula;
    /// How many formulas deep it is.
    int depth = 0;
  };
  /// A pointer of the LLVM dialect; see pointers.h. One that has no buffers is null.
  struct Address {
    Pointer pointer;
    /// It is `count * unit` bytes into its buffer.
    Expr count = constant(i64, 0);
    int64_t unit = 0;
    Expr isPoison = boolean(false);
    /// When it was said to be `inbounds`, which nothing has checked yet.
    Expr claimsBounds = boolean(false);
    /// Where an allocation is padded for alignment, these take two pointers.
    bool mayBeAccessed = true, mayBeFreed = false;
    /// If it points at one of `slots`.
    std::optional<size_t> slot = {};
  };
  /// A struct, an array, a complex number or an integer of several words, with all that is nested
  /// in it in one list.
  struct Aggregate {
    std::vector<std::variant<Expr, Lanes, LongVector, Address>> leaves;
  };
  using Meaning = std::variant<Expr, Lanes, LongVector, MemRef, Address, Aggregate>;
  /// How a loop that does not count by one can go wrong.
  struct Counter {
    /// The most that it holds, and what it means to pass that.
    int64_t most;
    FaultKind onWrap;
    /// Whether each trip frees what it put on the stack.
    bool isScope;
  };

  /// Throws Unsupported, naming the current op and its place.
  [[noreturn]] void unsupported(const std::string& what = "") const;
  /// Of a scalar, or of the elements of anything else.
  [[nodiscard]] Type typeOf(mlir::Type type) const;
  [[nodiscard]] Type resultType(unsigned i = 0) const { return typeOf(op->getResult(i).getType()); }

  [[nodiscard]] const Meaning& meaningOf(mlir::Value value) const;
  [[nodiscard]] Expr valueOf(mlir::Value value) const;
  [[nodiscard]] Expr operand(unsigned i) const { return valueOf(op->getOperand(i)); }
  /// A scalar is one lane.
  [[nodiscard]] Lanes lanesOf(mlir::Value value) const;
  [[nodiscard]] MemRef memrefOf(mlir::Value value) const;
  [[nodiscard]] Expr indexOf(mlir::Value value) const;
  [[nodiscard]] Point pointOf(mlir::ValueRange values) const;
  /// Each dynamic entry of `entries` is the next of `operands`.
  [[nodiscard]] Point mixed(llvm::ArrayRef<int64_t> entries, mlir::ValueRange operands) const;

  /// Scalars are cast to the value's type, and named as it is.
  void bind(mlir::Value value, const Meaning& meaning);
  void bind(mlir::ValueRange values, std::span<const Meaning> given);
  void define(const Meaning& meaning, unsigned result = 0) { bind(op->getResult(result), meaning); }
  [[nodiscard]] std::string nameOf(mlir::Value value) const { return module.nameOf(value); }
  [[nodiscard]] std::string resultName() const;
  /// `e` as it is now, which later stores do not change.
  Expr named(const Expr& e, const std::string& name = "");
  void assume(const Expr& condition, FaultKind kind, const std::string& message);

  /// The statements that `build` emits.
  Block nested(const std::function<void()>& build);
  /// Imports all but the terminator, and returns what that yields.
  std::vector<Meaning> importBlock(mlir::Block& block, std::span<const Meaning> arguments = {});
  void importOp(mlir::Operation& next);
  /// Refuses, or notes, whatever the current op has that its dialect's importer does not look at.
  void checkOp();
  /// From `begin` up to `end`, by a positive `step`.
  void loop(const Expr& begin, const Expr& end, const Expr& step, LoopKind kind,
            const std::string& name, const std::function<void(const Expr&)>& build,
            Counter rules = {INT64_MAX, FaultKind::Undefined, true});
  /// The statements of a body that may be repeated. Unless it `isScope`, its allocas pile up.
  Block repeated(bool isScope, const std::function<void()>& build);
  /// A bool that may be anything, and is the same throughout a run.
  Expr openChoice();
  /// An `i64` that the machine fixes for the whole run, such as `vscale`. It becomes a parameter.
  Expr ofMachine(const std::string& name, int64_t least, int64_t most);
  void forEachPoint(const Point& sizes, const std::function<void(const Point&)>& build,
                    LoopKind kind = LoopKind::Serial);

  // Memory (memory.cpp).
  MemRef allocate(Type element, const Point& sizes, const std::string& name, int alignment = 1);
  /// Calls `unsupported` if it is chosen at run time.
  [[nodiscard]] Expr bufferOf(const MemRef& memref) const;
  /// An element, which must be in bounds wherever `mask` holds.
  Expr element(const MemRef& memref, const Point& at, const Expr& mask = boolean(true));
  void store(const MemRef& memref, const Point& at, const Expr& value,
             const Expr& mask = boolean(true));
  void copy(const MemRef& from, const MemRef& to);
  MemRef copyOf(const MemRef& source);
  /// Memory that holds the tensor's elements, and that the current op may change: the tensor's own
  /// if nothing reads that afterwards, or else a copy.
  MemRef writable(mlir::OpOperand& tensor);
  MemRef generate(Type element, const Point& sizes, const std::function<Expr(const Point&)>& value);
  void assumeSameSizes(const Point& a, const Point& b);
  /// That the memref has what its type says of its sizes, and of its layout.
  void assumeType(const MemRef& memref, mlir::Type type);
  Expr uninitialised(Type type);
  /// A value of any type: poison, or else uninitialised.
  Meaning undefined(mlir::Type type, bool isPoison);
  /// The buffer under all views, and how many bytes into that `buffer` starts.
  [[nodiscard]] std::pair<Expr, Expr> baseOf(const Expr& buffer) const {
    return viewed.contains(buffer) ? viewed.at(buffer) : std::pair(buffer, number(0));
  }
  [[nodiscard]] bool mayPointInto(const MemRef& memref, const ExprSet& bases) const;
  [[noreturn]] void staleCopy() const;
  /// Each tells `sharing` of an access to any of the memref's elements.
  void noteRead(const MemRef& memref);
  void noteWrite(const MemRef& memref);
  /// The memref goes where its pointer is not followed.
  void handOver(const MemRef& memref);
  /// Others may rely on how well the memref, which they get in this place, is aligned.
  /// Returns that alignment.
  Expr noteAlignment(const MemRef& memref, const std::string& place);
  /// Ends the life of a buffer that the current block allocated.
  void release(const Expr& buffer);
  /// Returns what `build` does. What that put on the stack is dead by then.
  std::vector<Meaning> inAllocationScope(const std::function<std::vector<Meaning>()>& build);

  const ParsedModule& module;
  ImportedFunction& imported;
  Caveats& caveats;
  /// Its parameters and its rules; `body` joins it at the end.
  Function function;
  mlir::Operation* op = nullptr;
  Block body;
  llvm::DenseMap<mlir::Value, Meaning> meanings;
  /// For each view, the buffer under all views and how many bytes into that it starts.
  ExprMap<std::pair<Expr, Expr>> viewed;
  ExprSet onStack, onDevice, readOnly;
  ExprMap<Point> extents;
  /// The alignments of allocations, and the buffers whose addresses are taken.
  ExprMap<int> alignments;
  ExprSet addressed;
  /// What is on the heap and not yet freed, and whether a loop allocates it.
  ExprMap<bool> onHeap;
  /// A callee may free these.
  ExprSet givenToCallees;
  int opaqueCalls = 0;
  /// The types that functions without a body had before they were lowered, by their paths.
  std::map<std::string, std::string> calleeTypes;
  /// The results of `to_buffer`, and whether the type of each leaves its layout open.
  ExprMap<bool> ofTensors;
  /// Stands for memory that a global may be, in `sharing` and `restricted`.
  Expr outside = Expr::buffer("outside", u8);
  /// Buffers that may only be read, though nothing says what a write would do.
  ExprSet borrowed;
  /// Buffers of which a `restrict` tensor has been made.
  ExprSet restricted;
  Sharing sharing;
  /// For an allocation whose layout may fold elements together: that layout, and its sizes.
  ExprMap<std::pair<mlir::AffineMap, Point>> layouts;
  /// Whether a loop repeats the current op within one allocation scope; and whether a parallel one
  /// holds it.
  bool stackPilesUp = false, isInParallel = false;
  /// Whether an op that may or may not copy is imported as both, under `openChoice`.
  bool sharesByChoice = false;
  /// Whether each allocation on the heap has a cell that says if it is live; and those cells.
  bool tracksLiveness = false;
  ExprMap<MemRef> liveCells;
  ExprSet freedConditionally;
  /// The places of the parameters that it may free.
  std::set<size_t> freedArguments;
  /// For each allocation that holds memrefs, its elements.
  llvm::MapVector<mlir::Value, std::vector<std::shared_ptr<Variable>>> heldMemRefs;
  /// What `ofMachine` has given.
  std::map<std::string, Expr> machineValues;
  /// While a lane of a long vector is computed: the lanes that have been so far.
  std::map<std::pair<const void*, std::vector<const ExprNode*>>, Expr> knownLanes;
  int openLanes = 0;
  /// The token of the last op that the device may still be running.
  mlir::Value runningOnDevice;
  /// Once lowered code has taken or given a memref: whether as a bare pointer.
  std::optional<bool> passesBarePointers;
  /// For each allocation: the block that has it to itself, and the values that point into it.
  struct Holders {
    mlir::Block* owner = nullptr;
    std::vector<mlir::Value> values;
  };
  ExprMap<Holders> holders;
  /// The ops that reduce floats in an order that is open.
  llvm::DenseSet<mlir::Operation*> openReductions;
  /// Whether the current op is the step of a reduction whose order is open.
  bool isInReduction = false;
  /// Whether an 8-bit float is an `f32` for the current op; see small_floats.h.
  bool widensSmallFloats = false;
  /// What the target's data layout gives `index`.
  int indexBits = 64;
  /// Most memrefs that could change never do. Their cells would only get in a proof's way.
  ExprSet unreadCells;
  /// The globals that can change, which are taken as arguments, by their paths.
  std::map<std::string, MemRef> globals;
  /// The functions that are being inlined.
  std::vector<mlir::Operation*> callers;
  /// Inside a launch: its block and thread indices, and then their counts.
  Point launch;
  /// Stack memory for a struct or a pointer. Only the block that allocates it may use it, so it is
  /// known here what it holds.
  struct Slot {
    mlir::Block* block = nullptr;
    mlir::Type type;
    std::optional<Meaning> contents;
    /// If it is for a copy of an unranked memref's descriptor: its size, and where it is.
    Expr bytes = {};
    bool isOnHeap = false;
  };
  std::vector<Slot> slots;
  /// For each unranked argument, by the buffer of its sizes: its rank, and the memory under it.
  ExprMap<std::pair<Expr, MemRef>> unrankedArguments;
  /// What stood at each `stacksave`.
  struct SavedStack {
    ExprSet onStack;
    size_t slots = 0;
    bool pilesUp = false;
  };
  llvm::DenseMap<mlir::Value, SavedStack> savedStacks;
  /// Ops that were imported as part of another, and are passed over.
  llvm::DenseSet<mlir::Operation*> absorbed;
  /// For each `parallel_insert_slice` at the end of a `forall`: what it inserts.
  llvm::DenseMap<mlir::Operation*, MemRef> inserted;
  /// Inside the payload of a linalg op: the iteration.
  Point payloadPoint;

private:
  /// The access to each buffer that the memref may point into.
  std::vector<Expr> placesOf(const MemRef& memref, const Point& at, const Expr& mask);

  int64_t opsImported = 0;
};

/// A buffer parameter with no padding.
Importer::MemRef addDense(Importer& importer, const std::string& name, Type element,
                          llvm::ArrayRef<int64_t> shape, Parameter::Role role);
/// That an `index` can count the argument's elements.
void assumeCountable(Importer& importer, const Importer::MemRef& argument);
/// When two of the memref's elements may be one cell.
Expr overlapsItself(const Importer::MemRef& memref);
template <class Printable> std::string textOf(Printable item) {
  std::string text;
  llvm::raw_string_ostream(text) << item;
  return text;
}

/// Gives the line to each statement that has none.
void markLines(std::span<Stmt> statements, int line);

/// If the buffer is a global: a number for it that is the same in any module.
std::optional<int64_t> globalTag(const Expr& buffer);
/// An `index` that was just an `i64` is that again.
Expr asSigned(const Expr& e);
Expr isWithin(const Expr& value, const Expr& end);
inline Expr poisonIf(const Expr& condition, const Expr& value) {
  return apply(Op::PoisonIf, {condition, value});
}
// These fold what is constant, and the IR's builders do not.
Expr plus(const Expr& a, const Expr& b);
Expr times(const Expr& a, const Expr& b);
Point pointOf(llvm::ArrayRef<int64_t> values);
/// Where a subscript is past the end of its row, it goes on into the next.
Point carriedOver(Point at, const Point& sizes);
/// Every point of a small static shape, the last axis fastest.
std::vector<std::vector<int64_t>> pointsOf(const Importer& importer, llvm::ArrayRef<int64_t> shape);

/// What makes an integer op give poison.
struct IntegerFlags {
  bool nsw = false, nuw = false, isExact = false;
};
IntegerFlags integerFlagsOf(mlir::Operation* op);
/// An op on scalars, by its name in `arith`. False if it has no such op.
bool importScalarOp(Importer& importer, llvm::StringRef name);
/// Whether `result`, which wrapped if it had to, is not what that op gives on unbounded integers.
Expr overflows(llvm::StringRef name, bool isSigned, const Expr& a, const Expr& b,
               const Expr& result);
/// `result`, or poison where the op of that name in `arith` breaks a flag.
Expr withFlags(llvm::StringRef name, IntegerFlags flags, const Expr& a, const Expr& b,
               const Expr& result);
/// `predicate` is `oeq`, `ult` and so on.
Expr compareFloats(llvm::StringRef predicate, const Expr& a, const Expr& b);
/// What a reduction of this kind gives for no terms.
Expr neutralOf(Importer& importer, llvm::StringRef kind, Type type);
/// The integer ops that `arith` and `index` share, by their names in `index`. False for any other.
bool importIntegerOp(Importer& importer, llvm::StringRef name);
/// `predicate` is `eq`, `slt` and so on.
Expr compareIntegers(llvm::StringRef predicate, const Expr& a, const Expr& b);
/// A step of a reduction, by the name of its kind in any dialect: `addi`, `maxsi`, `minimumf`.
Expr combine(Importer& importer, llvm::StringRef kind, const Expr& a, const Expr& b);
/// An op of `math`, by its name there; or null. For a unary op, `b` repeats `a`.
Expr applyMath(llvm::StringRef name, const Expr& a, const Expr& b);
/// `name` is `divs`, `remu` and so on.
Expr divided(Importer& importer, llvm::StringRef name, const Expr& a, const Expr& b);
/// The high half of the product of two `u64`s.
Expr highProduct(const Expr& a, const Expr& b);
/// Whether it is an integer of more than 64 bits.
bool isWide(mlir::Type type);
/// False unless the current op has such integers. `name` is that of the op in `arith`.
bool importWideOp(Importer& importer, llvm::StringRef name, llvm::StringRef predicate);
Importer::Aggregate wideConstant(Importer& importer, const llvm::APInt& value, mlir::Type type);
/// As `arith`'s casts, with integers signed or not.
Expr convert(Type type, const Expr& e, bool isSigned);
/// Notes that floats are added or multiplied in an order that is open.
void noteUnorderedReduction(Importer& importer);
/// Whether the op may give poison on overflow, so that the order of a reduction by it matters.
bool hasOverflowFlags(mlir::Operation* op);
/// The same bits as another type of that width.
Expr reinterpret(Importer& importer, Type type, const Expr& e);
Importer::Meaning constantOf(Importer& importer, mlir::Attribute value, mlir::Type type);
/// The lanes' bits, little-endian, as lanes of another type.
Importer::Lanes regroupBits(Importer& importer, const Importer::Lanes& lanes, Type to);
/// Runs `importScalar` on the current op with these for its operands, and returns its results.
std::vector<Expr> onScalars(Importer& importer, std::span<const Expr> operands,
                            void (*importScalar)(Importer&));
/// Poisons the result where the op's fastmath flags say so, and notes the others.
void applyFastMath(Importer& importer);
Point applyMap(Importer& importer, mlir::AffineMap map, const Point& operands);
/// A strided part of a memref or a tensor, without the dimensions that are dropped.
Importer::MemRef sliceOf(Importer& importer, const Importer::MemRef& source,
                         const llvm::SmallBitVector& dropped);
/// The ops that change a memref's or a tensor's shape, and have one name in both. False for any
/// other.
bool importShapeOp(Importer& importer);
/// The memref is a new allocation on the heap, or on the stack.
void noteOnHeap(Importer& importer, const Importer::MemRef& memref);
void noteOnStack(Importer& importer, const Importer::MemRef& memref);
void freeMemory(Importer& importer, const Importer::MemRef& memref, bool isOnDevice = false);
/// The bytes of a buffer from `shift` on, as elements of any type.
Importer::Pointer viewAs(Importer& importer, const Importer::Pointer& source, Type element,
                         const Expr& shift);
/// A `u64`: where the buffer starts.
Expr takeAddress(Importer& importer, const Importer::Pointer& pointer);
/// A global of either dialect. `value` is null unless it has an initial one.
Importer::MemRef importGlobal(Importer& importer, mlir::Operation* declared, mlir::MemRefType type,
                              mlir::Attribute value);
/// A plain load or store, of a scalar or of one of a memref's vectors.
void loadElement(Importer& importer, const Importer::MemRef& memref, Point at);
void storeElement(Importer& importer, mlir::Value value, const Importer::MemRef& memref, Point at);
/// `arith.select` of two memrefs.
Importer::MemRef chooseMemRef(Importer& importer, const Expr& condition, const Importer::MemRef& a,
                              const Importer::MemRef& b);
void loadVector(Importer& importer, const Importer::MemRef& memref, const Point& at,
                const Importer::Lanes& mask = {}, const Importer::Lanes& otherwise = {});
void storeVector(Importer& importer, mlir::Value vector, const Importer::MemRef& memref,
                 const Point& at, const Importer::Lanes& mask = {});
/// An `if` that gives the current op's results.
void importBranch(Importer& importer, const Expr& condition, mlir::Region& then,
                  mlir::Region& otherwise);
void importNest(Importer& importer, mlir::ValueRange variables, std::span<const Expr> begins,
                std::span<const Expr> ends, std::span<const Expr> steps, LoopKind kind,
                const std::function<void()>& build);
/// A liberty.
inline constexpr const char* orderedReduction = "has a parallel reduction whose order may matter";
/// A parallel nest over the body's arguments. `reduce` gets what each iteration yields.
void importReducingNest(
    Importer& importer, mlir::Block& body, const Point& begins, const Point& ends,
    const Point& steps,
    const std::function<void(const std::vector<Importer::Meaning>& parts)>& reduce);
/// A body of any number of blocks; returns what it returns or yields.
std::vector<Importer::Meaning> importRegion(Importer& importer, mlir::Region& region,
                                            std::span<const Importer::Meaning> arguments,
                                            mlir::TypeRange results);

/// A `func.call` or an `llvm.call`.
void importCall(Importer& importer);
/// Inlines a function's body.
std::vector<Importer::Meaning> inlineBody(Importer& importer, mlir::FunctionOpInterface callee,
                                          std::span<const Importer::Meaning> arguments);
/// An op whose meaning is not known is a call of something unknown.
void importUnknown(Importer& importer);
/// The op's name without its dialect; or that of the op in `arith` or `math` that lowers to it.
llvm::StringRef plainNameOf(mlir::Operation* op);
/// Whether the current op is one of the LLVM dialect that acts on each lane by itself.
bool isElementwiseInLlvm(mlir::Operation* op);
void importSoftmax(Importer& importer);
/// Each is false unless the current op is of that kind.
bool importWinograd(Importer& importer);
bool importDma(Importer& importer);
bool importHeldMemRefOp(Importer& importer);
bool importMatrixOp(Importer& importer);
/// A `!gpu.mma_matrix` is the vector of its elements. Any other type is itself.
mlir::Type asVector(mlir::Type type);
/// False unless the current op calls a function of C's `complex.h`.
bool importComplexCall(Importer& importer, llvm::StringRef callee);
/// Whether it is a GPU kernel, lowered or not.
bool isKernel(mlir::Operation* function);
/// The block arguments that stand for a GPU function's own memory.
void allocateAttributions(Importer& importer, mlir::ValueRange attributions);
/// Runs a kernel's body under a launch of any sizes.
void launchAlone(Importer& importer, mlir::FunctionOpInterface kernel,
                 const std::function<void()>& run);
/// Refuses the current op if it could meet one that the device has yet to finish.
void checkAgainstDevice(Importer& importer);
/// `a + b` or `a * b`, as the step of a reduction whose order is open. If it is written out, each
/// step but the first `continues` the one that is `a`.
Expr inOpenOrder(Op op, const Expr& a, const Expr& b, bool continues = false);

/// What a named linalg op yields, given an element of each operand; or empty if the op's own region
/// says it.
std::optional<Expr> namedPayload(Importer& importer, const std::function<Expr(unsigned)>& operand);
void importPrint(Importer& importer);
/// False unless the current op calls a function of MLIR's runner that `vector.print` is lowered to.
bool importRunnerPrint(Importer& importer, llvm::StringRef callee);

// One file a dialect. Each imports `importer.op`, or calls `unsupported`.
void importAffine(Importer& importer);
void importArith(Importer& importer);
void importBufferization(Importer& importer);
void importBuiltin(Importer& importer);
void importComplex(Importer& importer);
void importFunc(Importer& importer);
void importGpu(Importer& importer);
void importIndex(Importer& importer);
void importLinalg(Importer& importer);
void importLlvm(Importer& importer);
void importMath(Importer& importer);
void importMemRef(Importer& importer);
void importNvvm(Importer& importer);
void importScf(Importer& importer);
void importTensor(Importer& importer);
void importTosa(Importer& importer);
void importVector(Importer& importer);

} // namespace plumb::internal
