#include "verifier/bounded/candidates.h"

#include "ir/semantics.h"
#include "ir/walk.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>
#include <set>

namespace plumb::internal {
namespace {

using SizeParameter = Shapes::SizeParameter;

constexpr int64_t largestFactor = 256;
constexpr int64_t largestThreshold = 1 << 20;
constexpr size_t constantsTried = 5;

struct Constants {
  /// What coordinates are multiplied, divided or vectorized by.
  std::set<int64_t> factors;
  /// Every integer that could be a coordinate.
  std::set<int64_t> all;

  explicit Constants(const Function& function) {
    forEachStmt(function.statements(), [&](const Stmt& stmt) {
      for (const Expr& e : expressionsOf(stmt)) add(e);
      // A narrow counter wraps once its loop is that long.
      if (const auto* cell = stmt.as<Allocate>();
          cell != nullptr && cell->extents.empty() && cell->buffer.type().bits <= 16)
        all.insert((int64_t{1} << cell->buffer.type().bits) + 8);
      if (const auto* loop = stmt.as<For>()) addFactor(loop->end.asInt().value_or(0));
    });
    for (const Func& func : function.funcs)
      for (const Stage& stage : func.stages) {
        for (const Expr& e : expressionsOf(stage)) add(e);
        for (const Split& split : stage.splits) addFactor(split.factor);
      }
  }

  void addFactor(int64_t factor) {
    if (factor > 2 && factor <= largestFactor) factors.insert(factor);
  }

  void add(const Expr& root) {
    walk(root, [&](const Expr& e) {
      addFactor(e.type().lanes);
      if (!e.type().isInteger() || e.type().bits < 32) return true;
      if (int64_t value = e.asInt().value_or(0); value > 3 && value <= largestThreshold)
        all.insert(value);
      if (e.is(Op::Mul) || e.is(Op::Div) || e.is(Op::Mod)) addFactor(e[1].asInt().value_or(0));
      return true;
    });
  }
};

template <class Range> std::vector<int64_t> largestOf(const Range& sorted) {
  return {std::prev(sorted.end(), long(std::min(sorted.size(), constantsTried))), sorted.end()};
}

std::vector<int64_t> changedConstants(const Constants& old, const Constants& current) {
  std::vector<int64_t> changed;
  std::ranges::set_symmetric_difference(old.all, current.all, std::back_inserter(changed));
  return changed;
}

size_t rankOf(const Shapes& shapes) {
  size_t rank = 1;
  for (const SizeParameter& size : shapes.sizeParameters())
    rank = std::max(rank, size.dimension + 1);
  return rank;
}

class Candidates {
public:
  explicit Candidates(const Shapes& shapes) : shapes(shapes), rank(rankOf(shapes)) {}

  void addSquare(int64_t size) {
    add([&](size_t) { return size; }, {});
  }

  /// For each dimension, a shape that is long in that one alone.
  void addStrips(int64_t length, int64_t width, std::optional<int64_t> origin = {}) {
    for (size_t along = 0; along < rank; ++along)
      add([&](size_t d) { return d == along ? length : width; }, origin);
  }

  std::vector<Shape> list;

private:
  /// What is not asked for takes turns, with periods that share no factor.
  void add(const std::function<int64_t(size_t)>& sizeIn, std::optional<int64_t> fixedOrigin) {
    size_t turn = list.size();
    int64_t origin = fixedOrigin.value_or(std::array{0, -3, 0, 5, -1001}.at(turn % 5));
    Shape& shape = list.emplace_back(Shape{{}, turn % 2 == 1 ? 3 : 0});
    for (const SizeParameter& size : shapes.sizeParameters()) {
      int64_t length = sizeIn(size.dimension);
      int64_t min = origin + (fixedOrigin || origin == 0 ? 0 : int64_t(size.dimension));
      std::array<int64_t, 7> scalars{1, 0, length, 2, -1, length - 1, 3};
      switch (size.kind) {
      case SizeParameter::OutputExtent: shape.values.push_back(length); break;
      case SizeParameter::OutputMin: shape.values.push_back(min); break;
      // An input is as large as the output, or reaches past it, or falls short.
      case SizeParameter::InputExtent:
        shape.values.push_back(std::array{length, length + 5, (length + 1) / 2}.at(turn % 3));
        break;
      case SizeParameter::InputMin:
        shape.values.push_back(min + std::array{0, -2, 1}.at(turn % 3));
        break;
      case SizeParameter::Scalar: {
        Type type = size.symbol->type;
        shape.values.push_back(
            toInteger(type, fromInteger(type, scalars.at((turn + turn / 7 * size.parameter) % 7))));
      }
      }
    }
  }

