#include "fuzz/reduce.h"

#include "cli/check_flags.h"
#include "driver/files.h"

#include <llvm/Support/JSON.h>

namespace plumb::internal {

ExitStatus reduceCommand(CommandLine& line) {
  constexpr double secondsPerTry = 10;
  Files files(line, "PIPELINE.plumb or MODULE.mlir");
  LoweringFlags lowering(line);
  MlirFlags mlir(line);
  CompilerFlags compiler(line);
  VerifierFlags verifier(line);
  Flag<std::string> output(line, "o", "FILE",
                           "Where the reduced file goes; standard output by default", "-");
  line.parse();
  files.expect(1);
  VerifyOptions options = verifier.options();
  if (verifier.json && output == "-") throw UserError({}, "with --json, -o takes a file");
  CheckRequest request = requestFor(files[0], lowering, mlir, compiler, verifier.timeout);
  if (request.source.language == Source::Log)
    throw UserError({request.source.file},
                    "a log cannot be reduced, since its passes cannot be run again");
  std::optional<Finding> finding = refutationOf(request, options);
  if (!finding)
    throw UserError({request.source.file}, "no step is refuted, so there is nothing to reduce");

  if (options.timeoutSeconds == 0) options.timeoutSeconds = secondsPerTry;
  Reduction reduced = reduceRefuted(request, options, *finding);
  writeFile(output, reduced.text);
  auto lines = int64_t(llvm::StringRef(reduced.text).count('\n'));
  if (verifier.json)
    llvm::outs() << llvm::json::Object{{"format", 1},
                                       {"pass", jsonText(finding->pass)},
                                       {"kind", finding->kind},
                                       {"message", jsonText(reduced.finding.message)},
                                       {"lines", lines}}
                 << '\n';
  else
    llvm::errs() << reduced.finding.heading() << "\nreduced to " << lines << " lines\n";
  return Success;
}

} // namespace plumb::internal
