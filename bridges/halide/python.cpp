#include "bridges/halide/python.h"

#include "bridges/halide/python_literals.h"
#include "ir/semantics.h"
#include "ir/typing.h"
#include "ir/walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <set>

namespace plumb::internal::halide {
namespace {

using llvm::StringRef;

/// Names that Python has, or that the programs here use.
std::string identifier(const std::string& name) {
  static const std::set<StringRef> taken{
      "False",     "None",     "True",     "and",    "as",       "assert",    "async",  "await",
      "break",     "class",    "continue", "def",    "del",      "elif",      "else",   "except",
      "finally",   "for",      "from",     "global", "if",       "import",    "in",     "is",
      "lambda",    "nonlocal", "not",      "or",     "pass",     "raise",     "return", "try",
      "while",     "with",     "yield",    "hl",     "pipeline", "arguments", "target", "host",
      "itertools", "sys",      "test",     "list",   "range",    "zip",       "print",  "float",
      "reversed",  "points",   "buffer"};
  return taken.contains(name) || name.ends_with('_') ? name + "_" : name;
}

class PythonWriter {
public:
  explicit PythonWriter(const Function& algorithm) : algorithm(algorithm) {}

  std::string write(const std::vector<DirectiveChain>& schedule) {
    text = "import halide as hl\n\n";
    for (const Parameter& parameter : algorithm.parameters) declare(parameter);
    for (const Func& func : algorithm.funcs) define(func);
    text += '\n';
    for (const DirectiveChain& chain : schedule) add(chain);
    std::vector<std::string> outputs;
    std::vector<std::string> inputs;
    for (const Parameter& parameter : algorithm.parameters)
      (parameter.isWritten() ? outputs : inputs).push_back(identifier(parameter.symbol.name()));
    // Left to itself, Halide 14 gives some processors instructions that they lack.
    return text + concat("\npipeline = hl.Pipeline([", join(outputs, ", "), "])\narguments = [",
                         join(inputs, ", "), "]\nhost = hl.get_host_target()\n",
                         "target = hl.Target(host.os, host.arch, host.bits)"
                         ".with_feature(hl.TargetFeature.StrictFloat)\n");
  }

private:
  void declare(const Parameter& parameter) {
    if (parameter.isWritten()) return;
    const std::string& name = parameter.symbol.name();
    std::string own = names[parameter.symbol] = identifier(name);
    text += concat(own, " = hl.", parameter.isBuffer() ? "ImageParam(" : "Param(",
                   typeName(parameter.symbol.type()),
                   parameter.isBuffer() ? concat(", ", parameter.dimensions.size()) : "", ", \"",
                   name, "\")\n");
    for (auto [d, dimension] : llvm::enumerate(parameter.dimensions)) {
      names[dimension.min] = concat(own, ".dim(", d, ").min()");
      names[dimension.extent] = concat(own, ".dim(", d, ").extent()");
    }
  }

  /// One name may be a loop of a reduction in one stage and a pure loop in another.
  std::string variable(const std::string& name, bool isReduction = false) {
    if (auto [domain, member] = StringRef(name).split('.'); !member.empty())
      return concat(identifier(domain.str()), '.', member.str());
    bool isTaken = algorithm.func(name) != nullptr || funcs.contains(name) ||
                   llvm::any_of(names, [&](const auto& known) {
                     return known.second == identifier(name) && !pure.contains(known.first);
                   });
    std::string own = identifier(name) + (isReduction ? "_r_" : isTaken ? "_v_" : "");
    if (declared.insert(own).second)
      text += concat(own, " = hl.", isReduction ? "RVar" : "Var", "(\"", name, "\")\n");
    return own;
  }

  void declareDomain(const Stage& stage) {
    if (stage.domain.empty() || names.contains(stage.domain[0].var)) return;
    std::string name = StringRef(stage.domain[0].var.name()).split('.').first.str();
    for (const ReductionVar& r : stage.domain) names[r.var] = variable(r.var.name());
    text += concat(identifier(name), " = hl.RDom([",
                   join(stage.domain, ", ",
                        [&](const ReductionVar& r) {
                          return concat('(', loose(r.min), ", ", loose(r.extent), ')');
                        }),
                   "], \"", name, "\")\n");
    if (!stage.predicate.isInt(1))
      text += concat(identifier(name), ".where(", typed(stage.predicate), ")\n");
  }

  void define(const Func& func) {
    for (const Expr& v : func.variables) {
      pure.insert(v);
      names[v] = variable(v.name());
    }
    funcs.insert(func.name());
    text +=
        concat(names[func.buffer] = identifier(func.name()), " = hl.Func(\"", func.name(), "\")\n");
    for (const Stage& stage : func.stages) {
      declareDomain(stage);
      text += concat(call(func.buffer, stage.indices), " = ", typed(stage.value), '\n');
    }
  }

  std::string call(const Expr& buffer, std::span<const Expr> indices) {
    return concat(
        names.at(buffer), '[',
        indices.empty() ? "()" : join(indices, ", ", [&](const Expr& e) { return loose(e); }), ']');
  }

