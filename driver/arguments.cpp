#include "driver/arguments.h"

#include "driver/files.h"
#include "ir/error.h"
#include "ir/limits.h"
#include "ir/semantics.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <algorithm>
#include <map>

namespace plumb::internal {
namespace {

using llvm::StringRef;
using Given = std::map<const Parameter*, std::string>;

template <class... Parts> [[noreturn]] void refuse(const Parts&... parts) {
  throw UserError({}, concat(parts...));
}

std::vector<const Parameter*> withRole(const Function& function,
                                       std::initializer_list<Parameter::Role> roles) {
  std::vector<const Parameter*> found;
  for (const Parameter& parameter : function.parameters)
    if (std::ranges::count(roles, parameter.role) > 0) found.push_back(&parameter);
  return found;
}

/// Shares out a flag's values among `takers`: `NAME=VALUE` by name, and the rest in order.
Given shareOut(const char* flag, const std::vector<std::string>& values,
               const std::vector<const Parameter*>& takers) {
  auto nameOf = [](const Parameter* p) { return p->symbol.name(); };
  std::string known = takers.empty() ? "none" : join(takers, ", ", nameOf);
  Given given;
  std::vector<std::string> unnamed;
  for (const std::string& value : values) {
    auto [name, rest] = StringRef(value).split('=');
    if (name == value || name.contains('/')) {
      unnamed.push_back(value);
      continue;
    }
    auto taker = std::ranges::find(takers, name.str(), nameOf);
    if (taker == takers.end())
      refuse(flag, " names '", name.str(), "', but the pipeline takes it for: ", known);
    if (!given.emplace(*taker, rest).second) refuse(flag, " is given twice for '", name.str(), "'");
  }
  for (const std::string& value : unnamed) {
    auto taker =
        std::ranges::find_if(takers, [&](const Parameter* p) { return !given.contains(p); });
    if (taker == takers.end())
      refuse(flag, ' ', value, " is one too many; the pipeline takes it for: ", known);
    given[*taker] = value;
  }
  return given;
}

/// A lone value with no name is for every output.
Given shareShapes(const char* flag, std::vector<std::string> values,
                  const std::vector<const Parameter*>& outputs) {
  if (values.size() == 1 && !StringRef(values[0]).contains('='))
    values.resize(std::max<size_t>(outputs.size(), 1), std::string(values[0]));
  return shareOut(flag, values, outputs);
}

std::vector<int64_t> parseNumbers(const char* flag, const std::string& text, char separator,
                                  int64_t least, const Parameter& parameter) {
  llvm::SmallVector<StringRef> parts;
  StringRef(text).split(parts, separator);
  std::vector<int64_t> numbers(parts.size());
  for (size_t d = 0; d < parts.size(); ++d)
    if (parts[d].trim().getAsInteger(10, numbers[d]) || numbers[d] < least ||
        numbers[d] > limits::coordinate)
      refuse(flag, ' ', text, ": expected whole numbers from ", least, " to ", limits::coordinate,
             ", joined by '", separator, "'");
  if (numbers.size() != parameter.dimensions.size())
    refuse(flag, ' ', text, " has ", numbers.size(), " dimensions, and '", parameter.symbol.name(),
           "' has ", parameter.dimensions.size());
  return numbers;
}

std::optional<uint64_t> parseScalar(Type type, StringRef text) {
  if (type.isFloat()) {
    llvm::APFloat value(type.bits == 32 ? llvm::APFloat::IEEEsingle()
                                        : llvm::APFloat::IEEEdouble());
    if (llvm::errorToBool(
            value.convertFromString(text, llvm::APFloat::rmNearestTiesToEven).takeError()))
      return std::nullopt;
    return fromRaw(type, value.bitcastToAPInt().getZExtValue());
  }
  if (type.isBool() && (text == "true" || text == "false")) return text == "true" ? 1 : 0;
  bool negative = text.consume_front("-");
  uint64_t magnitude = 0;
  if (text.getAsInteger(text.consume_front("0x") ? 16 : 10, magnitude)) return std::nullopt;
  Wide value = negative ? -Wide{magnitude} : Wide{magnitude};
  return type.holds(value) ? std::optional(fromInteger(type, value)) : std::nullopt;
}

const std::string& required(const Given& given, const Parameter& parameter, const char* flag,
                            const char* what) {
  auto found = given.find(&parameter);
  if (found == given.end())
    refuse("'", parameter.symbol.name(), "' needs ", flag, ' ', parameter.symbol.name(), '=', what);
  return found->second;
}

Array scalarFrom(const std::string& text, const Parameter& parameter) {
  Type type = parameter.symbol.type();
  std::optional<uint64_t> bits = parseScalar(type, text);
  if (!bits)
    refuse("--param ", parameter.symbol.name(), '=', text, ": that is not a value of type ",
           type.str());
  Array array{type, {}, std::string(type.bytes(), '\0')};
  array.set(0, *bits);
  return array;
}

void checkShape(const Array& array, const Parameter& parameter, const Location& where) {
  bool fits =
      array.type == parameter.symbol.type() && array.extents.size() == parameter.dimensions.size();
  for (size_t d = 0; fits && d < array.extents.size(); ++d)
    fits = parameter.dimensions[d].extent.asInt().value_or(array.extents[d]) == array.extents[d];
  if (fits) return;
  std::string extents = join(parameter.dimensions, "x", [](const Parameter::Dimension& d) {
    return d.extent.is(Op::Const) ? concat(d.extent.bits()) : "?";
  });
  throw UserError(where, concat("'", parameter.symbol.name(), "' is declared as ",
                                parameter.symbol.type().str(), '[', extents, "], but this is ",
                                array.describe()));
}

Array blankOutput(const Parameter& parameter, const Given& sizes, const Array* firstInput,
                  const std::string& file) {
  Array array{parameter.symbol.type(), {}, {}};
  size_t rank = parameter.dimensions.size();
  if (sizes.contains(&parameter))
    array.extents = parseNumbers("--size", sizes.at(&parameter), 'x', 1, parameter);
  else if (firstInput != nullptr && firstInput->extents.size() >= rank)
    array.extents.assign(firstInput->extents.begin(), firstInput->extents.begin() + long(rank));
  else if (rank > 0)
    refuse("'", parameter.symbol.name(), "' needs --size, since no first input has its ", rank,
           " dimensions");
  checkShape(array, parameter, {});
  checkEncodable(array.type, array.extents, file);
  array.bytes.resize(Array::byteCount(array.type, array.extents, file));
  return array;
}

} // namespace

std::vector<RunArgument> bindArguments(const Function& function, const RunFlags& flags) {
  std::vector<const Parameter*> fresh = withRole(function, {Parameter::Output});
  Given inputs =
      shareOut("--input", flags.inputs, withRole(function, {Parameter::Input, Parameter::InOut}));
  Given params = shareOut("--param", flags.params, withRole(function, {Parameter::Scalar}));
  Given outputs = shareOut("--output", flags.outputs,
                           withRole(function, {Parameter::Output, Parameter::InOut}));
  Given sizes = shareShapes("--size", flags.sizes, fresh);
  Given origins = shareShapes("--origin", flags.origins, fresh);

  std::vector<RunArgument> arguments(function.parameters.size());
  const Array* firstInput = nullptr;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    arguments[i].origin.resize(parameter.dimensions.size());
    if (parameter.isWritten()) {
      const std::string& file = required(outputs, parameter, "--output", "FILE");
      if (std::ranges::count(arguments, file, &RunArgument::file) > 0 && !file.empty())
        refuse("two outputs go to ", file);
      arguments[i].file = file;
    }
    if (parameter.role == Parameter::Scalar) {
      arguments[i].array = scalarFrom(required(params, parameter, "--param", "VALUE"), parameter);
    } else if (parameter.role != Parameter::Output) {
      const std::string& file = required(inputs, parameter, "--input", "FILE");
      arguments[i].array = readArray(file);
      checkShape(arguments[i].array, parameter, {displayName(file)});
      if (firstInput == nullptr) firstInput = &arguments[i].array;
    }
  }
  for (const Parameter* parameter : fresh) {
    RunArgument& argument = arguments[parameter - function.parameters.data()];
    argument.array = blankOutput(*parameter, sizes, firstInput, argument.file);
    if (!origins.contains(parameter)) continue;
    if (parameter->isDense())
      refuse("'", parameter->symbol.name(), "' is dense, so its origin is 0");
    argument.origin =
        parseNumbers("--origin", origins.at(parameter), ',', -limits::coordinate, *parameter);
  }
  return arguments;
}

} // namespace plumb::internal
