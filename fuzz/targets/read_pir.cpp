// A libFuzzer target: whatever the bytes, the `.pir` reader accepts them or says what is wrong.

#include "ir/error.h"
#include "ir/text/text.h"
#include "ir/well_formed.h"

#include <tuple>

using namespace plumb::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    Function function = parseFunction(std::string(data, data + size), "fuzzed.pir");
    if (findMalformation(function)) return 0;
    std::string printed = print(function);
    if (print(parseFunction(printed, "printed.pir")) != printed) std::abort();
  } catch (const UserError&) {
    return 0;
  }
  return 0;
}
