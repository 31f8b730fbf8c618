// The ops of tosa that combine many elements into one. The order of a float sum is open, so any one
// order is a right run of it.

#include "bridges/mlir/tosa.h"
#include "ir/semantics.h"

#include <mlir/IR/TypeUtilities.h>

#include <cmath>

namespace plumb::internal::tosa {
namespace {

using MemRef = Importer::MemRef;
using llvm::StringRef;

/// Combines a term for each point of `window` into each element of `totals`.
void accumulate(Importer& importer, const MemRef& totals, const Point& window, StringRef kind,
                const std::function<Expr(const Point& at, const Point& k)>& term) {
  bool rounds = totals.element().isFloat() && (kind == "add" || kind == "mul");
  if (rounds) noteUnorderedReduction(importer);
  importer.forEachPoint(totals.sizes, [&](const Point& at) {
    importer.forEachPoint(window, [&](const Point& k) {
      Expr more = term(at, k);
      Expr total = elementOf(importer, totals, at);
      Expr next = rounds ? inOpenOrder(kind == "add" ? Op::Add : Op::Mul, total, more)
                         : combine(importer, kind, total, more);
      // A sum of products has room to spare, but a plain sum may overflow.
      bool mayOverflow = !rounds && importer.op->getName().stripDialect() == "reduce_sum";
      importer.store(totals, at, withFlags("addi", {.nsw = mayOverflow}, total, more, next));
    });
  });
}

MemRef filled(Importer& importer, const Point& sizes, const Expr& value) {
  return importer.generate(value.type(), sizes, [&](const Point&) { return value; });
}

/// An operand's elements in the type of a sum, less their zero point.
class Factor {
public:
  Factor(Importer& importer, unsigned operand, unsigned zeroOperand, Type sum)
      : tensor(tensorOf(importer, operand)),
        // That of a float can only be 0.
        zero(sum.isFloat() ? constant(tensor.element(), 0) : scalarOf(importer, zeroOperand)),
        importer(importer), operand(operand), sum(sum) {
    if (sum.isFloat() != tensor.element().isFloat()) importer.unsupported("these types");
    if (sum.isFloat()) assumeZero(importer, zeroOperand);
  }

  Expr operator()(const Point& at) const {
    Expr value = widened(importer, sum, elementOf(importer, tensor, at), operand);
    return sum.isFloat() || zero.isInt(0) ? value : value - widened(importer, sum, zero, operand);
  }

  MemRef tensor;
  Expr zero;

private:
  Importer& importer;
  unsigned operand;
  Type sum;
};

/// A window that slides over the middle dimensions of a tensor.
class Window {
public:
  Window(Importer& importer, Point kernel)
      : kernel(std::move(kernel)), importer(importer), strides(this->kernel.size(), 1),
        dilations(strides) {
    // A transposed convolution has these in its input.
    if (importer.op->hasAttr("out_pad")) return;
    strides = integersOf(importer, "stride").vec();
    padding = integersOf(importer, "pad");
    if (importer.op->hasAttr("dilation")) dilations = integersOf(importer, "dilation").vec();
    if (llvm::any_of(llvm::concat<const int64_t>(strides, dilations),
                     [](int64_t n) { return n < 1; }) ||
        llvm::any_of(padding, [](int64_t n) { return n < 0; }))
      importer.unsupported("a stride, a dilation or padding that is too small");
  }

  MemRef pad(const MemRef& input, const Expr& value) {
    std::array<Point, 2> sides{Point{number(0)}, Point{number(0)}};
    for (auto [i, amount] : llvm::enumerate(padding)) sides.at(i % 2).push_back(number(amount));
    for (Point& side : sides) side.push_back(number(0));
    return padded(importer, input, sides[0], sides[1], value);
  }

  /// Of the output, for a padded input.
  Point sizes(const MemRef& input, const Expr& channels) {
    Point all{input.sizes[0]};
    for (size_t d = 0; d < kernel.size(); ++d) {
      Expr reach = plus(times(plus(kernel[d], number(-1)), number(dilations[d])), number(1));
      Expr room = plus(input.sizes[d + 1], times(reach, number(-1)));
      // The specification makes it an error, but lowering rounds down.
      importer.assume(room.is(Op::Const) ? boolean(room.asInt() >= 0) : atMost(number(0), room),
                      FaultKind::Undefined, "has a kernel that is larger than its input");
      all.push_back(room.is(Op::Const) ? number(*room.asInt() / strides[d] + 1)
                                       : importer.named(room / strides[d] + 1));
    }
    all.push_back(channels);
    return all;
  }

