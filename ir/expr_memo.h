#pragma once

#include "ir/expr.h"

#include <llvm/ADT/SmallVector.h>

namespace plumb::internal {

/// What a traversal has worked out for each expression. Unlike LLVM's maps, it costs next to
/// nothing to make and to clear, and most traversals meet only a few expressions. Its values move
/// as it grows. It needs LLVM, so no installed header may use it.
template <class T> class ExprMemo {
public:
  [[nodiscard]] const T* find(const Expr& e) const {
    uint32_t number = slots[slotOf(e)];
    return number == 0 ? nullptr : &entries[number - 1].second;
  }

  const T& set(const Expr& e, T value) {
    if (3 * entries.size() > slots.size()) grow();
    uint32_t& number = slots[slotOf(e)];
    if (number != 0) return entries[number - 1].second = std::move(value);
    number = entries.size() + 1;
    return entries.emplace_back(e, std::move(value)).second;
  }

  [[nodiscard]] size_t size() const { return entries.size(); }
  void clear() {
    entries.clear();
    slots.assign(fewestSlots, 0);
  }

private:
  static constexpr size_t fewestSlots = 64;

  /// The one that has `e`, or else the free one in which it belongs.
  [[nodiscard]] size_t slotOf(const Expr& e) const {
    size_t mask = slots.size() - 1;
    size_t slot = e.get()->place & mask;
    while (slots[slot] != 0 && entries[slots[slot] - 1].first != e) slot = (slot + 1) & mask;
    return slot;
  }

  [[gnu::noinline]] void grow() {
    slots.assign(4 * slots.size(), 0);
    for (size_t i = 0; i < entries.size(); ++i) slots[slotOf(entries[i].first)] = i + 1;
  }

  /// The expression is held, so that its address stays its own.
  llvm::SmallVector<std::pair<Expr, T>, fewestSlots / 2> entries;
  /// Each is the number of an entry, counted from 1; or 0.
  llvm::SmallVector<uint32_t, fewestSlots> slots =
      llvm::SmallVector<uint32_t, fewestSlots>(fewestSlots);
};

} // namespace plumb::internal
