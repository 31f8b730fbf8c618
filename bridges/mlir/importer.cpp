#include "bridges/mlir/importer.h"

#include "ir/error.h"

namespace plumb::internal {
namespace {

Location placeOf(mlir::Operation* op) {
  auto place = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>();
  return place ? Location{place.getFilename().str(), int(place.getLine()), int(place.getColumn())}
               : Location{};
}

} // namespace

Importer::MemRef Importer::MemRef::contiguous(const Expr& buffer, std::vector<Expr> sizes) {
  std::vector<Expr> strides(sizes.size(), constant(i64, 1));
  for (size_t d = sizes.size(); d-- > 1;) strides[d - 1] = strides[d] * sizes[d];
  return {buffer, constant(i64, 0), std::move(sizes), strides};
}

void Importer::unsupported(const std::string& what) const {
  throw Unsupported(concat(placeOf(op).str(), ": ", op->getName().getStringRef().str(),
                           what.empty() ? "" : " with ", what, " is not supported"));
}

Type Importer::typeOf(mlir::Type type) const {
  if (type.isIndex()) return u64;
  if (type.isF32() || type.isF64()) return type.isF32() ? f32 : f64;
  if (type.isSignlessInteger() && type.getIntOrFloatBitWidth() >= 1 &&
      type.getIntOrFloatBitWidth() <= 64)
    return {Type::UInt, uint8_t(type.getIntOrFloatBitWidth())};
  std::string text;
  llvm::raw_string_ostream(text) << type;
  unsupported("the type " + text);
}

Expr Importer::valueOf(mlir::Value value) const {
  Expr e = values.lookup(value);
  if (!e) unsupported("an operand that is not a scalar");
  return e;
}

const Importer::MemRef& Importer::memrefOf(mlir::Value value) const {
  auto found = memrefs.find(value);
  if (found == memrefs.end()) unsupported("an operand that is not a ranked memref");
  return found->second;
}

std::string Importer::resultName() const {
  return concat(op->getName().stripDialect().str(), ".line", placeOf(op).line);
}

void Importer::define(const Expr& value, unsigned result) {
  Expr named = cast(resultType(result), value);
  if (!named.operands().empty()) {
    Let let{Expr::variable(resultName(), named.type()), named};
    body.emplace_back(let);
    named = let.var;
  }
  values[op->getResult(result)] = named;
}

void Importer::assume(const Expr& condition, FaultKind kind, const std::string& message) {
  body.emplace_back(Assume{
      condition, kind,
      concat(op->getName().getStringRef().str(), " on line ", placeOf(op).line, ' ', message)});
}

} // namespace plumb::internal
