#pragma once

#include "verifier/dataflow/indices.h"

#include <set>

namespace plumb::internal::dataflow {

/// An allocation or an argument, while a body is walked.
struct Buffer {
  /// At the start of the current nest.
  const Version* version = nullptr;
  /// For flat indices; outermost first.
  std::vector<Term> extents;
  /// If a loop makes it: that loop's counters, which come before its own coordinates.
  std::vector<Term> iteration = {};
};

/// Collects a body's statements into nests. In the values that it is given, each load is an
/// expression that `load` or `gather` returned.
class NestBuilder {
public:
  NestBuilder(Workspace& workspace, Indices& indices, Program& program)
      : workspace(workspace), indices(indices), program(program) {}

  /// Each happens where the walk stands.
  Expr load(Buffer& buffer, Type type, std::vector<Term> at);
  Expr gather(Buffer& buffer, Type type, std::span<const Expr> at);
  void store(Buffer& buffer, std::vector<Term> at, const Expr& value);
  void check(Statement::Kind kind, const Expr& condition);

  /// Walks a loop's body, or the arms of a branch. An outermost one is a nest of its own.
  void inLoop(bool isConcurrent, const std::function<void()>& walk);
  void inBranch(const std::function<void()>& walk);
  [[nodiscard]] bool isOutermost() const { return nesting == 0; }
  /// Ends the current nest, so that each buffer has its latest version.
  void finish();

private:
  struct Loaded {
    Buffer* buffer = nullptr;
    const Version* version = nullptr;
    std::optional<Access> access;
  };

  size_t numberOf(Buffer* buffer, const Version* version);
  std::vector<Term> timeOf(bool isLoad);
  void add(Statement::Kind kind, Access target, const Expr& value);
  Expr shapeOf(const Expr& e, Statement& statement, ExprMap<Expr>& done);
  Expr withoutIdentity(const Expr& e, const Statement& statement);

  Workspace& workspace;
  Indices& indices;
  Program& program;
  /// By the buffer in the expression that stands for each.
  ExprMap<Loaded> loads;
  size_t statementCount = 0;
  int nesting = 0;
  /// In the nest and in each loop around: how many statements and loops have begun.
  std::vector<int> places{0};
  std::vector<size_t> concurrent;

  // Of the current nest.
  std::vector<Statement> statements;
  std::vector<std::vector<const For*>> loops;
  std::vector<std::pair<Buffer*, const Version*>> arrays;
  /// The arrays that it stores to; those that this may change; and those that it gathers from.
  std::set<size_t> stored, written, tables;
};

} // namespace plumb::internal::dataflow
