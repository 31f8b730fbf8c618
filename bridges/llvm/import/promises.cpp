#include "bridges/llvm/import/promises.h"

#include "ir/walk.h"

#include <llvm/IR/InstIterator.h>

namespace plumb::internal {
namespace {

using llvm::Attribute;
using Kind = Attribute::AttrKind;

/// The importer gives these their meaning, on an argument or a result.
bool isImported(Kind kind) {
  return llvm::is_contained({Attribute::NoUndef, Attribute::Range, Attribute::NonNull,
                             Attribute::Alignment, Attribute::Dereferenceable},
                            kind);
}

bool isOfConvention(Kind kind) {
  return llvm::is_contained({Attribute::ZExt, Attribute::SExt, Attribute::InReg}, kind);
}

/// Hints, and what holds of any function that makes no calls and has no atomics.
bool isHarmless(Kind kind) {
  return llvm::is_contained(
      {Attribute::AlwaysInline, Attribute::Cold, Attribute::Hot, Attribute::InlineHint,
       Attribute::MinSize, Attribute::NoCallback, Attribute::NoFree, Attribute::NoInline,
       Attribute::NoRecurse, Attribute::NoSync, Attribute::NoUnwind, Attribute::OptimizeForSize,
       Attribute::OptimizeNone, Attribute::StackProtect, Attribute::StackProtectReq,
       Attribute::StackProtectStrong, Attribute::UWTable, Attribute::VScaleRange},
      kind);
}

/// What a graph may do with one pointer argument.
struct Use {
  llvm::ModRefInfo access = llvm::ModRefInfo::NoModRef;
  bool takesAddress = false, mayBecomeInteger = false, isAlwaysReturned = false;
};

Use useOf(const llvm::Function& function, const Graph& graph, const llvm::Argument& argument) {
  Use use;
  size_t number = llvm::count_if(function.args(), [&](const llvm::Argument& other) {
    return other.getType()->isPointerTy() && other.getArgNo() < argument.getArgNo();
  });
  const Expr& buffer = graph.pointers[number].buffer;
  for (const Graph::Node& node : graph.nodes)
    for (const Graph::Instruction& instruction : node.code) {
      if (instruction.buffer == buffer)
        use.access |= instruction.kind == Graph::Instruction::Load ? llvm::ModRefInfo::Ref
                                                                   : llvm::ModRefInfo::Mod;
      // An Assume only looks at alignment.
      if (instruction.kind == Graph::Instruction::Assign)
        use.takesAddress |= mentions(instruction.value, buffer);
    }
  return use;
}

bool returnsPointerInto(const Graph& graph, size_t number) {
  return llvm::any_of(graph.nodes, [&](const Graph::Node& node) {
    return llvm::any_of(node.edges, [&](const Graph::Edge& edge) {
      return edge.target == graph.exit() && edge.moves.size() == 2 &&
             edge.moves[1].value[1].isInt(int64_t(number) + 1);
    });
  });
}

/// The attributes that the graph is not seen to live up to, each with its place.
struct Promises {
  std::set<std::string> all;
  /// Those that a run could break. That BEFORE made one does not show that AFTER keeps it.
  std::set<std::string> weighty;

  Promises(const llvm::Function& function, const Graph& graph) {
    llvm::AttributeList attributes = function.getAttributes();
    llvm::ModRefInfo anyAccess = llvm::ModRefInfo::NoModRef;
    size_t pointers = 0;
    for (const llvm::Argument& argument : function.args()) {
      bool isPointer = argument.getType()->isPointerTy();
      Use use = isPointer ? useOf(function, graph, argument) : Use();
      use.mayBecomeInteger = use.takesAddress && llvm::any_of(llvm::instructions(function),
                                                              llvm::IsaPred<llvm::PtrToIntInst>);
      use.isAlwaysReturned =
          llvm::all_of(llvm::instructions(function), [&](const llvm::Instruction& each) {
            return !llvm::isa<llvm::ReturnInst>(each) ||
                   llvm::is_contained(each.operands(), &argument);
          });
      bool isReturned = isPointer && function.getReturnType()->isPointerTy() &&
                        returnsPointerInto(graph, pointers);
      pointers += isPointer ? 1 : 0;
      anyAccess |= use.access;
      if (argument.hasPassPointeeByValueCopyAttr())
        throw Unsupported("an argument that is passed by a copy is not supported");
      for (Attribute attribute : attributes.getParamAttrs(argument.getArgNo()))
        addOfArgument(attribute, concat("argument ", argument.getArgNo() + 1), use, isReturned);
    }
    for (Attribute attribute : attributes.getRetAttrs())
      if (!attribute.isStringAttribute() && !isImported(attribute.getKindAsEnum()) &&
          !isOfConvention(attribute.getKindAsEnum()))
        add(attribute, "the result");
    for (Attribute attribute : attributes.getFnAttrs()) addOfFunction(attribute, anyAccess);
  }

  static std::string textOf(Attribute attribute, const std::string& place) {
    return concat('\'', attribute.getAsString(), "' on ", place);
  }

private:
  void add(Attribute attribute, const std::string& place, bool isWeighty = true) {
    std::string text = textOf(attribute, place);
    all.insert(text);
    if (isWeighty) weighty.insert(text);
  }

