#include "verifier/bounded/samples.h"

#include "ir/semantics.h"

#include <cmath>

namespace plumb::internal {
namespace {

uint64_t mixed(uint64_t state, uint64_t more) {
  state = (state + more + 1) * 0x9E3779B97F4A7C15ULL;
  state = (state ^ (state >> 32U)) * 0xD6E8FEB86659FD93ULL;
  return state ^ (state >> 32U);
}

uint64_t sample(Type type, Samples samples, uint64_t random) {
  if (type.isBool()) return random & 1U;
  uint64_t choice = random >> 56U;
  if (type.isFloat()) {
    std::array<double, 5> special{0.0, -0.0, INFINITY, -INFINITY, NAN};
    if (samples == Samples::Whole) return fromFloat(type, double(random % 9) - 4);
    if (samples == Samples::MinusZero) return fromFloat(type, -0.0);
    if (samples == Samples::Tiny) return fromFloat(type, double(random % 2001) / 8000 - 0.125);
    if (samples != Samples::Wild) return fromFloat(type, double(random % 2001) / 100 - 8);
    return choice < 4 * special.size()
               ? fromFloat(type, special.at(choice / 4))
               : fromFloat(type, std::ldexp(double(int32_t(random)), int(choice % 32) - 40));
  }
  Type signedType = type.withKind(Type::Int);
  if (samples >= Samples::Greatest)
    return fromInteger(type, samples == Samples::Greatest ? signedType.max()
                             : samples == Samples::Least  ? signedType.min()
                                                          : -1);
  if (samples == Samples::Sparse && choice >= 4) return 0;
  if (samples != Samples::Wild)
    return fromInteger(type, Wide(random % 251) - (type.isSigned() ? 100 : 0));
  std::array<Wide, 5> special{0, 1, -1, type.min(), type.max()};
  return fromInteger(type, choice < 64 ? special.at(choice % special.size()) : Wide(random));
}

} // namespace

void fillWithSamples(Inputs& inputs, const std::vector<Parameter>& parameters, const Shapes& shapes,
                     Samples samples, uint64_t seed) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    Argument& argument = inputs.arguments[i];
    for (size_t k = 0; !shapes.isSizeParameter(i) && k < argument.elements.size(); ++k) {
      uint64_t random = mixed(i + (seed << 32U), uint64_t(samples));
      uint64_t rest = k;
      for (const Argument::Dimension& d : argument.dimensions) {
        random = mixed(random, rest % d.extent);
        rest /= d.extent;
      }
      argument.elements[k] = {sample(parameters[i].symbol.type(), samples, random)};
    }
  }
}

} // namespace plumb::internal
