#include "runtime/generated_calls.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <atomic>
#include <vector>

namespace {

struct Trips {
  int64_t begin = 0;
  std::vector<std::atomic<int>> counts;
  int64_t failing = -1;
};

int count(const PlumbContext* /*context*/, int64_t trip, void* closure) {
  auto& trips = *static_cast<Trips*>(closure);
  ++trips.counts.at(trip - trips.begin);
  return trip - trips.begin == trips.failing ? 7 : 0;
}

} // namespace

TEST_CASE("a parallel loop runs each trip once") {
  PlumbContext context{};
  context.threads = GENERATE(1, 2, 5);
  int64_t size = GENERATE(0, 1, 2, 7, 1000);
  int64_t begin = GENERATE(values<int64_t>({INT64_MIN, -3, INT64_MAX - 1000}));
  Trips trips{begin, std::vector<std::atomic<int>>(size)};
  CHECK(plumbParallelFor(&context, count, begin, begin + size, &trips) == 0);
  CHECK(std::ranges::all_of(trips.counts, [](int runs) { return runs == 1; }));
}

TEST_CASE("a parallel loop gives the status of a trip that fails") {
  PlumbContext context{};
  context.threads = GENERATE(1, 3);
  Trips trips{0, std::vector<std::atomic<int>>(100), GENERATE(0, 41, 99)};
  CHECK(plumbParallelFor(&context, count, 0, 100, &trips) == 7);
}
