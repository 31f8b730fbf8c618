#include "fuzz/llvm/programs.h"

#include "ir/error.h"

#include <algorithm>
#include <array>

namespace plumb::internal {
namespace {

using Text = std::string;

constexpr int smallArray = 32;
constexpr std::array integerTypes{"i8", "i16", "i32", "i32", "i32", "i64"};

int bitsOf(const Text& type) { return type == "float" ? 32 : std::stoi(type.substr(1)); }

enum class Shape : uint8_t { Any, PerfectNest, FlatNest, Siblings, SplitRange };

class Writer {
public:
  Writer(Random& random, Shape shape) : random(random), shape(shape) {}

  Text write() && {
    Text parameters;
    bool areNoAlias = isRegular || random.oneIn(2);
    for (const char* name : {"%a", "%b", "%c"}) {
      arrays.push_back({name, isFloat || !random.oneIn(5) ? type : random.pick(integerTypes)});
      parameters +=
          concat("ptr ", areNoAlias && !random.oneIn(isRegular ? 20 : 6) ? "noalias " : "",
                 "noundef ", name, ", ");
    }
    if (random.oneIn(8)) addSmallArray();
    for (int i = random.between(1, 2); i > 0; --i) scalars.push_back(local(type, leaf()));
    addLoops(shape == Shape::Siblings ? random.between(2, 3)
             : isRegular              ? 1
                                      : random.pick({1, 1, 1, 2, 2, 3}));
    Text result = "0";
    for (const Text& scalar : scalars)
      result =
          value("add i64 ", value("mul i64 ", result, ", 31"), ", ", digest(load(type, scalar)));
    if (lastCounter.empty() || random.oneIn(2)) return finish(parameters, result);
    return finish(parameters, value("xor i64 ", result, ", ",
                                    converted(load(counterType, lastCounter), counterType, "i64")));
  }

private:
  struct Array {
    Text name, type;
    /// If it has only `smallArray` elements.
    bool isSmall = false;
  };

  [[nodiscard]] Text finish(const Text& parameters, const Text& result) const {
    return concat("target triple = \"x86_64-unknown-linux-gnu\"\n", globals, "define i64 @f(",
                  parameters, "i32 noundef %n, i32 noundef %m, i64 noundef %x) ", attributes,
                  " {\nentry:\n", locals, body, "  ret i64 ", result, "\n}\n");
  }

  template <class... Parts> void add(const Parts&... parts) {
    body += concat("  ", parts..., '\n');
  }
  template <class... Parts> Text value(const Parts&... parts) {
    Text name = concat("%v", ++names);
    add(name, " = ", parts...);
    return name;
  }
  Text label(const char* kind) { return concat(kind, ++names); }
  void start(const Text& block) { body += block + ":\n"; }
  void goOn(const Text& block) {
    add("br label %", block);
    start(block);
  }
  Text load(const Text& of, const Text& place) { return value("load ", of, ", ptr ", place); }
  void store(const Text& of, const Text& what, const Text& place) {
    add("store ", of, ' ', what, ", ptr ", place);
  }
  Text local(const Text& of, const Text& first) {
    Text name = concat("%s", ++names);
    locals += concat("  ", name, " = alloca ", of, '\n');
    store(of, first, name);
    return name;
  }
  void addSmallArray() {
    Text array = concat('[', smallArray, " x ", type, ']');
    if (random.oneIn(2)) {
      globals += concat("@g = global ", array, " zeroinitializer\n");
      return arrays.push_back({"@g", type, true});
    }
    locals += concat("  %t = alloca ", array, '\n');
    add("call void @llvm.memset.p0.i64(ptr %t, i8 0, i64 ", smallArray * bitsOf(type) / 8,
        ", i1 false)");
    arrays.push_back({"%t", type, true});
  }

  Text converted(const Text& given, const Text& from, const Text& to) {
    if (from == to) return given;
    return value(to == "float"               ? "sitofp"
                 : bitsOf(to) < bitsOf(from) ? "trunc"
                 : random.oneIn(2)           ? "sext"
                                             : "zext",
                 ' ', from, ' ', given, " to ", to);
  }
  /// A float's bits would show which NaN it is.
  Text digest(const Text& given) {
    if (!isFloat) return converted(given, type, "i64");
    return value("call i64 @llvm.fptosi.sat.i64.f32(float ", given, ')');
  }

