#pragma once

#include "gui/model/tokens.h"
#include "verifier/report.h"

#include <array>

namespace plumb::internal {

/// Colours as 0xRRGGBB, for the window and for the page.
struct Palette {
  uint32_t background, panel, raised, line, text, faint, accent, selection;
  uint32_t removed, removedToken, added, addedToken, current;
  /// By CodeToken::Kind; and by Verdict.
  std::array<uint32_t, 8> tokens;
  std::array<uint32_t, 4> verdicts;
};

inline constexpr Palette darkPalette{
    0x16191F,
    0x1D2129,
    0x2B313D,
    0x363D4B,
    0xD9DEE7,
    0x8892A2,
    0x6CB2FF,
    0x27405F,
    0x35222A,
    0x71303B,
    0x1B3029,
    0x25603F,
    0x4A4220,
    {0xD9DEE7, 0xC99BF2, 0x5CCBD6, 0xF0B070, 0xA5D68A, 0x8892A2, 0xA4ADBC, 0x7DBBFF},
    {0x62CC85, 0x5CC0E0, 0xE8C25A, 0xFF7B7B}};

inline constexpr Palette lightPalette{
    0xFFFFFF,
    0xF3F5F8,
    0xE0E5EC,
    0xC8CFDA,
    0x1E2430,
    0x626C7D,
    0x0B5FC7,
    0xCCE0FA,
    0xFFEEEE,
    0xFFBCBC,
    0xE8F8EC,
    0xA5E8B8,
    0xFFF0B3,
    {0x1E2430, 0x7A2FBF, 0x066E7A, 0xA04A00, 0x2F6F14, 0x626C7D, 0x4A5363, 0x0B5FC7},
    {0x14783A, 0x0A6C91, 0x8A6200, 0xC62828}};

/// Each has a shape of its own, so that no colour is needed to tell them apart.
inline const char* signOf(Verdict verdict) {
  return std::array{"✔", "◐", "?", "✘"}.at(size_t(verdict));
}

} // namespace plumb::internal
