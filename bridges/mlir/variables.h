#pragma once

#include "bridges/mlir/importer.h"

namespace plumb::internal {

/// A value that changes from one iteration, arm or block to the next, and so lives in memory.
class Variable {
public:
  /// `like` gives a tensor's sizes, if its type does not.
  Variable(Importer& importer, mlir::Type type, const std::string& name,
           const std::optional<Importer::Meaning>& like = {});
  void write(const Importer::Meaning& meaning);
  Importer::Meaning read();
  /// For a memref: a write that comes after a read may be of this one.
  void mayBecome(const Importer::MemRef& other);
  /// Where it lives. Not for a memref.
  [[nodiscard]] Expr buffer() const;
  /// For a memref: the buffers that it may point into.
  [[nodiscard]] const std::vector<Expr>& targets() const { return buffers; }

private:
  void writeMemRef(const Importer::MemRef& memref);
  Importer::MemRef readMemRef();

  Importer& importer;
  mlir::Type type;
  std::string name;
  Importer::MemRef cell;
  /// For a memref: the first that was written, which stands for all unless `varies`.
  std::optional<Importer::MemRef> first;
  std::vector<Expr> buffers;
  bool varies = false, wasRead = false;
};

/// One for each result of the current op, which is like what one of `arms` yields.
std::vector<Variable> resultVariables(Importer& importer, mlir::RegionRange arms = {});
/// One for each of a loop's arguments, holding `initial`. `yielded` is what the next trip gets.
std::vector<Variable> carriedVariables(Importer& importer, mlir::ValueRange arguments,
                                       mlir::ValueRange initial, mlir::ValueRange yielded);
void writeAll(std::span<Variable> variables, std::span<const Importer::Meaning> meanings);
std::vector<Importer::Meaning> readAll(std::span<Variable> variables);
/// Moves the allocations that `results` point into out of an arm, and in front of its branch.
void hoistEscaping(Importer& importer, Block& arm, std::span<const Variable> results);

} // namespace plumb::internal
