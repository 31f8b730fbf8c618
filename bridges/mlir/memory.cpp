// The Importer's allocations and accesses, and the Variables that live in them.

#include "bridges/mlir/importer.h"

#include "ir/limits.h"

namespace plumb::internal {

using MemRef = Importer::MemRef;

MemRef MemRef::contiguous(const Expr& buffer, Point sizes, Extent whole) {
  Point strides(sizes.size(), number(1));
  for (size_t d = sizes.size(); d-- > 1;) strides[d - 1] = times(strides[d], sizes[d]);
  return {buffer, number(0), std::move(sizes), strides, whole};
}

MemRef Importer::allocate(Type element, const Point& sizes, const std::string& name,
                          int alignment) {
  if (sizes.size() > limits::rank) unsupported(concat("more than ", limits::rank, " dimensions"));
  for (const Expr& size : sizes)
    if (!size.is(Op::Const))
      assume(atMost(number(0), size), FaultKind::Undefined, "has a negative size");
  Expr buffer = Expr::buffer(name, element);
  body.emplace_back(Allocate{buffer, sizes, std::max(alignment, element.bytes())});
  return MemRef::contiguous(buffer, sizes, MemRef::Allocation);
}

Expr Importer::element(const MemRef& memref, const Point& at, const Expr& mask) {
  if (memref.whole == MemRef::Argument)
    return read(memref.buffer, Point(at.rbegin(), at.rend()), mask);
  Expr index = memref.offset;
  Expr inside = boolean(true);
  for (size_t d = 0; d < at.size(); ++d) {
    // An allocation's own bounds see to its outermost dimension.
    if (d > 0 || memref.whole == MemRef::Part)
      inside = both(inside, isWithin(at[d], memref.sizes[d]));
    index = plus(index, times(at[d], memref.strides[d]));
  }
  assume(mask.isInt(1) || inside.isInt(1) ? inside : select(mask, inside, boolean(true)),
         FaultKind::Bounds, "is out of bounds");
  return load(memref.buffer.type(), memref.buffer, index, mask);
}

void Importer::store(const MemRef& memref, const Point& at, const Expr& value, const Expr& mask) {
  Expr target = element(memref, at, mask);
  body.emplace_back(Store{target, cast(target.type(), value)});
}

void Importer::copy(const MemRef& from, const MemRef& to) {
  assumeSameSizes(from.sizes, to.sizes);
  forEachPoint(from.sizes, [&](const Point& at) { store(to, at, named(element(from, at))); });
}

MemRef Importer::generate(Type element, const Point& sizes,
                          const std::function<Expr(const Point&)>& value) {
  MemRef result = allocate(element, sizes, resultName());
  forEachPoint(sizes, [&](const Point& at) { store(result, at, value(at)); });
  return result;
}

MemRef Importer::copyOf(const MemRef& source) {
  return generate(source.buffer.type(), source.sizes,
                  [&](const Point& at) { return named(element(source, at)); });
}

void Importer::assumeSameSizes(const Point& a, const Point& b) {
  for (size_t d = 0; d < a.size(); ++d)
    if (a[d] != b[d])
      assume(equal(a[d], b[d]), FaultKind::Undefined, "has operands whose sizes differ");
}

void Importer::assumeType(const MemRef& memref, mlir::Type type) {
  auto shaped = mlir::cast<mlir::ShapedType>(type);
  auto strided = mlir::dyn_cast<mlir::MemRefType>(type);
  if (!shaped.hasRank() || shaped.getRank() != std::ssize(memref.sizes) ||
      (strided && !strided.isStrided()))
    unsupported("a result that has no rank, or is not strided");
  auto expect = [&](const Expr& actual, int64_t declared) {
    if (!mlir::ShapedType::isDynamic(declared) && !actual.isInt(declared))
      assume(equal(actual, number(declared)), FaultKind::Undefined, "claims a wrong shape");
  };
  for (size_t d = 0; d < memref.sizes.size(); ++d) expect(memref.sizes[d], shaped.getShape()[d]);
  if (!strided) return;
  auto [strides, offset] = strided.getStridesAndOffset();
  expect(memref.offset, offset);
  for (size_t d = 0; d < strides.size(); ++d)
    if (!memref.sizes[d].isInt(1)) expect(memref.strides[d], strides[d]);
}

Expr Importer::uninitialised(Type type) { return element(allocate(type, {}, resultName()), {}); }

Variable::Variable(Importer& importer, mlir::Type type, const std::string& name,
                   const std::optional<Importer::Meaning>& like)
    : importer(importer), type(type) {
  const auto* model = like ? std::get_if<MemRef>(&*like) : nullptr;
  auto shaped = mlir::dyn_cast<mlir::ShapedType>(type);
  if (mlir::isa<mlir::BaseMemRefType>(type) && model != nullptr)
    cell = *model;
  else if (mlir::isa<mlir::BaseMemRefType>(type) ||
           (shaped && model == nullptr && !shaped.hasStaticShape()))
    importer.unsupported("a memref, or a tensor of unknown size, that is chosen at run time");
  else if (mlir::isa<mlir::VectorType>(type))
    cell = importer.allocate(importer.typeOf(type), {number(shaped.getNumElements())}, name);
  else
    cell = importer.allocate(importer.typeOf(type),
                             model != nullptr ? model->sizes
                             : shaped         ? pointOf(shaped.getShape())
                                              : Point(),
                             name);
}

void Variable::write(const Importer::Meaning& meaning) {
  if (const auto* scalar = std::get_if<Expr>(&meaning)) importer.store(cell, {}, *scalar);
  if (const auto* lanes = std::get_if<Importer::Lanes>(&meaning))
    for (size_t i = 0; i < lanes->size(); ++i)
      importer.store(cell, {number(int64_t(i))}, (*lanes)[i]);
  const auto* shaped = std::get_if<MemRef>(&meaning);
  if (shaped == nullptr || *shaped == cell) return;
  if (mlir::isa<mlir::BaseMemRefType>(type))
    importer.unsupported("a memref that is chosen at run time");
  for (size_t d = 0; d < cell.sizes.size(); ++d)
    if (shaped->sizes[d] != cell.sizes[d])
      importer.assume(equal(shaped->sizes[d], cell.sizes[d]), FaultKind::Unsupported,
                      "carries a tensor whose size changes");
  importer.copy(*shaped, cell);
}

Importer::Meaning Variable::read() {
  if (mlir::isa<mlir::BaseMemRefType>(type)) return cell;
  if (mlir::isa<mlir::TensorType>(type)) return importer.copyOf(cell);
  if (!mlir::isa<mlir::VectorType>(type))
    return importer.named(importer.element(cell, {}), cell.buffer.name() + ".now");
  Importer::Lanes lanes;
  for (int64_t i = 0; i < cell.sizes[0].asInt(); ++i)
    lanes.push_back(
        importer.named(importer.element(cell, {number(i)}), cell.buffer.name() + ".now"));
  return lanes;
}

std::vector<Variable> variablesFor(Importer& importer, mlir::ValueRange values,
                                   mlir::ValueRange initial) {
  std::vector<Variable> variables;
  for (size_t i = 0; i < values.size(); ++i) {
    std::optional<Importer::Meaning> first =
        initial.empty() ? std::nullopt : std::optional(importer.meaningOf(initial[i]));
    variables.emplace_back(importer, values[i].getType(), importer.nameOf(values[i]), first);
    if (first) variables.back().write(*first);
  }
  return variables;
}

void writeAll(std::span<Variable> variables, std::span<const Importer::Meaning> meanings) {
  for (size_t i = 0; i < variables.size(); ++i) variables[i].write(meanings[i]);
}

std::vector<Importer::Meaning> readAll(std::span<Variable> variables) {
  std::vector<Importer::Meaning> meanings;
  for (Variable& variable : variables) meanings.push_back(variable.read());
  return meanings;
}

} // namespace plumb::internal
