#include "fuzz/llvm/native_runs.h"

#include "driver/processes.h"
#include "fuzz/llvm/poison.h"
#include "fuzz/random.h"
#include "ir/error.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/xxhash.h>

#include <cmath>
#include <cstdio>
#include <stdio_ext.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

constexpr int inputsPerPair = 100;
constexpr double secondsToRun = 3;
constexpr size_t bytesBefore = 8'192, bytesPerPointer = 200'704, word = sizeof(uint64_t);

template <class T> T checked(llvm::Expected<T> result) {
  if (!result) throw Unsupported(llvm::toString(result.takeError()));
  return std::move(*result);
}

/// A module, and then its machine code.
class Program {
public:
  explicit Program(const std::string& text) {
    llvm::SMDiagnostic error;
    module = llvm::parseAssemblyString(text, error, *context);
    if (!module) throw Unsupported(error.getMessage().str());
  }

  void compile(llvm::CodeGenOptLevel level) {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    auto host = checked(llvm::orc::JITTargetMachineBuilder::detectHost());
    host.setCodeGenOptLevel(level);
    jit = checked(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(host).create());
    for (llvm::Function& function : *module)
      for (const char* name : {"target-cpu", "target-features"}) function.removeFnAttr(name);
    module->setTargetTriple(jit->getTargetTriple());
    module->setDataLayout(jit->getDataLayout());
    if (llvm::Error error = jit->addIRModule({std::move(module), std::move(context)}))
      throw Unsupported(llvm::toString(std::move(error)));
  }
  template <class T> T* find(StringRef name) { return checked(jit->lookup(name)).toPtr<T*>(); }

  std::unique_ptr<llvm::LLVMContext> context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module;

private:
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

/// What inputs a function is defined on.
struct Signature {
  enum Kind : uint8_t { Pointer, NoAliasPointer, Count, Integer };
  std::vector<Kind> arguments;
  size_t alignment = 1;
  bool hasFloats = false, hasIntegers = false, hasTypeTags = false;

  explicit Signature(const llvm::Function& function) {
    for (const llvm::Argument& argument : function.args()) {
      llvm::Type* type = argument.getType();
      if (!type->isIntOrPtrTy()) throw Unsupported("an argument is no integer or pointer");
      arguments.push_back(argument.hasNoAliasAttr() ? NoAliasPointer
                          : type->isPointerTy()     ? Pointer
                          : type->isIntegerTy(32)   ? Count
                                                    : Integer);
    }
    for (const llvm::Instruction& access : llvm::instructions(function)) {
      if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access) ||
          llvm::isa<llvm::AllocaInst>(llvm::getLoadStorePointerOperand(&access)))
        continue;
      alignment = std::max<size_t>(alignment, llvm::getLoadStoreAlignment(&access).value());
      (llvm::getLoadStoreType(&access)->isFPOrFPVectorTy() ? hasFloats : hasIntegers) = true;
      hasTypeTags |= access.hasMetadata(llvm::LLVMContext::MD_tbaa);
    }
  }
};

