// The vector ops that move and combine lanes. Each lane is a scalar of its own.

#include "bridges/mlir/vector.h"

#include "bridges/mlir/long_vectors.h"
#include "ir/limits.h"
#include "ir/reassociation.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/Support/SaveAndRestore.h>
#include <mlir/Dialect/Vector/IR/VectorOps.h>

#include <bit>

namespace plumb::internal {
namespace {

namespace vector = mlir::vector;
using Lanes = Importer::Lanes;
using Lane = std::vector<int64_t>;

/// A scalar has no axes.
llvm::ArrayRef<int64_t> shapeOf(mlir::Value value) {
  auto type = mlir::dyn_cast<mlir::VectorType>(value.getType());
  return type ? type.getShape() : llvm::ArrayRef<int64_t>();
}

/// The place of the lane that the last axes of `lane` name. An axis of size 1 is stretched.
size_t placeIn(mlir::Value value, llvm::ArrayRef<int64_t> lane) {
  size_t place = 0;
  for (auto [size, i] : llvm::zip(shapeOf(value), lane.take_back(shapeOf(value).size())))
    place = place * size + (size == 1 ? 0 : i);
  return place;
}

bool needsLoops(mlir::Operation* op) {
  llvm::SmallVector<int64_t> bounds;
  if (auto contraction = mlir::dyn_cast<vector::ContractionOp>(op))
    contraction.getIterationBounds(bounds);
  return !mlir::isa<vector::MaskOp>(op) &&
         (hasLongVectors(op) ||
          mlir::isa<vector::ScalableExtractOp, vector::ScalableInsertOp>(op) ||
          mlir::ShapedType::getNumElements(bounds) > limits::elementsWrittenOut);
}

class VectorOps {
public:
  VectorOps(Importer& importer, Lanes mask) : importer(importer), mask(std::move(mask)) {}

  void import() {
    llvm::TypeSwitch<mlir::Operation*>(importer.op)
        .Case<vector::ShapeCastOp, vector::FromElementsOp>([&](auto op) {
          Lanes lanes;
          for (mlir::Value operand : op->getOperands())
            llvm::append_range(lanes, importer.lanesOf(operand));
          define(lanes);
        })
        .Case([&](vector::ToElementsOp op) {
          for (unsigned i = 0; i < op.getNumResults(); ++i)
            importer.define(at(op.getSource(), i), i);
        })
        .Case([&](vector::BroadcastOp op) {
          generate([&](const Lane& lane) { return at(op.getSource(), lane); });
        })
        .Case([&](vector::VectorScaleOp) { importer.define(vscaleOf(importer)); })
        .Case([&](vector::StepOp) { generate([](const Lane& lane) { return number(lane[0]); }); })
        .Case([&](vector::ConstantMaskOp op) { maskUpTo(pointOf(op.getMaskDimSizes())); })
        .Case([&](vector::CreateMaskOp op) { maskUpTo(importer.pointOf(op.getOperands())); })
        .Case([&](vector::FMAOp op) {
          generate([&](const Lane& lane) {
            return apply(Op::Fma,
                         {at(op.getLhs(), lane), at(op.getRhs(), lane), at(op.getAcc(), lane)});
          });
        })
        .Case([&](vector::BitCastOp op) {
          define(regroupBits(importer, importer.lanesOf(op.getSource()), importer.resultType()));
        })
        .Case([&](vector::TypeCastOp op) { typeCast(op); })
        .Case([&](vector::TransposeOp op) { transpose(op); })
        .Case([&](vector::ShuffleOp op) { shuffle(op); })
        .Case([&](vector::InterleaveOp op) {
          generate([&](Lane lane) {
            mlir::Value source = op->getOperand(lane.back() % 2);
            lane.back() /= 2;
            return at(source, lane);
          });
        })
        .Case([&](vector::DeinterleaveOp op) { deinterleave(op); })
        .Case([&](vector::ExtractOp op) { extract(op); })
        .Case([&](vector::InsertOp op) { insert(op); })
        .Case([&](vector::ExtractStridedSliceOp op) { extractSlice(op); })
        .Case([&](vector::InsertStridedSliceOp op) { insertSlice(op); })
        .Case([&](vector::ReductionOp op) {
          llvm::StringRef kind = stringifyEnum(op.getKind());
          bool isExtreme = kind.starts_with("min") || kind.starts_with("max");
          if (kind.ends_with("imumf") || (isExtreme && mask.empty())) return findExtreme(op);
          reduce(op.getKind(), op.getVector(), op.getAcc(), {0});
        })
        .Case([&](vector::MultiDimReductionOp op) {
          reduce(op.getKind(), op.getSource(), op.getAcc(), op.getReductionDims());
        })
        .Case([&](vector::ContractionOp op) { contract(op); })
        .Case([&](vector::OuterProductOp op) { outerProduct(op); })
        .Case([&](vector::ScanOp op) { scan(op); })
        .Case([&](vector::MaskOp op) { masked(op); })
        .Case([&](vector::PrintOp) { importPrint(importer); })
        .Default([&](mlir::Operation*) {
          if (!importVectorAccess(importer, mask)) importer.unsupported();
        });
  }

private:
  Expr at(mlir::Value value, size_t place) const {
    const auto* lanes = std::get_if<Lanes>(&importer.meaningOf(value));
    return lanes != nullptr ? (*lanes)[place] : importer.valueOf(value);
  }
  Expr at(mlir::Value value, const Lane& lane) const { return at(value, placeIn(value, lane)); }

