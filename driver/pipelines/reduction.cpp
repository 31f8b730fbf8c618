// Edits are made on the text, with no regard for meaning, since the parser rejects a bad one in
// microseconds.

#include "driver/pipelines/reduction.h"
#include "ir/lang/pipeline.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <algorithm>

namespace plumb::internal {
namespace {

using llvm::StringRef;
using Lines = std::vector<std::string>;

bool isWordPart(char c) { return llvm::isAlnum(c) || c == '_'; }

std::string renamed(std::string line, const std::string& old, const std::string& name) {
  for (size_t at = line.find(old); at != std::string::npos; at = line.find(old, at + 1))
    if ((at == 0 || !isWordPart(line[at - 1])) && !isWordPart(line[at + old.size()]))
      line.replace(at, old.size(), name);
  return line;
}

/// What a line of the algorithm declares or updates.
std::string subjectOf(StringRef line) {
  return line.split(' ').second.ltrim().take_while(isWordPart).str();
}

/// Where the name, number, call or bracket that starts at `start` ends; `start` if none does.
size_t endOfTerm(StringRef line, size_t start) {
  size_t at = start;
  for (int depth = 0; at < line.size() &&
                      (depth > 0 || isWordPart(line[at]) || line[at] == '(' || line[at] == '.');
       ++at) {
    depth += line[at] == '(' ? 1 : line[at] == ')' ? -1 : 0;
    if (depth == 0 && line[at] == ')') return at + 1;
  }
  return at;
}

/// Each has a term gone with its operator, a call replaced by an argument, or a number made
/// smaller.
Lines simplerLines(const std::string& line) {
  Lines found;
  auto replace = [&](size_t from, size_t to, StringRef by) {
    found.push_back(line.substr(0, from) + by.str() + line.substr(to));
  };
  if (size_t where = line.rfind(" where "); where != std::string::npos)
    replace(where, line.size(), "");
  for (size_t start = 1; start < line.size(); ++start) {
    size_t end = endOfTerm(line, start);
    if (end == start || isWordPart(line[start - 1]) || line[start - 1] == '.') continue;
    constexpr const char* glue = " +-*/%&|^<>~!,";
    size_t left = line.find_last_not_of(glue, start - 1) + 1;
    size_t right = std::min(line.find_first_not_of(glue, end), line.size());
    if (left < start) replace(left, end, "");
    // What is left of a sum without its first term.
    if (size_t sign = line.find('+', left); sign < start) replace(sign, start, "");
    if (right > end) replace(start, right, "");
    StringRef term = StringRef(line).slice(start, end);
    if (int value = 0; !term.getAsInteger(10, value))
      for (int smaller : {1, 2, value / 2, value - 1})
        if (smaller > 0 && smaller < value) replace(start, end, concat(smaller));
    if (!term.ends_with(")")) continue;
    for (size_t from = term.find('(') + 1, at = from, depth = 0; at < term.size(); ++at) {
      if (depth == 0 && (term[at] == ',' || term[at] == ')'))
        replace(start, end, term.slice(std::exchange(from, at + 1), at).trim());
      depth += term[at] == '(' ? 1 : term[at] == ')' ? -1 : 0;
    }
  }
  return found;
}

bool isLegal(const std::string& text) {
  try {
    std::ignore = parsePipeline(text, "").scheduled("", Device::OpenCl);
    return true;
  } catch (const UserError&) {
    return false;
  }
}

class PipelineReducer {
public:
  PipelineReducer(PipelineText pipeline, const Symptom& stillFails)
      : best(std::move(pipeline)), stillFails(stillFails), wasLegal(isLegal(best.str())) {}

  std::string run() {
    for (std::string last; std::exchange(last, best.str()) != best.str();) {
      eachLine(&PipelineText::algorithm, [&](size_t i) { return dropDeclaration(i); });
      eachLine(&PipelineText::schedule, [&](size_t i) {
        return dropLine(&PipelineText::schedule, i) || dropDirective(i) || joinChains(i);
      });
      eachLine(&PipelineText::algorithm,
               [&](size_t i) { return dropLine(&PipelineText::algorithm, i); });
      for (auto part : {&PipelineText::algorithm, &PipelineText::schedule})
        eachLine(part, [&](size_t i) { return simplifyLine(part, i); });
    }
    return best.str();
  }

private:
  using Part = Lines PipelineText::*;

