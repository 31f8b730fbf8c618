// A dialect that Plumb knows nothing of, with its own syntax and its own `opt` tool. Its one op,
// `pixel.average`, gives the mean of two unsigned integers, rounded up.

#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Tools/mlir-opt/MlirOptMain.h>

namespace {

using namespace mlir;

struct AverageOp : Op<AverageOp, OpTrait::OneResult, OpTrait::NOperands<2>::Impl,
                      OpTrait::SameOperandsAndResultType> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AverageOp)
  using Op::Op;
  static StringRef getOperationName() { return "pixel.average"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  static ParseResult parse(OpAsmParser& parser, OperationState& state) {
    SmallVector<OpAsmParser::UnresolvedOperand> operands;
    IntegerType type;
    return failure(parser.parseOperandList(operands, 2) || parser.parseColonType(type) ||
                   parser.resolveOperands(operands, type, state.operands) ||
                   parser.addTypeToList(type, state.types));
  }
  void print(OpAsmPrinter& printer) {
    printer << ' ' << getOperands() << " : " << getOperand(0).getType();
  }
};

struct PixelDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PixelDialect)
  static StringRef getDialectNamespace() { return "pixel"; }
  explicit PixelDialect(MLIRContext* context)
      : Dialect(getDialectNamespace(), context, TypeID::get<PixelDialect>()) {
    addOperations<AverageOp>();
    context->loadDialect<arith::ArithDialect>();
  }
};

/// Calls `Derived::rewrite` on each average.
template <class Derived> struct AveragePass : PassWrapper<Derived, OperationPass<>> {
  StringRef getArgument() const override { return Derived::name; }
  void runOnOperation() override { this->getOperation()->walk(Derived::rewrite); }
};

void replace(AverageOp op, Value value) {
  op->getResult(0).replaceAllUsesWith(value);
  op.erase();
}

/// `(a | b) - ((a ^ b) >> 1)`, which cannot overflow.
struct ToArith : AveragePass<ToArith> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ToArith)
  static constexpr const char* name = "pixel-to-arith";
  static void rewrite(AverageOp op) {
    ImplicitLocOpBuilder builder(op.getLoc(), op);
    Value one = arith::ConstantIntOp::create(builder, op->getResult(0).getType(), 1);
    Value either = arith::OrIOp::create(builder, op.getOperand(0), op.getOperand(1));
    Value apart = arith::XOrIOp::create(builder, op.getOperand(0), op.getOperand(1));
    Value half = arith::ShRUIOp::create(builder, apart, one);
    replace(op, arith::SubIOp::create(builder, either, half));
  }
};

/// The average of a number and itself is that number.
struct Fold : AveragePass<Fold> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Fold)
  static constexpr const char* name = "pixel-fold";
  static void rewrite(AverageOp op) {
    if (op.getOperand(0) == op.getOperand(1)) replace(op, op.getOperand(0));
  }
};

/// Wrong: it takes averages to be associative, and makes `(a, c), b` of `(a, b), c`.
struct Regroup : AveragePass<Regroup> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Regroup)
  static constexpr const char* name = "pixel-regroup";
  static void rewrite(AverageOp op) {
    auto inner = op.getOperand(0).getDefiningOp<AverageOp>();
    if (!inner || !inner->hasOneUse()) return;
    Value second = inner.getOperand(1);
    inner->moveBefore(op);
    inner->setOperand(1, op.getOperand(1));
    op->setOperand(1, second);
  }
};

} // namespace

int main(int argc, char** argv) {
  PassRegistration<ToArith>();
  PassRegistration<Fold>();
  PassRegistration<Regroup>();
  DialectRegistry registry;
  registry.insert<PixelDialect, arith::ArithDialect, func::FuncDialect>();
  return asMainReturnCode(MlirOptMain(argc, argv, "The pixel dialect's optimizer\n", registry));
}
