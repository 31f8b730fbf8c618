#include "driver/mlir/traces.h"
#include "fuzz/generators.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"

using namespace plumb::test;

TEST_CASE("the generator writes every directive and every tail") {
  std::string all;
  Random random(1);
  for (int i = 0; i < 2000; ++i) all += mutatePipeline("", random);
  for (const char* word : {".split(",
                           ".tile(",
                           ".fuse(",
                           ".reorder(",
                           ".parallel(",
                           ".vectorize(",
                           ".unroll(",
                           ".compute_root(",
                           ".compute_at(",
                           ".store_root(",
                           ".store_at(",
                           ".hoist_storage(",
                           ".hoist_storage_root(",
                           ".fold_storage(",
                           ".reorder_storage(",
                           ".align_storage(",
                           ".bound(",
                           ".update(",
                           ".specialize(",
                           ".rfactor(",
                           ".compute_with(",
                           ".gpu_blocks(",
                           ".gpu_threads(",
                           ".gpu_tile(",
                           ".store_in(",
                           ".in(",
                           ".align_bounds(",
                           ".prefetch(",
                           ".atomic(",
                           ".set_stride(",
                           ".set_bounds(",
                           ".set_host_alignment(",
                           "mirror_interior(",
                           "constant_exterior(",
                           "argmax(",
                           "sum(",
                           "mux(",
                           "lerp(",
                           "pow(",
                           "sin(",
                           "saturating_add(",
                           "widening_mul(",
                           ")[1]",
                           "for j in",
                           "Auto)",
                           "RoundUp)",
                           "GuardWithIf)",
                           "ShiftInwards)",
                           "Predicate)",
                           "PredicateLoads)",
                           "PredicateStores)"}) {
    INFO(word);
    CHECK(all.find(word) != std::string::npos);
  }
}

TEST_CASE("generated MLIR has no undefined behaviour") {
  for (uint64_t seed : seeds(40)) {
    Random random(seed);
    Source source{"f.mlir", randomMlirFunction(random, "f"), &mlirFrontEnd};
    INFO(source.text);
    Trace trace = traceMlirComparison(source, source);
    const Function& function = *trace.steps.at(0).before();
    for (int64_t any : {-5, 0, 3, 8, 1000}) {
      Inputs inputs;
      for (const Parameter& parameter : function.parameters) {
        Argument& argument = inputs.arguments.emplace_back();
        for (const Parameter::Dimension& d : parameter.dimensions)
          argument.dimensions.push_back({0, *d.extent.asInt(), argument.elementCount()});
        for (int64_t i = argument.elementCount(); i > 0; --i)
          argument.elements.push_back(
              {parameter.symbol.type() == u64
                   ? uint64_t(any)
                   : random.pick<uint64_t>({0, 1, 0x80000000, 0xFFFFFFFF})});
      }
      Outcome outcome = interpret(function, inputs);
      INFO(outcome.message);
      CHECK(outcome.status == Outcome::Finished);
    }
  }
}
