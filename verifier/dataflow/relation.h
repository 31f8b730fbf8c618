#pragma once

#include "ir/type.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

struct isl_ctx;
struct isl_map;

namespace plumb::internal::dataflow {

/// A relation between tuples of integers, from isl. It may depend on named parameters. A set is a
/// relation from the empty tuple, so `set.then(relation)` is the set's image. Whatever runs out of
/// effort throws Unsupported.
class Relation {
public:
  /// Owns relations, and limits the work that is spent on them.
  class Context {
  public:
    /// Work stops soon after `isOutOfTime`, which another thread asks, says so.
    explicit Context(std::function<bool()> isOutOfTime);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();
    /// From now on. The units are isl's own, so that an answer does not depend on the machine.
    void allow(unsigned long operations);
    [[nodiscard]] isl_ctx* get() const { return isl; }

  private:
    isl_ctx* isl;
    std::jthread watchdog;
  };
  using Values = std::map<std::string, Wide>;

  /// Takes `map` over.
  explicit Relation(isl_map* map);
  Relation(const Relation& other);
  Relation(Relation&& other) noexcept : map(std::exchange(other.map, nullptr)) {}
  Relation& operator=(Relation other) noexcept;
  ~Relation();

  Relation operator|(const Relation& other) const;
  Relation operator&(const Relation& other) const;
  Relation operator-(const Relation& other) const;
  /// This, and then `next`.
  [[nodiscard]] Relation then(const Relation& next) const;
  [[nodiscard]] Relation reversed() const;
  [[nodiscard]] Relation domain() const { return reversed().range(); }
  [[nodiscard]] Relation range() const;
  /// The values of the parameters at which this is not empty.
  [[nodiscard]] Relation parameters() const;
  /// The part that starts in a set; that ends in one; and that is at some values of the parameters.
  [[nodiscard]] Relation from(const Relation& set) const;
  [[nodiscard]] Relation to(const Relation& set) const;
  [[nodiscard]] Relation when(const Relation& parameters) const;
  /// Relates each member of a set to itself.
  [[nodiscard]] Relation identity() const;
  [[nodiscard]] Relation none() const;
  /// Without the pairs of a tuple with itself.
  [[nodiscard]] Relation offDiagonal() const;

  [[nodiscard]] bool isEmpty() const;
  [[nodiscard]] bool isSubsetOf(const Relation& other) const;

  /// The same relation, in fewer pieces.
  [[nodiscard]] Relation coalesced() const;
  /// The least relation that holds this one, and that equations describe.
  [[nodiscard]] Relation affineHull() const;
  /// Holds each chain of one or more steps, and perhaps more.
  [[nodiscard]] Relation closure() const;
  /// Keeps, of each tuple's images, the last in lexicographic order.
  [[nodiscard]] Relation last() const;
  /// Keeps pairs whose tuples agree before `level`, and whose second tuple is smaller there.
  [[nodiscard]] Relation earlierAt(size_t level) const;
  /// With `more`, and with no bounds on the coordinates along which that reaches further.
  [[nodiscard]] Relation grownToward(const Relation& more) const;

  /// Of a set: the least and the greatest value of a coordinate, if there are such.
  [[nodiscard]] std::pair<std::optional<Wide>, std::optional<Wide>> bounds(size_t coordinate) const;
  /// One pair, as one list, with each coordinate as small or as large as the earlier ones allow.
  [[nodiscard]] std::vector<Wide> corner(bool isLargest) const;
  /// Small values of the parameters at which this is not empty, if there are any.
  [[nodiscard]] std::optional<Values> smallValues() const;
  /// Where those parameters have those values; and where they are no further from 0.
  [[nodiscard]] Relation at(const Values& values) const;
  [[nodiscard]] Relation upTo(const Values& magnitudes) const;

private:
  [[nodiscard]] isl_map* copy() const;
  [[nodiscard]] Relation between(const Values& values, bool isExact) const;

  isl_map* map;
};

} // namespace plumb::internal::dataflow
