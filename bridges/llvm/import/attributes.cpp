#include "bridges/llvm/import/attributes.h"

#include "bridges/llvm/import/text_alone.h"
#include "ir/error.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>

namespace plumb::internal {
namespace {

using llvm::Attribute;
using Kind = Attribute::AttrKind;

std::string conventionIn(llvm::AttributeList attributes) {
  std::string text;
  for (unsigned place : attributes.indexes())
    for (Attribute attribute : attributes.getAttributes(place))
      if (!attribute.isStringAttribute() && isOfConvention(attribute.getKindAsEnum()))
        text += concat(' ', place, attribute.getAsString());
  return text;
}

} // namespace

bool isImported(Kind kind) {
  return llvm::is_contained({Attribute::NoUndef, Attribute::Range, Attribute::NonNull,
                             Attribute::Alignment, Attribute::Dereferenceable},
                            kind);
}

bool isOfConvention(Kind kind) {
  return llvm::is_contained({Attribute::ZExt, Attribute::SExt, Attribute::InReg}, kind);
}

bool isHint(Kind kind) {
  return llvm::is_contained(
      {Attribute::AlwaysInline, Attribute::Cold, Attribute::Hot, Attribute::InlineHint,
       Attribute::MinSize, Attribute::NoInline, Attribute::OptimizeForSize, Attribute::OptimizeNone,
       Attribute::StackProtect, Attribute::StackProtectReq, Attribute::StackProtectStrong,
       Attribute::UWTable, Attribute::VScaleRange},
      kind);
}

bool isInherited(Kind kind) {
  return llvm::is_contained({Attribute::NoCallback, Attribute::NoFree, Attribute::NoRecurse,
                             Attribute::NoSync, Attribute::NoUnwind, Attribute::WillReturn,
                             Attribute::MustProgress},
                            kind);
}

std::string promiseText(Attribute attribute, const std::string& place) {
  return concat('\'', attribute.getAsString(), "' on ", place);
}

std::string typeOf(const llvm::Function& function) {
  std::string text =
      function.getDataLayout().getStringRepresentation() + conventionIn(function.getAttributes());
  llvm::raw_string_ostream(text) << *function.getFunctionType();
  return text;
}

bool haveOneInterface(const llvm::Function& old, const llvm::Function& now) {
  return typeOf(old) == typeOf(now) &&
         (old.getCallingConv() == now.getCallingConv() || isOnlyCalledHere(now));
}

std::string conventionOf(const llvm::CallInst& call, bool isChecked) {
  const llvm::Function* callee = call.getCalledFunction();
  std::string text =
      concat(isChecked ? 0 : call.getCallingConv(), conventionIn(call.getAttributes()), ' ');
  llvm::raw_string_ostream stream(text);
  stream << *call.getFunctionType();
  for (const llvm::Value* argument : call.args()) stream << ' ' << *argument->getType();
  // These say how an argument is passed, so they may not be dropped either.
  for (Kind kind :
       {Attribute::StructRet, Attribute::Nest, Attribute::SwiftSelf, Attribute::SwiftError,
        Attribute::SwiftAsync, Attribute::ByRef, Attribute::Preallocated})
    for (unsigned i = 0; i < call.arg_size(); ++i)
      if (call.paramHasAttr(i, kind)) stream << ' ' << i << Attribute::getNameFromAttrKind(kind);
  if (callee != nullptr)
    stream << conventionIn(callee->getAttributes()) << " @" << callee->getName();
  return text;
}

std::set<std::string> promisesOf(const llvm::CallInst& call, llvm::AttributeList declared,
                                 bool isChecked) {
  auto listed = [&](llvm::AttributeList attributes) {
    std::set<std::string> texts;
    for (unsigned place : attributes.indexes())
      for (Attribute attribute : attributes.getAttributes(place)) {
        if (attribute.isStringAttribute()) continue;
        Kind kind = attribute.getKindAsEnum();
        bool isOfFunction = place == llvm::AttributeList::FunctionIndex;
        // The caller's own promise is checked with the rest of its attributes.
        if (isImported(kind) || isOfConvention(kind) || isHint(kind) ||
            (kind == Attribute::NoUnwind && call.getFunction()->doesNotThrow()))
          continue;
        texts.insert(promiseText(attribute, isOfFunction ? "the callee"
                                            : place == 0 ? "the result"
                                                         : concat("argument ", place)));
      }
    return texts;
  };
  std::set<std::string> promises = listed(call.getAttributes());
  for (const std::string& text : listed(declared))
    isChecked ? void(promises.erase(text)) : void(promises.insert(text));
  return promises;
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
    return isImported(kind) || isHint(kind) || isInherited(kind) || kind == Attribute::Captures ||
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

} // namespace plumb::internal
