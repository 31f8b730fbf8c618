// An observation is a line of fields with tabs between. A field is a label, `=`, and its words.

#include "fuzz/soundness/native_runs.h"

#include "driver/processes.h"
#include "fuzz/soundness/edge_values.h"
#include "fuzz/soundness/host_functions.h"
#include "ir/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>
#include <cstring>
#include <set>

#include <sys/time.h>
#include <unistd.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

constexpr unsigned secondsInAll = 20;
/// Of the processor's time, so that a busy machine makes no run look endless.
constexpr time_t secondsPerRun = 2, secondsToCompile = 4;
/// Around each buffer, so that a stray store shows.
constexpr int64_t marginBytes = 256;
constexpr char marginByte = 0x5A;

void limitProcessorTime(time_t seconds) {
  itimerval limit{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}

int64_t bytesOf(const PassedType& type) { return int64_t(llvm::PowerOf2Ceil((type.bits + 7) / 8)); }

void store(char* start, const PassedType& type, const std::vector<uint64_t>& elements) {
  for (auto [i, element] : llvm::enumerate(elements)) {
    uint64_t bits = element & llvm::maskTrailingOnes<uint64_t>(type.bits);
    std::memcpy(start + i * bytesOf(type), &bits, bytesOf(type));
  }
}

class Run {
public:
  Run(const CompiledModule& code, const ModuleInterface& module, const NativeInputs& inputs,
      bool seesEveryBit)
      : code(code), module(module), inputs(inputs), seesEveryBit(seesEveryBit),
        memory(inputs.arguments.size()), starts(inputs.arguments.size()) {}

  std::string observe() && {
    showGlobals(" at first");
    for (const auto& [name, elements] : inputs.globals)
      store(addressOf(name), module.publicGlobals.at(name).type, elements);
    layOutBuffers();
    size_t resultWords = 0;
    for (const PassedType& type : module.results) resultWords += wordsFor(type);
    std::vector<uint64_t> results(resultWords);
    code.call(argumentWords().data(), results.data());

    const uint64_t* words = results.data();
    for (auto [i, type] : llvm::enumerate(module.results))
      showResult(concat("result ", i), type, std::exchange(words, words + wordsFor(type)));
    for (auto [i, type] : llvm::enumerate(module.arguments))
      if (type.kind == PassedType::MemRef) showArgument(i);
    showGlobals("");
    show("what is printed", llvm::join(llvm::split(takeHostLog(), '\n'), " "));
    return std::move(line);
  }

private:
  static size_t wordsFor(const PassedType& type) {
    return type.isBuffer() ? 3 + 2 * type.shape.size() : elementCount(type.shape);
  }

  [[nodiscard]] char* addressOf(const std::string& global) const {
    return static_cast<char*>(code.addressOf(global));
  }

  [[nodiscard]] Argument::Overlap placeOf(size_t argument) const {
    return inputs.arguments[argument].overlap.value_or(Argument::Overlap{argument, 0});
  }

  void layOutBuffers() {
    for (auto [i, type] : llvm::enumerate(module.arguments)) {
      auto [host, offset] = placeOf(i);
      if (offset < 0) throw Unsupported("an argument starts before the one that it overlaps");
      size_t end = (offset + inputs.arguments[i].elements.size()) * bytesOf(type) + 2 * marginBytes;
      if (type.isBuffer() && memory[host].size() < end) memory[host].resize(end, marginByte);
    }
    for (bool overlaps : {true, false})
      for (auto [i, type] : llvm::enumerate(module.arguments)) {
        if (!type.isBuffer() || inputs.arguments[i].overlap.has_value() != overlaps) continue;
        auto [host, offset] = placeOf(i);
        starts[i] = memory[host].data() + marginBytes + offset * bytesOf(type);
        store(starts[i], type, inputs.arguments[i].elements);
      }
  }

  [[nodiscard]] std::vector<uint64_t> argumentWords() const {
    std::vector<uint64_t> words;
    for (auto [type, argument, start] : llvm::zip(module.arguments, inputs.arguments, starts)) {
      if (!type.isBuffer()) {
        for (uint64_t bits : argument.elements)
          words.push_back(bits & llvm::maskTrailingOnes<uint64_t>(type.bits));
        continue;
      }
      auto address = reinterpret_cast<uintptr_t>(start);
      words.insert(words.end(), {address, address, uint64_t(argument.offset)});
      llvm::append_range(words, argument.sizes);
      llvm::append_range(words, argument.strides);
    }
    return words;
  }

  void show(const std::string& label, const std::string& words) {
    line += label + '=' + words + '\t';
  }

  void showElements(const std::string& label, const PassedType& type,
                    const std::vector<char*>& places) {
    std::string words;
    for (const char* place : places) {
      uint64_t bits = 0;
      std::memcpy(&bits, place, bytesOf(type));
      words += words.empty() ? "" : " ";
      if (isNan(type, bits)) words += seesEveryBit ? "NaN:" : "NaN";
      if (!isNan(type, bits) || seesEveryBit) words += literalOf(type, bits);
    }
    show(label, words);
  }

  void showRow(const std::string& label, const PassedType& type, const void* start, int64_t count,
               int64_t stride = 1) {
    std::array<uint64_t, 5> row{0, reinterpret_cast<uintptr_t>(start), 0, uint64_t(count),
                                uint64_t(stride)};
    showElements(label, type, Descriptor(row.data(), 1, bytesOf(type)).elements());
  }

  void showGlobals(const char* when) {
    for (const auto& [name, global] : module.publicGlobals)
      showRow(concat('@', name, when), global.type, addressOf(name),
              elementCount(global.type.shape));
  }

  void showArgument(size_t i) {
    showRow(concat("argument ", i), module.arguments[i], starts[i],
            std::ssize(inputs.arguments[i].elements));
    StringRef all(memory[i].data(), memory[i].size());
    if (!all.empty())
      show(concat("the count of bytes written around argument ", i),
           concat(2 * marginBytes - all.take_front(marginBytes).count(marginByte) -
                  all.take_back(marginBytes).count(marginByte)));
  }

  void showResult(const std::string& label, const PassedType& type, const uint64_t* words) {
    if (!type.isBuffer())
      return showRow(label, type, words, elementCount(type.shape),
                     int64_t{sizeof *words} / bytesOf(type));
    Descriptor result(words, type.shape.size(), bytesOf(type));
    std::vector<char*> places = result.elements();
    show("the shape of " + label, join(result.sizes, "x"));
    showElements(label, type, places);
    if (type.kind == PassedType::Tensor) return;
    show("the count of cells in " + label, concat(std::set(places.begin(), places.end()).size()));
    if (seesEveryBit) {
      show("the strides of " + label, join(result.strides, " "));
      places.push_back(result.first);
    }
    show("the place of " + label, join(places, " ", [&](const char* place) {
           for (auto [i, bytes] : llvm::enumerate(memory))
             if (!std::less()(place, bytes.data()) &&
                 std::less()(place, bytes.data() + bytes.size()))
               return concat("argument", i, '+', place - bytes.data() - marginBytes);
           return std::string("new");
         }));
  }

  const CompiledModule& code;
  const ModuleInterface& module;
  const NativeInputs& inputs;
  bool seesEveryBit;
  /// By argument. One that starts inside another has no memory of its own.
  std::vector<std::vector<char>> memory;
  std::vector<char*> starts;
  std::string line;
};

} // namespace