  Text count(const char* name) {
    return counterType == "i32" ? name : value("sext i32 ", name, " to i64");
  }
  Text counter() {
    return load(counterType, random.oneIn(3) ? random.pick(counters) : counters.back());
  }
  Text onIndices(const char* op, const Text& a, const Text& b) {
    return value(op, wraps ? " " : " nsw ", counterType, ' ', a, ", ", b);
  }
  Text small(int low, int high) { return concat(random.between(low, high)); }

  Text subscript() {
    if (counters.empty()) return small(0, 3);
    Text i = counter();
    switch (random.between(isRegular && !random.oneIn(6) ? 9 : 0, 23)) {
    case 0: return small(0, 3);
    case 1: return onIndices("sub", count("%n"), i);
    case 2: return onIndices("add", i, count("%m"));
    case 3: return onIndices("add", i, counter());
    case 4:
    case 5: return onIndices("add", onIndices("mul", i, small(2, 4)), small(0, 2));
    case 6:
      return value(random.pick({"and ", "urem ", "lshr "}), counterType, ' ', i, ", ",
                   random.pick({1, 3, 7}));
    case 7: return converted(value("trunc ", counterType, ' ', i, " to i8"), "i8", counterType);
    case 8: return onIndices("mul", i, count("%m"));
    case 9:
    case 10:
    case 11:
    case 12: return onIndices("add", i, concat(random.pick({-8, -2, -1, -1, 1, 1, 2, 3, 4, 16})));
    default: return i;
    }
  }

  Text element(const Array& array) {
    auto wide = [&](const Text& index) {
      return counterType == "i64" ? index : value("sext i32 ", index, " to i64");
    };
    auto near = [&](size_t loop) {
      Text i = load(counterType, counters[loop]);
      return wide(random.oneIn(3) ? onIndices("add", i, small(isRegular ? 1 : -1, 2)) : i);
    };
    Text head = wraps ? "getelementptr " : "getelementptr inbounds ";
    if (counters.size() > 1 && !array.isSmall && shape == Shape::FlatNest) {
      Text start = onIndices("mul", load(counterType, counters[0]), innerBound);
      return value(head, array.type, ", ptr ", array.name, ", i64 ",
                   wide(onIndices("add", start, load(counterType, counters[1]))));
    }
    if (counters.size() > 1 && !array.isSmall && !random.oneIn(isRegular ? 12 : 4)) {
      size_t row = counters.size() - (isTransposed != random.oneIn(8) ? 1 : 2);
      Text first = near(row);
      Text second = near(2 * counters.size() - 3 - row);
      if (hasFixedRows)
        return value(head, "[16 x ", array.type, "], ptr ", array.name, ", i64 ", first, ", i64 ",
                     second);
      Text start = value("mul nsw i64 ", first, ", ", value("sext i32 %m to i64"));
      return value(head, array.type, ", ptr ", array.name, ", i64 ",
                   value("add nsw i64 ", start, ", ", second));
    }
    Text index = wide(subscript());
    if (array.isSmall) index = value("and i64 ", index, ", ", smallArray - 1);
    return value(head, array.type, ", ptr ", array.name, ", i64 ", index);
  }

  Text leaf() {
    int kind = random.between(0, 11);
    if (kind == 0 && !counters.empty()) return converted(counter(), counterType, type);
    if (kind == 1) return converted("%x", "i64", type);
    if (kind == 2 && !scalars.empty()) return load(type, random.pick(scalars));
    if (kind <= 4 || (counters.empty() && kind <= 9))
      return isFloat ? random.pick({"0.0", "-0.0", "1.0", "0.5", "3.0"})
                     : concat(random.pick({0, 1, 1, 2, 3, 7, -1, 100, 127, -128}));
    const Array& array = random.pick(arrays);
    return converted(load(array.type, element(array)), array.type, type);
  }

  Text test(const Text& a, const Text& b) {
    if (isFloat)
      return value("fcmp ", random.pick({"olt", "ogt", "oeq", "uge", "une"}), " float ", a, ", ",
                   b);
    return value("icmp ", random.pick({"slt", "sgt", "ult", "ugt", "eq", "ne", "sle"}), ' ', type,
                 ' ', a, ", ", b);
  }
  Text condition() {
    if (random.oneIn(6)) return value("icmp sgt i64 %x, ", small(-1, 3));
    if (!counters.empty() && (shape == Shape::SplitRange || random.oneIn(3))) {
      Text i = counter();
      return value("icmp ", random.pick({"slt", "slt", "ult", "sgt", "eq", "ne"}), ' ', counterType,
                   ' ', i, ", ", random.oneIn(2) ? count("%m") : small(0, 9));
    }
    Text a = leaf();
    return test(a, leaf());
  }

