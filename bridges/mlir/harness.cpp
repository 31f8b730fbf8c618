// Both sides get the same memory, filled anew for each, and what they leave is copied and compared.

#include "bridges/mlir/harness.h"

#include "bridges/mlir/extraction.h"
#include "bridges/mlir/runner_lowering.h"
#include "ir/semantics.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/IR/TypeUtilities.h>

#include <deque>

namespace plumb::internal {
namespace {

template <class Printable> std::string textOf(const Printable& item) {
  std::string text;
  llvm::raw_string_ostream(text) << item;
  return text;
}

std::string quoted(llvm::StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printEscapedString(text, stream);
  return '"' + escaped + '"';
}

std::string literal(Type type, Value value) {
  if (type.isFloat()) return "0x" + llvm::utohexstr(value.bits);
  return type.bits == 1 ? (value.bits != 0 ? "true" : "false")
                        : showValue(Spelling::Mlir, type, value.bits);
}

/// An SSA value in the text.
struct Held {
  std::string name;
  mlir::Type type;
  [[nodiscard]] std::string typed() const { return name + " : " + textOf(type); }
};

struct Observed {
  std::string label;
  /// A scalar, or a memref that nothing changes any more.
  Held value;
};

class Harness {
public:
  Harness(std::span<const Function* const> sides, const std::string& name, int64_t vscale)
      : parameters(sides[0]->parameters) {
    for (const Function* side : sides) {
      std::string prefix = sides.size() == 1 ? "the." : modules.empty() ? "before." : "after.";
      const ParsedModule& module =
          modules.emplace_back(*context, MlirText{prefix, side->origin->text, true});
      functions.push_back(extractFunction(module, name, prefix));
      fixVscale(functions.back()->getParentOp(), vscale);
      keepFromFolding(functions.back()->getParentOp());
      prefixes.push_back(prefix);
      llvm::raw_string_ostream stream(declarations);
      for (mlir::Operation& op : *functions.back()->getBlock()) {
        if (isOfLibrary(&op) &&
            llvm::StringRef(declarations)
                .contains(concat("llvm.func @", mlir::SymbolTable::getSymbolName(&op).str(), '(')))
          continue;
        op.print(stream, mlir::OpPrintingFlags().useLocalScope());
        stream << '\n';
      }
    }
    auto isHalved = [](auto types) {
      auto [old, now] = types;
      return old != now && mlir::isa<mlir::VectorType>(now);
    };
    mlir::FunctionOpInterface was = functions.front();
    mlir::FunctionOpInterface is = functions.back();
    if (llvm::any_of(llvm::zip(was.getArgumentTypes(), is.getArgumentTypes()), isHalved) ||
        llvm::any_of(llvm::zip(was.getResultTypes(), is.getResultTypes()), isHalved))
      throw Unsupported("the step splits the integers in the function's type");
  }

  void addRun(const Inputs& inputs) {
    std::vector<Held> memory = allocate(inputs);
    std::vector<std::vector<Observed>> seen;
    for (size_t side = 0; side < functions.size(); ++side)
      seen.push_back(call(side, inputs, memory));
    for (const Observed& was : seen[0]) {
      auto is = std::ranges::find(seen.back(), was.label, &Observed::label);
      if (is != seen.back().end()) report(was.label, was.value, is->value);
    }
  }

  [[nodiscard]] std::string text() const {
    return concat(declarations, "llvm.func @printf(!llvm.ptr, ...) -> i32\nfunc.func @main() {\n",
                  body, "  return\n}\n", loweringScriptFor(declarations));
  }

private:
  template <class... Parts> void emit(const Parts&... parts) {
    body += concat("  ", parts..., '\n');
  }
  template <class... Parts> std::string define(const Parts&... parts) {
    std::string name = concat("%v", next++);
    emit(name, " = ", parts...);
    return name;
  }
  std::string index(int64_t value) { return define("arith.constant ", value, " : index"); }

  mlir::Type elementOf(size_t parameter) {
    size_t first = 0;
    for (mlir::Type type : functions[0].getArgumentTypes()) {
      first += parametersFor(type, first);
      if (first > parameter) return mlir::getElementTypeOrSelf(type);
    }
    for (size_t side = 0; side < functions.size(); ++side)
      if (mlir::MemRefType type = globalFor(side, parameter)) return type.getElementType();
    return mlir::IntegerType::get(context.get(), parameters[parameter].symbol.type().bits);
  }

