#pragma once

#include "ir/expr_memo.h"
#include "ir/interp/observer.h"
#include "ir/interp/race_clock.h"

namespace plumb::internal {

/// Compiles expressions to straight-line code, each shared part once, and runs it against the
/// function's buffers. The statement machine and the algorithm's evaluator build on it.
class Evaluator {
public:
  Evaluator(const Function& function, const Inputs& inputs, const RunOptions& options);
  virtual ~Evaluator() = default;
  Outcome run();

protected:
  using Register = uint32_t;
  struct Slot {
    std::string name;
    std::shared_ptr<Storage> storage;
    Wide shift = 0;
    Outcome::Usage usage = {};
    /// Where arguments overlap: the one that this name may reach, and its first byte.
    struct Window {
      const Argument* argument = nullptr;
      Wide start = 0;
    } window = {};
  };
  struct Access {
    size_t slot = 0;
    Type type;
    bool flat = false;
    int alignment = 1;
    Register mask = 0;
    bool maskPerLane = false;
    llvm::SmallVector<Register, 4> indices;
    /// False if the run or the type is such that `plainCell` never finds one.
    bool mayBePlain = false;
    /// Whether it is part of an atomic update; and that update's operator, as in ir/combiner.h.
    bool isAtomic = false;
    std::optional<Op> combiner = {};
  };
  struct Instruction {
    Op op = Op::Const;
    /// Most of a run is of these kinds, so each has a short way.
    enum Kind : uint8_t { Other, OnScalarIntegers, OnIntegers, OnFloats, Loading } kind = Other;
    Type type, operand;
    Register result = 0;
    /// For an access or an address, the first is its place in `accesses`.
    std::array<Register, 3> in{};
    Overflow overflow = Overflow::AssumedAbsent;
    /// As in SymbolicDomain.
    uint8_t freedom = 0;
  };
  using Code = llvm::SmallVector<Instruction, 4>;
  /// Ends the run; `outcome` says how.
  struct Stop {};

  virtual void execute() = 0;
  /// One lane of an access, at concrete indices, if `guard` holds.
  virtual Value readAt(const Access& access, const Coordinates& at, int lane);

  /// Appends to `code`, reusing what was compiled since `startCode`.
  Register compile(const Expr& e, Code& code);
  Access compileAccess(const Expr& e, Code& code);
  /// Compiles the value of an atomic store, and marks its accesses and `target` as one update.
  Register compileAtomic(const Store& store, Access& target, Code& code);
  void startCode() { compiled.clear(); }
  Register registerOf(const Expr& variable);
  size_t slotOf(const Expr& buffer);
  void run(const Code& code);

  /// Calls `action` for each place that the lane may touch, with `guard` narrowed to that case.
  void forEachPlace(const Access& access, int lane,
                    const std::function<void(const Coordinates&)>& action);
  void store(const Access& access, int lane, Value value);
  void writeAt(const Access& access, const Coordinates& at, int lane, Value value);
  /// A value that steers the run must be sound.
  Value steering(Value value, const char* use);
  Wide concrete(Register r, Type type, const char* use);
  /// Ends the run, or under a symbolic guard records when it would have.
  void fault(FaultKind kind, const std::string& message);
  void undefinedIf(Value condition);
  std::shared_ptr<Storage> newStorage(Type element) {
    return std::make_shared<Storage>(element, cellBudget);
  }
  void spend(int64_t work) {
    outcome.work += work;
    if (outcome.work >= nextPoll) poll();
  }
  /// For the registers of variables.
  void assign(Register r, Value value) {
    registers[r] = value;
    if (observer != nullptr) observer->assign(r, value);
  }
  void announce(const Access& access, const Coordinates& at, bool isStore);

  const Function& function;
  const Inputs& inputs;
  Outcome outcome;
  Arithmetic arithmetic;
  std::vector<Value> registers;
  int64_t cellBudget = limits::interpreterCells;
  std::vector<Slot> slots;
  RaceClock clock;
  const Stmt* current = nullptr;
  /// The symbolic condition under which the current statement runs.
  Value guard{1};
  /// Whose memory the current statement uses, if not the host's.
  std::optional<Device> device;
  Observer* observer;
  /// While it is set: a hash of all that stores have changed, which recurs only if the memory does.
  std::optional<uint64_t> memoryHash;

private:
  Register allocate(int count);
  void bindArguments();
  void poll();
  [[nodiscard]] Instruction::Kind kindOf(const Expr& e) const;
  // Each of these two is false if the lane needs the general way.
  bool runOnIntegers(const Instruction& step, int lane);
  template <class Real, class Bits> bool runOnFloats(const Instruction& step, int lane);
  void runGenerally(const Instruction& step, int lane);
  /// Most accesses need none of what the general way checks. Null if this one may.
  Cell* plainCell(const Access& access, int lane);
  Cell* cellByIndex(const Access& access, int lane, Storage& storage);
  Cell* cellByCoordinates(const Access& access, int lane, Storage& storage);
  Value load(const Access& access, int lane);
  /// Every way that symbolic indices can turn out.
  std::vector<SymbolicDomain::Case> casesOf(const Access& access, std::span<const Value> indices);
  Value addressOf(const Slot& slot);
  std::span<Cell> locate(const Access& access, const Coordinates& at, int lane, const char* verb);
  std::span<Cell> locateInWindow(const Access& access, const Coordinates& at, const char* verb);
  std::string describe(const Access& access, const Coordinates& at, const char* verb);
  void race(const Access& access, const Coordinates& at, const char* verb, const char* other,
            uint32_t stamp);
  /// Finds the races between atomic and plain accesses to the cell, and stamps an atomic one.
  void meetAtomics(const Access& access, const Coordinates& at, const Cell& cell, bool isStore);
  std::string describeRace(const Access& access, const Coordinates& at, const char* verb,
                           const char* other, uint32_t stamp);
  [[nodiscard]] bool mayOverlap(const Storage& storage) const;
  /// The element's number. If a store to another argument may have reached it, it is made unknown.
  int64_t forgetIfOverwritten(const Access& access, Cell& cell);
  void collectOutputs();

  const RunOptions& options;
  /// Variables and constants keep their registers throughout.
  ExprMemo<Register> fixed, compiled;
  ExprMemo<size_t> slotNumbers;
  std::vector<Access> accesses;
  /// As counts of shared stores: by parameter, its last to another one; by cell, its last access.
  std::vector<size_t> lastForeignStore;
  std::unordered_map<const Cell*, size_t> lastSharedAccess;
  bool accessedConditionally = false;
  int64_t nextPoll = 0;
};

Outcome runStatements(const Function& function, const Inputs& inputs, const RunOptions& options);
Outcome runAlgorithm(const Function& function, const Inputs& inputs, const RunOptions& options);

} // namespace plumb::internal
