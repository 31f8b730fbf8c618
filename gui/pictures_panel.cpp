// Each buffer as a grid at the debugger's moment, and each output as images.

#include "gui/model/picture.h"
#include "gui/transport.h"
#include "gui/widgets.h"
#include "ir/semantics.h"

#include <algorithm>
#include <cmath>

namespace plumb::internal {
namespace {

ImU32 blend(uint32_t a, uint32_t b, float share) {
  auto channel = [&](unsigned shift) {
    return uint32_t(std::lerp(float((a >> shift) & 255U), float((b >> shift) & 255U),
                              std::clamp(share, 0.0F, 1.0F)))
           << shift;
  };
  return opaque(channel(16) | channel(8) | channel(0));
}

ImU32 greyOf(double value, std::pair<double, double> range) {
  double share = (value - range.first) / (range.second - range.first);
  return blend(0, 0xF0F0F0, std::isfinite(share) ? float(std::clamp(share, 0.0, 1.0)) : 0);
}

class PicturesPanel final : public Panel {
public:
  using Panel::Panel;

  void draw() override {
    if (!transport.draw(ui)) return;
    drawLegend();
    const Debugger& debugger = *bench.debugger;
    room = ImGui::GetContentRegionAvail();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, opaque(palette().background));
    ImGui::BeginChild("pictures", {}, 1, ImGuiWindowFlags_HorizontalScrollbar);
    const std::vector<Recording::Buffer>& buffers = debugger.run().buffers;
    right = 0;
    for (size_t buffer = 0; buffer < buffers.size(); ++buffer)
      if (!buffers[buffer].min.empty() || buffers[buffer].parameter >= 0) drawBuffer(buffer);
    const std::vector<Recording::Buffer>& outputs = debugger.replay->runs[Replay::After].buffers;
    for (size_t buffer = 0; buffer < outputs.size(); ++buffer) {
      auto other = debugger.replay->counterpartBuffer(Replay::After, buffer);
      if (outputs[buffer].parameter >= 0 && other &&
          (!outputs[buffer].stores.empty() ||
           !debugger.replay->runs[Replay::Before].buffers[*other].stores.empty()))
        drawImages({*other, buffer});
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
  }

  bool press(const std::string& key) override { return transport.press(ui, key); }

private:
  using Paint = std::function<void(int64_t x, int64_t y, ImVec2 from, ImVec2 to, bool isHovered)>;

  /// `age` runs from 0, for what was just written, to 1.
  void paint(ImVec2 from, ImVec2 to, Picture::State state, float age = 0) const {
    if (state == Picture::Absent) return;
    const Palette& p = palette();
    uint32_t alarm = p.verdicts.at(size_t(Verdict::Refuted));
    std::array colours{0U,
                       opaque(p.raised),
                       blend(p.faint, p.background, 0.35F),
                       blend(p.accent, p.background, std::min(age, 1.0F) * 0.45F),
                       blend(p.verdicts.at(size_t(Verdict::Unknown)), p.background, 0.6F),
                       opaque(alarm),
                       opaque(p.tokens.at(CodeToken::Keyword))};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(from, to, colours.at(state));
    // Marks, so that no colour is needed.
    float size = to.x - from.x;
    ImU32 ink = opaque(p.background);
    if (size >= 5 && (state == Picture::Stale || state == Picture::Wrong))
      list.AddLine({from.x, to.y - 1}, {to.x - 1, from.y}, ink, ui.theme.scale);
    if (size >= 5 && state == Picture::Wrong)
      list.AddLine(from, {to.x - 1, to.y - 1}, ink, ui.theme.scale);
    if (size >= 5 && (state == Picture::OutOfBounds || state == Picture::Given)) {
      float margin = std::floor(size * (state == Picture::Given ? 0.42F : 0.25F));
      list.AddRectFilled({from.x + margin, from.y + margin}, {to.x - margin, to.y - margin}, ink);
    }
  }