  /// As the importer has them.
  [[nodiscard]] size_t parametersFor(mlir::Type type, size_t first) const {
    if (mlir::isa<mlir::UnrankedMemRefType>(type)) throw Unsupported("an argument has no rank");
    if (mlir::isa<mlir::ComplexType>(type)) return 2;
    if (type.isInteger()) return llvm::divideCeil(type.getIntOrFloatBitWidth(), u64.bits);
    if (auto vector = mlir::dyn_cast<mlir::VectorType>(type))
      return parameters.at(first).isBuffer() ? 1 : vector.getNumElements();
    auto memref = mlir::dyn_cast<mlir::MemRefType>(type);
    if (!memref || memref.getLayout().isIdentity()) return 1;
    auto [strides, offset] = memref.getStridesAndOffset();
    return 1 + (mlir::ShapedType::isDynamic(offset) ? 1 : 0) + memref.getNumDynamicDims() +
           llvm::count(strides, mlir::ShapedType::kDynamic);
  }

  [[nodiscard]] std::string globalName(size_t side, size_t parameter) const {
    return prefixes[side] + parameters[parameter].symbol.name().substr(1);
  }

  /// Null unless the parameter is a global that this side uses.
  mlir::MemRefType globalFor(size_t side, size_t parameter) {
    if (!parameters[parameter].symbol.name().starts_with('@')) return {};
    mlir::Operation* global = mlir::SymbolTable::lookupSymbolIn(functions[side]->getParentOp(),
                                                                globalName(side, parameter));
    return global != nullptr ? mlir::cast<mlir::MemRefType>(
                                   global->getAttrOfType<mlir::TypeAttr>("type").getValue())
                             : nullptr;
  }

  mlir::MemRefType denseType(const Argument& argument, mlir::Type element) {
    std::vector<int64_t> shape;
    for (const Argument::Dimension& d : llvm::reverse(argument.dimensions))
      shape.push_back(d.extent);
    return mlir::MemRefType::get(shape, element);
  }

  /// For each buffer parameter, a dense memref of its shape.
  std::vector<Held> allocate(const Inputs& inputs) {
    int64_t largest = 1;
    for (const Argument& argument : inputs.arguments)
      largest = std::max(largest, argument.elementCount());
    std::string bytes = concat("memref<", 2 * largest * sizeof(uint64_t), "xi8>");
    std::vector<std::string> arenas;
    for (const Parameter& parameter : parameters)
      arenas.push_back(parameter.isBuffer() ? define("memref.alloc() {alignment = 4096} : ", bytes)
                                            : "");
    std::vector<Held> memory(parameters.size());
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (!parameters[i].isBuffer()) continue;
      auto [host, offset] = inputs.arguments[i].overlap.value_or(Argument::Overlap{i, 0});
      std::string shift = index(offset * parameters[i].symbol.type().bytes());
      memory[i].type = denseType(inputs.arguments[i], elementOf(i));
      memory[i].name = define("memref.view ", arenas[host], '[', shift, "][] : ", bytes, " to ",
                              textOf(memory[i].type));
    }
    return memory;
  }

  void copy(const Held& from, const Held& to) {
    emit("linalg.copy ins(", from.typed(), ") outs(", to.typed(), ')');
  }

  /// `name` and its type, seen with these sizes and strides.
  std::string reshaped(const Held& from, mlir::Type to, const std::string& offset,
                       const std::vector<std::string>& sizes,
                       const std::vector<std::string>& strides) {
    return define("memref.reinterpret_cast ", from.name, " to offset: [", offset, "], sizes: [",
                  join(sizes, ", "), "], strides: [", join(strides, ", "),
                  "] : ", textOf(from.type), " to ", textOf(to));
  }

