// A parallel reduction's order is not fixed, so any one order is a right run of it.

#include "bridges/mlir/variables.h"
#include "ir/reassociation.h"

#include <llvm/Support/SaveAndRestore.h>

namespace plumb::internal {
namespace {

using Meanings = std::vector<Importer::Meaning>;

bool mayWrite(mlir::Operation* op) {
  return !llvm::is_contained({"arith", "index", "math", "scf", "tensor", "ub"},
                             op->getName().getDialectNamespace()) &&
         !llvm::is_contained(
             {"apply", "dim", "for", "if", "load", "max", "min", "parallel", "yield"},
             op->getName().stripDialect());
}

} // namespace

bool hasOverflowFlags(mlir::Operation* op) {
  IntegerFlags flags = integerFlagsOf(op);
  return flags.nsw || flags.nuw;
}

Expr inOpenOrder(Op op, const Expr& a, const Expr& b, bool continues) {
  return Expr::make(op, a.type(), {a, b},
                    !a.type().isFloat() ? 0
                    : continues         ? continuesInAnyOrder
                                        : inAnyOrder);
}

void importReducingNest(Importer& importer, mlir::Block& body, const Point& begins,
                        const Point& ends, const Point& steps,
                        const std::function<void(const Meanings& parts)>& reduce) {
  mlir::ValueRange parts = body.back().getOperands();
  llvm::SaveAndRestore together(importer.isInParallel, true);
  bool writes =
      body.walk([](mlir::Operation* op) {
            return mayWrite(op) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
          })
          .wasInterrupted();
  if (parts.empty() || !writes)
    return importNest(importer, body.getArguments(), begins, ends, steps,
                      parts.empty() ? LoopKind::Parallel : LoopKind::Serial,
                      [&] { reduce(importer.importBlock(body)); });

  // The iterations can race, so they run in parallel, and what they give is reduced afterwards.
  Point trips;
  for (size_t d = 0; d < steps.size(); ++d)
    trips.push_back(importer.named(
        maximum(steps[d].isInt(1) ? ends[d] - begins[d] : (ends[d] - begins[d] - 1) / steps[d] + 1,
                number(0))));
  std::vector<Importer::MemRef> kept;
  for (mlir::Type type : parts.getTypes()) {
    if (mlir::isa<mlir::ShapedType>(type))
      importer.unsupported("a body that writes, and a reduction of more than scalars");
    kept.push_back(
        importer.allocate(importer.typeOf(type), trips, importer.resultName() + ".parts"));
  }
  importer.forEachPoint(
      trips,
      [&](const Point& trip) {
        Meanings counters;
        for (size_t d = 0; d < trip.size(); ++d)
          counters.emplace_back(plus(begins[d], times(trip[d], steps[d])));
        for (auto [place, part] : llvm::zip(kept, importer.importBlock(body, counters)))
          importer.store(place, trip, std::get<Expr>(part));
      },
      LoopKind::Parallel);
  importer.forEachPoint(trips, [&](const Point& trip) {
    Meanings given;
    for (const Importer::MemRef& place : kept)
      given.emplace_back(importer.named(importer.element(place, trip)));
    reduce(given);
  });
}

} // namespace plumb::internal