  void define(const Lanes& lanes, unsigned result = 0) {
    importer.define(mlir::isa<mlir::VectorType>(importer.op->getResult(result).getType())
                        ? Importer::Meaning(lanes)
                        : lanes[0],
                    result);
  }

  void generate(const std::function<Expr(const Lane&)>& value, unsigned result = 0) {
    Lanes lanes;
    for (const Lane& lane : pointsOf(importer, shapeOf(importer.op->getResult(result))))
      lanes.push_back(value(lane));
    define(lanes, result);
  }

  [[nodiscard]] Expr poison() const {
    return poisonIf(boolean(true), constant(importer.resultType(), 0));
  }

  void maskUpTo(const Point& ends) {
    generate([&](Lane lane) {
      lane.resize(ends.size());
      Expr on = boolean(true);
      for (size_t d = 0; d < ends.size(); ++d)
        on = both(on, ends[d].is(Op::Const) ? boolean(lane[d] < ends[d].asInt())
                                            : less(number(lane[d]), ends[d]));
      return on;
    });
  }

  void typeCast(vector::TypeCastOp op) {
    // In memory, a vector packs its bits, and each of its rows is padded to a power of two.
    auto rowOf = [](mlir::MemRefType type) {
      auto vector = mlir::dyn_cast<mlir::VectorType>(type.getElementType());
      return vector && vector.getRank() > 0 ? vector.getShape().back() : 1;
    };
    mlir::MemRefType to = op.getResultMemRefType();
    int64_t from = rowOf(op.getMemRefType());
    int64_t row = std::max(from, rowOf(to));
    Importer::MemRef source = importer.memrefOf(op.getMemref());
    bool hasOneRow = llvm::all_of(llvm::drop_end(source.sizes, source.sizes.empty() ? 0 : 1),
                                  [](const Expr& size) { return size.isInt(1); });
    if (from != rowOf(to) && (isPackedInVectors(source.element()) ||
                              (!hasOneRow && !std::has_single_bit(uint64_t(row)))))
      importer.unsupported("rows that a vector pads or packs");
    importer.define(source);
  }

  void transpose(vector::TransposeOp op) {
    generate([&](const Lane& lane) {
      Lane source(lane.size());
      for (size_t d = 0; d < lane.size(); ++d) source[op.getPermutation()[d]] = lane[d];
      return at(op.getVector(), source);
    });
  }

  void shuffle(vector::ShuffleOp op) {
    int64_t inFirst = shapeOf(op.getV1()).empty() ? 1 : shapeOf(op.getV1())[0];
    generate([&](Lane lane) {
      int64_t chosen = op.getMask()[lane[0]];
      lane[0] = chosen < inFirst ? chosen : chosen - inFirst;
      return chosen < 0 ? poison() : at(chosen < inFirst ? op.getV1() : op.getV2(), lane);
    });
  }

  void deinterleave(vector::DeinterleaveOp op) {
    for (unsigned half = 0; half < 2; ++half)
      generate(
          [&](Lane lane) {
            lane.back() = 2 * lane.back() + half;
            return at(op.getSource(), lane);
          },
          half);
  }

  /// Whether the lane's leading axes are at `position`.
  static Expr isAt(const Lane& lane, const Point& position) {
    Expr there = boolean(true);
    for (size_t d = 0; d < position.size(); ++d) {
      if (position[d].is(Op::Const) && !position[d].isInt(lane[d])) return boolean(false);
      if (!position[d].is(Op::Const)) there = both(there, equal(position[d], number(lane[d])));
    }
    return there;
  }

