#include "runtime/generated_calls.h"
#include "tests/support/catch.h"

#include <algorithm>
#include <array>
#include <random>
#include <set>

namespace {

bool isRefused(const PlumbBuffer& input, const PlumbBuffer& other, bool isWritten = true) {
  PlumbContext silent{};
  std::array<PlumbArgument, 2> arguments{{{&input, "in", 0}, {&other, "out", isWritten ? 1 : 0}}};
  return plumbCheckOverlap(&silent, arguments.data(), 2) != 0;
}

void addBytes(const PlumbBuffer& buffer, int rank, const char* start,
              std::set<const char*>& bytes) {
  if (rank == 0)
    for (int i = 0; i < buffer.elementBytes; ++i) bytes.insert(start + i);
  else
    for (int64_t i = 0; i < buffer.dimensions[rank - 1].extent; ++i)
      addBytes(buffer, rank - 1,
               start + i * buffer.dimensions[rank - 1].stride * buffer.elementBytes, bytes);
}

} // namespace

TEST_CASE("an output is refused just if it shares a byte with another argument") {
  std::mt19937 random(GENERATE(1, 2));
  auto between = [&](int least, int most) { return least + int(random() % (most - least + 1)); };
  std::array<char, 4096> memory{};
  std::array<int, 2> counts{};
  for (int round = 0; round < 2000; ++round) {
    std::array<PlumbBuffer, 2> buffers{};
    std::array<std::set<const char*>, 2> bytes;
    for (int side : {0, 1}) {
      char* host = &memory.at(2048 + between(-20, 20));
      PlumbBuffer& buffer = buffers.at(side) = {host, 1 << between(0, 2), between(0, 3)};
      for (int d = 0; d < buffer.rank; ++d)
        buffer.dimensions[d] = {between(-5, 5), between(0, 4), d == 0 ? 1 : between(-30, 30)};
      addBytes(buffer, buffer.rank, host, bytes.at(side));
    }
    bool shares =
        std::ranges::any_of(bytes[0], [&](const char* p) { return bytes[1].contains(p); });
    ++counts.at(shares ? 1 : 0);
    REQUIRE(isRefused(buffers[0], buffers[1]) == shares);
    REQUIRE(!isRefused(buffers[0], buffers[1], false));
  }
  CHECK(std::min(counts[0], counts[1]) > 200);
}

TEST_CASE("the halves of a large image do not overlap") {
  std::array<char, 4096> row{};
  auto half = [&](int x) {
    return PlumbBuffer{&row.at(x), 1, 3, {{0, 2048, 1}, {0, 1 << 20, 4096}, {0, 3, 4096L << 20}}};
  };
  CHECK(!isRefused(half(0), half(2048)));
  CHECK(isRefused(half(0), half(2047)));
}
