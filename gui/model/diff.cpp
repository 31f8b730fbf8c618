#include "gui/model/diff.h"

#include "gui/model/alignment.h"

#include <llvm/ADT/StringSet.h>

#include <algorithm>

namespace plumb::internal {
namespace {

constexpr size_t contextLines = 2;

/// Follows which binding became which, to tell a new name from a new operand.
class Comparer {
public:
  explicit Comparer(const std::array<Code, 2>& sides) : sides(sides) {
    for (size_t side = 0; side < 2; ++side) {
      partners[side].assign(sides[side].bindings.size(), -1);
      meanings[side] = meaningsOf(sides[side]);
      for (const Code::Binding& binding : sides[side].bindings) names[side].insert(binding.name);
    }
  }

  Diff::Entry compare(int first, int second) {
    const Code::Line& a = sides[0].lines[first];
    const Code::Line& b = sides[1].lines[second];
    for (size_t i = 0; i < std::min(a.binds.size(), b.binds.size()); ++i)
      join(a.binds[i], b.binds[i]);
    auto isSame = [&](size_t i, size_t j) { return meanTheSame(a, a.tokens[i], b, b.tokens[j]); };
    size_t shorter = std::min(a.tokens.size(), b.tokens.size());
    size_t front = 0;
    size_t back = 0;
    while (front < shorter && isSame(front, front)) ++front;
    if (front == a.tokens.size() && front == b.tokens.size()) {
      bool isAsWritten = std::ranges::equal(a.tokens, b.tokens, [&](const auto& x, const auto& y) {
        return a.textOf(x) == b.textOf(y);
      });
      return {isAsWritten ? Diff::Entry::Same : Diff::Entry::Renamed, {first, second}};
    }
    while (front + back < shorter && isSame(a.tokens.size() - back - 1, b.tokens.size() - back - 1))
      ++back;

    Diff::Entry entry{Diff::Entry::Changed,
                      {first, second},
                      {std::vector<bool>(a.tokens.size()), std::vector<bool>(b.tokens.size())}};
    for (std::vector<bool>& changed : entry.changed)
      std::fill(changed.begin() + long(front), changed.end() - long(back), true);
    // A name that is kept says more than a bracket that happens to be there.
    auto score = [&](size_t i, size_t j) {
      return !isSame(front + i, front + j)                        ? 0
             : a.tokens[front + i].kind == CodeToken::Punctuation ? 1.0F
                                                                  : 3.0F;
    };
    for (auto [i, j] :
         bestPairs(a.tokens.size() - front - back, b.tokens.size() - front - back, score))
      entry.changed[0][front + i] = entry.changed[1][front + j] = false;
    return entry;
  }

private:
  /// In `.pir`, a name that both sides have is one thing, unless its value says otherwise.
  void join(int a, int b) {
    const std::string& was = sides[0].bindings[a].name;
    const std::string& is = sides[1].bindings[b].name;
    if (sides[0].language->syntax.isOwnIr && was != is && meanings[0][a] != meanings[1][b] &&
        (names[1].contains(was) || names[0].contains(is)))
      return;
    partners[0][a] = b;
    partners[1][b] = a;
  }

  [[nodiscard]] bool meanTheSame(const Code::Line& a, const CodeToken& x, const Code::Line& b,
                                 const CodeToken& y) const {
    if (x.binding < 0 || y.binding < 0) return a.textOf(x) == b.textOf(y);
    if (a.textOf(x).substr(sides[0].bindings[x.binding].name.size()) !=
        b.textOf(y).substr(sides[1].bindings[y.binding].name.size()))
      return false;
    if (partners[0][x.binding] >= 0 || partners[1][y.binding] >= 0)
      return partners[0][x.binding] == y.binding;
    // It was moved.
    return meanings[0][x.binding] == meanings[1][y.binding] ||
           (sides[0].language->syntax.isOwnIr && a.textOf(x) == b.textOf(y));
  }

  const std::array<Code, 2>& sides;
  std::array<std::vector<int>, 2> partners;
  std::array<std::vector<uint64_t>, 2> meanings;
  std::array<llvm::StringSet<>, 2> names;
};

std::vector<bool> entriesInView(const Diff& diff, const DiffRows::Options& options) {
  std::vector<bool> shown(diff.entries.size());
  for (size_t i = 0; i < shown.size(); ++i) {
    const Diff::Entry& entry = diff.entries[i];
    auto isMarked = [&](size_t side) {
      return entry.lines[side] >= 0 && entry.lines[side] == options.marked[side];
    };
    if (entry.isChange() || isMarked(0) || isMarked(1))
      std::fill(shown.begin() + long(i - std::min(i, contextLines)),
                shown.begin() + long(std::min(i + contextLines + 1, shown.size())), true);
  }
  if (!options.folds || std::ranges::none_of(diff.entries, &Diff::Entry::isChange))
    shown.assign(shown.size(), true);
  return shown;
}

} // namespace

Diff::Diff(const Snapshot& before, const Snapshot& after, const std::string& function,
           bool showsHints)
    : sides{Code(before, showsHints), Code(after, showsHints)} {
  std::array ranges{sides[0].linesOf(function), sides[1].linesOf(function)};
  std::array next{ranges[0].first, ranges[1].first};
  auto addUnpaired = [&](std::array<int, 2> ends) {
    for (; next[0] < ends[0]; ++next[0])
      if (!sides[0].lines[next[0]].tokens.empty())
        entries.push_back({Entry::Removed, {next[0], -1}});
    for (; next[1] < ends[1]; ++next[1])
      if (!sides[1].lines[next[1]].tokens.empty()) entries.push_back({Entry::Added, {-1, next[1]}});
  };
  Comparer comparer(sides);
  for (auto [first, second] : alignLines(sides[0], ranges[0], sides[1], ranges[1])) {
    addUnpaired({first, second});
    entries.push_back(comparer.compare(next[0]++, next[1]++));
  }
  addUnpaired({ranges[0].second, ranges[1].second});
  // A pass drops the comments of the user's file, which is no change.
  for (Entry& entry : entries)
    if (entry.kind == Entry::Removed &&
        sides[0].lines[entry.lines[0]].tokens[0].kind == CodeToken::Comment)
      entry.kind = Entry::Same;
}

DiffRows::DiffRows(const Diff& diff, const Options& options) {
  std::vector<bool> shown = entriesInView(diff, options);
  for (size_t i = 0; i < shown.size(); ++i) {
    if (!shown[i]) {
      auto end = std::find(shown.begin() + long(i), shown.end(), true);
      size_t count = end - shown.begin() - i;
      if (count > 2 && !options.opened.contains(i)) {
        rows.push_back({.entry = i, .folded = count});
        i += count - 1;
        continue;
      }
      std::fill(shown.begin() + long(i), end, true);
    }
    const Diff::Entry& entry = diff.entries[i];
    if (entry.isChange() && (i == 0 || !diff.entries[i - 1].isChange()))
      changes.push_back(rows.size());
    size_t first = rows.size();
    for (size_t side = 0; side < 2; ++side) {
      if (entry.lines[side] < 0 ||
          (options.isUnified && side == 0 && !entry.isChange() && entry.lines[1] >= 0))
        continue;
      size_t at = options.isUnified ? rows.size() : first;
      for (const Piece& piece : wrapped(diff.sides[side], entry.lines[side], options.columns)) {
        if (at == rows.size()) rows.push_back({i});
        rows[at++].pieces[side] = piece;
      }
    }
  }
}

} // namespace plumb::internal
