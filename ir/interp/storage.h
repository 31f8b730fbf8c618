#pragma once

#include "ir/interp/interpreter.h"
#include "ir/limits.h"

#include <array>
#include <functional>
#include <memory>

namespace plumb::internal {

using Coordinates = std::array<int64_t, limits::rank>;
struct CoordinatesHash {
  size_t operator()(const Coordinates& coordinates) const;
};

struct Cell {
  /// For `width`: a gap between an argument's rows, a byte inside a wider value, and a byte that
  /// is left of a symbolic value.
  static constexpr uint8_t gap = 0xFF, inside = 0xFE, remnant = 0xFD;

  Value value{0, 0, flaw::uninitialized};
  const Stmt* writer = nullptr;
  /// When it was last accessed, on the RaceClock.
  uint32_t writtenAt = 0, readAt = 0;
  /// Where cells are single bytes: how many hold `value`, whose kind is `kind`.
  uint8_t width = 0;
  Type::Kind kind = Type::UInt;
  Staleness stale;
};

/// What atomic updates have done to a cell. Its own stamps are those of plain accesses.
struct AtomicStamps {
  uint32_t writtenAt = 0, readAt = 0;
  /// The operator that all of them used, if their order cannot matter.
  std::optional<Op> combiner;
};

/// An argument, a realization or an allocation.
class Storage {
public:
  struct Dimension {
    int64_t min = 0, extent = 0, stride = 0;
    bool bounded = true, folded = false;
  };

  /// `budget` counts the cells that the run may still take.
  Storage(Type element, int64_t& budget)
      : element(element), cellBytes(element.bytes()), budget(budget) {}
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() { release(); }

  void holdArgument(const Argument& argument);
  /// Adds what `other` would have past this one's end, if it started `offset` elements in.
  void extendWith(const Storage& other, int64_t offset);
  void holdBox(std::vector<Dimension> box);
  void holdElements(Wide count);
  void release();
  /// Makes `residence` this, and true.
  void arriveAs(Residence state);
  /// Visits the cells that are not uninitialised. The others are never stale.
  void forEachValue(const std::function<void(Cell&)>& visit);

  /// Null if out of bounds.
  Cell* cellAt(const Coordinates& coordinates);
  /// The cells of an access; empty if out of bounds. Mixed use splits every cell into bytes.
  std::span<Cell> cellsAt(Wide byte, Type type);
  /// Null unless the element is in bounds, and is one cell that has only been used as its own type.
  Cell* plainCellAt(int64_t place) {
    return sparse || uint64_t(place) >= cells.size() ? nullptr : ifPlain(&cells[place]);
  }
  Cell* plainCellAt(const Coordinates& coordinates) { return ifPlain(cellAt(coordinates)); }
  /// Whether it has room in that device's memory, or with none in the host's.
  [[nodiscard]] bool isOn(std::optional<Device> device) const {
    return inKernel || (device ? residence.storage == device : !deviceOnly);
  }
  [[nodiscard]] Staleness afterStoreOn(std::optional<Device> device) const {
    return {device && !inKernel, !device};
  }
  /// The value that `cells` hold as a `type`, whatever was stored there.
  Value read(std::span<const Cell> cells, Type type, Arithmetic& arithmetic) const;
  void write(std::span<Cell> target, Type type, Value value);

  [[nodiscard]] int64_t bytes() const { return int64_t(cells.size()) * cellBytes; }
  [[nodiscard]] int64_t placeOf(const Cell& cell) const { return &cell - cells.data(); }
  [[nodiscard]] size_t cellsPerElement() const { return cellBytes == 1 ? element.bytes() : 1; }
  [[nodiscard]] std::string describeBounds(Spelling spelling) const;

  Type element;
  std::vector<Dimension> dimensions;
  int alignment = 1;
  int number = 0;
  bool freed = false;
  Residence residence;
  bool isArgument = false, deviceOnly = false;
  /// Made inside a kernel, so that there is only one copy.
  bool inKernel = false;
  /// Kept apart from the cells, since few runs have any.
  std::unordered_map<const Cell*, AtomicStamps> atomics;

private:
  static constexpr int chunkSize = 16;
  using Chunk = std::array<Cell, chunkSize>;

  Cell* ifPlain(Cell* cell) const {
    bool isPlain = cell != nullptr && 8 * cellBytes == element.bits &&
                   (cell->width == 0 || (cell->width == cellBytes && cell->kind == element.kind));
    return isPlain ? cell : nullptr;
  }
  void take(Wide count);
  void splitIntoBytes();
  [[nodiscard]] static Value byteOf(const Cell* cell);

  int cellBytes;
  int64_t& budget;
  int64_t taken = 0;
  std::vector<Cell> cells;
  /// Unbounded storage grows on demand, a run of neighbours at a time.
  bool sparse = false;
  std::unordered_map<Coordinates, Chunk, CoordinatesHash> chunks;
  /// The one that was used last, and its key.
  std::pair<const Coordinates, Chunk>* recent = nullptr;
};

} // namespace plumb::internal
