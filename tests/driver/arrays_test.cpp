#include "driver/arrays/array.h"
#include "tests/support/catch.h"
#include "tests/support/programs.h"

using namespace plumb::test;
using namespace std::string_literals;

namespace {

std::string npy(const std::string& header, const std::string& data) {
  return "\x93NUMPY\x01\x00"s + char(header.size() + 1) + '\0' + header + '\n' + data;
}

Array counting(Type type, const std::vector<int64_t>& extents) {
  Array array{type, extents, std::string(Array::byteCount(type, extents, ""), '\0')};
  for (int64_t i = 0; i < array.size(); ++i) array.set(i, uint64_t(i + 1));
  return array;
}

} // namespace

TEST_CASE("an .npy file reads the same in either order of axes or of bytes") {
  Array expected = counting(u16, {3, 2});
  CHECK(decodeNpy(npy("{'descr': '<u2', 'fortran_order': False, 'shape': (2, 3), }",
                      "\1\0\2\0\3\0\4\0\5\0\6\0"s),
                  "a") == expected);
  CHECK(decodeNpy(npy("{'descr': '>u2', 'fortran_order': False, 'shape': (2, 3), }",
                      "\0\1\0\2\0\3\0\4\0\5\0\6"s),
                  "a") == expected);
  CHECK(decodeNpy(npy("{'descr': '<u2', 'fortran_order': True, 'shape': (2, 3), }",
                      "\1\0\4\0\2\0\5\0\3\0\6\0"s),
                  "a") == expected);
}

TEST_CASE("arrays come back from their files, and no truncated file is taken") {
  Array array = GENERATE(counting(u8, {5, 4}), counting(u8, {5, 4, 3}), counting(u16, {2, 3, 4}));
  for (const auto& [content, decode] :
       {std::pair(encodeNpy(array), &decodeNpy), std::pair(encodePng(array, "a"), &decodePng)}) {
    CHECK(decode(content, "a") == array);
    for (size_t size = 0; size < content.size(); ++size)
      CHECK_THROWS_AS(decode(content.substr(0, size), "a"), UserError);
  }
}

TEST_CASE("an .npy header that cannot be right is refused") {
  std::string header =
      GENERATE("{'descr': '<c8', 'fortran_order': False, 'shape': (1,), }",
               "{'descr': '|u1', 'fortran_order': False, 'shape': (4000000000, 4000000000), }",
               "{'descr': '|u1', 'fortran_order': False, 'shape': (-1,), }", "{}");
  CHECK_THROWS_AS(decodeNpy(npy(header, "12345678"), "a"), UserError);
}
