// Gives host and devices their own memories, and puts each transfer just before the use that needs
// it. What is known of a buffer is true, false or unknown; where it is unknown, the transfer is
// emitted, and the runtime copies only if it must.

#include "ir/walk.h"
#include "passes/passes.h"

#include <algorithm>

namespace plumb::internal {
namespace {

template <class T> std::optional<T> common(const std::optional<T>& a, const std::optional<T>& b) {
  return a == b ? a : std::nullopt;
}

struct Known {
  std::optional<bool> hostDirty, deviceDirty;
  /// The device on which it surely has storage.
  std::optional<Device> storage;
  /// Nothing has been stored in it, so there is nothing to copy.
  bool blank = false;
  bool deviceOnly = false;

  [[nodiscard]] Known joined(const Known& other) const {
    return {common(hostDirty, other.hostDirty), common(deviceDirty, other.deviceDirty),
            common(storage, other.storage), blank && other.blank, deviceOnly};
  }
  bool operator==(const Known&) const = default;
};
using Knowledge = ExprMap<Known>;

Knowledge joined(Knowledge a, const Knowledge& b) {
  for (auto& [buffer, known] : a) known = known.joined(b.at(buffer));
  return a;
}

struct Use {
  Expr buffer;
  std::optional<Device> device;
  bool stores = false, isCall = false;
};

class CopyInserter {
public:
  CopyInserter(const Function& function, const Bugs& bugs) : bugs(bugs) {
    for (const Parameter& parameter : function.parameters)
      if (parameter.isBuffer())
        knowledge[parameter.symbol] = {.blank = parameter.role == Parameter::Output};
    forEachStmt(function.statements(), [&](const Stmt& stmt) {
      if (const auto* view = stmt.as<View>()) viewed[view->buffer] = rootOf(view->source);
    });
  }

  Block insert(const Block& block) {
    Block out;
    std::vector<std::vector<Use>> uses(block.size());
    for (size_t i = 0; i < block.size(); ++i) findUses(block[i], {}, uses[i]);
    ExprMap<size_t> lastOnDevice;
    for (size_t i = 0; i < block.size(); ++i) {
      for (const Use& use : uses[i])
        if (auto last = lastOnDevice.find(use.buffer);
            last != lastOnDevice.end() && last->second < i) {
          leaveDevice(use.buffer, out);
          lastOnDevice.erase(last);
        }
      if (block[i].as<Allocate>() != nullptr)
        out.push_back(follow(block[i], uses, i, lastOnDevice));
      else
        visit(block[i], uses[i], out);
    }
    for (const Stmt& stmt : block)
      if (stmt.as<Allocate>() != nullptr) knowledge.erase(boundBy(stmt));
    return out;
  }

private:
  [[nodiscard]] Expr rootOf(const Expr& buffer) const {
    return viewed.contains(buffer) ? viewed.at(buffer) : buffer;
  }

  void findOwnUses(const Stmt& stmt, std::optional<Device> device, std::vector<Use>& uses) const {
    for (const Expr& e : expressionsOf(stmt)) {
      if (e.is(Op::Buffer) && stmt.as<Call>() != nullptr)
        uses.push_back({rootOf(e), {}, true, true});
      for (const Expr& access : accessesIn(e))
        uses.push_back({rootOf(access.accessed()), device,
                        stmt.as<Store>() != nullptr && access == stmt.as<Store>()->target});
    }
  }

  void findUses(const Stmt& stmt, std::optional<Device> device, std::vector<Use>& uses) const {
    findOwnUses(stmt, device, uses);
    for (const Block* nested : blocksOf(stmt))
      for (const Stmt& inner : *nested)
        findUses(inner, stmt.as<Kernel>() != nullptr ? stmt.as<Kernel>()->device : device, uses);
  }

  /// Starts to follow an allocation, unless only the host uses it.
  Stmt follow(Stmt stmt, const std::vector<std::vector<Use>>& uses, size_t index,
              ExprMap<size_t>& lastOnDevice) {
    Allocate& allocate = *stmt.as<Allocate>();
    std::vector<std::optional<Device>> places;
    for (size_t i = index; i < uses.size(); ++i)
      for (const Use& use : uses[i]) {
        if (use.buffer != allocate.buffer) continue;
        places.push_back(use.device);
        if (use.device || use.isCall) lastOnDevice[use.buffer] = i;
      }
    if (!lastOnDevice.contains(allocate.buffer)) return stmt;
    bool deviceOnly = places[0] && std::ranges::count(places, places[0]) == std::ssize(places);
    allocate.memory = deviceOnly ? Memory::Device : Memory::Heap;
    knowledge[allocate.buffer] = {false, false, {}, true, deviceOnly};
    return stmt;
  }

