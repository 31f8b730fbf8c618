#include "fuzz/llvm/programs.h"
#include "ir/error.h"

#include <array>

namespace plumb::internal {

std::string LlvmPassChoice::pipeline() const {
  return passes[0].starts_with("default<")
             ? passes[0]
             : concat("function(", preparation, ',', join(passes, ","), ')');
}

LlvmPassChoice randomLlvmPasses(Random& random) {
  static constexpr std::array passes{"loop-vectorize",
                                     "loop-vectorize",
                                     "loop-vectorize",
                                     "loop-unroll<runtime;partial>",
                                     "loop(loop-unroll-full)",
                                     "loop(loop-unroll-and-jam)",
                                     "loop(loop-interchange)",
                                     "loop(loop-flatten)",
                                     "loop(indvars)",
                                     "loop(loop-idiom)",
                                     "loop(loop-deletion)",
                                     "loop(loop-bound-split)",
                                     "loop(loop-reduce)",
                                     "loop(loop-term-fold)",
                                     "loop(loop-simplifycfg)",
                                     "loop(loop-versioning-licm)",
                                     "loop-mssa(licm)",
                                     "loop-mssa(simple-loop-unswitch<nontrivial>)",
                                     "loop-fusion",
                                     "loop-distribute",
                                     "loop-versioning",
                                     "loop-load-elim",
                                     "irce",
                                     "slp-vectorizer",
                                     "constraint-elimination",
                                     "gvn",
                                     "dse"};
  LlvmPassChoice choice{"sroa,early-cse,simplifycfg"};
  if (!random.oneIn(3)) choice.preparation += ",instcombine<no-verify-fixpoint>";
  if (!random.oneIn(10)) choice.preparation += ",loop(loop-rotate)";
  if (random.oneIn(2)) choice.preparation += ",loop-mssa(licm,indvars),simplifycfg";
  choice.preparation += ",loop-simplify,lcssa";
  if (random.oneIn(8))
    choice.passes = {random.pick({"default<O2>", "default<O3>"})};
  else
    for (int i = random.between(1, 4); i > 0; --i) choice.passes.emplace_back(random.pick(passes));

  choice.flags = {"-enable-loop-distribute", "-enable-unroll-and-jam", "-allow-unroll-and-jam",
                  "-irce-skip-profitability-checks", "-loop-interchange-profitabilities=ignore"};
  // Otherwise a forced width would allow float sums to be reordered.
  choice.flags.emplace_back("-hints-allow-reordering=false");
  auto sometimes = [&](int oneIn, const std::string& flag) {
    if (random.oneIn(oneIn)) choice.flags.push_back(flag);
  };
  sometimes(2, concat("-force-vector-width=", random.pick({2, 4, 4, 8})));
  sometimes(2, concat("-force-vector-interleave=", random.pick({1, 1, 2})));
  sometimes(5, "-prefer-predicate-over-epilogue=predicate-else-scalar-epilogue");
  sometimes(8, "-epilogue-vectorization-force-VF=2");
  sometimes(3, concat("-unroll-count=", random.between(2, 4)));
  sometimes(8, concat("-unroll-force-peel-count=", random.between(1, 2)));
  sometimes(2, "-unroll-and-jam-count=2");
  sometimes(4, "-loop-fusion-peel-max-count=2");
  sometimes(2, "-slp-threshold=-100");
  return choice;
}

} // namespace plumb::internal
