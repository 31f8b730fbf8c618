#include "cli/command.h"

#include "driver/added_passes.h"
#include "ir/error.h"

#include <llvm/Support/FileSystem.h>

#include <csignal>

#include <unistd.h>

namespace plumb::internal {

std::vector<std::string> builtInOptCommand() {
  return {llvm::sys::fs::getMainExecutable("plumb", nullptr), builtInOpt};
}

void CommandLine::parse() {
  std::vector<const char*> arguments(words.begin(), words.end());
  arguments[0] = "plumb";
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (cl::ParseCommandLineOptions(int(arguments.size()), arguments.data(), "", &stream)) return;
  // LLVM prints a bad value's cause by itself, and hands the others back.
  llvm::StringRef cause = llvm::StringRef(problems).split('\n').first.split("  Try:").first;
  cause.consume_front("plumb: ");
  throw UserError({}, concat(cause.empty() ? "bad usage." : cause.str(), " See 'plumb ",
                             scope.getName().str(), " --help'."));
}

void Files::expect(size_t count) const {
  if (size() != count)
    throw UserError({}, concat("expected ", HelpStr.str(), ", but got ", size(),
                               size() == 1 ? " file" : " files"));
}

LoweringFlags::LoweringFlags(CommandLine& line, bool canInterpret)
    : schedule(line, "schedule", "NAME", "The schedule; the file's first by default"),
      target(line, "target", "NAME",
             canInterpret ? "cpu (default), opencl, cuda or interp"
                          : "cpu (default), opencl or cuda",
             "cpu"),
      inject(line, "inject", "BUG", "Switch on a planted bug; see 'plumb bugs'"),
      plugins(line, "load-pass", "LIBRARY", "A plugin with a pass of your own"),
      before(line, "before", "PASS", "Where that pass runs; one for each --load-pass"),
      canInterpret(canInterpret) {}

/// A plugin runs in this process, and so do the later passes, on whatever it returns.
static void reportCrashes() {
  for (int fatal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    std::signal(fatal, [](int) {
      constexpr std::string_view message =
          "plumb: error: a loaded pass crashed, or returned IR with a part missing\n";
      std::ignore = write(STDERR_FILENO, message.data(), message.size());
      std::_Exit(Crashed);
    });
}

AddedPasses LoweringFlags::added() const {
  if (plugins.size() != before.size())
    throw UserError({}, "each --load-pass LIBRARY takes one --before PASS");
  if (!plugins.empty()) reportCrashes();
  AddedPasses loaded;
  for (size_t i = 0; i < plugins.size(); ++i) addPass(loaded, loadPass(plugins[i], before[i]));
  return loaded;
}

std::optional<Device> LoweringFlags::device() const {
  if (target == "cpu") return std::nullopt;
  return target == "cuda" ? Device::Cuda : Device::OpenCl;
}

Bugs LoweringFlags::validated() const {
  if (target != "cpu" && target != "opencl" && target != "cuda" &&
      (target != "interp" || !canInterpret))
    throw UserError(
        {}, concat("the target '", target.getValue(), "' is not supported; this command takes ",
                   canInterpret ? "cpu, opencl, cuda or interp" : "cpu, opencl or cuda"));
  return Bugs({inject.begin(), inject.end()});
}

} // namespace plumb::internal
