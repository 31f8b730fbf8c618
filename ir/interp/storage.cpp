#include "ir/interp/storage.h"

#include "ir/error.h"
#include "ir/semantics.h"

#include <algorithm>
#include <bit>

namespace plumb::internal {
namespace {

/// Enough to be refused, and small enough to multiply again.
Wide capped(Wide count) { return std::min<Wide>(count, Wide{1} << 60U); }

} // namespace

size_t CoordinatesHash::operator()(const Coordinates& coordinates) const {
  uint64_t hash = 0;
  for (int64_t c : coordinates) hash = hash * 1000003U + uint64_t(c);
  return hash;
}

int64_t Argument::elementCount() const {
  Wide count = 1;
  for (const Dimension& d : dimensions) count = capped(count * d.extent);
  return int64_t(count);
}

std::vector<int64_t> Argument::coordinatesOf(int64_t element) const {
  std::vector<int64_t> coordinates;
  for (const Dimension& d : dimensions) {
    coordinates.push_back(d.min + element % d.extent);
    element /= d.extent;
  }
  return coordinates;
}

void Storage::take(Wide count) {
  if (count > budget)
    throw TooLarge(concat("the run needs more than the interpreter's ", limits::interpreterCells,
                          " elements"));
  budget -= int64_t(count);
  taken += int64_t(count);
}

void Storage::release() {
  budget += std::exchange(taken, 0);
  cells = {};
  chunks = {};
  recent = nullptr;
  atomics = {};
  freed = true;
}

void Storage::arriveAs(Residence state) {
  residence = state;
  forEachValue([&](Cell& cell) { cell.stale = state.allowed(); });
}

void Storage::forEachValue(const std::function<void(Cell&)>& visit) {
  for (Cell& cell : cells)
    if (cell.width != Cell::gap &&
        (cell.value.flaw != flaw::uninitialized || cell.width == Cell::inside))
      visit(cell);
}

void Storage::holdElements(Wide count) {
  take(count);
  cells.resize(size_t(count));
}

void Storage::holdArgument(const Argument& argument) {
  isArgument = true;
  int64_t count = argument.elementCount();
  Wide span = 1;
  for (const Argument::Dimension& d : argument.dimensions) {
    dimensions.push_back({d.min, d.extent, d.stride});
    span = capped(span + Wide{d.extent - 1} * d.stride);
  }
  holdElements(count == 0 ? 0 : span);
  for (Cell& cell : cells) cell.width = Cell::gap;
  Dimension row = dimensions.empty() ? Dimension{0, 1} : dimensions[0];
  Coordinates at{};
  for (int64_t first = 0; first < count; first += row.extent) {
    int64_t offset = 0;
    for (size_t d = 1; d < dimensions.size(); ++d) offset += at[d] * dimensions[d].stride;
    for (int64_t x = 0; x < row.extent; ++x) {
      Cell& cell = cells[offset + x * row.stride];
      cell.width = 0;
      if (!argument.elements.empty()) cell.value = argument.elements[first + x];
    }
    for (size_t d = 1; d < dimensions.size() && ++at[d] == dimensions[d].extent; ++d) at[d] = 0;
  }
}

void Storage::extendWith(const Storage& other, int64_t offset) {
  for (size_t i = cells.size() - offset; i < other.cells.size(); ++i) {
    take(1);
    cells.push_back(other.cells[i]);
    if (other.element != element) write({&cells.back(), 1}, other.element, other.cells[i].value);
  }
}

void Storage::holdBox(std::vector<Dimension> box) {
  dimensions = std::move(box);
  sparse = !std::ranges::all_of(dimensions, &Dimension::bounded);
  if (sparse) return;
  Wide count = 1;
  for (Dimension& d : dimensions) {
    d.stride = int64_t(count);
    count = capped(count * std::max<int64_t>(d.extent, 0));
  }
  holdElements(count);
}

Cell* Storage::cellAt(const Coordinates& coordinates) {
  Coordinates key{};
  int64_t offset = 0;
  for (size_t i = 0; i < dimensions.size(); ++i) {
    const Dimension& d = dimensions[i];
    key[i] = d.folded ? int64_t(modulo(coordinates[i], d.extent)) : coordinates[i] - d.min;
    if (d.bounded && (key[i] < 0 || key[i] >= d.extent)) return nullptr;
    offset += key[i] * d.stride;
  }
  if (!sparse) return &cells[offset * cellsPerElement()];
  int64_t within = key[0] & (chunkSize - 1);
  key[0] -= within;
  if (recent == nullptr || recent->first != key) {
    auto [chunk, added] = chunks.try_emplace(key);
    if (added) take(chunkSize);
    recent = &*chunk;
  }
  return &recent->second[within];
}

void Storage::splitIntoBytes() {
  take(bytes() - int64_t(cells.size()));
  std::vector<Cell> split(bytes());
  auto ofWholes = std::exchange(atomics, {});
  for (size_t i = 0; i < split.size(); ++i) {
    if (auto found = ofWholes.find(&cells[i / cellBytes]); found != ofWholes.end())
      atomics[&split[i]] = found->second;
    split[i] = cells[i / cellBytes];
    split[i].kind = element.kind;
    if (split[i].width != Cell::gap) split[i].width = i % cellBytes == 0 ? cellBytes : Cell::inside;
  }
  cells = std::move(split);
  cellBytes = 1;
}

std::span<Cell> Storage::cellsAt(Wide byte, Type type) {
  if (byte < 0 || byte + type.bytes() > bytes()) return {};
  auto first = int64_t(byte);
  if (cellBytes > 1 && (type.bytes() != cellBytes || (first & (cellBytes - 1)) != 0))
    splitIntoBytes();
  int scale = std::countr_zero(unsigned(cellBytes));
  std::span found = std::span(cells).subspan(first >> scale, type.bytes() >> scale);
  return std::ranges::any_of(found, [](const Cell& c) { return c.width == Cell::gap; })
             ? std::span<Cell>()
             : found;
}

Value Storage::byteOf(const Cell* cell) {
  unsigned place = 0;
  while ((cell - place)->width == Cell::inside) ++place;
  Value whole = (cell - place)->value;
  if (whole.isSymbolic() || cell->width == Cell::remnant)
    throw Unsupported("a symbolic value is read in part");
  return {(whole.bits >> (8 * place)) & 0xFFU, 0, whole.flaw};
}

Value Storage::read(std::span<const Cell> cells, Type type, Arithmetic& arithmetic) const {
  const Cell& first = cells[0];
  if (first.width == 0 && cells.size() == 1 && type == element) return first.value;
  Type stored = first.width == 0 ? element : Type{first.kind, uint8_t(8 * type.bytes())};
  if (first.width == 0 ? cells.size() == 1 : first.width == type.bytes()) {
    bool isNarrow = type.bits < 8 * type.bytes();
    if (stored.kind == type.kind && (!isNarrow || type.isBool())) return first.value;
    if (!first.value.isSymbolic())
      return {arithmetic.fromMemory(type, first.value.bits), 0, first.value.flaw};
    if (stored.isBool() || type.isBool())
      throw Unsupported("a symbolic byte is read as a bool, or the reverse");
    if (stored.isFloat() && type.isFloat())
      throw Unsupported("a symbolic float is read as another kind of float");
    Op op = stored.isFloat() == type.isFloat() ? Op::Cast : Op::Bitcast;
    return arithmetic.apply(op, type, stored, first.value, first.value);
  }
  auto convert = [&](Op op, Type to, Type from, Value a) {
    return arithmetic.apply(op, to, from, a, a);
  };
  auto byteAt = [&](const Cell* cell) {
    const Cell* start = cell;
    while (start->width == Cell::inside) --start;
    if (!start->value.isSymbolic() || start->width == Cell::remnant || start->kind == Type::Bool ||
        (start->width == 0 && element.bits != 8))
      return byteOf(cell);
    Type whole = start->width == 0 ? element : Type{start->kind, uint8_t(8 * start->width)};
    Type plain = whole.withKind(Type::UInt);
    Value bits =
        convert(whole.isFloat() ? Op::Bitcast : Op::Cast, plain, whole, start->value.sound());
    bits = arithmetic.apply(Op::Shr, plain, plain, bits, {8 * uint64_t(cell - start)});
    bits = convert(Op::Cast, u64, u8, convert(Op::Cast, u8, plain, bits));
    bits.flaw = start->value.flaw;
    return bits;
  };
  Value joined;
  Value flaws;
  for (size_t i = 0; i < cells.size(); ++i) {
    Value byte = byteAt(&cells[i]);
    joined = arithmetic.apply(Op::Add, u64, u64, joined,
                              arithmetic.apply(Op::Shl, u64, u64, byte.sound(), {8 * i}));
    flaws = arithmetic.spoil(flaws, byte.flawed(), byte.flaw);
  }
  if (!joined.isSymbolic()) return {arithmetic.fromMemory(type, joined.bits), 0, flaws.flaw};
  if (type.isBool()) throw Unsupported("a symbolic byte is read as a bool");
  Type plain = type.withKind(Type::UInt);
  joined = convert(type.isFloat() ? Op::Bitcast : Op::Cast, type, plain,
                   convert(Op::Cast, plain, u64, joined));
  joined.flaw = flaws.flaw;
  return joined;
}

void Storage::write(std::span<Cell> target, Type type, Value value) {
  // A wider value that is overwritten in part keeps its other bytes.
  for (Cell* edge : {target.data(), target.data() + target.size()}) {
    if (edge == cells.data() + cells.size() || cellBytes != 1 || sparse ||
        edge->width != Cell::inside)
      continue;
    Cell* start = edge;
    while (start->width == Cell::inside) --start;
    bool symbolic = start->value.isSymbolic();
    for (Cell* byte = start + start->width; byte-- != start;) {
      if (!symbolic) byte->value = byteOf(byte);
      byte->width = symbolic ? Cell::remnant : 1;
      byte->kind = Type::UInt;
    }
  }
  for (Cell& cell : target.subspan(1)) cell.width = Cell::inside;
  target[0].value = value;
  target[0].width = uint8_t(type.bytes());
  target[0].kind = type.kind;
}

std::string Storage::describeBounds(Spelling spelling) const {
  return join(
      spelling == Spelling::Mlir ? std::vector(dimensions.rbegin(), dimensions.rend()) : dimensions,
      " x ", [](const Dimension& d) {
        return d.folded || !d.bounded ? "any" : concat('[', d.min, ", ", d.min + d.extent - 1, ']');
      });
}

} // namespace plumb::internal
