#include "bridges/llvm/import/importer.h"

#include "ir/limits.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/ConstantRange.h>

namespace plumb::internal {
namespace {

using llvm::Attribute;
using llvm::dyn_cast;
using llvm::isa;
using Context = llvm::LLVMContext;

constexpr size_t mostLanes = 256, mostInstructions = 40'000;

Expr isIn(const Expr& e, const llvm::ConstantRange& range) {
  if (range.isFullSet()) return boolean(true);
  Type type{Type::UInt, e.type().bits};
  return less(withoutSign(e) - constant(type, range.getLower().getZExtValue()),
              constant(type, (range.getUpper() - range.getLower()).getZExtValue()));
}

bool saysMustProgress(const llvm::MDNode* loop) {
  return loop != nullptr && llvm::any_of(loop->operands(), [](const llvm::MDOperand& property) {
           const auto* list = llvm::dyn_cast_or_null<llvm::MDNode>(property.get());
           return list != nullptr && list->getNumOperands() > 0 &&
                  list->getOperand(0).equalsStr("llvm.loop.mustprogress");
         });
}

} // namespace

LlvmImporter::LlvmImporter(const llvm::Function& source, const llvm::Function& later,
                           const LlvmFunction* before, LineOf lineOf)
    : source(source), later(later), isAfter(before != nullptr), layout(source.getDataLayout()),
      lineOf(std::move(lineOf)) {
  if (before == nullptr) return;
  result.keys = before->keys;
  result.elements = before->elements;
  graph.objects = before->graph.objects;
  for (Graph::Object& object : graph.objects)
    object.isUsed = object.isMixed = object.isCaptured = false;
}

std::string LlvmImporter::nameOf(const llvm::Value& value) {
  if (value.hasName()) return "%" + value.getName().str();
  const auto* argument = dyn_cast<llvm::Argument>(&value);
  if (argument == nullptr) return "%tmp";
  return concat('%', llvm::count_if(argument->getParent()->args(), [&](const llvm::Argument& a) {
                  return !a.hasName() && a.getArgNo() < argument->getArgNo();
                }));
}

void LlvmImporter::refuse(const std::string& what) const {
  throw Unsupported(concat(what, " is not supported",
                           current != nullptr ? concat(" (line ", lineOf(*current), ')') : ""));
}

Type LlvmImporter::scalarOf(const llvm::Type* type) const {
  const llvm::Type* scalar = type->getScalarType();
  if (scalar->isPointerTy() && scalar->getPointerAddressSpace() == 0) return i64;
  if (scalar->isIntegerTy(1)) return boolType;
  if (scalar->isIntegerTy() && scalar->getIntegerBitWidth() <= u64.bits)
    return {Type::UInt, uint8_t(scalar->getIntegerBitWidth())};
  if (scalar->isFloatTy() || scalar->isDoubleTy()) return scalar->isFloatTy() ? f32 : f64;
  std::string name;
  llvm::raw_string_ostream(name) << *type;
  refuse("the type " + name);
}

size_t LlvmImporter::laneCountOf(const llvm::Type* type) const {
  if (isa<llvm::ScalableVectorType>(type)) refuse("a scalable vector");
  const auto* vector = dyn_cast<llvm::FixedVectorType>(type);
  if (vector != nullptr && vector->getNumElements() > mostLanes)
    refuse(concat("a vector of more than ", mostLanes, " lanes"));
  return vector != nullptr ? vector->getNumElements() : 1;
}

LlvmImporter::Lanes LlvmImporter::variablesFor(const llvm::Value& value, const llvm::Type* type) {
  Lanes lanes(laneCountOf(type));
  for (auto [i, lane] : llvm::enumerate(lanes))
    lane = Expr::variable(type->isVectorTy() ? concat(nameOf(value), '[', i, ']') : nameOf(value),
                          scalarOf(type));
  return lanes;
}

Expr LlvmImporter::undefined(Type type) {
  Expr& variable = neverAssigned[type.str()];
  return variable ? variable : variable = Expr::variable("undef", type);
}

LlvmImporter::Lanes LlvmImporter::lanesOf(const llvm::Value* value) {
  if (auto found = values.find(value); found != values.end()) return found->second;
  if (roots.contains(value) || isa<llvm::ConstantPointerNull>(value)) return {constant(i64, 0)};
  if (const auto* address = dyn_cast<llvm::GEPOperator>(value)) return elementPointers(*address);
  const auto* fixed = dyn_cast<llvm::Constant>(value);
  if (fixed == nullptr || isa<llvm::ConstantExpr>(value)) refuse("a constant expression");
  Type type = scalarOf(value->getType());
  if (value->getType()->isVectorTy()) {
    Lanes lanes(laneCountOf(value->getType()));
    for (auto [i, lane] : llvm::enumerate(lanes))
      lane = lanesOf(fixed->getAggregateElement(unsigned(i)))[0];
    return lanes;
  }
  if (isa<llvm::PoisonValue>(value)) return {poisonWhere(boolean(true), constant(type, 0))};
  if (isa<llvm::UndefValue>(value)) return {undefined(type)};
  if (const auto* whole = dyn_cast<llvm::ConstantInt>(value))
    return {constant(type, whole->getZExtValue())};
  const auto* real = dyn_cast<llvm::ConstantFP>(value);
  if (real == nullptr) refuse("a constant of this kind");
  return {constantBits(type, real->getValueAPF().bitcastToAPInt().getZExtValue())};
}

void LlvmImporter::emit(Instruction instruction) {
  if (graph.nodes[node].code.size() > mostInstructions)
    refuse(concat("a block of more than ", mostInstructions, " scalar operations"));
  instruction.line = lineOf(current != nullptr ? *current : source.front().front());
  graph.nodes[node].code.push_back(std::move(instruction));
}

void LlvmImporter::assume(const Expr& condition, const std::string& message, FaultKind fault) {
  emit({.kind = Instruction::Assume, .value = condition, .fault = fault, .message = message});
}

LlvmImporter::Lanes LlvmImporter::named(Lanes lanes, Instruction::Kind kind) {
  for (auto [i, lane] : llvm::enumerate(lanes)) {
    if (kind == Instruction::Assign && (lane.is(Op::Var) || lane.is(Op::Const))) continue;
    std::string name = current != nullptr ? nameOf(*current) : "%argument";
    Expr variable =
        Expr::variable(lanes.size() > 1 ? concat(name, '[', i, ']') : name, lane.type());
    emit({kind, variable, lane});
    lane = variable;
  }
  return lanes;
}

/// promises.cpp deals with the attributes that are not read here.
LlvmImporter::Lanes LlvmImporter::withAttributes(Lanes lanes, const llvm::Value* value,
                                                 llvm::AttributeSet attributes) {
  for (Expr& lane : lanes) {
    if (Attribute range = attributes.getAttribute(Attribute::Range); range.isValid())
      lane = poisonWhere(negation(isIn(lane, range.getRange())), lane);
    if (attributes.hasAttribute(Attribute::NonNull))
      lane = poisonWhere(equal(addressAt(value, lane), constant(u64, 0)), lane);
    if (llvm::MaybeAlign align = attributes.getAlignment())
      lane = poisonWhere(
          notEqual(addressAt(value, lane) % constant(u64, align->value()), constant(u64, 0)), lane);
    if (attributes.hasAttribute(Attribute::NoUndef))
      assume(isNoPoison(lane), "a noundef value is poison");
    if (uint64_t bytes = attributes.getDereferenceableBytes(); bytes > 0)
      assume(both(atMost(constant(i64, 0), lane),
                  atMost(lane, targetOf(value).size -
                                   int64_t(std::min<uint64_t>(bytes, limits::bufferBytes + 1)))),
             "a pointer is not as dereferenceable as it is said to be", FaultKind::Bounds);
    // A call may have freed it.
    if (attributes.getDereferenceableBytes() > 0 && current != nullptr && makesCalls)
      access(targetOf(value), lane, Expr::variable("probe", u8), {});
  }
  return lanes;
}

LlvmImporter::Lanes LlvmImporter::withMetadata(Lanes lanes) {
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attached;
  current->getAllMetadataOtherThanDebugLoc(attached);
  for (auto [kind, metadata] : attached) {
    switch (kind) {
    case Context::MD_range:
      for (Expr& lane : lanes) {
        Expr isAllowed = boolean(false);
        auto end = [&](unsigned i) {
          return llvm::mdconst::extract<llvm::ConstantInt>(metadata->getOperand(i))->getValue();
        };
        for (unsigned i = 0; i < metadata->getNumOperands(); i += 2)
          isAllowed = either(isAllowed, isIn(lane, {end(i), end(i + 1)}));
        lane = poisonWhere(negation(isAllowed), lane);
      }
      break;
    case Context::MD_nonnull:
      lanes[0] = poisonWhere(equal(addressAt(current, lanes[0]), constant(u64, 0)), lanes[0]);
      break;
    case Context::MD_tbaa:
    case Context::MD_alias_scope:
    case Context::MD_noalias:
    case Context::MD_noundef:
    case Context::MD_loop:
    case Context::MD_prof:
    case Context::MD_unpredictable:
    case Context::MD_annotation:
    case Context::MD_DIAssignID: break;
    default: {
      llvm::SmallVector<llvm::StringRef> names;
      source.getContext().getMDKindNames(names);
      refuse("the metadata !" + names[kind].str());
    }
    }
  }
  if (current->hasMetadata(Context::MD_noundef))
    for (const Expr& lane : lanes) assume(isNoPoison(lane), "a noundef value is poison");
  return lanes;
}

void LlvmImporter::declareParameters() {
  std::vector<Parameter>& parameters = result.function.parameters;
  auto addScalar = [&](const Expr& variable) {
    parameters.push_back({Parameter::Scalar, variable});
    result.memory.push_back({ArgumentMemory::Private});
  };
  for (const llvm::Argument& argument : source.args()) {
    Lanes lanes = variablesFor(argument, argument.getType());
    if (argument.getType()->isPtrOrPtrVectorTy()) {
      if (argument.getType()->isVectorTy()) refuse("an argument that is a vector of pointers");
      std::string name = nameOf(argument);
      lanes = {Expr::variable(name + ".offset", i64)};
      parameters.push_back(
          {Parameter::InOut,
           graph.objects[roots.at(&argument)].buffer,
           {{integer(0), Expr::variable(name + ".extent", i64), constant(i64, 1)}}});
      result.memory.push_back({ArgumentMemory::Pointer, argument.hasNoAliasAttr()});
    }
    std::ranges::for_each(lanes, addScalar);
    if (!argument.hasAttribute(Attribute::NoUndef)) llvm::append_range(graph.mayBePoison, lanes);
    values[&argument] = named(withAttributes(
        lanes, &argument, source.getAttributes().getParamAttrs(argument.getArgNo())));
  }
  for (auto [object, key] : llvm::zip(graph.objects, result.keys)) {
    if (!key.isParameter) continue;
    Expr extent = constant(i64, object.leastSize / object.buffer.type().bytes());
    parameters.push_back(
        {Parameter::InOut, object.buffer, {{integer(0), extent, constant(i64, 1)}}});
    result.memory.push_back({ArgumentMemory::Global, false});
  }
}

void LlvmImporter::addEdge(const Expr& condition, const llvm::BasicBlock* target) {
  // A loop whose back edge is never taken is no loop.
  if (condition.isInt(0) || (condition.is(Op::Not) && condition[0].isInt(1))) return;
  Graph::Edge edge{condition, nodes.at(target)};
  for (const llvm::PHINode& phi : target->phis()) {
    const llvm::Value* incoming = phi.getIncomingValueForBlock(current->getParent());
    for (auto [variable, value] : llvm::zip(Lanes(values.at(&phi)), lanesOf(incoming)))
      edge.moves.push_back({variable, value});
    if (objectNumbers.contains(&phi))
      edge.moves.push_back({objectNumbers.at(&phi), objectOf(incoming)});
  }
  if (edge.target <= node) {
    bool must = source.mustProgress() || source.willReturn() ||
                saysMustProgress(current->getMetadata(Context::MD_loop));
    if (std::exchange(graph.nodes[edge.target].mustProgress, must) != must &&
        headers.contains(edge.target))
      refuse("a loop that only some of its back edges say must progress");
    headers.insert(edge.target);
  }
  graph.nodes[node].edges.push_back(std::move(edge));
}

void LlvmImporter::importTerminator() {
  graph.nodes[node].line = lineOf(*current);
  withMetadata({});
  if (const auto* branch = dyn_cast<llvm::BranchInst>(current)) {
    Expr condition = branch->isConditional() ? lanesOf(branch->getCondition())[0] : boolean(true);
    addEdge(condition, branch->getSuccessor(0));
    if (branch->isConditional()) addEdge(negation(condition), branch->getSuccessor(1));
    return;
  }
  if (const auto* choice = dyn_cast<llvm::SwitchInst>(current)) {
    Expr value = lanesOf(choice->getCondition())[0];
    Expr isOther = isNoPoison(value);
    for (const auto& each : choice->cases()) {
      Expr matches = named({equal(value, lanesOf(each.getCaseValue())[0])})[0];
      addEdge(matches, each.getCaseSuccessor());
      isOther = named({both(isOther, negation(matches))})[0];
    }
    return addEdge(isOther, choice->getDefaultDest());
  }
  Graph::Edge edge{boolean(true), graph.exit()};
  if (isa<llvm::UnreachableInst>(current)) {
    assume(boolean(false), "it reaches 'unreachable'");
  } else if (!isa<llvm::ReturnInst>(current)) {
    refuse(current->getOpcodeName());
  } else if (current->getNumOperands() > 0) {
    const llvm::Value* value = current->getOperand(0);
    Lanes lanes = withAttributes(operand(0), value, source.getAttributes().getRetAttrs());
    if (value->getType()->isPointerTy()) {
      lanes = pointerParts(value, lanes[0]);
      for (size_t base : basesOf(value).objects) result.returned.insert(base);
    }
    for (auto [variable, lane] : llvm::zip(graph.results, lanes))
      edge.moves.push_back({variable, lane});
  }
  if (isa<llvm::ReturnInst>(current)) graph.nodes.back().line = lineOf(*current);
  graph.nodes[node].edges.push_back(std::move(edge));
}

void LlvmImporter::importInstruction() {
  if (current->isTerminator()) return importTerminator();
  Lanes lanes;
  if (isa<llvm::AllocaInst>(current)) return;
  if (isa<llvm::LoadInst, llvm::StoreInst>(current)) {
    lanes = loadedOrStored();
  } else if (const auto* pointer = dyn_cast<llvm::GEPOperator>(current)) {
    noteObjectOfResult();
    lanes = elementPointers(*pointer);
  } else if (const auto* call = dyn_cast<llvm::CallInst>(current)) {
    lanes = called(*call);
  } else if (isa<llvm::PHINode>(current)) {
    lanes = values.at(current);
    for (auto [variable, value] : llvm::zip(lanes, withMetadata(withFastMath(lanes))))
      if (value != variable) emit({Instruction::Assign, variable, value});
    return;
  } else {
    lanes = withFastMath(computed());
    noteObjectOfResult();
  }
  values[current] = named(withMetadata(std::move(lanes)));
}

LlvmFunction LlvmImporter::run() && {
  if (!layout.isLittleEndian() || layout.getPointerSizeInBits() != u64.bits ||
      layout.getIndexSizeInBits(0) != u64.bits)
    refuse("a data layout that is big-endian, or whose pointers do not have 64 bits,");
  if (source.isVarArg()) refuse("a variadic function");
  llvm::ReversePostOrderTraversal<const llvm::Function*> order(&source);
  for (const llvm::BasicBlock* block : order) {
    nodes[block] = graph.nodes.size();
    graph.nodes.push_back({.label = block->getName().str()});
    for (const llvm::Instruction& instruction : *block) {
      graph.nodes.resize(graph.nodes.size() + nodesAddedBy(instruction));
      const auto* call = dyn_cast<llvm::CallInst>(&instruction);
      makesCalls |= call != nullptr && isOpaque(*call);
    }
  }
  graph.nodes.emplace_back();
  findLocals();
  findObjects();
  declareLifetimes();
  declareParameters();

  const llvm::Type* returned = source.getReturnType();
  if (returned->isVectorTy() && returned->isPtrOrPtrVectorTy())
    refuse("a result that is a vector of pointers");
  for (size_t i = 0; !returned->isVoidTy() && i < laneCountOf(returned); ++i) {
    graph.results.push_back(Expr::variable("result", scalarOf(returned)));
    graph.resultLabels.push_back(returned->isVectorTy()    ? concat("lane ", i, " of the result")
                                 : returned->isPointerTy() ? "the returned pointer's offset"
                                                           : "the result");
  }
  if (returned->isPointerTy()) {
    graph.results.push_back(Expr::variable("result", u32));
    graph.resultLabels.emplace_back("the number of the object that the result is based on");
  }

  for (const llvm::BasicBlock* block : order)
    for (const llvm::PHINode& phi : block->phis()) {
      current = &phi;
      values[&phi] = variablesFor(phi, phi.getType());
      if (phi.getType()->isPtrOrPtrVectorTy() && !hasOneObject(&phi))
        objectNumbers[&phi] = Expr::variable("object", u32);
    }
  for (const llvm::BasicBlock* block : order) {
    node = nodes.at(block);
    for (const llvm::Instruction& instruction : *block) {
      current = &instruction;
      importInstruction();
    }
  }
  result.function.rules = {Overflow::Poison, true, true};
  result.function.body = statementsOf(graph, result.function.parameters);
  return std::move(result);
}

} // namespace plumb::internal
