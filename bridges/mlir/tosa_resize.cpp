#include "bridges/mlir/tosa.h"

namespace plumb::internal::tosa {
namespace {

/// Output `i` lies at `(i * step + offset) / unit` in the input.
struct Axis {
  int64_t unit, step, offset, border;
  Expr inputSize;

  [[nodiscard]] Expr outputSize() const {
    Expr span = plus(times(plus(inputSize, number(-1)), number(unit)), number(border - offset));
    return span.is(Op::Const) ? number(int64_t(divide(span.asInt().value_or(0), step)) + 1)
                              : span / step + 1;
  }
  /// How far it is past the input before it, in parts of `unit`.
  [[nodiscard]] Expr fraction(const Expr& i) const { return (i * step + offset) % unit; }
  /// The input before it, or the one after.
  [[nodiscard]] Expr neighbour(const Expr& i, const Expr& side) const {
    return clamp((i * step + offset) / unit + side, number(0), plus(inputSize, number(-1)));
  }
};

} // namespace

Importer::MemRef resized(Importer& importer) {
  Importer::MemRef input = tensorOf(importer, 0);
  Type type = importer.resultType();
  std::vector<Axis> axes;
  for (size_t d = 0; d < 2; ++d) {
    auto entry = [&](unsigned operand, size_t i) {
      return shapeOf(importer, operand).at(i).asInt().value_or(0);
    };
    const Axis& axis = axes.emplace_back(
        Axis{entry(1, 2 * d), entry(1, 2 * d + 1), entry(2, d), entry(3, d), input.sizes[d + 1]});
    if (axis.unit < 1 || axis.step < 1) importer.unsupported("a scale that is not positive");
  }
  Point sizes{input.sizes[0], axes[0].outputSize(), axes[1].outputSize(), input.sizes[3]};
  auto inputAt = [&](const Point& at, const Expr& down, const Expr& right) {
    Point place{at[0], axes[0].neighbour(at[1], down), axes[1].neighbour(at[2], right), at[3]};
    return widened(importer, type, elementOf(importer, input, place), 0);
  };
  if (textOf(importer.op->getAttr("mode")).find("BILINEAR") == std::string::npos)
    return importer.generate(type, sizes, [&](const Point& at) {
      auto nearer = [&](size_t d) {
        return cast(i64, atMost(number(axes[d].unit), axes[d].fraction(at[d + 1]) * 2));
      };
      return inputAt(at, nearer(0), nearer(1));
    });

  // The specification bounds the error, and does not say how the sum is formed.
  if (type.isFloat()) importer.imported.looseAnywhere |= unorderedReduction;
  importer.imported.approximates |= type.isFloat();
  return importer.generate(type, sizes, [&](const Point& at) {
    auto weight = [&](size_t d, int side) {
      Expr whole = constant(type, axes[d].unit);
      Expr far = cast(type, axes[d].fraction(at[d + 1]));
      if (type.isFloat()) far = far / std::exchange(whole, constant(type, 1));
      return side == 1 ? far : whole - far;
    };
    Expr sum;
    for (int down : {0, 1})
      for (int right : {0, 1}) {
        Expr term = inputAt(at, number(down), number(right)) * weight(0, down) * weight(1, right);
        sum = sum ? sum + term : term;
      }
    return sum;
  });
}

} // namespace plumb::internal::tosa
