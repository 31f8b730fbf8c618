#include "bridges/mlir/importer.h"
#include "ir/semantics.h"

#include <cmath>

namespace plumb::internal {

void importSoftmax(Importer& importer) {
  using MemRef = Importer::MemRef;
  mlir::Operation* op = importer.op;
  MemRef input = importer.memrefOf(op->getOperand(0));
  Type type = input.element();
  if (!type.isFloat()) importer.unsupported("integers");
  importer.assumeSameSizes(input.sizes, importer.memrefOf(op->getOperand(1)).sizes);
  auto rowOf = [along = op->getAttrOfType<mlir::IntegerAttr>("dimension").getInt()](Point at) {
    at.erase(at.begin() + along);
    return at;
  };
  auto at = [&](const MemRef& tensor, const Point& place) {
    return importer.named(importer.element(tensor, place));
  };
  auto reduceRows = [&](const MemRef& terms, const Expr& start, auto step) {
    MemRef totals =
        importer.generate(type, rowOf(input.sizes), [&](const Point&) { return start; });
    importer.forEachPoint(input.sizes, [&](const Point& place) {
      importer.store(totals, rowOf(place), step(at(terms, place), at(totals, rowOf(place))));
    });
    return totals;
  };
  // A row that holds a NaN, or only minus infinity, gives NaNs whatever its maximum is taken to be.
  Expr lowest = constantBits(type, fromFloat(type, -INFINITY) - 1);
  MemRef greatest = reduceRows(input, lowest, [&](const Expr& term, const Expr& total) {
    return combine(importer, "maxnumf", term, total);
  });
  MemRef powers = importer.generate(type, input.sizes, [&](const Point& place) {
    return apply(Op::Exp, {at(input, place) - at(greatest, rowOf(place))});
  });
  noteUnorderedReduction(importer);
  MemRef sums = reduceRows(powers, constant(type, 0), [](const Expr& term, const Expr& total) {
    return inOpenOrder(Op::Add, term, total);
  });
  MemRef result = importer.generate(type, input.sizes, [&](const Point& place) {
    return at(powers, place) / at(sums, rowOf(place));
  });
  if (op->getNumResults() == 1)
    importer.define(result);
  else
    importer.copy(result, importer.memrefOf(op->getOperand(1)));
}

} // namespace plumb::internal