  /// The log would round a float to six decimals, so one that needs more is given as its bits.
  static std::string constantOf(Type type, uint64_t bits) {
    auto cast = [&](const std::string& value) {
      return concat("hl.cast(", typeName(type), ", ", value, ')');
    };
    if (type.isFloat()) {
      double value = toFloat(type, bits);
      double printed = 0;
      bool isKept = std::isfinite(value) && double(float(value)) == value &&
                    !StringRef(llvm::formatv("{0:F6}", value).str()).getAsDouble(printed) &&
                    fromFloat(type, printed) == bits && (value != 0 || bits == 0);
      return isKept ? cast(number(type, bits))
                    : concat("hl.reinterpret(", typeName(type), ", ",
                             constantOf({Type::UInt, type.bits}, bits), ')');
    }
    if (i32.holds(toInteger(type, bits))) return cast(toString(toInteger(type, bits)));
    std::string pieces;
    for (unsigned shift : {48U, 32U, 16U, 0U})
      pieces = pieces.empty() ? constantOf(u64, bits >> shift)
                              : concat('(', pieces, " * 65536 + ", (bits >> shift) & 0xFFFFU, ')');
    return cast(pieces);
  }

  /// Where Halide takes a Python integer for what it is.
  std::string loose(const Expr& e) {
    return e.is(Op::Const) && e.type() == i32 ? number(i32, e.bits()) : typed(e);
  }

  std::string operand(const Expr& e, const Expr& other) {
    std::string own = other.is(Op::Const) ? typed(e) : loose(e);
    return isInfix(e) ? concat('(', own, ')') : own;
  }

  static bool isInfix(const Expr& e) {
    return e.is(Op::Neg) || (e.is(Op::Cast) && e.type().isBool()) ||
           (e.operands().size() == 2 && !e.isAccess() && !e.is(Op::Min) && !e.is(Op::Max));
  }

  std::string typed(const Expr& e) {
    auto function = [&](const std::string& name) {
      return concat("hl.", name,
                    join(e.operands(), ", ", [&](const Expr& part) { return typed(part); }), ')');
    };
    switch (e.op()) {
    case Op::Const: return constantOf(e.type(), e.bits());
    case Op::Var:
      return algorithm.parameter(e) != nullptr ? concat("hl.Expr(", names.at(e), ')') : names.at(e);
    case Op::Read: return call(e.accessed(), e.indices());
    case Op::Cast:
      if (e.type().isBool()) return operand(e[0], e) + " != 0";
      // Halide does not say what a cast makes of a float that is out of range.
      return function(concat(e[0].type().isFloat() && e.type().isInteger() &&
                                     (e.readsMemory() || e.type() != i32)
                                 ? "saturating_cast("
                                 : "cast(",
                             typeName(e.type()), ", "));
    // Its own negation is a subtraction from zero, which loses the sign of zero.
    case Op::Neg: return operand(e[0], e) + " * -1";
    case Op::Not: return concat('~', operand(e[0], e[0]));
    default:
      if (isInfix(e))
        return concat(operand(e[0], e[1]), ' ', spelling(e.op()), ' ', operand(e[1], e[0]));
      return function(concat(spelling(e.op()), '('));
    }
  }

  /// The state of one chain of directives.
  struct Cursor {
    std::string func, stage = {};
    std::string line = {};
  };

  std::string funcNamed(const std::string& word, const Location& where) {
    auto [name, update] = StringRef(word).split('.');
    if (!funcs.contains(name.str()))
      throw UserError(where, concat("unknown func '", name.str(), "'"));
    return identifier(name.str()) + (update.empty() ? "" : "." + update.str());
  }

  bool isReduction(const std::string& func, const std::string& name) const {
    return name.find('.') != std::string::npos || reductionLoops.contains({func, name});
  }

  /// A reduction's loops are split and fused into others of their kind.
  void noteNewLoops(const std::string& stage, const Directive& directive) {
    std::vector<std::string> loops = directive.words;
    std::erase_if(
        loops, [](const std::string& word) { return llvm::isDigit(word[0]) || parseTail(word); });
    size_t rank =
        directive.name == "fuse" ? 1 : llvm::count_if(directive.words, [](const std::string& word) {
          return llvm::isDigit(word[0]);
        });
    if (!llvm::is_contained({"split", "tile", "fuse"}, directive.name) || rank == 0) return;
    for (size_t i = rank; i < loops.size(); ++i)
      if (isReduction(stage, loops[i % rank])) {
        reductionLoops.insert({stage, loops[i]});
        reductionLoops.insert({StringRef(stage).split('.').first.str() + "*", loops[i]});
      }
  }

