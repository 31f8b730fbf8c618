// Each rewrite keeps the lines where they are, and leaves what this release prints alone.

#include "bridges/mlir/import.h"

#include "ir/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

namespace plumb::internal {
namespace {

/// Up to release 18, the sizes were only in the result's type.
std::string withOutputShape(const std::string& line) {
  static const llvm::Regex expansion(
      R"(^(.*\.expand_shape [^:]*\]) (: .* into [a-z]+<)(([0-9]+x)*)([a-z].*)$)");
  llvm::SmallVector<llvm::StringRef> parts;
  if (llvm::StringRef(line).contains("output_shape") || !expansion.match(line, &parts)) return line;
  llvm::SmallVector<llvm::StringRef> sizes;
  parts[3].split(sizes, 'x', -1, false);
  return concat(parts[1].str(), " output_shape [", llvm::join(sizes, ", "), "] ", parts[2].str(),
                parts[3].str(), parts[5].str());
}

std::string upgradeLine(std::string line) {
  static const std::vector<std::pair<llvm::Regex, const char*>> rewrites = [] {
    std::vector<std::pair<llvm::Regex, const char*>> all;
    all.emplace_back(R"(arith\.(max|min)f )", R"(arith.\1imumf )");
    all.emplace_back(R"(<(max|min)f>)", R"(<\1numf>)");
    all.emplace_back(R"(scf\.reduce\((%[^):]*)\) +: ([^ ]+) \{)", R"(scf.reduce(\1 : \2) {)");
    all.emplace_back(R"(vector\.splat (%[^ ]+) : (vector<([0-9]+x)*([a-z0-9]+)>))",
                     R"(vector.broadcast \1 : \4 to \2)");
    all.emplace_back(
        R"(vector\.extractelement (%[^[]+)\[(%[^ ]+) : index\] : (vector<[0-9]+x([a-z0-9]+)>))",
        R"(vector.extract \1[\2] : \4 from \3)");
    all.emplace_back(
        R"(vector\.insertelement (%[^[]+)\[(%[^ ]+) : index\] : (vector<[0-9]+x([a-z0-9]+)>))",
        R"(vector.insert \1[\2] : \4 into \3)");
    all.emplace_back(R"((vector\.extract %[^[]+\[[0-9]+\]) : (vector<[0-9]+x([a-z0-9]+)>)$)",
                     R"(\1 : \3 from \2)");
    all.emplace_back(R"((vector\.extract %[^[]+\[[0-9]+\]) : (vector<[0-9]+x([0-9]+x[a-z0-9]+)>)$)",
                     R"(\1 : vector<\3> from \2)");
    all.emplace_back(
        R"((vector\.extract %[^[]+\[[0-9]+, [0-9]+\]) : (vector<[0-9]+x[0-9]+x([a-z][a-z0-9]+)>)$)",
        R"(\1 : \3 from \2)");
    all.emplace_back(R"(bufferization\.to_memref (.*) : (memref<([^,>]+).*)$)",
                     R"(bufferization.to_buffer \1 : tensor<\3> to \2)");
    return all;
  }();
  for (const auto& [pattern, replacement] : rewrites) line = pattern.sub(replacement, line);
  // Up to release 17, a data layout's numbers had 32 bits.
  if (llvm::StringRef(line).contains("dl_entry<"))
    line = llvm::join(llvm::split(line, "xi32>"), "xi64>");
  static const llvm::Regex toTensor(R"((bufferization\.to_tensor .* : memref<([^,>]+).*>)$)");
  if (!llvm::StringRef(line).contains(" to tensor<"))
    line = toTensor.sub(R"(\1 to tensor<\2>)", line);
  return withOutputShape(line);
}

} // namespace

std::string upgradeMlir(const std::string& text) {
  std::string upgraded;
  // Up to release 17, scf.parallel ended in scf.yield. These are the indentations of its bodies.
  std::vector<size_t> parallelBodies;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    size_t indentation = line.size() - line.ltrim().size();
    std::erase_if(parallelBodies,
                  [&](size_t body) { return indentation < body && !line.trim().empty(); });
    if (line.contains("scf.parallel ")) parallelBodies.push_back(indentation + 2);
    llvm::StringRef code =
        line.rtrim().ends_with(")") ? line.take_front(line.rfind(" loc(#")).rtrim() : line.rtrim();
    if (code.trim() != "scf.yield" || std::ranges::count(parallelBodies, indentation) == 0)
      upgraded += upgradeLine(code.str()) + line.drop_front(code.size()).str();
    upgraded += '\n';
  }
  return upgraded;
}

} // namespace plumb::internal
