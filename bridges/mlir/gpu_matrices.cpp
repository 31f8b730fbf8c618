// The threads of a subgroup hold a `!gpu.mma_matrix` together. Outside a launch they are one
// thread, and it is the vector of its elements.

#include "bridges/mlir/vector.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>

namespace plumb::internal {
namespace {

namespace gpu = mlir::gpu;
using Lanes = Importer::Lanes;

/// Its rows lie `leadDimension` elements apart, whatever the memref's are.
template <class Access>
std::vector<Importer::MemRef> elementsOf(Importer& importer, Access op, mlir::Value base,
                                         mlir::Type matrix) {
  Importer::MemRef memref = importer.memrefOf(base);
  if (importer.typeOf(matrix) != memref.element() || isPackedInVectors(memref.element()))
    importer.unsupported("two element types, or elements that are packed");
  for (auto [i, stride] : llvm::zip(importer.pointOf(op.getIndices()), memref.strides))
    memref.offset = plus(memref.offset, times(i, stride));
  int64_t apart = op.getLeadDimension().getSExtValue();
  std::vector<Importer::MemRef> elements;
  for (std::vector<int64_t> at :
       pointsOf(importer, mlir::cast<gpu::MMAMatrixType>(matrix).getShape())) {
    if (op.getTranspose().value_or(false)) std::swap(at[0], at[1]);
    elements.push_back(
        {memref.pointer,
         plus(memref.offset, plus(times(number(at[0]), number(apart)), number(at[1]))),
         {},
         {}});
  }
  return elements;
}

void multiply(Importer& importer, gpu::SubgroupMmaComputeOp op) {
  if (op.getATranspose() || op.getBTranspose()) importer.unsupported("a transpose");
  Type type = importer.resultType();
  auto widened = [&](mlir::TypedValue<gpu::MMAMatrixType> matrix) {
    Lanes lanes = importer.lanesOf(matrix);
    for (Expr& lane : lanes)
      lane = convert(type, lane, !matrix.getType().getElementType().isUnsignedInteger());
    return lanes;
  };
  Lanes a = widened(op.getOpA());
  Lanes b = widened(op.getOpB());
  Lanes totals = importer.lanesOf(op.getOpC());
  size_t depth = op.getOpB().getType().getShape()[0];
  size_t columns = op.getOpB().getType().getShape()[1];
  if (type.isFloat()) noteUnorderedReduction(importer);
  for (auto [place, total] : llvm::enumerate(totals))
    for (size_t k = 0; k < depth; ++k)
      total = importer.named(inOpenOrder(Op::Add, total,
                                         contractedProduct(importer, a[place / columns * depth + k],
                                                           b[k * columns + place % columns]),
                                         k > 0));
  importer.define(totals);
}

void onEachElement(Importer& importer, gpu::SubgroupMmaElementwiseOp op) {
  Lanes lanes = importer.lanesOf(op->getOperand(0));
  llvm::StringRef name = stringifyEnum(op.getOpType());
  bool isUnary = name.starts_with("negate") || name == "extf";
  if (op->getNumOperands() != (isUnary ? 1U : 2U) ||
      name.ends_with("f") != lanes[0].type().isFloat())
    importer.unsupported("these operands");
  for (auto [a, b] : llvm::zip(lanes, importer.lanesOf(op->getOperands().back()))) {
    a = name == "extf"            ? a
        : name == "negatef"       ? apply(Op::Neg, {a})
        : name == "negates"       ? constant(a.type(), 0) - a
        : name.starts_with("add") ? a + b
        : name.starts_with("sub") ? a - b
        : name.starts_with("mul") ? a * b
        : name == "divf"          ? a / b
        : name.starts_with("div") ? divided(importer, name, a, b)
                                  : Expr();
    if (!a) importer.unsupported(name.str());
  }
  importer.define(lanes);
}

} // namespace

mlir::Type asVector(mlir::Type type) {
  auto matrix = mlir::dyn_cast<gpu::MMAMatrixType>(type);
  return matrix ? mlir::VectorType::get(matrix.getShape(), matrix.getElementType()) : type;
}

bool importMatrixOp(Importer& importer) {
  bool known = importer.launch.empty();
  if (!known) return false;
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case([&](gpu::SubgroupMmaLoadMatrixOp op) {
        Lanes lanes;
        for (const Importer::MemRef& place :
             elementsOf(importer, op, op.getSrcMemref(), op.getType()))
          lanes.push_back(importer.element(place, {}));
        importer.define(lanes);
      })
      .Case([&](gpu::SubgroupMmaStoreMatrixOp op) {
        for (auto [place, lane] :
             llvm::zip(elementsOf(importer, op, op.getDstMemref(), op.getSrc().getType()),
                       importer.lanesOf(op.getSrc())))
          importer.store(place, {}, lane);
      })
      .Case([&](gpu::SubgroupMmaConstantMatrixOp op) {
        importer.define(
            Lanes(pointsOf(importer, op.getType().getShape()).size(), importer.operand(0)));
      })
      .Case([&](gpu::SubgroupMmaComputeOp op) { multiply(importer, op); })
      .Case([&](gpu::SubgroupMmaElementwiseOp op) { onEachElement(importer, op); })
      .Default([&](mlir::Operation*) { known = false; });
  if (known)
    importer.imported.assumptions.insert("a subgroup's threads do the same to a matrix, whose "
                                         "memory is aligned as the device needs");
  return known;
}

} // namespace plumb::internal
