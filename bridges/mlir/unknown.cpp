// Ops whose meanings are not known. Each is a call of a function without a body; or, if the user
// says that it has no effects, an uninterpreted function of its operands.

#include "bridges/mlir/calls.h"
#include "bridges/mlir/long_vectors.h"

#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/xxhash.h>
#include <mlir/Analysis/SliceAnalysis.h>

namespace plumb::internal {
namespace {

bool isSaidToBePure(const Importer& importer) {
  return llvm::any_of(importer.module.text().pureOps, [&](const std::string& text) {
    auto pattern = llvm::expectedToOptional(llvm::GlobPattern::create(text));
    return pattern && pattern->match(importer.op->getName().getStringRef());
  });
}

bool hasOnlyPlainValues(mlir::Operation* op) {
  auto isPlain = [](mlir::Type type) {
    return !isLong(type) && !isWide(type) &&
           (type.isIntOrIndexOrFloat() || mlir::isa<mlir::VectorType, mlir::OpaqueType>(type));
  };
  // An op may well ignore what is undefined, but an uninterpreted function would give poison.
  auto isUndefined = [](mlir::Operation* maker) {
    llvm::StringRef name = maker->getName().getStringRef();
    return name.ends_with(".poison") || name == "llvm.mlir.undef" || name == "tensor.empty";
  };
  llvm::SetVector<mlir::Operation*> sources;
  mlir::BackwardSliceOptions options;
  options.omitUsesFromAbove = false;
  return llvm::all_of(op->getOperandTypes(), isPlain) &&
         llvm::all_of(op->getResultTypes(), isPlain) &&
         mlir::succeeded(mlir::getBackwardSlice(op, &sources, options)) &&
         llvm::none_of(sources, isUndefined);
}

void applyUninterpreted(Importer& importer, const std::string& name) {
  Expr all = constant(u64, llvm::xxh3_64bits(name));
  for (mlir::Value operand : importer.op->getOperands())
    for (const Expr& lane : importer.lanesOf(operand))
      all = importer.named(
          apply(Op::Uninterpreted,
                {all, cast(u64, reinterpret(importer, lane.type().withKind(Type::UInt), lane))}));
  int count = 0;
  for (mlir::Value result : importer.op->getResults()) {
    Type type = importer.typeOf(result.getType());
    auto vector = mlir::dyn_cast<mlir::VectorType>(result.getType());
    Importer::Lanes lanes(vector ? vector.getNumElements() : 1);
    for (Expr& lane : lanes)
      lane = reinterpret(
          importer, type,
          cast(type.withKind(Type::UInt), apply(Op::Uninterpreted, {all, constant(u64, count++)})));
    importer.bind(result, vector ? Importer::Meaning(lanes) : lanes[0]);
  }
}

} // namespace

void importUnknown(Importer& importer) {
  mlir::Operation* op = importer.op;
  if (op->getNumRegions() > 0) importer.unsupported();
  // A result of a type of its own may be another way to the memory.
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<mlir::BaseMemRefType>) &&
      llvm::any_of(op->getResultTypes(), llvm::IsaPred<mlir::OpaqueType>))
    importer.unsupported();
  std::set<std::string> earlier = importer.caveats.promises;
  importer.checkOp();
  importer.caveats.promises = std::move(earlier);
  std::string name = op->getName().getStringRef().str();
  // Its attributes are part of its name, so they must stay as they are.
  mlir::Attribute properties = op->getPropertiesAsAttribute();
  std::string callee = concat(name, ' ', properties ? textOf(properties) : "",
                              textOf(op->getDiscardableAttrDictionary()), " : ",
                              textOf(mlir::FunctionType::get(
                                  op->getContext(), op->getOperandTypes(), op->getResultTypes())));
  // What it refers to is not part of that text.
  if (llvm::StringRef(callee).contains("dense_resource") || llvm::StringRef(callee).contains('@'))
    importer.unsupported();
  importer.caveats.freedoms.insert(concat("has ", name, ", whose meaning is not known"));
  if (isSaidToBePure(importer) && hasOnlyPlainValues(op)) {
    importer.imported.assumptions.insert(
        name + " has no effects, and is defined unless an operand has poison in it");
    return applyUninterpreted(importer, callee);
  }
  importer.imported.opaqueCallees[callee] = "";
  importer.imported.assumptions.insert(
      "an op that is not known acts as a call of a function without a body does");
  callOpaque(importer, callee);
}

} // namespace plumb::internal
