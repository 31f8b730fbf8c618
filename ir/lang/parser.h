#pragma once

#include "ir/lang/directives.h"
#include "ir/lang/pipeline.h"
#include "ir/lang/stage_scheduler.h"
#include "ir/text/expr_parser.h"

namespace plumb::internal {

/// Reads a `.plumb` file: the algorithm in parse_algorithm.cpp, schedules in parse_schedule.cpp and
/// parse_stage_directives.cpp, and without their rules in directives.cpp.
class PipelineParser : ExprParser {
public:
  PipelineParser(std::string_view source, const std::string& file);
  Pipeline parse();
  WrittenPipeline parseAsWritten(const std::string& schedule);

private:
  struct Domain {
    std::vector<ReductionVar> variables;
    Expr predicate;
  };
  /// The schedule being read, and the stage that the current chain of directives applies to.
  struct Chain {
    Schedule schedule;
    std::map<const StageSchedule*, StageScheduler> schedulers;
    Func* func = nullptr;
    size_t stage = 0;
    /// Null unless the chain has gone into a specialization.
    StageSchedule* specialized = nullptr;
    /// The first directive on each func that only makes sense if it has loops and storage.
    std::map<std::string, Token> needsLoops;

    FuncSchedule& own() { return schedule.funcs.at(func->name()); }
    StageSchedule& current() { return specialized != nullptr ? *specialized : own().stages[stage]; }
    StageScheduler& loops();
  };

  /// It only notes where the schedules are.
  void parseAlgorithm();
  void parseStatement();
  const Token& declare();
  void parseDomain();
  void parseFunc();
  void parseUpdate();
  void parseOutput();
  Func& expectFunc();
  Expr parseSize(const char* what);
  Expr parseNamed(const Token& name) override;
  Expr parseCall(const Token& name, const Expr& buffer, size_t rank);
  Expr parseShapeQuery(const Parameter& input);
  Expr parseDomainVariable(const Token& name);
  void finishAlgorithm();
  /// Producers come first.
  void sortFuncs();

  Schedule parseSchedule(const std::string& name);
  Directive parseWrittenDirective();
  void parseDirective(Chain& chain);
  bool parseLoopDirective(Chain& chain, const Token& directive);
  bool parseLevelDirective(Chain& chain, const Token& directive);
  bool parseStorageDirective(Chain& chain, const Token& directive);
  bool parseStageDirective(Chain& chain, const Token& directive);
  void parseSpecialize(Chain& chain, const Token& directive);
  void parseRfactor(Chain& chain, const Token& directive);
  void parseComputeWith(Chain& chain, const Token& directive);
  static void checkFusion(const Schedule& schedule, const Fusion& fusion);
  /// Returns the stage.
  size_t parseUpdateNumber(const Func& func, const Token& directive);
  void parseTile(Chain& chain, const Location& where, bool onGpu);
  std::string parseLoopName();
  std::vector<std::string> parseLoopNames(size_t count);
  size_t parseDimension(const Func& func);
  int parseFactor();
  Tail parseOptionalTail();
  void checkLevels(const Chain& chain);

  Pipeline pipeline;
  std::map<std::string, Domain> domains;
  /// One symbol for each name that is used as a coordinate.
  std::map<std::string, Expr> coordinates;
  std::vector<Token> outputs;
  /// Where each schedule's body starts.
  std::vector<std::pair<std::string, size_t>> scheduleBodies;
  /// While a definition is being read.
  std::vector<Expr> visible;
  std::string defining, domainUsed;
  bool domainAllowed = false;
  /// Funcs that another func reads, whose definitions are therefore closed.
  std::map<std::string, std::string> firstUser;
};

} // namespace plumb::internal
