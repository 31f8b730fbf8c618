// The source, which is checked again as it is typed.

#include "gui/widgets.h"

#include <algorithm>
#include <cmath>

namespace plumb::internal {
namespace {

class EditorPanel final : public Panel {
public:
  using Panel::Panel;

  void draw() override {
    Document& document = *bench.document;
    TextBuffer& buffer = document.buffer;
    drawControls(document);
    pane.begin(ui, "text", {}, ImGuiWindowFlags_HorizontalScrollbar);
    cell = ui.theme.cell();
    gutter = gutterFor(buffer.lineCount());
    followMouse(buffer);
    if (std::exchange(seen, {buffer.cursor, buffer.version()}) !=
        std::pair(buffer.cursor, buffer.version()))
      revealCursor(buffer);
    std::optional<Location> error = bench.errorPlace();
    for (auto [row, end] = pane.place(buffer.lineCount(), widest); row < end; ++row)
      drawLine(document, row, error);
    RowPane::end();
  }

  bool press(const std::string& key) override { return pane.press(key); }

private:
  [[nodiscard]] float xOf(size_t column) const { return float(gutter + column) * cell.x; }

  void drawControls(Document& document) {
    if (bench.subject->saved)
      return label("The source, as the report has it. It cannot be edited here.", palette().faint);
    if (document.path.empty()) {
      if (button("Save as", "Write it to the file that is named here"))
        bench.attempt([&] { bench.saveAs(newName.text()); });
      ImGui::SameLine();
      textField(ui, newName, "a new file's path", 16 * ImGui::GetFontSize());
    } else if (button("Save", "Write the file (Ctrl+S)")) {
      bench.attempt([&] { document.save(); });
    }
    ImGui::SameLine();
    const TextBuffer& buffer = document.buffer;
    label(concat("line ", buffer.lineAt(buffer.cursor) + 1, ", column ",
                 buffer.columnAt(buffer.cursor) + 1,
                 ui.typing == &buffer ? "; Escape gives the keys back"
                                      : "; click or press e to type"),
          palette().faint);
  }

  void followMouse(TextBuffer& buffer) {
    ImVec2 mouse = ImGui::GetMousePos();
    ImVec2 corner = ImGui::GetWindowPos();
    float bar = ImGui::GetStyle().ScrollbarSize;
    bool isOver = ImGui::IsWindowHovered() && mouse.x < corner.x + ImGui::GetWindowWidth() - bar &&
                  mouse.y < corner.y + ImGui::GetWindowHeight() - bar;
    if (isOver) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    bool isClicked = isOver && ImGui::IsMouseClicked(0) && !bench.subject->saved;
    isDragging = isClicked || (isDragging && ImGui::IsMouseDown(0));
    if (!isDragging) return;
    ui.typing = &buffer;
    buffer.moveTo(buffer.offsetAt(long(std::floor((mouse.y - pane.at(0).y) / cell.y)),
                                  std::lround((mouse.x - pane.at(0).x - xOf(0)) / cell.x)),
                  !isClicked || ImGui::GetIO().KeyShift);
    if (!ImGui::IsMouseDoubleClicked(0)) return;
    buffer.selectWord();
    isDragging = false;
  }

  void revealCursor(const TextBuffer& buffer) {
    pane.reveal(buffer.lineAt(buffer.cursor));
    float x = xOf(buffer.columnAt(buffer.cursor));
    widest = std::max(widest, x + 8 * cell.x);
    if (x < ImGui::GetScrollX() + xOf(0) || x > ImGui::GetScrollX() + pane.width - 2 * cell.x)
      ImGui::SetScrollX(std::max(x + 8 * cell.x - pane.width, 0.0F));
  }

  void drawLine(const Document& document, size_t row, const std::optional<Location>& error) {
    const TextBuffer& buffer = document.buffer;
    std::string line(buffer.line(row));
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
    auto xAt = [&](size_t byte) { return xOf(columnsIn(std::string_view(line).substr(0, byte))); };
    uint32_t alarm = palette().verdicts.at(size_t(Verdict::Refuted));
    bool isWrong = error && std::min<size_t>(error->line, buffer.lineCount()) == row + 1;
    ImVec2 at = pane.at(row);
    if (isWrong) pane.fill(row, opaque(palette().removed));

    size_t start = buffer.startOf(row);
    if (auto [from, to] = std::minmax({buffer.cursor, buffer.anchor});
        from < to && to > start && from <= start + line.size())
      pane.fill(row, opaque(palette().selection), xAt(from - std::min(from, start)),
                xAt(to - start) + (to > start + line.size() ? cell.x : 0));
    drawGutter(ui, at, gutter, int(row), isWrong ? "✘" : "", alarm);
    size_t done = 0;
    float x = at.x + xOf(0);
    for (const CodeToken& token : tokensOf(line, document.language())) {
      std::string_view word = std::string_view(line).substr(token.start, token.size);
      x += float(token.start - done) * cell.x;
      float end = x + float(columnsIn(word)) * cell.x;
      drawText(ui, {x, at.y}, word, palette().tokens.at(token.kind));
      if (isWrong && error->column > int(token.start) &&
          error->column <= int(token.start + token.size))
        ImGui::GetWindowDrawList()->AddRectFilled({x, at.y + cell.y - 2 * ui.theme.scale},
                                                  {end, at.y + cell.y}, opaque(alarm));
      x = end;
      done = token.start + token.size;
    }
    if (isWrong) {
      std::string cause = "◀ " + bench.error.substr(bench.error.find("error: ") + 7);
      drawText(ui, {x + 2 * cell.x, at.y}, cause.substr(0, cause.find('\n')), alarm);
    }
    widest = std::max(widest, x - at.x + 2 * cell.x);
    if (ui.typing == &buffer && buffer.lineAt(buffer.cursor) == row)
      pane.fill(row, opaque(palette().text), xAt(buffer.cursor - start),
                xAt(buffer.cursor - start) + 2 * ui.theme.scale);
  }

  RowPane pane;
  TextBuffer newName;
  ImVec2 cell;
  size_t gutter = 0;
  /// Of the lines that have been in view.
  float widest = 0;
  bool isDragging = false;
  /// The cursor and the text's version in the last frame.
  std::pair<size_t, size_t> seen;
};

} // namespace

std::unique_ptr<Panel> makeEditorPanel(Ui& ui) { return std::make_unique<EditorPanel>(ui); }

} // namespace plumb::internal