NativeRuns runNatively(const MlirToolchain& toolchain, const std::string& text,
                       const ModuleInterface& module, std::span<const NativeInputs> inputs,
                       NativeOptions options) {
  constexpr llvm::StringLiteral compiled = "compiled\n", refused = "refused: ";
  ProcessResult process = runForked(
      [&]() -> std::string {
        // Unbuffered, so that a crash loses no earlier run.
        llvm::raw_fd_ostream out(STDOUT_FILENO, false, true);
        try {
          limitProcessorTime(secondsToCompile);
          CompiledModule code = toolchain.compile(text, options.isTuned, hostFunctions());
          out << compiled;
          for (const NativeInputs& each : inputs) {
            limitProcessorTime(secondsPerRun);
            out << Run(code, module, each, options.seesEveryBit).observe() + '\n';
          }
          return "";
        } catch (const Unsupported& error) {
          return refused.str() + error.what();
        }
      },
      secondsInAll);
  StringRef output = process.output;
  if (output.contains(refused))
    throw Unsupported("MLIR cannot compile it: " + output.split(refused).second.str());
  if (process.failure.starts_with("hung")) throw Unsupported("its runs took too long in all");
  if (!output.consume_front(compiled))
    throw Unsupported("MLIR cannot compile it: it crashes or hangs");
  NativeRuns runs;
  for (StringRef line : llvm::split(output, '\n'))
    if (line.ends_with("\t")) runs.observations.push_back(line.str());
  if (runs.observations.size() < inputs.size())
    runs.failure =
        process.failure.ends_with(concat("signal ", SIGVTALRM)) ? "does not end" : "crashes";
  return runs;
}

std::string firstDifference(const std::string& before, const std::string& after) {
  auto fields = [](StringRef line) {
    return llvm::to_vector_of<StringRef>(llvm::split(line, '\t'));
  };
  for (auto [was, is] : llvm::zip(fields(before), fields(after))) {
    if (was == is) continue;
    auto [label, oldWords] = was.split('=');
    StringRef newWords = is.split('=').second;
    std::string where = oldWords.contains(' ') ? "[0]" : "";
    for (int i = 1; oldWords.split(' ').first == newWords.split(' ').first && oldWords != newWords;
         ++i) {
      oldWords = oldWords.split(' ').second;
      newWords = newWords.split(' ').second;
      where = concat('[', i, ']');
    }
    auto shown = [](StringRef words) {
      return words.empty() ? "nothing" : words.split(' ').first.str();
    };
    return concat(label.str(), where, " is ", shown(oldWords), " before, and ", shown(newWords),
                  " after");
  }
  return "";
}

} // namespace plumb::internal