  Text call(const char* name, const std::vector<Text>& arguments, const char* rest = "") {
    return value("call ", type, " @llvm.", name, isFloat ? ".f32" : "." + type, '(',
                 join(arguments, ", ", [&](const Text& each) { return type + " " + each; }), rest,
                 ')');
  }
  Text chosen(const Text& when, const Text& a, const Text& b) {
    return value("select i1 ", when, ", ", type, ' ', a, ", ", type, ' ', b);
  }
  Text combined(const Text& a, const Text& b) {
    int kind = random.between(0, 23);
    if (kind == 0) return chosen(test(a, b), a, b);
    if (kind <= 2) return chosen(condition(), a, b);
    if (isFloat && kind == 3) return call(random.pick({"fabs", "floor", "sqrt"}), {a});
    if (isFloat && kind == 4) return call(random.pick({"minimum", "maximum", "copysign"}), {a, b});
    if (isFloat)
      return value(random.pick({"fadd", "fadd", "fsub", "fmul", "fdiv"}), " float ", a, ", ", b);
    switch (kind) {
    case 3:
    case 4: return call(random.pick({"smin", "smax", "umin", "umax"}), {a, b});
    case 5: return call(random.pick({"uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"}), {a, b});
    case 6:
      return random.oneIn(2) ? call(random.pick({"fshl", "fshr"}), {a, b, small(1, 7)})
                             : call(random.pick({"abs", "ctlz", "cttz"}), {a}, ", i1 false");
    case 7: return call(random.pick({"ctpop", "bitreverse"}), {a});
    case 8:
    case 9:
      return value(random.pick({"shl ", "lshr ", "ashr "}), type, ' ', a, ", ",
                   random.oneIn(3) ? value("and ", type, ' ', b, ", 7") : small(1, 7));
    case 10:
      return value(random.pick({"udiv ", "urem ", "sdiv ", "srem "}), type, ' ', a, ", ",
                   random.oneIn(3)
                       ? value("add ", type, ' ', value("and ", type, ' ', b, ", 63"), ", 1")
                       : small(2, 9));
    case 11:
    case 12:
    case 13: return value(random.pick({"and ", "or ", "xor "}), type, ' ', a, ", ", b);
    default:
      return value(random.pick({"add ", "add ", "add ", "sub ", "mul "}),
                   random.oneIn(4) ? random.pick({"nsw ", "nsw ", "nuw "}) : "", type, ' ', a, ", ",
                   b);
    }
  }
  Text expression(int depth) {
    if (depth == 0 || random.oneIn(3)) return leaf();
    Text a = expression(depth - 1);
    return combined(a, expression(depth - 1));
  }

  void addStore() {
    const Array& array = random.oneIn(2) ? arrays[0] : random.pick(arrays);
    Text place = element(array);
    Text stored = expression(2);
    if (random.oneIn(4))
      stored = combined(converted(load(array.type, place), array.type, type), stored);
    store(array.type, converted(stored, type, array.type), place);
  }

  void addStatement(const Text& exit, bool mayBranch = true) {
    int kind = shape == Shape::SplitRange && mayBranch && random.oneIn(2)
                   ? 0
                   : random.between(isRegular && !random.oneIn(5) ? 13 : 0, 29);
    if (kind < 4 && mayBranch) {
      Text then = label("then"), otherwise = label("else"), join = label("join");
      add("br i1 ", condition(), ", label %", then, ", label %", otherwise);
      start(then);
      addStatement(exit, false);
      add("br label %", join);
      start(otherwise);
      if (random.oneIn(3)) addStatement(exit, false);
      goOn(join);
    } else if (kind == 4) {
      Text rest = label("rest");
      add("br i1 ", condition(), ", label %", exit, ", label %", rest);
      start(rest);
    } else if (kind == 5 && random.oneIn(2)) {
      if (globals.find("@note") == Text::npos) globals += "declare i64 @note(i64)\n";
      Text answer = value("call i64 @note(i64 ", digest(leaf()), ')');
      store(type, converted(answer, "i64", type), random.pick(scalars));
    } else if (kind < 14) {
      const Text& scalar = random.pick(scalars);
      Text term = expression(1);
      store(type, kind < 8 ? term : combined(load(type, scalar), term), scalar);
    } else {
      addStore();
    }
  }

