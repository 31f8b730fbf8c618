#pragma once

#include "ir/type.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <thread>

struct isl_ctx;
struct isl_union_map;

namespace plumb::internal {

/// A relation between tuples of integers, from isl. A set is a relation to the empty tuple.
/// Whatever runs out of effort throws Unsupported.
class Relation {
public:
  /// Owns relations, and limits the work that is spent on them.
  class Context {
  public:
    /// `operations` is in isl's own units, so that an answer does not depend on the machine's load.
    /// Work also stops soon after `isOutOfTime`, which another thread asks, says so.
    Context(unsigned long operations, std::function<bool()> isOutOfTime);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();
    /// From isl's notation.
    Relation parse(const std::string& text);
    /// Allows as much work again.
    void renew();

  private:
    isl_ctx* isl;
    std::jthread watchdog;
  };

  Relation(const Relation& other);
  Relation& operator=(Relation other) noexcept;
  ~Relation();

  Relation operator|(const Relation& other) const;
  Relation operator&(const Relation& other) const;
  Relation operator-(const Relation& other) const;
  /// This, and then `next`.
  [[nodiscard]] Relation then(const Relation& next) const;
  [[nodiscard]] Relation reversed() const;
  /// The values of the parameters at which this is not empty.
  [[nodiscard]] Relation parameters() const;
  [[nodiscard]] bool isSubsetOf(const Relation& other) const;
  /// Of such a set: small values that are in it, by the parameters' names. Empty if it is.
  [[nodiscard]] std::optional<std::map<std::string, Wide>> smallValues() const;
  [[nodiscard]] bool isEmpty() const;

  /// This relates loads to elements. Relates each load to the last of `writes` to its element
  /// before it, by `schedule`; or, if there is none, to the element itself.
  [[nodiscard]] Relation sources(const Relation& writes, const Relation& schedule) const;

  static std::string version();

private:
  explicit Relation(isl_union_map* map);
  [[nodiscard]] isl_union_map* copy() const;

  isl_union_map* map;
};

} // namespace plumb::internal
