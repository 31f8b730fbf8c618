#pragma once

#include "ir/interp/interpreter.h"

#include <unordered_map>

namespace plumb::internal {

/// All that one run did, so that it can be looked at from any moment. A moment is the state just
/// after a statement, or after a loop has begun an iteration. Lines count from 0.
class Recording {
public:
  static constexpr size_t mostMoments = 2'000'000, mostTouches = 2'000'000;
  static constexpr uint32_t never = UINT32_MAX;
  using Point = std::vector<int64_t>;

  /// A load or a store of one element.
  struct Touch {
    uint32_t buffer = 0, moment = 0;
    /// In `texts`, the name that the program used; in `numbers`, where its coordinates start.
    uint32_t name = 0, at = 0;
    /// Of a store: when its value is lost, to a fold or with its storage.
    uint32_t expires = never;
    bool isStore = false, hasFaulted = true;
    std::optional<int64_t> flatIndex;
    Type type;
    Value value;
  };

  /// All the storage that ever has one name. Flat accesses get coordinates by its shape.
  struct Buffer {
    std::string name;
    Type type;
    /// Its place among the parameters, or -1.
    int parameter = -1;
    /// The box around what it holds and what is touched; dimension 0 is first.
    Point min = {}, max = {};
    /// The touches that are stores, by element.
    std::map<Point, std::vector<uint32_t>> stores = {};
  };

  struct Variable {
    std::string name, type, value;
  };

  /// A run that is too long keeps its start. `poll` may throw to end it.
  Recording(std::shared_ptr<const Function> program, const Inputs& inputs,
            const std::function<void()>& poll);

  [[nodiscard]] size_t size() const { return moments.size(); }
  [[nodiscard]] int lineAt(size_t moment) const { return sites[moments[moment].site].line; }
  [[nodiscard]] std::span<const uint32_t> momentsOn(int line) const;
  [[nodiscard]] std::span<const Touch> touchesAt(size_t moment) const;
  /// Those in scope, the latest bound first.
  [[nodiscard]] std::vector<Variable> variablesAt(size_t moment) const;
  [[nodiscard]] Point pointOf(const Touch& touch) const;
  /// The latest store to the element up to this moment, or null.
  [[nodiscard]] const Touch* lastStore(size_t buffer, const Point& point, size_t moment) const;
  /// The access at which the run faulted, or null.
  [[nodiscard]] const Touch* faultingTouch() const;

  [[nodiscard]] std::string show(Type type, Value value) const;
  [[nodiscard]] std::string showElement(size_t buffer, const Point& point) const;
  /// Like `store f(1, 2) = 3`.
  [[nodiscard]] std::string describe(const Touch& touch) const;

  std::shared_ptr<const Function> function;
  std::vector<Buffer> buffers;
  std::vector<Touch> touches;
  Outcome outcome;
  /// Why it stops short of the run's end, if it does.
  std::string cutShort;

private:
  class Recorder;
  struct Site {
    int line = 0;
    /// The innermost of `scopes` that it sees, or -1.
    int scope = -1;
  };
  struct Scope {
    Expr variable;
    int outer = -1;
  };
  struct Moment {
    uint32_t site = 0, firstTouch = 0;
  };

  std::vector<Site> sites;
  std::vector<Scope> scopes;
  std::vector<Moment> moments;
  std::unordered_map<int, std::vector<uint32_t>> momentsByLine;
  std::vector<std::string> texts;
  std::vector<int64_t> numbers;
  ExprMap<uint32_t> registers;
  /// For each register, its values with the moments at which they came.
  std::unordered_map<uint32_t, std::vector<std::pair<uint32_t, Value>>> history;
};

} // namespace plumb::internal