  /// Loops side by side mostly have one range, so that they can be fused.
  void addLoops(int count) {
    uint64_t range = random.bits();
    for (int i = 0; i < count; ++i) addLoop(Random(random.oneIn(5) ? random.bits() : range));
  }

  void addLoop(Random range) {
    Text low = range.oneIn(4) ? concat(range.between(1, 2)) : "0";
    Text high = range.oneIn(4)                       ? concat(range.pick({2, 3, 4, 8, 15, 16, 33}))
                : counters.empty() != range.oneIn(8) ? count("%n")
                                                     : count("%m");
    if (!counters.empty() && range.oneIn(8)) (range.oneIn(2) ? low : high) = counter();
    int step = range.pick({1, 1, 1, 1, 1, 1, 1, 2, 3, -1});
    const char* comparison = step < 0                  ? range.pick({"sgt", "sge"})
                             : step == 1 && low == "0" ? range.pick({"slt", "slt", "ult", "ne"})
                                                       : range.pick({"slt", "sle", "ult"});
    if (isRegular && !range.oneIn(8)) {
      step = 1;
      comparison = range.pick({"slt", "ult"});
      if (!range.oneIn(3)) high = concat(range.pick({4, 7, 8, 14}));
    }
    if (shape == Shape::FlatNest) low = "0";
    if (shape == Shape::FlatNest && !counters.empty()) high = innerBound;
    if (step < 0) std::swap(low, high);
    Text own = local(counterType, low);
    Text header = label("loop"), inside = label("body"), exit = label("done");
    goOn(header);
    add("br i1 ",
        value("icmp ", comparison, ' ', counterType, ' ', load(counterType, own), ", ", high),
        ", label %", inside, ", label %", exit);
    start(inside);
    counters.push_back(own);
    bool nests = counters.size() < depth;
    for (int i = nests ? int(random.oneIn(isRegular ? 10 : 4)) : random.pick({1, 1, 2, 2, 3});
         i > 0; --i)
      addStatement(exit);
    if (nests) addLoops(!isRegular && random.oneIn(6) ? 2 : 1);
    if (nests && random.oneIn(isRegular ? 6 : 3)) addStatement(exit);
    counters.pop_back();
    store(counterType, onIndices("add", load(counterType, own), concat(step)), own);
    add("br label %", header);
    start(exit);
    if (counters.empty()) lastCounter = own;
  }

  Random& random;
  const Shape shape;
  /// Whether it mostly keeps to what a dependence analysis can follow.
  const bool isRegular = shape != Shape::Any && shape != Shape::SplitRange;
  const bool isFloat = random.oneIn(6), wraps = !isRegular && random.oneIn(5),
             isTransposed = random.oneIn(2), hasFixedRows = isRegular || !random.oneIn(3);
  const size_t depth =
      shape == Shape::PerfectNest || shape == Shape::FlatNest || random.oneIn(isRegular ? 8 : 3)
          ? 2
          : 1;
  const Text innerBound = concat(random.pick({3, 8, 10}));
  const Text type = isFloat ? "float" : random.pick(integerTypes);
  const Text counterType = random.pick({"i32", "i64", "i64"});
  const Text attributes = random.pick(
      {R"("target-cpu"="x86-64")", R"("target-cpu"="x86-64-v3")", R"("target-cpu"="x86-64-v4")"});
  std::vector<Array> arrays;
  /// Allocas.
  std::vector<Text> scalars, counters;
  Text lastCounter, globals, locals, body;
  int names = 0;
};

} // namespace

std::string randomLlvmFunction(Random& random, std::string_view passes) {
  static constexpr std::array<std::pair<std::string_view, Shape>, 7> needs{
      {{"interchange", Shape::PerfectNest},
       {"and-jam", Shape::PerfectNest},
       {"flatten", Shape::FlatNest},
       {"fusion", Shape::Siblings},
       {"bound-split", Shape::SplitRange},
       {"irce", Shape::SplitRange},
       {"distribute", Shape::Siblings}}};
  const auto* need = std::ranges::min_element(
      needs, {}, [&](const auto& each) { return passes.find(each.first); });
  bool isNeeded = passes.find(need->first) != std::string_view::npos && !random.oneIn(8);
  return Writer(random, isNeeded ? need->second : Shape::Any).write();
}

} // namespace plumb::internal