/// Gives the module `i64 @call(ptr)`, which takes `@f`'s arguments as words, and a body for
/// `@note`.
void addEntry(llvm::Function& function) {
  llvm::Module& module = *function.getParent();
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Type* whole = builder.getInt64Ty();
  auto global = [&](const char* name) {
    return new llvm::GlobalVariable(module, whole, false, llvm::GlobalValue::ExternalLinkage,
                                    builder.getInt64(0), name);
  };
  makePoisonShow(function, *global("sawPoison"));
  llvm::GlobalVariable* notes = global("notes");
  if (llvm::Function* note = module.getFunction("note"); note != nullptr && note->empty()) {
    constexpr uint64_t prime = 1'000'003;
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", note));
    llvm::Value* hash = builder.CreateAdd(
        builder.CreateMul(builder.CreateLoad(whole, notes), builder.getInt64(prime)),
        builder.CreateOr(builder.CreateShl(note->getArg(0), 1), 1));
    builder.CreateStore(hash, notes);
    builder.CreateRet(hash);
  }
  auto* entry = llvm::Function::Create(llvm::FunctionType::get(whole, {builder.getPtrTy()}, false),
                                       llvm::Function::ExternalLinkage, "call", module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", entry));
  std::vector<llvm::Value*> arguments;
  for (const llvm::Argument& argument : function.args())
    arguments.push_back(
        builder.CreateLoad(argument.getType(), builder.CreateConstGEP1_64(whole, entry->getArg(0),
                                                                          argument.getArgNo())));
  llvm::Value* result = builder.CreateCall(&function, arguments);
  if (!result->getType()->isIntegerTy() && !result->getType()->isVoidTy())
    throw Unsupported("its result is no integer");
  builder.CreateRet(result->getType()->isVoidTy() ? builder.getInt64(0)
                                                  : builder.CreateZExtOrTrunc(result, whole));
}

class Side {
public:
  Side(const std::string& text, llvm::CodeGenOptLevel level)
      : program(text), signature(function()) {
    std::map<std::string, size_t> sizes;
    for (llvm::GlobalVariable& global : program.module->globals()) {
      if (global.isDeclaration())
        global.setInitializer(llvm::Constant::getNullValue(global.getValueType()));
      if (global.hasExternalLinkage() && !global.isConstant())
        sizes[global.getName().str()] =
            global.getDataLayout().getTypeAllocSize(global.getValueType());
    }
    addEntry(function());
    program.compile(level);
    call = program.find<uint64_t(const uint64_t*)>("call");
    sawPoison = program.find<uint64_t>("sawPoison");
    notes = program.find<uint64_t>("notes");
    for (const auto& [name, size] : sizes) globals[name] = {program.find<uint8_t>(name), size};
  }

  /// A pointer is given as an offset into `contents`.
  void run(std::vector<uint64_t> arguments, const std::vector<uint64_t>& contents) {
    memory = contents;
    for (auto [argument, kind] : llvm::zip(arguments, signature.arguments))
      if (kind <= Signature::NoAliasPointer) argument += llvm::bit_cast<uint64_t>(memory.data());
    for (auto& [name, bytes] : globals) std::ranges::fill(bytes, 0);
    *sawPoison = *notes = 0;
    result = call(arguments.data());
  }

  Program program;
  const Signature signature;
  uint64_t* sawPoison = nullptr;
  uint64_t* notes = nullptr;
  uint64_t result = 0;
  std::vector<uint64_t> memory;
  std::map<std::string, std::span<uint8_t>> globals;

private:
  [[nodiscard]] llvm::Function& function() const {
    llvm::Function* found = program.module->getFunction("f");
    if (found == nullptr || found->empty()) throw Unsupported("a side does not define @f");
    return *found;
  }

  uint64_t (*call)(const uint64_t*) = nullptr;
};

/// The first byte that differs, unless it is in a float that is a NaN on both sides.
std::optional<size_t> firstDifference(std::span<const std::byte> a, std::span<const std::byte> b,
                                      bool hasFloats) {
  if (std::memcmp(a.data(), b.data(), a.size()) == 0) return std::nullopt;
  auto isNan = [](std::span<const std::byte> bytes, size_t at) {
    float value = 0;
    at -= at % sizeof value;
    std::memcpy(&value, &bytes[at], std::min(sizeof value, bytes.size() - at));
    return std::isnan(value);
  };
  for (size_t at = 0; at < a.size(); ++at)
    if (a[at] != b[at] && !(hasFloats && isNan(a, at) && isNan(b, at))) return at;
  return std::nullopt;
}

std::string differenceOf(const Side& before, const Side& after) {
  if (before.result != after.result)
    return concat("the result is ", int64_t(before.result), " before, and ", int64_t(after.result),
                  " after");
  if (*before.notes != *after.notes) return "@note is called in another way";
  bool hasFloats = before.signature.hasFloats;
  if (auto at = firstDifference(std::as_bytes(std::span(before.memory)),
                                std::as_bytes(std::span(after.memory)), hasFloats))
    return concat("byte ", int64_t(*at % bytesPerPointer - bytesBefore), " of buffer ",
                  *at / bytesPerPointer + 1, " differs");
  for (const auto& [name, bytes] : before.globals)
    if (auto now = after.globals.find(name); now != after.globals.end())
      if (auto at = firstDifference(std::as_bytes(bytes), std::as_bytes(now->second), hasFloats))
        return concat("byte ", *at, " of @", name, " differs");
  return "";
}

std::vector<uint64_t> randomContents(const Signature& signature, int kind, Random& random) {
  size_t pointers = llvm::count_if(signature.arguments,
                                   [](auto each) { return each <= Signature::NoAliasPointer; });
  std::vector<uint64_t> contents(std::max<size_t>(pointers, 1) * bytesPerPointer / word);
  // Small elements keep sums from overflowing, and make comparisons go both ways.
  uint64_t lowBits = signature.alignment == 1   ? 0x0303030303030303
                     : signature.alignment == 2 ? 0x0007000700070007
                     : signature.alignment == 4 ? 0x0000000700000007
                                                : 7;
  auto someFloat = [&] {
    return uint64_t{llvm::bit_cast<uint32_t>(float(random.between(-8, 8)) / 2)};
  };
  for (uint64_t& each : contents)
    each = kind == 0             ? random.bits()
           : signature.hasFloats ? someFloat() * (uint64_t{1} << 32U) + someFloat()
           : kind == 1           ? random.bits() & lowBits
                                 : (random.bits() & lowBits) - random.bits() % 2 * lowBits;
  return contents;
}

std::vector<uint64_t> randomArguments(const Signature& signature, Random& random,
                                      std::string& text) {
  // Through an integer, the bits of a NaN would show.
  bool overlaps =
      random.oneIn(2) && !signature.hasTypeTags && !(signature.hasFloats && signature.hasIntegers);
  std::vector<uint64_t> arguments;
  size_t pointers = 0, counts = 0;
  std::optional<size_t> shared;
  for (Signature::Kind kind : signature.arguments) {
    text += arguments.empty() ? "" : ", ";
    if (kind <= Signature::NoAliasPointer) {
      size_t buffer = pointers++;
      if (kind == Signature::Pointer && overlaps && !random.oneIn(4))
        buffer = *(shared = shared.value_or(buffer));
      size_t offset = signature.alignment * random.between(0, random.oneIn(4) ? 40 : 5);
      arguments.push_back(buffer * bytesPerPointer + bytesBefore + offset);
      text += concat("byte ", offset, " of buffer ", buffer + 1);
      continue;
    }
    arguments.push_back(kind == Signature::Count
                            ? random.between(0, counts++ > 0 ? 20 : random.pick({5, 20, 70, 300}))
                        : random.oneIn(3) ? int64_t(random.bits()) >> random.between(0, 63)
                                          : random.between(-3, 8));
    text += concat(int64_t(arguments.back()));
  }
  return arguments;
}

/// Prints each input before it is tried, so that a crash can be put down to it.
std::string compareHere(const std::string& was, const std::string& is,
                        llvm::CodeGenOptLevel level) {
  Side before(was, level);
  Side after(is, level);
  if (before.signature.arguments.size() != after.signature.arguments.size())
    throw Unsupported("the sides have different interfaces");
  Random random(llvm::xxh3_64bits(was));
  std::vector<std::vector<uint64_t>> contents;
  for (int kind : {0, 1, 2}) contents.push_back(randomContents(before.signature, kind, random));
  auto say = [](const std::string& line) { llvm::errs() << '\n' << line; };
  for (int i = 0; i < inputsPerPair; ++i) {
    std::string text;
    std::vector<uint64_t> arguments = randomArguments(before.signature, random, text);
    say("before");
    before.run(arguments, contents[i % contents.size()]);
    if (*before.sawPoison != 0) continue;
    say("after " + text);
    after.run(arguments, contents[i % contents.size()]);
    if (std::string difference = differenceOf(before, after); !difference.empty())
      return difference;
  }
  return "";
}

NativeComparison compareAt(const std::string& before, const std::string& after,
                           llvm::CodeGenOptLevel level) {
  ProcessResult run = runForked(
      [&]() -> std::string {
        try {
          return compareHere(before, after, level);
        } catch (const Unsupported& obstacle) {
          return concat('!', obstacle.what());
        }
      },
      secondsToRun);
  if (run.output.starts_with('!')) throw Unsupported(run.output.substr(1));
  StringRef last = StringRef(run.errors).rsplit('\n').second;
  bool isAfter = last.consume_front("after ");
  if (!run.failure.empty() && !isAfter)
    throw Unsupported(concat(last == "before" ? "BEFORE " : "LLVM's code generator ", run.failure));
  return {int(StringRef(run.errors).count("\nafter ")),
          run.failure.empty() ? run.output : "only AFTER " + run.failure, last.str()};
}

} // namespace

NativeComparison compareLlvmNatively(const std::string& before, const std::string& after) {
  NativeComparison quick = compareAt(before, after, llvm::CodeGenOptLevel::None);
  if (!quick.difference.empty() &&
      compareAt(before, after, llvm::CodeGenOptLevel::Default).difference.empty())
    throw Unsupported("the sides differ under only one of LLVM's code generators");
  return quick;
}

std::string outputOfLlvmProgram(const std::string& text) {
  ProcessResult run = runForked(
      [&]() -> std::string {
        // What this process's parent had yet to print is not the program's.
        __fpurge(stdout);
        Program program(text);
        program.compile(llvm::CodeGenOptLevel::None);
        program.find<int()>("main")();
        std::ignore = std::fflush(stdout);
        return "";
      },
      secondsToRun);
  if (!run.failure.empty()) throw Unsupported("the reproducer " + run.failure);
  return run.output;
}

} // namespace plumb::internal
