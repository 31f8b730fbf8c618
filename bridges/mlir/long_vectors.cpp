#include "bridges/mlir/long_vectors.h"

#include "ir/limits.h"
#include "ir/semantics.h"

#include <llvm/Support/SaveAndRestore.h>

#include <numeric>

namespace plumb::internal {
namespace {

using LongVector = Importer::LongVector;

/// Up to here, a choice among lanes is written as selects, which a proof can take apart.
constexpr int64_t fewLanes = 64;

Expr poisonOf(Type type) { return poisonIf(boolean(true), constant(type, 0)); }

Expr isAt(const Expr& a, const Expr& b) {
  return a.is(Op::Const) && b.is(Op::Const) ? boolean(a == b) : equal(a, b);
}

Expr choose(const Expr& condition, const Expr& a, const Expr& b) {
  return condition.is(Op::Const) ? (condition.isInt(1) ? a : b) : select(condition, a, b);
}

Expr linearized(const Point& at, const Point& sizes) {
  Expr place = number(0);
  for (auto [i, size] : llvm::zip(at, sizes))
    if (!size.isInt(1)) place = place.isInt(0) ? i : plus(times(place, size), i);
  return place;
}

/// A scalable part's position counts in units of `vscale`.
Expr startOfPart(Importer& importer, mlir::Value part, mlir::Value whole, int64_t position) {
  bool isScaled = mlir::cast<mlir::VectorType>(part.getType()).isScalable() && position != 0;
  Expr start = isScaled ? times(vscaleOf(importer), number(position)) : number(position);
  importer.assume(atMost(plus(start, vectorSizes(importer, part.getType()).back()),
                         vectorSizes(importer, whole.getType()).back()),
                  FaultKind::Unsupported, "has a part that does not fit its vector");
  return start;
}

Expr isInside(const Point& position, const Point& sizes) {
  Expr inside = boolean(true);
  for (auto [i, size] : llvm::zip(position, sizes)) inside = both(inside, isWithin(i, size));
  return inside;
}

} // namespace

bool isLong(mlir::Type type) {
  auto vector = mlir::dyn_cast<mlir::VectorType>(type);
  return vector && (vector.isScalable() || vector.getNumElements() > limits::elementsWrittenOut);
}

bool hasLongVectors(mlir::Operation* op) {
  return llvm::any_of(op->getOperandTypes(), isLong) || llvm::any_of(op->getResultTypes(), isLong);
}

Expr vscaleOf(Importer& importer) {
  // RISC-V allows the most of any machine, which is 1,024.
  constexpr int64_t most = 1 << 16;
  importer.imported.assumptions.insert(concat("vscale is at most ", most));
  return importer.ofMachine("vscale", 1, most);
}

Point vectorSizes(Importer& importer, mlir::Type type) {
  auto vector = mlir::dyn_cast<mlir::VectorType>(type);
  if (!vector) return {};
  if (vector.getNumElements() > limits::coordinate) importer.unsupported("so long a vector");
  Point sizes = pointOf(vector.getShape());
  for (auto [size, isScalable] : llvm::zip(sizes, vector.getScalableDims()))
    if (isScalable) size = times(vscaleOf(importer), size);
  return sizes;
}

LongVector byFormula(Importer& importer, mlir::Type type, LaneFormula formula,
                     llvm::ArrayRef<LongVector> sources) {
  constexpr int deepest = 40;
  Type element = importer.typeOf(type);
  LongVector vector{
      vectorSizes(importer, type),
      std::make_shared<const LaneFormula>([element, formula = std::move(formula)](const Point& at) {
        return cast(element, formula(at));
      })};
  for (const LongVector& source : sources) vector.depth = std::max(vector.depth, source.depth + 1);
  return vector.depth < deepest ? vector : heldIn(importer, inMemory(importer, vector, element));
}

LongVector heldIn(Importer& importer, const Importer::MemRef& memory) {
  return {memory.sizes, std::make_shared<const LaneFormula>([&importer, memory](const Point& at) {
            // A select may ask for a lane that does not exist, and then not choose it.
            Point inside = at;
            for (auto [i, size] : llvm::zip(inside, memory.sizes))
              if (!i.is(Op::Var) && !i.isInt(0) && !isWithin(i, size).isInt(1))
                i = clamp(i, number(0), plus(size, number(-1)));
            return importer.named(importer.element(memory, inside));
          })};
}

Importer::MemRef inMemory(Importer& importer, const LongVector& vector, Type element) {
  return importer.generate(element, vector.sizes,
                           [&](const Point& at) { return laneOf(importer, vector, at); });
}

LongVector asLong(Importer& importer, mlir::Value value) {
  if (const auto* vector = std::get_if<LongVector>(&importer.meaningOf(value))) return *vector;
  Importer::Lanes lanes = importer.lanesOf(value);
  Point sizes = vectorSizes(importer, value.getType());
  if (llvm::all_equal(lanes))
    return byFormula(importer, value.getType(), [lanes](const Point&) { return lanes[0]; });
  if (std::ssize(lanes) <= fewLanes)
    return byFormula(importer, value.getType(), [lanes, sizes](const Point& at) {
      Expr lane = lanes.back();
      for (int64_t i = std::ssize(lanes) - 1; i-- > 0;)
        lane = choose(isAt(linearized(at, sizes), number(i)), lanes[i], lane);
      return lane;
    });
  Importer::MemRef memory = importer.allocate(lanes[0].type(), sizes, importer.nameOf(value));
  for (auto [at, lane] : llvm::zip(
           pointsOf(importer, mlir::cast<mlir::VectorType>(value.getType()).getShape()), lanes))
    importer.store(memory, pointOf(at), lane);
  return heldIn(importer, memory);
}

Expr laneOf(Importer& importer, const LongVector& vector, const Point& at) {
  Point own(at.end() - std::ssize(vector.sizes), at.end());
  std::vector<const ExprNode*> place;
  for (auto [i, size] : llvm::zip(own, vector.sizes))
    place.push_back((i = size.isInt(1) ? number(0) : i).get());
  // A name is good only in the block that binds it, so nothing is kept from one lane to the next.
  if (importer.openLanes == 0) importer.knownLanes.clear();
  llvm::SaveAndRestore open(importer.openLanes, importer.openLanes + 1);
  std::pair key(static_cast<const void*>(vector.formula.get()), std::move(place));
  if (auto known = importer.knownLanes.find(key); known != importer.knownLanes.end())
    return known->second;
  if (std::ssize(importer.knownLanes) > limits::elementsWrittenOut)
    importer.unsupported("a lane that depends on so many others");
  Expr lane = importer.named((*vector.formula)(own));
  // The key's nodes must outlive it.
  for (const Expr& i : own) importer.knownLanes[{nullptr, {i.get()}}] = i;
  return importer.knownLanes[key] = lane;
}

void defineLanes(Importer& importer, const LaneFormula& formula, llvm::ArrayRef<LongVector> sources,
                 unsigned result) {
  mlir::Type type = importer.op->getResult(result).getType();
  if (isLong(type)) return importer.define(byFormula(importer, type, formula, sources), result);
  auto vector = mlir::dyn_cast<mlir::VectorType>(type);
  if (!vector) return importer.define(formula({}), result);
  Importer::Lanes lanes;
  for (const std::vector<int64_t>& at : pointsOf(importer, vector.getShape()))
    lanes.push_back(formula(pointOf(at)));
  importer.define(lanes, result);
}

Point reshapedLane(const Point& at, const Point& sizes, const Point& otherSizes) {
  Point from = sizes;
  Point to = otherSizes;
  Point lane = at;
  // The last axes that the two have in common need no arithmetic.
  Point common;
  while (!to.empty()) {
    if (to.back().isInt(1) || (!from.empty() && from.back() == to.back())) {
      common.insert(common.begin(), to.back().isInt(1) ? number(0) : lane.back());
      bool isShared = !to.back().isInt(1);
      to.pop_back();
      if (!isShared) continue;
    } else if (from.empty() || !from.back().isInt(1)) {
      break;
    }
    from.pop_back();
    lane.pop_back();
  }
  Expr rest = linearized(lane, from);
  Point other;
  for (size_t d = 0; d < to.size(); ++d) {
    Expr stride = std::accumulate(to.begin() + long(d) + 1, to.end(), number(1), times);
    if (stride.isInt(1) || to[d].isInt(1)) {
      other.push_back(to[d].isInt(1) ? number(0) : rest);
    } else if (stride.is(Op::Const) || to[d].asInt().value_or(INT64_MAX) > fewLanes) {
      other.push_back(rest / stride);
      rest = rest % stride;
    } else {
      // This keeps it linear in `vscale`.
      Expr row = number(0);
      Expr inRow = rest;
      for (int64_t i = 1; i < to[d].asInt(); ++i) {
        Expr isPast = atMost(stride * i, rest);
        row = select(isPast, number(i), row);
        inRow = select(isPast, rest - stride * i, inRow);
      }
      other.push_back(row);
      rest = inRow;
    }
  }
  llvm::append_range(other, common);
  return other;
}

Expr foldLanes(Importer& importer, const Expr& start, const Point& sizes,
               const std::function<Expr(const Expr&, const Point&)>& step) {
  Importer::MemRef total = importer.generate(start.type(), {}, [&](const Point&) { return start; });
  importer.forEachPoint(sizes, [&](const Point& at) {
    importer.store(total, {}, step(importer.named(importer.element(total, {})), at));
  });
  return importer.named(importer.element(total, {}));
}

Expr exactNeutralOf(Importer& importer, llvm::StringRef kind, Type type) {
  return type.isFloat() && kind == "add" ? constantBits(type, fromFloat(type, -0.0))
                                         : neutralOf(importer, kind, type);
}

void extractPart(Importer& importer, mlir::Value whole, int64_t position) {
  Expr start = startOfPart(importer, importer.op->getResult(0), whole, position);
  LongVector source = asLong(importer, whole);
  defineLanes(
      importer,
      [=, &importer](const Point& at) { return laneOf(importer, source, {plus(start, at[0])}); },
      source);
}

void insertPart(Importer& importer, mlir::Value part, mlir::Value whole, int64_t position) {
  Expr start = startOfPart(importer, part, whole, position);
  std::array sources{asLong(importer, part), asLong(importer, whole)};
  defineLanes(
      importer,
      [=, &importer](const Point& at) {
        Expr inPart = at[0] - start;
        return select(isWithin(inPart, sources[0].sizes[0]), laneOf(importer, sources[0], {inPart}),
                      laneOf(importer, sources[1], at));
      },
      sources);
}

void extractLanes(Importer& importer, mlir::Value whole, const Point& position) {
  LongVector source = asLong(importer, whole);
  Expr inside = isInside(position, source.sizes);
  Point start;
  for (const Expr& i : position) start.push_back(choose(inside, i, number(0)));
  defineLanes(
      importer,
      [=, &importer](const Point& at) {
        Point place = start;
        llvm::append_range(place, at);
        Expr lane = laneOf(importer, source, place);
        return choose(inside, lane, poisonOf(lane.type()));
      },
      source);
}

void insertLanes(Importer& importer, mlir::Value part, mlir::Value whole, const Point& position) {
  std::array sources{asLong(importer, part), asLong(importer, whole)};
  Expr inside = isInside(position, sources[1].sizes);
  defineLanes(
      importer,
      [=, &importer](const Point& at) {
        Expr isThere = boolean(true);
        for (auto [i, k] : llvm::zip(position, at))
          isThere =
              isThere.isInt(0) || isAt(k, i).isInt(0) ? boolean(false) : both(isThere, isAt(k, i));
        Expr lane = laneOf(importer, sources[isThere.isInt(1) ? 0 : 1], at);
        if (!isThere.is(Op::Const)) lane = select(isThere, laneOf(importer, sources[0], at), lane);
        return choose(inside, lane, poisonOf(lane.type()));
      },
      sources);
}

void interleaveLanes(Importer& importer) {
  std::array sources{asLong(importer, importer.op->getOperand(0)),
                     asLong(importer, importer.op->getOperand(1))};
  defineLanes(
      importer,
      [=, &importer](Point at) {
        Expr isEven = equal(at.back() % 2, number(0));
        at.back() = at.back() / 2;
        return select(isEven, laneOf(importer, sources[0], at), laneOf(importer, sources[1], at));
      },
      sources);
}

LaneFormula everyOtherLane(Importer& importer, const LongVector& whole, int first) {
  return [=, &importer](Point at) {
    at.back() = plus(times(at.back(), number(2)), number(first));
    return laneOf(importer, whole, at);
  };
}

void regroupLongBits(Importer& importer) {
  mlir::Value value = importer.op->getOperand(0);
  LongVector source = asLong(importer, value);
  Type to = importer.resultType();
  int64_t from = importer.typeOf(value.getType()).bits;
  // The least run of bits that is whole lanes of both types.
  int64_t group = std::lcm(from, to.bits);
  defineLanes(
      importer,
      [=, &importer](Point at) {
        Expr place = at.back();
        int64_t count = group / to.bits;
        Importer::Lanes lanes;
        for (int64_t i = 0; i < group / from; ++i) {
          at.back() =
              plus(times(count == 1 ? place : place / count, number(group / from)), number(i));
          lanes.push_back(laneOf(importer, source, at));
        }
        lanes = regroupBits(importer, lanes, to);
        Expr lane = lanes[0];
        for (int64_t i = 1; i < count; ++i)
          lane = select(equal(place % count, number(i)), lanes[i], lane);
        return lane;
      },
      source);
}

void importLongElementwise(Importer& importer, void (*importScalar)(Importer&)) {
  mlir::Operation* op = importer.op;
  std::vector<LongVector> sources;
  for (mlir::Value operand : op->getOperands()) sources.push_back(asLong(importer, operand));
  llvm::StringRef name = op->getName().stripDialect();
  bool mayBeUndefined = !importer.resultType().isFloat() &&
                        (name.contains("div") || name.contains("rem") || name == "ipowi");
  for (mlir::OpResult result : op->getResults()) {
    LongVector vector = byFormula(
        importer, result.getType(),
        [=, &importer](const Point& at) {
          std::vector<Expr> operands;
          for (const LongVector& source : sources) operands.push_back(laneOf(importer, source, at));
          llvm::SaveAndRestore current(importer.op, op);
          return onScalars(importer, operands, importScalar)[result.getResultNumber()];
        },
        sources);
    // That holds even of a lane that nothing uses.
    if (mayBeUndefined)
      vector = heldIn(importer, inMemory(importer, vector, importer.resultType()));
    importer.bind(result, vector);
  }
}

} // namespace plumb::internal
