#include "driver/run.h"

#include "ir/interp/interpreter.h"
#include "ir/limits.h"
#include "passes/codegen/jit.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <mutex>

namespace plumb::internal {
namespace {

std::vector<Argument::Dimension> dimensionsOf(const RunArgument& argument) {
  std::vector<Argument::Dimension> dimensions;
  int64_t stride = 1;
  for (size_t d = 0; d < argument.origin.size(); ++d) {
    dimensions.push_back({argument.origin[d], argument.array.extents[d], stride});
    stride *= argument.array.extents[d];
  }
  return dimensions;
}

double secondsFor(const std::function<void()>& action) {
  auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<uint64_t> pack(const Function& function, std::vector<RunArgument>& arguments) {
  std::vector<uint64_t> words;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    Array& array = arguments[i].array;
    words.push_back(parameter.isBuffer() ? reinterpret_cast<uintptr_t>(array.bytes.data())
                                         : array.get(0));
    std::vector<Argument::Dimension> given = dimensionsOf(arguments[i]);
    for (size_t d = 0; d < given.size(); ++d) {
      if (parameter.dimensions[d].min.is(Op::Var)) words.push_back(given[d].min);
      if (parameter.dimensions[d].extent.is(Op::Var)) words.push_back(given[d].extent);
      if (parameter.dimensions[d].stride.is(Op::Var)) words.push_back(given[d].stride);
    }
  }
  return words;
}

struct Complaint {
  std::once_flag first;
  std::string message;
};

} // namespace

double runNative(const Function& function, std::vector<RunArgument>& arguments, int repeat,
                 const Bugs& bugs) {
  NativeCode code(generateCode(function, bugs));
  Complaint complaint;
  PlumbContext context{};
  context.user = &complaint;
  context.report = [](void* user, const char* message) {
    auto* kept = static_cast<Complaint*>(user);
    std::call_once(kept->first, [&] { kept->message = message; });
  };
  std::vector<std::string> initial(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i)
    if (function.parameters[i].role == Parameter::InOut) initial[i] = arguments[i].array.bytes;

  std::vector<uint64_t> words = pack(function, arguments);
  double best = HUGE_VAL;
  for (int run = 0; run < repeat; ++run) {
    for (size_t i = 0; i < arguments.size(); ++i)
      std::ranges::copy(initial[i], arguments[i].array.bytes.begin());
    best = std::min(best, secondsFor([&] {
                      if (code(context, words) != 0) throw RunFailure(complaint.message);
                    }));
  }
  // All NaNs are one value, so the file does not depend on which the hardware made.
  for (RunArgument& argument : arguments)
    for (int64_t element = 0;
         argument.array.type.isFloat() && !argument.file.empty() && element < argument.array.size();
         ++element)
      argument.array.set(element, argument.array.get(element));
  return best;
}

double runInterpreted(const Function& function, std::vector<RunArgument>& arguments, int repeat) {
  Inputs inputs;
  for (size_t i = 0; i < arguments.size(); ++i) {
    Argument& argument = inputs.arguments.emplace_back(Argument{dimensionsOf(arguments[i]), {}});
    if (argument.elementCount() > limits::interpreterCells)
      throw RunFailure(
          concat("the interpreter holds at most ", limits::interpreterCells, " elements"));
    for (int64_t element = 0;
         function.parameters[i].role != Parameter::Output && element < arguments[i].array.size();
         ++element)
      argument.elements.push_back({arguments[i].array.get(element)});
  }
  Outcome outcome;
  double best = HUGE_VAL;
  try {
    for (int run = 0; run < repeat; ++run)
      best = std::min(best, secondsFor([&] { outcome = interpret(function, inputs); }));
  } catch (const Unsupported& error) {
    throw RunFailure(error.what());
  }
  if (outcome.status == Outcome::Refused) throw RunFailure(outcome.message);
  if (outcome.status == Outcome::Faulted)
    throw RunFailure(concat(nameOf(outcome.kind), " fault: ", outcome.message));
  for (size_t i = 0; i < arguments.size(); ++i)
    for (int64_t element = 0; element < std::ssize(outcome.buffers[i]); ++element) {
      Value value = outcome.buffers[i][element].value;
      if (value.flaw != flaw::none)
        throw RunFailure(concat(nameOf(flaw::kindOf(value.flaw)),
                                " fault: ", function.parameters[i].symbol.name(), '(',
                                join(inputs.arguments[i].coordinatesOf(element), ", "), ") is ",
                                flaw::describe(value.flaw)));
      arguments[i].array.set(element, value.bits);
    }
  return best;
}

} // namespace plumb::internal
