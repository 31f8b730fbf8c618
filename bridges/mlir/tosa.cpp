// The ops of tosa that only move elements.

#include "bridges/mlir/tosa.h"

#include <mlir/IR/TypeUtilities.h>

#include <numeric>

namespace plumb::internal {
namespace tosa {
namespace {

using MemRef = Importer::MemRef;

mlir::DenseElementsAttr constantIn(mlir::Value value, llvm::StringRef name) {
  mlir::Operation* op = value.getDefiningOp();
  return op != nullptr && op->getName().getStringRef() == name
             ? op->getAttrOfType<mlir::DenseElementsAttr>("values")
             : nullptr;
}

size_t axisOf(const Importer& importer) {
  auto axis = size_t(importer.op->getAttrOfType<mlir::IntegerAttr>("axis").getInt());
  if (axis >= tensorOf(importer, 0).sizes.size()) importer.unsupported("this axis");
  return axis;
}

MemRef reshaped(Importer& importer) {
  MemRef source = tensorOf(importer, 0);
  if (source.whole == MemRef::Part) source = importer.copyOf(source);
  auto count = [](const Point& all) {
    return std::accumulate(all.begin(), all.end(), number(1), times);
  };
  Point sizes = shapeOf(importer, 1);
  if (auto open = llvm::find(sizes, number(-1)); open != sizes.end()) {
    *open = number(1);
    Expr all = count(source.sizes);
    int64_t others = count(sizes).asInt().value_or(0);
    if (others <= 0) importer.unsupported("this shape");
    *open = all.is(Op::Const) ? number(*all.asInt() / others) : importer.named(all / others);
  }
  importer.assumeSameSizes({count(sizes)}, {count(source.sizes)});
  return MemRef::contiguous(source.pointer, sizes);
}

MemRef transposed(Importer& importer) {
  MemRef source = tensorOf(importer, 0);
  MemRef result{source.pointer, source.offset, {}, {}};
  for (int32_t d : importer.op->getAttrOfType<mlir::DenseI32ArrayAttr>("perms").asArrayRef()) {
    result.sizes.push_back(source.sizes.at(d));
    result.strides.push_back(source.strides.at(d));
  }
  return result;
}

MemRef sliced(Importer& importer) {
  MemRef result = tensorOf(importer, 0);
  Point starts = shapeOf(importer, 1);
  Point sizes = shapeOf(importer, 2);
  for (auto [start, size, whole, stride] : llvm::zip(starts, sizes, result.sizes, result.strides)) {
    if (start.asInt() < 0 || size.asInt() < -1) importer.unsupported("a negative start or size");
    Expr rest = plus(whole, times(start, number(-1)));
    whole = size.isInt(-1) ? rest : size;
    importer.assume(isWithin(whole, plus(rest, number(1))), FaultKind::Bounds, "is out of bounds");
    result.offset = plus(result.offset, times(start, stride));
  }
  result.whole = MemRef::Part;
  return result;
}

void place(Importer& importer, const MemRef& part, const MemRef& whole, const Point& corner) {
  importer.forEachPoint(part.sizes, [&](const Point& at) {
    Point there;
    for (auto [i, start] : llvm::zip(at, corner)) there.push_back(plus(i, start));
    importer.store(whole, there, elementOf(importer, part, at));
  });
}

MemRef concatenated(Importer& importer) {
  size_t axis = axisOf(importer);
  Point sizes = tensorOf(importer, 0).sizes;
  for (unsigned i = 1; i < importer.op->getNumOperands(); ++i)
    sizes[axis] = plus(sizes[axis], tensorOf(importer, i).sizes[axis]);
  MemRef result = importer.allocate(importer.resultType(), sizes, importer.resultName());
  Point corner(sizes.size(), number(0));
  for (unsigned i = 0; i < importer.op->getNumOperands(); ++i) {
    MemRef part = tensorOf(importer, i);
    sizes[axis] = part.sizes[axis];
    importer.assumeSameSizes(part.sizes, sizes);
    place(importer, part, result, corner);
    corner[axis] = plus(corner[axis], part.sizes[axis]);
  }
  return result;
}

MemRef paddedAsSaid(Importer& importer) {
  std::array<Point, 2> padding;
  for (auto [i, amount] : llvm::enumerate(shapeOf(importer, 1))) {
    if (amount.asInt() < 0) importer.unsupported("negative padding");
    padding.at(i % 2).push_back(amount);
  }
  return padded(importer, tensorOf(importer, 0), padding[0], padding[1], scalarOf(importer, 2));
}

/// Each element is that of the first operand at the place that `from` gives.
MemRef rearranged(Importer& importer, const Point& sizes, const std::function<Point(Point)>& from) {
  MemRef source = tensorOf(importer, 0);
  return importer.generate(source.element(), sizes,
                           [&](const Point& at) { return elementOf(importer, source, from(at)); });
}

MemRef tiled(Importer& importer) {
  Point tile = tensorOf(importer, 0).sizes;
  Point multiples = shapeOf(importer, 1);
  Point sizes;
  for (auto [size, multiple] : llvm::zip(tile, multiples)) {
    if (multiple.asInt() < 0) importer.unsupported("a multiple that is not given");
    sizes.push_back(times(size, multiple));
  }
  return rearranged(importer, sizes, [&](Point at) {
    for (auto [i, size, multiple] : llvm::zip(at, tile, multiples))
      if (!multiple.isInt(1)) i = i % size;
    return at;
  });
}

MemRef gathered(Importer& importer) {
  Point values = tensorOf(importer, 0).sizes;
  MemRef indices = tensorOf(importer, 1);
  importer.assumeSameSizes({values[0]}, {indices.sizes[0]});
  return rearranged(importer, {values[0], indices.sizes[1], values[2]}, [&](Point at) {
    at[1] = cast(i64, asSigned(elementOf(importer, indices, {at[0], at[1]})));
    return at;
  });
}

MemRef scattered(Importer& importer) {
  MemRef indices = tensorOf(importer, 1);
  MemRef input = tensorOf(importer, 2);
  MemRef result = importer.copyOf(tensorOf(importer, 0));
  importer.assumeSameSizes(input.sizes, {result.sizes[0], indices.sizes[1], result.sizes[2]});
  importer.assumeSameSizes({indices.sizes[0]}, {result.sizes[0]});
  importer.forEachPoint(
      input.sizes,
      [&](const Point& at) {
        Point place = at;
        place[1] = cast(i64, asSigned(elementOf(importer, indices, {at[0], at[1]})));
        // An index may not repeat. A read makes that a race even if the two store the same value.
        elementOf(importer, result, place);
        importer.store(result, place, elementOf(importer, input, at));
      },
      LoopKind::Parallel);
  return result;
}

MemRef moved(Importer& importer, llvm::StringRef name) {
  mlir::Operation* op = importer.op;
  if (name == "const")
    return std::get<MemRef>(
        constantOf(importer, op->getAttr("values"), op->getResult(0).getType()));
  if (name == "identity") return tensorOf(importer, 0);
  if (name == "reshape") return reshaped(importer);
  if (name == "transpose") return transposed(importer);
  if (name == "slice") return sliced(importer);
  if (name == "concat") return concatenated(importer);
  if (name == "pad") return paddedAsSaid(importer);
  if (name == "tile") return tiled(importer);
  if (name == "gather") return gathered(importer);
  if (name == "scatter") return scattered(importer);
  if (name == "resize") return resized(importer);
  if (name != "reverse") importer.unsupported();
  Point sizes = tensorOf(importer, 0).sizes;
  return rearranged(importer, sizes, [&, axis = axisOf(importer)](Point at) {
    at[axis] = plus(sizes[axis], number(-1)) - at[axis];
    return at;
  });
}

} // namespace

Point shapeOf(const Importer& importer, unsigned operand) {
  mlir::Value value = importer.op->getOperand(operand);
  mlir::DenseElementsAttr values = constantIn(value, "tosa.const_shape");
  if (!values) importer.unsupported("a shape that is not a constant");
  Point shape;
  for (const llvm::APInt& size : values.getValues<llvm::APInt>())
    shape.push_back(number(size.getSExtValue()));
  return textOf(value.getType()) == "!tosa.shape<0>" ? Point() : shape;
}

Expr elementOf(Importer& importer, const MemRef& tensor, const Point& at) {
  return importer.named(importer.element(tensor, at));
}

Expr scalarOf(Importer& importer, unsigned operand) {
  mlir::Value value = importer.op->getOperand(operand);
  if (auto values = constantIn(value, "tosa.const"); values && values.isSplat())
    return std::get<Expr>(constantOf(importer, values.getSplatValue<mlir::Attribute>(),
                                     mlir::getElementTypeOrSelf(value)));
  MemRef tensor = importer.memrefOf(value);
  return elementOf(importer, tensor, Point(tensor.sizes.size(), number(0)));
}

void assumeZero(Importer& importer, unsigned operand) {
  if (Expr value = scalarOf(importer, operand); value != constant(value.type(), 0))
    importer.assume(equal(value, constant(value.type(), 0)), FaultKind::Undefined,
                    "has a zero point or a shift that must be 0, and is not");
}

Expr widened(const Importer& importer, Type type, const Expr& e, unsigned operand) {
  mlir::Type own = mlir::getElementTypeOrSelf(importer.op->getOperand(operand));
  return cast(type,
              e.type().isFloat() || e.type() == type || own.isUnsignedInteger() ? e : asSigned(e));
}

std::string extremeOf(Importer& importer, bool isGreatest, Type type) {
  std::string name = isGreatest ? "max" : "min";
  if (!type.isFloat())
    return name + (mlir::getElementTypeOrSelf(importer.op->getOperand(0)).isUnsignedInteger()
                       ? "ui"
                       : "si");
  // The two zeros compare as equal.
  importer.imported.looseAnywhere |= eitherZero;
  importer.caveats.promises.insert("has a tosa op that may give either of two zeros");
  mlir::Attribute mode = importer.op->getAttr("nan_mode");
  return name + (mode && llvm::StringRef(textOf(mode)).contains("IGNORE") ? "numf" : "imumf");
}

llvm::ArrayRef<int64_t> integersOf(const Importer& importer, llvm::StringRef attribute) {
  return importer.op->getAttrOfType<mlir::DenseI64ArrayAttr>(attribute).asArrayRef();
}

MemRef padded(Importer& importer, const MemRef& source, const Point& low, const Point& high,
              const Expr& value) {
  if (low.size() != source.sizes.size() || high.size() != low.size())
    importer.unsupported("padding for another rank");
  Point sizes;
  for (auto [before, size, after] : llvm::zip(low, source.sizes, high))
    sizes.push_back(plus(plus(before, size), after));
  if (sizes == source.sizes) return source;
  MemRef result = importer.generate(source.element(), sizes, [&](const Point&) { return value; });
  place(importer, source, result, low);
  return result;
}

} // namespace tosa

void importTosa(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().stripDialect();
  // Those that use a shape read it where it is made.
  if (name == "const_shape" || tosa::importControlFlow(importer)) return;
  if (op->getNumResults() != 1) importer.unsupported();
  // The specification has no empty tensors.
  for (mlir::Value operand : op->getOperands())
    if (mlir::isa<mlir::TensorType>(operand.getType()))
      for (const Expr& size : importer.memrefOf(operand).sizes)
        if (!size.is(Op::Const))
          importer.assume(less(number(0), size), FaultKind::Undefined, "has an empty operand");
  if (!tosa::importElementwise(importer) && !tosa::importReduction(importer))
    importer.define(tosa::moved(importer, name));
  if (mlir::Type type = op->getResult(0).getType(); mlir::isa<mlir::TensorType>(type)) {
    Importer::MemRef result = importer.memrefOf(op->getResult(0));
    if (result.element() != importer.resultType()) importer.unsupported("two element types");
    importer.assumeType(result, type);
  }
}

} // namespace plumb::internal
