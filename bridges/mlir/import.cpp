// Imports each function's arguments and results.

#include "bridges/mlir/import.h"

#include "bridges/mlir/attributes.h"
#include "bridges/mlir/importer.h"
#include "bridges/mlir/liveness.h"
#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/pointers.h"
#include "bridges/mlir/signatures.h"
#include "bridges/mlir/small_floats.h"
#include "bridges/mlir/vector.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "ir/well_formed.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/Support/Error.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>

namespace plumb::internal {
namespace {

using MemRef = Importer::MemRef;

/// A memref with a layout is a window on a flat buffer, and what its type leaves open is passed
/// too.
MemRef addStrided(Importer& importer, const std::string& name, mlir::MemRefType type) {
  if (!type.isStrided()) importer.unsupported("an argument whose layout is not strided");
  MemRef flat = addDense(importer, name, importer.typeOf(type), {mlir::ShapedType::kDynamic},
                         Parameter::InOut);
  size_t place = importer.function.parameters.size() - 1;
  MemRef memref{flat.pointer};
  auto part = [&](int64_t known, const std::string& what, int least) {
    if (!mlir::ShapedType::isDynamic(known)) return number(known);
    Expr given = Expr::variable(name + "." + what, i64);
    importer.function.parameters.push_back({Parameter::Scalar, given});
    importer.assume(both(atMost(number(least), given), less(given, number(limits::bufferBytes))),
                    FaultKind::Undefined, "is given an impossible memref");
    return given;
  };
  auto [strides, offset] = type.getStridesAndOffset();
  memref.offset = part(offset, "offset", 0);
  for (size_t d = 0; d < strides.size(); ++d) {
    memref.sizes.push_back(part(type.getShape()[d], concat("size", d), 0));
    memref.strides.push_back(part(strides[d], concat("stride", d), 1));
  }
  Expr last = memref.offset;
  Expr isEmpty = boolean(false);
  for (auto [size, stride] : llvm::zip(memref.sizes, memref.strides)) {
    last = plus(last, times(plus(size, number(-1)), stride));
    isEmpty = select(equal(size, number(0)), boolean(true), isEmpty);
  }
  importer.assume(select(isEmpty, boolean(true), less(last, flat.sizes[0])), FaultKind::Undefined,
                  "is given an impossible memref");
  // The type's documentation forbids it; but a type that spells it out is taken at its word.
  if (!llvm::is_contained(strides, mlir::ShapedType::kDynamic) || llvm::is_contained(strides, 0))
    return memref;
  if (strides.size() > 1)
    importer.assume(negation(overlapsItself(memref)), FaultKind::Undefined,
                    "is given a memref whose elements overlap");
  auto isForward = [](int64_t n) { return mlir::ShapedType::isDynamic(n) || n >= 0; };
  if (isForward(offset) && llvm::all_of(strides, isForward))
    importer.function.parameters[place].window = {memref.offset, memref.sizes, memref.strides};
  return memref;
}

/// Nothing says how much memory lies on either side of a pointer, so both are passed too.
Importer::Address addPointer(Importer& importer, const std::string& name, Type element) {
  MemRef flat = addDense(importer, name, element, {mlir::ShapedType::kDynamic}, Parameter::InOut);
  Expr offset = Expr::variable(name + ".offset", i64);
  importer.function.parameters.push_back({Parameter::Scalar, offset});
  importer.assume(both(atMost(number(0), offset), atMost(offset, flat.sizes[0])),
                  FaultKind::Undefined, "is given an impossible pointer");
  importer.alignments[importer.bufferOf(flat)] = 1;
  importer.imported.assumptions.insert("a pointer argument is not null");
  return {flat.pointer, offset, element.bytes()};
}

Importer::LongVector addLongVector(Importer& importer, const std::string& name,
                                   mlir::VectorType type) {
  std::vector<int64_t> shape = type.getShape().vec();
  for (auto [size, isScalable] : llvm::zip(shape, type.getScalableDims()))
    if (isScalable) size = mlir::ShapedType::kDynamic;
  MemRef lanes = addDense(importer, name, importer.typeOf(type), shape, Parameter::Input);
  importer.assumeSameSizes(lanes.sizes, vectorSizes(importer, type));
  lanes.sizes = vectorSizes(importer, type);
  return heldIn(importer, lanes);
}

/// A memref of vectors, with the vectors' axes last.
MemRef addVectors(Importer& importer, const std::string& name, mlir::ShapedType type) {
  auto memref = mlir::dyn_cast<mlir::MemRefType>(type);
  auto vector = mlir::cast<mlir::VectorType>(type.getElementType());
  if (!memref || !memref.getLayout().isIdentity() || isLong(vector) ||
      isPackedInVectors(importer.typeOf(type)) ||
      (vector.getRank() > 0 && !std::has_single_bit(uint64_t(vector.getShape().back()))))
    importer.unsupported("an argument that holds vectors in this way");
  std::vector<int64_t> shape = type.getShape().vec();
  llvm::append_range(shape, vector.getShape());
  return addDense(importer, name, importer.typeOf(type), shape, Parameter::InOut);
}

/// `argument` is null unless it is the function's own.
Importer::Meaning addArgument(Importer& importer, const std::string& name, mlir::Type type,
                              mlir::Value argument) {
  if (isPointer(type))
    return addPointer(importer, name, argument ? guessElementType(importer, argument) : u8);
  if (int leaves = 0; isAggregate(type))
    return aggregateOf(importer, type, [&](mlir::Type leaf) {
      return addArgument(importer, concat(name, '[', leaves++, ']'), leaf, nullptr);
    });
  Type element = importer.typeOf(type);
  auto scalar = [&](const std::string& called) {
    return importer.function.parameters
        .emplace_back(Parameter::Scalar, Expr::variable(called, element))
        .symbol;
  };
  auto shaped = mlir::dyn_cast<mlir::ShapedType>(asVector(type));
  if (!shaped) return scalar(name);
  if (mlir::isa<mlir::UnrankedMemRefType>(type)) return addUnranked(importer, name, element);
  if (!shaped.hasRank()) importer.unsupported("an argument that has no rank");
  if (mlir::isa<mlir::VectorType>(shaped.getElementType()))
    return addVectors(importer, name, shaped);
  if (isLong(type)) return addLongVector(importer, name, mlir::cast<mlir::VectorType>(type));
  if (mlir::isa<mlir::VectorType>(shaped)) {
    Importer::Lanes lanes(pointsOf(importer, shaped.getShape()).size());
    for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = scalar(concat(name, '[', i, ']'));
    return lanes;
  }
  auto memref = mlir::dyn_cast<mlir::MemRefType>(shaped);
  if (memref && !memref.getLayout().isIdentity()) return addStrided(importer, name, memref);
  if (!memref && mlir::cast<mlir::RankedTensorType>(shaped).getEncoding())
    importer.unsupported("a tensor with an encoding");
  return addDense(importer, name, element, shaped.getShape(),
                  memref ? Parameter::InOut : Parameter::Input);
}

/// What a returned memref points into: an argument, by its number from 1; a global; or its own
/// memory, which is 0 unless an earlier result, by its negated number, shares it. Then, unless it
/// is its own, where.
void showAliasing(Importer& importer, std::span<const Importer::Meaning> memrefs, size_t place,
                  const std::string& name, Call& shown) {
  const auto& result = std::get<MemRef>(memrefs[place]);
  std::span earlier = memrefs.first(place);
  std::span later = memrefs.subspan(place + 1);
  if (importer.mayPointInto(result, importer.readOnly))
    importer.caveats.liberties.insert("returns constant memory as " + name);
  // The caller must free it in another way.
  if (importer.mayPointInto(result, importer.onDevice)) {
    importer.caveats.liberties.insert("returns device memory as " + name);
    importer.caveats.guarantees.insert("returns device memory as " + name);
  }
  if (llvm::all_of(result.pointer.buffers, [&](const Expr& buffer) {
        return importer.readOnly.contains(importer.baseOf(buffer).first);
      }))
    importer.caveats.liberties.insert("always returns constant memory as " + name);
  importer.caveats.resultAlignments[name] = importer.noteAlignment(result, name);
  int candidates = 0;
  for (const Expr& buffer : result.pointer.buffers) {
    Expr base = importer.baseOf(buffer).first;
    candidates += int(importer.onHeap.erase(base));
    if (importer.sharing.isCopy(base) || importer.ofTensors.contains(base))
      importer.caveats.freedoms.insert("returns what may or may not be a copy as " + name);
  }
  // The caller gets only one of them.
  importer.caveats.unfreed += std::max(candidates - 1, 0);
  Expr owner;
  Expr start;
  for (auto [i, buffer] : llvm::enumerate(result.pointer.buffers)) {
    auto [base, shift] = importer.baseOf(buffer);
    Expr tag = number(0);
    for (auto [k, other] : llvm::enumerate(earlier))
      if (const auto* memref = std::get_if<MemRef>(&other);
          memref != nullptr && !importer.readOnly.contains(base))
        for (auto [j, candidate] : llvm::enumerate(memref->pointer.buffers))
          if (importer.baseOf(candidate).first == base)
            tag = select(memref->pointer.isAt(j), number(-1 - int64_t(k)), tag);
    if (const Parameter* parameter = importer.function.parameter(base))
      tag = number(globalTag(base).value_or(1 + (parameter - importer.function.parameters.data())));
    importer.imported.returnsSharedMemory |=
        !tag.isInt(0) || importer.sharing.isCopy(base) || importer.readOnly.contains(base);
    owner = owner ? select(result.pointer.isAt(i), tag, owner) : tag;
    start = start ? select(result.pointer.isAt(i), shift, start) : shift;
  }
  auto show = [&](const Expr& value, const std::string& what) {
    shown.arguments.push_back(value);
    shown.labels.push_back(what);
  };
  show(owner, concat("the argument that ", name, " points into (0 for none)"));
  show(cast(i64, result.whole == MemRef::Part ? overlapsItself(result) : boolean(false)),
       concat("whether elements of ", name, " share their memory"));
  Expr isShared = notEqual(number(0), owner);
  // Where it lies in another result shows once that one's place is known.
  for (const Importer::Meaning& other : later)
    if (const auto* memref = std::get_if<MemRef>(&other))
      for (const Expr& buffer : memref->pointer.buffers)
        if (Expr base = importer.baseOf(buffer).first;
            !importer.readOnly.contains(base) && importer.mayPointInto(result, {base}))
          isShared = boolean(true);
  show(select(isShared, plus(start, times(result.offset, number(result.element().bytes()))),
              number(0)),
       "the byte at which " + name + " starts");
  for (size_t d = 0; d < result.sizes.size(); ++d)
    show(select(both(isShared, less(number(1), result.sizes[d])), result.strides[d], number(0)),
         concat("stride ", d, " of ", name));
}

/// What a tensor or a memref holds is shown to the caller by a call. Scalars and lanes are left
/// for the statement that this gives.
Return showResults(Importer& importer, const std::vector<Importer::Meaning>& results,
                   const std::vector<bool>& isMemory) {
  Return scalars;
  std::vector<Importer::Meaning> memrefs;
  for (size_t i = 0; i < results.size(); ++i) memrefs.push_back(isMemory[i] ? results[i] : Expr());
  for (size_t i = 0; i < results.size(); ++i) {
    std::string name = concat("result ", i);
    const auto* shaped = std::get_if<MemRef>(&results[i]);
    if (const auto* lanes = std::get_if<Importer::Lanes>(&results[i])) {
      llvm::append_range(scalars.values, *lanes);
      for (size_t lane = 0; lane < lanes->size(); ++lane)
        scalars.labels.push_back(concat(name, '[', lane, ']'));
    } else if (const auto* aggregate = std::get_if<Importer::Aggregate>(&results[i])) {
      for (auto [k, value] : llvm::enumerate(scalarsOf(importer, *aggregate))) {
        scalars.values.push_back(value);
        scalars.labels.push_back(concat(name, '[', k, ']'));
      }
    } else if (std::holds_alternative<Importer::Address>(results[i])) {
      importer.unsupported("a pointer as a result");
    } else if (shaped == nullptr) {
      scalars.values.push_back(std::get<Expr>(results[i]));
      scalars.labels.push_back(name);
    } else {
      Call shown{"the caller, with " + name, shaped->sizes};
      for (size_t d = 0; d < shaped->sizes.size(); ++d)
        shown.labels.push_back(concat("dimension ", d, " of ", name));
      shown.arguments.push_back(importer.bufferOf(importer.copyOf(*shaped)));
      shown.labels.push_back(name);
      importer.handOver(*shaped);
      if (isMemory[i]) showAliasing(importer, memrefs, i, name, shown);
      importer.body.emplace_back(std::move(shown));
    }
  }
  return scalars;
}

/// Returns the results that are left, once those that the convention passes in arguments are there.
/// `isMemory` gets, for each, whether the caller sees where it lies.
std::vector<Importer::Meaning> adaptResults(Importer& importer, mlir::TypeRange types,
                                            const Convention* convention,
                                            const Importer::Meaning* added,
                                            std::span<const Importer::Meaning> results,
                                            std::vector<bool>& isMemory) {
  std::vector<Convention::Result> ways(results.size(), Convention::AsItIs);
  if (convention != nullptr) ways = convention->results;
  if (ways.size() > results.size()) std::erase(ways, Convention::InArgument);
  std::vector<Importer::Meaning> left;
  for (auto [result, type, way] : llvm::zip(results, types, ways)) {
    if (way == Convention::InArgument) {
      importer.copy(std::get<MemRef>(result), std::get<MemRef>(*added++));
      continue;
    }
    Importer::Meaning shown = withOneNaN(importer, result, type);
    if (const auto* vector = std::get_if<Importer::LongVector>(&shown))
      shown = inMemory(importer, *vector, importer.typeOf(type));
    left.push_back(std::move(shown));
    isMemory.push_back(way == Convention::AsItIs && mlir::isa<mlir::BaseMemRefType>(type));
  }
  return left;
}

/// Bufferization may use a tensor argument's buffer for anything, unless it is told not to.
void giveUpTensorArguments(Importer& importer, mlir::FunctionOpInterface source,
                           const Convention& convention,
                           std::span<const Importer::Meaning> arguments) {
  for (auto [i, type] : llvm::enumerate(source.getArgumentTypes())) {
    auto writable = source.getArgAttrOfType<mlir::BoolAttr>(i, "bufferization.writable");
    if (!mlir::isa<mlir::TensorType>(type) || convention.arguments[i].kind != ValueType::MemRef ||
        (writable && !writable.getValue()))
      continue;
    const auto& memref = std::get<MemRef>(arguments[i]);
    importer.forEachPoint(memref.sizes, [&](const Point& at) {
      importer.store(memref, at, poisonIf(boolean(true), constant(memref.element(), 0)));
    });
  }
}

llvm::SmallVector<mlir::Type> parseTypes(std::span<const ValueType> types,
                                         mlir::MLIRContext* context) {
  return llvm::map_to_vector(
      types, [&](const ValueType& type) { return mlir::parseType(type.text, context); });
}

/// Runs the body of an `llvm.func` on arguments of the types that it had before it was lowered.
std::vector<Importer::Meaning> importLowered(Importer& importer, mlir::FunctionOpInterface source,
                                             std::span<const Importer::Meaning> arguments,
                                             mlir::TypeRange types, mlir::TypeRange resultTypes) {
  requireOneConvention(importer, source, types, resultTypes);
  LoweredArguments lowered = lowerArguments(importer, arguments, types, source);
  noteAttributes(source, FunctionRole::Checked, importer.caveats, lowered.argumentOf);
  std::vector<bool>& stated = importer.imported.stated.arguments;
  std::vector<bool> ofParts = std::exchange(stated, std::vector(types.size(), false));
  for (auto [isDistinct, argument] : llvm::zip(ofParts, lowered.argumentOf))
    if (isDistinct) stated[argument] = true;
  return raiseResults(
      importer,
      importRegion(importer, source.getFunctionBody(), lowered.values, source.getResultTypes()),
      source.getResultTypes(), resultTypes);
}

/// The same for a function that has each wide integer as a vector of its two halves.
std::vector<Importer::Meaning> importSplit(Importer& importer, mlir::FunctionOpInterface source,
                                           std::vector<Importer::Meaning> values,
                                           mlir::TypeRange types, mlir::TypeRange resultTypes) {
  auto regroup = [&](mlir::TypeRange from, mlir::TypeRange to) {
    for (auto [value, was, is] : llvm::zip(values, from, to)) {
      if (was == is) continue;
      Importer::Lanes lanes =
          isWide(was) ? scalarsOf(importer, std::get<Importer::Aggregate>(value))
          : mlir::isa<mlir::VectorType>(was) ? std::get<Importer::Lanes>(value)
                                             : Importer::Lanes{std::get<Expr>(value)};
      if (isWide(is)) {
        value = Importer::Aggregate{{lanes[0], lanes[1]}};
        continue;
      }
      lanes = regroupBits(importer, lanes, importer.typeOf(is));
      value = mlir::isa<mlir::VectorType>(is) ? Importer::Meaning(lanes) : lanes[0];
    }
  };
  importer.imported.assumptions.insert(
      "an integer that is split is passed with its low half first");
  regroup(types, source.getArgumentTypes());
  values = importRegion(importer, source.getFunctionBody(), values, source.getResultTypes());
  regroup(source.getResultTypes(), resultTypes);
  return values;
}

void importBody(Importer& importer, mlir::FunctionOpInterface source,
                const Convention* convention) {
  bool isRaised = convention != nullptr && convention->loweredResults &&
                  (convention->splitsIntegers ? importer.imported.signature != convention->signature
                                              : importer.imported.isLowered);
  llvm::SmallVector<mlir::Type> types(source.getArgumentTypes());
  llvm::SmallVector<mlir::Type> resultTypes(source.getResultTypes());
  if (convention != nullptr) importer.calleeTypes = convention->callees;
  if (convention != nullptr) types = parseTypes(convention->arguments, source.getContext());
  if (isRaised) resultTypes = parseTypes(*convention->loweredResults, source.getContext());
  if (!isRaised || convention->splitsIntegers || convention->isWrapper)
    noteAttributes(source, FunctionRole::Checked, importer.caveats);
  size_t own = isRaised ? types.size() : source.getNumArguments();
  std::vector<Importer::Meaning> arguments;
  for (auto [i, type] : llvm::enumerate(types)) {
    mlir::Value argument = i < own && !isRaised ? source.getArgument(i) : nullptr;
    std::string name = argument  ? importer.nameOf(argument)
                       : i < own ? concat("%arg", i)
                                 : concat("%out", i - own);
    if (argument && source.getArgAttr(i, byValue)) importer.unsupported("a 'byval' argument");
    arguments.push_back(addArgument(importer, name, type, argument));
    if (const auto* memref = std::get_if<MemRef>(&arguments.back()))
      assumeCountable(importer, *memref);
    importer.imported.argumentOf.resize(importer.function.parameters.size(), i);
  }
  for (size_t place : importer.freedArguments)
    startLife(importer, Expr(importer.function.parameters[place].symbol));
  auto run = [&] {
    if (isRaised && convention->splitsIntegers)
      return importSplit(importer, source, arguments, types, resultTypes);
    if (isRaised && convention->isWrapper) {
      importer.imported.stated.arguments.assign(types.size(), false);
      return runWrapper(importer, source, arguments, types, resultTypes);
    }
    return isRaised ? importLowered(importer, source, arguments, types, resultTypes)
                    : importRegion(importer, source.getFunctionBody(),
                                   std::span(arguments).first(own), resultTypes);
  };
  std::vector<Importer::Meaning> results;
  if (!isKernel(source))
    allocateAttributions(
        importer, source.getFunctionBody().getArguments().drop_front(source.getNumArguments()));
  if (isKernel(source))
    launchAlone(importer, source, [&] { importer.inAllocationScope(run); });
  else
    results = importer.inAllocationScope(run);
  if (importer.runningOnDevice)
    importer.unsupported("a device that may still be running at its end");
  std::vector<bool> isMemory;
  std::vector<Importer::Meaning> left =
      adaptResults(importer, resultTypes, convention, arguments.data() + own, results, isMemory);
  Return scalars = showResults(importer, left, isMemory);
  for (auto [argument, type] : llvm::zip(arguments, types))
    if (mlir::isa<mlir::MemRefType>(type) && importer.freedArguments.empty())
      withOneNaN(importer, argument, type);
  showFreedArguments(importer);
  for (const Importer::Meaning& result : results)
    if (const auto* memref = std::get_if<MemRef>(&result)) giveToCaller(importer, *memref);
  if (convention != nullptr) giveUpTensorArguments(importer, source, *convention, arguments);
  if (!scalars.values.empty()) importer.body.emplace_back(std::move(scalars));
}

/// The byte order, and the width of `index`, that the modules around the function ask for.
void checkDataLayout(Importer& importer) {
  mlir::DataLayout layout = mlir::DataLayout::closest(importer.op);
  auto order = mlir::dyn_cast_or_null<mlir::StringAttr>(layout.getEndianness());
  bool isBigEndian = order && order != "little";
  uint64_t bits = layout.getTypeSizeInBits(mlir::IndexType::get(importer.op->getContext()));
  if (int given = importer.module.text().indexBits; given != 0) bits = given;
  if (bits == 0 || bits > u64.bits) importer.unsupported("an index of this width");
  importer.indexBits = int(bits);
  for (mlir::Operation* outer = importer.op; outer != nullptr; outer = outer->getParentOp()) {
    auto text = outer->getAttrOfType<mlir::StringAttr>("llvm.data_layout");
    if (!text) continue;
    std::optional<llvm::DataLayout> target =
        llvm::expectedToOptional(llvm::DataLayout::parse(text));
    isBigEndian |= !target || target->isBigEndian();
    if (target && target->getPointerSizeInBits() != bits)
      importer.unsupported("pointers that are not as wide as an index");
  }
  if (isBigEndian) importer.unsupported("a data layout that is not little-endian");
}

/// What can only be told once all of the body has been seen.
void conclude(Importer& importer) {
  ImportedFunction& imported = importer.imported;
  std::vector<Parameter>& parameters = importer.function.parameters;
  for (const Parameter& parameter : parameters)
    if (parameter.isWritten() && importer.sharing.isStale(parameter.symbol)) importer.staleCopy();
  for (const Expr& buffer : imported.opaqueCallees.empty() ? ExprSet() : importer.addressed) {
    const Parameter* parameter = importer.function.parameter(buffer);
    if (parameter == nullptr)
      importer.unsupported("a function without a body, and the address of an allocation");
    if (importer.liveCells.contains(buffer))
      importer.unsupported(
          "a function without a body, and the address of an argument that is freed");
    if (!globalTag(buffer)) imported.exposed.insert(parameter - parameters.data());
  }
  auto outlives = [&](const Expr& buffer) {
    return importer.addressed.contains(buffer) && importer.onHeap.contains(buffer);
  };
  for (const Stmt& stmt : importer.body)
    if (outlives(boundBy(stmt))) imported.pointedAt.push_back(boundBy(stmt));
  if (llvm::count_if(importer.addressed, outlives) > std::ssize(imported.pointedAt))
    importer.unsupported(
        "the address of memory that a loop or a branch allocates and does not free");
  importer.caveats.freed += int(importer.onStack.size());
  importer.caveats.unfreed += int(importer.onHeap.size());
  for (const auto& [buffer, isInLoop] : importer.onHeap)
    if (isInLoop && !importer.givenToCallees.contains(buffer))
      importer.caveats.leakedInLoops.insert(buffer);
  assumeNoLeaks(importer);
  for (const auto& [name, value] : importer.machineValues) {
    parameters.push_back({Parameter::Scalar, value});
    imported.globals[name] = name;
  }
  if (imported.openChoice)
    importer.body.insert(importer.body.begin(), Let{imported.openChoice, boolean(false)});
}

void importInto(Importer& importer, mlir::FunctionOpInterface source,
                const Convention* convention) {
  const ParsedModule& module = importer.module;
  ImportedFunction& imported = importer.imported;
  importer.op = source;
  importer.callers = {source};
  if (!llvm::is_contained({"func.func", "llvm.func", "gpu.func"}, source->getName().getStringRef()))
    importer.unsupported();
  if (auto shared = source->getAttrOfType<mlir::IntegerAttr>("workgroup_attributions");
      shared && shared.getInt() > 0 && !isKernel(source))
    importer.unsupported("workgroup memory, though it is no kernel,");
  Function& function = importer.function;
  function = {.name = source.getName().str(),
              .origin = module.origin,
              .rules = {.overflow = Overflow::Poison, .undefIsAValue = true}};
  checkDataLayout(importer);
  try {
    importBody(importer, source, convention);
    conclude(importer);
  } catch (const TypeError& error) {
    importer.unsupported(concat("these types (", error.what(), ')'));
  } catch (const LimitError& error) {
    importer.unsupported(error.what());
  } catch (const std::bad_variant_access&) {
    importer.unsupported("a vector or a tensor in a scalar's place");
  }
  markLines(importer.body, module.lineOf(&source.getFunctionBody().back().back()));
  forEachBlock(importer.body, [&](Block& block) {
    std::erase_if(block, [&](const Stmt& stmt) {
      return importer.unreadCells.contains(
          stmt.as<Store>() != nullptr ? stmt.as<Store>()->target.accessed() : boundBy(stmt));
    });
  });
  function.body = std::move(importer.body);
  if (std::optional<Malformation> fault = findMalformation(function))
    importer.unsupported("a structure in which " + fault->message + ",");
  imported.function = std::move(function);
}

} // namespace

MemRef addDense(Importer& importer, const std::string& name, Type element,
                llvm::ArrayRef<int64_t> shape, Parameter::Role role) {
  if (shape.size() > limits::rank ||
      llvm::any_of(shape, [](int64_t size) { return size > limits::coordinate; }))
    importer.unsupported("so large an argument");
  std::vector<std::optional<int64_t>> extents;
  for (int64_t size : llvm::reverse(shape))
    extents.push_back(mlir::ShapedType::isDynamic(size) ? std::nullopt : std::optional(size));
  Parameter& parameter = importer.function.parameters.emplace_back(
      Parameter::dense(role, Expr::buffer(name, element), extents));
  // MLIR numbers dimensions from the outermost, and they have 64 bits.
  Point sizes;
  for (Parameter::Dimension& d : llvm::reverse(parameter.dimensions)) {
    if (d.extent.is(Op::Var)) d.extent = Expr::variable(concat(name, ".dim", sizes.size()), i64);
    sizes.push_back(cast(i64, d.extent));
  }
  Expr stride = number(1);
  for (Parameter::Dimension& d : parameter.dimensions)
    d.stride = std::exchange(stride, stride * cast(i64, d.extent));
  return MemRef::contiguous({{parameter.symbol}}, sizes, MemRef::Argument);
}

void assumeCountable(Importer& importer, const MemRef& argument) {
  if (importer.indexBits == u64.bits) return;
  importer.imported.assumptions.insert("an index can count the elements of each argument");
  Point counts{argument.offset, number(1)};
  for (const Parameter::Dimension& d :
       importer.function.parameter(importer.bufferOf(argument))->dimensions)
    counts[1] = times(counts[1], cast(i64, d.extent));
  llvm::append_range(counts, llvm::concat<const Expr>(argument.sizes, argument.strides));
  Expr end = number(int64_t{1} << (importer.indexBits - 1));
  for (const Expr& count : counts) {
    if (count.asInt() >= end.asInt()) importer.unsupported("more elements than an index can count");
    if (!count.is(Op::Const))
      importer.assume(less(count, end), FaultKind::Undefined, "is given too large a memref");
  }
}

ImportedFunction importFunction(const ParsedModule& module, ModuleFacts& facts,
                                mlir::FunctionOpInterface function, const Convention* convention) {
  ImportedFunction described{module.pathOf(function)};
  facts.describe(function, described);
  described.isFragment = module.text().isFragment;
  // Each of these costs proofs, so it is only used once an import has failed without it.
  bool sharesByChoice = false;
  bool tracksLiveness = false;
  std::set<size_t> freedArguments;
  for (;;) {
    ImportedFunction imported = described;
    Importer importer(module, imported);
    importer.sharesByChoice = sharesByChoice;
    importer.tracksLiveness = tracksLiveness;
    importer.freedArguments = freedArguments;
    try {
      importInto(importer, function, convention);
    } catch (const Importer::StaleCopy& error) {
      described.caveats.freedoms.insert("changes memory that a clone or a tensor may share");
      if (!std::exchange(sharesByChoice, true)) continue;
      imported.unsupported = error.what();
    } catch (const Importer::ConditionalFree&) {
      tracksLiveness = true;
      continue;
    } catch (const Importer::FreedArgument& freed) {
      tracksLiveness = true;
      if (freedArguments.insert(freed.parameter).second) continue;
      imported.unsupported = "it frees memory that it did not allocate";
    } catch (const Unsupported& error) {
      imported.unsupported = error.what();
    }
    return imported;
  }
}

ImportedModule importMlir(const MlirText& source) {
  std::unique_ptr<mlir::MLIRContext> context = newMlirContext();
  ParsedModule module(*context, source);
  ModuleFacts facts(module);
  auto shared = std::make_shared<const MlirText>(source);
  std::vector<ImportedFunction> functions;
  for (const auto& [name, function] : module.functions())
    functions.emplace_back(importFunction(module, facts, function)).source = shared;
  return {std::move(functions), facts.outline};
}

} // namespace plumb::internal
