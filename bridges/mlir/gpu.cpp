// A launch is loops over blocks and threads, on the host's own memory.

#include "bridges/mlir/importer.h"

#include <llvm/Support/SaveAndRestore.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>

namespace plumb::internal {

void importGpu(Importer& importer) {
  mlir::Operation* op = importer.op;
  constexpr std::array<llvm::StringLiteral, 4> queries{"block_id", "thread_id", "grid_dim",
                                                       "block_dim"};
  if (const auto* query = llvm::find(queries, op->getName().stripDialect());
      query != queries.end() && !importer.launch.empty()) {
    Expr value = importer.launch.at(
        3 * (query - queries.begin()) +
        int(op->getAttrOfType<mlir::gpu::DimensionAttr>("dimension").getValue()));
    if (auto bound = op->getAttrOfType<mlir::IntegerAttr>("upper_bound"))
      importer.assume(
          apply(query->ends_with("_id") ? Op::Lt : Op::Le, {value, number(bound.getInt())}),
          FaultKind::Undefined, "is past its upper bound");
    return importer.define(value);
  }
  if (mlir::isa<mlir::gpu::BarrierOp>(op) && !importer.launch.empty())
    return importer.body.push_back(Barrier{});
  auto launch = mlir::dyn_cast<mlir::gpu::LaunchOp>(op);
  if (!launch || op->getNumResults() > 0 || !launch.getAsyncDependencies().empty() ||
      launch.hasClusterSize() || !launch.getBody().hasOneBlock() || !importer.launch.empty())
    importer.unsupported(launch ? "tokens, clusters or several blocks" : "");

  Point counts =
      importer.pointOf({launch.getGridSizeX(), launch.getGridSizeY(), launch.getGridSizeZ(),
                        launch.getBlockSizeX(), launch.getBlockSizeY(), launch.getBlockSizeZ()});
  for (unsigned i = 0; i < counts.size(); ++i)
    importer.launch.push_back(
        Expr::variable(importer.nameOf(launch.getBody().getArgument(i)), i64));
  llvm::append_range(importer.launch, counts);
  auto allocate = [&](mlir::ValueRange attributions) {
    for (mlir::Value buffer : attributions) {
      auto type = mlir::cast<mlir::MemRefType>(buffer.getType());
      if (!type.hasStaticShape() || !type.getLayout().isIdentity() ||
          !type.getElementType().isIntOrIndexOrFloat())
        importer.unsupported("an attribution of this type");
      importer.bind(buffer, importer.allocate(importer.typeOf(type), pointOf(type.getShape()),
                                              importer.nameOf(buffer)));
    }
  };
  Block shared = importer.nested([&] { allocate(launch.getWorkgroupAttributions()); });
  llvm::SaveAndRestore together(importer.isInParallel, true);
  Block body = importer.repeated(true, [&] {
    allocate(launch.getPrivateAttributions());
    importer.importBlock(
        launch.getBody().front(),
        std::vector<Importer::Meaning>(importer.launch.begin(), importer.launch.end()));
  });
  for (size_t i : {3, 4, 5, 0, 1, 2}) {
    if (i == 0) body.insert(body.begin(), shared.begin(), shared.end());
    body = {For{importer.launch[i], number(0), counts[i],
                i < 3 ? LoopKind::GpuBlock : LoopKind::GpuThread, std::move(body)}};
  }
  importer.body.push_back(std::move(body[0]));
  importer.launch.clear();
}

} // namespace plumb::internal
