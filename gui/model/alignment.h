#pragma once

#include "gui/model/code.h"

namespace plumb::internal {

/// Pairs of lines that correspond, rising on both sides. Neither indentation nor the choice of
/// names counts, and two closing braces pair only if their openers do.
std::vector<std::pair<int, int>> alignLines(const Code& before, std::pair<int, int> beforeLines,
                                            const Code& after, std::pair<int, int> afterLines);

/// For each binding, a hash of what it computes, whatever it and its operands are called.
std::vector<uint64_t> meaningsOf(const Code& code);

/// The rising pairs (i, j), for i below `first` and j below `second`, with the greatest total
/// score. A score of 0 makes no pair. It gives none if there are too many to try.
std::vector<std::pair<size_t, size_t>> bestPairs(size_t first, size_t second,
                                                 const std::function<float(size_t, size_t)>& score);

} // namespace plumb::internal