  const Shapes& shapes;
  size_t rank;
};

/// `scalar` is given each one's number among the scalars.
Shape shapeWith(const Shapes& shapes, const std::function<Wide(size_t)>& scalar,
                const std::function<Wide(size_t dimension)>& extent) {
  Shape shape;
  size_t scalars = 0;
  for (const SizeParameter& size : shapes.sizeParameters()) {
    Type type = size.symbol->type;
    shape.values.push_back(size.kind == SizeParameter::Scalar
                               ? toInteger(type, fromInteger(type, scalar(scalars++)))
                           : size.isExtent() ? extent(size.dimension)
                                             : 0);
  }
  return shape;
}

/// Past any small offset in a subscript.
constexpr int64_t margin = 16;

} // namespace

int64_t largestConstantIn(const Function& function) {
  std::set<int64_t> all = Constants(function).all;
  return all.empty() ? 3 : *all.rbegin();
}

std::vector<Shape> candidateShapes(const Shapes& shapes, const Function& before,
                                   const Function& after) {
  Constants old(before);
  Constants current(after);
  std::vector<int64_t> changed = changedConstants(old, current);
  current.factors.merge(old.factors);
  std::vector<int64_t> factors = largestOf(current.factors);

  Candidates candidates(shapes);
  for (int64_t size : {1, 2, 3, 4, 0, 5, 7}) candidates.addSquare(size);
  for (Shape shape :
       before.separateMemories || after.separateMemories ? candidates.list : std::vector<Shape>())
    for (const Residence& residence : Residence::all()) {
      shape.residence = residence;
      candidates.list.push_back(shape);
    }
  // Factors that were multiplied together, or folded away, show only over many blocks.
  candidates.addStrips(67, 2);
  // A slip of one element a row takes many rows to reach anything, and wide ones to show it.
  candidates.addStrips(53, 21);
  for (int64_t factor : factors)
    for (int64_t size : {factor - 1, factor, factor + 1, 2 * factor + 1})
      candidates.addStrips(size, 3);
  for (int64_t factor : factors) candidates.addSquare(factor + 1);
  if (!factors.empty()) candidates.addSquare(3 * factors.back() + 1);
  for (int64_t threshold : largestOf(changed)) candidates.addStrips(5, 5, threshold - 2);
  for (int64_t threshold : largestOf(changed)) candidates.addStrips(threshold + 2, 1, 0);
  return candidates.list;
}

std::vector<Shape> mixturesFor(const Shapes& shapes) {
  constexpr int mixtures = 12;
  std::mt19937_64 random; // NOLINT(bugprone-random-generator-seed): verdicts must repeat
  std::vector<Shape> list;
  for (int64_t size : {9, 20, 37, 70}) {
    auto roomy = [&](size_t) { return size + margin; };
    list.push_back(shapeWith(shapes, [&](size_t) { return size; }, roomy));
    list.push_back(shapeWith(shapes, [&](size_t k) { return size - int64_t(k % 3); }, roomy));
    list.push_back(shapeWith(shapes, [&](size_t) { return size; }, [&](size_t) { return size; }));
    for (int i = 0; size == 9 && i < mixtures; ++i)
      list.push_back(shapeWith(
          shapes, [&](size_t) { return random() % 2 == 0 ? Wide{size} : Wide(random() % 8) - 2; },
          roomy));
    // One loop may be empty, or have one trip, while the others have more.
    for (int i = 0; size == 9 && i < mixtures; ++i) {
      auto some = [&](size_t) { return std::array{0, 1, 2, 5, 5}.at(random() % 5); };
      list.push_back(shapeWith(shapes, some, some));
    }
  }
  for (int bits : {7, 8, 12, 15, 16, 24, 31, 32, 63})
    for (int nudge : {-1, 0})
      list.push_back(shapeWith(
          shapes,
          [&](size_t k) { return k == 0 || random() % 2 == 0 ? (Wide{1} << bits) + nudge : 1; },
          [](size_t) { return margin; }));
  // Each scalar alone, at the ends of its type's range.
  Shape plain = shapeWith(shapes, [](size_t) { return 1; }, [](size_t) { return margin; });
  for (size_t k = 0; k < plain.values.size(); ++k) {
    const SizeParameter& size = shapes.sizeParameters()[k];
    if (size.kind != SizeParameter::Scalar) continue;
    Type type = size.symbol->type;
    for (Wide end : {Wide{-1}, type.withKind(Type::Int).min(), type.withKind(Type::Int).max()})
      list.emplace_back(plain).values[k] = toInteger(type, fromInteger(type, end));
  }
  return list;
}

std::vector<Shape> longRunsFor(const Shapes& shapes, int64_t trips, int64_t few) {
  size_t rank = rankOf(shapes);
  size_t scalars = shapes.scalarCount();
  std::vector<Shape> list;
  for (size_t along = 0; along < rank; ++along) {
    auto strip = [&](size_t d) { return d == along ? trips + margin : 2 * few; };
    for (size_t longest = 0; longest < scalars; ++longest)
      list.push_back(
          shapeWith(shapes, [&](size_t k) { return k == longest ? trips : few; }, strip));
    list.push_back(shapeWith(shapes, [&](size_t) { return few; }, strip));
  }
  // One scalar may count trips over buffers that stay short; or all loops may be long together.
  for (size_t longest = 0; longest < scalars; ++longest)
    list.push_back(shapeWith(
        shapes, [&](size_t k) { return k == longest ? trips : few; },
        [](size_t) { return margin; }));
  auto side = int64_t(std::pow(double(trips), 1.0 / double(rank)));
  list.push_back(
      shapeWith(shapes, [&](size_t) { return side; }, [&](size_t) { return side + margin; }));
  return list;
}

std::vector<Shape> loneLongExtentsFor(const Shapes& shapes, int64_t trips) {
  const std::vector<SizeParameter>& sizeParameters = shapes.sizeParameters();
  std::vector<Shape> list;
  if (rankOf(shapes) == 1) return list;
  Shape slim = shapeWith(shapes, [](size_t) { return 1; }, [](size_t) { return 1; });
  for (size_t k = 0; k < sizeParameters.size(); ++k)
    if (sizeParameters[k].isExtent()) list.emplace_back(slim).values[k] = trips;
  return list;
}

std::vector<Shape> casesFor(const Shapes& shapes, const Function& before, const Function& after) {
  std::set<Wide> tested;
  for (const Function* side : {&before, &after})
    forEachStmt(side->statements(), [&](const Stmt& stmt) {
      for (const Expr& root : expressionsOf(stmt))
        walk(root, [&](const Expr& e) {
          for (const Expr& operand : e.operands())
            if ((e.is(Op::Eq) || e.is(Op::Ne)) && operand.is(Op::Const) &&
                operand.type().isInteger())
              tested.insert(toInteger(operand.type(), operand.bits()));
          return true;
        });
    });
  size_t scalars = shapes.scalarCount();
  std::vector<Shape> list;
  for (Wide value : tested)
    for (size_t chosen = 0; chosen < scalars && value != 0 && value != 1; ++chosen)
      list.push_back(shapeWith(
          shapes, [&](size_t k) { return k == chosen ? value : 1; },
          [](size_t) { return margin; }));
  return list;
}

std::vector<Shape> thresholdRunsFor(const Shapes& shapes, const Function& before,
                                    const Function& after) {
  std::vector<Shape> list;
  for (int64_t threshold : largestOf(changedConstants(Constants(before), Constants(after))))
    for (int64_t length : {threshold, threshold + 1, threshold + 2})
      for (size_t along = 0; along < rankOf(shapes); ++along)
        list.push_back(shapeWith(
            shapes, [&](size_t) { return length; },
            [&](size_t d) { return d == along ? length : 1; }));
  return list;
}

} // namespace plumb::internal
