#pragma once

#include "gui/palette.h"

#include <imgui.h>

namespace plumb::internal {

struct Theme {
  bool isDark = true;
  /// Pixels for each unit of layout.
  float scale = 1;
  ImFont *mono = nullptr, *bold = nullptr;

  /// Between frames. Sets Dear ImGui's style, and makes its fonts again.
  void apply();
  [[nodiscard]] const Palette& palette() const { return isDark ? darkPalette : lightPalette; }
  [[nodiscard]] float fontSize() const;
  /// Of a character of code, and of a row.
  [[nodiscard]] ImVec2 cell() const;
};

inline ImU32 opaque(uint32_t rgb, uint32_t alpha = 255) {
  return IM_COL32(rgb >> 16U, (rgb >> 8U) & 255U, rgb & 255U, alpha);
}

} // namespace plumb::internal
