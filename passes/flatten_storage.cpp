// Turns each sized Realize into an allocation, and coordinates into 64-bit flat indices. From here
// on steps are checked against each other and not against the algorithm, so its hints go.

#include "ir/bindings.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "passes/analysis/simplify.h"
#include "passes/passes.h"

namespace plumb::internal {
namespace {

/// Rows that lie a multiple of a large power of two apart compete for a few sets of the cache.
Expr padded(const Expr& extent, Type element) {
  constexpr int conflicting = 1024, cacheLine = 64;
  return extent + select(equal(extent % (conflicting / element.bytes()), integer(0)),
                         integer(cacheLine / element.bytes()), integer(0));
}

class Flattener {
public:
  Flattener(const Function& function, const PassContext& context) : context(context) {
    for (const Parameter& parameter : function.parameters) {
      Layout& layout = layouts[parameter.symbol] = {parameter.symbol, {}};
      for (const Parameter::Dimension& d : parameter.dimensions)
        layout.dimensions.push_back({d.min, d.stride, 0});
    }
  }

  void flatten(Block& block) {
    Block result;
    result.reserve(block.size());
    for (Stmt& stmt : block) {
      if (const auto* realize = stmt.as<Realize>()) {
        allocate(*realize, result);
        continue;
      }
      if (const auto* let = stmt.as<Let>()) surroundings.bind(*let);
      if (auto* store = stmt.as<Store>()) store->step.clear();
      if (auto* loop = stmt.as<For>()) loop->reaches = {};
      if (auto* produce = stmt.as<Produce>()) produce->hint.reset();
      for (Expr* e : expressionsOf(stmt))
        if (e->readsMemory())
          *e = rewrite(*e,
                       [&](const Expr& part) { return part.is(Op::Read) ? flatten(part) : part; });
      for (Block* nested : blocksOf(stmt)) flatten(*nested);
      result.push_back(std::move(stmt));
    }
    block = std::move(result);
  }

private:
  struct Layout {
    struct Dimension {
      Expr min, stride;
      int fold = 0;
    };
    Expr buffer;
    std::vector<Dimension> dimensions;
  };

  /// Not if the schedule aligns, places or hoists the storage, or is for a GPU.
  [[nodiscard]] bool mayPadRows(const Realize& realize, const FuncSchedule& schedule) const {
    return realize.dimensions.size() > 1 && !schedule.hoist && schedule.memory == Memory::Auto &&
           schedule.dimensions[schedule.storageOrder[0]].alignment == 1 &&
           context.pipeline.schedule.firstGpuLoop() == nullptr;
  }

  void allocate(const Realize& realize, Block& out) {
    const std::string& name = realize.buffer.name();
    const FuncSchedule& schedule = context.scheduleOf(name);
    // A new symbol, since one func can have several Realizes, and hoisting may bring them together.
    Layout layout{Expr::buffer(name, realize.buffer.type()),
                  std::vector<Layout::Dimension>(realize.dimensions.size())};
    Allocate allocation{
        layout.buffer, {}, realize.buffer.type().bytes(), schedule.storageOrder, schedule.memory};
    auto named = [&](const char* what, int d, const Expr& value) {
      if (std::optional<int64_t> known = surroundings.constantValue(value))
        return constant(value.type(), *known);
      Let let{Expr::variable(concat(name, '.', what, '.', d), value.type()), simplify(value)};
      surroundings.bind(let);
      out.emplace_back(let);
      return let.var;
    };
    Expr stride = constant(i64, 1);
    for (int d : schedule.storageOrder) {
      const auto& [bounds, fold] = realize.dimensions[d];
      int alignment = schedule.dimensions[d].alignment;
      Expr extent = fold != 0 ? integer(fold) : bounds.max - bounds.min + 1;
      layout.dimensions[d] = {fold != 0 ? Expr() : named("min", d, bounds.min),
                              named("stride", d, stride), fold};
      extent = named("extent", d, (extent + (alignment - 1)) / alignment * alignment);
      if (allocation.extents.empty() && mayPadRows(realize, schedule) && !extent.is(Op::Const))
        extent = named("padded", d, padded(extent, realize.buffer.type()));
      allocation.extents.push_back(extent);
      stride = layout.dimensions[d].stride * cast(i64, allocation.extents.back());
    }
    out.emplace_back(allocation);
    layouts[realize.buffer] = layout;
  }

  Expr flatten(const Expr& access) const {
    const Layout& layout = layouts.at(access.accessed());
    Expr index;
    for (size_t d = 0; d < layout.dimensions.size(); ++d) {
      const auto& [min, stride, fold] = layout.dimensions[d];
      const Expr& coordinate = access.indices()[d];
      // Arithmetic on loaded data is not simplified, so a table's origin of 0 is left out here.
      Expr offset = cast(i64, simplify(fold != 0      ? coordinate % fold
                                       : min.isInt(0) ? coordinate
                                                      : coordinate - min));
      if (!stride.isInt(1)) offset = offset * stride;
      index = index ? index + offset : offset;
    }
    return load(access.type(), layout.buffer, index ? index : constant(i64, 0), access.mask());
  }

  const PassContext& context;
  Surroundings surroundings;
  ExprMap<Layout> layouts;
};

} // namespace

Function flattenStorage(const Function& function, const PassContext& context) {
  Block body = function.statements();
  Flattener(function, context).flatten(body);
  removeDeadLets(body);
  return {function.name, function.parameters, {}, std::move(body)};
}

} // namespace plumb::internal
