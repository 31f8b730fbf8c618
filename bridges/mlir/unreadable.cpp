// MLIR stops at the first op whose syntax it does not know. This takes that function's body out, so
// that the others can still be checked.

#include "bridges/mlir/unreadable.h"
#include "bridges/mlir/module.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

namespace plumb::internal {
namespace {

using llvm::StringRef;

size_t indentationOf(StringRef line) { return line.size() - line.ltrim().size(); }

/// The stand-in refers to all that the body did, and changes whenever the module does, since an
/// alias may be part of its meaning.
bool hideBodyAround(std::vector<std::string>& lines, size_t line, uint64_t hash,
                    const std::string& cause) {
  static const llvm::Regex symbol(R"((::)?@("[^"]*"|[-$._a-zA-Z0-9]+))");
  size_t first = std::min(line, lines.size());
  while (first > 0 && !StringRef(lines[first - 1]).ltrim().starts_with("func.func ")) --first;
  if (first == 0) return false;
  size_t indentation = indentationOf(lines[first - 1]);
  while (first < line && !StringRef(lines[first - 1]).split("//").first.rtrim().ends_with("{"))
    ++first;
  size_t end = first;
  while (end < lines.size() && (indentationOf(lines[end]) != indentation ||
                                !StringRef(lines[end]).ltrim().starts_with("}")))
    ++end;
  if (line < first || line >= end || end == lines.size()) return false;
  std::vector<std::string> used;
  for (size_t i = first; i < end; ++i) {
    llvm::SmallVector<StringRef> found;
    for (StringRef rest = lines[i]; symbol.match(rest, &found);
         rest = rest.substr(found[0].end() - rest.begin()))
      (found[1].empty() || used.empty() ? used.emplace_back() : used.back()) += found[0];
    lines[i].clear();
  }
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printEscapedString(cause, stream);
  lines[line] = concat('"', unreadableBody, "\"() {cause = \"", escaped, "\", hash = \"", hash,
                       "\", uses = [", join(used, ", "), "]} : () -> ()");
  return true;
}

} // namespace

bool isOfUnknownSyntax(std::string_view error) {
  StringRef text = error;
  return text.contains("not found for custom op") ||
         (text.contains("custom op '") && text.contains("' is unknown"));
}

std::optional<std::string> withoutUnreadableBodies(const MlirText& source) {
  constexpr int mostBodies = 100;
  std::vector<std::string> lines;
  for (StringRef line : llvm::split(source.text, '\n')) lines.push_back(line.str());
  std::unique_ptr<mlir::MLIRContext> context = newMlirContext();
  for (int hidden = 0; hidden <= mostBodies; ++hidden) {
    MlirText rest{"text", join(lines, "\n"), source.isFragment};
    try {
      ParsedModule parsed(*context, rest);
      return std::move(rest.text);
    } catch (const UserError& error) {
      StringRef name = StringRef(error.what()).split("custom op '").second.split('\'').first;
      size_t line = 0;
      std::ignore = StringRef(error.what()).split(':').second.consumeInteger(10, line);
      if (!isOfUnknownSyntax(error.what()) || line < 1 ||
          !hideBodyAround(lines, line - 1, llvm::xxh3_64bits(StringRef(source.text).ltrim()),
                          name.str()))
        break;
    }
  }
  return std::nullopt;
}

} // namespace plumb::internal