  [[nodiscard]] Point place(const Point& at, const Point& k, const Expr& channel) const {
    Point there{at[0]};
    for (size_t d = 0; d < kernel.size(); ++d)
      there.push_back(
          plus(times(at[d + 1], number(strides[d])), times(k[d], number(dilations[d]))));
    there.push_back(channel);
    return there;
  }

  /// How many of the window's elements are not padding.
  [[nodiscard]] Expr count(const Point& at, const Point& inputSizes) const {
    Expr all = number(1);
    for (size_t d = 0; d < kernel.size(); ++d) {
      if (padding[2 * d] == 0 && padding[2 * d + 1] == 0) {
        all = times(all, kernel[d]);
        continue;
      }
      Expr first = at[d + 1] * strides[d] - padding[2 * d];
      all = times(all, minimum(first + kernel[d], inputSizes[d + 1]) - maximum(first, number(0)));
    }
    return all;
  }

  Point kernel;

private:
  Importer& importer;
  std::vector<int64_t> strides, dilations;
  llvm::ArrayRef<int64_t> padding;
};

Type accumulatorOf(const Importer& importer) {
  return importer.typeOf(importer.op->getAttrOfType<mlir::TypeAttr>("acc_type").getValue());
}

MemRef inResultType(Importer& importer, const MemRef& sums) {
  if (sums.element() == importer.resultType()) return sums;

  return importer.generate(importer.resultType(), sums.sizes, [&](const Point& at) {
    return cast(importer.resultType(), elementOf(importer, sums, at));
  });
}

MemRef matrixProduct(Importer& importer) {
  Type type = importer.resultType();
  Factor a(importer, 0, 2, type);
  Factor b(importer, 1, 3, type);
  const Point& left = a.tensor.sizes;
  const Point& right = b.tensor.sizes;
  importer.assumeSameSizes({left[0], left[2]}, {right[0], right[1]});
  MemRef sums = filled(importer, {left[0], left[1], right[2]}, constant(type, 0));
  accumulate(importer, sums, {left[2]}, "add", [&](const Point& at, const Point& k) {
    Expr first = a({at[0], at[1], k[0]});
    return first * b({at[0], k[0], at[2]});
  });
  return sums;
}

/// The input of a plain convolution that gives what a transposed one does, once the kernel is
/// turned round: the elements lie `stride` apart, with `zero` between and around them.
MemRef spreadOut(Importer& importer, const MemRef& input, const Point& kernel, const Expr& zero) {
  llvm::ArrayRef<int64_t> strides = integersOf(importer, "stride");
  llvm::ArrayRef<int64_t> padding = integersOf(importer, "out_pad");
  Point sizes = input.sizes;
  Point starts;
  for (size_t d = 0; d < kernel.size(); ++d) {
    if (strides[d] < 1) importer.unsupported("a stride that is too small");
    starts.push_back(plus(kernel[d], number(padding[2 * d] - 1)));
    sizes[d + 1] = plus(plus(times(plus(sizes[d + 1], number(-1)), number(strides[d])), starts[d]),
                        plus(kernel[d], number(padding[2 * d + 1])));
  }
  return importer.generate(input.element(), sizes, [&](Point at) {
    Expr isElement = boolean(true);
    for (size_t d = 0; d < kernel.size(); ++d) {
      Expr offset = at[d + 1] - starts[d];
      at[d + 1] = offset / strides[d];
      isElement = both(isElement, both(equal(offset % strides[d], number(0)),
                                       isWithin(at[d + 1], input.sizes[d + 1])));
    }
    return select(isElement, importer.element(input, at, isElement), zero);
  });
}

/// The specification lets the padding be multiplied too, and the bias is one more term.
MemRef convolution(Importer& importer, bool isDepthwise) {
  bool isTransposed = importer.op->hasAttr("out_pad");
  Type type = accumulatorOf(importer);
  Factor input(importer, 0, 3, type);
  Factor weights(importer, 1, 4, type);
  MemRef bias = tensorOf(importer, 2);
  const Point& filter = weights.tensor.sizes;
  Window window(importer, isDepthwise ? Point{filter[0], filter[1]}
                                      : Point(filter.begin() + 1, filter.end() - 1));
  importer.assumeSameSizes({input.tensor.sizes.back()}, {isDepthwise ? filter[2] : filter.back()});
  input.tensor = isTransposed ? spreadOut(importer, input.tensor, window.kernel, input.zero)
                              : window.pad(input.tensor, input.zero);
  Expr channels = isDepthwise ? times(filter[2], filter[3]) : filter[0];
  if (!bias.sizes[0].isInt(1) && bias.sizes[0] != channels)
    importer.assume(equal(bias.sizes[0], channels), FaultKind::Unsupported,
                    "has a bias of another size");
  auto biasAt = [&](const Point& at) {
    Expr start = elementOf(importer, bias, {bias.sizes[0].isInt(1) ? number(0) : at.back()});
    return widened(importer, type, start, 2);
  };
  MemRef sums = importer.generate(type, window.sizes(input.tensor, channels), biasAt);
  Point terms = window.kernel;
  if (!isDepthwise) terms.push_back(filter.back());
  accumulate(importer, sums, terms, "add", [&](const Point& at, const Point& k) {
    Point weight = k;
    for (size_t d = 0; isTransposed && d < window.kernel.size(); ++d)
      weight[d] = plus(window.kernel[d], number(-1)) - k[d];
    if (!isDepthwise)
      weight.insert(weight.begin(), at.back());
    else if (filter[3].isInt(1))
      weight.insert(weight.end(), {at.back(), number(0)});
    else
      weight.insert(weight.end(), {at.back() / filter[3], at.back() % filter[3]});
    Expr value = input(window.place(at, k, isDepthwise ? weight[2] : k.back()));
    return value * weights(weight);
  });
  if (type.isFloat()) return inResultType(importer, sums);
  // To add the bias may overflow.
  return importer.generate(type, sums.sizes, [&](const Point& at) {
    Expr total = elementOf(importer, sums, at);
    Expr added = biasAt(at);
    return withFlags("addi", {.nsw = true}, total - added, added, total);
  });
}

/// What a maximum starts from. If a clamp has made each element finite, or NaN, the least finite
/// number gives the same as minus infinity; and lowering starts from that.
Expr startOfMaximum(Importer& importer, StringRef kind, Type type) {
  mlir::Operation* source = importer.op->getOperand(0).getDefiningOp();
  auto least = source != nullptr && source->getName().getStringRef() == "tosa.clamp"
                   ? source->getAttrOfType<mlir::FloatAttr>("min_val")
                   : nullptr;
  return kind == "maximumf" && least && least.getValue().isFinite()
             ? constantBits(type, fromFloat(type, -INFINITY) - 1)
             : neutralOf(importer, kind, type);
}

/// The sum is multiplied by a reciprocal of 31 bits, which is a little too large.
MemRef integerAverage(Importer& importer, Window window) {
  Factor input(importer, 0, 1, u32);
  Type type = importer.resultType();
  if (type != u8) {
    assumeZero(importer, 1);
    assumeZero(importer, 2);
  }
  Point sizes = input.tensor.sizes;
  input.tensor = window.pad(input.tensor, input.zero);
  MemRef sums = filled(importer, window.sizes(input.tensor, sizes.back()), constant(u32, 0));
  accumulate(importer, sums, window.kernel, "add", [&](const Point& at, const Point& k) {
    return input(window.place(at, k, at.back()));
  });
  Expr zero = cast(i64, asSigned(scalarOf(importer, 2)));
  return importer.generate(type, sums.sizes, [&](const Point& at) {
    constexpr int precision = 30;
    Expr count = window.count(at, sizes);
    Expr fewer = cast(u32, count - 1);
    Expr bits = importer.named(number(u32.bits) - cast(i64, applyMath("ctlz", fewer, fewer)));
    Expr reciprocal = apply(Op::Shl, {number((1 << precision) + 1), bits}) / count;
    Expr half = apply(Op::Shl, {number(1), bits + (precision - 1)});
    Expr sum = cast(i64, asSigned(elementOf(importer, sums, at)));
    Type range = type.withKind(Type::Int);
    return cast(type, clamp(apply(Op::Shr, {sum * reciprocal + half, bits + precision}) + zero,
                            constant(i64, range.min()), constant(i64, range.max())));
  });
}

MemRef pooled(Importer& importer, bool isMaximum) {
  MemRef unpadded = tensorOf(importer, 0);
  Window window(importer, pointOf(integersOf(importer, "kernel")));
  for (auto [i, amount] : llvm::enumerate(integersOf(importer, "pad")))
    if (amount >= window.kernel[i / 2].asInt()) importer.unsupported("a window of only padding");
  if (!isMaximum && !unpadded.element().isFloat()) return integerAverage(importer, window);
  for (unsigned zero = 1; zero < importer.op->getNumOperands(); ++zero) assumeZero(importer, zero);
  Type type = isMaximum ? unpadded.element() : accumulatorOf(importer);
  std::string kind = isMaximum ? extremeOf(importer, true, type) : "add";
  Expr start = isMaximum ? startOfMaximum(importer, kind, type) : constant(type, 0);
  MemRef input = window.pad(unpadded, isMaximum ? start : constant(unpadded.element(), 0));
  MemRef totals = filled(importer, window.sizes(input, input.sizes.back()), start);
  accumulate(importer, totals, window.kernel, kind, [&](const Point& at, const Point& k) {
    return cast(type, elementOf(importer, input, window.place(at, k, at.back())));
  });
  if (isMaximum) return totals;
  return importer.generate(importer.resultType(), totals.sizes, [&](const Point& at) {
    return cast(importer.resultType(),
                elementOf(importer, totals, at) / cast(type, window.count(at, unpadded.sizes)));
  });
}

size_t axisIn(Importer& importer, const MemRef& input) {
  auto axis = size_t(importer.op->getAttrOfType<mlir::IntegerAttr>("axis").getInt());
  if (axis >= input.sizes.size()) importer.unsupported("this axis");
  return axis;
}

MemRef reduced(Importer& importer, StringRef name) {
  MemRef input = tensorOf(importer, 0);
  Type type = input.element();
  // A narrow sum may be kept in more bits.
  if (type.isFloat() && type.bits < f32.bits && (name == "sum" || name == "product"))
    importer.caveats.freedoms.insert("reduces 16-bit floats, at a precision that is left open");
  std::string kind = name == "max" || name == "min" ? extremeOf(importer, name == "max", type)
                     : name == "sum"                ? "add"
                     : name == "product"            ? "mul"
                     : name == "all"                ? "and"
                                                    : "or";
  size_t axis = axisIn(importer, input);
  Point sizes = input.sizes;
  sizes[axis] = number(1);
  MemRef totals = filled(importer, sizes,
                         name == "max" ? startOfMaximum(importer, kind, type)
                                       : neutralOf(importer, kind, type));
  accumulate(importer, totals, {input.sizes[axis]}, kind, [&](Point at, const Point& k) {
    at[axis] = k[0];
    return elementOf(importer, input, at);
  });
  return totals;
}

/// The first place of the greatest element.
MemRef placeOfMaximum(Importer& importer) {
  MemRef input = tensorOf(importer, 0);
  Type type = input.element();
  std::string kind = extremeOf(importer, true, type);
  if (kind == "maxnumf") importer.unsupported("NaNs that are ignored");
  size_t axis = axisIn(importer, input);
  auto rowOf = [&](Point at) {
    at.erase(at.begin() + long(axis));
    return at;
  };
  MemRef places = filled(importer, rowOf(input.sizes), constant(importer.resultType(), 0));
  MemRef best = filled(importer, rowOf(input.sizes), neutralOf(importer, kind, type));
  importer.forEachPoint(input.sizes, [&](const Point& at) {
    Expr value = elementOf(importer, input, at);
    Expr most = elementOf(importer, best, rowOf(at));
    Expr isBetter = importer.named(
        type.isFloat() ? both(compareFloats("ugt", value, most), equal(most, most))
                       : compareIntegers(kind == "maxsi" ? "sgt" : "ugt", value, most));
    importer.store(
        places, rowOf(at),
        select(isBetter, cast(places.element(), at[axis]), elementOf(importer, places, rowOf(at))));
    importer.store(best, rowOf(at), select(isBetter, value, most));
  });
  return places;
}

} // namespace

bool importReduction(Importer& importer) {
  StringRef name = importer.op->getName().stripDialect();
  if (name == "matmul")
    importer.define(matrixProduct(importer));
  else if (name == "conv2d" || name == "conv3d" || name == "transpose_conv2d" ||
           name == "depthwise_conv2d")
    importer.define(convolution(importer, name == "depthwise_conv2d"));
  else if (name == "max_pool2d" || name == "avg_pool2d")
    importer.define(pooled(importer, name == "max_pool2d"));
  else if (name == "argmax")
    importer.define(placeOfMaximum(importer));
  else if (name.consume_front("reduce_"))
    importer.define(reduced(importer, name));
  else
    return false;
  return true;
}

} // namespace plumb::internal::tosa
