#pragma once

#include "bridges/llvm/values.h"

#include <llvm/ADT/DenseSet.h>

namespace plumb::internal {

/// The name that the emitter hinted, if any.
std::string hintedName(const llvm::Instruction& instruction);
/// Whether the memory that `from` sees is still the same at `to`.
bool nothingHappensBetween(const llvm::Instruction& from, const llvm::Instruction& to);

/// The meaning of instructions that make pointers or go through them.
class MemoryLifter {
public:
  explicit MemoryLifter(ValueLifter& values) : values(values) {}

  /// Appends what the instruction does; false if it is not one of these.
  bool lift(const llvm::Instruction& instruction, Block& out);
  /// The buffer that starts at the pointer.
  Expr bufferAt(const llvm::Value* pointer);
  /// Makes loads through `inner`, a task's argument, give what was last stored in `closure`.
  void passClosure(const llvm::Value* closure, const llvm::Value* inner);

  [[nodiscard]] bool hasViews() const { return !views.empty(); }

private:
  struct Closure {
    const llvm::Type* layout = nullptr;
    llvm::DenseMap<uint64_t, Expr> fields;
  };

  Expr place(const llvm::Instruction& access, llvm::Type* type, const llvm::Value* pointer,
             llvm::MaybeAlign alignment, const llvm::Value* mask);
  void load(const llvm::Instruction& access, const Expr& value, Block& out);
  bool liftLane(const llvm::Instruction& instruction, Block& out);
  void loadByLanes(const llvm::InsertElementInst& last, Block& out);
  void storeByLanes(const llvm::StoreInst& first, Block& out);
  bool liftShuffled(const llvm::Instruction& instruction, Block& out);
  void loadShuffled(const llvm::ShuffleVectorInst& root, Block& out);
  void storeInterleaved(const llvm::StoreInst& write, Block& out);
  void store(const llvm::Instruction& access, const llvm::Value* pointer,
             llvm::MaybeAlign alignment, const llvm::Value* mask, Block& out);
  Store update(const llvm::AtomicRMWInst& update);
  bool liftIntrinsic(const llvm::IntrinsicInst& call, Block& out);
  /// The field that the access goes to, or null if it is not into a closure.
  Expr* closureField(const llvm::Instruction& access);

  ValueLifter& values;
  llvm::DenseMap<const llvm::Value*, Closure> closures;
  ExprSet views;
  llvm::DenseSet<const llvm::Value*> ofOneLane;
  /// The instructions of the vector stores that have been read already.
  llvm::DenseSet<const llvm::Value*> storedLanes;
  /// For each channel of an interleaved store: how many statements of its block came before it.
  llvm::DenseMap<const llvm::Value*, size_t> marks;
};

} // namespace plumb::internal
