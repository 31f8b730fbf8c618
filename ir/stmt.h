#pragma once

#include "ir/expr.h"

#include <variant>

namespace plumb::internal {

struct Stmt;
/// Statements run in order. A name is in scope from its binding to the end of its block.
using Block = std::vector<Stmt>;

/// Both ends are included; `max < min` is empty.
struct Interval {
  Expr min, max;
  bool operator==(const Interval&) const = default;
};
using Box = std::vector<Interval>;

struct Let {
  Expr var, value;
  bool operator==(const Let&) const = default;
};

struct Store {
  /// A Read or Load that names the place and the mask. It is not itself read.
  Expr target;
  Expr value;
  /// Hint: the point of the reduction domain that this store performs.
  std::vector<Expr> step = {};
  bool operator==(const Store&) const = default;
};

/// Iterations of a parallel or a vectorized loop may run in any order, or together.
enum class LoopKind : uint8_t { Serial, Parallel, Vectorized, Unrolled };
inline bool isConcurrent(LoopKind kind) {
  return kind == LoopKind::Parallel || kind == LoopKind::Vectorized;
}
const char* nameOf(LoopKind kind);

struct For {
  Expr var, begin, end;
  LoopKind kind = LoopKind::Serial;
  Block body;
  /// Hint: the iteration that computes the enclosing Produce's `point`.
  Expr reaches = {};
  bool operator==(const For&) const = default;
};

struct If {
  Expr condition;
  Block then;
  Block otherwise;
  bool operator==(const If&) const = default;
};

/// What a Produce claims to compute. Like every hint it is checked, and has no effect on a run.
struct ProduceHint {
  /// Variables for any one point: a coordinate per dimension, then the reduction step.
  std::vector<Expr> point;
  /// Where this stage leaves right values. Stores outside it are a tail's junk.
  Box computes;
  /// Where the func is right after its last stage, with what earlier iterations left.
  Box holds;
  bool operator==(const ProduceHint&) const = default;
};

/// Marks the loops of one stage of a func. It runs as its body does.
struct Produce {
  std::string func;
  int stage = 0;
  Block body;
  std::optional<ProduceHint> hint = {};
  bool operator==(const Produce&) const = default;
};

/// Storage addressed by coordinates.
struct Realize {
  struct Dimension {
    /// Null ends leave the dimension unbounded.
    Interval bounds;
    /// If not 0, coordinates are taken modulo this, and `bounds` is unused.
    int fold = 0;
    bool operator==(const Dimension&) const = default;
  };
  Expr buffer;
  std::vector<Dimension> dimensions;
  bool operator==(const Realize&) const = default;
};

/// Uninitialised bytes for the product of `extents` elements, or none if an extent is negative.
struct Allocate {
  Expr buffer;
  std::vector<Expr> extents;
  int alignment = 1;
  /// Hint: the dimension of the func that each extent stores.
  std::vector<int> order = {};
  bool operator==(const Allocate&) const = default;
};

/// Another name for the bytes of `source`, from `shift` bytes on.
struct View {
  Expr buffer, source, shift;
  bool operator==(const View&) const = default;
};

/// Ends an allocation's life before its block does.
struct Free {
  Expr buffer;
  bool operator==(const Free&) const = default;
};

/// Refuses the run unless `condition` holds. Each `{}` in `message` shows the next of `values`.
struct Require {
  Expr condition;
  std::string message;
  std::vector<Expr> values = {};
  bool operator==(const Require&) const = default;
};

enum class FaultKind : uint8_t {
  Value,
  Bounds,
  Uninitialized,
  Undefined,
  Poison,
  Race,
  Alignment,
  Lifetime,
  Scope,
  Expansion,
};
const char* nameOf(FaultKind kind);

/// Behaviour is undefined unless `condition` holds.
struct Assume {
  Expr condition;
  FaultKind kind = FaultKind::Undefined;
  std::string message;
  bool operator==(const Assume&) const = default;
};

/// Gives the function's results. It may only stand last in the function's body.
struct Return {
  std::vector<Expr> values;
  bool operator==(const Return&) const = default;
};

struct Stmt {
  std::variant<Let, Store, For, If, Produce, Realize, Allocate, View, Free, Require, Assume, Return>
      node;

  template <class T>
    requires(!std::is_same_v<T, Stmt> && std::is_aggregate_v<T>)
  Stmt(T part) : node(std::move(part)) {}

  template <class T> [[nodiscard]] const T* as() const { return std::get_if<T>(&node); }
  template <class T> T* as() { return std::get_if<T>(&node); }
  bool operator==(const Stmt&) const = default;
};

/// For std::visit with one lambda a statement kind.
template <class... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};

} // namespace plumb::internal
