#include "ir/build.h"
#include "ir/lang/parser.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "ir/well_formed.h"

#include <algorithm>

namespace plumb::internal {

Pipeline parsePipeline(std::string_view source, const std::string& file) {
  return PipelineParser(source, file).parse();
}

PipelineParser::PipelineParser(std::string_view source, const std::string& file)
    : ExprParser(Lexer(source, file, Lexer::Pipeline), Lexer::Pipeline) {
  pipeline.file = file;
}

void PipelineParser::parseAlgorithm() {
  for (lexer.skipNewlines(); lexer.peek().kind != Token::End; lexer.expectEndOfStatement())
    parseStatement();
  finishAlgorithm();
}

Pipeline PipelineParser::parse() {
  parseAlgorithm();
  for (const auto& [name, position] : scheduleBodies) {
    lexer.seek(position);
    try {
      pipeline.schedules.push_back({name, parseSchedule(name)});
    } catch (const UserError& error) {
      pipeline.schedules.push_back({name, error});
    }
  }
  return std::move(pipeline);
}

const Token& PipelineParser::declare() {
  const Token& name = lexer.expectName("a name");
  if (isBuiltinName(name.text, Lexer::Pipeline) || typeNamed(name.text))
    lexer.fail(name, "'", name.text, "' is a built-in name");
  auto [earlier, added] = pipeline.places.emplace(name.text, lexer.locate(name));
  if (!added)
    lexer.fail(name, "'", name.text, "' is already declared, on line ", earlier->second.line);
  if (pipeline.places.size() > limits::funcs)
    lexer.fail(name, "more than ", limits::funcs, " declarations");
  return name;
}

void PipelineParser::parseStatement() {
  visible.clear();
  defining.clear();
  domainUsed.clear();
  domainAllowed = false;
  if (lexer.at("input") || lexer.at("param")) {
    bool isInput = lexer.next().text == "input";
    const Token& name = declare();
    lexer.expect(":");
    Type type = parseType();
    Parameter parameter{Parameter::Scalar, Expr::variable(name.text, type)};
    if (isInput) {
      lexer.expect("[");
      parameter = Parameter::strided(Parameter::Input, Expr::buffer(name.text, type),
                                     lexer.expectInteger("the rank", 0, limits::rank));
      lexer.expect("]");
    }
    pipeline.algorithm.parameters.push_back(parameter);
  } else if (lexer.accept("rdom")) {
    parseDomain();
  } else if (lexer.accept("func")) {
    parseFunc();
  } else if (lexer.accept("update")) {
    parseUpdate();
  } else if (lexer.accept("output")) {
    parseOutput();
  } else if (lexer.accept("schedule")) {
    const Token& name = lexer.expectName("the schedule's name");
    if (std::ranges::count(scheduleBodies, name.text, &std::pair<std::string, size_t>::first) > 0)
      lexer.fail(name, "there is already a schedule named '", name.text, "'");
    lexer.skipNewlines();
    lexer.expect("{");
    scheduleBodies.emplace_back(name.text, lexer.position());
    while (!lexer.at("}") && lexer.peek().kind != Token::End) lexer.next();
    lexer.expect("}");
  } else {
    lexer.expected("'input', 'param', 'rdom', 'func', 'update', 'output' or 'schedule'");
  }
}

Expr PipelineParser::parseSize(const char* what) {
  const Token& start = lexer.peek();
  Expr size = parseExpr(i32, what);
  if (size.readsMemory())
    lexer.fail(start, what, " may depend on parameters and sizes, but not on data");
  return size;
}

void PipelineParser::parseDomain() {
  const Token& name = declare();
  std::vector<Expr> sizes;
  lexer.expect("(");
  lexer.list(")", [&] { sizes.push_back(parseSize("a reduction's bound")); });
  if (sizes.empty() || sizes.size() % 2 != 0 || sizes.size() > 8)
    lexer.fail(name, "a reduction domain has one to four pairs of a min and an extent");
  Domain& domain = domains[name.text];
  for (size_t i = 0; i < sizes.size(); i += 2)
    domain.variables.push_back(
        {Expr::variable(concat(name.text, '.', "xyzw"[i / 2])), sizes[i], sizes[i + 1]});
  domainAllowed = true;
  defining = domainUsed = name.text;
  domain.predicate = boolean(true);
  while (lexer.accept("where"))
    domain.predicate = both(domain.predicate, parseExpr(boolType, "a condition"));
}

void PipelineParser::parseFunc() {
  const Token& name = declare();
  defining = name.text;
  lexer.expect("(");
  lexer.list(")", [&] {
    const Token& var = lexer.expectName("a variable");
    if (pipeline.places.contains(var.text) || isBuiltinName(var.text, Lexer::Pipeline))
      lexer.fail(var, "'", var.text, "' is already a name, so it cannot be a variable");
    Expr symbol = coordinates.try_emplace(var.text, Expr::variable(var.text)).first->second;
    if (std::ranges::count(visible, symbol) > 0) lexer.fail(var, "'", var.text, "' is named twice");
    if (visible.size() == limits::rank) lexer.fail(var, "more than ", limits::rank, " dimensions");
    visible.push_back(symbol);
  });
  lexer.expect("=");
  Expr value = parseExpr();
  pipeline.algorithm.funcs.push_back({Expr::buffer(name.text, value.type()),
                                      visible,
                                      {{visible, value, boolean(true)}},
                                      Box(visible.size())});
}

Func& PipelineParser::expectFunc() {
  const Token& name = lexer.expectName("a func's name");
  auto found = std::ranges::find(pipeline.algorithm.funcs, name.text, &Func::name);
  if (found == pipeline.algorithm.funcs.end())
    lexer.fail(name, pipeline.places.contains(name.text)
                         ? concat("'", name.text, "' is not a func")
                         : concat("unknown func '", name.text, "'"));
  return *found;
}

void PipelineParser::parseUpdate() {
  const Token& name = lexer.peek();
  Func& func = expectFunc();
  if (auto user = firstUser.find(func.name()); user != firstUser.end())
    lexer.fail(name, "'", func.name(), "' cannot be updated after '", user->second,
               "' has used it; that could make a cycle");
  defining = func.name();
  visible = func.variables;
  domainAllowed = true;
  Expr self = built(name, [&] { return parseCall(name, func.buffer, func.rank()); });
  const std::map<std::string, Op> compound{
      {"+=", Op::Add}, {"-=", Op::Sub}, {"*=", Op::Mul}, {"/=", Op::Div}};
  const Token& op = compound.contains(lexer.peek().text) ? lexer.next() : lexer.expect("=");
  Expr value = parseExpr(func.buffer.type(), concat("an update of '", func.name(), "'"));
  if (op.text != "=") value = built(op, [&] { return apply(compound.at(op.text), {self, value}); });

  Stage stage{{self.indices().begin(), self.indices().end()}, value, boolean(true)};
  if (!domainUsed.empty()) {
    stage.domain = domains.at(domainUsed).variables;
    stage.predicate = domains.at(domainUsed).predicate;
  }
  for (const Expr& symbol : symbolsIn(stage.predicate)) {
    if (coordinates.contains(symbol.name()) && coordinates.at(symbol.name()) == symbol &&
        std::ranges::count(func.variables, symbol) == 0)
      lexer.fail(name, "the condition of '", domainUsed, "' names '", symbol.name(),
                 "', which is not a variable of '", func.name(), "'");
    if (symbol.is(Op::Buffer) && symbol != func.buffer)
      firstUser.emplace(symbol.name(), func.name());
  }
  if (auto broken = brokenStageRule(func, stage, func.stages.size())) lexer.fail(name, *broken);
  if (func.stages.size() >= limits::funcs)
    lexer.fail(name, "more than ", limits::funcs, " updates");
  func.stages.push_back(std::move(stage));
}

void PipelineParser::parseOutput() {
  for (bool more = true; more; more = lexer.accept(",")) {
    const Token& name = lexer.peek();
    expectFunc();
    if (std::ranges::count(outputs, name.text, &Token::text) > 0)
      lexer.fail(name, "'", name.text, "' is already an output");
    outputs.push_back(name);
  }
}

Expr PipelineParser::parseCall(const Token& name, const Expr& buffer, size_t rank) {
  std::vector<Expr> arguments;
  lexer.expect("(");
  lexer.list(")", [&] {
    const Token& start = lexer.peek();
    Expr coordinate = parseExpr();
    if (!coordinate.type().isInteger() || !i32.holds(coordinate.type()))
      lexer.fail(start, "a coordinate must be i32, not ", coordinate.type().str());
    arguments.push_back(cast(i32, coordinate));
  });
  if (arguments.size() != rank)
    lexer.fail(name, "'", name.text, "' takes ", rank, " coordinates, not ", arguments.size());
  return read(buffer, arguments);
}

Expr PipelineParser::parseShapeQuery(const Parameter& input) {
  const Token& what = lexer.expectName("min, max or extent");
  if (what.text != "min" && what.text != "max" && what.text != "extent")
    lexer.fail(what, "an input has min(d), max(d) and extent(d), not '", what.text, "'");
  if (input.dimensions.empty()) lexer.fail(what, "'", input.symbol.name(), "' has no dimensions");
  lexer.expect("(");
  const Parameter::Dimension& d =
      input.dimensions[lexer.expectInteger("the dimension", 0, int(input.dimensions.size()) - 1)];
  lexer.expect(")");
  return what.text == "min" ? d.min : what.text == "max" ? d.max() : d.extent;
}

Expr PipelineParser::parseDomainVariable(const Token& name) {
  const Domain& domain = domains.at(name.text);
  if (!domainAllowed) lexer.fail(name, "a reduction domain can be used only in an update");
  if (!domainUsed.empty() && domainUsed != name.text)
    lexer.fail(name, "a definition can use only one reduction domain, and this one has '",
               domainUsed, "'");
  domainUsed = name.text;
  if (domain.variables.size() == 1 && !lexer.at(".")) return domain.variables[0].var;
  lexer.expect(".");
  const Token& member = lexer.expectName("x, y, z or w");
  for (const ReductionVar& r : domain.variables)
    if (r.var.name() == name.text + "." + member.text) return r.var;
  lexer.fail(member, "'", name.text, "' has no variable '", member.text, "'");
}

Expr PipelineParser::parseNamed(const Token& name) {
  if (auto var = std::ranges::find(visible, name.text, &Expr::name); var != visible.end())
    return *var;
  if (domains.contains(name.text)) return parseDomainVariable(name);
  for (const Parameter& parameter : pipeline.algorithm.parameters) {
    if (parameter.symbol.name() != name.text || parameter.isWritten()) continue;
    if (!parameter.isBuffer()) return parameter.symbol;
    return lexer.accept(".") ? parseShapeQuery(parameter)
                             : parseCall(name, parameter.symbol, parameter.dimensions.size());
  }
  if (const Func* func = pipeline.algorithm.func(name.text)) {
    if (name.text != defining && !domains.contains(defining))
      firstUser.emplace(name.text, defining);
    return parseCall(name, func->buffer, func->rank());
  }
  // A domain's condition may name the variables of whichever func it will update.
  if (domains.contains(defining) && !lexer.at("("))
    return coordinates.try_emplace(name.text, Expr::variable(name.text)).first->second;
  if (name.text == defining)
    lexer.fail(name, "'", name.text,
               "' is defined in terms of itself, which is a cycle; use an update");
  for (size_t ahead = 0; lexer.peek(ahead).kind != Token::End; ++ahead)
    if (lexer.at("func", ahead) && lexer.at(name.text, ahead + 1))
      lexer.fail(name, "'", name.text, "' is used before its definition on line ",
                 lexer.peek(ahead).line,
                 "; funcs are defined in order, so that there can be no cycle");
  lexer.fail(name, "unknown name '", name.text, "'");
}

void PipelineParser::sortFuncs() {
  Function& algorithm = pipeline.algorithm;
  // An update can read a func that was defined later, so the order of definition is not enough.
  std::vector<Func> ordered;
  ExprSet seen;
  std::function<void(const Func&)> visit = [&](const Func& func) {
    if (!seen.insert(func.buffer).second) return;
    for (const Stage& stage : func.stages)
      for (const Expr& e : expressionsOf(stage))
        for (const Expr& access : accessesIn(e))
          if (const Func* producer = algorithm.func(access.accessed())) visit(*producer);
    ordered.push_back(func);
  };
  for (const Func& func : algorithm.funcs) visit(func);
  algorithm.funcs = std::move(ordered);
}

void PipelineParser::finishAlgorithm() {
  Function& algorithm = pipeline.algorithm;
  if (outputs.empty())
    lexer.fail(lexer.peek(), "the pipeline has no output; name one with 'output NAME'");
  algorithm.name = outputs[0].text;
  sortFuncs();
  for (const Token& output : outputs) {
    const Func& func = *algorithm.func(output.text);
    algorithm.parameters.push_back(
        Parameter::strided(Parameter::Output, func.buffer, int(func.rank())));
  }
}

} // namespace plumb::internal
