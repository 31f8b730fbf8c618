#pragma once

#include "bridges/mlir/importer.h"

namespace plumb::internal {

/// A value that changes from one iteration, arm or block to the next, and so lives in memory.
class Variable {
public:
  /// `like` gives a tensor's sizes, if its type does not.
  Variable(Importer& importer, mlir::Type type, const std::string& name,
           const std::optional<Importer::Meaning>& like = {});
  /// One that each arm of a branch writes once, before it is read. It holds a tensor as it does a
  /// memref, by pointing at it.
  static Variable ofBranch(Importer& importer, mlir::Type type, const std::string& name);
  void write(const Importer::Meaning& meaning);
  Importer::Meaning read();
  /// For a memref that may never have been written. To read it is then undefined.
  Importer::Meaning readIfWritten();
  /// For what points at memory: a write that comes after a read may be of this one.
  void mayBecome(const Importer::Meaning& other);
  /// No read so far can come after a later write.
  void forgetReads() { wasRead = false; }
  /// Where it lives. Not for a memref.
  [[nodiscard]] Expr buffer() const;
  /// The buffers that it may point into.
  [[nodiscard]] std::vector<Expr> targets() const;

private:
  Variable(Importer& importer, mlir::Type type, const std::string& name,
           const std::optional<Importer::Meaning>& like, bool isOfBranch);
  void writeMemRef(const Importer::MemRef& memref);
  Importer::MemRef readMemRef();
  void addTargets(const Importer::Pointer& pointer);

  Importer& importer;
  mlir::Type type;
  std::string name;
  Importer::MemRef cell;
  /// For a memref: the first that was written, which stands for all unless `varies`.
  std::optional<Importer::MemRef> first;
  std::vector<Expr> buffers;
  /// Of a branch: the offset, sizes and strides, each null unless all arms agree on it.
  Point agreed;
  /// For an aggregate, its leaves.
  std::vector<Variable> leaves;
  /// A pointer of the LLVM dialect is held as a memref of one element. This has what else is true
  /// of all that were written.
  std::optional<Importer::Address> address;
  bool isOfBranch, isPointer, varies = false, wasRead = false;
};

/// One for each result of the current op.
std::vector<Variable> resultVariables(Importer& importer);
std::vector<Variable> branchVariables(Importer& importer);
/// One for each of a loop's arguments, holding `initial`. `yielded` is what the next trip gets.
std::vector<Variable> carriedVariables(Importer& importer, mlir::ValueRange arguments,
                                       mlir::ValueRange initial, mlir::ValueRange yielded);
void writeAll(std::span<Variable> variables, std::span<const Importer::Meaning> meanings);
std::vector<Importer::Meaning> readAll(std::span<Variable> variables);
/// Moves the allocations that `results` point into out of an arm, and in front of its branch. They
/// are empty unless the arm `isTaken`.
void hoistEscaping(Importer& importer, Block& arm, const Expr& isTaken,
                   std::span<const Variable> results);

/// A loop whose trips go on while `trip` says so.
void repeatWhile(Importer& importer, const std::function<void(const Stmt& stop)>& trip);

using LoopBody = std::function<void(const Expr& counter)>;
/// Imports the current op, whose body takes a counter and then what each trip hands to the next.
/// `repeat` makes the loop around the body that it is given.
void importCountedLoop(Importer& importer, mlir::Block& body,
                       llvm::MutableArrayRef<mlir::OpOperand> initial,
                       const std::function<void(const LoopBody&)>& repeat);

} // namespace plumb::internal
