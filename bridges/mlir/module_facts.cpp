#include "bridges/mlir/module_facts.h"

#include "bridges/mlir/attributes.h"
#include "ir/error.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/IR/DialectResourceBlobManager.h>
#include <mlir/Interfaces/DataLayoutInterfaces.h>
#include <mlir/Interfaces/DestinationStyleOpInterface.h>

namespace plumb::internal {
namespace {

std::string textOf(mlir::Operation* op) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  op->print(stream, mlir::OpPrintingFlags().useLocalScope().assumeVerified());
  return text;
}

/// With the properties of an op that is not registered, which its dictionary lacks.
mlir::Attribute attributesOf(mlir::Operation* op) {
  mlir::Attribute properties = op->isRegistered() ? nullptr : op->getPropertiesAsAttribute();
  if (!properties) return op->getAttrDictionary();
  return mlir::ArrayAttr::get(op->getContext(), {op->getAttrDictionary(), properties});
}

std::string resourcesIn(mlir::Attribute attribute, const ParsedModule& module) {
  std::string hashes;
  // Another dialect's attribute is only text, and may name any of the file's resources.
  attribute.walk([&](mlir::OpaqueAttr opaque) {
    if (opaque.getAttrData().contains("dense_resource"))
      hashes +=
          concat(' ', llvm::xxh3_64bits(llvm::StringRef(module.text().text).split("{-#").second));
  });
  attribute.walk([&](mlir::DenseResourceElementsAttr resource) {
    llvm::ArrayRef<char> data = resource.getData();
    hashes += concat(' ', llvm::xxh3_64bits(llvm::StringRef(data.data(), data.size())));
  });
  return hashes;
}

uint64_t hashOfValue(mlir::Attribute attribute, const ParsedModule& module) {
  std::string text;
  llvm::raw_string_ostream(text) << attribute << resourcesIn(attribute, module);
  return llvm::xxh3_64bits(text);
}

ValueType described(mlir::Type type) {
  ValueType value;
  llvm::raw_string_ostream(value.text) << type;
  auto vector = mlir::dyn_cast<mlir::VectorType>(type);
  if (mlir::Type integer = vector ? vector.getElementType() : type;
      integer.isSignlessInteger() && integer.getIntOrFloatBitWidth() % 2 == 0 &&
      (integer.getIntOrFloatBitWidth() <= 64 || (integer.isInteger(128) && !vector))) {
    std::vector<int64_t> shape = vector ? vector.getShape().vec() : std::vector<int64_t>();
    shape.push_back(2);
    llvm::raw_string_ostream(value.halved) << mlir::VectorType::get(
        shape, mlir::IntegerType::get(type.getContext(), integer.getIntOrFloatBitWidth() / 2));
  }
  if (!mlir::isa<mlir::RankedTensorType, mlir::MemRefType>(type)) return value;
  auto shaped = mlir::cast<mlir::ShapedType>(type);
  value.kind = mlir::isa<mlir::MemRefType>(type) ? ValueType::MemRef : ValueType::Tensor;
  llvm::raw_string_ostream(value.contents)
      << internal::join(shaped.getShape(), "x") << 'x' << shaped.getElementType();
  auto tensor = mlir::dyn_cast<mlir::RankedTensorType>(type);
  if (tensor && tensor.getEncoding()) value.kind = ValueType::Other;
  return value;
}

/// The ops that access a global, and whether each surely reads it.
using Accesses = llvm::DenseMap<mlir::Operation*, bool>;

/// Notes what may be done to a global through this memref. An op that is not listed may do
/// anything.
void noteUses(mlir::Value memref, ModuleOutline::Symbol& global, Accesses& accesses) {
  for (mlir::OpOperand& use : memref.getUses()) {
    mlir::Operation* user = use.getOwner();
    auto isOneOf = [&](std::initializer_list<llvm::StringRef> names) {
      return llvm::is_contained(names, user->getName().getStringRef());
    };
    auto linalg = mlir::dyn_cast<mlir::DestinationStyleOpInterface>(user);
    if (isOneOf({"memref.cast", "memref.subview", "memref.expand_shape", "memref.collapse_shape",
                 "memref.reinterpret_cast", "memref.transpose", "memref.view",
                 "memref.memory_space_cast", "memref.assume_alignment"})) {
      noteUses(user->getResult(0), global, accesses);
    } else if (isOneOf({"memref.load", "affine.load", "affine.vector_load", "vector.load",
                        "vector.maskedload", "vector.gather", "vector.expandload",
                        "vector.transfer_read", "memref.dim"}) ||
               (isOneOf({"memref.copy"}) && use.getOperandNumber() == 0) ||
               (linalg && user->getName().getDialectNamespace() == "linalg" &&
                linalg.isDpsInput(&use))) {
      global.isRead = accesses[user] = true;
    } else {
      accesses[user] |= user->getName().getStringRef().ends_with("atomic_rmw");
      global.isWritten = true;
      global.isReturned |=
          user->hasTrait<mlir::OpTrait::IsTerminator>() ||
          llvm::any_of(user->getResultTypes(), llvm::IsaPred<mlir::BaseMemRefType>);
      global.isRead |= !isOneOf({"memref.store", "affine.store", "vector.store", "memref.copy"}) ||
                       (user->getName().stripDialect() == "store" && use.getOperandNumber() == 0);
    }
  }
}

/// Whether a pointer is used for anything but to load and store.
bool escapes(mlir::Value pointer) {
  return llvm::any_of(pointer.getUses(), [](mlir::OpOperand& use) {
    llvm::StringRef name = use.getOwner()->getName().getStringRef();
    if (name == "llvm.getelementptr") return escapes(use.getOwner()->getResult(0));
    return name != "llvm.load" && (name != "llvm.store" || use.getOperandNumber() == 0);
  });
}

bool isOnlyLoaded(mlir::Value pointer) {
  return llvm::all_of(pointer.getUsers(), [](mlir::Operation* user) {
    llvm::StringRef name = user->getName().getStringRef();
    return name == "llvm.getelementptr" ? isOnlyLoaded(user->getResult(0)) : name == "llvm.load";
  });
}

/// Whether anything is done with a value but to pack it into structs. If it is a struct, only the
/// field at `position` counts.
bool isRead(mlir::Value value, mlir::Attribute position = {}) {
  return llvm::any_of(value.getUses(), [&](mlir::OpOperand& use) {
    mlir::Operation* user = use.getOwner();
    llvm::StringRef name = user->getName().getStringRef();
    if (name == "llvm.insertvalue")
      return isRead(user->getResult(0), position ? position : user->getAttr("position"));
    if (name == "builtin.unrealized_conversion_cast") return isRead(user->getResult(0), position);
    return !position || (name == "llvm.extractvalue" && user->getAttr("position") == position);
  });
}

/// An offset is the argument after two pointers.
bool readsOffset(mlir::FunctionOpInterface function) {
  auto isPointer = [&](unsigned i) {
    return described(function.getArgumentTypes()[i]).text.starts_with("!llvm.ptr");
  };
  for (unsigned i = 2; i < function.getNumArguments() && !function.isExternal(); ++i)
    if (isPointer(i - 2) && isPointer(i - 1) && !isPointer(i) && isRead(function.getArgument(i)))
      return true;
  return false;
}

/// Whether some function reads the global before it has written any of it.
bool isReadFirst(const Accesses& accesses) {
  llvm::SmallPtrSet<mlir::Operation*, 4> functions;
  for (mlir::Operation* op : accesses.keys())
    functions.insert(op->getParentWithTrait<mlir::OpTrait::IsIsolatedFromAbove>());
  return llvm::any_of(functions, [&](mlir::Operation* function) {
    bool reads = false;
    function->walk([&](mlir::Operation* op) {
      reads = accesses.lookup(op);
      return accesses.contains(op) ? mlir::WalkResult::interrupt() : mlir::WalkResult::advance();
    });
    return reads;
  });
}

bool isPrivate(mlir::Operation* symbol) {
  if (mlir::Attribute linkage = symbol->getAttr("linkage")) {
    std::string text;
    llvm::raw_string_ostream(text) << linkage;
    if (text == "#llvm.linkage<private>" || text == "#llvm.linkage<internal>") return true;
  }
  return mlir::SymbolTable::getSymbolVisibility(symbol) == mlir::SymbolTable::Visibility::Private;
}

/// What other modules rely on in a global of either dialect, but for its value. Empty if it has
/// more than both can say.
std::optional<std::string> plainDeclarationOf(mlir::Operation* global) {
  std::string text = global->hasAttr("constant") ? "constant " : "";
  llvm::raw_string_ostream stream(text);
  for (mlir::NamedAttribute attribute : global->getAttrDictionary()) {
    std::string value;
    llvm::raw_string_ostream(value) << attribute.getValue();
    if (!llvm::is_contained(
            {"sym_name", "constant", "alignment", "type", "global_type", "value", "initial_value"},
            attribute.getName().strref()) &&
        !llvm::is_contained({"addr_space = 0 : i32", "linkage = #llvm.linkage<external>",
                             "visibility_ = 0 : i64", "unnamed_addr = 0 : i64",
                             "sym_visibility = \"public\""},
                            attribute.getName().str() + " = " + value))
      return std::nullopt;
  }
  if (auto alignment = global->getAttrOfType<mlir::IntegerAttr>("alignment"))
    stream << alignment.getInt() << ' ';
  mlir::Type type =
      global->getAttrOfType<mlir::TypeAttr>(global->hasAttr("global_type") ? "global_type" : "type")
          .getValue();
  for (; auto array = mlir::dyn_cast<mlir::LLVM::LLVMArrayType>(type);
       type = array.getElementType())
    stream << array.getNumElements() << 'x';
  if (auto memref = mlir::dyn_cast<mlir::MemRefType>(type)) {
    if (!memref.getLayout().isIdentity() || memref.getMemorySpace()) return std::nullopt;
    for (int64_t size : memref.getShape()) stream << size << 'x';
    type = memref.getElementType();
  }
  stream << type;
  return text;
}

} // namespace

