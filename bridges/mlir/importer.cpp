#include "bridges/mlir/importer.h"

#include "bridges/mlir/attributes.h"
#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/pointers.h"
#include "bridges/mlir/small_floats.h"
#include "ir/limits.h"
#include "ir/walk.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/xxhash.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>
#include <mlir/IR/TypeUtilities.h>

namespace plumb::internal {
namespace {

/// Imports an op on vectors or tensors as that op on each element.
void importElementwise(Importer& importer, void (*importScalar)(Importer&)) {
  mlir::Operation* op = importer.op;
  if (hasLongVectors(op)) return importLongElementwise(importer, importScalar);
  std::vector<Importer::Meaning> whole;
  for (mlir::Value operand : op->getOperands()) whole.push_back(importer.meaningOf(operand));
  auto onElements = [&](const std::function<Expr(const Importer::Meaning&)>& elementOf) {
    std::vector<Expr> elements;
    for (const Importer::Meaning& operand : whole)
      elements.push_back(std::holds_alternative<Expr>(operand) ? std::get<Expr>(operand)
                                                               : elementOf(operand));
    return onScalars(importer, elements, importScalar);
  };

  std::vector<Importer::Meaning> results;
  if (auto type = mlir::dyn_cast<mlir::VectorType>(op->getResult(0).getType())) {
    results.resize(op->getNumResults(), Importer::Lanes());
    for (int64_t lane = 0; lane < type.getNumElements(); ++lane) {
      std::vector<Expr> values = onElements(
          [&](const Importer::Meaning& vector) { return std::get<Importer::Lanes>(vector)[lane]; });
      for (auto [result, value] : llvm::zip(results, values))
        std::get<Importer::Lanes>(result).push_back(value);
    }
  } else {
    Point sizes = importer.memrefOf(op->getOperands().back()).sizes;
    for (const Importer::Meaning& operand : whole)
      if (const auto* tensor = std::get_if<Importer::MemRef>(&operand))
        importer.assumeSameSizes(tensor->sizes, sizes);
    for (mlir::Value result : op->getResults())
      results.emplace_back(
          importer.allocate(importer.typeOf(result.getType()), sizes, importer.nameOf(result)));
    importer.forEachPoint(sizes, [&](const Point& at) {
      std::vector<Expr> values = onElements([&](const Importer::Meaning& tensor) {
        return importer.named(importer.element(std::get<Importer::MemRef>(tensor), at));
      });
      for (auto [result, value] : llvm::zip(results, values))
        importer.store(std::get<Importer::MemRef>(result), at, value);
    });
  }
  importer.bind(op->getResults(), results);
}

/// The two tensors may then differ in size.
bool choosesWholeTensor(mlir::Operation* op) {
  if (op->getName().getStringRef() != "arith.select") return false;
  auto type = mlir::dyn_cast<mlir::TensorType>(op->getResult(0).getType());
  return type && !type.hasStaticShape() && op->getOperand(0).getType().isInteger();
}

void importPoison(Importer& importer) {
  if (importer.op->getName().getStringRef() != "ub.poison") importer.unsupported();
  if (mlir::Attribute kind = importer.op->getAttr("value"); kind && textOf(kind) != "#ub.poison")
    importer.unsupported("another dialect's poison");
  importer.define(importer.undefined(importer.op->getResult(0).getType(), true));
}

/// Such a memref has its vectors' axes as dimensions of its own, which few ops allow for.
bool holdsVectors(mlir::Type type) {
  auto memref = mlir::dyn_cast<mlir::BaseMemRefType>(type);
  return memref && mlir::isa<mlir::VectorType>(memref.getElementType());
}

/// A layout that is not strided is only how a private allocation is arranged.
bool hasOddLayout(mlir::Type type) {
  auto memref = mlir::dyn_cast<mlir::MemRefType>(type);
  return memref && !memref.isStrided();
}

bool hasEncoding(mlir::Type type) {
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && tensor.getEncoding();
}

} // namespace

std::vector<Expr> onScalars(Importer& importer, std::span<const Expr> operands,
                            void (*importScalar)(Importer&)) {
  mlir::Operation* op = importer.op;
  llvm::SmallVector<std::pair<mlir::Value, Importer::Meaning>> saved;
  auto replace = [&](mlir::Value value, const Expr& scalar) {
    saved.emplace_back(value, std::exchange(importer.meanings[value], scalar));
  };
  for (auto [value, scalar] : llvm::zip(op->getOperands(), operands)) replace(value, scalar);
  for (mlir::Value result : op->getResults()) replace(result, {});
  importScalar(importer);
  std::vector<Expr> results;
  for (mlir::Value result : op->getResults()) results.push_back(importer.valueOf(result));
  for (auto& [value, meaning] : llvm::reverse(saved)) importer.meanings[value] = std::move(meaning);
  return results;
}

void markLines(std::span<Stmt> statements, int line) {
  for (Stmt& stmt : statements) {
    if (stmt.line != 0) continue;
    stmt.line = line;
    for (Block* nested : blocksOf(stmt)) markLines(*nested, line);
  }
}

std::optional<int64_t> globalTag(const Expr& buffer) {
  return buffer.name().starts_with('@')
             ? std::optional(int64_t(llvm::xxh3_64bits(buffer.name()) >> 1U))
             : std::nullopt;
}

Expr asSigned(const Expr& e) {
  Type type = e.type().withKind(Type::Int);
  return e.is(Op::Cast) && e[0].type() == type ? e[0] : cast(type, e);
}

Expr isWithin(const Expr& value, const Expr& end) {
  if (value.is(Op::Const) && end.is(Op::Const))
    return boolean(value.asInt() >= 0 && value.asInt() < end.asInt());
  return both(atMost(number(0), value), less(value, end));
}

Expr plus(const Expr& a, const Expr& b) {
  if (a.is(Op::Const) && b.is(Op::Const)) return constant(i64, Wide{*a.asInt()} + *b.asInt());
  return a.isInt(0) ? b : b.isInt(0) ? a : a + b;
}

Expr times(const Expr& a, const Expr& b) {
  if (a.is(Op::Const) && b.is(Op::Const)) return constant(i64, Wide{*a.asInt()} * *b.asInt());
  return a.isInt(1) ? b : b.isInt(1) ? a : a * b;
}

Point pointOf(llvm::ArrayRef<int64_t> values) {
  Point point;
  for (int64_t value : values) point.push_back(number(value));
  return point;
}

Point carriedOver(Point at, const Point& sizes) {
  for (size_t d = at.size(); d-- > 1;) {
    at[d - 1] = plus(at[d - 1], at[d] / sizes[d]);
    at[d] = at[d] % sizes[d];
  }
  return at;
}

std::vector<std::vector<int64_t>> pointsOf(const Importer& importer,
                                           llvm::ArrayRef<int64_t> shape) {
  std::vector<std::vector<int64_t>> points{{}};
  for (int64_t size : shape) {
    if (size < 0 || Wide{size} * Wide(points.size()) > limits::elementsWrittenOut)
      importer.unsupported(
          concat("more than ", limits::elementsWrittenOut, " elements to write out"));
    std::vector<std::vector<int64_t>> longer;
    for (const std::vector<int64_t>& point : points)
      for (int64_t i = 0; i < size; ++i) longer.emplace_back(point).push_back(i);
    points = std::move(longer);
  }
  return points;
}

void Importer::unsupported(const std::string& what) const {
  throw Unsupported(concat(module.placeOf(op).str(), ": ", op->getName().getStringRef().str(),
                           what.empty() ? "" : " with ", what, " is not supported"));
}

Type Importer::typeOf(mlir::Type type) const {
  if (holdsVectors(type)) type = mlir::getElementTypeOrSelf(type);
  mlir::Type element = mlir::getElementTypeOrSelf(asVector(type));
  if (isSmallFloat(element)) return widensSmallFloats ? f32 : u8;
  if (element.isF16() || element.isBF16()) return element.isF16() ? f16 : bf16;
  if (element.isIndex()) return {Type::UInt, uint8_t(indexBits)};
  if (element.isF32() || element.isF64()) return element.isF32() ? f32 : f64;
  if (element.isInteger() && element.getIntOrFloatBitWidth() >= 1 &&
      element.getIntOrFloatBitWidth() <= 64)
    return {Type::UInt, uint8_t(element.getIntOrFloatBitWidth())};
  // Only its own dialect's ops can look at such a value, so any bits can stand for it.
  if (mlir::isa<mlir::OpaqueType, mlir::gpu::AsyncTokenType>(type)) return u64;
  unsupported("the type " + textOf(type));
}

Importer::Meaning Importer::undefined(mlir::Type type, bool isPoison) {
  if (isAggregate(type))
    return aggregateOf(*this, type, [&](mlir::Type leaf) { return undefined(leaf, isPoison); });
  if (isPointer(type)) return Address{.isPoison = boolean(true), .mayBeAccessed = false};
  Expr value =
      isPoison ? poisonIf(boolean(true), constant(typeOf(type), 0)) : uninitialised(typeOf(type));
  if (isLong(type))
    return byFormula(*this, type, [all = named(value)](const Point&) { return all; });
  if (auto vector = mlir::dyn_cast<mlir::VectorType>(asVector(type)))
    return Lanes(pointsOf(*this, vector.getShape()).size(), named(value));
  if (!mlir::isa<mlir::ShapedType>(type)) return value;
  auto tensor = mlir::dyn_cast<mlir::TensorType>(type);
  if (!tensor || !tensor.hasStaticShape()) unsupported("this type");
  return generate(value.type(), internal::pointOf(tensor.getShape()),
                  [&](const Point&) { return value; });
}

const Importer::Meaning& Importer::meaningOf(mlir::Value value) const {
  auto found = meanings.find(value);
  if (found == meanings.end())
    unsupported("an operand that is defined later, or in a block that may not have run");
  return found->second;
}

Expr Importer::valueOf(mlir::Value value) const {
  if (!std::holds_alternative<Expr>(meaningOf(value)))
    unsupported("an operand that is not a scalar");
  return std::get<Expr>(meaningOf(value));
}

Importer::Lanes Importer::lanesOf(mlir::Value value) const {
  return std::holds_alternative<Lanes>(meaningOf(value)) ? std::get<Lanes>(meaningOf(value))
                                                         : Lanes{valueOf(value)};
}

Importer::MemRef Importer::memrefOf(mlir::Value value) const {
  if (!std::holds_alternative<MemRef>(meaningOf(value)))
    unsupported("an operand that is not a ranked memref or tensor");
  return std::get<MemRef>(meaningOf(value));
}

Expr Importer::indexOf(mlir::Value value) const { return cast(i64, asSigned(valueOf(value))); }

Point Importer::pointOf(mlir::ValueRange values) const {
  Point point;
  for (mlir::Value value : values) point.push_back(indexOf(value));
  return point;
}

Point Importer::mixed(llvm::ArrayRef<int64_t> entries, mlir::ValueRange operands) const {
  Point result;
  auto next = operands.begin();
  for (int64_t entry : entries)
    result.push_back(mlir::ShapedType::isDynamic(entry) ? indexOf(*next++) : number(entry));
  return result;
}

std::string Importer::resultName() const {
  return op->getNumResults() > 0 ? nameOf(op->getResult(0)) : op->getName().getStringRef().str();
}

Expr Importer::named(const Expr& e, const std::string& name) {
  if (e.operands().empty() || (e.is(Op::Cast) && e[0].is(Op::Var))) return e;
  Let let{Expr::variable(name.empty() ? resultName() : name, e.type()), e};
  body.emplace_back(let);
  return let.var;
}

void Importer::bind(mlir::Value value, const Meaning& meaning) {
  // An index keeps its name as an i64, which is how it is mostly used.
  auto scalar = [&](const Expr& e) {
    return cast(typeOf(value.getType()),
                named(e.type() == i64 ? e : cast(typeOf(value.getType()), e), nameOf(value)));
  };
  Meaning bound = meaning;
  if (auto* e = std::get_if<Expr>(&bound)) *e = scalar(*e);
  if (auto* lanes = std::get_if<Lanes>(&bound))
    for (Expr& lane : *lanes) lane = scalar(lane);
  if (const auto* memref = std::get_if<MemRef>(&bound))
    for (const Expr& buffer : memref->pointer.buffers) holders[buffer].values.push_back(value);
  meanings[value] = std::move(bound);
}

void Importer::bind(mlir::ValueRange values, std::span<const Meaning> given) {
  for (size_t i = 0; i < values.size(); ++i) bind(values[i], given[i]);
}

void Importer::assume(const Expr& condition, FaultKind kind, const std::string& message) {
  if (!condition.isInt(1))
    body.emplace_back(Assume{condition, kind,
                             concat(op->getName().getStringRef().str(), " at ",
                                    module.placeOf(op).str(), ' ', message)});
}

Block Importer::nested(const std::function<void()>& build) {
  Block outer = std::exchange(body, {});
  build();
  return std::exchange(body, std::move(outer));
}

std::vector<Importer::Meaning> Importer::importBlock(mlir::Block& block,
                                                     std::span<const Meaning> arguments) {
  bind(mlir::ValueRange(block.getArguments()).take_front(arguments.size()), arguments);
  for (mlir::Operation& next : block.without_terminator()) importOp(next);
  std::vector<Meaning> yielded;
  for (mlir::Value value : block.back().getOperands()) yielded.push_back(meaningOf(value));
  return yielded;
}

void Importer::checkOp() {
  auto involves = [&](bool (*kind)(mlir::Type)) {
    return llvm::any_of(op->getOperandTypes(), kind) || llvm::any_of(op->getResultTypes(), kind);
  };
  bool isPlain = llvm::is_contained({"memref.alloc", "memref.alloca", "memref.dealloc",
                                     "memref.load", "memref.store", "affine.load", "affine.store",
                                     "vector.type_cast", "func.call"},
                                    op->getName().getStringRef());
  if (!isPlain && involves(holdsVectors)) unsupported("a memref of vectors");
  if ((!isPlain || op->getName().stripDialect() == "call") && involves(hasOddLayout))
    unsupported("a layout that is not strided");
  // These compute with indices of their own, which are held in 64 bits.
  bool hasOwnIndices = llvm::is_contained({"affine", "linalg", "tensor", "tosa", "bufferization"},
                                          op->getName().getDialectNamespace()) ||
                       llvm::is_contained({"scf.parallel", "scf.forall", "scf.index_switch",
                                           "gpu.launch", "gpu.launch_func"},
                                          op->getName().getStringRef());
  if (indexBits != u64.bits && hasOwnIndices) unsupported("an index that does not have 64 bits");
  if (involves(hasEncoding)) unsupported("a tensor that has an encoding");
  caveats.hasTensors |= involves([](mlir::Type type) { return mlir::isa<mlir::TensorType>(type); });
  for (mlir::Type type : op->getResultTypes())
    if (auto vector = mlir::dyn_cast<mlir::VectorType>(type);
        vector && isPointer(vector.getElementType()) && isLong(vector))
      unsupported("a scalable or huge vector of pointers");
  checkSmallFloats(*this);
  checkAgainstDevice(*this);
  noteAttributes(op, caveats);
}

void Importer::importOp(mlir::Operation& next) {
  llvm::SaveAndRestore current(op, &next);
  if (absorbed.contains(op)) return checkOp();
  if (++opsImported > limits::importedOps)
    unsupported(concat("more than ", limits::importedOps, " ops, once calls are inlined,"));
  auto import = llvm::StringSwitch<void (*)(Importer&)>(op->getName().getDialectNamespace())
                    .Case("affine", importAffine)
                    .Case("arith", importArith)
                    .Case("bufferization", importBufferization)
                    .Case("builtin", importBuiltin)
                    .Case("complex", importComplex)
                    .Cases({"func", "cf"}, importFunc)
                    .Case("gpu", importGpu)
                    .Case("index", importIndex)
                    .Case("linalg", importLinalg)
                    .Case("llvm", importLlvm)
                    .Case("math", importMath)
                    .Case("memref", importMemRef)
                    .Case("nvvm", importNvvm)
                    .Case("scf", importScf)
                    .Case("tensor", importTensor)
                    .Case("tosa", importTosa)
                    .Case("ub", importPoison)
                    .Case("vector", importVector)
                    .Default(importUnknown);
  bool isShaped = op->getNumResults() > 0 && op->getNumOperands() > 0 &&
                  mlir::isa<mlir::VectorType, mlir::TensorType>(op->getResult(0).getType());
  if (import != importUnknown) checkOp();
  bool isOnLanes = import == importArith || import == importMath || isElementwiseInLlvm(op);
  imported.stated.all |= import == importAffine;
  if (isOnLanes && computesWithSmallFloats(op)) import = importOnSmallFloats;
  size_t first = body.size();
  if (choosesWholeTensor(op))
    define(copyOf(chooseMemRef(*this, cast(boolType, operand(0)), memrefOf(op->getOperand(1)),
                               memrefOf(op->getOperand(2)))));
  else if (isShaped && isOnLanes)
    importElementwise(*this, import);
  else
    import(*this);
  if (std::string name = unknownAttributeOf(op); !name.empty() && import != importUnknown)
    unsupported("the attribute " + name);
  markLines(std::span(body).subspan(std::min(first, body.size())), module.lineOf(op));
}

Block Importer::repeated(bool isScope, const std::function<void()>& build) {
  llvm::SaveAndRestore pilesUp(stackPilesUp, !isScope);
  sharing.enterLoop();
  Block statements = nested(build);
  sharing.leaveLoop();
  return statements;
}

Expr Importer::openChoice() {
  if (!imported.openChoice) imported.openChoice = Expr::variable("choice", boolType);
  return imported.openChoice;
}

Expr Importer::ofMachine(const std::string& name, int64_t least, int64_t most) {
  Expr& value = machineValues[name];
  if (!value) value = Expr::variable(name, i64);
  imported.machineRanges[name] = {least, most};
  return value;
}

void Importer::loop(const Expr& begin, const Expr& end, const Expr& step, LoopKind kind,
                    const std::string& name, const std::function<void(const Expr&)>& build,
                    Counter rules) {
  For loop{Expr::variable(step.isInt(1) ? name : name + ".trip", i64), begin, end, kind};
  if (!step.isInt(1)) {
    loop.begin = number(0);
    loop.end = (end - begin - 1) / step + 1;
  }
  // The step is added in the counter's own type, and a counter that wraps is below the end again.
  bool mayWrap = !step.isInt(1);
  if (end.is(Op::Const) && step.asInt() > 0) {
    Wide last = Wide{*end.asInt()} - 1;
    if (begin.is(Op::Const)) last -= modulo(last - *begin.asInt(), *step.asInt());
    mayWrap = last + *step.asInt() > rules.most;
    // Such a loop is undefined whenever it runs, so that any other would seem to refine it.
    if (mayWrap && begin.is(Op::Const) && begin.asInt() < end.asInt())
      caveats.guarantees.insert("has a loop whose counter always wraps");
  }
  llvm::SaveAndRestore together(isInParallel, isInParallel || isConcurrent(kind));
  loop.body = repeated(rules.isScope, [&] {
    Expr counter = step.isInt(1) ? loop.var : named(plus(begin, loop.var * step), name);
    build(counter);
    if (mayWrap)
      assume(atMost(counter, number(rules.most) - step), rules.onWrap,
             "has a counter that wraps, so the loop runs past its end");
  });
  body.emplace_back(std::move(loop));
}

void Importer::forEachPoint(const Point& sizes, const std::function<void(const Point&)>& build,
                            LoopKind kind) {
  Point at;
  std::function<void()> descend = [&] {
    if (at.size() == sizes.size()) return build(at);
    loop(number(0), sizes[at.size()], number(1), kind, concat('d', at.size()), [&](const Expr& i) {
      at.push_back(i);
      descend();
      at.pop_back();
    });
  };
  descend();
}

} // namespace plumb::internal
