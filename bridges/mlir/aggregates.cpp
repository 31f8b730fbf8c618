#include "bridges/mlir/pointers.h"
#include "ir/limits.h"

#include <mlir/Dialect/LLVMIR/LLVMTypes.h>

namespace plumb::internal {
namespace {

using Aggregate = Importer::Aggregate;
using Meaning = Importer::Meaning;

void append(Importer& importer, Aggregate& aggregate, const Meaning& part) {
  std::visit(Overloaded{[&](const Importer::MemRef&) { importer.unsupported("a memref inside"); },
                        [&](const Aggregate& inner) {
                          llvm::append_range(aggregate.leaves, inner.leaves);
                        },
                        [&](const auto& leaf) { aggregate.leaves.emplace_back(leaf); }},
             part);
}

/// The type at a position, and the place of its first leaf.
std::pair<mlir::Type, size_t> locate(const Importer& importer, mlir::Type type,
                                     llvm::ArrayRef<int64_t> position) {
  size_t first = 0;
  for (int64_t place : position) {
    llvm::SmallVector<mlir::Type> fields = fieldTypes(importer, type);
    for (mlir::Type earlier : llvm::ArrayRef(fields).take_front(place))
      first += isAggregate(earlier) ? leafTypes(importer, earlier).size() : 1;
    type = fields[place];
  }
  return {type, first};
}

} // namespace

bool isPointer(mlir::Type type) { return mlir::isa<mlir::LLVM::LLVMPointerType>(type); }

bool isAggregate(mlir::Type type) {
  return mlir::isa<mlir::LLVM::LLVMStructType, mlir::LLVM::LLVMArrayType, mlir::ComplexType>(
             type) ||
         isWide(type);
}

llvm::SmallVector<mlir::Type> fieldTypes(const Importer& importer, mlir::Type type) {
  if (isWide(type)) {
    constexpr unsigned mostBits = 1024;
    if (type.getIntOrFloatBitWidth() > mostBits) importer.unsupported("so wide an integer");
    llvm::SmallVector<mlir::Type> words;
    for (int rest = int(type.getIntOrFloatBitWidth()); rest > 0; rest -= u64.bits)
      words.push_back(mlir::IntegerType::get(type.getContext(), std::min<int>(rest, u64.bits)));
    return words;
  }
  if (auto complex = mlir::dyn_cast<mlir::ComplexType>(type))
    return {complex.getElementType(), complex.getElementType()};
  if (auto record = mlir::dyn_cast<mlir::LLVM::LLVMStructType>(type))
    return llvm::to_vector(record.getBody());
  auto array = mlir::dyn_cast<mlir::LLVM::LLVMArrayType>(type);
  if (!array) return {};
  if (array.getNumElements() > limits::elementsWrittenOut) importer.unsupported("so long an array");
  return llvm::SmallVector<mlir::Type>(array.getNumElements(), array.getElementType());
}

llvm::SmallVector<mlir::Type> leafTypes(const Importer& importer, mlir::Type type) {
  llvm::SmallVector<mlir::Type> leaves;
  std::vector<mlir::Type> open{type};
  for (int steps = 0; !open.empty(); ++steps) {
    // A struct may even hold itself.
    if (steps > limits::elementsWrittenOut) importer.unsupported("so large a struct");
    mlir::Type next = open.back();
    open.pop_back();
    if (!isAggregate(next)) leaves.push_back(next);
    llvm::SmallVector<mlir::Type> fields = fieldTypes(importer, next);
    open.insert(open.end(), fields.rbegin(), fields.rend());
  }
  return leaves;
}

Meaning leafOf(const Aggregate& aggregate, size_t place) {
  return std::visit([](const auto& leaf) { return Meaning(leaf); }, aggregate.leaves.at(place));
}

Aggregate aggregateOf(Importer& importer, mlir::Type type,
                      const std::function<Meaning(mlir::Type)>& leaf) {
  Aggregate aggregate;
  for (mlir::Type each : leafTypes(importer, type)) append(importer, aggregate, leaf(each));
  return aggregate;
}

Importer::Lanes scalarsOf(const Importer& importer, const Aggregate& aggregate) {
  Importer::Lanes scalars;
  for (const auto& leaf : aggregate.leaves)
    std::visit(Overloaded{[&](const Expr& e) { scalars.push_back(e); },
                          [&](const Importer::Lanes& lanes) { llvm::append_range(scalars, lanes); },
                          [&](const Importer::LongVector&) {
                            importer.unsupported("a struct that holds a scalable vector");
                          },
                          [&](const Importer::Address&) {
                            importer.unsupported("a struct that holds a pointer");
                          }},
               leaf);
  for (Expr& scalar : scalars)
    if (scalar.type() == i64) scalar = cast(u64, scalar);
  return scalars;
}

Meaning fieldOf(Importer& importer, const Meaning& whole, mlir::Type type,
                llvm::ArrayRef<int64_t> position) {
  auto [field, next] = locate(importer, type, position);
  auto leaf = [&](mlir::Type) { return leafOf(std::get<Aggregate>(whole), next++); };
  return isAggregate(field) ? aggregateOf(importer, field, leaf) : leaf(field);
}

Aggregate withField(Importer& importer, Aggregate whole, mlir::Type type,
                    llvm::ArrayRef<int64_t> position, const Meaning& field) {
  Aggregate part;
  append(importer, part, field);
  std::ranges::copy(part.leaves,
                    whole.leaves.begin() + long(locate(importer, type, position).second));
  return whole;
}

Meaning choose(Importer& importer, const Expr& condition, const Meaning& a, const Meaning& b) {
  auto scalar = [&](const Expr& x, const Expr& y) {
    return importer.named(select(condition, x, cast(x.type(), y)));
  };
  if (const auto* first = std::get_if<Expr>(&a)) return scalar(*first, std::get<Expr>(b));
  if (const auto* first = std::get_if<Importer::Lanes>(&a)) {
    Importer::Lanes lanes;
    for (auto [x, y] : llvm::zip(*first, std::get<Importer::Lanes>(b)))
      lanes.push_back(scalar(x, y));
    return lanes;
  }
  if (const auto* first = std::get_if<Importer::Address>(&a)) {
    const auto& second = std::get<Importer::Address>(b);
    Importer::MemRef x = positionOf(importer, *first);
    Importer::MemRef y = positionOf(importer, second);
    return addressOf(importer, chooseMemRef(importer, condition, x, y),
                     {.mayBeAccessed = first->mayBeAccessed && second.mayBeAccessed,
                      .mayBeFreed = first->mayBeFreed && second.mayBeFreed});
  }
  Aggregate chosen;
  for (size_t i = 0; i < std::get<Aggregate>(a).leaves.size(); ++i)
    append(importer, chosen,
           choose(importer, condition, leafOf(std::get<Aggregate>(a), i),
                  leafOf(std::get<Aggregate>(b), i)));
  return chosen;
}

} // namespace plumb::internal