bool startsUndefined(mlir::Operation* global) {
  if (!mlir::isa<mlir::LLVM::GlobalOp>(global) || !global->getRegion(0).hasOneBlock()) return false;
  mlir::Block& block = global->getRegion(0).front();
  return block.getOperations().size() == 2 && mlir::isa<mlir::LLVM::UndefOp>(block.front());
}

ModuleFacts::ModuleFacts(const ParsedModule& module) : module(module) {
  forEachReference(module.root, [&](mlir::Operation* user, mlir::Operation* symbol) {
    users[symbol].push_back(user);
  });
  addSymbolsOf(module.root, "the module");
}

void ModuleFacts::forEachReference(
    mlir::Operation* root,
    const std::function<void(mlir::Operation*, mlir::Operation*)>& visit) const {
  root->walk([&](mlir::Operation* op) {
    attributesOf(op).walk([&](mlir::OpaqueAttr opaque) {
      for (llvm::StringRef rest = opaque.getAttrData(); rest.contains('@');) {
        rest = rest.split('@').second;
        llvm::StringRef name =
            rest.starts_with('"') ? rest.drop_front().split('"').first
                                  : rest.take_while([](char c) {
                                      return llvm::isAlnum(c) || llvm::StringRef("_$.").contains(c);
                                    });
        if (mlir::Operation* target =
                module.lookUp(op, mlir::SymbolRefAttr::get(op->getContext(), name)))
          visit(op, target);
      }
    });
    attributesOf(op).walk<mlir::WalkOrder::PreOrder>([&](mlir::SymbolRefAttr symbol) {
      if (mlir::Operation* target = module.lookUp(op, symbol)) visit(op, target);
      return mlir::WalkResult::skip();
    });
  });
}