  void addOfArgument(Attribute attribute, const std::string& place, Use use, bool isReturned) {
    if (attribute.isStringAttribute()) return;
    Kind kind = attribute.getKindAsEnum();
    if (isImported(kind) || isOfConvention(kind) ||
        (kind == Attribute::Returned && use.isAlwaysReturned) || kind == Attribute::NoFree ||
        (kind == Attribute::ReadOnly && !isModSet(use.access)) ||
        (kind == Attribute::WriteOnly && !isRefSet(use.access)) ||
        (kind == Attribute::ReadNone && isNoModRef(use.access)))
      return;
    if (kind != Attribute::Captures) return add(attribute, place, kind != Attribute::NoAlias);
    llvm::CaptureInfo allowed = attribute.getCaptureInfo();
    // Addresses that LLVM compares to guard a loop do not reach a result, which the proof shows.
    if (isReturned && !capturesAll(allowed.getRetComponents())) add(attribute, place);
    if ((use.takesAddress && !capturesAddress(allowed.getOtherComponents())) ||
        (use.mayBecomeInteger && !capturesAll(allowed.getOtherComponents())))
      add(attribute, place, false);
  }

  void addOfFunction(Attribute attribute, llvm::ModRefInfo access) {
    if (attribute.isStringAttribute()) {
      llvm::StringRef name = attribute.getKindAsString();
      llvm::StringRef value = attribute.getValueAsString();
      if (name.starts_with("denormal-fp-math") && value != "ieee" && value != "ieee,ieee")
        throw Unsupported("a function that flushes subnormal floats is not supported");
      if (name.starts_with("no-builtin") ||
          (name.ends_with("fp-math") && value == "true" && !name.starts_with("denormal")))
        add(attribute, "the function", !name.starts_with("no-builtin"));
      return;
    }
    Kind kind = attribute.getKindAsEnum();
    if (kind == Attribute::StrictFP || kind == Attribute::NullPointerIsValid)
      throw Unsupported(concat("a function with '", attribute.getAsString(), "' is not supported"));
    // The importer has marked the loops.
    if (isHarmless(kind) || kind == Attribute::MustProgress || kind == Attribute::WillReturn)
      return;
    if (kind != Attribute::Memory ||
        !isNoModRef(access & ~attribute.getMemoryEffects().getModRef(llvm::IRMemLocation::ArgMem)))
      add(attribute, "the function");
  }
};

} // namespace

std::string interfaceOf(const llvm::Function& function) {
  std::string text =
      concat(function.getCallingConv(), function.getDataLayout().getStringRepresentation());
  llvm::raw_string_ostream stream(text);
  stream << *function.getFunctionType();
  llvm::AttributeList attributes = function.getAttributes();
  for (unsigned place : attributes.indexes())
    for (Attribute attribute : attributes.getAttributes(place))
      if (!attribute.isStringAttribute() && isOfConvention(attribute.getKindAsEnum()))
        stream << place << attribute.getAsString();
  return text;
}

std::string unreadAttributeOf(const llvm::CallInst& call) {
  bool takesPointer = llvm::any_of(
      call.args(), [](const llvm::Use& use) { return use->getType()->isPtrOrPtrVectorTy(); });
  bool isIntrinsic = llvm::isa<llvm::IntrinsicInst>(call);
  auto isRead = [&](Attribute attribute, bool isOfArgument) {
    Kind kind = attribute.getKindAsEnum();
    if (isOfArgument && call.isLifetimeStartOrEnd())
      return kind == Attribute::NonNull || kind == Attribute::NoUndef;
    if (isOfArgument && call.getAccessType() != nullptr) return kind == Attribute::Alignment;
    // Of the library functions, only `strlen` takes a pointer.
    if (kind == Attribute::Memory)
      return !takesPointer ||
             (!isIntrinsic &&
              isRefSet(attribute.getMemoryEffects().getModRef(llvm::IRMemLocation::ArgMem)));
    return isImported(kind) || isHarmless(kind) || kind == Attribute::WillReturn ||
           kind == Attribute::MustProgress || kind == Attribute::Captures ||
           (kind == Attribute::ReadOnly && !isIntrinsic);
  };
  // LLVM gives an intrinsic's declaration its own attributes, whatever the text says.
  for (llvm::AttributeList attributes :
       {call.getAttributes(),
        isIntrinsic ? llvm::AttributeList() : call.getCalledFunction()->getAttributes()})
    for (unsigned place : attributes.indexes())
      for (Attribute attribute : attributes.getAttributes(place))
        if (!attribute.isStringAttribute() &&
            !isRead(attribute, place != llvm::AttributeList::FunctionIndex &&
                                   place != llvm::AttributeList::ReturnIndex))
          return attribute.getAsString();
  return "";
}

void comparePromises(const llvm::Function& old, const LlvmFunction& before,
                     const llvm::Function& now, const LlvmFunction& after, Step& step) {
  Promises was(old, before.graph);
  Promises is(now, after.graph);
  for (const llvm::Argument& argument : old.args())
    if (Attribute captures = argument.getAttribute(Attribute::Captures); captures.isValid())
      was.all.insert(Promises::textOf(captures, concat("argument ", argument.getArgNo() + 1)));
  for (const std::string& promise : is.all)
    if (!was.all.contains(promise) || is.weighty.contains(promise))
      step.unmodelledChange = "after the step, it promises " + promise + ", which is not checked";
  if (!was.weighty.empty())
    step.unmodelledFreedom = "the pass may have used " + *was.weighty.begin();
  if (old.getLinkage() != now.getLinkage() && !old.isDiscardableIfUnused())
    step.unmodelledChange = "the function has another linkage";
  if (old.hasLocalLinkage())
    step.unmodelledFreedom = "the pass may have used what this internal function's callers give it";

  if ((before.hasFma || after.hasFma) && after.hasFmulAdd)
    step.unmodelledChange = "it has both llvm.fma and llvm.fmuladd, which are not told apart";
  step.floats.roundingIsFree = before.isLoose || before.hasFmulAdd || after.hasFmulAdd;
  step.floats.mayApproximate = before.callsLibrary || after.callsLibrary;
}

} // namespace plumb::internal
