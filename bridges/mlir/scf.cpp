#include "bridges/mlir/variables.h"

#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/SCF/IR/SCF.h>

namespace plumb::internal {
namespace {

namespace scf = mlir::scf;
using Meanings = std::vector<Importer::Meaning>;

void assumePositive(Importer& importer, const Expr& step) {
  if (step.asInt().value_or(0) <= 0)
    importer.assume(less(number(0), step), FaultKind::Undefined, "has a step that is not positive");
}

Block importArm(Importer& importer, mlir::Block& block, const Expr& isTaken,
                std::span<Variable> results) {
  Block arm = importer.nested([&] { writeAll(results, importer.importBlock(block)); });
  hoistEscaping(importer, arm, isTaken, results);
  return arm;
}

void importFor(Importer& importer, scf::ForOp op) {
  if (op.getUnsignedCmp() && importer.typeOf(op.getStep().getType()).bits == 64)
    for (mlir::Value limit : {op.getLowerBound(), op.getUpperBound(), op.getStep()})
      importer.assume(atMost(number(0), importer.indexOf(limit)), FaultKind::Unsupported,
                      "has an unsigned bound of 2^63 or more");
  auto bound = [&](mlir::Value value) {
    return op.getUnsignedCmp() ? cast(i64, importer.valueOf(value)) : importer.indexOf(value);
  };
  assumePositive(importer, bound(op.getStep()));
  Type counter = importer.typeOf(op.getStep().getType());
  Wide most = op.getUnsignedCmp() ? counter.max() : counter.withKind(Type::Int).max();
  importCountedLoop(importer, *op.getBody(), op.getInitsMutable(), [&](const LoopBody& body) {
    importer.loop(bound(op.getLowerBound()), bound(op.getUpperBound()), bound(op.getStep()),
                  LoopKind::Serial, importer.nameOf(op.getInductionVar()), body,
                  {int64_t(std::min(most, i64.max())), FaultKind::Undefined, true});
  });
}

void importIf(Importer& importer, scf::IfOp op) {
  importBranch(importer, cast(boolType, importer.valueOf(op.getCondition())), op.getThenRegion(),
               op.getElseRegion());
}

void importSwitch(Importer& importer, scf::IndexSwitchOp op) {
  std::vector<Variable> results = branchVariables(importer);
  auto isCase = [&](int64_t value) { return equal(importer.indexOf(op.getArg()), number(value)); };
  Expr isDefault = boolean(true);
  for (int64_t value : op.getCases()) isDefault = both(isDefault, negation(isCase(value)));
  Block rest = importArm(importer, op.getDefaultBlock(), isDefault, results);
  for (unsigned i = op.getNumCases(); i-- > 0;) {
    Expr isTaken = isCase(op.getCases()[i]);
    rest = {
        If{isTaken, importArm(importer, op.getCaseBlock(i), isTaken, results), std::move(rest)}};
  }
  importer.body.insert(importer.body.end(), rest.begin(), rest.end());
  importer.bind(op.getResults(), readAll(results));
}

void importWhile(Importer& importer, scf::WhileOp op) {
  std::vector<Variable> carried = carriedVariables(importer, op.getBeforeArguments(), op.getInits(),
                                                   op.getYieldOp().getOperands());
  // A result that is an argument passed on is like that argument.
  std::vector<Variable> results;
  for (auto [result, passed] : llvm::zip(op.getResults(), op.getConditionOp().getArgs())) {
    auto argument = mlir::dyn_cast<mlir::BlockArgument>(passed);
    bool isOwn = argument && argument.getOwner() == op.getBeforeBody();
    results.emplace_back(
        importer, result.getType(), importer.nameOf(result),
        isOwn ? std::optional(importer.meaningOf(op.getInits()[argument.getArgNumber()]))
              : std::nullopt);
  }
  repeatWhile(importer, [&](const Stmt& stop) {
    Meanings passed = importer.importBlock(*op.getBeforeBody(), readAll(carried));
    Expr condition = cast(boolType, std::get<Expr>(passed[0]));
    passed.erase(passed.begin());
    If branch{condition, importer.nested([&] {
                writeAll(carried, importer.importBlock(*op.getAfterBody(), passed));
              }),
              importer.nested([&] { writeAll(results, passed); })};
    branch.otherwise.push_back(stop);
    importer.body.emplace_back(std::move(branch));
  });
  importer.bind(op.getResults(), readAll(results));
}

/// Whether it is one op on its two arguments, which is associative and commutative.
bool isOrderless(mlir::Block& reduction) {
  mlir::Operation& op = reduction.front();
  return reduction.getOperations().size() == 2 && op.getNumOperands() == 2 &&
         op.getOperand(0) != op.getOperand(1) && !hasOverflowFlags(&op) &&
         llvm::all_of(
             op.getOperands(),
             [&](mlir::Value operand) { return operand.getParentBlock() == &reduction; }) &&
         reduction.back().getOperand(0).getDefiningOp() == &op &&
         llvm::is_contained({"addi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui",
                             "minui", "maximumf", "minimumf"},
                            op.getName().stripDialect());
}
void importParallel(Importer& importer, scf::ParallelOp op) {
  std::vector<Variable> reduced =
      carriedVariables(importer, op.getResults(), op.getInitVals(), op.getResults());
  Point steps = importer.pointOf(op.getStep());
  for (const Expr& step : steps) assumePositive(importer, step);
  if (llvm::any_of(op.getResultTypes(), [](mlir::Type type) { return type.isFloat(); }))
    importer.imported.looseAnywhere |= unorderedReduction;
  for (mlir::Region& reduction : op.getBody()->back().getRegions())
    if (!isOrderless(reduction.front())) importer.caveats.liberties.insert(orderedReduction);
  importReducingNest(importer, *op.getBody(), importer.pointOf(op.getLowerBound()),
                     importer.pointOf(op.getUpperBound()), steps, [&](const Meanings& parts) {
                       for (size_t i = 0; i < reduced.size(); ++i)
                         reduced[i].write(
                             importer.importBlock(op.getBody()->back().getRegion(i).front(),
                                                  Meanings{reduced[i].read(), parts[i]})[0]);
                     });
  importer.bind(op.getResults(), readAll(reduced));
}

void importForall(Importer& importer, scf::ForallOp op) {
  Meanings outputs;
  for (mlir::OpOperand& output : op.getOutputsMutable())
    outputs.emplace_back(importer.writable(output));
  ExprSet shared;
  for (const Importer::Meaning& output : outputs)
    shared.insert(importer.bufferOf(std::get<Importer::MemRef>(output)));
  Point steps = importer.mixed(op.getStaticStep(), op.getDynamicStep());
  for (const Expr& step : steps) assumePositive(importer, step);
  importNest(importer, op.getInductionVars(),
             importer.mixed(op.getStaticLowerBound(), op.getDynamicLowerBound()),
             importer.mixed(op.getStaticUpperBound(), op.getDynamicUpperBound()), steps,
             LoopKind::Parallel, [&] {
               // The threads share these, so to read what another writes is a race.
               importer.bind(op.getRegionOutArgs(), outputs);
               importer.importBlock(*op.getBody());
               // A slice of an output keeps its value while the inserts change that.
               for (mlir::Operation& insert : op.getTerminator().getYieldingOps()) {
                 Importer::MemRef part = importer.memrefOf(insert.getOperand(0));
                 importer.inserted[&insert] =
                     importer.mayPointInto(part, shared) ? importer.copyOf(part) : part;
               }
               for (mlir::Operation& insert : op.getTerminator().getYieldingOps())
                 importer.importOp(insert);
             });
  importer.bind(op.getResults(), outputs);
}

} // namespace

void importBranch(Importer& importer, const Expr& condition, mlir::Region& then,
                  mlir::Region& otherwise) {
  std::vector<Variable> results = branchVariables(importer);
  auto arm = [&](mlir::Region& region, const Expr& isTaken) {
    return region.empty() ? Block() : importArm(importer, region.front(), isTaken, results);
  };
  If branch{condition, arm(then, condition), arm(otherwise, negation(condition))};
  importer.body.emplace_back(std::move(branch));
  importer.bind(importer.op->getResults(), readAll(results));
}

void importNest(Importer& importer, mlir::ValueRange variables, std::span<const Expr> begins,
                std::span<const Expr> ends, std::span<const Expr> steps, LoopKind kind,
                const std::function<void()>& build) {
  if (variables.empty()) return build();
  importer.loop(begins[0], ends[0], steps[0], kind, importer.nameOf(variables[0]),
                [&](const Expr& i) {
                  importer.bind(variables[0], i);
                  importNest(importer, variables.drop_front(), begins.subspan(1), ends.subspan(1),
                             steps.subspan(1), kind, build);
                });
}

void importScf(Importer& importer) {
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case([&](scf::ForOp op) { importFor(importer, op); })
      .Case([&](scf::IfOp op) { importIf(importer, op); })
      .Case([&](scf::IndexSwitchOp op) { importSwitch(importer, op); })
      .Case([&](scf::WhileOp op) { importWhile(importer, op); })
      .Case([&](scf::ParallelOp op) { importParallel(importer, op); })
      .Case([&](scf::ForallOp op) { importForall(importer, op); })
      .Case([&](scf::ExecuteRegionOp op) {
        importer.bind(op.getResults(),
                      importRegion(importer, op.getRegion(), {}, op.getResultTypes()));
      })
      .Default([&](mlir::Operation*) { importer.unsupported(); });
}

} // namespace plumb::internal
