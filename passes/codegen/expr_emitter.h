#pragma once

#include "ir/stmt.h"
#include "passes/bugs.h"
#include "passes/codegen/index_arithmetic.h"
#include "passes/codegen/lane_pattern.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/NoFolder.h>

namespace plumb::internal {

/// Nothing is folded, so that what is lifted back is this code's work and not LLVM's.
using Builder = llvm::IRBuilder<llvm::NoFolder>;

/// Whether it has no mask, and is wide enough to be worth a form of its own.
inline bool isPlainVector(const Expr& access) {
  Type type = access.type();
  const Expr& mask = access.mask();
  return type.lanes >= 4 && type.bits == 8 * type.bytes() &&
         (mask.is(Op::Broadcast) ? mask[0] : mask).isInt(1);
}

/// Emits expressions and accesses at the builder's position.
class ExprEmitter {
public:
  ExprEmitter(Builder& builder, const Bugs& bugs) : builder(builder), bugs(bugs) {}

  llvm::Value* emit(const Expr& e);
  void store(const Expr& target, const Expr& source);
  void update(const Store& atomic);
  /// If the statements start with a strided store for each channel, and lets, this emits those as
  /// one dense store. Returns how many that took. No two buffers may be views of the same storage.
  size_t storeInterleaved(std::span<const Stmt> statements);
  /// Forgets shared subexpressions, whose values may be stale or out of reach from here on.
  void startStatement() { emitted.clear(); }
  void bind(const Let& let);
  llvm::Type* typeOf(Type type);
  /// Gives the instruction a name for people and for the lifter.
  static void name(llvm::Value* value, const std::string& text);

  /// Variables' values and buffers' pointers.
  ExprMap<llvm::Value*> symbols;
  bool isOnDevice = false;

private:
  struct Place {
    llvm::Value* pointer;
    /// Null if every lane is on.
    llvm::Value* mask;
    llvm::Type* stored;
    llvm::Align alignment;
  };

  /// One of the strided loads that together read a whole run of elements.
  struct Channel {
    int offset = 0;
    /// The dense load that they share, once the first of them has been emitted.
    std::shared_ptr<llvm::Value*> run;
  };

  void findChannels(std::span<const Stmt> statements, int count,
                    const std::function<Expr(const Expr&)>& expand);
  llvm::Value* loadChannel(const Expr& access, const Channel& channel);
  llvm::Value* compute(const Expr& e);
  llvm::Value* onFloats(const Expr& e, llvm::Value* a, llvm::Value* b);
  llvm::Value* onIntegers(const Expr& e, llvm::Value* a, llvm::Value* b);
  llvm::Value* convert(Type to, Type from, llvm::Value* value);
  llvm::Value* divide(const Expr& e, llvm::Value* a, llvm::Value* b);
  llvm::Value* divideSigned(const Expr& e, llvm::Value* a, llvm::Value* b, bool positive);
  llvm::Value* splat(llvm::Value* value, int lanes);
  llvm::Value* load(const Expr& access);
  /// Empty unless dense loads and a shuffle can stand for the access.
  std::optional<LanePattern> patternOf(const Expr& access);
  /// Dense loads and a shuffle, which reach no further than a gather would; or null.
  llvm::Value* loadByShuffle(const Expr& access);
  /// A branch, which leaves out the index's clamps when they do nothing; or null.
  llvm::Value* loadClamped(const Expr& access);
  /// A scalar load for each lane, or null.
  llvm::Value* loadByLanes(const Expr& access);
  /// A scalar store for each lane, if their stride is a constant. Returns whether it did.
  bool storeByLanes(const Expr& target, const Expr& source);
  /// One instruction for a cast that saturates a widened sum or difference; or null.
  llvm::Value* saturatingSum(const Expr& e);
  /// `e` as a `narrow`, if it is one that was widened; or null.
  Expr narrowed(const Expr& e, Type narrow);
  /// A cast of index arithmetic to `i64` as arithmetic in `i64`, or null.
  Expr widened(const Expr& e);
  Place placeOf(const Expr& access);

  Builder& builder;
  const Bugs& bugs;
  ExprMap<llvm::Value*> emitted;
  IndexArithmetic indexArithmetic;
  ExprMap<Expr> lets;
  /// While an interleaved store is emitted.
  ExprMap<Channel> channelLoads;
  /// False within what the lifter reads as one run of instructions.
  bool mayBranch = true;
  /// Whether the store at hand also reads its own buffer, as a reduction does.
  bool accumulates = false;
};

} // namespace plumb::internal
