// Plumb as a library: parse a pipeline, choose a schedule, lower it, check it and run it.
// All in `plumb::` keeps working in later releases. docs/library.md has an example.
#pragma once

#include "plumb/export.h"

#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace plumb {

namespace internal {
struct Function;

/// It has no move, so a class that holds it can be used after it was moved from.
template <class T> struct NeverEmpty : std::shared_ptr<T> {
  NeverEmpty() = default;
  NeverEmpty(const NeverEmpty&) = default;
  NeverEmpty& operator=(const NeverEmpty&) = default;
  using std::shared_ptr<T>::operator=;
};
} // namespace internal

/// Like "0.1.0".
PLUMB_EXPORT std::string version();

/// Bad input, or a run that is refused. It reads `file:line:column: error: cause`.
class PLUMB_EXPORT Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// From best to worst.
enum class Verdict : uint8_t { Proved, Bounded, Unknown, Refuted };
PLUMB_EXPORT std::string toString(Verdict verdict);

enum class Target : uint8_t { Cpu, OpenCl, Cuda };

struct CheckOptions {
  /// Steps that are not done by then are unknown. 0 is no limit.
  double timeoutSeconds = 0;
  /// How many steps are checked at once. 0 is one a core.
  int jobs = 0;
  /// Whether buffer arguments may overlap.
  bool alias = false;
};

struct CheckedStep {
  /// How it goes wrong. `kind` is one of the report's, like "value" or "bounds".
  struct Fault {
    std::string kind, message, expected, actual;
  };

  std::string pass;
  bool changed = false;
  Verdict verdict = Verdict::Unknown;
  std::string method;
  /// Why it is only bounded, or unknown.
  std::string reason;
  /// Set if it is refuted.
  std::optional<Fault> fault;
};

struct CheckResult {
  /// The worst step's; and at best unknown if a pass failed.
  Verdict verdict = Verdict::Unknown;
  /// They end with the first that is refuted.
  std::vector<CheckedStep> steps;
  std::vector<std::string> assumptions;
  /// If a pass threw an exception: which, and its message.
  std::string compilerFailure;
  /// What `plumb check --json` prints, with the inputs of any counterexample.
  std::string json;
};

/// An argument of a run: a scalar, or an array that the caller keeps.
class Data {
public:
  /// The stride is in elements. It is 1 in dimension 0.
  struct Dimension {
    int64_t min = 0, extent = 0, stride = 0;
  };

  template <class T> static Data scalar(T value) {
    Data result(nameOf<T>(), nullptr, false, {});
    std::memcpy(&result.scalarBytes, &value, sizeof value);
    return result;
  }
  /// At origin 0, with dimension 0 varying fastest and no padding.
  template <class T> static Data array(T* elements, const std::vector<int64_t>& extents) {
    std::vector<Dimension> dimensions;
    uint64_t stride = 1;
    for (int64_t extent : extents) {
      dimensions.push_back({0, extent, int64_t(stride)});
      stride *= uint64_t(extent);
    }
    return strided(elements, std::move(dimensions));
  }
  /// `first` is the element at the least coordinates.
  template <class T> static Data strided(T* first, std::vector<Dimension> dimensions) {
    return {nameOf<std::remove_const_t<T>>(), first, !std::is_const_v<T>, std::move(dimensions)};
  }

private:
  friend class LoweredPipeline;

  Data(std::string type, const void* elements, bool isWritable, std::vector<Dimension> dimensions)
      : type(std::move(type)), elements(elements), isWritable(isWritable),
        dimensions(std::move(dimensions)) {}

  template <class T> static std::string nameOf() {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= sizeof(uint64_t));
    if (std::is_same_v<T, bool>) return "bool";
    const char* kind = std::is_floating_point_v<T> ? "f" : std::is_signed_v<T> ? "i" : "u";
    return kind + std::to_string(8 * sizeof(T));
  }

  std::string type;
  const void* elements;
  bool isWritable;
  std::vector<Dimension> dimensions;
  uint64_t scalarBytes = 0;
};

/// A pipeline after each of its passes. Copies share it, and threads may.
class PLUMB_EXPORT LoweredPipeline {
public:
  /// In the order in which they ran.
  [[nodiscard]] std::vector<std::string> passes() const;
  /// The `.pir` text after that pass; by default, what is compiled. Throws Error.
  [[nodiscard]] std::string text(const std::string& afterPass = "") const;
  [[nodiscard]] CheckResult check(const CheckOptions& options = {}) const;
  /// Takes each input, parameter and output by its name. The first call compiles. Throws Error.
  void run(const std::map<std::string, Data>& arguments) const;

private:
  friend class Lowering;
  LoweredPipeline() = default;
  struct State;
  internal::NeverEmpty<State> state;
};

/// A pass of your own. plumb/pass.h has the IR that it works on.
using PassFunction = std::function<internal::Function(const internal::Function&)>;

/// A pipeline under one schedule, for one target.
class PLUMB_EXPORT Lowering {
public:
  /// It runs just before the pass named `before`, which may be "codegen". Throws Error.
  Lowering& addPass(const std::string& name, const std::string& before, PassFunction pass);
  /// The same for the pass in a plugin, which stays loaded. Throws Error.
  Lowering& loadPass(const std::string& library, const std::string& before);
  /// Throws Error if the schedule cannot be carried out.
  [[nodiscard]] LoweredPipeline lower() const;

private:
  friend class ParsedPipeline;
  Lowering() = default;
  struct State;
  internal::NeverEmpty<const State> state;
};

/// What a `.plumb` file holds.
class PLUMB_EXPORT ParsedPipeline {
public:
  /// `name` stands for the file in messages. Both throw Error.
  static ParsedPipeline fromText(const std::string& text, const std::string& name = "<text>");
  static ParsedPipeline fromFile(const std::string& path);

  [[nodiscard]] std::vector<std::string> schedules() const;
  /// The file's first by default. Throws Error if there is no such schedule, or it is illegal.
  [[nodiscard]] Lowering schedule(const std::string& name = "", Target target = Target::Cpu) const;

private:
  ParsedPipeline() = default;
  struct State;
  internal::NeverEmpty<const State> state;
};

} // namespace plumb