  void drawLegend() {
    float size = ImGui::GetFontSize();
    for (int state = Picture::Uninitialised; state <= Picture::OutOfBounds; ++state) {
      ImVec2 at = ImGui::GetCursorScreenPos();
      paint(at, {at.x + size, at.y + size}, Picture::State(state));
      ImGui::Dummy({size, size});
      ImGui::SameLine();
      label(nameOf(Picture::State(state)), palette().faint);
      if (state == Picture::Stale) tip("Overwritten by a fold, freed, or an out-of-date copy");
      besideIfRoom(state < Picture::OutOfBounds ? 9 : 16);
    }
    label("(framed: touched now)", palette().faint);
  }

  /// Beside the last, if there is room. Returns where it starts, and the size of a cell.
  std::pair<ImVec2, float> drawGrid(const std::string& title, const Picture& picture,
                                    const Paint& each) {
    float fitting =
        std::min(room.x * 0.3F / float(picture.width), room.y * 0.4F / float(picture.height));
    float size = std::floor(std::clamp(fitting, 5 * ui.theme.scale, 24 * ui.theme.scale));
    ImVec2 extent{size * float(picture.width), size * float(picture.height)};
    float gap = 1.5F * ImGui::GetFontSize();
    if (right > 0 && right + 2 * gap + std::max(extent.x, ImGui::CalcTextSize(title.c_str()).x) <
                         ImGui::GetWindowPos().x + room.x)
      ImGui::SameLine(0, gap);
    ImGui::BeginGroup();
    label(title, palette().text);
    ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::Dummy(extent);
    bool isHovered = ImGui::IsItemHovered();
    ImGui::EndGroup();
    right = ImGui::GetItemRectMax().x;
    ImGui::GetWindowDrawList()->AddRect(
        {at.x - 2, at.y - 2}, {at.x + extent.x + 1, at.y + extent.y + 1}, opaque(palette().line));

    ImVec2 low = ImGui::GetWindowDrawList()->GetClipRectMin();
    ImVec2 high = ImGui::GetWindowDrawList()->GetClipRectMax();
    auto cellOf = [&](float offset, int64_t count) {
      return std::clamp<int64_t>(int64_t(std::floor(offset / size)), 0, count);
    };
    for (int64_t y = cellOf(low.y - at.y, picture.height);
         y < cellOf(high.y - at.y + size, picture.height); ++y)
      for (int64_t x = cellOf(low.x - at.x, picture.width);
           x < cellOf(high.x - at.x + size, picture.width); ++x) {
        ImVec2 from{at.x + float(x) * size, at.y + float(y) * size};
        ImVec2 to{from.x + size, from.y + size};
        each(x, y, from, to, isHovered && ImGui::IsMouseHoveringRect(from, to));
      }
    return {at, size};
  }

  void drawBuffer(size_t buffer) {
    Debugger& debugger = *bench.debugger;
    const Recording& run = debugger.run();
    size_t moment = debugger.moment();
    Picture picture(*debugger.replay, debugger.active, buffer);
    auto [at, size] = drawGrid(
        run.buffers[buffer].name, picture,
        [&](int64_t x, int64_t y, ImVec2 from, ImVec2 to, bool isHovered) {
          auto [state, writer] = picture.cellAt(x, y, moment);
          paint(from, {to.x - 1, to.y - 1}, state,
                writer != nullptr ? 4 * float(moment - writer->moment) / float(run.size()) : 0);
          if (!isHovered || state == Picture::Absent) return;
          Replay::Element element{buffer, picture.pointAt(x, y).value()};
          std::optional<Value> value = debugger.replay->valueOf(debugger.active, element, moment);
          ImGui::SetTooltip(
              "%s", concat(run.showElement(buffer, element.point),
                           value ? " = " + run.show(writer != nullptr ? writer->type
                                                                      : run.buffers[buffer].type,
                                                    *value)
                                 : "",
                           ": ", nameOf(state),
                           writer != nullptr
                               ? concat("\nLast written on line ", run.lineAt(writer->moment) + 1,
                                        ". Click to go there.")
                               : "")
                        .c_str());
          if (ImGui::IsMouseClicked(0) && debugger.goToWriter(element, moment))
            ui.tab = Tab::Debugger;
        });
    for (const Recording::Touch& touch : run.touchesAt(moment)) {
      if (touch.buffer != buffer) continue;
      auto [x, y] = picture.placeOf(run.pointOf(touch));
      ImVec2 from{at.x + float(x) * size - 1, at.y + float(y) * size - 1};
      ImGui::GetWindowDrawList()->AddRect(from, {from.x + size + 1, from.y + size + 1},
                                          opaque(palette().text), 0, 0,
                                          (touch.isStore ? 2.0F : 1.0F) * ui.theme.scale);
    }
  }

