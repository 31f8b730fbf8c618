#include "fuzz/findings.h"

#include "ir/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <array>

namespace plumb::internal {
namespace {

constexpr std::array oracleNames{"soundness",   "crash",   "native",
                                 "interpreter", "refuted", "latent"};

} // namespace

const char* nameOf(Finding::Oracle oracle) { return oracleNames.at(oracle); }

std::string Finding::group() const {
  std::string name = concat(oracle == Verifier ? "" : concat(nameOf(oracle), '.'), pass, '.', kind);
  std::ranges::replace_if(
      name, [](char c) { return !llvm::isAlnum(c) && c != '.' && c != '-'; }, '_');
  return name;
}

std::string Finding::heading() const {
  return concat(nameOf(oracle), ": ", pass, " (", kind, ')',
                device ? concat(" on ", nameOf(*device)) : "", ": ",
                llvm::StringRef(message).split('\n').first.str());
}

std::optional<Finding> Finding::parse(std::string_view text) {
  static const llvm::Regex pattern(
      R"(^(#|//|;) ([a-z]+): ([^ ]+|[A-Za-z _-]+) \(([^ ]+)\)( on ([a-z]+))?: (.*)$)",
      llvm::Regex::Newline);
  llvm::SmallVector<llvm::StringRef> parts;
  if (!pattern.match(text, &parts)) return std::nullopt;
  const auto* oracle =
      std::ranges::find_if(oracleNames, [&](const char* name) { return parts[2] == name; });
  if (oracle == oracleNames.end()) return std::nullopt;
  Finding finding{Oracle(oracle - oracleNames.begin()), parts[3].str(), parts[4].str(),
                  parts[7].str()};
  if (!parts[6].empty())
    finding.device = parts[6] == nameOf(Device::Cuda) ? Device::Cuda : Device::OpenCl;
  return finding;
}

} // namespace plumb::internal
