#pragma once

#include "ir/function.h"

#include <string_view>

/// The `.pir` form, described in docs/ir.md. Reading what was printed gives the same function.
namespace plumb::internal {

inline constexpr int pirFormat = 1;

struct Listing {
  std::string text;
  /// The line, from 1, on which each statement starts.
  std::unordered_map<const Stmt*, int> lines;
  std::unordered_map<const Stage*, int> definitions = {};
};

Listing list(const Function& function);
inline std::string print(const Function& function) { return list(function).text; }
/// For messages; a very large expression is cut short.
std::string print(const Expr& e);

/// Throws UserError for bad syntax, bad types and names bound nowhere. A name that is bound, but
/// not where it is used, is left for `findMalformation`, since a faulty pass can print one.
/// `lines`, if given, receives the line of each statement in the order of `forEachStmt`.
Function parseFunction(std::string_view source, const std::string& file,
                       std::vector<int>* lines = nullptr);

} // namespace plumb::internal
