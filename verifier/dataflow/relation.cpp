#include "verifier/dataflow/relation.h"

#include "verifier/dataflow/isl.h"

#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/point.h>

#include <condition_variable>
#include <mutex>

namespace plumb::internal::dataflow {
namespace {

bool decided(isl_bool answer) {
  if (answer == isl_bool_error) checked<isl_map>(nullptr);
  return answer == isl_bool_true;
}

/// Empty unless it is an integer of up to 64 bits and a sign.
std::optional<Wide> wideOf(isl_val* given) {
  IslValue value(checked(given));
  if (!decided(isl_val_is_int(given)) || isl_val_n_abs_num_chunks(given, sizeof(uint64_t)) > 1)
    return std::nullopt;
  uint64_t size = 0;
  isl_val_get_abs_num_chunks(given, sizeof(uint64_t), &size);
  return Wide{size} * isl_val_sgn(given);
}

isl_set* bounded(isl_set* set, isl_dim_type kind, int place, Wide least, Wide most) {
  isl_ctx* isl = isl_set_get_ctx(checked(set));
  return isl_set_lower_bound_val(isl_set_upper_bound_val(set, kind, place, islValue(isl, most)),
                                 kind, place, islValue(isl, least));
}

/// Keeps some of the parameters as near 0 as the set allows, and if it can, not negative.
void narrow(IslSet& set, int first, int end) {
  for (int bits = 0; bits <= 64; bits += bits < 24 ? 1 : 20)
    for (bool mayBeNegative : {false, true}) {
      IslSet smaller(isl_set_copy(set.get()));
      Wide most = (Wide{1} << bits) - 1;
      for (int i = first; i < end; ++i)
        smaller.reset(
            bounded(smaller.release(), isl_dim_param, i, mayBeNegative ? -most : 0, most));
      if (decided(isl_set_is_empty(smaller.get()))) continue;
      set = std::move(smaller);
      return;
    }
}

/// Both tuples as one.
isl_set* flattened(isl_map* map) { return checked(isl_set_flatten(isl_map_wrap(map))); }

isl_set* alongOnly(isl_set* set, int coordinate) {
  int count = isl_set_dim(set, isl_dim_set);
  return isl_set_project_out(
      isl_set_project_out(set, isl_dim_set, coordinate + 1, count - coordinate - 1), isl_dim_set, 0,
      coordinate);
}

} // namespace

Relation::Context::Context(std::function<bool()> isOutOfTime) : isl(isl_ctx_alloc()) {
  isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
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

void Relation::Context::allow(unsigned long operations) {
  isl_ctx_reset_operations(isl);
  isl_ctx_set_max_operations(isl, operations);
}

Relation::Relation(isl_map* map) : map(checked(map)) {}
Relation::Relation(const Relation& other) : map(other.copy()) {}

Relation& Relation::operator=(Relation other) noexcept {
  std::swap(map, other.map);
  return *this;
}

Relation::~Relation() { isl_map_free(map); }

isl_map* Relation::copy() const { return isl_map_copy(map); }

Relation Relation::operator|(const Relation& other) const {
  return Relation(isl_map_union(copy(), other.copy()));
}
Relation Relation::operator&(const Relation& other) const {
  return Relation(isl_map_intersect(copy(), other.copy()));
}
Relation Relation::operator-(const Relation& other) const {
  return Relation(isl_map_subtract(copy(), other.copy()));
}
Relation Relation::then(const Relation& next) const {
  return Relation(isl_map_apply_range(copy(), next.copy()));
}
Relation Relation::reversed() const { return Relation(isl_map_reverse(copy())); }
Relation Relation::range() const { return Relation(isl_map_from_range(isl_map_range(copy()))); }
Relation Relation::parameters() const {
  return Relation(
      isl_map_from_range(isl_set_from_params(isl_set_coalesce(isl_map_params(copy())))));
}
Relation Relation::from(const Relation& set) const {
  return Relation(isl_map_intersect_domain(copy(), isl_map_range(set.copy())));
}
Relation Relation::to(const Relation& set) const {
  return Relation(isl_map_intersect_range(copy(), isl_map_range(set.copy())));
}
Relation Relation::when(const Relation& parameters) const {
  return Relation(isl_map_intersect_params(copy(), isl_map_params(parameters.copy())));
}
Relation Relation::identity() const { return Relation(isl_set_identity(isl_map_range(copy()))); }
Relation Relation::none() const { return Relation(isl_map_empty(isl_map_get_space(map))); }

Relation Relation::offDiagonal() const {
  return *this - Relation(isl_map_identity(isl_map_get_space(map)));
}

bool Relation::isEmpty() const { return decided(isl_map_is_empty(map)); }
bool Relation::isSubsetOf(const Relation& other) const {
  return decided(isl_map_is_subset(map, other.map));
}

Relation Relation::coalesced() const { return Relation(isl_map_coalesce(copy())); }
Relation Relation::affineHull() const {
  return Relation(isl_map_from_basic_map(isl_basic_map_remove_divs(isl_map_affine_hull(copy()))));
}
Relation Relation::closure() const { return Relation(isl_map_transitive_closure(copy(), nullptr)); }
Relation Relation::last() const { return Relation(isl_map_lexmax(copy())); }

Relation Relation::earlierAt(size_t level) const {
  isl_map* result = copy();
  for (int d = 0; d < int(level); ++d)
    result = isl_map_equate(result, isl_dim_in, d, isl_dim_out, d);
  return Relation(isl_map_order_gt(result, isl_dim_in, int(level), isl_dim_out, int(level)));
}

Relation Relation::grownToward(const Relation& more) const {
  IslSet old(flattened(copy()));
  IslSet added(flattened(more.copy()));
  Relation all = *this | more;
  int inputs = isl_map_dim(map, isl_dim_in);
  for (int d = 0; d < isl_set_dim(old.get(), isl_dim_set); ++d) {
    IslSet was(checked(alongOnly(isl_set_copy(old.get()), d)));
    IslSet is(checked(alongOnly(isl_set_copy(added.get()), d)));
    if (!decided(isl_set_is_subset(is.get(), was.get())))
      all = Relation(isl_map_eliminate(all.copy(), d < inputs ? isl_dim_in : isl_dim_out,
                                       d < inputs ? d : d - inputs, 1));
  }
  return all.coalesced();
}

std::pair<std::optional<Wide>, std::optional<Wide>> Relation::bounds(size_t coordinate) const {
  return {wideOf(isl_set_dim_min_val(flattened(copy()), int(coordinate))),
          wideOf(isl_set_dim_max_val(flattened(copy()), int(coordinate)))};
}

std::vector<Wide> Relation::corner(bool isLargest) const {
  IslSet set(flattened(copy()));
  std::vector<Wide> point;
  for (int d = 0; d < isl_set_dim(set.get(), isl_dim_set); ++d) {
    std::optional<Wide> end =
        wideOf((isLargest ? isl_set_dim_max_val : isl_set_dim_min_val)(isl_set_copy(set.get()), d));
    if (!end) throw Unsupported("a set has no corner");
    set.reset(checked(bounded(set.release(), isl_dim_set, d, *end, *end)));
    point.push_back(*end);
  }
  return point;
}

std::optional<Relation::Values> Relation::smallValues() const {
  if (isEmpty()) return std::nullopt;
  IslSet set(checked(isl_map_params(copy())));
  int count = isl_set_dim(set.get(), isl_dim_param);
  // All are first kept small together, since one that is 0 may need another to be huge.
  narrow(set, 0, count);
  for (int i = 0; i < count; ++i) narrow(set, i, i + 1);

  std::unique_ptr<isl_point, IslDeleter<isl_point, isl_point_free>> point(
      isl_set_sample_point(isl_set_copy(set.get())));
  Values values;
  for (int i = 0; i < count; ++i) {
    std::optional<Wide> value = wideOf(isl_point_get_coordinate_val(point.get(), isl_dim_param, i));
    if (!value) return std::nullopt;
    values[isl_set_get_dim_name(set.get(), isl_dim_param, i)] = *value;
  }
  return values;
}

Relation Relation::between(const Values& values, bool isExact) const {
  isl_set* set = isl_map_wrap(copy());
  for (const auto& [name, value] : values)
    if (int place = isl_set_find_dim_by_name(set, isl_dim_param, name.c_str()); place >= 0)
      set = bounded(set, isl_dim_param, place, isExact ? value : -value, value);
  return Relation(isl_set_unwrap(set));
}
Relation Relation::at(const Values& values) const { return between(values, true); }
Relation Relation::upTo(const Values& magnitudes) const { return between(magnitudes, false); }

} // namespace plumb::internal::dataflow