  /// From the last line up, staying on each for as long as `edit` succeeds.
  void eachLine(Part part, const std::function<bool(size_t)>& edit) {
    for (size_t i = (best.*part).size(); i-- > 0;)
      while (i < (best.*part).size() && edit(i)) {
      }
  }

  bool attempt(PipelineText candidate) {
    std::erase_if(candidate.schedule,
                  [](const std::string& chain) { return linksOf(chain).size() < 2; });
    std::string text = candidate.str();
    if (text == best.str() || !tried.insert(text).second) return false;
    if ((wasLegal && !isLegal(text)) || !stillFails(text)) return false;
    best = std::move(candidate);
    return true;
  }

  bool dropLine(Part part, size_t i) {
    PipelineText candidate = best;
    (candidate.*part).erase((candidate.*part).begin() + long(i));
    return attempt(candidate);
  }

  /// Its uses go to another func or an input, or for a parameter, to a number.
  bool dropDeclaration(size_t i) {
    std::string name = subjectOf(best.algorithm[i]);
    bool isUpdate = best.algorithm[i].starts_with("update");
    if (isUpdate) return dropUpdate(i, name);
    PipelineText rest = best;
    std::erase_if(rest.algorithm, [&](const std::string& line) {
      return subjectOf(line) == name && !line.starts_with("output");
    });
    std::erase_if(rest.schedule, [&](const std::string& chain) {
      return linksOf(chain)[0] == name || linksOf(chain)[0] == name + "_intm";
    });
    Lines heirs{"0", "1", "2"};
    for (size_t k = 0; k < i; ++k) heirs.insert(heirs.begin(), subjectOf(best.algorithm[k]));
    return std::ranges::any_of(heirs, [&](const std::string& heir) {
      PipelineText candidate = rest;
      for (Lines* lines : {&candidate.algorithm, &candidate.schedule})
        for (std::string& line : *lines) line = renamed(line, name, heir);
      return candidate.algorithm.size() < best.algorithm.size() && attempt(candidate);
    });
  }

  bool dropUpdate(size_t i, const std::string& name) {
    auto isUpdate = [&](const std::string& line) {
      return line.starts_with("update") && subjectOf(line) == name;
    };
    auto number = std::count_if(best.algorithm.begin(), best.algorithm.begin() + long(i), isUpdate);
    PipelineText candidate = best;
    candidate.algorithm.erase(candidate.algorithm.begin() + long(i));
    for (std::string& chain : candidate.schedule) {
      if (linksOf(chain)[0] != name) continue;
      chain = chain.substr(0, chain.find(concat(".update(", number, ')')));
      if (size_t at = chain.find(concat(".update(", number + 1, ')')); at != std::string::npos)
        chain.replace(at, chain.find(')', at) - at, concat(".update(", number));
    }
    return attempt(candidate);
  }

  bool dropDirective(size_t i) {
    Lines links = linksOf(best.schedule[i]);
    for (size_t k = links.size(); k-- > 1;)
      for (const char* by : {"", ".compute_root()"}) {
        if (*by != 0 && !links[k].starts_with(".compute_at")) continue;
        Lines fewer = links;
        fewer[k] = by;
        PipelineText candidate = best;
        candidate.schedule[i] = llvm::join(fewer, "");
        if (attempt(candidate)) return true;
      }
    return false;
  }

  bool joinChains(size_t i) {
    std::string func = linksOf(best.schedule[i])[0];
    if (i == 0 || linksOf(best.schedule[i - 1])[0] != func) return false;
    PipelineText candidate = best;
    candidate.schedule[i - 1] += std::exchange(candidate.schedule[i], "").substr(func.size());
    return attempt(candidate);
  }

  bool simplifyLine(Part part, size_t i) {
    return std::ranges::any_of(simplerLines((best.*part)[i]), [&](const std::string& line) {
      PipelineText candidate = best;
      (candidate.*part)[i] = line;
      return attempt(candidate);
    });
  }

  PipelineText best;
  const Symptom& stillFails;
  /// Halide takes some schedules that Plumb does not.
  bool wasLegal;
  llvm::StringSet<> tried;
};

} // namespace

std::string reducePipeline(PipelineText pipeline, const Symptom& stillFails) {
  return PipelineReducer(std::move(pipeline), stillFails).run();
}

} // namespace plumb::internal
