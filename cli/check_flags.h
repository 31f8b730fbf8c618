#pragma once

#include "cli/command.h"
#include "driver/requests.h"
#include "verifier/verifier.h"

namespace plumb::internal {

/// The flags that say which passes of MLIR or LLVM run, and in what.
struct PassFlags {
  explicit PassFlags(CommandLine& line);
  [[nodiscard]] bool anyOnlyForMlir() const {
    return !pipeline.empty() || !lowering.empty() || !plugins.empty() || !pureOps.empty() || splits;
  }
  [[nodiscard]] bool anyGiven() const { return anyOnlyForMlir() || !opt.empty(); }
  /// A pass gets `timeout` seconds, unless that is 0. Throws UserError.
  [[nodiscard]] MlirPasses passes(double timeout) const;
  [[nodiscard]] LlvmPasses optimizer() const { return {opt, llvmPipeline}; }

  Flag<std::string> pipeline, llvmPipeline, opt, lowering;
  RepeatedFlag plugins, pureOps;
  Flag<bool> splits, allowsUnregistered, runsReproducer;
};

/// The flags that hand a pipeline to another compiler.
struct CompilerFlags {
  /// MLIR and LLVM are only choices where no file's language makes them.
  explicit CompilerFlags(CommandLine& line, bool offersPasses = false);
  /// Empty unless Halide is chosen. It gets `timeout` seconds, unless that is 0. Throws UserError.
  [[nodiscard]] std::optional<HalideCompiler> halide(double timeout) const;

  Flag<std::string> name, python;
  bool offersPasses;
};

/// The flags that say how steps are checked.
struct VerifierFlags {
  explicit VerifierFlags(CommandLine& line);
  /// Throws UserError for a flag's bad value.
  [[nodiscard]] VerifyOptions options() const;
  /// The worst verdict that is a success.
  [[nodiscard]] Verdict required() const {
    return require == "proved" ? Verdict::Proved : Verdict::Bounded;
  }

  Flag<bool> json, noCache, alias, noAlias;
  Flag<double> timeout;
  Flag<int> jobs;
  Flag<std::string> require, dumpSmt;
};

/// Throws UserError if one is given that Halide cannot heed.
void refuseOwnCompilersFlags(const LoweringFlags& lowering);
/// Throws UserError if a flag is for another kind of file.
void refuseForeignFlags(const CheckRequest& request, const LoweringFlags& lowering,
                        const PassFlags& mlir);

/// Reads the first of the files. Any others are flags for its compiler. Throws UserError if a flag
/// is for another kind of file.
CheckRequest requestFor(const Files& files, const LoweringFlags& lowering, const PassFlags& mlir,
                        const CompilerFlags& compiler, double timeout);

} // namespace plumb::internal
