#include "cli/check_flags.h"

#include "driver/files.h"

#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Threading.h>

#include <cmath>

namespace plumb::internal {

namespace {

unsigned secondsForCompiler(double timeout) {
  constexpr double byDefault = 60;
  return unsigned(std::ceil(std::min(timeout > 0 ? timeout : byDefault, 1e6)));
}

} // namespace

CompilerFlags::CompilerFlags(CommandLine& line, bool offersPasses)
    : name(line, "compiler", "NAME",
           offersPasses ? "plumb (default), mlir, llvm or halide"
                        : "What lowers a pipeline: plumb (default) or halide",
           "plumb"),
      python(line, "python", "PROGRAM",
             "The Python whose halide module is used; python3 by default"),
      offersPasses(offersPasses) {}

std::optional<HalideCompiler> CompilerFlags::halide(double timeout) const {
  if (name != "plumb" && name != "halide" && ((name != "mlir" && name != "llvm") || !offersPasses))
    throw UserError({}, concat("the compiler '", name.getValue(),
                               "' is not supported; this command takes plumb",
                               offersPasses ? ", mlir, llvm" : "", " or halide"));
  if (name == "halide")
    return HalideCompiler{python.empty() ? "python3" : python.getValue(),
                          secondsForCompiler(timeout)};
  if (!python.empty()) throw UserError({}, "--python is for --compiler halide");
  return std::nullopt;
}

PassFlags::PassFlags(CommandLine& line)
    : pipeline(line, "pass-pipeline", "TEXT",
               "The MLIR passes to run; those of the file's RUN lines by default. As in mlir-opt, "
               "they may also follow -p, or be flags like --cse"),
      llvmPipeline(line, "passes", "TEXT", "The LLVM passes to run, as opt takes them"),
      opt(line, "opt", "PROGRAM",
          "The mlir-opt or opt to run them in; the built-in one by default"),
      lowering(
          line, "lower-with", "PIPELINE",
          "Passes that are trusted to say what your own ops mean; run on both sides of each step"),
      plugins(line, "load-pass-plugin", "LIBRARY", "A library of MLIR passes"),
      pureOps(line, "pure-op", "PATTERN", "Your own ops that have no effects, such as 'mine.*'"),
      splits(line, "split-input-file", "", "Check each part between '// -----' lines"),
      allowsUnregistered(line, "allow-unregistered-dialect", "", "As in mlir-opt; it is always on"),
      runsReproducer(line, "run-reproducer", "",
                     "As in mlir-opt; a reproducer's passes are the default") {
  line.takesPasses = true;
}

MlirPasses PassFlags::passes(double timeout) const {
  MlirPasses result{opt.empty() ? builtInOptCommand() : std::vector{opt.getValue()}, pipeline,
                    splits, secondsForCompiler(timeout)};
  for (const std::string& pattern : pureOps) {
    if (llvm::Error error = llvm::GlobPattern::create(pattern).takeError())
      throw UserError({}, concat("--pure-op '", pattern, "': ", llvm::toString(std::move(error))));
    result.pureOps.push_back(pattern);
  }
  if (!lowering.empty()) result.lowering = passesOfPipeline(lowering);
  for (const std::string& plugin : plugins) {
    if (!fileExists(plugin)) throw UserError({plugin}, "there is no such library");
    result.command.push_back("--load-pass-plugin=" + plugin);
  }
  return result;
}

VerifierFlags::VerifierFlags(CommandLine& line)
    : json(line, "json", "", "Print the report as JSON"),
      noCache(line, "no-cache", "", "Reuse no earlier answer"),
      alias(line, "alias", "", "Buffer arguments may overlap, whatever the program says"),
      noAlias(line, "no-alias", "", "Buffer arguments never overlap"),
      timeout(line, "timeout", "SECONDS", "End by then, calling what is not done unknown"),
      jobs(line, "jobs", "N", "Check this many things at once; one a core by default",
           int(llvm::hardware_concurrency().compute_thread_count())),
      require(line, "require", "VERDICT", "proved: exit with 3 if a step is only bounded",
              "bounded"),
      dumpSmt(line, "dump-smt", "DIR", "Write each query there, as SMT-LIB") {}

VerifyOptions VerifierFlags::options() const {
  if (require != "proved" && require != "bounded")
    throw UserError(
        {}, concat("--require takes 'proved' or 'bounded', not '", require.getValue(), "'"));
  if (jobs < 1) throw UserError({}, "--jobs takes a number from 1 up");
  if (timeout.getNumOccurrences() > 0 && !(timeout > 0))
    throw UserError({}, "--timeout takes a number of seconds above 0");
  if (alias && noAlias) throw UserError({}, "give --alias or --no-alias, but not both");
  VerifyOptions options{timeout, jobs, !noCache,
                        alias     ? Aliasing::Always
                        : noAlias ? Aliasing::Never
                                  : Aliasing::AsStated};
  if (!dumpSmt.empty()) {
    makeDirectory(dumpSmt);
    options.dumpQuery = [folder = dumpSmt.getValue()](const std::string& name,
                                                      const std::string& text) {
      writeFile(folder + "/" + name, text);
    };
  }
  return options;
}

void refuseOwnCompilersFlags(const LoweringFlags& lowering) {
  if (!lowering.inject.empty() || !lowering.plugins.empty() || lowering.device())
    throw UserError(
        {}, "--inject, --load-pass and GPU targets are for Plumb's own compiler, not for Halide");
}

void refuseForeignFlags(const CheckRequest& request, const LoweringFlags& lowering,
                        const PassFlags& mlir) {
  const Source& source = request.source;
  if (request.halide && !source.language->takes(FrontEnd::Compiler))
    throw UserError({source.file}, "--compiler is for .plumb files");
  if (request.halide) refuseOwnCompilersFlags(lowering);
  bool hasLoweringFlags = !lowering.schedule.empty() || !lowering.inject.empty() ||
                          !lowering.plugins.empty() || lowering.target.getNumOccurrences() > 0;
  bool isLlvm = source.language->takes(FrontEnd::Optimizer);
  if (!mlir.llvmPipeline.empty() && !isLlvm)
    throw UserError({source.file}, "--passes is for .ll, .bc and .c files");
  if (isLlvm ? mlir.anyOnlyForMlir()
             : mlir.anyGiven() && !source.language->takes(FrontEnd::PassPipeline))
    throw UserError({source.file},
                    "--pass-pipeline, --opt, --lower-with, --pure-op, --load-pass-plugin and "
                    "--split-input-file are for .mlir files");
  if (hasLoweringFlags && !source.language->takes(FrontEnd::Lowering))
    throw UserError({source.file},
                    "--schedule, --target, --inject and --load-pass are for .plumb files");
}

CheckRequest requestFor(const Files& files, const LoweringFlags& lowering, const PassFlags& mlir,
                        const CompilerFlags& compiler, double timeout) {
  CheckRequest request{{},
                       lowering.schedule,
                       lowering.device(),
                       lowering.validated(),
                       mlir.passes(timeout),
                       compiler.halide(timeout),
                       lowering.added()};
  if (files.empty()) files.expect(1);
  request.optimizer = mlir.optimizer();
  std::vector<std::string> words(files.begin() + 1, files.end());
  if (isCFile(files[0])) {
    request.source = compiledFromC(files[0], words, request.optimizer);
  } else {
    if (!words.empty() && !words[0].starts_with('-')) files.expect(1);
    request.source = Source::read(files[0]);
    if (!request.source.language->takes(FrontEnd::Optimizer)) files.expect(1);
    request.optimizer.flags = words;
  }
  refuseForeignFlags(request, lowering, mlir);
  return request;
}

} // namespace plumb::internal