  void leaveDevice(const Expr& buffer, Block& out) {
    bring({buffer}, out);
    out.emplace_back(Transfer{TransferKind::DeviceFree, buffer});
    knowledge.at(buffer) = {false, false};
  }

  void bring(const Use& use, Block& out) {
    if (!knowledge.contains(use.buffer) || use.isCall) return;
    Known& known = knowledge.at(use.buffer);
    if (use.device && known.blank) {
      out.emplace_back(Transfer{TransferKind::Reserve, use.buffer, *use.device});
      known = {false, false, use.device, false, known.deviceOnly};
    } else if (use.device && (known.storage != use.device || known.hostDirty != false)) {
      out.emplace_back(Transfer{TransferKind::ToDevice, use.buffer, *use.device});
      if (known.storage && known.storage != use.device)
        known.deviceDirty = false;
      else if (!known.storage && known.deviceDirty == true)
        known.deviceDirty.reset();
      known.hostDirty = false;
      known.storage = use.device;
    } else if (!use.device && known.blank) {
      mark(use, out);
    } else if (!use.device && known.deviceDirty != false) {
      out.emplace_back(Transfer{TransferKind::ToHost, use.buffer});
      known.deviceDirty = false;
    }
  }

  void mark(const Use& use, Block& out) {
    if (!knowledge.contains(use.buffer)) return;
    Known& known = knowledge.at(use.buffer);
    if (use.isCall) {
      known = {};
      return;
    }
    if (known.deviceOnly || (use.device && bugs.has("device-write-not-marked"))) return;
    if ((use.device ? known.deviceDirty : known.hostDirty) != true)
      out.emplace_back(
          Transfer{use.device ? TransferKind::DeviceDirty : TransferKind::HostDirty, use.buffer});
    known = {!use.device, use.device.has_value(), known.storage};
  }

  void visit(const Stmt& stmt, const std::vector<Use>& uses, Block& out) {
    bool isMixed = std::ranges::any_of(
        blocksOf(stmt), [](const Block* b) { return contains<Kernel>(*b) || contains<Call>(*b); });
    if (!isMixed) {
      for (const Use& use : uses) bring(use, out);
      out.push_back(stmt);
      for (const Use& use : uses)
        if (use.stores) mark(use, out);
      return;
    }

    // Inside a loop a buffer is not known to be blank, and its junk would be copied.
    for (const Use& use : uses)
      if (stmt.as<Produce>() == nullptr && knowledge.contains(use.buffer) &&
          knowledge.at(use.buffer).blank)
        bring(use, out);
    std::vector<Use> own;
    findOwnUses(stmt, {}, own);
    for (const Use& use : own) bring(use, out);

    Stmt result = stmt;
    Knowledge entry = knowledge;
    if (auto* loop = result.as<For>()) {
      for (bool settled = false; !settled;) {
        knowledge = entry;
        loop->body = insert(stmt.as<For>()->body);
        settled = std::exchange(entry, joined(entry, knowledge)) == entry;
      }
      // The loop may not run at all.
      if (!bugs.has("copy-skipped-after-empty-loop")) knowledge = entry;
    } else if (auto* branch = result.as<If>()) {
      branch->then = insert(branch->then);
      std::swap(entry, knowledge);
      branch->otherwise = insert(branch->otherwise);
      knowledge = joined(entry, knowledge);
    } else {
      result.as<Produce>()->body = insert(stmt.as<Produce>()->body);
    }
    out.push_back(std::move(result));
  }

  const Bugs& bugs;
  Knowledge knowledge;
  ExprMap<Expr> viewed;
};

} // namespace

Function insertCopies(const Function& function, const PassContext& context) {
  if (function.separateMemories) return function;
  Function result =
      function.withBody(CopyInserter(function, context.bugs).insert(function.statements()));
  result.separateMemories = true;
  return result;
}

} // namespace plumb::internal