  void fill(const Held& memref, size_t parameter, const Argument& argument) {
    if (argument.elements.empty()) return;
    Held data{"", mlir::MemRefType::get({argument.elementCount()},
                                        mlir::getElementTypeOrSelf(memref.type))};
    std::string elements = join(argument.elements, ", ", [&](Value value) {
      return literal(parameters[parameter].symbol.type(), value);
    });
    auto [symbol, isNew] = globals.try_emplace(
        concat(textOf(data.type), " = dense<[", elements, "]>"), concat("@data", next));
    if (isNew)
      declarations +=
          concat("memref.global \"private\" constant ", symbol->second, " : ", symbol->first, '\n');
    data.name = define("memref.get_global ", symbol->second, " : ", textOf(data.type));
    copy(data,
         {reshaped(memref, data.type, "0", {concat(argument.elementCount())}, {"1"}), data.type});
  }

  std::string pass(mlir::Type type, size_t first, const Inputs& inputs,
                   const std::vector<Held>& memory) {
    // A long vector is one parameter, and any other has one for each lane.
    auto scalar = [&](mlir::Type as, size_t lane) {
      bool isLong = parameters[first].isBuffer();
      size_t i = isLong ? first : first + lane;
      return define(
          "arith.constant ",
          literal(parameters[i].symbol.type(), inputs.arguments[i].elements.at(isLong ? lane : 0)),
          as.isInteger(1) ? "" : " : " + textOf(as));
    };
    if (auto complex = mlir::dyn_cast<mlir::ComplexType>(type)) {
      std::array parts{scalar(complex.getElementType(), 0), scalar(complex.getElementType(), 1)};
      return define("complex.create ", join(parts, ", "), " : ", textOf(type));
    }
    if (type.isInteger() && type.getIntOrFloatBitWidth() > u64.bits) {
      std::vector<uint64_t> words;
      for (size_t i = 0; i < parametersFor(type, first); ++i)
        words.push_back(inputs.arguments[first + i].elements[0].bits);
      return define("arith.constant ", textOf(llvm::APInt(type.getIntOrFloatBitWidth(), words)),
                    " : ", textOf(type));
    }
    if (!mlir::isa<mlir::ShapedType>(type)) return scalar(type, 0);
    if (auto vector = mlir::dyn_cast<mlir::VectorType>(type)) {
      std::vector<std::string> lanes;
      for (int64_t i = 0; i < vector.getNumElements(); ++i)
        lanes.push_back(scalar(vector.getElementType(), i));
      return define("vector.from_elements ", join(lanes, ", "), " : ", textOf(type));
    }
    const Held& buffer = memory[first];
    auto memref = mlir::dyn_cast<mlir::MemRefType>(type);
    if (!memref) {
      Held tensor{"",
                  mlir::RankedTensorType::get(mlir::cast<mlir::ShapedType>(buffer.type).getShape(),
                                              mlir::getElementTypeOrSelf(type))};
      tensor.name = define("bufferization.to_tensor ", buffer.name,
                           " restrict : ", textOf(buffer.type), " to ", textOf(tensor.type));
      return define("tensor.cast ", tensor.typed(), " to ", textOf(type));
    }
    if (memref.getMemorySpace()) throw Unsupported("an argument is in another memory space");
    if (memref.getLayout().isIdentity())
      return define("memref.cast ", buffer.typed(), " to ", textOf(type));
    auto part = [&](int64_t known) {
      return mlir::ShapedType::isDynamic(known)
                 ? index(int64_t(inputs.arguments[++first].elements[0].bits))
                 : concat(known);
    };
    auto [knownStrides, knownOffset] = memref.getStridesAndOffset();
    std::string offset = part(knownOffset);
    std::vector<std::string> sizes, strides;
    for (auto [size, stride] : llvm::zip(memref.getShape(), knownStrides)) {
      sizes.push_back(part(size));
      strides.push_back(part(stride));
    }
    return reshaped(buffer, type, offset, sizes, strides);
  }

