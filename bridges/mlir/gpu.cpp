// A launch is loops over blocks and threads, on the host's own memory.

#include "bridges/mlir/attributes.h"
#include "bridges/mlir/pointers.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/Support/SaveAndRestore.h>
#include <mlir/Dialect/GPU/IR/GPUDialect.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>

namespace plumb::internal {
namespace {

namespace gpu = mlir::gpu;
using Meanings = std::vector<Importer::Meaning>;

/// The order of `Importer::launch`, in which each has an x, a y and a z.
constexpr std::array<llvm::StringLiteral, 4> queries{"block_id", "thread_id", "grid_dim",
                                                     "block_dim"};
constexpr std::array<llvm::StringLiteral, 4> registers{"ctaid", "tid", "nctaid", "ntid"};
constexpr size_t axes = 3, grid = 2 * axes, block = 3 * axes;
constexpr unsigned sharedAddressSpace = 3;
constexpr const char* withinLimits = "each launch is within the device's limits on its sizes";

std::string nameAt(size_t place) {
  return concat('%', queries.at(place / axes).str(), '_', "xyz"[place % axes]);
}

/// What has this place in `Importer::launch`. Outside a launch, it is that of any one thread.
Expr launchValue(Importer& importer, size_t place) {
  constexpr int64_t mostThreads = 1024;
  if (!importer.launch.empty()) return importer.launch.at(place);
  importer.imported.assumptions.insert(withinLimits);
  if (place >= grid)
    return importer.ofMachine(nameAt(place), 1, place < block ? INT32_MAX : mostThreads);
  return minimum(importer.ofMachine(nameAt(place), 0, INT32_MAX),
                 launchValue(importer, place + grid) - 1);
}

template <class Launch> Point countsOf(Importer& importer, Launch op) {
  if (op.hasClusterSize() || !importer.launch.empty())
    importer.unsupported("clusters, or another launch around it");
  return importer.pointOf({op.getGridSizeX(), op.getGridSizeY(), op.getGridSizeZ(),
                           op.getBlockSizeX(), op.getBlockSizeY(), op.getBlockSizeZ()});
}

/// `share` allocates what the threads of a block share, and `run` is one thread.
void launch(Importer& importer, const Point& counts,
            const std::function<std::string(size_t)>& nameOf, const std::function<void()>& share,
            const std::function<void()>& run) {
  for (size_t i = 0; i < counts.size(); ++i)
    importer.launch.push_back(Expr::variable(nameOf(i), i64));
  llvm::append_range(importer.launch, counts);
  importer.imported.assumptions.insert(withinLimits);
  Block shared = importer.nested(share);
  llvm::SaveAndRestore together(importer.isInParallel, true);
  Block body = importer.repeated(true, run);
  for (size_t i : {3, 4, 5, 0, 1, 2}) {
    if (i == 0) body.insert(body.begin(), shared.begin(), shared.end());
    body = {For{importer.launch[i], number(0), counts[i],
                i < axes ? LoopKind::GpuBlock : LoopKind::GpuThread, std::move(body)}};
  }
  importer.body.push_back(std::move(body[0]));
  importer.launch.clear();
}

void launchRegion(Importer& importer, gpu::LaunchOp op) {
  launch(
      importer, countsOf(importer, op),
      [&](size_t i) { return importer.nameOf(op.getBody().getArgument(i)); },
      [&] { allocateAttributions(importer, op.getWorkgroupAttributions()); },
      [&] {
        allocateAttributions(importer, op.getPrivateAttributions());
        importRegion(importer, op.getBody(),
                     Meanings(importer.launch.begin(), importer.launch.end()), {});
      });
}

/// A kernel may say how it is launched, and then no other way is defined.
void assumeLaunchedAsSaid(Importer& importer, mlir::Operation* kernel) {
  auto assume = [&](const Expr& condition, llvm::StringRef attribute) {
    importer.assume(condition, FaultKind::Undefined, "does not keep to " + attribute.str());
  };
  for (auto [name, first] : {std::pair("known_grid_size", grid),
                             {"gpu.known_grid_size", grid},
                             {"known_block_size", block},
                             {"gpu.known_block_size", block},
                             {"nvvm.maxntid", block}}) {
    if (!kernel->hasAttr(name)) continue;
    auto sizes = kernel->getAttrOfType<mlir::DenseI32ArrayAttr>(name);
    if (!sizes || sizes.size() > int64_t{axes}) importer.unsupported(concat("this ", name));
    Expr threads = number(1);
    Expr most = number(1);
    for (size_t axis = 0; axis < axes; ++axis) {
      const Expr& count = importer.launch[first + axis];
      Expr said = number(int64_t(axis) < sizes.size() ? sizes[axis] : 1);
      if (llvm::StringRef(name).contains("known") && count != said)
        assume(equal(count, said), name);
      threads = times(threads, count);
      most = times(most, said);
    }
    if (threads != most && !llvm::StringRef(name).contains("known"))
      assume(atMost(threads, most), name);
  }
}

/// Once a kernel is lowered, its attributions are globals. Returns their paths.
std::vector<std::string> allocateSharedGlobals(Importer& importer, mlir::Operation* kernel) {
  std::vector<std::string> paths;
  for (auto global : kernel->getBlock()->getOps<mlir::LLVM::GlobalOp>()) {
    if (global.getAddrSpace() != sharedAddressSpace || global.getValueOrNull() ||
        global.getInitializerBlock() != nullptr || global.getConstant())
      continue;
    Type element = scalarTypeIn(importer, global.getType());
    int64_t count = strideOf(importer, global.getType()) / element.bytes();
    // One of no size stands for what the launch asks for.
    if (count == 0) continue;
    paths.push_back(importer.module.pathOf(global));
    importer.globals[paths.back()] =
        importer.allocate(element, {number(count)}, "%" + global.getName().str());
  }
  return paths;
}

void runKernel(Importer& importer, mlir::FunctionOpInterface kernel, const Point& counts,
               const std::function<void()>& run) {
  if (mlir::isa<mlir::LLVM::LLVMFuncOp>(kernel) && !kernel->hasAttr("nvvm.kernel"))
    importer.unsupported("a lowered kernel that is not marked as one of NVVM's");
  auto attributed = mlir::dyn_cast<gpu::GPUFuncOp>(kernel.getOperation());
  std::vector<std::string> shared;
  launch(
      importer, counts, nameAt,
      [&] {
        assumeLaunchedAsSaid(importer, kernel);
        if (attributed) allocateAttributions(importer, attributed.getWorkgroupAttributions());
        shared = allocateSharedGlobals(importer, kernel);
      },
      [&] {
        if (attributed) allocateAttributions(importer, attributed.getPrivateAttributions());
        run();
      });
  for (const std::string& path : shared) importer.globals.erase(path);
}

void launchKernel(Importer& importer, gpu::LaunchFuncOp op) {
  auto kernel =
      mlir::dyn_cast_or_null<mlir::FunctionOpInterface>(importer.module.lookUp(op, op.getKernel()));
  if (!kernel || kernel.isExternal() || op.getAsyncObject())
    importer.unsupported("a stream, or a kernel whose body is not here");
  if (mlir::DataLayout::closest(kernel).getTypeSizeInBits(mlir::IndexType::get(op.getContext())) !=
      u64.bits)
    importer.unsupported("a kernel whose index does not have 64 bits");
  noteAttributes(kernel, FunctionRole::Launched, importer.caveats);
  Meanings given;
  for (mlir::Value operand : op.getKernelOperands()) given.push_back(importer.meaningOf(operand));
  given = lowerArguments(importer, given, op.getKernelOperands().getTypes(), kernel).values;
  runKernel(importer, kernel, countsOf(importer, op), [&] { inlineBody(importer, kernel, given); });
}

/// False unless the op is a query of the launch.
bool importQuery(Importer& importer) {
  mlir::Operation* op = importer.op;
  const auto* query = llvm::find(queries, op->getName().stripDialect());
  bool isGlobal = mlir::isa<gpu::GlobalIdOp>(op);
  if (query == queries.end() && !isGlobal) return false;
  auto along = [&, axis = size_t(op->getAttrOfType<gpu::DimensionAttr>("dimension").getValue())](
                   size_t first) { return launchValue(importer, first + axis); };
  Expr value =
      isGlobal ? along(0) * along(block) + along(axes) : along(axes * (query - queries.begin()));
  if (auto bound = op->getAttrOfType<mlir::IntegerAttr>("upper_bound"))
    importer.assume(apply(isGlobal || query->ends_with("_id") ? Op::Lt : Op::Le,
                          {value, number(bound.getInt())}),
                    FaultKind::Undefined, "is past its upper bound");
  importer.define(value);
  return true;
}

/// Each op waits for the one before it, and the host for the last, so they run in order.
void followTokens(Importer& importer, gpu::AsyncOpInterface op) {
  if (!op.getAsyncToken() && op.getAsyncDependencies().empty()) return;
  if (op->getParentOp() != importer.callers[0] || !op->getParentRegion()->hasOneBlock())
    importer.unsupported("tokens, in a loop, a branch or a callee");
  for (mlir::Value token : op.getAsyncDependencies())
    if (!llvm::isa_and_present<gpu::AsyncOpInterface>(token.getDefiningOp()))
      importer.unsupported("a token that no op of the device gave");
  if (op.getAsyncToken()) importer.bind(op.getAsyncToken(), constant(u64, 0));
  if (importer.runningOnDevice || !mlir::isa<gpu::WaitOp>(op))
    importer.runningOnDevice = op.getAsyncToken();
}

/// False unless the op allocates, frees, copies or fills.
bool importMemoryOp(Importer& importer) {
  if (!importer.launch.empty()) return false;
  bool known = true;
  llvm::TypeSwitch<mlir::Operation*>(importer.op)
      .Case([](gpu::WaitOp) {})
      .Case([&](gpu::AllocOp op) {
        if (!op.getType().getLayout().isIdentity()) importer.unsupported("a layout");
        Importer::MemRef memory = importer.allocate(
            importer.resultType(), importer.mixed(op.getType().getShape(), op.getDynamicSizes()),
            importer.resultName());
        importer.define(memory);
        noteOnHeap(importer, memory);
        importer.onDevice.insert(importer.bufferOf(memory));
      })
      .Case(
          [&](gpu::DeallocOp op) { freeMemory(importer, importer.memrefOf(op.getMemref()), true); })
      .Case([&](gpu::MemcpyOp op) {
        importer.copy(importer.memrefOf(op.getSrc()), importer.memrefOf(op.getDst()));
      })
      .Case([&](gpu::MemsetOp op) {
        Importer::MemRef memory = importer.memrefOf(op.getDst());
        importer.forEachPoint(memory.sizes, [&](const Point& at) {
          importer.store(memory, at, importer.valueOf(op.getValue()));
        });
      })
      .Default([&](mlir::Operation*) { known = false; });
  if (known && mlir::isa<gpu::AllocOp, gpu::DeallocOp>(importer.op))
    importer.imported.assumptions.insert("the host and the device can each use the other's memory");
  return known;
}

} // namespace

void allocateAttributions(Importer& importer, mlir::ValueRange attributions) {
  for (mlir::Value buffer : attributions) {
    auto type = mlir::cast<mlir::MemRefType>(buffer.getType());
    if (!type.hasStaticShape() || !type.getLayout().isIdentity() ||
        !type.getElementType().isIntOrIndexOrFloat())
      importer.unsupported("an attribution of this type");
    importer.bind(buffer, importer.allocate(importer.typeOf(type), pointOf(type.getShape()),
                                            importer.nameOf(buffer)));
  }
}

bool isKernel(mlir::Operation* function) {
  return function->hasAttr("gpu.kernel") || function->hasAttr("nvvm.kernel");
}

void launchAlone(Importer& importer, mlir::FunctionOpInterface kernel,
                 const std::function<void()>& run) {
  if (kernel.getNumResults() > 0) importer.unsupported("a kernel that has results");
  // Its callers rely on the one, and launch it by the other.
  importer.caveats.guarantees.insert("is a kernel");
  importer.caveats.promises.insert("is a kernel");
  Point counts;
  for (size_t place = grid; place < block + axes; ++place)
    counts.push_back(launchValue(importer, place));
  runKernel(importer, kernel, counts, run);
}

void checkAgainstDevice(Importer& importer) {
  mlir::Operation* op = importer.op;
  if (!importer.runningOnDevice || !importer.launch.empty() ||
      llvm::is_contained({"arith", "index"}, op->getName().getDialectNamespace()))
    return;
  auto async = mlir::dyn_cast<gpu::AsyncOpInterface>(op);
  if (!async || !llvm::is_contained(async.getAsyncDependencies(), importer.runningOnDevice))
    importer.unsupported("a device that may still be running");
}

void importGpu(Importer& importer) {
  if (auto op = mlir::dyn_cast<gpu::AsyncOpInterface>(importer.op)) followTokens(importer, op);
  if (auto op = mlir::dyn_cast<gpu::LaunchOp>(importer.op)) return launchRegion(importer, op);
  if (auto op = mlir::dyn_cast<gpu::LaunchFuncOp>(importer.op)) return launchKernel(importer, op);
  if (mlir::isa<gpu::BarrierOp>(importer.op) && !importer.launch.empty())
    return importer.body.push_back(Barrier{});
  if (!importQuery(importer) && !importMemoryOp(importer) && !importMatrixOp(importer))
    importer.unsupported();
}

void importNvvm(Importer& importer) {
  mlir::Operation* op = importer.op;
  llvm::StringRef name = op->getName().getStringRef();
  if (name == "nvvm.barrier0" && !importer.launch.empty())
    return importer.body.push_back(Barrier{});
  auto [kind, axis] = name.consume_front("nvvm.read.ptx.sreg.")
                          ? name.split('.')
                          : std::pair<llvm::StringRef, llvm::StringRef>();
  const auto* found = llvm::find(registers, kind);
  if (found == registers.end() || axis.size() != 1 || importer.resultType() != u32)
    importer.unsupported();
  Expr value = launchValue(importer, axes * (found - registers.begin()) + (axis[0] - 'x'));

  if (auto range = op->getAttrOfType<mlir::LLVM::ConstantRangeAttr>("range")) {
    if (range.getLower().uge(range.getUpper())) importer.unsupported("a range that wraps");
    importer.assume(both(atMost(number(int64_t(range.getLower().getZExtValue())), value),
                         less(value, number(int64_t(range.getUpper().getZExtValue())))),
                    FaultKind::Unsupported, "is outside its range");
  }
  importer.define(cast(u32, value));
}

} // namespace plumb::internal
