// A libFuzzer target: whatever the bytes, the `.plumb` reader accepts them or says what is wrong.

#include "ir/lang/pipeline.h"

#include <tuple>

using namespace plumb::internal;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    Pipeline pipeline = parsePipeline(std::string(data, data + size), "fuzzed.plumb");
    for (const Pipeline::NamedSchedule& schedule : pipeline.schedules)
      std::ignore = pipeline.scheduled(schedule.name, Device::OpenCl);
  } catch (const UserError&) {
    return 0;
  }
  return 0;
}
