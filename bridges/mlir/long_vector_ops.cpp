// The vector dialect's ops, on vectors whose lanes cannot be written out.

#include "bridges/mlir/long_vectors.h"
#include "bridges/mlir/vector.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Vector/IR/VectorOps.h>

#include <numeric>

namespace plumb::internal {
namespace {

namespace vector = mlir::vector;
using LongVector = Importer::LongVector;

constexpr int64_t fewTerms = 16;

Point integersIn(mlir::ArrayAttr list) {
  Point values;
  for (auto value : list.getAsRange<mlir::IntegerAttr>()) values.push_back(number(value.getInt()));
  return values;
}

/// A formula outlives this, so each takes a copy of it.
class LongOps {
public:
  LongOps(Importer& importer, mlir::Value outerMask) : importer(&importer) {
    if (outerMask) mask = asLong(importer, outerMask);
    for (mlir::Value operand : importer.op->getOperands())
      operands.push_back(mlir::isa<mlir::VectorType>(operand.getType()) ||
                                 !mlir::isa<mlir::ShapedType>(operand.getType())
                             ? asLong(importer, operand)
                             : LongVector());
  }

  void import() {
    mlir::Operation* current = importer->op;
    Point sizes = current->getNumResults() > 0
                      ? vectorSizes(*importer, current->getResult(0).getType())
                      : Point();
    llvm::TypeSwitch<mlir::Operation*>(current)
        .Case([&](vector::BroadcastOp) { define([*this](const Point& p) { return at(0, p); }); })
        .Case([&](vector::StepOp) { define([](const Point& p) { return p[0]; }); })
        .Case([&](vector::ShapeCastOp) {
          define([*this, sizes](const Point& p) {
            return at(0, reshapedLane(p, sizes, operands[0].sizes));
          });
        })
        .Case([&](vector::ConstantMaskOp op) {
          Point ends = pointOf(op.getMaskDimSizes());
          for (auto [end, isScalable] : llvm::zip(ends, op.getVectorType().getScalableDims()))
            if (isScalable) end = times(vscaleOf(*importer), end);
          maskUpTo(ends);
        })
        .Case([&](vector::CreateMaskOp op) { maskUpTo(importer->pointOf(op.getOperands())); })
        .Case([&](vector::FMAOp) {
          define(
              [*this](const Point& p) { return apply(Op::Fma, {at(0, p), at(1, p), at(2, p)}); });
        })
        .Case([&](vector::BitCastOp) { regroupLongBits(*importer); })
        .Case([&](vector::TransposeOp op) {
          define([*this, order = op.getPermutation()](const Point& p) {
            Point source(p.size());
            for (size_t d = 0; d < p.size(); ++d) source[order[d]] = p[d];
            return at(0, source);
          });
        })
        .Case([&](vector::InterleaveOp) { interleaveLanes(*importer); })
        .Case([&](vector::DeinterleaveOp) {
          for (int half = 0; half < 2; ++half)
            defineLanes(*importer, everyOtherLane(*importer, operands[0], half), operands, half);
        })
        .Case([&](vector::ExtractOp op) {
          extractLanes(*importer, op.getSource(),
                       importer->mixed(op.getStaticPosition(), op.getDynamicPosition()));
        })
        .Case([&](vector::InsertOp op) {
          insertLanes(*importer, op.getValueToStore(), op.getDest(),
                      importer->mixed(op.getStaticPosition(), op.getDynamicPosition()));
        })
        .Case([&](vector::ScalableExtractOp op) {
          extractPart(*importer, op.getSource(), int64_t(op.getPos()));
        })
        .Case([&](vector::ScalableInsertOp op) {
          insertPart(*importer, op.getValueToStore(), op.getDest(), int64_t(op.getPos()));
        })
        .Case([&](vector::ExtractStridedSliceOp op) {
          define([*this, offsets = integersIn(op.getOffsets())](Point p) {
            for (auto [i, offset] : llvm::zip(p, offsets)) i = plus(i, offset);
            return at(0, p);
          });
        })
        .Case([&](vector::InsertStridedSliceOp op) { insertSlice(integersIn(op.getOffsets())); })
        .Case([&](vector::ReductionOp op) {
          reduceAxes(op.getKind(), {0});
          applyFastMath(*importer);
        })
        .Case([&](vector::MultiDimReductionOp op) {
          reduceAxes(op.getKind(), op.getReductionDims());
        })
        .Case([&](vector::PrintOp) { importPrint(*importer); })
        .Case([&](vector::ContractionOp op) { contract(op); })
        .Case([&](vector::OuterProductOp op) { outerProduct(stringifyEnum(op.getKind())); })
        .Default([&](mlir::Operation*) {
          if (!importLongAccess(*importer, mask))
            importer->unsupported("a scalable or huge vector");
        });
  }

private:
  using Term = std::function<Expr(const Point& iteration)>;

