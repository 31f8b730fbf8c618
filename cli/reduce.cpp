#include "fuzz/reduce.h"

#include "cli/check_flags.h"
#include "driver/files.h"
#include "driver/terminal.h"
#include "driver/watchdog.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace plumb::internal {
namespace {

ExitStatus conclude(const std::optional<Reduction>& reduced, const std::string& output,
                    bool asJson) {
  if (!reduced) {
    printError("plumb: error: time ran out before a step was refuted");
    return Undecided;
  }
  writeFile(output, reduced->text);
  const Finding& finding = reduced->finding;
  auto lines = int64_t(llvm::StringRef(reduced->text).count('\n'));
  if (asJson)
    writeFile("-", llvm::formatv("{0}\n", llvm::json::Value(llvm::json::Object{
                                              {"format", 1},
                                              {"pass", jsonText(finding.pass)},
                                              {"kind", finding.kind},
                                              {"message", jsonText(finding.message)},
                                              {"lines", lines}}))
                       .str());
  else
    printError(concat(finding.heading(), "\nreduced to ", lines, " lines"));
  return Success;
}

} // namespace

ExitStatus reduceCommand(CommandLine& line) {
  constexpr double secondsPerTry = 10;
  Files files(line, "PIPELINE.plumb, MODULE.mlir, MODULE.ll or CODE.c");
  LoweringFlags lowering(line);
  PassFlags mlir(line);
  CompilerFlags compiler(line);
  VerifierFlags verifier(line);
  Flag<std::string> output(line, "o", "FILE",
                           "Where the reduced file goes; standard output by default", "-");
  line.parse();
  files.expect(1);
  VerifyOptions options = verifier.options();
  if (verifier.json && output == "-") throw UserError({}, "with --json, -o takes a file");
  Deadline deadline(verifier.timeout);
  std::optional<Reduction> best;
  std::optional<ExitStatus> status;
  auto finish = [&] {
    if (!status) status = conclude(best, output, verifier.json);
    return *status;
  };
  Watchdog watchdog(deadline, finish);
  CheckRequest request = requestFor(files, lowering, mlir, compiler, verifier.timeout);
  if (request.frontEnd().trace != nullptr && request.frontEnd().reduce == nullptr)
    throw UserError({request.source.file},
                    "a log cannot be reduced, since its passes cannot be run again");
  std::optional<Finding> finding = refutationOf(request, options);
  if (!finding && !deadline.hasPassed())
    throw UserError({request.source.file}, "no step is refuted, so there is nothing to reduce");

  if (finding) {
    auto keep = [&](const Reduction& reduced) { watchdog.holdFor([&] { best = reduced; }); };
    keep({*finding, request.source.text});
    options.timeoutSeconds = secondsPerTry;
    reduceRefuted(request, options, *finding, keep);
  }
  watchdog.holdFor(finish);
  return status.value();
}

} // namespace plumb::internal
