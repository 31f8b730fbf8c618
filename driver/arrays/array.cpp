#include "driver/arrays/array.h"

#include "driver/files.h"
#include "ir/error.h"
#include "ir/limits.h"
#include "ir/semantics.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace plumb::internal {
namespace {

static_assert(std::endian::native == std::endian::little);

bool isPngName(const std::string& path) {
  return llvm::StringRef(path).ends_with_insensitive(".png");
}

} // namespace

int64_t Array::byteCount(Type type, const std::vector<int64_t>& extents, const std::string& file) {
  if (extents.size() > limits::rank)
    throw UserError({file}, concat("it has more than ", limits::rank, " dimensions"));
  Wide count = type.bytes();
  for (int64_t extent : extents) {
    count *= extent;
    if (count > limits::arrayBytes || extent > limits::coordinate)
      throw UserError({file},
                      concat(Array{type, extents, {}}.describe(), " is larger than the limit of ",
                             limits::arrayBytes >> 20, " MiB, or ", limits::coordinate, " a side"));
  }
  return int64_t(count);
}

uint64_t Array::get(int64_t element) const {
  uint64_t raw = 0;
  std::memcpy(&raw, &bytes[element * type.bytes()], type.bytes());
  return fromRaw(type, raw);
}

void Array::set(int64_t element, uint64_t bits) {
  std::memcpy(&bytes[element * type.bytes()], &bits, type.bytes());
}

std::string Array::describe() const { return concat(type.str(), '[', join(extents, "x"), ']'); }

Array readArray(const std::string& path) {
  std::string content = readFile(path, limits::arrayBytes + (1 << 20));
  if (content.starts_with("\x93NUMPY")) return decodeNpy(content, displayName(path));
  if (content.starts_with("\x89PNG")) return decodePng(content, displayName(path));
  throw UserError({displayName(path)},
                  content.empty() ? "it is empty" : "it is neither a .npy file nor a PNG image");
}

void checkEncodable(Type type, const std::vector<int64_t>& extents, const std::string& path) {
  Array::byteCount(type, extents, path);
  if (!isPngName(path)) {
    if (path.starts_with("/dev/") || path == "-" ||
        llvm::StringRef(path).ends_with_insensitive(".npy"))
      return;
    throw UserError({path}, "an output's name must end in .npy or .png");
  }
  bool isImage = extents.size() == 2 || (extents.size() == 3 && extents[2] <= 4);
  if (!isImage || std::ranges::count(extents, 0) > 0 || type.kind != Type::UInt ||
      (type.bits != 8 && type.bits != 16))
    throw UserError({path}, concat("a PNG holds u8 or u16 pixels as (x, y), or (x, y, channel) "
                                   "with up to 4 channels, and this is ",
                                   Array{type, extents, {}}.describe(), "; write a .npy file"));
}

std::string encodeArray(const Array& array, const std::string& path) {
  checkEncodable(array.type, array.extents, path);
  return isPngName(path) ? encodePng(array, path) : encodeNpy(array);
}

} // namespace plumb::internal