  [[nodiscard]] Expr at(unsigned operand, const Point& lane) const {
    return laneOf(*importer, operands[operand], lane);
  }

  void define(const LaneFormula& formula) const {
    std::vector<LongVector> sources = operands;
    if (mask) sources.push_back(*mask);
    defineLanes(*importer, formula, sources);
  }

  [[nodiscard]] Expr ifOn(const Point& iteration, const Expr& value, const Expr& otherwise) const {
    return mask ? select(cast(boolType, laneOf(*importer, *mask, iteration)), value, otherwise)
                : value;
  }

  void maskUpTo(const Point& ends) const {
    define([ends](const Point& p) {
      Expr on = boolean(true);
      for (auto [i, end] : llvm::zip(p, ends)) on = both(on, less(i, end));
      return on;
    });
  }

  void insertSlice(const Point& offsets) const {
    define([*this, offsets](const Point& p) {
      Point sizes = operands[0].sizes;
      sizes.insert(sizes.begin(), p.size() - sizes.size(), number(1));
      Point inPart;
      Expr inside = boolean(true);
      for (auto [i, offset, size, whole] : llvm::zip(p, offsets, sizes, operands[1].sizes)) {
        inPart.push_back(size == whole ? i : i - offset);
        if (size != whole) inside = both(inside, isWithin(inPart.back(), size));
      }
      return select(inside, at(0, inPart), at(1, p));
    });
  }

  /// `kept` has, for each axis of the result, the axis of the iterations that it is.
  void reduce(llvm::StringRef kind, const Point& iterations, const std::vector<unsigned>& kept,
              const Term& term) const {
    Type type = importer->resultType();
    bool isOpen = type.isFloat() && (kind == "add" || kind == "mul") &&
                  !mlir::isa<vector::ReductionOp>(importer->op);
    if (isOpen) noteUnorderedReduction(*importer);
    Point reduced = iterations;
    for (unsigned axis : kept) reduced[axis] = number(1);
    auto total = [&](const Point& lane) {
      Expr start = operands.size() > 1 ? at(operands.size() - 1, lane)
                                       : exactNeutralOf(*importer, kind, type);
      return foldLanes(*importer, start, reduced, [&](const Expr& sum, Point iteration) {
        for (auto [axis, i] : llvm::zip(kept, lane)) iteration[axis] = i;
        Expr more = isOpen ? inOpenOrder(kind == "add" ? Op::Add : Op::Mul, sum, term(iteration))
                           : combine(*importer, kind, sum, term(iteration));
        return ifOn(iteration, more, sum);
      });
    };
    Point sizes = vectorSizes(*importer, importer->op->getResult(0).getType());
    if (sizes.empty()) return define([value = total({})](const Point&) { return value; });
    LongVector totals = heldIn(*importer, importer->generate(type, sizes, total));
    define([*this, totals](const Point& p) { return laneOf(*importer, totals, p); });
  }

