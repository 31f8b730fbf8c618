// Constants are written out element by element, unless they are too large for that.

#include "bridges/mlir/long_vectors.h"
#include "ir/limits.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <mlir/IR/DialectResourceBlobManager.h>

namespace plumb::internal {
namespace {

Expr scalarOf(Importer& importer, mlir::Attribute value, Type type) {
  if (auto number = mlir::dyn_cast<mlir::IntegerAttr>(value); number && !type.isFloat())
    return constant(type, number.getValue().sextOrTrunc(type.bits).getZExtValue());
  if (auto number = mlir::dyn_cast<mlir::FloatAttr>(value);
      number && importer.typeOf(number.getType()) == type)
    return constantBits(type, number.getValue().bitcastToAPInt().getZExtValue());
  importer.unsupported("this kind of value");
}

/// An input with any contents, of which only a hash says that both sides have the same.
Importer::MemRef byIdentity(Importer& importer, mlir::ShapedType type, llvm::StringRef contents) {
  std::string path =
      concat("constant ", internal::join(type.getShape(), "x"), ' ', importer.typeOf(type).str(),
             ' ', llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(contents)), true));
  if (!importer.globals.contains(path)) {
    importer.globals[path] =
        addDense(importer, path, importer.typeOf(type), type.getShape(), Parameter::Input);
    importer.imported.globals[path] = path;
  }
  importer.caveats.freedoms.insert("has a large constant, whose contents are not looked at");
  // As a copy, it can be used as any other allocation is.
  return importer.copyOf(importer.globals.at(path));
}

llvm::StringRef asText(llvm::ArrayRef<char> bytes) { return {bytes.data(), bytes.size()}; }

} // namespace

Importer::Meaning constantOf(Importer& importer, mlir::Attribute value, mlir::Type type) {
  if (auto number = mlir::dyn_cast<mlir::IntegerAttr>(value); number && isWide(type))
    return wideConstant(importer, number.getValue(), type);
  Type element = importer.typeOf(type);
  auto elements = mlir::dyn_cast<mlir::ElementsAttr>(value);
  if (!elements) return scalarOf(importer, value, element);
  mlir::ShapedType shaped = elements.getShapedType();
  bool isVector = mlir::isa<mlir::VectorType>(type);
  if (shaped.getNumElements() != mlir::cast<mlir::ShapedType>(type).getNumElements() ||
      importer.typeOf(shaped) != element)
    importer.unsupported("a value of another type");
  if (auto resource = mlir::dyn_cast<mlir::DenseResourceElementsAttr>(value)) {
    bool isSplat = false;
    if (element.bits == 8 * element.bytes() &&
        mlir::DenseElementsAttr::isValidRawBuffer(shaped, resource.getData(), isSplat))
      elements = mlir::DenseElementsAttr::getFromRawBuffer(shaped, resource.getData());
    else if (std::string key = resource.getRawHandle().getKey().str();
             !isVector && resource.getData().empty() && key != "__elided__")
      return byIdentity(importer, shaped, "the resource " + key);
  }
  auto values = elements.tryGetValues<mlir::Attribute>();
  if (!values) importer.unsupported("this kind of value");
  if (isLong(type)) {
    if (!elements.isSplat()) importer.unsupported("a scalable or huge vector of several values");
    return byFormula(
        importer, type,
        [all = scalarOf(importer, *values->begin(), element)](const Point&) { return all; });
  }
  if (elements.isSplat() && !isVector)
    return importer.generate(element, pointOf(shaped.getShape()), [&](const Point&) {
      return scalarOf(importer, *values->begin(), element);
    });
  if (auto dense = mlir::dyn_cast<mlir::DenseIntOrFPElementsAttr>(elements);
      dense && !isVector && dense.size() > limits::elementsWrittenOut)
    return byIdentity(importer, shaped, asText(dense.getRawData()));
  std::vector<std::vector<int64_t>> points = pointsOf(importer, shaped.getShape());
  Importer::Lanes lanes;
  for (mlir::Attribute each : *values) lanes.push_back(scalarOf(importer, each, element));
  if (isVector) return lanes;
  Importer::MemRef tensor =
      importer.allocate(element, pointOf(shaped.getShape()), importer.resultName());
  for (size_t i = 0; i < lanes.size(); ++i) importer.store(tensor, pointOf(points[i]), lanes[i]);
  return tensor;
}

} // namespace plumb::internal
