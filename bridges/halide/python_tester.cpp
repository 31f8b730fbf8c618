#include "bridges/halide/python.h"

#include "bridges/halide/python_literals.h"

#include <llvm/ADT/STLExtras.h>

namespace plumb::internal::halide {
namespace {

constexpr const char* tester = R"(

def points(shape):
    for point in itertools.product(*(range(m, m + n) for m, n in reversed(shape))):
        yield list(reversed(point))


def buffer(element, shape, values=()):
    made = hl.Buffer(element, [n for _, n in shape])
    if shape:
        made.set_min([m for m, _ in shape])
    for point, value in zip(points(shape), values):
        made[point] = value
    return made


def test(inputs, outputs):
    """A shape has a minimum and an extent for each dimension. The first varies fastest."""
    for argument, value in zip(arguments, inputs):
        argument.set(value)
    results = [buffer(element, shape) for _, element, shape, _ in outputs]
    pipeline.realize(results if results[1:] else results[0], target)
    for result, (name, _, shape, values) in zip(results, outputs):
        for point, right in zip(points(shape), values):
            value = result[point]
            if right is not None and value != right and (value == value or right == right):
                print(f"wrong: {name}{point} is {value}, not {right}")
                sys.exit(1)

)";

} // namespace

std::string pythonThatTests(const Function& algorithm, std::span<const Sample> samples) {
  std::string text =
      concat("\nimport itertools\nimport sys\n", tester, "\npipeline.compile_jit(target)\nprint(\"",
             compiledMark, "\", flush=True)");
  for (const Sample& sample : samples) {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    for (auto [i, parameter] : llvm::enumerate(algorithm.parameters)) {
      const Argument& argument = sample.inputs.arguments[i];
      Type type = parameter.symbol.type();
      auto show = [&](Value value) {
        return value.flaw != flaw::none ? "None" : number(type, value.bits);
      };
      std::string layout =
          concat(typeName(type), ", [",
                 join(argument.dimensions, ", ",
                      [](const auto& d) { return concat('(', d.min, ", ", d.extent, ')'); }),
                 "], [");
      if (parameter.isWritten())
        outputs.push_back(concat("(\"", parameter.symbol.name(), "\", ", layout,
                                 join(sample.expected.buffers[i], ", ",
                                      [&](const Outcome::Written& w) { return show(w.value); }),
                                 "])"));
      else
        inputs.push_back(parameter.isBuffer()
                             ? concat("buffer(", layout, join(argument.elements, ", ", show), "])")
                             : show(argument.elements[0]));
    }
    text += concat("\ntest(\n    [", join(inputs, ", "), "],\n    [", join(outputs, ", "), "],\n)");
  }
  return text + "\nprint(\"every value is right\")\n";
}

} // namespace plumb::internal::halide
