#include "verifier/dependences/relation.h"

#include "ir/error.h"

#include <isl/ctx.h>
#include <isl/flow.h>
#include <isl/map.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/set.h>
#include <isl/union_map.h>
#include <isl/val.h>
#include <isl/version.h>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <utility>

namespace plumb::internal {
namespace {

[[noreturn]] void giveUp() { throw Unsupported("isl gave up on the dependences"); }

bool decided(isl_bool answer) {
  if (answer == isl_bool_error) giveUp();
  return answer == isl_bool_true;
}

template <class T, auto Free>
using Owned = std::unique_ptr<T, decltype([](T* object) { Free(object); })>;
using Set = Owned<isl_set, isl_set_free>;

/// Keeps some of the parameters as near 0 as the set allows, and if it can, not negative.
void narrow(Set& set, int first, int end) {
  isl_ctx* isl = isl_set_get_ctx(set.get());
  for (int bits = 0; bits <= 64; bits += bits < 24 ? 1 : 20)
    for (bool mayBeNegative : {false, true}) {
      Set smaller(isl_set_copy(set.get()));
      for (int i = first; i < end; ++i) {
        isl_val* most = isl_val_sub_ui(isl_val_2exp(isl_val_int_from_si(isl, bits)), 1);
        isl_val* least = mayBeNegative ? isl_val_neg(isl_val_copy(most)) : isl_val_zero(isl);
        smaller.reset(isl_set_lower_bound_val(
            isl_set_upper_bound_val(smaller.release(), isl_dim_param, i, most), isl_dim_param, i,
            least));
      }
      if (decided(isl_set_is_empty(smaller.get()))) continue;
      set = std::move(smaller);
      return;
    }
}

} // namespace

Relation::Context::Context(unsigned long operations, std::function<bool()> isOutOfTime)
    : isl(isl_ctx_alloc()) {
  isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(isl, operations);
  // isl has no callback, but each of its operations looks at a flag.
  watchdog =
      std::jthread([this, isOutOfTime = std::move(isOutOfTime)](const std::stop_token& stop) {
        constexpr std::chrono::milliseconds period(20);
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        while (!stop.stop_requested())
          if (sleeper.wait_for(lock, stop, period, isOutOfTime)) return isl_ctx_abort(isl);
      });
}

Relation::Context::~Context() {
  watchdog = {};
  isl_ctx_free(isl);
}

void Relation::Context::renew() { isl_ctx_reset_operations(isl); }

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

Relation Relation::parameters() const {
  return Relation(isl_union_map_from_map(
      isl_map_from_domain(isl_set_from_params(isl_set_coalesce(isl_union_map_params(copy()))))));
}

bool Relation::isSubsetOf(const Relation& other) const {
  return decided(isl_union_map_is_subset(map, other.map));
}

std::optional<std::map<std::string, Wide>> Relation::smallValues() const {
  if (isEmpty()) return std::nullopt;
  Set set(isl_union_map_params(copy()));
  int count = isl_set_dim(set.get(), isl_dim_param);
  // All are first kept small together, since one that is 0 may need another to be huge.
  narrow(set, 0, count);
  for (int i = 0; i < count; ++i) narrow(set, i, i + 1);

  Owned<isl_point, isl_point_free> point(isl_set_sample_point(isl_set_copy(set.get())));
  std::map<std::string, Wide> values;
  for (int i = 0; i < count; ++i) {
    Owned<isl_val, isl_val_free> value(isl_point_get_coordinate_val(point.get(), isl_dim_param, i));
    std::array<uint64_t, 2> words{};
    if (!value || isl_val_n_abs_num_chunks(value.get(), sizeof(uint64_t)) > 1) giveUp();
    isl_val_get_abs_num_chunks(value.get(), sizeof(uint64_t), words.data());
    values[isl_set_get_dim_name(set.get(), isl_dim_param, i)] =
        Wide{words[0]} * isl_val_sgn(value.get());
  }
  return values;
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
