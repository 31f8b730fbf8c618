#include "fuzz/generators.h"

#include "ir/error.h"

#include <array>
#include <utility>

namespace plumb::internal {
namespace {

class AlgorithmWriter {
public:
  explicit AlgorithmWriter(Random& random)
      : random(random), type(random.pick({"u8", "u8", "u16", "i16", "u32", "u32", "i64", "f32"})) {}

  PipelineText write() {
    add("input img: u8[2]");
    add("param k: i32");
    bool isClamped = !random.oneIn(5);
    add("func f0(x, y) = ", type, '(', isClamped ? bounded("img", "") : "img(x, y)", ')');
    for (int count = random.pick({1, 1, 1, 1, 2, 2, 2, 2, 3, 4}); count > 0; --count)
      define(count == 1);
    add("output f", funcs - 1);
    return text;
  }

private:
  template <class... Parts> void add(const Parts&... parts) {
    text.algorithm.push_back(concat(parts...));
  }

  /// `source` on the whole grid. Only an input has bounds of its own.
  std::string bounded(const std::string& source, const std::string& bounds) {
    if (bounds.empty() && random.oneIn(2))
      return "img(clamp(x, img.min(0), img.max(0)), clamp(y, img.min(1), img.max(1)))";
    if (random.oneIn(5)) return concat("constant_exterior(", source, ", 7", bounds, ")(x, y)");
    return concat(random.pick({"repeat_edge", "repeat_image", "mirror_image", "mirror_interior"}),
                  '(', source, bounds, ")(x, y)");
  }

  /// A call of a built-in function, whose value can be cast to any type.
  std::string function(const std::string& source) {
    std::string here = source + "(x, y)";
    const char* narrow = random.pick({"u8", "i8", "u16", "i16"});
    std::string pair = concat(narrow, '(', here, "), ", narrow, '(', source, "(x + 1, y))");
    switch (random.between(0, 7)) {
    case 0: return concat("mux(x % 3, ", here, ", 5, ", source, "(x, y - 1))");
    case 1: return concat("lerp(", pair, ", u", narrow + 1, "(x * 37))");
    case 2: return concat(narrow, "_sat(i32(u8(", here, ")) * 300 - 500)");
    // Rounded, since libraries differ in the last place.
    case 3:
      return concat("u8(", random.pick({"sin", "cos", "atan", "tanh"}), "(f64(u8(", here,
                    "))) * 60 + 100.5)");
    case 4:
      return concat("u8(", random.pick({"pow", "atan2"}), "(f64(u8(", here, ")), 0.75) + 0.3)");
    case 5:
      return bounded(source, concat(", ", random.between(-2, 1), ", 5, 0, ", random.between(1, 3)));
    default:
      return concat(random.pick({"widening_add", "widening_sub", "widening_mul", "saturating_add",
                                 "saturating_sub", "halving_add", "rounding_halving_add", "absd"}),
                    '(', pair, ')');
    }
  }

  std::string inlineReduction(const std::string& source) {
    std::string r = concat('r', ++domains);
    add("rdom ", r, random.pick({"(-1, 3, 0, 2)", "(0, k, 0, 1)"}));
    std::string window = concat("(u8(", source, "(x + ", r, ".x, y - ", r, ".y)))");
    if (random.oneIn(2)) return random.pick({"sum", "product", "minimum", "maximum"}) + window;
    return concat(random.pick({"argmax", "argmin"}), window, '[', random.between(0, 2), ']');
  }

  /// Each of these two defines funcs for the next one to read, and returns a read of them.
  std::string viaTuple(const std::string& source) {
    std::string name = concat('t', funcs);
    std::string first = stencil(source);
    add("func ", name, "(x, y) = (", first, ", ", random.pick({"u8", "i16"}), "(x - y))");
    if (random.oneIn(2)) {
      std::string r = concat('r', ++domains);
      add("rdom ", r, "(0, 2)");
      add("update ", name, "(x, y) = (", type, '(', name, "(x, y)[1]) + ", source, "(x + ", r,
          ".x, y), ", name, "(x, y)[1] + ",
          random.oneIn(2) ? "1" : concat("select(", name, "(x, y)[0] > 9, ", name, "(x, y)[1], 2)"),
          ')');
    }
    return concat(name, "(x, y)[0] + ", type, '(', name, "(x, y + 1)[1])");
  }

  std::string viaPyramid(const std::string& source) {
    std::string name = concat('p', funcs);
    add("func ", name, "[0](x, y) = ", source, "(x, y)");
    add("for j in 1 to 2 { func ", name, "[j](x, y) = ", name, "[j - 1](2 * x, y) + ", name,
        "[j - 1](2 * x + 1, y) * j }");
    return concat(name, "[2](x / 4, y)");
  }

  std::string coordinate(const std::string& v, int style) {
    int offset = random.between(-2, 2);
    switch (style) {
    case 0: return concat("2 * ", v, " + ", offset);
    case 1: return concat('(', v, " + ", offset, ") / ", random.between(2, 3));
    case 2: return concat(offset, " - ", v);
    case 3: return concat("clamp(", v, " + ", offset, ", -3, 20)");
    case 4: return concat(v, " + k");
    case 5:
      return random.pick(
          {concat(v, " % 3"), concat("min(", v, ", 5)"), concat("max(", v, ", ", offset, ')'),
           concat("select(", v, " > 2, ", v, ", ", v, " - 1)"), concat(v, " >> 1"),
           concat("i32(abs(", v, "))"), concat("i32(floor(f32(", v, ") * 0.5))"), concat(v, " & 3"),
           concat(offset), concat(v, " / -2"), concat(v, " * clamp(k, 1, 2)"), concat("x + y")});
    default: return offset == 0 ? v : concat(v, offset < 0 ? " - " : " + ", std::abs(offset));
    }
  }

