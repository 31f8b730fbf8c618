#include "verifier/report.h"

#include "ir/error.h"
#include "ir/semantics.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace plumb::internal {
namespace {

namespace json = llvm::json;

json::Value scalar(Spelling spelling, Type type, uint64_t bits) {
  type = shownType(spelling, type);
  bits = fromRaw(type, bits);
  if (type.isBool()) return bits != 0;
  if (type.isInteger()) return type.isSigned() ? json::Value(int64_t(bits)) : json::Value(bits);
  double value = toFloat(type, bits);
  return std::isfinite(value) ? json::Value(value) : json::Value(showScalar(type, bits));
}

void writeList(json::OStream& out, const char* key, const std::vector<std::string>& items) {
  out.attributeArray(key, [&] {
    for (const std::string& item : items) out.value(jsonText(item));
  });
}

void writeSeconds(json::OStream& out, double seconds) {
  out.attributeBegin("seconds");
  out.rawValue([&](llvm::raw_ostream& raw) { raw << llvm::format("%.4f", seconds); });
  out.attributeEnd();
}

void write(json::OStream& out, const Counterexample& example) {
  out.attribute("kind", nameOf(example.kind));
  out.attribute("message", jsonText(example.message));
  out.attributeObject("inputs", [&] {
    for (const auto& [name, type, bits] : example.scalars())
      out.attribute(name, scalar(example.spelling, type, bits));
  });
  for (const Argument& argument : example.inputs.arguments)
    if (argument.residence != Residence{}) {
      out.attribute("residence", argument.residence.describe());
      break;
    }
  json::Array overlaps;
  for (size_t i = 0; i < example.parameters.size(); ++i)
    if (const auto& overlap = example.inputs.arguments[i].overlap)
      overlaps.push_back(
          json::Object{{"buffer", example.parameters[i].symbol.name()},
                       {"starts_in", example.parameters[overlap->with].symbol.name()},
                       {"offset", overlap->offset}});
  if (!overlaps.empty()) out.attribute("overlaps", std::move(overlaps));
  out.attribute("replayed", example.replayed);
  out.attribute("expected", jsonText(example.expected));
  out.attribute("actual", jsonText(example.actual));
  for (auto [key, excerpt] :
       {std::pair("before", &example.before), std::pair("after", &example.after)})
    if (excerpt->line != 0)
      out.attribute(key, json::Object{{"line", excerpt->line}, {"text", jsonText(excerpt->text)}});
  out.attributeObject("data", [&] {
    for (size_t i = 0; i < example.parameters.size(); ++i) {
      const Parameter& parameter = example.parameters[i];
      if (!parameter.isBuffer() || parameter.role == Parameter::Output) continue;
      out.attributeBegin(parameter.symbol.name());
      out.rawValue([&](llvm::raw_ostream& raw) {
        json::OStream oneLine(raw);
        oneLine.array([&] {
          for (Value element : example.inputs.arguments[i].elements)
            oneLine.value(scalar(example.spelling, parameter.symbol.type(), element.bits));
        });
      });
      out.attributeEnd();
    }
  });
}

void write(json::OStream& out, const StepReport& step) {
  out.attribute("pass", jsonText(step.pass));
  out.attribute("function", jsonText(step.function));
  out.attribute("changed", step.changed);
  out.attribute("verdict", nameOf(step.verdict));
  out.attribute("method", step.method);
  writeSeconds(out, step.seconds);
  out.attribute("queries", step.queries);
  if (!step.reason.empty()) out.attribute("reason", jsonText(step.reason));
  if (!step.advice.empty()) out.attribute("advice", jsonText(step.advice));
  if (!step.sizes.empty()) writeList(out, "sizes", step.sizes);
  if (!step.warnings.empty()) writeList(out, "warnings", step.warnings);
  if (const auto& example = step.counterexample)
    out.attributeObject("counterexample", [&] { write(out, *example); });
}

} // namespace

std::string jsonText(const std::string& text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

const char* nameOf(Verdict verdict) {
  constexpr std::array names{"proved", "bounded", "unknown", "refuted"};
  return names.at(size_t(verdict));
}

std::vector<Counterexample::Scalar> Counterexample::scalars() const {
  std::vector<Scalar> found;
  auto add = [&](const Expr& e, uint64_t bits) {
    if (e.is(Op::Var)) found.push_back({e.name(), e.type(), bits});
  };
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Argument& argument = inputs.arguments[i];
    if (!parameters[i].isBuffer()) add(parameters[i].symbol, argument.elements[0].bits);
    for (size_t d = 0; d < argument.dimensions.size(); ++d) {
      add(parameters[i].dimensions[d].min, argument.dimensions[d].min);
      add(parameters[i].dimensions[d].extent, argument.dimensions[d].extent);
      add(parameters[i].dimensions[d].stride, argument.dimensions[d].stride);
    }
  }
  return found;
}

std::string Counterexample::describeInput(size_t number) const {
  constexpr size_t elementsShown = 24;
  const Parameter& parameter = parameters[number];
  Argument argument = inputs.arguments[number];
  bool isMlir = spelling == Spelling::Mlir;
  if (isMlir) std::ranges::reverse(argument.dimensions);
  std::string text = parameter.symbol.name();
  auto show = [&](Value v) { return showValue(spelling, parameter.symbol.type(), v.bits); };
  if (!parameter.isBuffer()) return text + " = " + show(argument.elements[0]);
  using Dimension = Argument::Dimension;
  text += ": " + join(argument.dimensions, "x", [](const Dimension& d) { return d.extent; });
  if (argument.dimensions.empty())
    text += "one element";
  else if (!isMlir)
    text += concat(" at (",
                   join(argument.dimensions, ", ", [](const Dimension& d) { return d.min; }), ')');
  int64_t packed = 1;
  bool padded = std::ranges::any_of(argument.dimensions, [&](const Dimension& d) {
    return d.stride != std::exchange(packed, packed * d.extent);
  });
  if (padded && !isMlir)
    text +=
        concat(", strides (",
               join(argument.dimensions, ", ", [](const Dimension& d) { return d.stride; }), ')');
  if (argument.residence != Residence{}) text += ", " + argument.residence.describe();
  if (argument.overlap)
    text += concat(", starting ", argument.overlap->offset, " elements into ",
                   parameters[argument.overlap->with].symbol.name());
  if (argument.elements.empty()) return text;
  std::span shown =
      std::span(argument.elements).first(std::min(argument.elements.size(), elementsShown));
  return concat(text, ", holding ", join(shown, " ", show),
                shown.size() < argument.elements.size() ? " ..." : "");
}

Verdict Report::verdict() const {
  Verdict worst = compilerFailure.empty() ? Verdict::Proved : Verdict::Unknown;
  for (const StepReport& step : steps) worst = std::max(worst, step.verdict);
  return worst;
}

std::string Report::json() const {
  std::string document;
  llvm::raw_string_ostream stream(document);
  json::OStream out(stream, 2);
  out.object([&] {
    out.attribute("format", format);
    out.attribute("verdict", nameOf(verdict()));
    writeSeconds(out, seconds);
    writeList(out, "assumptions", assumptions);
    if (!compilerFailure.empty()) out.attribute("compiler_failure", jsonText(compilerFailure));
    out.attributeArray("steps", [&] {
      for (const StepReport& step : steps) out.object([&] { write(out, step); });
    });
  });
  return document + "\n";
}

} // namespace plumb::internal