  static Expr choose(const Expr& condition, const Expr& a, const Expr& b) {
    return condition.is(Op::Const) ? (condition.isInt(1) ? a : b) : select(condition, a, b);
  }

  void extract(vector::ExtractOp op) {
    Point position = importer.mixed(op.getStaticPosition(), op.getDynamicPosition());
    Lanes lanes(pointsOf(importer, shapeOf(op.getResult())).size(), poison());
    for (const Lane& lane : pointsOf(importer, shapeOf(op.getSource()))) {
      Expr& result = lanes[placeIn(op.getResult(), lane)];
      result = choose(isAt(lane, position), at(op.getSource(), lane), result);
    }
    define(lanes);
  }

  void insert(vector::InsertOp op) {
    Point position = importer.mixed(op.getStaticPosition(), op.getDynamicPosition());
    Expr inside = boolean(true);
    for (size_t d = 0; d < position.size(); ++d)
      inside = both(inside, isWithin(position[d], number(shapeOf(op.getDest())[d])));
    generate([&](const Lane& lane) {
      return choose(
          inside,
          choose(isAt(lane, position), at(op.getValueToStore(), lane), at(op.getDest(), lane)),
          poison());
    });
  }

  static Lane integersOf(mlir::ArrayAttr list) {
    Lane values;
    for (auto value : list.getAsRange<mlir::IntegerAttr>()) values.push_back(value.getInt());
    return values;
  }

  void extractSlice(vector::ExtractStridedSliceOp op) {
    Lane offsets = integersOf(op.getOffsets());
    generate([&](Lane lane) {
      for (size_t d = 0; d < offsets.size(); ++d) lane[d] += offsets[d];
      return at(op.getSource(), lane);
    });
  }

  void insertSlice(vector::InsertStridedSliceOp op) {
    Lanes lanes = importer.lanesOf(op.getDest());
    for (const Lane& lane : pointsOf(importer, shapeOf(op.getValueToStore()))) {
      Lane there = integersOf(op.getOffsets());
      for (size_t d = 0; d < lane.size(); ++d) there[there.size() - lane.size() + d] += lane[d];
      lanes[placeIn(op.getDest(), there)] = at(op.getValueToStore(), lane);
    }
    define(lanes);
  }

  /// Adds step number `step` of the op's iterations to `total`, unless it is masked off.
  void accumulate(vector::CombiningKind kind, Expr& total, const Expr& part, size_t step) {
    if (!total && !mask.empty()) {
      if (!mlir::isa<vector::ReductionOp>(importer.op))
        importer.unsupported("a mask but no accumulator");
      total = neutralOf(importer, stringifyEnum(kind), part.type());
    }
    // The others promise an order for floats.
    bool rounds = total && part.type().isFloat() &&
                  (kind == vector::CombiningKind::ADD || kind == vector::CombiningKind::MUL);
    bool isOpen =
        rounds && mlir::isa<vector::MultiDimReductionOp, vector::ContractionOp>(importer.op);
    if (isOpen && step == 0) noteUnorderedReduction(importer);
    Expr more = isOpen  ? inOpenOrder(kind == vector::CombiningKind::ADD ? Op::Add : Op::Mul, total,
                                      part, steps.contains(total))
                : total ? combine(importer, stringifyEnum(kind), total, part)
                        : part;
    total = importer.named(mask.empty() ? more : choose(cast(boolType, mask[step]), more, total));
    if (isOpen) steps.insert(total);
  }

  void reduce(vector::CombiningKind kind, mlir::Value source, mlir::Value initial,
              llvm::ArrayRef<int64_t> reduced) {
    Lanes lanes = initial ? importer.lanesOf(initial) : Lanes(1);
    size_t step = 0;
    for (const Lane& lane : pointsOf(importer, shapeOf(source))) {
      Lane kept;
      for (size_t d = 0; d < lane.size(); ++d)
        if (!llvm::is_contained(reduced, int64_t(d))) kept.push_back(lane[d]);
      accumulate(kind, lanes[placeIn(importer.op->getResult(0), kept)], at(source, lane), step++);
    }
    define(lanes);
    if (mlir::isa<vector::ReductionOp>(importer.op)) applyFastMath(importer);
  }

  /// Any order gives the same. Solvers are slow to see that, so this is lowering's own.
  void findExtreme(vector::ReductionOp op) {
    llvm::StringRef kind = stringifyEnum(op.getKind());
    Lanes terms = importer.lanesOf(op.getVector());
    for (auto [on, term] : llvm::zip(mask, terms))
      term =
          importer.named(choose(cast(boolType, on), term, neutralOf(importer, kind, term.type())));
    if (op.getAcc()) terms.push_back(importer.valueOf(op.getAcc()));
    Expr total = terms[0];
    for (const Expr& term : llvm::drop_begin(terms))
      total = importer.named(combine(importer, kind, total, term));
    define({total});
    applyFastMath(importer);
  }

