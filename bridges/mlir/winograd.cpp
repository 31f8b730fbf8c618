// Each of linalg's Winograd ops multiplies a tile by a matrix on the left, and by its transpose on
// the right. The documentation does not give the matrices, so these are the decomposition's.

#include "bridges/mlir/importer.h"
#include "ir/semantics.h"

#include <mlir/Dialect/Linalg/IR/Linalg.h>

namespace plumb::internal {
namespace {

namespace linalg = mlir::linalg;
using MemRef = Importer::MemRef;

/// Whole numbers, over one denominator.
struct Matrix {
  float denominator = 1;
  std::vector<std::vector<int>> rows{{1}};
};

/// F(m, r) gives m outputs of a filter of r taps.
struct Algorithm {
  Matrix filter, input, output;
  /// What the output's matrix leaves out.
  int scale = 1;
};

Algorithm algorithmOf(linalg::WinogradConv2DFmr kind) {
  if (kind == linalg::WinogradConv2DFmr::F_2_3)
    return {{2, {{-2, 0, 0}, {1, -1, 1}, {1, 1, 1}, {0, 0, 2}}},
            {1, {{-1, 0, 1, 0}, {0, -1, 1, 0}, {0, 1, 1, 0}, {0, -1, 0, 1}}},
            {1, {{1, 1, 1, 0}, {0, -1, 1, 1}}}};
  if (kind == linalg::WinogradConv2DFmr::F_4_3)
    return {
        {12, {{12, 0, 0}, {-4, 4, -4}, {-4, -4, -4}, {1, -2, 4}, {1, 2, 4}, {0, 0, 12}}},
        {16,
         {{4, 0, -5, 0, 1, 0},
          {0, 4, -4, -1, 1, 0},
          {0, -4, -4, 1, 1, 0},
          {0, 4, -2, -4, 2, 0},
          {0, -4, -2, 4, 2, 0},
          {0, 4, 0, -5, 0, 1}}},
        {8, {{1, 2, 2, 1, 1, 0}, {0, -2, 2, -2, 2, 0}, {0, 2, 2, 4, 4, 0}, {0, -2, 2, -8, 8, 4}}},
        32};
  return {{60,
           {{60, 0, 0, 0, 0},
            {10, -10, 10, -10, 10},
            {-10, -10, -10, -10, -10},
            {-16, 8, -4, 2, -1},
            {1, 2, 4, 8, 16},
            {0, 0, 0, 0, 60}}},
          {16,
           {{2, 3, -4, -3, 2, 0},
            {0, 2, 1, -5, 2, 0},
            {0, -2, -5, -1, 2, 0},
            {0, 4, -2, -4, 2, 0},
            {0, -2, -4, 2, 4, 0},
            {0, 2, 3, -4, -3, 2}}},
          {2, {{1, 2, 2, 4, 2, 0}, {0, -2, 2, -2, 4, 1}}},
          16};
}

class Transform {
public:
  /// An axis whose tiles have one element in `transformed` is left as it is.
  Transform(Importer& importer, const Matrix& matrix, mlir::Value transformed)
      : importer(importer) {
    if (!importer.resultType().isFloat()) importer.unsupported("integers");
    for (auto [side, size] :
         llvm::zip(sides, mlir::cast<mlir::ShapedType>(transformed.getType()).getShape())) {
      if (mlir::ShapedType::isDynamic(size)) importer.unsupported("tiles of any size");
      if (size != 1) side = matrix;
    }
    noteUnorderedReduction(importer);
  }

  [[nodiscard]] bool changes(size_t axis) const { return sides.at(axis).rows.size() > 1; }
  [[nodiscard]] int64_t rows(size_t axis) const { return std::ssize(sides.at(axis).rows); }

