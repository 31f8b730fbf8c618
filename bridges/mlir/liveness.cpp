#include "bridges/mlir/liveness.h"

#include "ir/walk.h"

namespace plumb::internal {
namespace {

using MemRef = Importer::MemRef;

Expr placeOf(const MemRef& cell) { return load(i64, cell.pointer.buffers[0], number(0)); }
Expr isDead(const MemRef& cell) { return equal(placeOf(cell), number(0)); }

/// Calls `visit` with each cell that the memref may have, and when it has that one.
void forEachCell(Importer& importer, const MemRef& memref,
                 const std::function<void(const MemRef&, const Expr&)>& visit) {
  for (auto [i, buffer] : llvm::enumerate(memref.pointer.buffers))
    if (auto cell = importer.liveCells.find(importer.baseOf(buffer).first);
        cell != importer.liveCells.end())
      visit(cell->second, memref.pointer.isAt(i));
}

void markDead(Importer& importer, const MemRef& memref) {
  forEachCell(importer, memref, [&](const MemRef& cell, const Expr& isChosen) {
    importer.body.emplace_back(Store{placeOf(cell), select(isChosen, number(0), placeOf(cell))});
  });
}

} // namespace

void startLife(Importer& importer, const Expr& buffer) {
  if (!importer.tracksLiveness) return;
  const MemRef& cell = importer.liveCells[buffer] =
      importer.allocate(i64, {}, buffer.name() + ".live");
  importer.body.emplace_back(Store{placeOf(cell), number(1)});
}

void assumeLive(Importer& importer, const MemRef& memref, const Expr& mask) {
  forEachCell(importer, memref, [&](const MemRef& cell, const Expr& isChosen) {
    importer.assume(select(both(mask, isChosen), negation(isDead(cell)), boolean(true)),
                    FaultKind::Lifetime, "uses memory that was freed");
  });
  for (size_t place : importer.freedArguments)
    for (const Expr& buffer : memref.pointer.buffers) {
      const Parameter& freed = importer.function.parameters[place];
      const Parameter* used = importer.function.parameter(importer.baseOf(buffer).first);
      if (used != nullptr && used != &freed && used->isWritten() &&
          (!globalTag(used->symbol) ||
           importer.imported.returnedByCallees.contains(used->symbol.name())))
        importer.assume(negation(isDead(importer.liveCells.at(freed.symbol))),
                        FaultKind::Unsupported, "uses an argument after it has freed another");
    }
}

void endLife(Importer& importer, const MemRef& memref) {
  const std::vector<Expr>& buffers = memref.pointer.buffers;
  for (const Expr& buffer : buffers)
    if (const Parameter* argument = importer.function.parameter(buffer);
        argument != nullptr && !globalTag(buffer) && argument->isWritten() &&
        !importer.liveCells.contains(buffer) && buffers.size() == 1)
      throw Importer::FreedArgument{size_t(argument - importer.function.parameters.data())};
  bool isPlain = buffers.size() == 1 &&
                 (!importer.onHeap.contains(buffers[0]) ||
                  llvm::is_contained(llvm::map_range(importer.body, boundBy), buffers[0]));
  if (!importer.tracksLiveness && !isPlain) throw Importer::ConditionalFree();
  if (!importer.tracksLiveness) return importer.release(buffers[0]);
  assumeLive(importer, memref, boolean(true));
  for (auto [i, buffer] : llvm::enumerate(buffers)) {
    if (!importer.liveCells.contains(buffer)) {
      importer.assume(negation(memref.pointer.isAt(i)), FaultKind::Unsupported,
                      "frees memory that its function did not allocate");
      continue;
    }
    if (!importer.sharing.free(buffer)) importer.staleCopy();
    importer.caveats.freed += int(importer.onHeap.erase(buffer));
    if (importer.function.parameter(buffer) != nullptr) continue;
    importer.freedConditionally.insert(importer.bufferOf(importer.liveCells.at(buffer)));
  }
  markDead(importer, memref);
}

void giveToCaller(Importer& importer, const MemRef& memref) { markDead(importer, memref); }

void showFreedArguments(Importer& importer) {
  for (size_t place : importer.freedArguments) {
    Parameter argument = importer.function.parameters[place];
    Expr isFreed = importer.named(isDead(importer.liveCells.at(argument.symbol)));
    std::string name = concat("whether parameter ", place + 1, " is freed");
    MemRef shown = addDense(importer, name, {Type::UInt, 1}, {}, Parameter::InOut);
    importer.imported.globals[name] = name;
    Expr flag = read(importer.bufferOf(shown), {});
    importer.body.emplace_back(Store{flag, select(isFreed, constant(flag.type(), 1), flag)});
    Point sizes;
    for (const Parameter::Dimension& d : argument.dimensions) sizes.push_back(cast(i64, d.extent));
    importer.forEachPoint(sizes, [&](const Point& at) {
      importer.body.emplace_back(
          Store{read(argument.symbol, at, isFreed),
                poisonIf(boolean(true), constant(argument.symbol.type(), 0))});
    });
  }
}

void assumeNoLeaks(Importer& importer) {
  if (importer.freedConditionally.empty()) return;
  forEachBlock(importer.body, [&](Block& block) {
    Block checks;
    for (const Stmt& stmt : block)
      if (Expr cell = boundBy(stmt); importer.freedConditionally.contains(cell))
        checks
            .emplace_back(Assume{equal(load(i64, cell, number(0)), number(0)),
                                 FaultKind::Unsupported,
                                 concat(llvm::StringRef(cell.name()).rsplit('.').first.str(),
                                        " is freed on only some paths")})
            .line = stmt.line;
    bool returns = !block.empty() && block.back().as<Return>() != nullptr;
    block.insert(block.end() - (returns ? 1 : 0), checks.begin(), checks.end());
  });
}

} // namespace plumb::internal
