#pragma once

#include "gui/model/code.h"

#include <array>
#include <set>

namespace plumb::internal {

/// What differs between two stages. Wherever there are two of something, BEFORE's is first.
class Diff {
public:
  struct Entry {
    enum Kind : uint8_t { Same, Renamed, Changed, Removed, Added };
    Kind kind = Same;
    /// -1 on the side that lacks it.
    std::array<int, 2> lines{-1, -1};
    /// If it is changed: for each token, whether the other side lacks it.
    std::array<std::vector<bool>, 2> changed = {};

    [[nodiscard]] bool isChange() const { return kind >= Changed; }
  };

  /// Of one function, if the texts are MLIR modules that have it; else of all.
  Diff(const Snapshot& before, const Snapshot& after, const std::string& function, bool showsHints);

  std::array<Code, 2> sides;
  /// Blank lines have none.
  std::vector<Entry> entries;
};

/// A diff as rows of one height, so that a frame need only look at those in view.
struct DiffRows {
  struct Options {
    size_t columns = SIZE_MAX;
    bool isUnified = false, folds = true;
    /// Lines that are never folded; or -1.
    std::array<int, 2> marked{-1, -1};
    /// The first entries of folds that were opened.
    std::set<size_t> opened = {};
    bool operator==(const Options&) const = default;
  };
  struct Row {
    size_t entry = 0;
    std::array<Piece, 2> pieces = {};
    /// If not 0, it stands for this many unchanged entries.
    size_t folded = 0;
  };

  DiffRows() = default;
  DiffRows(const Diff& diff, const Options& options);

  std::vector<Row> rows;
  /// The first row of each run of changes.
  std::vector<size_t> changes;
};

} // namespace plumb::internal