void ModuleFacts::addSymbolsOf(mlir::Operation* container, const std::string& name) {
  using Symbol = ModuleOutline::Symbol;
  constexpr const char* layoutName = "dlti.dl_spec";
  std::string unnamed;
  for (mlir::NamedAttribute attribute : container->getAttrDictionary())
    if (!isMeaningless(attribute.getName()) && attribute.getName() != "sym_name" &&
        attribute.getName() != "transform.with_named_sequence")
      unnamed += concat(attribute.getName().str(), hashOfValue(attribute.getValue(), module));
  std::string layout;
  if (mlir::Attribute sizes = container->getAttr(layoutName))
    if (!mlir::DataLayout::closest(container).getEndianness())
      layout = concat(layoutName, hashOfValue(sizes, module));
  for (mlir::Operation& op : container->getRegion(0).getOps()) {
    if (isTransformScript(&op)) continue;
    if (op.hasTrait<mlir::OpTrait::SymbolTable>() &&
        op.hasTrait<mlir::OpTrait::IsIsolatedFromAbove>()) {
      addSymbolsOf(&op, "the module " + module.pathOf(&op));
      continue;
    }
    if (!op.hasAttrOfType<mlir::StringAttr>(mlir::SymbolTable::getSymbolAttrName())) {
      unnamed += concat(' ', fingerprintOf(&op));
      continue;
    }
    Symbol& symbol = outline->symbols[module.pathOf(&op)];
    symbol.isPrivate = isPrivate(&op);
    if (auto function = mlir::dyn_cast<mlir::FunctionOpInterface>(op)) {
      symbol.kind = function.isExternal() ? Symbol::Declaration : Symbol::Function;
      continue;
    }
    symbol.fingerprint = fingerprintOf(&op);
    bool isLowered = op.getName().getStringRef() == "llvm.mlir.global";
    if (op.getName().getStringRef() != "memref.global" && !isLowered) continue;
    symbol.kind = Symbol::Global;
    mlir::Attribute value = op.getAttr(isLowered ? "value" : "initial_value");
    if (auto one = mlir::dyn_cast_or_null<mlir::DenseElementsAttr>(value);
        one && one.getType().getRank() == 0)
      value = one.getSplatValue<mlir::Attribute>();
    if (startsUndefined(&op)) value = mlir::UnitAttr::get(op.getContext());
    if (value && !mlir::isa<mlir::UnitAttr>(value))
      symbol.initialValue = hashOfValue(value, module);
    // Other modules may do anything to one that is public, or that they define.
    symbol.isExternal = !value && !(isLowered && symbol.isPrivate);
    if (isLowered && !op.getRegion(0).empty() && !startsUndefined(&op))
      symbol.initialValue = symbol.fingerprint;
    else if (std::optional<std::string> declaration = plainDeclarationOf(&op))
      symbol.fingerprint = llvm::xxh3_64bits(concat(*declaration, ' ', symbol.isExternal));
    symbol.isRead = symbol.isWritten = symbol.isShared();
    Accesses accesses;
    for (mlir::Operation* user : users.lookup(&op)) {
      if (user->getName().getStringRef() == "memref.get_global")
        noteUses(user->getResult(0), symbol, accesses);
      else if (isLowered && user->getNumResults() == 1 && isOnlyLoaded(user->getResult(0)))
        symbol.isRead = true;
      else
        symbol.isRead = symbol.isWritten = true;
      symbol.isReturned |= isLowered && (user->getNumResults() != 1 || escapes(user->getResult(0)));
    }
    symbol.isWritten &= !op.hasAttr("constant");
    symbol.mayBeScratch =
        !symbol.isShared() && symbol.isRead && symbol.isWritten && !isReadFirst(accesses);
    outline->hasSharedState |= symbol.isState() && symbol.isShared();
  }
  outline->modules.insert(name);
  if (!unnamed.empty())
    outline->symbols[name] = {.fingerprint = llvm::xxh3_64bits(unnamed),
                              .isOnlyLayout = unnamed == layout};
}

