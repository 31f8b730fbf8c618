#include "gui/model/recorder.h"

#include "ir/error.h"
#include "ir/walk.h"

#include <algorithm>

namespace plumb::internal {
namespace {

using Point = Recording::Point;

/// An index outside the storage goes before its first row, or after its last.
Point pointAt(Wide element, std::span<const Storage::Dimension> shape) {
  Point point(shape.size());
  element = std::clamp<Wide>(element, INT32_MIN, INT32_MAX);
  for (size_t d = shape.size(); d-- > 0;) {
    Wide stride = std::max<int64_t>(shape[d].stride, 1);
    Wide rest = modulo(element, stride);
    point[d] = shape[d].min + int64_t((element - rest) / stride);
    element = rest;
  }
  return point;
}

} // namespace

Recording::Recorder::Recorder(Recording& recording) : made(recording) {
  const Function& function = *made.function;
  Listing listing = function.origin ? Listing() : list(function);
  int scope = -1;
  for (const Parameter& parameter : function.parameters)
    for (const Expr& variable : parameter.variables()) scope = bind(variable, scope);
  addSites(function.statements(), listing, scope);
  for (const Func& func : function.funcs)
    for (size_t s = 0; function.isAlgorithm() && s < func.stages.size(); ++s) {
      int inner = scope;
      for (size_t d = 0; d < func.rank(); ++d)
        if (func.isPure(s, d)) inner = bind(func.variables[d], inner);
      for (const ReductionVar& r : func.stages[s].domain) inner = bind(r.var, inner);
      addSite(&func.stages[s], listing.definitions.at(&func.stages[s]), inner);
    }
}

int Recording::Recorder::bind(const Expr& variable, int outer) {
  made.scopes.push_back({variable, outer});
  return int(made.scopes.size()) - 1;
}

void Recording::Recorder::addSite(const void* place, int line, int scope) {
  siteOf[place] = made.sites.size();
  made.sites.push_back({std::max(line - 1, 0), scope});
}

void Recording::Recorder::addSites(const Block& block, const Listing& listing, int scope) {
  for (const Stmt& stmt : block) {
    Expr bound = boundBy(stmt);
    int inner = bound && bound.is(Op::Var) ? bind(bound, scope) : scope;
    addSite(&stmt, made.function->origin ? stmt.line : listing.lines.at(&stmt), inner);
    for (const Block* nested : blocksOf(stmt)) addSites(*nested, listing, inner);
    if (stmt.as<Let>() != nullptr) scope = inner;
  }
}

void Recording::Recorder::addMoment(uint32_t site) {
  if (made.moments.size() >= mostMoments) throw Unsupported("the run is too long to record");
  made.momentsByLine[made.sites[site].line].push_back(made.moments.size());
  made.moments.push_back({site, uint32_t(made.touches.size())});
}

void Recording::Recorder::reach(const Stmt& stmt) {
  uint32_t site = siteOf.at(&stmt);
  uint32_t last = made.moments.empty() ? never : made.moments.back().site;
  // A foreign op is several of our statements, and a loop is reached for its first iteration too.
  bool goesOn = last != never && made.sites[last].line == made.sites[site].line &&
                (last < site || (last == site && stmt.as<For>() != nullptr));
  if (!std::exchange(isBetweenThreads, false) && goesOn)
    made.moments.back().site = site;
  else
    addMoment(site);
}

void Recording::Recorder::reach(const Stage& stage, bool isResumed) {
  if (!isResumed || made.moments.back().site != siteOf.at(&stage)) addMoment(siteOf.at(&stage));
}

void Recording::Recorder::finish() {
  if (const Stmt* blamed = made.outcome.stmt;
      blamed != nullptr && made.moments.size() < mostMoments &&
      (made.moments.empty() || made.lineAt(now()) != made.sites[siteOf.at(blamed)].line))
    addMoment(siteOf.at(blamed));
}

void Recording::Recorder::declare(const Expr& variable, uint32_t first) {
  made.registers[variable] = first;
}

void Recording::Recorder::assign(uint32_t place, Value value) {
  auto& values = made.history[place];
  if (values.empty() || values.back().second != value)
    values.emplace_back(isBetweenThreads ? now() + 1 : now(), value);
}

uint32_t Recording::Recorder::bufferNamed(const std::string& name, Type type, size_t rank) {
  auto [found, added] = bufferNumbers.try_emplace({name, rank}, made.buffers.size());
  if (added)
    made.buffers.push_back({name, type, -1, Point(rank, INT64_MAX), Point(rank, INT64_MIN)});
  return found->second;
}

void Recording::Recorder::cover(uint32_t buffer, const Point& point) {
  Buffer& box = made.buffers[buffer];
  for (size_t d = 0; d < point.size(); ++d) {
    box.min[d] = std::min(box.min[d], point[d]);
    box.max[d] = std::max(box.max[d], point[d]);
  }
}

void Recording::Recorder::create(const std::string& name, const Storage& storage,
                                 std::span<const int64_t> extents) {
  std::vector<Storage::Dimension> shape = storage.dimensions;
  Wide stride = 1;
  for (int64_t extent : extents) {
    shape.push_back({0, extent, int64_t(stride)});
    stride = std::min<Wide>(stride * std::max<int64_t>(extent, 1), INT32_MAX);
  }
  uint32_t buffer = bufferNamed(name, storage.element, shape.size());
  if (storage.isArgument) made.buffers[buffer].parameter = storage.number;
  for (size_t d = 0; d < shape.size(); ++d) {
    if (!shape[d].bounded || shape[d].folded || shape[d].extent <= 0) continue;
    Buffer& box = made.buffers[buffer];
    box.min[d] = std::min(box.min[d], shape[d].min);
    box.max[d] = std::max(box.max[d], shape[d].min + shape[d].extent - 1);
  }
  lives.insert_or_assign(&storage, Life{buffer, shape});
}

void Recording::Recorder::release(const Storage& storage) {
  for (const auto& [place, store] : std::exchange(lives.at(&storage).holds, {}))
    made.touches[store].expires = now() + 1;
}

void Recording::Recorder::attempt(const Touch& touch) {
  if (made.touches.size() >= mostTouches) throw Unsupported("the run is too long to record");
  touched = touch.storage != nullptr ? &lives.at(touch.storage) : nullptr;
  Point point = touch.byte
                    ? pointAt(divide(*touch.byte, touch.storage->element.bytes()), touched->shape)
                    : Point(touch.indices.begin(), touch.indices.end());
  auto [name, added] = textNumbers.try_emplace(touch.name, made.texts.size());
  if (added) made.texts.push_back(touch.name);
  made.touches.push_back({.buffer = touched != nullptr
                                        ? touched->buffer
                                        : bufferNamed(touch.name, touch.type, point.size()),
                          .moment = now(),
                          .name = name->second,
                          .at = uint32_t(made.numbers.size()),
                          .isStore = touch.isStore,
                          .flatIndex = touch.byte ? std::optional(touch.indices[0]) : std::nullopt,
                          .type = touch.type});
  made.numbers.insert(made.numbers.end(), point.begin(), point.end());
}

void Recording::Recorder::complete(Value value) {
  Recording::Touch& touch = made.touches.back();
  touch.hasFaulted = false;
  touch.value = value;
  Point point = made.pointOf(touch);
  cover(touch.buffer, point);
  Buffer& buffer = made.buffers[touch.buffer];
  // Through a view, one store may fill several elements.
  int count = point.empty() ? 1 : std::max(touch.type.bytes() / buffer.type.bytes(), 1);
  for (int i = 0; touch.isStore && i < count; ++i) {
    if (i > 0) ++point[0];
    buffer.stores[point].push_back(made.touches.size() - 1);
    if (touched == nullptr) continue;
    Point place = point;
    for (size_t d = 0; d < place.size(); ++d)
      if (touched->shape[d].folded) place[d] = int64_t(modulo(place[d], touched->shape[d].extent));
    auto [held, added] = touched->holds.try_emplace(place, made.touches.size() - 1);
    if (!added && count == 1 && made.pointOf(made.touches[held->second]) != point &&
        made.touches[held->second].type == touch.type)
      made.touches[held->second].expires = now();
    held->second = made.touches.size() - 1;
  }
}

} // namespace plumb::internal
