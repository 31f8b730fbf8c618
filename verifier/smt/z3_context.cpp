#include "verifier/smt/z3_context.h"

#include <mutex>
#include <vector>

namespace plumb::internal {
namespace {

constexpr int mostQueries = 500;

struct Spares {
  std::mutex mutex;
  std::vector<std::pair<Z3_context, int>> contexts;
};

/// Never destroyed, since Z3 may be gone by then.
Spares& spares() {
  static auto& only = *new Spares;
  return only;
}

} // namespace

Z3Context::Z3Context(bool isShared) : isShared(isShared) {
  if (std::scoped_lock lock(spares().mutex); isShared && !spares().contexts.empty()) {
    std::tie(handle, queries) = spares().contexts.back();
    spares().contexts.pop_back();
    return;
  }
  loadZ3();
  Z3_config config = Z3_mk_config();
  handle = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(handle, nullptr);
}

Z3Context::~Z3Context() {
  if (!isShared || queries > mostQueries) {
    Z3_del_context(handle);
    return;
  }
  std::scoped_lock lock(spares().mutex);
  spares().contexts.emplace_back(handle, queries);
}

} // namespace plumb::internal