  std::string argumentsOf(const Cursor& cursor, const Directive& directive) {
    const std::string& name = directive.name;
    bool namesFunc =
        llvm::is_contained({"compute_at", "store_at", "hoist_storage", "compute_with"}, name);
    std::string owner = cursor.func + cursor.stage;
    noteNewLoops(owner, directive);
    std::vector<std::string> all;
    for (const std::string& word : directive.words) {
      if (namesFunc && all.empty()) {
        all.push_back(funcNamed(word, directive.where));
        owner = StringRef(word).split('.').first.str() + "*";
        if (name == "compute_with" && word.find('.') == std::string::npos)
          all[0] = "hl.Stage(" + all[0] + ")";
      } else if (llvm::isDigit(word[0])) {
        all.push_back(word);
      } else if (name == "store_in") {
        all.push_back("hl.MemoryType." + word);
      } else if (std::optional<Tail> tail = parseTail(word)) {
        // Halide 14 has the three of these, but its Python module has no names for them.
        all.push_back(*tail >= Tail::Predicate
                          ? concat("hl.TailStrategy(", 2 + int(*tail) - int(Tail::Predicate), ')')
                          : "hl.TailStrategy." + word);
        if (*tail >= Tail::Predicate) remarks.insert(concat(all.back(), " is ", word));
      } else {
        all.push_back(variable(word, isReduction(owner, word)));
      }
    }
    for (const Expr& e : directive.expressions) all.push_back(typed(e));
    if (name != "rfactor") return join(all, ", ");
    std::string pairs;
    for (size_t i = 0; i + 1 < all.size(); i += 2)
      pairs += concat(i > 0 ? ", (" : "(", all[i], ", ", all[i + 1], ')');
    return "[" + pairs + "]";
  }

  void flush(Cursor& cursor, const std::string& result = "") {
    if (!cursor.line.empty())
      text += concat(result, identifier(cursor.func), cursor.stage, std::exchange(cursor.line, ""),
                     remarks.empty() ? "" : "  # ", join(std::exchange(remarks, {}), ", "), '\n');
  }

  /// Halide's own has two dimensions.
  static std::vector<Directive> spelledOut(const Directive& tile) {
    size_t rank =
        llvm::count_if(tile.words, [](const std::string& word) { return llvm::isDigit(word[0]); });
    size_t loops =
        llvm::find_if(tile.words, [](const std::string& word) { return llvm::isDigit(word[0]); }) -
        tile.words.begin();
    if (tile.name != "tile" || rank == 2 || rank == 0 || (loops != 2 * rank && loops != 3 * rank))
      return {tile};
    std::vector<Directive> parts;
    Directive reorder{"reorder", tile.where, {&tile.words[loops - rank], &tile.words[loops]}};
    for (size_t d = 0; d < rank; ++d) {
      reorder.words.push_back(tile.words[loops - 2 * rank + d]);
      parts.push_back(
          {"split",
           tile.where,
           {tile.words[d], reorder.words.back(), reorder.words[d], tile.words[loops + d]}});
      if (tile.words.size() > loops + rank) parts.back().words.push_back(tile.words.back());
    }
    parts.push_back(reorder);
    return parts;
  }

  void add(const Directive& directive, Cursor& cursor) {
    const std::string& name = directive.name;
    if (name.starts_with("gpu_"))
      throw UserError(directive.where,
                      "this schedule is for a GPU, and Halide's are checked on the CPU only");
    if (!llvm::is_contained({"split",
                             "tile",
                             "fuse",
                             "reorder",
                             "parallel",
                             "vectorize",
                             "unroll",
                             "serial",
                             "compute_root",
                             "compute_at",
                             "compute_inline",
                             "store_root",
                             "store_at",
                             "hoist_storage",
                             "hoist_storage_root",
                             "fold_storage",
                             "reorder_storage",
                             "align_storage",
                             "bound",
                             "update",
                             "specialize",
                             "rfactor",
                             "compute_with",
                             "store_in"},
                            name))
      throw UserError(directive.where, concat("unknown directive '", name, "'"));
    if (name == "update") {
      flush(cursor);
      cursor.stage =
          concat(".update(", directive.words.empty() ? "0" : argumentsOf(cursor, directive), ')');
      return;
    }
    cursor.line += concat('.', name, '(', argumentsOf(cursor, directive), ')');
    if (name != "rfactor") return;
    std::string intermediate = cursor.func + "_intm";
    for (int i = 2; funcs.contains(intermediate); ++i)
      intermediate = concat(cursor.func, "_intm", i);
    funcs.insert(intermediate);
    for (const auto& [stage, loop] : std::set(reductionLoops))
      if (stage == cursor.func + cursor.stage)
        reductionLoops.insert({{intermediate + ".update(0)", loop}, {intermediate + "*", loop}});
    flush(cursor, intermediate + " = ");
    cursor = {intermediate};
  }

  void add(const DirectiveChain& chain) {
    funcNamed(chain.func, chain.where);
    Cursor cursor{chain.func};
    for (const Directive& written : chain.directives)
      for (const Directive& directive : spelledOut(written)) add(directive, cursor);
    flush(cursor);
  }

  const Function& algorithm;
  std::string text;
  ExprMap<std::string> names;
  ExprSet pure;
  std::set<std::string> funcs, declared, remarks;
  /// By stage, like `f.update(0)`; and for any of a func's stages, `f*`.
  std::set<std::pair<std::string, std::string>> reductionLoops;
};

} // namespace

std::string pythonFor(const WrittenPipeline& pipeline) {
  return PythonWriter(pipeline.algorithm).write(pipeline.schedule);
}

} // namespace plumb::internal::halide
