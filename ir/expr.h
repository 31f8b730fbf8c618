#pragma once

#include "ir/type.h"

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace plumb::internal {

/// docs/ir.md gives each operator's meaning; ir/semantics.cpp computes it.
enum class Op : uint8_t {
  Const,
  Var,
  Buffer,
  Cast,
  Bitcast,
  Add,
  Sub,
  Mul,
  Div,
  Mod,
  TruncDiv,
  TruncRem,
  Min,
  Max,
  And,
  Or,
  Xor,
  Not,
  Shl,
  Shr,
  Eq,
  Ne,
  Lt,
  Le,
  Select,
  PoisonIf,
  Neg,
  Abs,
  Sqrt,
  Floor,
  Ceil,
  // From here to Pow, the C library says what each means. Up to Log, each has one operand.
  Exp,
  Exp2,
  Expm1,
  Log2,
  Log10,
  Log1p,
  Cbrt,
  Erf,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Asinh,
  Acosh,
  Atanh,
  Erfc,
  Log,
  Atan2,
  Pow,
  Uninterpreted, ///< some function of two `u64`s; a proof holds for every such function
  Fma,
  Ramp,
  Broadcast,
  Read,    ///< buffer, mask, coordinates...
  Load,    ///< buffer, mask, index in units of the loaded type
  Address, ///< buffer
};

/// Whether the C library computes it, so that no solver knows it.
inline bool isLibraryFunction(Op op) { return op >= Op::Exp && op <= Op::Pow; }

struct ExprNode;

/// An immutable, hash-consed expression: equal structure means equal pointers. Variables and
/// buffers have identities instead, and their names are only for people. Expressions are DAGs,
/// so anything that walks one must remember where it has been (see ir/walk.h).
class Expr {
public:
  Expr() = default;
  Expr(const Expr& other);
  Expr(Expr&& other) noexcept : node(std::exchange(other.node, nullptr)) {}
  Expr& operator=(Expr other) noexcept {
    std::swap(node, other.node);
    return *this;
  }
  ~Expr();

  /// Throws TypeError if the operands do not fit. ir/build.h has friendlier forms.
  static Expr make(Op op, Type type, std::span<const Expr> operands, uint64_t bits = 0);
  static Expr make(Op op, Type type, std::initializer_list<Expr> operands, uint64_t bits = 0) {
    return make(op, type, std::span(operands), bits);
  }
  static Expr variable(std::string name, Type type = i32);
  static Expr buffer(std::string name, Type element);

  explicit operator bool() const { return node != nullptr; }
  bool operator==(const Expr& other) const { return node == other.node; }
  [[nodiscard]] const ExprNode* get() const { return node; }

  [[nodiscard]] Op op() const;
  [[nodiscard]] Type type() const;
  [[nodiscard]] std::span<const Expr> operands() const;
  const Expr& operator[](size_t i) const { return operands()[i]; }
  [[nodiscard]] const std::string& name() const;
  /// A constant's value, as ir/semantics.h encodes it.
  [[nodiscard]] uint64_t bits() const;
  /// The value of an integer or boolean constant that fits.
  [[nodiscard]] std::optional<int64_t> asInt() const;
  [[nodiscard]] bool is(Op o) const { return op() == o; }
  [[nodiscard]] bool isInt(int64_t value) const { return asInt() == value; }
  [[nodiscard]] bool isSymbol() const { return is(Op::Var) || is(Op::Buffer); }
  [[nodiscard]] bool isAccess() const { return is(Op::Read) || is(Op::Load); }
  /// Whether a Read or Load stands anywhere in it.
  [[nodiscard]] bool readsMemory() const;
  /// False means that `symbol` certainly does not occur.
  [[nodiscard]] bool mayMention(const Expr& symbol) const;

  // The parts of a Read or Load.
  [[nodiscard]] const Expr& accessed() const { return (*this)[0]; }
  [[nodiscard]] const Expr& mask() const { return (*this)[1]; }
  [[nodiscard]] std::span<const Expr> indices() const { return operands().subspan(2); }
  /// The byte alignment that a Load claims for its first lane.
  [[nodiscard]] int alignment() const { return bits() == 0 ? type().bytes() : int(bits()); }
  /// The `bits` of arithmetic that an imported program performs itself. An importer's own, such as
  /// a loop's trip count, is on unbounded integers.
  static constexpr uint64_t fromSource = 1;

private:
  explicit Expr(const ExprNode* adopted) : node(adopted) {}
  // Out of line, which keeps their branches out of the coverage that guides the fuzzer.
  void retain() const noexcept;
  void release() const noexcept;
  const ExprNode* node = nullptr;
};

/// Its operands follow it in memory; or, if it is a symbol, its name does.
struct ExprNode {
  Op op = Op::Const;
  bool readsMemory = false;
  uint16_t depth = 1;
  Type type;
  uint32_t operandCount = 0;
  /// The size when written out as a tree; saturates.
  uint32_t treeSize = 1;
  uint64_t bits = 0;
  /// From structure and names alone, so that what is ordered by it is the same in every run.
  uint64_t stableHash = 0;
  /// A Bloom filter of the symbols mentioned.
  uint64_t symbols = 0;
  /// With none, it waits in the table of all nodes, to be freed or made again.
  mutable std::atomic<uint32_t> references{1};
  /// A hash for that table and others. It differs from run to run.
  uint32_t place = 0;
  const ExprNode* next = nullptr;
};

inline Expr::Expr(const Expr& other) : node(other.node) {
  if (node != nullptr) retain();
}
inline Expr::~Expr() {
  if (node != nullptr) release();
}
inline Op Expr::op() const { return node->op; }
inline Type Expr::type() const { return node->type; }
inline std::span<const Expr> Expr::operands() const {
  return {reinterpret_cast<const Expr*>(node + 1), node->operandCount};
}
inline uint64_t Expr::bits() const { return node->bits; }
inline std::optional<int64_t> Expr::asInt() const {
  if (!is(Op::Const) || type().isFloat()) return std::nullopt;
  if (!type().isSigned() && int64_t(bits()) < 0) return std::nullopt;
  return int64_t(bits());
}
inline bool Expr::readsMemory() const { return node->readsMemory; }
inline bool Expr::mayMention(const Expr& symbol) const {
  return (node->symbols & symbol.node->symbols) != 0;
}

/// Says that from now on no two threads of this process use expressions at once, so that counting
/// references needs no atomic operations.
void promiseSerialExpressions();

struct ExprHash {
  size_t operator()(const Expr& e) const { return std::hash<const void*>()(e.get()); }
};
template <class T> using ExprMap = std::unordered_map<Expr, T, ExprHash>;
using ExprSet = std::unordered_set<Expr, ExprHash>;

} // namespace plumb::internal
