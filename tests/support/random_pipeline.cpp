#include "tests/support/random_pipeline.h"

#include <algorithm>

namespace plumb::test {
namespace {

class PipelineWriter {
public:
  explicit PipelineWriter(Random& random)
      : random(random), type(random.pick({"u8", "u16", "i16", "u32", "f32"})) {}

  std::string write() {
    text = concat("input img: u8[2]\nparam k: i32\nfunc f0(x, y) = ", type,
                  "(img(clamp(x, img.min(0), img.max(0)), clamp(y, img.min(1), img.max(1))))\n");
    funcs.push_back({"f0", {{"x", "y"}}});
    for (int count = random.between(1, 4); count > 0; --count) define(count == 1);
    text += concat("output ", funcs.back().name, "\nschedule random {\n");
    for (size_t i = funcs.size(); i-- > 0;) schedule(i);
    return text + "}\n";
  }

private:
  struct Written {
    std::string name;
    /// Per stage, innermost first.
    std::vector<std::vector<std::string>> loops;
    bool hasLoops = false;
  };

  std::string coordinate(const std::string& v, int style) {
    int offset = random.between(-2, 2);
    switch (style) {
    case 0: return concat("2 * ", v, " + ", offset);
    case 1: return concat('(', v, " + ", offset, ") / ", random.between(2, 3));
    case 2: return concat(offset, " - ", v);
    case 3: return concat("clamp(", v, " + ", offset, ", -3, 20)");
    case 4: return concat(v, " + k");
    default: return concat(v, " + ", offset);
    }
  }

  std::string stencil(const std::string& source) {
    std::array styles{random.between(0, 14), random.between(0, 14)};
    bool transposed = random.oneIn(10);
    std::string sum;
    for (int taps = random.between(1, 3); taps > 0; --taps) {
      std::string x = coordinate(transposed ? "y" : "x", styles[0]);
      sum += concat(source, '(', x, ", ", coordinate(transposed ? "x" : "y", styles[1]), ')',
                    taps > 1 ? random.pick({" + ", " - ", " * 3 + "}) : "");
    }
    return sum;
  }

  void define(bool isOutput) {
    std::string source = funcs.back().name;
    std::string name = concat('f', funcs.size());
    std::string r = "r" + name;
    Written func{name, {{"x", "y"}}};
    std::string value = stencil(source);
    if (random.oneIn(6)) value += " + " + stencil(random.pick(funcs).name);
    if (random.oneIn(12)) value += concat(" + ", source, "(i32(u8(", source, "(x, y)) % 4), y)");
    text += concat("func ", name, "(x, y) = ", value, '\n');

    auto update = [&](const std::string& domain, const std::string& definition,
                      std::vector<std::string> loops) {
      text += concat(domain.empty() ? "" : concat("rdom ", r, domain, '\n'), "update ", name,
                     definition, '\n');
      func.loops.push_back(std::move(loops));
    };
    int kind = random.between(0, isOutput ? 20 : 12);
    std::string sum = concat("(x, y) += ", source, "(x + ", r, ".x, y - ", r, ".y)");
    if (kind == 0) update("(-1, 3, 0, 2)", sum, {r + ".x", r + ".y", "x", "y"});
    if (kind == 1)
      update(concat("(0, k + 1, 0, 3) where ", r, ".x <= ", r, ".y"), sum,
             {r + ".x", r + ".y", "x", "y"});
    if (kind == 2) update("", "(x, y) += " + stencil(source), {"x", "y"});
    if (kind == 3 && !isOutput)
      update("(1, 6)", concat('(', r, ".x, y) += ", name, '(', r, ".x - 1, y)"), {r + ".x", "y"});
    if (kind == 4 && !isOutput)
      update("(0, 5)", concat("(x, i32(u8(", source, "(x, ", r, ".x)) % 4)) += 1"),
             {r + ".x", "x"});
    funcs.push_back(std::move(func));
  }

  std::string freshName() { return concat('v', ++names); }

  std::string scheduleLoops(std::vector<std::string>& loops, bool isUpdate) {
    std::string chain;
    auto tail = [&] {
      return random.oneIn(2) ? ""
                             : random.pick({", GuardWithIf", ", GuardWithIf", ", RoundUp",
                                            ", Predicate", ", PredicateLoads", ", PredicateStores",
                                            isUpdate ? "" : ", ShiftInwards"});
    };
    for (int count = random.between(0, 3); count > 0; --count) {
      int at = random.between(0, int(loops.size()) - 1);
      int next = std::min(at + 1, int(loops.size()) - 1);
      int choice = random.between(0, 5);
      if (choice <= 3) {
        std::array parts{freshName(), freshName()};
        int factor = random.pick({2, 3, 4, 8});
        chain +=
            concat(".split(", loops[at], ", ", parts[1], ", ", parts[0], ", ", factor, tail(), ')');
        loops.insert(loops.erase(loops.begin() + at), parts.begin(), parts.end());
      } else if (choice == 4 && at != next) {
        chain += concat(".reorder(", loops[next], ", ", loops[at], ')');
        std::swap(loops[at], loops[next]);
      } else if (at != next) {
        chain += concat(".fuse(", loops[at], ", ", loops[next], ", ");
        loops.erase(loops.begin() + next);
        loops[at] = freshName();
        chain += loops[at] + ")";
      }
    }
    if (random.oneIn(3)) {
      const char* directive = random.pick({".vectorize(", ".vectorize(", ".unroll("});
      int factor = random.pick({2, 4, 8});
      chain += concat(directive, loops[0], ", ", factor, tail(), ')');
    }
    if (random.oneIn(5)) chain += concat(".parallel(", loops.back(), ')');
    return chain;
  }

  std::string place(size_t index) {
    std::vector<const Written*> hosts;
    for (size_t i = index + 1; i < funcs.size(); ++i)
      if (funcs[i].hasLoops) hosts.push_back(&funcs[i]);
    const Written& host = random.oneIn(2) ? *hosts[0] : *random.pick(hosts);
    const std::vector<std::string>& loops = host.loops.back();
    int outermost = int(loops.size());
    int level = random.between(0, outermost);
    auto at = [&](const char* inside, const char* root) {
      return level == outermost ? concat('.', root, "()")
                                : concat('.', inside, '(', host.name, ", ", loops[level], ')');
    };

    std::string chain = at("compute_at", "compute_root");
    if (level < outermost && random.oneIn(2)) {
      level = random.between(level + 1, outermost);
      chain += at("store_at", "store_root");
    }
    if (level < outermost && random.oneIn(3)) {
      level = random.between(level + 1, outermost);
      chain += at("hoist_storage", "hoist_storage_root");
    }
    if (random.oneIn(4))
      chain +=
          random.pick({".reorder_storage(y, x)", ".align_storage(x, 8)", ".fold_storage(y, 12)"});
    return chain;
  }

  void schedule(size_t index) {
    Written& func = funcs[index];
    bool isOutput = index + 1 == funcs.size();
    if (!isOutput && random.oneIn(4)) return;
    func.hasLoops = true;
    for (size_t stage = 0; stage < func.loops.size(); ++stage) {
      std::string chain = stage == 0 && !isOutput ? place(index) : "";
      chain += scheduleLoops(func.loops[stage], stage > 0);
      if (!chain.empty())
        text += concat("  ", func.name, stage > 0 ? ".update(0)" : "", chain, '\n');
    }
  }

  Random& random;
  std::string type;
  std::string text;
  std::vector<Written> funcs;
  int names = 0;
};

} // namespace

std::string randomPipeline(Random& random) { return PipelineWriter(random).write(); }

} // namespace plumb::test
