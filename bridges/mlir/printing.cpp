// `vector.print` is a call for each number and each character, so that what counts is the text.

#include "bridges/mlir/long_vectors.h"

#include <mlir/Dialect/Vector/IR/VectorOps.h>

namespace plumb::internal {
namespace {

using Punctuation = mlir::vector::PrintPunctuation;

void print(Importer& importer, const Expr& value, const char* what) {
  importer.imported.prints = true;
  if (importer.isInParallel) importer.caveats.freedoms.insert("prints in a parallel loop");
  importer.body.emplace_back(Call{"vector.print", {value}, {concat("a printed ", what)}});
}

void printText(Importer& importer, llvm::StringRef text) {
  for (char c : text) print(importer, constant(u8, uint8_t(c)), "character's code");
}

const char* textFor(Punctuation punctuation) {
  switch (punctuation) {
  case Punctuation::NewLine: return "\n";
  case Punctuation::Comma: return ", ";
  case Punctuation::Open: return "( ";
  case Punctuation::Close: return " )";
  case Punctuation::NoPunctuation: break;
  }
  return "";
}

/// `at` has the subscripts of the outer axes.
void printLong(Importer& importer, const Importer::LongVector& vector, Point at,
               const std::function<void(const Expr&)>& printLane) {
  if (at.size() == vector.sizes.size()) return printLane(laneOf(importer, vector, at));
  printText(importer, textFor(Punctuation::Open));
  Expr size = vector.sizes[at.size()];
  importer.forEachPoint({size}, [&](const Point& i) {
    at.push_back(i[0]);
    printLong(importer, vector, at, printLane);
    Block comma = importer.nested([&] { printText(importer, textFor(Punctuation::Comma)); });
    importer.body.emplace_back(If{less(i[0] + 1, size), std::move(comma)});
  });
  printText(importer, textFor(Punctuation::Close));
}

void printLanes(Importer& importer, std::span<const Expr> lanes, llvm::ArrayRef<int64_t> shape,
                bool isSigned) {
  if (shape.empty()) {
    const Expr& value = lanes[0];
    Type type = value.type();
    if (type.isFloat()) return print(importer, value, "number");
    // Only a negative number prints otherwise than its bits would without a sign.
    Expr wide = convert(i64, value, isSigned);
    print(importer, cast(u8, isSigned ? less(wide, number(0)) : boolean(false)), "minus sign");
    return print(importer, wide, "number");
  }
  printText(importer, textFor(Punctuation::Open));
  size_t each = lanes.size() / shape[0];
  for (size_t i = 0; i < size_t(shape[0]); ++i) {
    if (i > 0) printText(importer, textFor(Punctuation::Comma));
    printLanes(importer, lanes.subspan(i * each, each), shape.drop_front(), isSigned);
  }
  printText(importer, textFor(Punctuation::Close));
}

} // namespace

bool importRunnerPrint(Importer& importer, llvm::StringRef callee) {
  mlir::Operation* call = importer.op;
  if (!callee.consume_front("print") || call->getNumResults() > 0) return false;
  if (call->getNumOperands() == 0) {
    std::optional<Punctuation> mark = mlir::vector::symbolizePrintPunctuation(callee.lower());
    if (mark) printText(importer, textFor(*mark));
    return mark.has_value();
  }
  std::string type = callee == "U64" ? "i64" : callee.lower();
  if (call->getNumOperands() > 1 || !llvm::is_contained({"I64", "U64", "F32", "F64"}, callee) ||
      textOf(call->getOperand(0).getType()) != type)
    return false;
  printLanes(importer, importer.lanesOf(call->getOperand(0)), {}, callee != "U64");
  return true;
}

void importPrint(Importer& importer) {
  auto op = mlir::cast<mlir::vector::PrintOp>(importer.op);
  if (op.getStringLiteral()) return printText(importer, *op.getStringLiteral());
  if (mlir::Value source = op.getSource()) {
    mlir::Type element = mlir::getElementTypeOrSelf(source);
    std::vector<int64_t> shape;
    if (auto vector = mlir::dyn_cast<mlir::VectorType>(source.getType()))
      shape = vector.getRank() == 0 ? std::vector<int64_t>{1} : vector.getShape().vec();
    bool isSigned = !element.isIndex() && !element.isUnsignedInteger() && !element.isInteger(1);
    if (isLong(source.getType()))
      printLong(importer, asLong(importer, source), {},
                [&](const Expr& lane) { printLanes(importer, {&lane, 1}, {}, isSigned); });
    else
      printLanes(importer, importer.lanesOf(source), shape, isSigned);
  }
  printText(importer, textFor(op.getPunctuation()));
}

} // namespace plumb::internal
