#include "bridges/halide/omissions.h"

#include "ir/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <set>

namespace plumb::internal::halide {
namespace {

template <class P, class Visit> void forEachPart(P& phrase, const Visit& visit) {
  visit(phrase);
  for (auto& part : phrase.parts) forEachPart(part, visit);
}

template <class C, class Visit> void forEachClause(C& clauses, const Visit& visit) {
  for (auto& clause : clauses) {
    visit(clause);
    for (auto& body : clause.bodies) forEachClause(body, visit);
  }
}

/// Leaves out the place that is stored to, but not its coordinates.
template <class C, class Visit> void forEachPhrase(C& clauses, const Visit& visit) {
  forEachClause(clauses, [&](auto& clause) {
    for (auto& phrase : clause.phrases)
      forEachPart(phrase, [&](auto& part) {
        if (clause.keyword != "provide" || &part != clause.phrases.data()) visit(part);
      });
    if (clause.condition) forEachPart(*clause.condition, visit);
  });
}

bool isSkeleton(const Clause& clause) {
  return clause.keyword != "let" && clause.keyword != "assert" && clause.keyword != "evaluate";
}

} // namespace

void addScalarParameters(const Clauses& clauses, std::vector<Parameter>& parameters) {
  std::set<std::string> known;
  for (const Parameter& parameter : parameters) known.insert(parameter.symbol.name());
  forEachClause(clauses, [&](const Clause& clause) { known.insert(clause.name); });
  forEachPhrase(clauses, [&](const Phrase& phrase) {
    if (phrase.kind == Phrase::Local) known.insert(phrase.text);
  });
  forEachPhrase(clauses, [&](const Phrase& phrase) {
    std::optional<Type> type = phrase.type.empty() ? i32 : typeCalled(phrase.type);
    // Every name that Halide makes up has a dot in it, or is bound.
    if (phrase.kind != Phrase::Name || phrase.text.find('.') != std::string::npos || !type ||
        type->isVector() || !known.insert(phrase.text).second)
      return;
    parameters.insert(llvm::find_if(parameters, [](const Parameter& p) { return p.isWritten(); }),
                      {Parameter::Scalar, Expr::variable(phrase.text, *type)});
  });
}

void borrowBounds(Clauses& early, const Clauses& inferred) {
  auto differs = [] {
    return Unsupported(
        "its loops have no bounds yet, and bounds inference changed more than those");
  };
  Clauses merged;
  auto own = early.begin();
  auto takeUpTo = [&](Clauses::iterator end) {
    for (; own != end; ++own) merged.push_back(std::move(*own));
  };
  for (const Clause& later : inferred) {
    auto skeleton = std::find_if(own, early.end(), isSkeleton);
    auto same = std::find_if(own, skeleton, [&](const Clause& clause) {
      return clause.keyword == "let" && clause.name == later.name;
    });
    if (later.keyword == "let" && same != skeleton) {
      takeUpTo(same + 1);
    } else if (!isSkeleton(later)) {
      merged.emplace_back(later).line = own != early.end() ? own->line : 1;
    } else if (skeleton == early.end() || skeleton->keyword != later.keyword ||
               skeleton->name != later.name || skeleton->bodies.size() != later.bodies.size()) {
      throw differs();
    } else {
      for (size_t i = 0; i < later.bodies.size(); ++i)
        borrowBounds(skeleton->bodies[i], later.bodies[i]);
      takeUpTo(skeleton + 1);
    }
  }
  if (std::any_of(own, early.end(), isSkeleton)) throw differs();
  takeUpTo(early.end());
  early = std::move(merged);
}

Borrowing borrowComponents(Clauses& early, const Clauses& split) {
  std::map<std::string, std::vector<Phrase*>> calls;
  forEachClause(early, [&](const Clause& clause) {
    if (clause.keyword == "provide" && clause.phrases.size() > 2) calls[clause.name];
  });
  if (calls.empty()) return Borrowing::None;
  forEachPhrase(early, [&](Phrase& phrase) {
    if (phrase.kind == Phrase::Applied && calls.contains(phrase.text))
      calls[phrase.text].push_back(&phrase);
  });
  std::map<std::string, std::vector<int>> components;
  forEachPhrase(split, [&](const Phrase& phrase) {
    auto [func, number] = llvm::StringRef(phrase.text).rsplit('.');
    if (int component = 0; phrase.kind == Phrase::Applied && !number.getAsInteger(10, component))
      components[func.str()].push_back(component);
  });
  bool isGuess = false;
  for (const auto& [func, own] : calls) {
    const std::vector<int>& read = components[func];
    bool isUniform = !read.empty() && llvm::all_equal(read);
    if (!isUniform && read.size() != own.size()) continue;
    isGuess |= !own.empty() && (!isUniform || read.size() != own.size());
    for (size_t i = 0; i < own.size(); ++i) own[i]->component = read[isUniform ? 0 : i];
  }
  return isGuess ? Borrowing::Guessed : Borrowing::Unambiguous;
}

} // namespace plumb::internal::halide
