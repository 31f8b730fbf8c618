#include "verifier/excerpts.h"

#include "ir/error.h"
#include "ir/text/text.h"
#include "ir/walk.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>
#include <set>

namespace plumb::internal {
namespace {

constexpr size_t causesShown = 3;
constexpr size_t longestLine = 400;

/// The name that a statement binds, stores to or frees.
Expr subjectOf(const Stmt& stmt) {
  if (const auto* store = stmt.as<Store>()) return store->target.accessed();
  return stmt.as<Free>() != nullptr ? stmt.as<Free>()->buffer : boundBy(stmt);
}

class Side {
public:
  explicit Side(const Function& function)
      : origin(function.origin), listing(origin ? Listing{origin->text} : list(function)) {
    if (origin)
      forEachStmt(function.statements(),
                  [&](const Stmt& stmt) { listing.lines[&stmt] = std::max(stmt.line, 1); });
    for (llvm::StringRef line : llvm::split(listing.text, '\n')) {
      lines.push_back(line.take_front(line.find(" loc(#")).trim());
      present.insert(lines.back());
    }
    index(function.statements(), nullptr);
  }

  [[nodiscard]] llvm::StringRef textOf(const Stmt& stmt) const {
    return lines[listing.lines.at(&stmt) - 1];
  }

  /// The statement with the same text, or else the first of the same kind about the same name.
  [[nodiscard]] const Stmt* counterpartOf(const Stmt& stmt, const Side& other) const {
    auto nameOf = [](const Stmt& s) { return subjectOf(s) ? subjectOf(s).name() : ""; };
    auto found = std::ranges::find(statements, other.textOf(stmt),
                                   [&](const Stmt* s) { return textOf(*s); });
    if (found == statements.end() && subjectOf(stmt))
      found = std::ranges::find_if(statements, [&](const Stmt* s) {
        return s->node.index() == stmt.node.index() && nameOf(*s) == nameOf(stmt);
      });
    return found == statements.end() ? accessLike(stmt) : *found;
  }

  [[nodiscard]] Excerpt excerpt(const Stmt* stmt, const Side& other) const {
    std::vector<int> shown;
    auto offer = [&](int line) {
      if (shown.size() <= causesShown && !other.present.contains(lines[line - 1]) &&
          std::ranges::count(shown, line) == 0)
        shown.push_back(line);
    };
    if (stmt != nullptr) {
      shown.push_back(listing.lines.at(stmt));
      for (const Stmt* cause : causesOf(*stmt)) offer(listing.lines.at(cause));
    }
    auto showsChange = [&] {
      return std::ranges::any_of(
          shown, [&](int line) { return !other.present.contains(lines[line - 1]); });
    };
    // An imported text has other functions too.
    for (size_t line = 1; !origin && line <= lines.size() && !showsChange(); ++line)
      offer(int(line));
    for (size_t i = 0; origin && i < statements.size() && !showsChange(); ++i)
      offer(listing.lines.at(statements[i]));
    if (shown.empty()) return {};
    return {shown[0], join(shown, "\n", [&](int line) {
              llvm::StringRef text = lines[line - 1];
              return concat(line == shown[0] ? "" : concat("line ", line, ": "),
                            text.take_front(longestLine).str(),
                            text.size() > longestLine ? " ..." : "",
                            origin && origin->ancestors.contains(line)
                                ? "\n  from " + origin->ancestors.at(line)
                                : "");
            })};
  }

private:
  /// The first statement that loads from the buffers that `stmt` loads from.
  [[nodiscard]] const Stmt* accessLike(const Stmt& stmt) const {
    auto accessed = [](const Stmt& s) {
      std::set<std::string> names;
      for (const Expr& e : expressionsOf(s, Hints::Skip))
        for (const Expr& access : accessesIn(
                 s.as<Store>() != nullptr && e == s.as<Store>()->target ? s.as<Store>()->value : e))
          names.insert(access.accessed().name());
      return names;
    };
    std::set<std::string> wanted = accessed(stmt);
    auto found = std::ranges::find_if(statements, [&](const Stmt* s) {
      return !wanted.empty() && std::ranges::includes(accessed(*s), wanted);
    });
    return found == statements.end() ? nullptr : *found;
  }

  void index(const Block& block, const Stmt* parent) {
    for (const Stmt& stmt : block) {
      statements.push_back(&stmt);
      parents[&stmt] = parent;
      if (subjectOf(stmt)) about[subjectOf(stmt)].push_back(&stmt);
      for (const Block* nested : blocksOf(stmt)) index(*nested, &stmt);
    }
  }

  /// Nearest first.
  [[nodiscard]] std::vector<const Stmt*> causesOf(const Stmt& start) const {
    std::vector<const Stmt*> found{&start};
    std::unordered_set<const Stmt*> seen{&start, nullptr};
    auto add = [&](const Stmt* stmt) {
      if (seen.insert(stmt).second) found.push_back(stmt);
    };
    for (size_t next = 0; next < found.size();) {
      const Stmt& stmt = *found[next++];
      for (const Expr& e : expressionsOf(stmt))
        for (const Expr& symbol : symbolsIn(e))
          if (auto sources = about.find(symbol); sources != about.end())
            std::ranges::for_each(sources->second, add);
      add(parents.at(&stmt));
    }
    std::erase_if(found, [](const Stmt* stmt) { return stmt->as<Produce>() != nullptr; });
    return found;
  }

  std::shared_ptr<const Origin> origin;
  Listing listing;
  std::vector<llvm::StringRef> lines;
  llvm::StringSet<> present;
  std::vector<const Stmt*> statements;
  std::unordered_map<const Stmt*, const Stmt*> parents;
  ExprMap<std::vector<const Stmt*>> about;
};

} // namespace

std::pair<Excerpt, Excerpt> excerptsOf(const Difference& difference, const Function& before,
                                       const Function& after) {
  Side old(before);
  Side current(after);
  const Stmt* was = difference.before;
  const Stmt* is = difference.after;
  if (was == nullptr && is != nullptr)
    was = old.counterpartOf(*is, current);
  else if (is == nullptr && was != nullptr)
    is = current.counterpartOf(*was, old);
  return {old.excerpt(was, current), current.excerpt(is, old)};
}

} // namespace plumb::internal