  std::vector<Observed> call(size_t side, const Inputs& inputs, std::vector<Held> memory) {
    for (size_t i = 0; i < parameters.size(); ++i)
      if (mlir::MemRefType type = globalFor(side, i))
        memory[i] = {
            define("memref.get_global @", quoted(globalName(side, i)), " : ", textOf(type)), type};
    for (bool overlaps : {true, false})
      for (size_t i = 0; i < parameters.size(); ++i)
        if (parameters[i].isBuffer() && inputs.arguments[i].overlap.has_value() == overlaps)
          fill(memory[i], i, inputs.arguments[i]);

    mlir::FunctionOpInterface function = functions[side];
    std::vector<std::string> arguments;
    size_t first = 0;
    for (mlir::Type type : function.getArgumentTypes())
      arguments.push_back(
          pass(type, std::exchange(first, first + parametersFor(type, first)), inputs, memory));
    std::string results = concat("%v", next++);
    emit(function.getNumResults() > 0 ? concat(results, ':', function.getNumResults(), " = ") : "",
         "func.call @", quoted(function.getName()), '(', join(arguments, ", "),
         ") : ", textOf(function.getFunctionType()));

    std::vector<Observed> seen;
    for (auto [i, type] : llvm::enumerate(function.getResultTypes()))
      observe(seen, concat("result ", i), {concat(results, '#', i), type});
    for (size_t i = 0; i < parameters.size(); ++i)
      if (parameters[i].isWritten()) observe(seen, parameters[i].symbol.name(), memory[i]);
    return seen;
  }

  std::string dimension(const Held& memref, int64_t d) {
    std::string which = index(d);
    return define("memref.dim ", memref.name, ", ", which, " : ", textOf(memref.type));
  }

  void observe(std::vector<Observed>& seen, const std::string& label, Held value) {
    if (auto complex = mlir::dyn_cast<mlir::ComplexType>(value.type)) {
      for (auto [i, part] : llvm::enumerate(std::array{"complex.re ", "complex.im "}))
        seen.push_back(
            {concat(label, '[', i, ']'), {define(part, value.typed()), complex.getElementType()}});
      return;
    }
    if (unsigned bits = value.type.isInteger() ? value.type.getIntOrFloatBitWidth() : 0;
        bits > u64.bits) {
      for (unsigned low = 0; low < bits; low += u64.bits) {
        mlir::Type word =
            mlir::IntegerType::get(context.get(), std::min<unsigned>(bits - low, u64.bits));
        Held by{define("arith.constant ", low, " : ", textOf(value.type)), value.type};
        Held high{define("arith.shrui ", value.name, ", ", by.typed()), value.type};
        seen.push_back({concat(label, '[', low / u64.bits, ']'),
                        {define("arith.trunci ", high.typed(), " to ", textOf(word)), word}});
      }
      return;
    }
    auto shaped = mlir::dyn_cast<mlir::ShapedType>(value.type);
    if (!shaped) return seen.push_back({label, value});
    if (!shaped.hasRank()) throw Unsupported("a result has no rank");
    if (mlir::isa<mlir::VectorType>(shaped)) {
      std::string lanes = concat("%v", next++);
      emit(lanes, ':', shaped.getNumElements(), " = vector.to_elements ", value.typed());
      for (int64_t i = 0; i < shaped.getNumElements(); ++i)
        seen.push_back(
            {concat(label, '[', i, ']'), {concat(lanes, '#', i), shaped.getElementType()}});
      return;
    }
    auto dense = mlir::MemRefType::get(shaped.getShape(), shaped.getElementType());
    if (mlir::isa<mlir::TensorType>(shaped))
      value = {define("bufferization.to_buffer ", value.name, " read_only : ", textOf(shaped),
                      " to ", textOf(dense)),
               dense};
    std::vector<std::string> sizes;
    for (int64_t d = 0; d < dense.getRank(); ++d)
      if (dense.isDynamicDim(d)) sizes.push_back(dimension(value, d));
    Held kept{define("memref.alloc(", join(sizes, ", "), ") : ", textOf(dense)), dense};
    copy(value, kept);
    seen.push_back({label, kept});
  }

  /// To `i64` or `f64`.
  std::string widened(const Held& value) {
    if (value.type.isInteger(64) || value.type.isF64()) return value.name;
    const char* op = value.type.isFloat()      ? "extf"
                     : value.type.isIndex()    ? "index_cast"
                     : value.type.isInteger(1) ? "extui"
                                               : "extsi";
    return define("arith.", op, ' ', value.typed(), value.type.isFloat() ? " to f64" : " to i64");
  }