  /// The output's numbers on the two sides.
  void drawImages(std::array<size_t, 2> buffers) {
    Debugger& debugger = *bench.debugger;
    const Replay& replay = *debugger.replay;
    const Recording& run = replay.runs[Replay::After];
    const Recording::Buffer& output = run.buffers[buffers[Replay::After]];
    Type type = shownType(run.function->spelling(), output.type);
    auto numberOf = [&](Value v) {
      return type.isFloat() ? toFloat(type, v.bits)
                            : double(toInteger(type, fromRaw(type, v.bits)));
    };
    if (measured != debugger.replay) ranges.clear();
    measured = debugger.replay;
    auto [range, isNew] = ranges.try_emplace(buffers[Replay::After], INFINITY, -INFINITY);
    for (Replay::Side side : {Replay::Before, Replay::After})
      for (const Recording::Touch& touch :
           isNew ? std::span(replay.runs[side].touches) : std::span<const Recording::Touch>())
        if (double number = numberOf(touch.value);
            touch.buffer == buffers[side] && !touch.hasFaulted && touch.value.flaw == flaw::none &&
            std::isfinite(number))
          range->second = {std::min({range->second.first, number, 0.0}),
                           std::max(range->second.second, number)};

    ImGui::Separator();
    right = 0;
    Picture picture(replay, Replay::Before, buffers[Replay::Before]);
    constexpr std::array titles{", expected", ", actual", ", difference"};
    for (size_t image = 0; image < titles.size(); ++image)
      drawGrid(output.name + titles.at(image), picture,
               [&](int64_t x, int64_t y, ImVec2 from, ImVec2 to, bool isHovered) {
                 std::optional<Recording::Point> point = picture.pointAt(x, y);
                 if (!point) return;
                 std::array values{replay.valueOf(Replay::Before, {buffers[0], *point}, SIZE_MAX),
                                   replay.valueOf(Replay::After, {buffers[1], *point}, SIZE_MAX)};
                 auto isSound = [&](size_t side) {
                   return values[side] && values[side]->flaw == flaw::none;
                 };
                 if (image == 2 || !isSound(image))
                   paint(from, {to.x - 1, to.y - 1},
                         image == 2 && isSound(0) && values[0] != values[1] &&
                                 (values[1] || run.outcome.status == Outcome::Finished)
                             ? Picture::Wrong
                             : Picture::Uninitialised);
                 else
                   ImGui::GetWindowDrawList()->AddRectFilled(
                       from, to, greyOf(numberOf(*values[image]), range->second));
                 if (!isHovered) return;
                 auto show = [&](size_t side) {
                   return values[side] ? run.show(output.type, *values[side]) : "never written";
                 };
                 ImGui::SetTooltip("%s", concat(run.showElement(buffers[1], *point),
                                                "\nexpected: ", show(0), "\nactual: ", show(1),
                                                "\nClick to go to its last writer.")
                                             .c_str());
                 if (!ImGui::IsMouseClicked(0)) return;
                 debugger.active = image == 0 ? Replay::Before : Replay::After;
                 if (debugger.goToWriter({buffers[debugger.active], *point}, SIZE_MAX))
                   ui.tab = Tab::Debugger;
               });
  }

  Transport transport;
  ImVec2 room;
  /// Where the last grid in the row ends; 0 at the start of a row.
  float right = 0;
  /// By output, the values that are black and white.
  std::map<size_t, std::pair<double, double>> ranges;
  std::shared_ptr<const Replay> measured;
};

} // namespace

std::unique_ptr<Panel> makePicturesPanel(Ui& ui) { return std::make_unique<PicturesPanel>(ui); }

} // namespace plumb::internal
