#include "bridges/mlir/variables.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Affine/IR/AffineOps.h>
#include <mlir/IR/IntegerSet.h>

#include <numeric>

namespace plumb::internal {
namespace {

namespace affine = mlir::affine;

// Overflow in an affine op is undefined, so its arithmetic is marked as the program's own.
Expr sum(const Expr& a, const Expr& b) {
  return Expr::make(Op::Add, i64, {a, b}, Expr::fromSource);
}
Expr product(const Expr& a, const Expr& b) {
  return Expr::make(Op::Mul, i64, {a, b}, Expr::fromSource);
}

Expr evaluate(Importer& importer, mlir::AffineExpr e, const Point& operands, unsigned dimensions) {
  if (auto constant = mlir::dyn_cast<mlir::AffineConstantExpr>(e))
    return number(constant.getValue());
  if (auto dimension = mlir::dyn_cast<mlir::AffineDimExpr>(e))
    return operands[dimension.getPosition()];
  if (auto symbol = mlir::dyn_cast<mlir::AffineSymbolExpr>(e))
    return operands[dimensions + symbol.getPosition()];
  auto binary = mlir::cast<mlir::AffineBinaryOpExpr>(e);
  Expr a = evaluate(importer, binary.getLHS(), operands, dimensions);
  Expr b = evaluate(importer, binary.getRHS(), operands, dimensions);
  if (e.getKind() == mlir::AffineExprKind::Add) return sum(a, b);
  if (e.getKind() == mlir::AffineExprKind::Mul) return product(a, b);
  if (b.asInt().value_or(0) <= 0)
    importer.assume(less(number(0), b), FaultKind::Undefined,
                    "divides by a number that is not positive");
  return e.getKind() == mlir::AffineExprKind::Mod        ? a % b
         : e.getKind() == mlir::AffineExprKind::FloorDiv ? a / b
                                                         : sum(a, number(-1)) / b + 1;
}

Expr extreme(Op op, std::span<const Expr> values) {
  return std::accumulate(values.begin() + 1, values.end(), values[0],
                         [&](const Expr& a, const Expr& b) { return apply(op, {a, b}); });
}

Point mapped(Importer& importer, mlir::AffineMap map, mlir::ValueRange operands) {
  return applyMap(importer, map, importer.pointOf(operands));
}

template <class Access> Point subscriptsOf(Importer& importer, Access op) {
  return mapped(importer, op.getAffineMap(), op.getMapOperands());
}

void importFor(Importer& importer, affine::AffineForOp op) {
  Expr begin =
      extreme(Op::Max, mapped(importer, op.getLowerBoundMap(), op.getLowerBoundOperands()));
  Expr end = extreme(Op::Min, mapped(importer, op.getUpperBoundMap(), op.getUpperBoundOperands()));
  importCountedLoop(importer, *op.getBody(), op.getInitsMutable(), [&](const LoopBody& body) {
    importer.loop(begin, end, number(op.getStepAsInt()), LoopKind::Serial,
                  importer.nameOf(op.getInductionVar()), body);
  });
}

void importIf(Importer& importer, affine::AffineIfOp op) {
  mlir::IntegerSet set = op.getIntegerSet();
  Expr holds = boolean(true);
  for (unsigned i = 0; i < set.getNumConstraints(); ++i) {
    Expr value = evaluate(importer, set.getConstraint(i), importer.pointOf(op.getOperands()),
                          set.getNumDims());
    holds = both(holds, set.isEq(i) ? equal(value, number(0)) : atMost(number(0), value));
  }
  importBranch(importer, holds, op.getThenRegion(), op.getElseRegion());
}

Expr identityOf(Importer& importer, llvm::StringRef kind, Type type) {
  Type signedType = type.withKind(Type::Int);
  if (kind == "addf" || kind == "addi" || kind == "ori" || kind == "xori" || kind == "maxu")
    return constant(type, 0);
  if (kind == "mulf" || kind == "muli") return constant(type, 1);
  if (kind == "andi" || kind == "minu") return constant(type, -1);
  if (kind == "maxs" || kind == "mins")
    return constant(type, kind == "maxs" ? signedType.min() : signedType.max());
  if (kind == "maximumf" || kind == "minimumf")
    return constant(type, kind == "maximumf" ? -1 : 1) / constant(type, 0);
  importer.unsupported("the reduction " + kind.str());
}

void importParallel(Importer& importer, affine::AffineParallelOp op) {
  std::vector<Variable> reduced = resultVariables(importer);
  std::vector<llvm::StringRef> kinds;
  for (auto kind : op.getReductions().getAsRange<mlir::arith::AtomicRMWKindAttr>()) {
    Type type = importer.resultType(kinds.size());
    if (type.isFloat()) importer.imported.looseAnywhere |= unorderedReduction;
    reduced[kinds.size()].write(identityOf(importer, stringifyEnum(kind.getValue()), type));
    kinds.push_back(stringifyEnum(kind.getValue()));
    if (kinds.back() == "addf" || kinds.back() == "mulf")
      importer.caveats.liberties.insert(orderedReduction);
  }
  Point begins;
  Point ends;
  for (unsigned d = 0; d < op.getNumDims(); ++d) {
    begins.push_back(
        extreme(Op::Max, mapped(importer, op.getLowerBoundMap(d), op.getLowerBoundsOperands())));
    ends.push_back(
        extreme(Op::Min, mapped(importer, op.getUpperBoundMap(d), op.getUpperBoundsOperands())));
  }
  importReducingNest(importer, *op.getBody(), begins, ends, pointOf(op.getSteps()),
                     [&](const std::vector<Importer::Meaning>& parts) {
                       for (size_t i = 0; i < reduced.size(); ++i)
                         reduced[i].write(combine(importer, kinds[i],
                                                  std::get<Expr>(reduced[i].read()),
                                                  std::get<Expr>(parts[i])));
                     });
  importer.bind(op.getResults(), readAll(reduced));
}

void delinearize(Importer& importer, affine::AffineDelinearizeIndexOp op) {
  Point basis = importer.mixed(op.getStaticBasis(), op.getDynamicBasis());
  Expr rest = importer.indexOf(op.getLinearIndex());
  // Passes may rely on the outer bound.
  if (op.hasOuterBound())
    rest = poisonIf(
        negation(isWithin(rest, std::accumulate(basis.begin(), basis.end(), number(1), times))),
        rest);
  for (unsigned i = op.getNumResults(); i-- > 1; basis.pop_back()) {
    importer.assume(less(number(0), basis.back()), FaultKind::Undefined,
                    "has a basis that is not positive");
    importer.define(rest % basis.back(), i);
    rest = rest / basis.back();
  }
  importer.define(rest);
}

void linearize(Importer& importer, affine::AffineLinearizeIndexOp op) {
  Point at = importer.pointOf(op.getMultiIndex());
  Point basis = importer.mixed(op.getStaticBasis(), op.getDynamicBasis());
  Expr place = at[0];
  Expr isDisjoint =
      op.hasOuterBound() ? both(atMost(number(0), basis[0]), less(at[0], basis[0])) : boolean(true);
  for (size_t d = 1; d < at.size(); ++d) {
    const Expr& size = basis[basis.size() + d - at.size()];
    place = sum(product(place, size), at[d]);
    isDisjoint = both(isDisjoint, isWithin(at[d], size));
  }
  importer.define(op.getDisjoint() ? poisonIf(negation(isDisjoint), place) : place);
}

} // namespace

Point applyMap(Importer& importer, mlir::AffineMap map, const Point& operands) {
  Point results;
  for (mlir::AffineExpr e : map.getResults())
    results.push_back(evaluate(importer, e, operands, map.getNumDims()));
  return results;
}

void importAffine(Importer& importer) {
  if (importDma(importer)) return;
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case([&](affine::AffineApplyOp op) { importer.define(subscriptsOf(importer, op)[0]); })
      .Case([&](affine::AffineMinOp op) {
        importer.define(extreme(Op::Min, subscriptsOf(importer, op)));
      })
      .Case([&](affine::AffineMaxOp op) {
        importer.define(extreme(Op::Max, subscriptsOf(importer, op)));
      })
      .Case([&](affine::AffineLoadOp op) {
        loadElement(importer, importer.memrefOf(op.getMemRef()), subscriptsOf(importer, op));
      })
      .Case([&](affine::AffineStoreOp op) {
        storeElement(importer, op.getValue(), importer.memrefOf(op.getMemRef()),
                     subscriptsOf(importer, op));
      })
      .Case([&](affine::AffineVectorLoadOp op) {
        loadVector(importer, importer.memrefOf(op.getMemRef()), subscriptsOf(importer, op));
      })
      .Case([&](affine::AffineVectorStoreOp op) {
        storeVector(importer, op.getValue(), importer.memrefOf(op.getMemRef()),
                    subscriptsOf(importer, op));
      })
      .Case([&](affine::AffineForOp op) { importFor(importer, op); })
      .Case([&](affine::AffineIfOp op) { importIf(importer, op); })
      .Case([&](affine::AffineParallelOp op) { importParallel(importer, op); })
      .Case([&](affine::AffineDelinearizeIndexOp op) { delinearize(importer, op); })
      .Case([&](affine::AffineLinearizeIndexOp op) { linearize(importer, op); })
      .Case([&](affine::AffinePrefetchOp) {})
      .Default([&](mlir::Operation*) { importer.unsupported(); });
}

} // namespace plumb::internal