  void report(const std::string& label, const Held& was, const Held& is) {
    auto memref = mlir::dyn_cast<mlir::MemRefType>(was.type);
    if (!memref) return print(label, {}, was, is);
    mlir::Type indexType = mlir::IndexType::get(context.get());
    std::vector<std::string> ends, at, coordinates;
    for (int64_t d = 0; d < memref.getRank(); ++d) {
      Held old{dimension(was, d), indexType};
      Held now{dimension(is, d), indexType};
      if (functions.size() > 1) print(concat("dimension ", d, " of ", label), {}, old, now);
      ends.push_back(define("arith.minsi ", old.name, ", ", now.typed()));
    }
    for (const std::string& end : ends) {
      std::string zero = index(0);
      std::string one = index(1);
      emit("scf.for ", at.emplace_back(concat("%v", next++)), " = ", zero, " to ", end, " step ",
           one, " {");
      coordinates.push_back(widened({at.back(), indexType}));
    }
    Held old{define("memref.load ", was.name, '[', join(at, ", "), "] : ", textOf(was.type)),
             memref.getElementType()};
    Held now{define("memref.load ", is.name, '[', join(at, ", "), "] : ", textOf(is.type)),
             memref.getElementType()};
    print(label, coordinates, old, now);
    for (size_t d = 0; d < ends.size(); ++d) emit('}');
  }

  void print(const std::string& label, std::vector<std::string> values, const Held& was,
             const Held& is) {
    bool isFloat = was.type.isFloat();
    const char* shown = isFloat ? "%.17g" : "%lld";
    std::string format = llvm::join(llvm::split(label, '%'), "%%");
    if (!values.empty())
      format += concat('[', join(values, ", ", [](const std::string&) { return "%lld"; }), ']');
    std::vector<std::string> types(values.size(), "i64");
    for (const Held* value : functions.size() > 1 ? std::vector{&was, &is} : std::vector{&was}) {
      values.push_back(widened(*value));
      types.emplace_back(isFloat ? "f64" : "i64");
    }
    if (functions.size() > 1) {
      std::string differs = differ(values[values.size() - 2], values.back(), isFloat);
      emit("scf.if ", differs, " {");
    }
    format += functions.size() > 1 ? concat(" is ", shown, " before, and ", shown, " after\n")
                                   : concat(" = ", shown, '\n');
    auto [symbol, isNew] = globals.try_emplace(format, concat("@format", next));
    if (isNew)
      declarations += concat("llvm.mlir.global private constant ", symbol->second, '(',
                             quoted(format + '\0'), ")\n");
    std::string address = define("llvm.mlir.addressof ", symbol->second, " : !llvm.ptr");
    define("llvm.call @printf(", address, ", ", join(values, ", "),
           ") vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, ", join(types, ", "), ") -> i32");
    if (functions.size() > 1) emit('}');
  }

  /// All NaNs are one value, and the zeros are two.
  std::string differ(const std::string& a, const std::string& b, bool isFloat) {
    if (!isFloat) return define("arith.cmpi ne, ", a, ", ", b, " : i64");
    std::string aBits = define("arith.bitcast ", a, " : f64 to i64");
    std::string bBits = define("arith.bitcast ", b, " : f64 to i64");
    std::string aIsNumber = define("arith.cmpf ord, ", a, ", ", a, " : f64");
    std::string bIsNumber = define("arith.cmpf ord, ", b, ", ", b, " : f64");
    std::string eitherIs = define("arith.ori ", aIsNumber, ", ", bIsNumber, " : i1");
    return define("arith.andi ", differ(aBits, bBits, false), ", ", eitherIs, " : i1");
  }

  std::unique_ptr<mlir::MLIRContext> context = newMlirContext();
  const std::vector<Parameter>& parameters;
  std::deque<ParsedModule> modules;
  std::vector<mlir::FunctionOpInterface> functions;
  std::vector<std::string> prefixes;
  /// By what each holds, its symbol.
  std::map<std::string, std::string> globals;
  std::string declarations, body;
  int next = 0;
};

} // namespace

int64_t vscaleIn(std::span<const Parameter> parameters, const Inputs& inputs) {
  for (auto [parameter, argument] : llvm::zip(parameters, inputs.arguments))
    if (parameter.symbol.name() == "vscale") return int64_t(argument.elements.at(0).bits);
  return 1;
}

std::string mlirHarness(std::span<const Function* const> sides, const std::string& name,
                        std::span<const Inputs> runs) {
  Harness harness(sides, name, vscaleIn(sides[0]->parameters, runs.front()));
  for (const Inputs& inputs : runs) harness.addRun(inputs);
  return harness.text();
}

} // namespace plumb::internal
