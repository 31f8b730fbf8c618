#include "verifier/dependences/relation.h"

#include "ir/error.h"

#include <isl/ctx.h>
#include <isl/flow.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/union_map.h>
#include <isl/version.h>

#include <utility>

namespace plumb::internal {
namespace {

/// In isl's own units, so that an answer does not depend on the machine's load.
constexpr unsigned long mostOperations = 6'000'000;

[[noreturn]] void giveUp() { throw Unsupported("isl gave up on the dependences"); }

bool decided(isl_bool answer) {
  if (answer == isl_bool_error) giveUp();
  return answer == isl_bool_true;
}

} // namespace

Relation::Context::Context() : isl(isl_ctx_alloc()) {
  isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(isl, mostOperations);
}

Relation::Context::~Context() { isl_ctx_free(isl); }

Relation Relation::Context::parse(const std::string& text) {
  return Relation(isl_union_map_read_from_str(isl, text.c_str()));
}

Relation::Relation(isl_union_map* map) : map(map) {
  if (map == nullptr) giveUp();
}

Relation::Relation(const Relation& other) : map(other.copy()) {}

Relation& Relation::operator=(Relation other) noexcept {
  std::swap(map, other.map);
  return *this;
}

Relation::~Relation() { isl_union_map_free(map); }

isl_union_map* Relation::copy() const { return isl_union_map_copy(map); }

Relation Relation::operator|(const Relation& other) const {
  return Relation(isl_union_map_union(copy(), other.copy()));
}
Relation Relation::operator&(const Relation& other) const {
  return Relation(isl_union_map_intersect(copy(), other.copy()));
}
Relation Relation::operator-(const Relation& other) const {
  return Relation(isl_union_map_subtract(copy(), other.copy()));
}
Relation Relation::then(const Relation& next) const {
  return Relation(isl_union_map_apply_range(copy(), next.copy()));
}
Relation Relation::reversed() const { return Relation(isl_union_map_reverse(copy())); }
bool Relation::isEmpty() const { return decided(isl_union_map_is_empty(map)); }

bool Relation::happensOnlyWith(const Relation& other) const {
  auto when = [](const Relation& relation) {
    return Relation(isl_union_map_from_map(isl_map_from_domain(
        isl_set_from_params(isl_set_coalesce(isl_union_map_params(relation.copy()))))));
  };
  return decided(isl_union_map_is_subset(when(*this).map, when(other).map));
}

Relation Relation::sources(const Relation& writes, const Relation& schedule) const {
  isl_union_access_info* accesses =
      isl_union_access_info_set_must_source(isl_union_access_info_from_sink(copy()), writes.copy());
  isl_union_flow* flow = isl_union_access_info_compute_flow(
      isl_union_access_info_set_schedule_map(accesses, schedule.copy()));
  isl_union_map* found =
      isl_union_map_union(isl_union_map_reverse(isl_union_flow_get_must_dependence(flow)),
                          isl_union_flow_get_must_no_source(flow));
  isl_union_flow_free(flow);
  return Relation(isl_union_map_coalesce(found));
}

std::string Relation::version() { return isl_version(); }

} // namespace plumb::internal
