#pragma once

#include "ir/error.h"
#include "ir/function.h"
#include "ir/interp/value.h"
#include "ir/limits.h"

#include <functional>
#include <map>

namespace plumb::internal {

/// What the caller passes for one parameter.
struct Argument {
  struct Dimension {
    int64_t min = 0, extent = 0, stride = 0;
    bool operator==(const Dimension&) const = default;
  };
  std::vector<Dimension> dimensions;
  /// Dimension 0 varies fastest, with no padding. A scalar has one; an output has none.
  std::vector<Value> elements;
  /// It matters only to a function whose memories are separate.
  Residence residence = {};
  /// This starts `offset` elements into another argument, which overlaps no third one itself. Both
  /// are dense, with elements of one size. Where they overlap, the other's `elements` count.
  struct Overlap {
    size_t with = 0;
    int64_t offset = 0;
  };
  std::optional<Overlap> overlap = {};

  [[nodiscard]] int64_t elementCount() const;
  /// The coordinates of the element with this place in `elements`.
  [[nodiscard]] std::vector<int64_t> coordinatesOf(int64_t element) const;
};

struct Inputs {
  std::vector<Argument> arguments;
  /// Addresses for storage by its number: the arguments, then allocations in program order.
  /// Storage that has none here gets one that is aligned no better than it asked to be.
  std::map<int, uint64_t> addresses = {};
  /// What callees write, by its place among all that they write. The rest is made up.
  std::map<size_t, uint64_t> answers = {};
  /// Where callees leave their buffers.
  Residence afterCalls = {};
};

/// A run needs more time or memory than it may have.
class TooLarge : public Unsupported {
public:
  using Unsupported::Unsupported;
};

class Observer;

struct RunOptions {
  SymbolicDomain* domain = nullptr;
  /// The run throws Unsupported after about this many operations.
  int64_t maxWork = INT64_MAX;
  /// Called now and then; it may throw to end the run.
  std::function<void()> poll = {};
  Observer* observer = nullptr;
  /// If set, an uninitialised operand has these bits; or with a domain, any one value.
  std::optional<uint64_t> undefAs = {};
  /// Whether a NaN that arithmetic gives has other bits than usual, as it may.
  bool variesNaNs = false;
  /// Unless it is 0, it seeds errors of up to 64 units in the last place, which are added to each
  /// float operation that may round. They show how much a result rests on rounding.
  uint64_t roundingNoise = 0;
  /// With a domain: the parameters that may overlap in any way. A store to one is listed, and
  /// leaves the others holding anything.
  std::vector<bool> overlapping = {};
};

/// The number among `Inputs::answers` of what an uninitialised operand of this type holds.
inline size_t undefAnswer(Type type) { return (size_t{1} << 61U) + type.kind * 256U + type.bits; }

struct Outcome {
  enum Status : uint8_t { Finished, Refused, Faulted };
  struct Written {
    Value value;
    const Stmt* writer = nullptr;
  };
  struct Usage {
    int64_t stores = 0, allocations = 0, largestAllocation = 0, transfers = 0;
  };
  struct Called {
    std::string callee;
    /// Each is a scalar, or a buffer's elements.
    std::vector<std::pair<Type, std::vector<Value>>> arguments;
    const Stmt* stmt = nullptr;
    /// With symbolic data: a bool that says on which data the run has ended before it.
    Value endedIf = {};
  };
  /// To one of `RunOptions::overlapping`.
  struct SharedStore {
    int parameter = 0;
    int64_t element = 0;
    Value guard, value;
    /// How many loops around it run their iterations together.
    size_t concurrency = 0;
  };

  Status status = Finished;
  /// Of a fault or a refusal.
  FaultKind kind = FaultKind::Undefined;
  std::string message;
  const Stmt* stmt = nullptr;

  /// Per parameter, the final elements if the function may write them.
  std::vector<std::vector<Written>> buffers;
  std::vector<Value> results;
  std::vector<Called> calls;
  std::vector<SharedStore> sharedStores;
  /// Per parameter and dimension: the extent that its accesses need, and that those which surely
  /// run do.
  struct Reach {
    std::array<int64_t, limits::rank> possible{}, certain{};
  };
  std::vector<Reach> reach;
  /// The first two stores that raced and disagreed, which is no fault until their value is used.
  std::string firstRace;
  /// With symbolic data: bools that say on which data the run has undefined behaviour, and on which
  /// an assertion fails first.
  Value undefinedIf, refusedIf;
  /// As in Arithmetic.
  bool narrowedUndef = false;
  bool overflowed = false;
  /// False means that no float arithmetic was inexact.
  bool rounded = false;
  bool tookAllocationAddress = false;
  int64_t work = 0;
  /// By buffer name.
  std::map<std::string, Usage> usage;
};

/// Runs a well-formed function at any stage, from the algorithm on. Throws Unsupported when the
/// run is too long or too large, or when control depends on symbolic data in a way it cannot
/// follow.
Outcome interpret(const Function& function, const Inputs& inputs, const RunOptions& options = {});

} // namespace plumb::internal
