// The ExprEmitter's strided vector accesses, as dense ones with shuffles. In bridges/llvm,
// shuffles.cpp reads them back.

#include "ir/build.h"
#include "ir/limits.h"
#include "ir/prefetch.h"
#include "ir/walk.h"
#include "passes/analysis/linear.h"
#include "passes/analysis/simplify.h"
#include "passes/codegen/expr_emitter.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Support/SaveAndRestore.h>

#include <map>

namespace plumb::internal {
namespace {

using llvm::Value;

constexpr int64_t mostChannels = 4;
/// In bytes.
constexpr int widestPiece = 32;

/// The stride of a plain vector store, or 0.
int64_t strideOf(const Stmt& stmt) {
  const auto* store = stmt.as<Store>();
  if (store == nullptr || store->isAtomic || !isPlainVector(store->target)) return 0;
  const Expr& index = store->target.indices()[0];
  return index.is(Op::Ramp) ? index[1].asInt().value_or(0) : 0;
}

} // namespace

/// With one load for all channels, LLVM sees when taking them apart and putting them back cancel.
void ExprEmitter::findChannels(std::span<const Stmt> statements, int count,
                               const std::function<Expr(const Expr&)>& expand) {
  // By where they start, but for a constant; and then by that constant.
  ExprMap<std::map<Wide, std::vector<Expr>>> rows;
  for (const Stmt& stmt : statements) {
    const Expr& value = stmt.as<Let>() != nullptr ? stmt.as<Let>()->value : stmt.as<Store>()->value;
    for (const Expr& access : accessesIn(value)) {
      const Expr& index = access.indices()[0];
      if (!isPlainVector(access) || !index.is(Op::Ramp) || !index[1].isInt(count) ||
          index.readsMemory() || access.type().lanes * count > limits::lanes)
        continue;
      Linear start = Linear::of(expand(index[0]));
      Wide offset = std::exchange(start.constant, 0);
      if (start.fits())
        rows[internal::load(access.type().element(), access.accessed(),
                            ramp(start.toExpr(), index[1], access.type().lanes))][offset]
            .push_back(access);
    }
  }
  for (auto& [row, loads] : rows)
    for (auto first = loads.begin(); std::distance(first, loads.end()) >= count;) {
      if (std::next(first, count - 1)->first != first->first + count - 1) {
        ++first;
        continue;
      }
      auto run = std::make_shared<Value*>();
      for (int offset = 0; offset < count; ++offset, ++first)
        for (const Expr& access : first->second) channelLoads[access] = {offset, run};
    }
}

Value* ExprEmitter::loadChannel(const Expr& access, const Channel& channel) {
  Type type = access.type();
  const Expr& index = access.indices()[0];
  int count = int(index[1].asInt().value());
  if (*channel.run == nullptr) {
    llvm::Type* element = typeOf(type.element());
    Value* start = builder.CreateGEP(element, symbols.at(access.accessed()), emit(index[0]));
    *channel.run = builder.CreateAlignedLoad(
        llvm::FixedVectorType::get(element, count * type.lanes),
        builder.CreateGEP(element, start, builder.getInt64(-channel.offset)),
        llvm::Align(std::min(access.alignment(), type.bytes())));
  }
  return builder.CreateShuffleVector(*channel.run,
                                     llvm::createStrideMask(channel.offset, count, type.lanes));
}

std::optional<LanePattern> ExprEmitter::patternOf(const Expr& access) {
  const Expr& index = access.indices()[0];
  if (!isPlainVector(access) || !indexArithmetic.includes(index)) return std::nullopt;
  std::optional<LanePattern> pattern = LanePattern::of(index, lets);
  int64_t widestStep = access.type().bytes() <= 2 ? 8 : 4;
  return pattern && std::abs(pattern->step) <= widestStep ? pattern : std::nullopt;
}

Value* ExprEmitter::loadByShuffle(const Expr& access) {
  if (auto found = channelLoads.find(access); found != channelLoads.end())
    return loadChannel(access, found->second);
  Type type = access.type();
  const Expr& index = access.indices()[0];
  std::optional<LanePattern> pattern = patternOf(access);
  if (!pattern || (index.is(Op::Ramp) && index[1].isInt(1))) return nullptr;

  // The lanes of each phase come from one window of memory, which is loaded in pieces. The last
  // piece is moved back, so that it ends with the last element that is wanted.
  int count = type.lanes / pattern->period;
  int step = int(pattern->step);
  int low = std::min(0, (count - 1) * step);
  int span = (count - 1) * std::abs(step) + 1;
  int width = std::min(count, span);
  while (2 * width <= span && 2 * width * type.bytes() <= widestPiece) width *= 2;
  int piecesEach = (span + width - 1) / width;
  auto offsetOf = [&](int piece) {
    return bugs.has("codegen-window-overruns") ? piece * width
                                               : std::min(piece * width, span - width);
  };
  llvm::Type* element = typeOf(type.element());
  std::vector<Value*> starts;
  for (const Expr& start : pattern->starts)
    starts.push_back(builder.CreateGEP(element, symbols.at(access.accessed()), emit(start)));
  std::vector<Value*> pieces;
  for (Value* start : starts)
    for (int piece = 0; piece < piecesEach; ++piece)
      pieces.push_back(builder.CreateAlignedLoad(
          llvm::FixedVectorType::get(element, width),
          builder.CreateGEP(element, start, builder.getInt64(low + offsetOf(piece))),
          llvm::Align(std::min(access.alignment(), type.bytes()))));
  std::vector<int> picks;
  for (int lane = 0; lane < type.lanes; ++lane) {
    int offset = lane / pattern->period * step - low;
    int piece = offset / width;
    picks.push_back((lane % pattern->period * piecesEach + piece) * width + offset -
                    offsetOf(piece));
  }
  return builder.CreateShuffleVector(
      pieces.size() == 1 ? pieces[0] : llvm::concatenateVectors(builder, pieces), picks);
}

size_t ExprEmitter::storeInterleaved(std::span<const Stmt> statements) {
  // The first channel's loads may have names, and come before its store.
  auto store = statements.begin();
  if (const auto* let = store->as<Let>(); let != nullptr && let->value.readsMemory())
    store = std::ranges::find_if(statements, [](const Stmt& stmt) { return !stmt.as<Let>(); });
  int64_t channels = store != statements.end() ? strideOf(*store) : 0;
  if (channels < 2 || channels > mostChannels) return 0;
  const Expr& first = store->as<Store>()->target;
  ExprMap<Expr> ahead;
  ExprMap<Expr> expanded;
  std::function<Expr(const Expr&)> expand = [&](const Expr& e) {
    if (auto found = expanded.find(e); found != expanded.end()) return found->second;
    const ExprMap<Expr>& known = ahead.contains(e) ? ahead : lets;
    Expr whole = known.contains(e) && !known.at(e).readsMemory() ? expand(known.at(e))
                                                                 : mapOperands(e, expand);
    if (whole.is(Op::Cast) && whole.type() == i64 && whole[0].type() == i32) {
      Linear narrow = Linear::of(whole[0]);
      whole = constant(i64, narrow.constant);
      for (const auto& [atom, coefficient] : narrow.terms)
        whole = whole + cast(i64, atom) * constant(i64, coefficient);
    }
    return expanded[e] = whole;
  };

  size_t count = 0;
  for (int64_t channel = 0; channel < channels; ++count) {
    if (count == statements.size()) return 0;
    const Stmt& stmt = statements[count];
    if (const auto* let = stmt.as<Let>()) {
      if (mentions(let->value, first.accessed()) || isPrefetch(let->value)) return 0;
      ahead[let->var] = let->value;
      continue;
    }
    if (strideOf(stmt) != channels) return 0;
    const auto& [target, value, step, isAtomic] = *stmt.as<Store>();
    const Expr& start = target.indices()[0][0];
    if (target.accessed() != first.accessed() || target.type() != first.type() ||
        mentions(value, first.accessed()) || start.readsMemory() ||
        !simplify(expand(start - first.indices()[0][0])).isInt(channel++))
      return 0;
  }

  Type type = first.type();
  Value* pointer = nullptr;
  findChannels(statements.first(count), int(channels), expand);
  std::vector<Value*> values;
  llvm::SaveAndRestore straight(mayBranch, false);
  for (const Stmt& stmt : statements.first(count)) {
    startStatement();
    if (const auto* let = stmt.as<Let>()) {
      bind(*let);
      continue;
    }
    if (pointer == nullptr)
      pointer = builder.CreateGEP(typeOf(type.element()), symbols.at(first.accessed()),
                                  emit(first.indices()[0][0]));
    // The cast does nothing but mark where the store stood.
    Value* value = emit(stmt.as<Store>()->value);
    values.push_back(builder.Insert(new llvm::BitCastInst(value, value->getType())));
  }
  channelLoads.clear();
  if (bugs.has("codegen-channels-swapped")) std::swap(values.front(), values.back());
  builder.CreateAlignedStore(
      builder.CreateShuffleVector(llvm::concatenateVectors(builder, values),
                                  llvm::createInterleaveMask(type.lanes, channels)),
      pointer, llvm::Align(std::min(first.alignment(), type.bytes())));
  return count;
}

} // namespace plumb::internal
