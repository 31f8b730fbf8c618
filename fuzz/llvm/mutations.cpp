#include "fuzz/llvm/programs.h"
#include "ir/error.h"

#include <llvm/ADT/StringExtras.h>

#include <regex>

namespace plumb::internal {

std::string mutateLlvm(const std::string& text, Random& random) {
  static const std::vector<std::pair<std::regex, std::vector<std::string>>> changes{
      {std::regex(R"((, |i64 |i32 |i16 |i8 |\[ )-?[0-9]+\b(?! x))"),
       {"$010", "$011", "$012", "$013", "$014", "$017", "$01-1", "$01-2", "$01poison"}},
      {std::regex(R"(icmp (samesign )?(eq|ne|[su][lg][te]))"),
       {"icmp eq", "icmp ne", "icmp ult", "icmp ule", "icmp slt", "icmp ugt", "icmp sge",
        "icmp samesign $2"}},
      {std::regex(R"(fcmp [ou](\w+))"), {"fcmp o$1", "fcmp u$1", "fcmp ole"}},
      {std::regex(R"(= (add|sub|mul|shl|trunc) )"), {"= $1 nsw ", "= $1 nuw ", "= sub ", "= add "}},
      {std::regex(R"(= (and|or|xor) )"), {"= and ", "= or ", "= xor ", "= or disjoint "}},
      {std::regex(R"(= [la](shr) )"), {"= l$1 ", "= a$1 ", "= l$1 exact "}},
      {std::regex(R"((= |llvm\.|reduce\.)[su](div|rem|min|max|add\.|sub\.|itofp))"),
       {"$1s$2", "$1u$2"}},
      {std::regex(R"((%[\w.]+), (%[\w.]+)$)"), {"$2, $1", "$1, $1"}},
      {std::regex(R"(br i1 [^,]+)"), {"br i1 true", "br i1 false"}},
      {std::regex(R"([sz]ext )"), {"sext ", "zext ", "zext nneg "}},
      {std::regex(R"(getelementptr )"), {"getelementptr inbounds ", "getelementptr nuw "}},
      {std::regex(R"(ptr (%[abc]|%t|@g)\b)"), {"ptr %a", "ptr %b", "ptr %c"}},
      {std::regex(R"(align [0-9]+)"), {"align 16"}},
      {std::regex(R"(^  (store|(tail )?call void) .*)"), {""}}};
  std::vector<std::string> lines;
  std::vector<size_t> code;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("  ")) code.push_back(lines.size());
    lines.push_back(line.str());
  }
  constexpr int mostTries = 1000;
  for (int i = 0; i < mostTries && code.size() > 1; ++i) {
    size_t at = random.pick(code);
    std::string& line = lines[at];
    if (line.starts_with("  store ") && random.oneIn(8)) {
      std::rotate(lines.begin() + long(at), lines.begin() + long(at) + 1,
                  lines.begin() + long(std::min(at + random.between(2, 5), code.back())));
      break;
    }
    const auto& [pattern, replacements] = random.pick(changes);
    std::vector<std::smatch> found(std::sregex_iterator(line.begin(), line.end(), pattern), {});
    if (found.empty()) continue;
    const std::smatch& match = random.pick(found);
    std::string replacement = match.format(random.pick(replacements));
    if (replacement == match.str()) continue;
    line.replace(match.position(), match.length(), replacement);
    break;
  }
  return join(lines, "\n");
}

} // namespace plumb::internal
