// A libFuzzer target: whatever the bytes, the `.npy` reader accepts them or says what is wrong.

#include "driver/arrays/array.h"
#include "ir/error.h"

#include <tuple>

using namespace plumb::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    std::ignore = decodeNpy(std::string(data, data + size), "fuzzed.npy");
  } catch (const UserError&) {
    return 0;
  }
  return 0;
}