  using Element = std::function<Expr(const Expr& row, const Expr& column)>;
  /// Calls `write` for each element of the product. Its last sum starts from `start`.
  void run(const Element& read, const Element& start,
           const std::function<void(const Expr&, const Expr&, const Expr&)>& write) {
    for (int64_t i = 0; i < rows(0); ++i) {
      std::vector<Expr> left;
      for (int64_t l = 0; l < std::ssize(sides[1].rows[0]); ++l) {
        std::vector<Expr> column;
        for (int64_t k = 0; k < std::ssize(sides[0].rows[0]); ++k)
          column.push_back(importer.named(read(number(k), number(l))));
        left.push_back(dot(0, i, column, changes(1) ? Expr() : start(number(i), number(0))));
      }
      for (int64_t j = 0; j < rows(1); ++j)
        write(number(i), number(j),
              changes(1) ? dot(1, j, left, start(number(i), number(j))) : left[0]);
    }
  }

private:
  Expr dot(size_t axis, int64_t row, const std::vector<Expr>& values, const Expr& start) {
    if (!changes(axis)) return start ? start + values[0] : values[0];
    Type type = importer.resultType();
    const Matrix& matrix = sides.at(axis);
    Expr sum = start ? start : constant(type, 0);
    bool isFirst = true;
    for (auto [entry, value] : llvm::zip(matrix.rows[row], values)) {
      Expr factor = constantBits(type, fromFloat(type, float(entry) / matrix.denominator));
      sum =
          importer.named(inOpenOrder(Op::Add, sum, factor * value, !std::exchange(isFirst, false)));
    }
    return sum;
  }

  Importer& importer;
  std::array<Matrix, 2> sides;
};

Expr fromZero(const Expr& /*row*/, const Expr& /*column*/) { return {}; }

} // namespace

bool importWinograd(Importer& importer) {
  mlir::Operation* op = importer.op;
  auto kind = op->getAttrOfType<linalg::WinogradConv2DFmrAttr>("fmr");
  if (!kind) return false;
  Algorithm algorithm = algorithmOf(kind.getValue());
  int64_t m = std::ssize(algorithm.output.rows);
  MemRef source = importer.memrefOf(op->getOperand(0));
  MemRef result = importer.writable(op->getOpOperand(1));
  auto within = [&](const Transform& transform, size_t axis, const Expr& tile, const Expr& i) {
    return plus(times(tile, number(transform.changes(axis) ? m : 1)), i);
  };
  auto lastSizes = [](const MemRef& tensor) {
    return Point(tensor.sizes.begin() + 2, tensor.sizes.end());
  };
  using Index = const Expr&;
  if (mlir::isa<linalg::WinogradFilterTransformOp>(op)) {
    Transform transform(importer, algorithm.filter, op->getOperand(1));
    importer.forEachPoint(lastSizes(result), [&](const Point& p) {
      transform.run([&](Index h, Index w) { return importer.element(source, {p[1], h, w, p[0]}); },
                    fromZero,
                    [&](Index i, Index j, Index value) {
                      importer.store(result, {i, j, p[0], p[1]}, value);
                    });
    });
  } else if (mlir::isa<linalg::WinogradInputTransformOp>(op)) {
    Transform transform(importer, algorithm.input, op->getOperand(1));
    importer.forEachPoint(lastSizes(result), [&](const Point& p) {
      transform.run(
          [&](Index h, Index w) {
            return importer.element(
                source, {p[2], within(transform, 0, p[0], h), within(transform, 1, p[1], w), p[3]});
          },
          fromZero,
          [&](Index i, Index j, Index value) {
            importer.store(result, {i, j, p[0], p[1], p[2], p[3]}, value);
          });
    });
  } else {
    Transform transform(importer, algorithm.output, op->getOperand(0));
    int scale =
        (transform.changes(0) ? algorithm.scale : 1) * (transform.changes(1) ? algorithm.scale : 1);
    importer.forEachPoint(lastSizes(source), [&](const Point& p) {
      auto place = [&](Index h, Index w) {
        return Point{p[2], within(transform, 0, p[0], h), within(transform, 1, p[1], w), p[3]};
      };
      auto old = [&](Index h, Index w) {
        return importer.named(importer.element(result, place(h, w)));
      };
      transform.run(
          [&](Index i, Index j) {
            return importer.element(source, {i, j, p[0], p[1], p[2], p[3]});
          },
          scale == 1 ? Transform::Element(old) : fromZero,
          [&](Index h, Index w, Index value) {
            importer.store(result, place(h, w), scale == 1 ? value : value * scale + old(h, w));
          });
    });
  }
  importer.define(result);
  return true;
}

} // namespace plumb::internal
