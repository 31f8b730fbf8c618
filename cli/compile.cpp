#include "cli/check_flags.h"
#include "driver/files.h"
#include "driver/pipelines/programs.h"
#include "passes/codegen/backend.h"
#include "passes/codegen/entries.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace plumb::internal {
namespace {

bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

std::string functionName(std::string name, const std::string& file) {
  if (name.empty()) {
    name = file == "-" ? "pipeline" : llvm::sys::path::stem(file).str();
    std::ranges::replace_if(name, std::not_fn(isNameCharacter), '_');
  }
  // The emitted code may call these.
  llvm::StringRef ofDoubles = name;
  ofDoubles.consume_back("f");
  bool isTaken =
      llvm::StringRef(name).starts_with("plumb") ||
      llvm::is_contained({"memcpy", "memset", "memmove", "main"}, name) ||
      llvm::is_contained({"exp", "exp2", "exp10", "ldexp", "log", "pow", "sin", "cos", "sincos",
                          "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"},
                         ofDoubles);
  if (name.empty() || llvm::isDigit(name[0]) || !llvm::all_of(name, isNameCharacter) || isTaken)
    throw UserError({},
                    concat("'", name, "' cannot name the C function; choose another with --name"));
  return name;
}

} // namespace

ExitStatus compileCommand(CommandLine& line) {
  Files files(line, "PIPELINE.plumb or FUNCTION.pir");
  LoweringFlags lowering(line);
  Flag<std::string> emit(line, "emit", "KIND",
                         "llvm, asm, object, header, ptx or opencl; or halide, for the same "
                         "pipeline in Halide's Python");
  Flag<std::string> output(line, "o", "FILE", "Where it goes; - is standard output");
  Flag<std::string> name(line, "name", "NAME", "The C function's; the file's by default");
  Flag<std::string> cpu(line, "cpu", "NAME",
                        "The CPU to compile for, such as x86-64-v3; this one by default", "native");
  line.parse();
  files.expect(1);
  const std::map<std::string, Artifact> artifacts{{"llvm", Artifact::Llvm},
                                                  {"asm", Artifact::Assembly},
                                                  {"object", Artifact::Object},
                                                  {"ptx", Artifact::Ptx}};
  if (!artifacts.contains(emit) && emit != "header" && emit != "opencl" && emit != "halide")
    throw UserError({}, "--emit takes llvm, asm, object, header, ptx, opencl or halide");
  if (output.empty()) throw UserError({}, "-o must say where the result goes");
  Bugs bugs = lowering.validated();
  std::string function = emit == "halide" ? "" : functionName(name, files[0]);
  // These two say which device they are for.
  std::optional<Device> device = lowering.target.getNumOccurrences() > 0 ? lowering.device()
                                 : emit == "ptx"                         ? Device::Cuda
                                 : emit == "opencl" ? std::optional(Device::OpenCl)
                                                    : std::nullopt;

  Source source = Source::read(files[0]);
  if (emit == "halide") {
    refuseOwnCompilersFlags(lowering);
    if (!source.language->takes(FrontEnd::Lowering))
      throw UserError({source.file}, "--emit halide is for .plumb files");
    writeFile(output,
              halide::pythonFor(parseAsWritten(source.text, source.file, lowering.schedule)));
    return Success;
  }
  Program program = loadProgram(source, lowering.schedule, device, bugs, lowering.added());
  if (std::optional<std::string> obstacle = obstacleToCodegen(program.function))
    throw UserError({source.file}, "it cannot be compiled, since " + *obstacle);
  EmittedModule emitted = generateCode(program.function, bugs, function);
  if ((emit == "ptx" && !emitted.nvptx) || (emit == "opencl" && emitted.opencl.empty()))
    throw UserError({source.file}, concat("it has no kernels for that; --emit ", emit.getValue(),
                                          " needs a GPU schedule, and --target ",
                                          emit == "ptx" ? "cuda" : "opencl"));
  if (emit == "header")
    writeFile(output, headerFor(program.function, function));
  else if (emit == "opencl")
    writeFile(output, emitted.opencl);
  else
    writeFile(output, compile(std::move(emitted), artifacts.at(emit), cpu));
  return Success;
}

} // namespace plumb::internal
