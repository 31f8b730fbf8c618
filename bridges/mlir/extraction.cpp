#include "bridges/mlir/extraction.h"

#include <llvm/Support/Regex.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>
#include <mlir/Dialect/SCF/IR/SCF.h>
#include <mlir/IR/TypeUtilities.h>

namespace plumb::internal {
namespace {

namespace gpu = mlir::gpu;

void replaceWithLoops(gpu::LaunchOp launch) {
  if (launch.getBody().getNumArguments() != 12 || !launch.getBody().hasOneBlock() ||
      launch.walk([](gpu::BarrierOp) { return mlir::WalkResult::interrupt(); }).wasInterrupted())
    throw Unsupported("a launch with barriers, branches or attributions cannot run on the host");
  launch.getContext()->loadDialect<mlir::scf::SCFDialect, mlir::arith::ArithDialect>();
  mlir::OpBuilder builder(launch);
  mlir::Location place = launch.getLoc();
  mlir::Block& body = launch.getBody().front();
  mlir::Value zero = mlir::arith::ConstantIndexOp::create(builder, place, 0);
  mlir::Value one = mlir::arith::ConstantIndexOp::create(builder, place, 1);
  launch.walk([&](mlir::Operation* op) {
    auto along = op->getAttrOfType<gpu::DimensionAttr>("dimension");
    if (!along) return;
    int group = mlir::isa<gpu::BlockIdOp>(op)    ? 0
                : mlir::isa<gpu::ThreadIdOp>(op) ? 1
                : mlir::isa<gpu::GridDimOp>(op)  ? 2
                                                 : 3;
    op->getResult(0).replaceAllUsesWith(body.getArgument(3 * group + int(along.getValue())));
    op->erase();
  });
  for (unsigned i = 0; i < 6; ++i) {
    auto loop = mlir::scf::ForOp::create(builder, place, zero, launch->getOperand(i), one);
    body.getArgument(i).replaceAllUsesWith(loop.getInductionVar());
    body.getArgument(6 + i).replaceAllUsesWith(launch->getOperand(i));
    builder.setInsertionPointToStart(loop.getBody());
  }
  builder.getBlock()->getOperations().splice(builder.getInsertionPoint(), body.getOperations(),
                                             body.begin(), std::prev(body.end()));
  launch.erase();
}

} // namespace

bool isOfLibrary(mlir::Operation* symbol) {
  return symbol->getName().getStringRef() == "llvm.func" && symbol->getRegion(0).empty() &&
         llvm::is_contained({"malloc", "aligned_alloc", "free", "memrefCopy"},
                            mlir::SymbolTable::getSymbolName(symbol).getValue());
}

void replaceLaunchesWithLoops(mlir::Operation* scope) {
  std::vector<gpu::LaunchOp> launches;
  scope->walk([&](gpu::LaunchOp launch) { launches.push_back(launch); });
  std::ranges::for_each(launches, replaceWithLoops);
}

void keepFromFolding(mlir::Operation* scope) {
  static const llvm::Regex folds("^(complex|tosa)[.](add|sub|mul|exp|log)$");
  scope->getContext()->loadDialect<mlir::scf::SCFDialect>();
  scope->walk([&](mlir::Operation* op) {
    if (!folds.match(op->getName().getStringRef())) return;
    for (mlir::OpOperand& operand : op->getOpOperands()) {
      if (mlir::getElementTypeOrSelf(operand.get()).isInteger()) continue;
      mlir::OpBuilder builder(op);
      auto hidden =
          mlir::scf::ExecuteRegionOp::create(builder, op->getLoc(), operand.get().getType());
      builder.createBlock(&hidden.getRegion());
      mlir::scf::YieldOp::create(builder, op->getLoc(), operand.get());
      operand.set(hidden.getResult(0));
    }
  });
}

mlir::FunctionOpInterface extractFunction(const ParsedModule& module, const std::string& name,
                                          const std::string& prefix) {
  auto functions = module.functions();
  auto found = std::ranges::find(functions, name, [](const auto& entry) { return entry.first; });
  if (found == functions.end()) throw Unsupported("its text does not define @" + name);
  mlir::FunctionOpInterface function = found->second;
  mlir::Operation* scope = function->getParentOp();
  auto isPlain = [](mlir::Type type) {
    return mlir::getElementTypeOrSelf(type).isIntOrIndexOrFloat() ||
           mlir::isa<mlir::ComplexType>(type);
  };
  if (function->getName().getStringRef() != "func.func" ||
      !llvm::all_of(function.getArgumentTypes(), isPlain) ||
      !llvm::all_of(function.getResultTypes(), isPlain))
    throw Unsupported("the function is lowered, or takes or gives a pointer or a struct");

  llvm::SetVector<mlir::Operation*> used;
  used.insert(function);
  for (size_t i = 0; i < used.size(); ++i)
    used[i]->walk([&](mlir::Operation* op) {
      if (mlir::isa<gpu::LaunchFuncOp>(op)) throw Unsupported("a kernel cannot run on the host");
      op->getAttrDictionary().walk([&](mlir::FlatSymbolRefAttr symbol) {
        mlir::Operation* target = mlir::SymbolTable::lookupSymbolIn(scope, symbol);
        auto callee = mlir::dyn_cast_or_null<mlir::FunctionOpInterface>(target);
        if (target == nullptr || (callee && callee.isExternal() && !isOfLibrary(target)))
          throw Unsupported(concat("@", symbol.getValue().str(), " is not defined"));
        used.insert(target);
      });
    });
  for (mlir::Operation& op : llvm::make_early_inc_range(scope->getRegion(0).front()))
    if (!used.contains(&op)) op.erase();
  // Longer names go first, so that none is given a name that another still has.
  std::vector<mlir::Operation*> symbols(used.begin(), used.end());
  std::ranges::sort(symbols, std::greater(), [](mlir::Operation* op) {
    return mlir::SymbolTable::getSymbolName(op).size();
  });
  for (mlir::Operation* op : symbols) {
    if (isOfLibrary(op)) continue;
    auto renamed = mlir::StringAttr::get(op->getContext(),
                                         prefix + mlir::SymbolTable::getSymbolName(op).str());
    if (mlir::failed(mlir::SymbolTable::replaceAllSymbolUses(op, renamed, scope)))
      throw Unsupported("a symbol cannot be renamed");
    mlir::SymbolTable::setSymbolName(op, renamed);
    mlir::SymbolTable::setSymbolVisibility(op, mlir::SymbolTable::Visibility::Private);
  }
  replaceLaunchesWithLoops(scope);
  return function;
}

} // namespace plumb::internal