uint64_t ModuleFacts::hashOf(mlir::Operation* op) {
  if (auto found = hashes.find(op); found != hashes.end()) return found->second;
  // To print an op that is not isolated, MLIR numbers all of the module's values.
  if (op->getNumRegions() + op->getNumOperands() + op->getNumResults() == 0)
    return hashes[op] = hashOfValue(attributesOf(op), module) ^
                        llvm::xxh3_64bits(op->getName().getStringRef());
  std::string text = textOf(op);
  op->walk([&](mlir::Operation* inner) { text += resourcesIn(attributesOf(inner), module); });
  return hashes[op] = llvm::xxh3_64bits(text);
}

uint64_t ModuleFacts::fingerprintOf(mlir::Operation* op) {
  llvm::SetVector<mlir::Operation*> reached;
  reached.insert(op);
  std::string all;
  for (size_t i = 0; i < reached.size(); ++i) {
    all += concat(' ', hashOf(reached[i]));
    // What a global holds also depends on whether anything writes it.
    const ModuleOutline::Symbol* used = i == 0 ? nullptr : outline->find(module.pathOf(reached[i]));
    if (used != nullptr && used->isState()) all += " is written";
    forEachReference(reached[i],
                     [&](mlir::Operation*, mlir::Operation* symbol) { reached.insert(symbol); });
  }
  return llvm::xxh3_64bits(all);
}

void ModuleFacts::describe(mlir::FunctionOpInterface function, ImportedFunction& imported) {
  imported.text = textOf(function);
  imported.fingerprint = fingerprintOf(function);
  imported.outline = outline;
  llvm::raw_string_ostream(imported.signature) << function.getFunctionType();
  llvm::append_range(imported.argumentTypes,
                     llvm::map_range(function.getArgumentTypes(), described));
  llvm::append_range(imported.resultTypes, llvm::map_range(function.getResultTypes(), described));
  std::vector<mlir::Operation*> callers = users.lookup(function);
  imported.isPrivate = isPrivate(function);
  imported.isLowered = function->getName().getStringRef() == "llvm.func";
  imported.readsOffset = imported.isLowered && readsOffset(function);
  imported.isOnlyCalled = !callers.empty() && llvm::all_of(callers, [&](mlir::Operation* user) {
    llvm::StringRef name = user->getName().getStringRef();
    bool isCall = name == "func.call" || name == "llvm.call";
    return !function->isAncestor(user) &&
           (name == "gpu.launch_func" || (isCall && (imported.isPrivate || !function.isPublic())));
  });

  // The affine dialect's passes take it that no two memrefs overlap.
  Distinctness& stated = imported.stated;
  function->walk(
      [&](mlir::Operation* op) { stated.all |= op->getName().getDialectNamespace() == "affine"; });
  stated.returnsValues =
      llvm::none_of(function.getResultTypes(), llvm::IsaPred<mlir::BaseMemRefType>);
  for (mlir::BlockArgument argument :
       function.getArguments().take_front(function.getNumArguments()))
    stated.arguments.push_back(mlir::isa<mlir::TensorType>(argument.getType()) ||
                               function.getArgAttr(argument.getArgNumber(), noAlias) != nullptr);
}

} // namespace plumb::internal
