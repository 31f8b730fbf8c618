// What a frame costs with a short diff and with a long one, and what an idle window costs.

#include "gui/screen.h"
#include "ir/stopwatch.h"
#include "tests/support/display.h"

#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include <unistd.h>

using namespace plumb::internal;

namespace {

/// Every fourth line differs, so nothing is folded.
Snapshot stageOf(int lines, int change) {
  std::string text;
  for (int i = 0; i < lines; ++i)
    text += concat("  out[x + ", 100'000 + i, "] = in[x - 1] * ", i % 4 == 0 ? change : 3,
                   " + in[x]\n");
  return {&pirFrontEnd, std::make_shared<std::string>(text)};
}

/// The median, with the view in the middle of the diff. It leaves out the graphics driver, which is
/// given the same triangles either way.
double secondsPerFrame(int lines) {
  Workbench bench({}, {}, [] {});
  Screen screen(bench, {}, {});
  screen.ui.theme.apply();
  ImGui::GetIO().Fonts->Build();
  Stopwatch stopwatch;
  bench.open({.saved = Inspection{{"long.pir"},
                                  {{"pass", "f", true, stageOf(lines, 1), stageOf(lines, 2)}}}});
  while (bench.update(), bench.isBusy()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  double aligning = stopwatch.seconds();

  std::vector<double> frames;
  for (int frame = 0; frame < 500; ++frame) {
    for (int i = 0; frame == 5 && i < lines / 8; ++i) screen.press({"n", true});
    stopwatch = {};
    bench.update();
    ImGui::NewFrame();
    screen.draw();
    ImGui::Render();
    frames.push_back(stopwatch.seconds());
  }
  std::ranges::sort(frames);
  llvm::outs() << llvm::formatv(
      "{0,7} lines: {1:F3} ms a frame, {2} vertices; aligned in {3:F2} s\n", lines,
      frames[frames.size() / 2] * 1000, ImGui::GetDrawData()->TotalVtxCount, aligning);
  return frames[frames.size() / 2];
}

double secondsOfCpu(int pid) {
  std::ifstream status(concat("/proc/", pid, "/stat"));
  std::vector<std::string> fields{std::istream_iterator<std::string>(status), {}};
  return (std::stod(fields.at(13)) + std::stod(fields.at(14))) / double(sysconf(_SC_CLK_TCK));
}

void measureIdling() {
  plumb::test::VirtualDisplay display("1280x800");
  plumb::test::Background window(
      {PLUMB_PROGRAM, "gui", PLUMB_ROOT "/corpora/pipelines/blur.plumb"});
  std::this_thread::sleep_for(std::chrono::seconds(10));
  double opening = secondsOfCpu(window.pid);
  std::this_thread::sleep_for(std::chrono::seconds(10));
  llvm::outs() << llvm::formatv(
      "CPU: {0:F2} s to open and check the blur, then {1:F2} s in 10 s of idling\n", opening,
      secondsOfCpu(window.pid) - opening);
}

} // namespace

int main() {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().DisplaySize = {1280, 800};
  ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  double shorter = secondsPerFrame(100);
  double longer = secondsPerFrame(100'000);
  llvm::outs() << llvm::formatv("ratio {0:F2}\n", longer / shorter);
  measureIdling();
}
