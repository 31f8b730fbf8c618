#include "fuzz/soundness/native_inputs.h"

#include "fuzz/soundness/edge_values.h"
#include "ir/error.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace plumb::internal {
namespace {

constexpr int64_t dynamic = PassedType::dynamic;

class InputMaker {
public:
  explicit InputMaker(Random& random)
      : random(random), isPlain(random.oneIn(4)), isLong(random.oneIn(8)) {}

  std::vector<uint64_t> elements(const PassedType& type, int64_t count) {
    std::vector<uint64_t> made(count);
    bool areAlike = random.oneIn(8);
    for (uint64_t& bits : made)
      bits = areAlike && &bits != made.data() ? made[0]
             : isPlain                        ? smallValue(type, random)
                                              : edgeValue(type, random);
    return made;
  }

  NativeArgument argument(const PassedType& type) {
    NativeArgument made;
    for (int64_t size : type.shape)
      made.sizes.push_back(size != dynamic         ? size
                           : !isLong               ? random.between(0, 9)
                           : type.shape.size() > 1 ? random.pick({3, 17, 35})
                                                   : random.pick({33, 70, 300, 1100}));
    made.strides = denseStrides(made.sizes);
    int64_t span = elementCount(made.sizes);
    if (!type.strides.empty()) {
      // Each dynamic stride steps over all that the inner dimensions reach.
      span = 1;
      for (size_t d = type.shape.size(); d-- > 0;) {
        made.strides[d] =
            type.strides[d] != dynamic ? type.strides[d] : span + random.between(0, 2);
        span += std::max<int64_t>(made.sizes[d] - 1, 0) * made.strides[d];
      }
      made.offset = type.offset != dynamic ? type.offset : random.between(0, 3);
    }
    made.elements = elements(type, made.offset + span);
    return made;
  }

private:
  Random& random;
  bool isPlain, isLong;
};

std::vector<uint64_t> bitsIn(const Argument& argument) {
  if (std::ssize(argument.elements) != argument.elementCount())
    throw Unsupported("the counterexample does not list every element");
  std::vector<uint64_t> bits;
  for (Value value : argument.elements) bits.push_back(value.bits);
  return bits;
}

} // namespace

int64_t elementCount(const std::vector<int64_t>& sizes) {
  return std::reduce(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
}

std::vector<int64_t> denseStrides(const std::vector<int64_t>& sizes) {
  std::vector<int64_t> strides(sizes.size());
  std::exclusive_scan(sizes.rbegin(), sizes.rend(), strides.rbegin(), int64_t{1},
                      std::multiplies());
  return strides;
}

std::string NativeInputs::describe(const ModuleInterface& module) const {
  auto list = [](const PassedType& type, const std::vector<uint64_t>& elements) {
    return join(elements, ", ", [&](uint64_t bits) { return literalOf(type, bits); });
  };
  std::string text;
  for (auto [i, argument] : llvm::enumerate(arguments)) {
    text += concat("argument ", i);
    if (module.arguments[i].isBuffer())
      text += concat(" (sizes [", join(argument.sizes, ", "), "], strides [",
                     join(argument.strides, ", "), "], offset ", argument.offset, ')');
    if (argument.overlap)
      text += concat(", ", argument.overlap->offset, " elements into argument ",
                     argument.overlap->with);
    text += concat(": ", list(module.arguments[i], argument.elements), '\n');
  }
  for (const auto& [name, elements] : globals)
    text += concat('@', name, ": ", list(module.publicGlobals.at(name).type, elements), '\n');
  return text;
}

NativeInputs randomInputs(const ModuleInterface& module, bool mayOverlap, Random& random) {
  InputMaker maker(random);
  NativeInputs inputs;
  for (auto [i, type] : llvm::enumerate(module.arguments)) {
    NativeArgument made = maker.argument(type);
    for (auto [k, other] : llvm::enumerate(inputs.arguments)) {
      const PassedType& otherType = module.arguments[k];
      if (!type.isBuffer() && type == otherType && random.oneIn(8)) made.elements = other.elements;
      if (mayOverlap && type.kind == PassedType::MemRef && otherType.kind == type.kind &&
          otherType.bits == type.bits && otherType.floats == type.floats && !other.overlap &&
          random.oneIn(3))
        made.overlap = {k, random.pick({0, 0, 1, 2, 5})};
    }
    inputs.arguments.push_back(std::move(made));
  }
  for (const auto& [name, global] : module.publicGlobals)
    if (!global.isConstant)
      inputs.globals[name] = maker.elements(global.type, elementCount(global.type.shape));
  return inputs;
}

NativeInputs inputsOf(const Counterexample& example, const ModuleInterface& module) {
  if (!example.replayed) throw Unsupported("the fault was found without running");
  const std::vector<Argument>& given = example.inputs.arguments;
  size_t next = 0;
  auto scalar = [&] { return given.at(next++).elements.at(0).bits; };
  auto part = [&](int64_t known) { return known == dynamic ? int64_t(scalar()) : known; };
  NativeInputs inputs;
  std::map<size_t, size_t> argumentOf;
  for (const PassedType& type : module.arguments) {
    argumentOf[next] = inputs.arguments.size();
    NativeArgument& made = inputs.arguments.emplace_back();
    if (!type.isBuffer()) {
      std::generate_n(std::back_inserter(made.elements), elementCount(type.shape), scalar);
      continue;
    }
    const Argument& buffer = given.at(next++);
    made = {.elements = bitsIn(buffer), .overlap = buffer.overlap};
    if (type.strides.empty()) {
      for (const Argument::Dimension& d : llvm::reverse(buffer.dimensions))
        made.sizes.push_back(d.extent);
      made.strides = denseStrides(made.sizes);
      continue;
    }
    made.offset = part(type.offset);
    for (auto [size, stride] : llvm::zip(type.shape, type.strides)) {
      made.sizes.push_back(part(size));
      made.strides.push_back(part(stride));
    }
  }
  for (NativeArgument& made : inputs.arguments) {
    if (!made.overlap) continue;
    if (!argumentOf.contains(made.overlap->with)) throw Unsupported("an argument is a global");
    made.overlap->with = argumentOf[made.overlap->with];
  }
  // No caller can reach a private global, so the counterexample must show on what that holds.
  for (; next < given.size(); ++next) {
    if (given[next].overlap) throw Unsupported("an argument is a global");
    std::string name = example.parameters.at(next).symbol.name().substr(1);
    if (auto global = module.publicGlobals.find(name);
        global != module.publicGlobals.end() && !global->second.isConstant)
      inputs.globals[name] = bitsIn(given[next]);
  }
  return inputs;
}

} // namespace plumb::internal
