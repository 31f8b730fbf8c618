#pragma once

#include "ir/build.h"
#include "ir/error.h"
#include "ir/graph.h"
#include "ir/trace.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace plumb::internal {

struct LlvmFunction {
  Graph graph;
  /// Its body is the graph's statements.
  Function function;
  std::vector<ArgumentMemory> memory;
  /// For each pointer argument: the type that its memory is shown as.
  std::vector<Type> elements;
  /// Whether it has fast-math flags that leave a result open.
  bool isLoose = false;
  bool hasFma = false, hasFmulAdd = false, callsLibrary = false;
};

/// Turns one function into a graph. A vector becomes its lanes, and an integer is unsigned. A
/// pointer is an offset into the argument that it is based on. Each member throws Unsupported.
class LlvmImporter {
public:
  using Lanes = std::vector<Expr>;
  using LineOf = std::function<int(const llvm::Instruction&)>;

  /// `elements` is as in LlvmFunction, or empty to choose them by how the memory is accessed.
  LlvmImporter(const llvm::Function& source, std::span<const Type> elements, LineOf lineOf);
  LlvmFunction run() &&;

private:
  using Instruction = Graph::Instruction;
  /// An `alloca` that is only loaded and stored whole.
  struct Local {
    Lanes lanes;
    /// Null unless it has lifetime markers.
    Expr isAlive;
    std::set<size_t> aliasClasses;
  };

  // importer.cpp: values, blocks and calls' attributes.
  [[noreturn]] void refuse(const std::string& what) const;
  [[nodiscard]] Type scalarOf(const llvm::Type* type) const;
  [[nodiscard]] size_t laneCountOf(const llvm::Type* type) const;
  Lanes variablesFor(const llvm::Value& value, const llvm::Type* type);
  Lanes lanesOf(const llvm::Value* value);
  Lanes operand(unsigned number) { return lanesOf(current->getOperand(number)); }
  Expr undefined(Type type);
  void emit(Instruction instruction);
  void assume(const Expr& condition, const std::string& message,
              FaultKind fault = FaultKind::Undefined);
  Lanes named(Lanes lanes, Instruction::Kind kind = Instruction::Assign);
  void declareParameters();
  void importInstruction();
  void importTerminator();
  void addEdge(const Expr& condition, const llvm::BasicBlock* target);
  Lanes withAttributes(Lanes lanes, const llvm::Value* value, llvm::AttributeSet attributes);
  Lanes withMetadata(Lanes lanes);

  // operations.cpp
  Lanes computed();
  Expr binary(const Expr& left, const Expr& right);
  Expr compared(const Expr& a, const Expr& b);
  Expr converted(const Expr& a);
  Lanes bitcasted();
  Lanes rearranged();
  Lanes withFastMath(Lanes lanes);

  // intrinsics.cpp
  /// Whether it may be a call of the C library, with one argument.
  static bool isOfLibrary(const llvm::CallInst& call);
  Lanes called(const llvm::CallInst& call);
  Lanes intrinsic(const llvm::IntrinsicInst& call);

  // pointers.cpp
  void findLocals();
  void findBases();
  [[nodiscard]] std::vector<Type> commonestElements() const;
  [[nodiscard]] std::optional<size_t> findBase(const llvm::Value* pointer) const;
  [[nodiscard]] size_t baseOf(const llvm::Value* pointer) const;
  Lanes addressesOf(const llvm::Value* pointer);
  [[nodiscard]] Expr addressAt(const llvm::Value* pointer, const Expr& offset) const;
  Lanes elementPointers(const llvm::GetElementPtrInst& pointer);
  /// Loads, unless it is given values to store. Without masks, every lane is accessed.
  Lanes accessed(const llvm::Value* pointer, const llvm::Type* type, uint64_t alignment,
                 const Lanes& masks = {}, const Lanes& stored = {});
  Lanes loadedOrStored();
  void markLifetime(const llvm::IntrinsicInst& marker);

  // string_functions.cpp
  static bool isSetOrCopy(const llvm::Instruction& call) {
    return llvm::isa<llvm::MemSetInst, llvm::MemCpyInst>(call);
  }
  static bool isStrlen(const llvm::Instruction& instruction);
  /// One that becomes a loop ends the current node, and takes so many more.
  static size_t nodesAddedBy(const llvm::Instruction& instruction);
  Expr lengthOfString(const llvm::CallInst& call);
  void setOrCopy(const llvm::MemIntrinsic& call);

  // aliasing.cpp
  [[nodiscard]] bool isNoAlias(size_t pointer) const;
  size_t aliasClassOf(const llvm::Instruction& access);

  const llvm::Function& source;
  const llvm::DataLayout& layout;
  LineOf lineOf;
  LlvmFunction result;
  Graph& graph = result.graph;
  const llvm::Instruction* current = nullptr;
  size_t node = 0;
  llvm::DenseMap<const llvm::BasicBlock*, size_t> nodes;
  std::set<size_t> headers;
  llvm::DenseMap<const llvm::Value*, Lanes> values;
  llvm::DenseMap<const llvm::Value*, Local> locals;
  /// Pointers that are based on one another. A local stands for the pointers that it holds.
  llvm::EquivalenceClasses<const llvm::Value*> related;
  /// By the leader of a class: which of the graph's pointers they are based on.
  llvm::DenseMap<const llvm::Value*, size_t> bases;
  std::map<std::string, Expr> neverAssigned;
  std::vector<llvm::AAMDNodes> aliasClasses{llvm::AAMDNodes()};
};

/// The same bits, read with or without a sign. A bool becomes an integer of one bit.
inline Expr withSign(const Expr& e) {
  return cast({Type::Int, e.type().bits}, cast({Type::UInt, e.type().bits}, e));
}
inline Expr withoutSign(const Expr& e) { return cast({Type::UInt, e.type().bits}, e); }
/// The low bits of an integer as a value of `type`, which may be a bool.
inline Expr truncated(Type type, const Expr& e) {
  return cast(type, cast({Type::UInt, type.bits}, e));
}
inline Expr poisonWhere(const Expr& condition, const Expr& e) {
  return condition.isInt(0) ? e : apply(Op::PoisonIf, {condition, e});
}
/// True, unless `e` is poison. Then it is poison too.
inline Expr isNoPoison(const Expr& e) { return select(equal(e, e), boolean(true), boolean(true)); }
/// Whether the exact sum, difference or product of two integers does not fit their type.
Expr overflows(Op op, bool isSigned, const Expr& a, const Expr& b);

} // namespace plumb::internal
