// Every loop variable stays in [0, 8] and every subscript in bounds, and no op is undefined or
// poison for any operand.

#include "fuzz/generators.h"
#include "ir/error.h"

#include <utility>

namespace plumb::internal {
namespace {

constexpr const char* row = "memref<24xi32>";
constexpr const char* grid = "memref<12x12xi32>";

class FunctionWriter {
public:
  explicit FunctionWriter(Random& random) : random(random) {}

  std::string write(const std::string& name) {
    text = concat("func.func @", name, "(%a: ", row, ", %b: ", row, ", %g: ", grid,
                  ", %k: i32, %any: index) -> i32 {\n");
    emit("%c0 = arith.constant 0 : index");
    emit("%c8 = arith.constant 8 : index");
    emit("%least = arith.maxsi %any, %c0 : index");
    emit("%n = arith.minsi %least, %c8 : index");
    if (random.oneIn(3)) {
      emit("%t = memref.alloc() : ", row);
      emit("affine.for %z = 0 to 24 { affine.store %k, %t[%z] : ", row, " }");
      rows.emplace_back("%t");
    }
    for (int count = random.between(1, 3); count > 0; --count) loop();
    emit("return ", random.oneIn(3) ? load() : values.back(), " : i32");
    return text + "}\n";
  }

private:
  template <class... Parts> void emit(const Parts&... parts) {
    text += concat(std::string(2 * counters.size() + 2, ' '), parts..., '\n');
  }
  std::string fresh(const char* stem) { return concat('%', stem, next++); }
  template <class... Parts> std::string define(const Parts&... parts) {
    std::string name = fresh("v");
    emit(name, " = ", parts...);
    return values.emplace_back(name);
  }

  std::string subscript(bool isLong) {
    if (counters.empty() || random.oneIn(8)) return concat(random.between(0, 8));
    std::string i = random.oneIn(2) ? counters.back() : random.pick(counters);
    switch (random.between(0, isLong ? 9 : 7)) {
    case 0: return concat("8 - ", i);
    case 1:
      return concat(i, random.pick({" floordiv ", " ceildiv ", " mod "}), random.between(2, 3));
    case 2:
    case 3:
    case 4: return concat(i, " + ", random.between(1, 3));
    case 8: return concat(i, " * 2 + ", random.between(0, 3));
    case 9: return concat(i, " + ", random.pick(counters));
    default: return i;
    }
  }

  std::string place() {
    if (random.oneIn(counters.size() > 1 ? 2 : 5)) {
      std::string y = subscript(false);
      return concat("%g[", y, ", ", subscript(false), "] : ", grid);
    }
    std::string memref = random.pick(rows);
    return concat(memref, '[', subscript(true), "] : ", row);
  }

  std::string load() { return define("affine.load ", place()); }

  std::string value() {
    std::string a = load();
    std::string b = random.oneIn(3) ? load() : random.pick(values);
    switch (random.between(0, 9)) {
    case 0: b = define("arith.constant ", random.between(-3, 5), " : i32"); break;
    case 1:
      b = counters.empty() ? b
                           : define("arith.index_cast ", random.pick(counters), " : index to i32");
      break;
    case 2: return a;
    case 3: {
      std::string divisor = define("arith.constant ", random.pick({-3, 2, 3, 7}), " : i32");
      return define("arith.", random.pick({"divsi", "remsi", "floordivsi", "ceildivsi", "divui"}),
                    ' ', a, ", ", divisor, " : i32");
    }
    default: break;
    }
    return define("arith.", random.pick({"addi", "addi", "muli", "subi", "xori", "maxsi", "minui"}),
                  ' ', a, ", ", b, " : i32");
  }

  void statement() {
    if (counters.size() < 3 && random.oneIn(3)) return loop();
    bool isGuarded = random.oneIn(8);
    size_t known = values.size();
    if (isGuarded) {
      const char* condition =
          random.pick({"d - 2 >= 0", "4 - d >= 0", "d mod 2 == 0", "d - 3 == 0"});
      emit("affine.if affine_set<(d) : (", condition, ")>(", random.pick(counters), ") {");
    }
    std::string stored = value();
    emit("affine.store ", stored, ", ", place());
    if (isGuarded) emit('}');
    if (isGuarded) values.resize(known);
  }

  void loop() {
    std::string i = fresh("i");
    std::string outer =
        counters.empty() ? "" : concat("affine_map<(d) -> (d)>(", random.pick(counters), ')');
    std::string begin = !outer.empty() && random.oneIn(6) ? outer
                        : random.oneIn(10)                ? "%n"
                                                          : concat(random.pick({0, 0, 0, 1, 2}));
    std::string end = !outer.empty() && random.oneIn(6) ? outer
                      : random.oneIn(6)                 ? "%n"
                                                        : concat(random.pick({8, 8, 8, 4, 5, 7}));
    std::string head = concat("affine.for ", i, " = ", begin, " to ", end,
                              random.oneIn(5) ? concat(" step ", random.between(2, 3)) : "");
    bool carries = random.oneIn(5);
    std::string result = fresh("r");
    std::string carried = fresh("s");
    emit(carries ? concat(result, " = ", head, " iter_args(", carried, " = ", random.pick(values),
                          ") -> i32")
                 : head,
         " {");
    size_t known = values.size();
    counters.push_back(i);
    if (carries) values.push_back(carried);
    if (counters.size() == 1 && random.oneIn(3))
      loop();
    else
      for (int count = random.pick({1, 1, 2}); count > 0; --count) statement();
    if (carries) {
      std::string part = values.back();
      emit("affine.yield ", define("arith.addi ", carried, ", ", part, " : i32"), " : i32");
    }
    counters.pop_back();
    values.resize(known);
    emit('}');
    if (carries) values.push_back(result);
  }

  Random& random;
  std::string text;
  std::vector<std::string> counters, values{"%k"}, rows{"%a", "%b"};
  int next = 0;
};

} // namespace

std::string randomMlirFunction(Random& random, const std::string& name) {
  return FunctionWriter(random).write(name);
}

std::string randomMlirPipeline(Random& random) {
  int factor = random.between(2, 4);
  std::string passes = random.pick<std::string>(
      {concat("affine-loop-tile{tile-size=", factor, '}'),
       concat("affine-loop-tile{separate tile-size=", factor, '}'),
       "affine-loop-fusion",
       "affine-loop-fusion{maximal}",
       concat("affine-loop-unroll{unroll-factor=", factor, '}'),
       concat("affine-loop-unroll-jam{unroll-jam-factor=", factor, '}'),
       "affine-scalrep",
       "affine-loop-invariant-code-motion",
       "affine-loop-coalescing",
       "affine-loop-normalize",
       "affine-parallelize",
       "affine-simplify-structures",
       "affine-super-vectorize{virtual-vector-size=4}",
       "canonicalize,cse",
       "arith-expand",
       "lower-affine,int-range-optimizations",
       "lower-affine,loop-invariant-code-motion",
       "lower-affine,scf-for-loop-peeling",
       "lower-affine,scf-for-loop-peeling{peel-front}",
       "lower-affine,scf-for-loop-range-folding",
       "lower-affine,scf-for-loop-specialization,canonicalize",
       "lower-affine,affine-loop-coalescing",
       "affine-parallelize,lower-affine,scf-parallel-loop-fusion",
       concat("affine-parallelize,lower-affine,scf-parallel-loop-tiling{parallel-loop-tile-sizes=",
              factor, '}')});
  return concat("builtin.module(func.func(", passes, "))");
}

} // namespace plumb::internal
