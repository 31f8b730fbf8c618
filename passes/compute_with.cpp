// Runs the stages that `compute_with` joins in one nest of loops. Each shared loop covers all of
// their ranges, and each stage is guarded by its own.

#include "ir/build.h"
#include "ir/walk.h"
#include "passes/passes.h"

#include <algorithm>
#include <set>

namespace plumb::internal {
namespace {

using StageName = std::pair<std::string, size_t>;

struct Group {
  std::set<StageName> stages;
  const Fusion* directive;
  size_t depth;

  [[nodiscard]] bool has(const Stmt& stmt) const {
    return stmt.as<Produce>() != nullptr &&
           stages.contains({stmt.as<Produce>()->func, stmt.as<Produce>()->stage});
  }
  [[noreturn]] void refuse(const std::string& rule) const {
    throw UserError(directive->where, concat("'", directive->func, "' cannot be computed with '",
                                             directive->hostFunc, "': ", rule));
  }
};

std::vector<Group> groupsOf(const PassContext& context) {
  std::vector<Group> groups;
  for (const Fusion& fusion : context.pipeline.schedule.fusions) {
    const std::vector<ScheduledLoop>& loops =
        context.scheduleOf(fusion.func).stages[fusion.stage].loops;
    Group joined{{{fusion.func, fusion.stage}, {fusion.hostFunc, fusion.hostStage}},
                 &fusion,
                 size_t(loops.end() - std::ranges::find(loops, fusion.var, &ScheduledLoop::var))};
    std::erase_if(groups, [&](const Group& other) {
      if (!other.stages.contains({fusion.func, fusion.stage}) &&
          !other.stages.contains({fusion.hostFunc, fusion.hostStage}))
        return false;
      if (other.depth != joined.depth)
        joined.refuse("stages that are computed together all share the same loops");
      joined.stages.insert(other.stages.begin(), other.stages.end());
      return true;
    });
    groups.push_back(joined);
  }
  return groups;
}

/// Whether `later` uses what `earlier` binds or stores, or stores what it uses.
bool dependsOn(const Stmt& later, const Stmt& earlier) {
  auto changes = [](const Stmt& writer, const Stmt& user) {
    ExprSet used = symbolsUsed(user);
    bool found = boundBy(writer) && used.contains(boundBy(writer));
    forEachStmt(Block{writer}, [&](const Stmt& stmt) {
      found |= stmt.as<Store>() != nullptr && used.contains(stmt.as<Store>()->target.accessed());
    });
    return found;
  };
  return changes(earlier, later) || changes(later, earlier);
}

/// One stage, with the loops that are not yet shared in `produce`.
struct Member {
  Produce produce;
  Expr guard = boolean(true);
};

/// Moves the lets and guards in front of the member's next loop into `shared` and its guard.
For takeLoop(const Group& group, Member& member, Block& shared) {
  for (Block rest = std::move(member.produce.body);;) {
    if (rest.empty() || !std::all_of(rest.begin(), rest.end() - 1,
                                     [](const Stmt& stmt) { return stmt.as<Let>() != nullptr; }))
      group.refuse("another func is computed or stored between the loops that they share");
    shared.insert(shared.end(), rest.begin(), rest.end() - 1);
    if (const auto* loop = rest.back().as<For>()) return *loop;
    If guard = std::get<If>(std::move(rest.back().node));
    member.guard = both(member.guard, guard.condition);
    rest = std::move(guard.then);
  }
}

Block share(const Group& group, std::vector<Member>& members, size_t depth) {
  Block block;
  if (depth == 0) {
    for (Member& member : members) {
      member.produce.body = {If{member.guard, std::move(member.produce.body)}};
      block.emplace_back(std::move(member.produce));
    }
    return block;
  }
  For all;
  for (Member& member : members) {
    For own = takeLoop(group, member, block);
    if (!all.var) all = {Expr::variable(own.var.name()), own.begin, own.end, own.kind};
    all.begin = all.begin == own.begin ? all.begin : minimum(all.begin, own.begin);
    all.end = all.end == own.end ? all.end : maximum(all.end, own.end);
    all.body.emplace_back(Let{own.var, all.var});
    member.guard = both(member.guard, both(atMost(own.begin, own.var), less(own.var, own.end)));
    member.produce.body = std::move(own.body);
  }
  append(all.body, share(group, members, depth - 1));
  block.emplace_back(std::move(all));
  return block;
}

void fuseIn(Block& block, const Group& group) {
  if (std::ranges::count_if(block, [&](const Stmt& stmt) { return group.has(stmt); }) < 2) return;
  Block before, after;
  Block stages;
  for (size_t i = 0; i < block.size(); ++i) {
    const Stmt& stmt = block[i];
    auto isNeeded = [&](const Stmt& earlier) { return dependsOn(stmt, earlier); };
    bool waits = std::ranges::any_of(stages, isNeeded) || std::ranges::any_of(after, isNeeded);
    if (group.has(stmt) && waits) group.refuse("one of them needs the other's values");
    bool isPast = std::none_of(block.begin() + long(i), block.end(),
                               [&](const Stmt& rest) { return group.has(rest); });
    (group.has(stmt) ? stages : waits || isPast ? after : before).push_back(stmt);
  }
  std::vector<Member> members;
  for (const Stmt& stage : stages) members.push_back({*stage.as<Produce>()});
  block = std::move(before);
  append(block, share(group, members, group.depth));
  append(block, std::move(after));
}

} // namespace

Function shareLoops(const Function& function, const PassContext& context) {
  Block body = function.statements();
  for (const Group& group : groupsOf(context))
    forEachBlock(body, [&](Block& block) { fuseIn(block, group); });
  return function.withBody(std::move(body));
}

} // namespace plumb::internal
