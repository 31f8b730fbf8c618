#include "cli/verdicts.h"
#include "driver/files.h"
#include "driver/terminal.h"
#include "gui/window.h"

namespace plumb::internal {
namespace {

constexpr int smallestWindow = 320, largestWindow = 8192;

WindowOptions windowOptions(llvm::StringRef size, float scale, const std::string& theme) {
  WindowOptions options{.scale = scale, .isDark = theme == "dark"};
  auto reads = [](llvm::StringRef text, int& length) {
    return !text.getAsInteger(10, length) && length >= smallestWindow && length <= largestWindow;
  };
  if (!size.empty() && !(reads(size.split('x').first, options.width) &&
                         reads(size.split('x').second, options.height)))
    throw UserError({},
                    concat("--size takes WxH, each from ", smallestWindow, " to ", largestWindow));
  if (scale != 0 && !(scale >= 0.5F && scale <= 4))
    throw UserError({}, "--scale takes a number from 0.5 to 4");
  if (theme != "dark" && theme != "light") throw UserError({}, "--theme takes dark or light");
  return options;
}

} // namespace

ExitStatus guiCommand(CommandLine& line) {
  Files files(line, "[FILE, REPORT, or BEFORE AFTER]");
  LoweringFlags lowering(line);
  PassFlags mlir(line);
  CompilerFlags compiler(line);
  VerifierFlags verifier(line);
  Flag<std::string> screenshot(line, "screenshot", "PNG",
                               "Save the window once checking is done, and exit");
  Flag<std::string> size(line, "size", "WxH", "The window's size, in pixels");
  Flag<float> scale(line, "scale", "N",
                    "How large things are drawn; as the screen says by default");
  Flag<std::string> theme(line, "theme", "NAME", "dark (default) or light", "dark");
  RepeatedFlag keys(line, "press", "KEY", "Press it once checking is done, like 3 or Shift+Left");
  verifier.json.setHiddenFlag(cl::ReallyHidden);
  line.parse();
  if (files.size() > 2) files.expect(2);
  if (verifier.json || screenshot == "-")
    throw UserError({}, "the window prints nothing; --screenshot takes a file");
  WindowOptions window = windowOptions(size, scale, theme);
  window.keys.assign(keys.begin(), keys.end());
  window.screenshot = screenshot;

  CheckRequest request{{},
                       lowering.schedule,
                       lowering.device(),
                       lowering.validated(),
                       mlir.passes(verifier.timeout),
                       compiler.halide(verifier.timeout),
                       lowering.added(true),
                       lowering.pluginsToLoad(),
                       mlir.optimizer()};
  std::optional<Subject> subject;
  if (!files.empty()) {
    subject = Subject::read(files[files.size() - 1], request);
    if (files.size() == 2) subject->original = Source::read(files[0]);
    refuseForeignFlags(subject->request, lowering, mlir);
  }
  // What was asked of one file is not asked of the next, but the tools stay the same.
  request.passes.pipeline.clear();
  LastShown last = runWindow(
      subject, subject ? CheckRequest{.passes = request.passes, .halide = request.halide} : request,
      verifier.options(), window);
  if (screenshot.empty() || !subject) return Success;
  if (last.error.empty())
    return statusOf(last.inspection.verdict(), last.inspection.compilerFailure,
                    verifier.required());
  printError(last.error);
  return BadInput;
}

} // namespace plumb::internal
