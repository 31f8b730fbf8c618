#include "bridges/mlir/conventions.h"

#include "bridges/mlir/module_facts.h"
#include "bridges/mlir/signatures.h"

#include <llvm/ADT/StringExtras.h>

namespace plumb::internal {
namespace {

bool isBufferOf(const ValueType& is, const ValueType& was) {
  return was.kind != ValueType::Other && is.kind == ValueType::MemRef &&
         is.contents == was.contents;
}

bool isBufferized(const ValueType& was, const ValueType& is) {
  return was.kind == ValueType::Tensor && isBufferOf(is, was);
}

/// A tensor that is lowered at one go has become a memref of any strided layout, or of none.
ValueType inMemory(ValueType type, bool isStrided) {
  if (type.kind != ValueType::Tensor) return type;
  llvm::StringRef inside = llvm::StringRef(type.text).split('<').second.drop_back();
  size_t rank = inside.take_front(inside.find_first_not_of("0123456789?x")).count('x');
  std::string layout =
      concat(", strided<[", llvm::join(std::vector<std::string>(rank, "?"), ", "), "], offset: ?>");
  return {ValueType::MemRef, concat("memref<", inside.str(), isStrided ? layout : "", '>'),
          type.contents};
}

Convention loweringOf(const ImportedFunction& was, bool hidesSharing, bool isStrided) {
  Convention convention{.signature = was.signature,
                        .loweredResults = std::vector<ValueType>(),
                        .callees = was.opaqueCallees};
  for (const ValueType& type : was.argumentTypes)
    convention.arguments.push_back(inMemory(type, isStrided));
  for (const ValueType& type : was.resultTypes) {
    convention.loweredResults->push_back(inMemory(type, isStrided));
    convention.results.push_back(
        hidesSharing || type.kind == ValueType::Tensor ? Convention::AsValue : Convention::AsItIs);
  }
  return convention;
}

} // namespace

std::optional<Convention> conventionBetween(const ImportedFunction& was, const ImportedFunction& is,
                                            bool returnsValues) {
  bool hidesSharing = returnsValues && (was.returnsSharedMemory || is.returnsSharedMemory);
  if (is.isLowered && !was.isLowered) return loweringOf(was, hidesSharing, is.readsOffset);
  auto isSplit = [](const ValueType& old, const ValueType& now) {
    return now.text == old.text || now.text == old.halved;
  };
  if (was.signature != is.signature && !was.isLowered &&
      std::ranges::equal(was.argumentTypes, is.argumentTypes, isSplit) &&
      std::ranges::equal(was.resultTypes, is.resultTypes, isSplit))
    return Convention{.signature = was.signature,
                      .arguments = was.argumentTypes,
                      .results = std::vector(was.resultTypes.size(), Convention::AsItIs),
                      .loweredResults = was.resultTypes,
                      .splitsIntegers = true};
  if ((was.signature == is.signature && !hidesSharing) ||
      is.argumentTypes.size() < was.argumentTypes.size())
    return std::nullopt;
  for (auto [old, now] : llvm::zip(was.argumentTypes, is.argumentTypes))
    if (old.text != now.text && !isBufferized(old, now)) return std::nullopt;
  Convention convention{is.signature, is.argumentTypes};
  std::span added = std::span(is.argumentTypes).subspan(was.argumentTypes.size());
  std::span kept = is.resultTypes;
  for (const ValueType& old : was.resultTypes) {
    bool isPassed = !added.empty() && isBufferOf(added[0], old);
    std::span<const ValueType>& rest = isPassed ? added : kept;
    if (!isPassed && (kept.empty() || (old.text != kept[0].text && !isBufferized(old, kept[0]))))
      return std::nullopt;
    convention.results.push_back(isPassed ? Convention::InArgument
                                 : returnsValues || old.text != kept[0].text ? Convention::AsValue
                                                                             : Convention::AsItIs);
    rest = rest.subspan(1);
  }
  return added.empty() && kept.empty() ? std::optional(convention) : std::nullopt;
}

struct Reimporter::Parsed {
  explicit Parsed(std::shared_ptr<const MlirText> text)
      : source(std::move(text)), module(*context, *source), facts(module) {
    for (const auto& [name, function] : module.functions()) functions[name] = function;
  }

  std::shared_ptr<const MlirText> source;
  std::unique_ptr<mlir::MLIRContext> context = newMlirContext();
  ParsedModule module;
  ModuleFacts facts;
  std::map<std::string, mlir::FunctionOpInterface> functions;
};

Reimporter::Reimporter() = default;
Reimporter::~Reimporter() = default;

ImportedFunction Reimporter::import(const ImportedFunction& function,
                                    const Convention& convention) {
  if (!parsed || parsed->source != function.source)
    parsed = std::make_unique<Parsed>(function.source);
  ImportedFunction imported = importFunction(parsed->module, parsed->facts,
                                             parsed->functions.at(function.name), &convention);
  imported.signature = convention.signature;
  imported.stated.arguments.resize(convention.arguments.size(), true);
  return imported;
}

} // namespace plumb::internal
