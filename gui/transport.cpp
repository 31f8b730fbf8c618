#include "gui/transport.h"

#include "gui/widgets.h"

namespace plumb::internal {
namespace {

constexpr double secondsToPlay = 10, fewestStepsASecond = 8, longestFrame = 0.1;

} // namespace

bool Transport::draw(Ui& ui) {
  const Palette& palette = ui.theme.palette();
  if (!ui.bench.debugger) {
    paragraph(ui.bench.whyNoDebugger.empty() ? "Running both sides…"
                                             : "This step cannot be run: " + ui.bench.whyNoDebugger,
              palette.faint);
    isPlaying = false;
    return false;
  }
  Debugger& debugger = *ui.bench.debugger;
  auto offer = [&](const char* name, const char* key, const char* help, bool isOn = false) {
    if (button(name, concat(help, " (", key, ')').c_str(), isOn)) press(ui, key);
    besideIfRoom(5);
  };
  for (Replay::Side side : {Replay::Before, Replay::After}) {
    if (button(side == Replay::Before ? "Before" : "After", "The side that is stepped (s)",
               debugger.active == side))
      debugger.active = side;
    ImGui::SameLine(0, side == Replay::Before ? 1 : -1);
  }
  offer("◀◀", "Shift+Left", "Back to a store");
  offer("◀", "Left", "Back a statement");
  offer("▶", "Right", "On a statement");
  offer("▶▶", "Shift+Right", "On to a store");
  offer(isPlaying ? "Stop###play" : "Play###play", "Space", "Play the run", isPlaying);
  if (debugger.replay->isCounterexample) offer("Fault", "f", "Go to the fault");
  offer("Linked", "l", "The other side follows", debugger.isLinked);

  int count = int(debugger.run().size());
  int shown = int(debugger.moment()) + 1;
  ImGui::SetNextItemWidth(-1);
  if (ImGui::SliderInt("##moment", &shown, 1, count, concat("%d of ", count).c_str(),
                       ImGuiSliderFlags_NoInput))
    debugger.goTo(shown - 1);
  if (!debugger.replay->isCounterexample)
    paragraph("This step has no counterexample to run, so it runs on sample arguments.",
              palette.faint);

  if (isPlaying) {
    owed += std::min<double>(ImGui::GetIO().DeltaTime, longestFrame) *
            std::max(count / secondsToPlay, fewestStepsASecond);
    debugger.step(int64_t(owed));
    owed -= double(int64_t(owed));
    ui.isAnimating = true;
    isPlaying = int(debugger.moment()) + 1 < count;
  }
  return true;
}

bool Transport::press(Ui& ui, const std::string& key) {
  if (!ui.bench.debugger) return false;
  Debugger& debugger = *ui.bench.debugger;
  if (key == "Left" || key == "Right") {
    debugger.step(key == "Left" ? -1 : 1);
  } else if (key == "Shift+Left" || key == "Shift+Right") {
    debugger.stepToStore(key == "Shift+Left" ? -1 : 1);
  } else if (key == "Home" || key == "End") {
    debugger.goTo(key == "Home" ? 0 : INT64_MAX);
  } else if (key == "f") {
    debugger.goToFault();
  } else if (key == "w") {
    if (!debugger.goToSource())
      ui.bench.notice = "This statement loads nothing that the run has written.";
  } else if (key == "s") {
    debugger.active = otherThan(debugger.active);
  } else if (key == "l") {
    debugger.isLinked = !debugger.isLinked;
  } else if (key == "Space" || key == " ") {
    isPlaying = !isPlaying;
    if (isPlaying && (debugger.moment() + 1 == debugger.run().size() ||
                      debugger.moments == debugger.replay->blamedMoments))
      debugger.goTo(0);
  } else {
    return false;
  }
  return true;
}

} // namespace plumb::internal
