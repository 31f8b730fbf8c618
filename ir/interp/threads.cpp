// The threads of a block take turns, each running as far as its next barrier. Between two barriers
// they count as concurrent, so a race is found whichever thread happened to go first.

#include "ir/error.h"
#include "ir/interp/machine.h"
#include "ir/semantics.h"
#include "ir/walk.h"

#include <algorithm>

namespace plumb::internal {

void Machine::perform(const Barrier& /*barrier*/, const Node& /*node*/) {
  throw std::logic_error("a barrier stands outside thread loops");
}

void Machine::remember(Thread& thread, const Node& node) {
  Expr bound = boundBy(*node.stmt);
  if (bound && bound.is(Op::Buffer))
    thread.slots[node.slot] = {slots[node.slot].storage, slots[node.slot].shift};
  for (int lane = 0; bound && bound.is(Op::Var) && lane < bound.type().lanes; ++lane) {
    Register r = node.variable + lane;
    auto* known = std::ranges::find(thread.registers, r, &std::pair<Register, Value>::first);
    (known != thread.registers.end() ? *known : thread.registers.emplace_back()) = {r,
                                                                                    registers[r]};
  }
}

/// Thread loops that stand directly in each other make one group of threads.
void Machine::findThreads(const Node& loop, Thread thread, std::vector<Thread>& threads) {
  auto [begin, end] = rangeOf(loop);
  const std::vector<Node>& body = loop.blocks[0];
  const For* inner = body.size() == 1 ? body[0].stmt->as<For>() : nullptr;
  thread.coordinates.insert(thread.coordinates.begin(), 0);
  for (Wide i = begin; i < end; ++i) {
    spend(16);
    thread.coordinates[0] = i;
    registers[loop.variable] = {fromInteger(loop.stmt->as<For>()->var.type(), i)};
    remember(thread, loop);
    if (inner != nullptr && inner->kind == LoopKind::GpuThread) {
      Evaluator::run(body[0].code);
      findThreads(body[0], thread, threads);
    } else {
      if (threads.size() >= limits::interpreterThreads)
        throw Unsupported(concat("a block has more than ", limits::interpreterThreads, " threads"));
      threads.emplace_back(thread).frames = {{&body}};
    }
  }
}

void Machine::enter(Thread& thread, const Node& node) {
  reach(node);
  Evaluator::run(node.code);
  if (node.stmt->as<For>() != nullptr) {
    auto [begin, end] = rangeOf(node);
    // It starts as if the iteration before the first had just ended.
    thread.frames.push_back({node.blocks.data(), SIZE_MAX, &node, begin - 1, end});
  } else {
    bool skips = node.stmt->as<If>() != nullptr &&
                 concrete(node.in[0], boolType, "a condition around a barrier") == 0;
    thread.frames.push_back({&node.blocks[skips ? 1 : 0]});
  }
}

void Machine::resume(Thread& thread, bool mayWait) {
  if (observer != nullptr) observer->switchThread();
  for (const auto& [r, value] : thread.registers) assign(r, value);
  for (const auto& [slot, held] : thread.slots)
    std::tie(slots[slot].storage, slots[slot].shift) = held;
  while (!thread.frames.empty()) {
    Thread::Frame& frame = thread.frames.back();
    if (frame.next < frame.nodes->size()) {
      const Node& node = (*frame.nodes)[frame.next++];
      if (node.stmt->as<Barrier>() != nullptr) {
        reach(node);
        return;
      }
      if (node.waits) {
        enter(thread, node);
      } else {
        execute(node);
        if (mayWait) remember(thread, node);
      }
      continue;
    }
    if (frame.next != SIZE_MAX) leave(*frame.nodes);
    if (frame.loop == nullptr || ++frame.iteration >= frame.end) {
      thread.frames.pop_back();
      continue;
    }
    frame.next = 0;
    startIteration(*frame.loop, frame.iteration);
    remember(thread, *frame.loop);
  }
}

void Machine::runThreads(const Node& outermost) {
  std::vector<Thread> threads;
  findThreads(outermost, {}, threads);
  auto nameOf = [&](size_t i) {
    return concat("thread (",
                  join(threads[i].coordinates, ", ", [](Wide c) { return toString(c); }), ')');
  };
  auto waitsAlike = [](const Thread::Frame& a, const Thread::Frame& b) {
    return a.nodes == b.nodes && a.next == b.next && a.iteration == b.iteration;
  };

  while (!threads.empty()) {
    clock.enterLoop(nameOf);
    for (Thread& thread : threads) {
      clock.startIteration();
      resume(thread, outermost.waits);
    }
    clock.leaveLoop();
    auto waiting =
        std::ranges::find_if(threads, [](const Thread& thread) { return !thread.frames.empty(); });
    if (waiting == threads.end()) return;
    auto astray = std::ranges::find_if(threads, [&](const Thread& thread) {
      return !std::ranges::equal(thread.frames, waiting->frames, waitsAlike);
    });
    if (astray == threads.end()) continue;
    current = (*waiting->frames.back().nodes)[waiting->frames.back().next - 1].stmt;
    fault(FaultKind::Undefined,
          concat(nameOf(waiting - threads.begin()), " waits at a barrier that ",
                 nameOf(astray - threads.begin()), " does not reach"));
    return;
  }
}

} // namespace plumb::internal
