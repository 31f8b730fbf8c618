// As in patience diff, lines that occur once on each side are anchors. They are looked for by
// meaning, then by text, then by shape; what is left between them is paired by likeness.

#include "gui/model/alignment.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <array>

namespace plumb::internal {
namespace {

constexpr size_t mostPairsTried = 250'000;
constexpr float leastLikeness = 0.5F;
constexpr int deepestRecursion = 64;

uint64_t hashOf(const Code::Line& line, const CodeToken& token) {
  return llvm::hash_value(llvm::StringRef(line.textOf(token)));
}

/// `meanings` has those of earlier lines' bindings.
uint64_t meaningOf(const Code& code, int number, std::span<const uint64_t> meanings) {
  const Code::Line& line = code.lines[number];
  uint64_t hash = 0;
  for (const CodeToken& token : line.tokens) {
    const Code::Binding* binding = token.binding >= 0 ? &code.bindings[token.binding] : nullptr;
    // Only its name tells one func's heading from another's.
    bool isPlain =
        binding == nullptr || line.text.starts_with("func ") || binding->name != line.textOf(token);
    hash = llvm::hash_combine(hash, isPlain                   ? hashOf(line, token)
                                    : binding->line == number ? 0
                                                              : meanings[token.binding]);
  }
  return hash;
}

struct Summary {
  enum Key : uint8_t { Meaning, Text, Shape };
  int line = 0;
  std::array<uint64_t, 3> keys{};
  /// What kind of statement it is.
  uint64_t head = 0;
  /// Sorted hashes of the tokens; and of those that are not names.
  std::vector<uint64_t> words, frame;
};

std::vector<Summary> summariesOf(const Code& code, std::pair<int, int> range) {
  std::vector<uint64_t> meanings = meaningsOf(code);
  std::vector<Summary> all;
  for (int number = range.first; number < range.second; ++number) {
    const Code::Line& line = code.lines[number];
    if (line.tokens.empty() || line.opener >= 0) continue;
    Summary& summary = all.emplace_back(Summary{number, {meaningOf(code, number, meanings)}});
    for (const CodeToken& token : line.tokens) {
      summary.words.push_back(hashOf(line, token));
      if (token.binding < 0) summary.frame.push_back(summary.words.back());
      bool heads = token.kind == CodeToken::Keyword &&
                   (code.language->syntax.hasSigils || &token == line.tokens.data());
      if (summary.head == 0 && heads) summary.head = summary.words.back();
    }
    summary.keys[Summary::Text] = llvm::hash_combine_range(summary.words);
    summary.keys[Summary::Shape] = llvm::hash_combine_range(summary.frame);
    std::ranges::sort(summary.words);
    std::ranges::sort(summary.frame);
  }
  return all;
}

float overlapOf(std::span<const uint64_t> a, std::span<const uint64_t> b) {
  size_t common = 0;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    uint64_t least = std::min(a[i], b[j]);
    common += a[i] == b[j] ? 1 : 0;
    i += a[i] == least ? 1 : 0;
    j += b[j] == least ? 1 : 0;
  }
  return float(2 * common) / float(std::max<size_t>(a.size() + b.size(), 1));
}

float likenessOf(const Summary& a, const Summary& b) {
  if (a.keys[Summary::Meaning] == b.keys[Summary::Meaning])
    return 1.5F + overlapOf(a.words, b.words) / 2;
  float likeness = overlapOf(a.words, b.words) * 0.7F + overlapOf(a.frame, b.frame) * 0.3F +
                   (a.head == b.head ? 0.1F : -0.2F);
  return likeness >= leastLikeness ? likeness * likeness : 0;
}

using Lines = std::span<const Summary>;

/// The longest rising run of the pairs whose key occurs once on each side.
std::vector<std::pair<size_t, size_t>> anchorsOf(Lines a, Lines b, Summary::Key key) {
  std::unordered_map<uint64_t, std::array<size_t, 3>> seen; // counts on each side, and a place in b
  for (const Summary& line : a) ++seen[line.keys[key]][0];
  for (size_t j = 0; j < b.size(); ++j) {
    auto& entry = seen[b[j].keys[key]];
    entry = {entry[0], entry[1] + 1, j};
  }
  struct Link {
    size_t i, j, previous;
  };
  std::vector<Link> links;
  std::vector<size_t> piles;
  for (size_t i = 0; i < a.size(); ++i) {
    auto [inFirst, inSecond, j] = seen[a[i].keys[key]];
    if (inFirst != 1 || inSecond != 1) continue;
    auto pile = std::ranges::lower_bound(piles, j, {}, [&](size_t link) { return links[link].j; });
    links.push_back({i, j, pile == piles.begin() ? SIZE_MAX : pile[-1]});
    (pile == piles.end() ? piles.emplace_back() : *pile) = links.size() - 1;
  }
  std::vector<std::pair<size_t, size_t>> anchors;
  for (size_t at = piles.empty() ? SIZE_MAX : piles.back(); at != SIZE_MAX; at = links[at].previous)
    anchors.emplace_back(links[at].i, links[at].j);
  std::ranges::reverse(anchors);
  return anchors;
}

void align(Lines a, Lines b, int depth, std::vector<std::pair<int, int>>& pairs) {
  if (a.empty() || b.empty()) return;
  auto pair = [&](size_t i, size_t j) { pairs.emplace_back(a[i].line, b[j].line); };
  if (a.size() * b.size() <= mostPairsTried) {
    for (auto [i, j] :
         bestPairs(a.size(), b.size(), [&](size_t i, size_t j) { return likenessOf(a[i], b[j]); }))
      pair(i, j);
    return;
  }
  for (Summary::Key key : {Summary::Meaning, Summary::Text, Summary::Shape}) {
    std::vector<std::pair<size_t, size_t>> anchors = anchorsOf(a, b, key);
    if (anchors.empty() || depth > deepestRecursion) continue;
    size_t nextA = 0;
    size_t nextB = 0;
    for (auto [i, j] : anchors) {
      align(a.subspan(nextA, i - nextA), b.subspan(nextB, j - nextB), depth + 1, pairs);
      pair(i, j);
      nextA = i + 1;
      nextB = j + 1;
    }
    return align(a.subspan(nextA), b.subspan(nextB), depth + 1, pairs);
  }
  // Nothing stands out, as in a long unrolled loop, so what is alike at each end is paired.
  size_t shorter = std::min(a.size(), b.size());
  size_t front = 0;
  size_t back = 0;
  for (; front < shorter && likenessOf(a[front], b[front]) > 0; ++front) pair(front, front);
  while (front + back < shorter && likenessOf(a[a.size() - back - 1], b[b.size() - back - 1]) > 0)
    ++back;
  for (; back > 0; --back) pair(a.size() - back, b.size() - back);
}

} // namespace

