#include "fuzz/soundness/host_functions.h"

#include "ir/error.h"

#include <bit>
#include <cstring>
#include <utility>

namespace plumb::internal {
namespace {

std::string hostLog;

struct UnrankedMemRef {
  size_t rank;
  const uint64_t* descriptor;
};

void copyMemRef(int64_t bytes, const UnrankedMemRef* from, const UnrankedMemRef* to) {
  std::vector<char*> sources = Descriptor(from->descriptor, from->rank, bytes).elements();
  std::vector<char*> targets = Descriptor(to->descriptor, to->rank, bytes).elements();
  for (size_t i = 0; i < sources.size(); ++i) std::memmove(targets.at(i), sources[i], bytes);
}

template <class Printed> void print(Printed value) { hostLog += concat(value); }
template <char Mark> void printMark() { hostLog += Mark; }
void note(int64_t value) { hostLog += concat("note(", value, ')'); }
void peek(const uint8_t* address) { hostLog += concat("peek(", int{*address}, ')'); }

template <class Function> void* untyped(Function* function) {
  return reinterpret_cast<void*>(function);
}

} // namespace

std::map<std::string, void*> hostFunctions() {
  return {{"memrefCopy", untyped(copyMemRef)},
          {"printI64", untyped(print<int64_t>)},
          {"printU64", untyped(print<uint64_t>)},
          {"printString", untyped(print<const char*>)},
          {"printOpen", untyped(printMark<'('>)},
          {"printClose", untyped(printMark<')'>)},
          {"printComma", untyped(printMark<','>)},
          {"printNewline", untyped(printMark<'\n'>)},
          {"note", untyped(note)},
          {"peek", untyped(peek)}};
}

std::string takeHostLog() { return std::exchange(hostLog, ""); }

Descriptor::Descriptor(const uint64_t* words, size_t rank, int64_t elementBytes)
    : first(std::bit_cast<char*>(words[1] + words[2] * elementBytes)),
      sizes(reinterpret_cast<const int64_t*>(words + 3), rank), strides(sizes.data() + rank, rank),
      elementBytes(elementBytes) {}

std::vector<char*> Descriptor::elements() const {
  std::vector<char*> places{first};
  for (size_t d = 0; d < sizes.size(); ++d)
    for (char* start : std::exchange(places, {}))
      for (int64_t i = 0; i < sizes[d]; ++i)
        places.push_back(start + i * strides[d] * elementBytes);
  return places;
}

} // namespace plumb::internal