  void contract(vector::ContractionOp op) {
    llvm::SmallVector<int64_t> bounds;
    op.getIterationBounds(bounds);
    llvm::SmallVector<mlir::AffineMap> maps = op.getIndexingMapsArray();
    Lanes lanes = importer.lanesOf(op.getAcc());
    size_t step = 0;
    for (const Lane& iteration : pointsOf(importer, bounds)) {
      auto placeOf = [&](unsigned i) {
        return placeIn(op->getOperand(i), mlir::applyPermutationMap<int64_t>(maps[i], iteration));
      };
      accumulate(
          op.getKind(), lanes[placeOf(2)],
          contractedProduct(importer, at(op.getLhs(), placeOf(0)), at(op.getRhs(), placeOf(1))),
          step++);
    }
    define(lanes);
  }

  void outerProduct(vector::OuterProductOp op) {
    size_t step = 0;
    generate([&](const Lane& lane) {
      Expr total = op.getAcc() ? at(op.getAcc(), lane) : Expr();
      Expr a = at(op.getLhs(), size_t(lane[0]));
      Expr b = at(op.getRhs(), lane);
      // A float sum is documented to round only once.
      if (total && total.type().isFloat() && op.getKind() == vector::CombiningKind::ADD) {
        Expr fused = apply(Op::Fma, {a, b, total});
        return mask.empty() ? fused : choose(cast(boolType, mask[step++]), fused, total);
      }
      accumulate(op.getKind(), total, a * b, step++);
      return total;
    });
  }

  void scan(vector::ScanOp op) {
    auto along = long(op.getReductionDim());
    Lanes totals = importer.lanesOf(op.getInitialValue());
    Lanes last = totals;
    generate([&](const Lane& lane) {
      Lane rest = lane;
      rest.erase(rest.begin() + along);
      size_t row = placeIn(op.getInitialValue(), rest);
      Expr earlier = totals[row];
      if (op.getInclusive() && lane[along] == 0) totals[row] = {};
      accumulate(op.getKind(), totals[row], at(op.getSource(), lane), 0);
      return last[row] = op.getInclusive() ? totals[row] : earlier;
    });
    define(last, 1);
  }

  void masked(vector::MaskOp op) {
    mlir::Operation* inner = op.getMaskableOp();
    if (inner != nullptr && (inner->getDialect() != op->getDialect() ||
                             (op.getPassthru() && !mlir::isa<vector::GatherOp>(inner))))
      importer.unsupported("this op inside");
    if (inner != nullptr) {
      llvm::SaveAndRestore current(importer.op, inner);
      importer.checkOp();
      if (needsLoops(inner))
        importLongVectorOp(importer, op.getMask());
      else
        VectorOps(importer, importer.lanesOf(op.getMask())).import();
    }
    for (unsigned i = 0; i < op.getNumResults(); ++i)
      importer.define(
          Importer::Meaning(importer.meaningOf(op.getMaskBlock()->back().getOperand(i))), i);
    if (!op.getPassthru()) return;
    std::array sources{asLong(importer, op.getMask()), asLong(importer, op.getResult(0)),
                       asLong(importer, op.getPassthru())};
    defineLanes(
        importer,
        [sources, &importer = importer](const Point& lane) {
          return select(cast(boolType, laneOf(importer, sources[0], lane)),
                        laneOf(importer, sources[1], lane), laneOf(importer, sources[2], lane));
        },
        sources);
  }

  Importer& importer;
  /// Of a `vector.mask` around the op; empty if there is none.
  Lanes mask;
  /// The totals so far, of a reduction whose order is open.
  ExprSet steps;
};

} // namespace

Expr contractedProduct(Importer& importer, const Expr& a, const Expr& b) {
  Type type = importer.resultType();
  auto widened = [&](const Expr& e) { return e.type() == type ? e : convert(type, e, true); };
  if (type.isFloat())
    importer.imported.assumptions.insert("a contraction may fuse its products with its sums");
  return Expr::make(Op::Mul, type, {widened(a), widened(b)}, type.isFloat() ? mayBeFused : 0);
}

void importVector(Importer& importer) {
  if (needsLoops(importer.op))
    importLongVectorOp(importer, {});
  else
    VectorOps(importer, {}).import();
}

} // namespace plumb::internal