std::vector<uint64_t> meaningsOf(const Code& code) {
  std::vector<uint64_t> meanings(code.bindings.size());
  for (int number = 0; number < std::ssize(code.lines); ++number) {
    const std::vector<int>& binds = code.lines[number].binds;
    uint64_t line = binds.empty() ? 0 : meaningOf(code, number, meanings);
    for (size_t i = 0; i < binds.size(); ++i) meanings[binds[i]] = llvm::hash_combine(line, i);
  }
  return meanings;
}

std::vector<std::pair<size_t, size_t>>
bestPairs(size_t first, size_t second, const std::function<float(size_t, size_t)>& score) {
  std::vector<std::pair<size_t, size_t>> pairs;
  if (first * second > mostPairsTried) return pairs;
  std::vector<float> totals((first + 1) * (second + 1));
  auto total = [&](size_t i, size_t j) -> float& { return totals[i * (second + 1) + j]; };
  for (size_t i = first; i-- > 0;)
    for (size_t j = second; j-- > 0;)
      total(i, j) = std::max({total(i + 1, j), total(i, j + 1), score(i, j) + total(i + 1, j + 1)});
  for (size_t i = 0, j = 0; i < first && j < second;) {
    if (float here = score(i, j); here > 0 && total(i, j) == here + total(i + 1, j + 1))
      pairs.emplace_back(i++, j++);
    else
      ++(total(i, j) == total(i + 1, j) ? i : j);
  }
  return pairs;
}

std::vector<std::pair<int, int>> alignLines(const Code& before, std::pair<int, int> beforeLines,
                                            const Code& after, std::pair<int, int> afterLines) {
  std::vector<std::pair<int, int>> statements;
  align(summariesOf(before, beforeLines), summariesOf(after, afterLines), 0, statements);

  llvm::DenseMap<int, int> partners(statements.begin(), statements.end());
  llvm::DenseMap<int, int> closers;
  for (int line = afterLines.first; line < afterLines.second; ++line)
    closers[after.lines[line].opener] = line;
  std::vector<std::pair<int, int>> pairs;
  auto next = statements.begin();
  for (int line = beforeLines.first; line < beforeLines.second; ++line) {
    auto opener = partners.find(before.lines[line].opener);
    int closer = opener == partners.end() ? -1 : closers.lookup_or(opener->second, -1);
    if (next != statements.end() && next->first == line)
      pairs.push_back(*next++);
    else if (closer >= 0 && closer > pairs.back().second &&
             (next == statements.end() || closer < next->second))
      partners.insert(pairs.emplace_back(line, closer));
  }
  return pairs;
}

} // namespace plumb::internal