  std::string stencil(const std::string& source) {
    std::array styles{random.between(0, 17), random.between(0, 17)};
    bool transposed = random.oneIn(10);
    std::string sum;
    for (int taps = random.between(1, 3); taps > 0; --taps) {
      std::string x = coordinate(transposed ? "y" : "x", styles[0]);
      std::string y = coordinate(transposed ? "x" : "y", styles[1]);
      sum += concat(source, '(', x, ", ", y, ')',
                    taps > 1 ? random.pick({" + ", " - ", " * 3 + "}) : "");
    }
    return sum;
  }

  std::string decorated(const std::string& value, const std::string& source) {
    std::string here = source + "(x, y)";
    switch (random.between(0, 31)) {
    case 0: return concat('(', value, ") / 3");
    case 1: return concat("max(", value, ", ", here, ')');
    case 2: return concat("select(", here, " > 100 || x < y, ", value, ", ", type, "(x))");
    case 3: return concat(value, " + ", type, "(i16(", here, " - 100) % 7)");
    case 4: return concat(value, " + ", type, "(sqrt(abs(f32(", here, "))))");
    case 5: return concat(value, " + ", type, "((u8(", here, ") >> 2) ^ ~u8(y))");
    case 6:
    case 7: return concat(value, " + ", source, "(i32(u8(", here, ") % 4), y)");
    case 8:
    case 9:
    case 10: return concat(value, " + ", type, '(', function(source), ')');
    case 11:
    case 12: return concat(value, " + ", type, '(', inlineReduction(source), ')');
    case 13:
    case 14: return concat(value, " + ", viaTuple(source));
    case 15: return concat(value, " + ", viaPyramid(source));
    case 16: {
      const char* narrow = random.pick({"u8", "i8", "u16", "i32"});
      return concat(value, " + ", type, '(', narrow, "(u8(", here, ")) / ", narrow, "(k + x % 5))");
    }
    case 17:
      return concat(value, " + ", type, '(', random.pick({"u8", "i8", "u16"}), "(f32(u8(", here,
                    ")) * 300.5 - 9000))");
    default: return value;
    }
  }

  void define(bool isOutput) {
    std::string source = concat('f', random.oneIn(5) ? random.between(0, funcs - 1) : funcs - 1);
    std::string name = concat('f', funcs);
    std::string value = decorated(stencil(source), source);
    if (source != concat('f', funcs - 1) || random.oneIn(6))
      value +=
          " + " + stencil(concat('f', random.oneIn(3) ? random.between(0, funcs - 1) : funcs - 1));
    // A func that does not need the last one can be computed with it.
    if (!isOutput && funcs > 1 && random.oneIn(5)) {
      value = stencil(concat('f', funcs - 2));
      sibling = concat('f', funcs - 1);
    } else if (!sibling.empty()) {
      value += " + " + stencil(std::exchange(sibling, ""));
    }
    // Only a sum's loop then reads its source, and that loop may not run.
    if (sibling.empty() && random.oneIn(8)) {
      std::string r = concat('r', ++domains);
      add("func ", name, "(x, y) = ", type, "(0)");
      add("rdom ", r, "(0, k)");
      add("update ", name, "(x, y) += ", value, " * ", type, '(', r, ".x + 1)");
    } else {
      add("func ", name, "(x, y) = ", value);
    }
    for (int count = 0; count < 2 && random.oneIn(count == 0 ? 2 + int(isOutput) : 4); ++count)
      update(name, sibling.empty() ? source : "f0", isOutput);
    ++funcs;
  }

  void update(const std::string& name, const std::string& source, bool isOutput) {
    std::string r = concat('r', ++domains);
    std::string window = concat(source, "(x + ", r, ".x, y - ", r, ".y)");
    auto over = [&](const std::string& domain, const std::string& definition) {
      add("rdom ", r, domain);
      add("update ", name, definition);
    };
    // Loops that may not run are where facts about a loop's body are wrongly kept.
    switch (random.oneIn(5) ? 3 : random.between(0, isOutput ? 4 : 7)) {
    case 0: return over("(-1, 3, 0, 2)", "(x, y) += " + window);
    case 1:
      return over(concat("(0, k + 1, 0, 3) where ", r, ".x <= ", r, ".y"), "(x, y) -= " + window);
    case 2:
      return over("(0, 2, 0, 3)", concat("(x, y) = ", random.pick({"min", "max"}), '(', name,
                                         "(x, y), ", window, ')'));
    case 3: return over("(0, k)", concat("(x, y) += ", source, "(x + ", r, ".x, y)"));
    case 4: return add("update ", name, "(x, y) += ", stencil(source));
    case 5: return over("(1, 6)", concat('(', r, ".x, y) += ", name, '(', r, ".x - 1, y)"));
    case 6: return over("(0, 5)", concat("(x, i32(u8(", source, "(x, ", r, ".x)) % 4)) += 1"));
    default: return add("update ", name, "(x, 1) = ", source, "(x, 0)");
    }
  }

  Random& random;
  std::string type;
  PipelineText text;
  std::string sibling;
  int funcs = 1, domains = 0;
};

} // namespace

PipelineText randomAlgorithm(Random& random) { return AlgorithmWriter(random).write(); }

} // namespace plumb::internal