  void reduceAxes(vector::CombiningKind kind, llvm::ArrayRef<int64_t> axes) const {
    std::vector<unsigned> kept;
    for (unsigned axis = 0; axis < operands[0].sizes.size(); ++axis)
      if (!llvm::is_contained(axes, axis)) kept.push_back(axis);
    reduce(stringifyEnum(kind), operands[0].sizes, kept, [&](const Point& p) { return at(0, p); });
  }

  /// A short contraction, in the one of its orders that lowering usually takes.
  void addOuterProducts(llvm::ArrayRef<mlir::AffineMap> maps, const Point& summed,
                        const std::vector<unsigned>& kept) const {
    Type type = importer->resultType();
    if (type.isFloat()) {
      noteUnorderedReduction(*importer);
      importer->imported.assumptions.insert("a contraction may fuse its products with its sums");
    }
    std::vector<int64_t> shape;
    for (const Expr& size : summed) shape.push_back(size.asInt().value_or(1));
    define([*this, type, kept, maps = maps.vec(),
            terms = pointsOf(*importer, shape)](const Point& lane) {
      Expr total = at(2, lane);
      for (const std::vector<int64_t>& term : terms) {
        Point p = pointOf(term);
        for (auto [axis, i] : llvm::zip(kept, lane)) p[axis] = i;
        auto factor = [&](unsigned i) {
          Point place;
          for (unsigned d = 0; d < maps[i].getNumResults(); ++d)
            place.push_back(p[maps[i].getDimPosition(d)]);
          Expr e = at(i, place);
          return e.type() == type ? e : convert(type, e, true);
        };
        std::array factors{factor(0), factor(1)};
        total =
            importer->named(ifOn(p,
                                 type.isFloat() ? apply(Op::Fma, {factors[0], factors[1], total})
                                                : total + factors[0] * factors[1],
                                 total));
      }
      return total;
    });
  }

  void contract(vector::ContractionOp op) const {
    llvm::SmallVector<mlir::AffineMap> maps = op.getIndexingMapsArray();
    Point iterations(maps[0].getNumDims());
    for (auto [map, operand] : llvm::zip(maps, operands))
      for (auto [d, size] : llvm::enumerate(operand.sizes))
        iterations[map.getDimPosition(d)] = size;
    std::vector<unsigned> kept;
    for (unsigned d = 0; d < maps[2].getNumResults(); ++d)
      kept.push_back(maps[2].getDimPosition(d));
    Point summed = iterations;
    for (unsigned axis : kept) summed[axis] = number(1);
    Expr terms = std::accumulate(summed.begin(), summed.end(), number(1), times);
    if (op.getKind() == vector::CombiningKind::ADD && !kept.empty() &&
        terms.asInt().value_or(INT64_MAX) <= fewTerms)
      return addOuterProducts(maps, summed, kept);
    reduce(stringifyEnum(op.getKind()), iterations, kept, [&](const Point& p) {
      return contractedProduct(*importer, at(0, applyMap(*importer, maps[0], p)),
                               at(1, applyMap(*importer, maps[1], p)));
    });
  }

  void outerProduct(llvm::StringRef kind) const {
    define([*this, kind](const Point& p) {
      Expr a = at(0, {p[0]});
      Expr b = at(1, p);
      if (operands.size() < 3) return a * b;
      Expr total = at(2, p);
      // A float sum is documented to round only once.
      return ifOn(p,
                  total.type().isFloat() && kind == "add" ? apply(Op::Fma, {a, b, total})
                                                          : combine(*importer, kind, total, a * b),
                  total);
    });
  }

  Importer* importer;
  std::vector<LongVector> operands;
  std::optional<LongVector> mask;
};

} // namespace

void importLongVectorOp(Importer& importer, mlir::Value outerMask) {
  if (outerMask && mlir::isa<vector::OuterProductOp>(importer.op) &&
      importer.op->getNumOperands() < 3)
    importer.unsupported("a mask but no accumulator");
  LongOps(importer, outerMask).import();
}

} // namespace plumb::internal
