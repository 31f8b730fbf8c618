// NumPy's .npy format, versions 1 to 3. Dimension 0 is NumPy's last axis.

#include "driver/arrays/array.h"
#include "ir/error.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include <algorithm>
#include <ranges>

namespace plumb::internal {
namespace {

using llvm::StringRef;

constexpr size_t lengthOffset = 8;
/// In the order of Type::Kind.
constexpr std::string_view kindLetters = "biuf";

/// What follows `key` in the header, which is a Python dict.
StringRef valueOf(StringRef header, const char* key, const std::string& file) {
  size_t at = header.find(key);
  StringRef rest =
      at == StringRef::npos ? "" : header.substr(at + StringRef(key).size()).ltrim("'\" ");
  if (!rest.consume_front(":")) throw UserError({file}, concat("its header has no '", key, "'"));
  return rest.ltrim();
}

Type parseType(StringRef text, const std::string& file) {
  StringRef code = text.ltrim("<>=|");
  size_t kind = code.empty() ? std::string_view::npos : kindLetters.find(code[0]);
  int bytes = 0;
  if (kind != std::string_view::npos && !code.drop_front().getAsInteger(10, bytes)) {
    if (kind == Type::Bool && bytes == 1) return boolType;
    if (kind != Type::Bool &&
        (bytes == 4 || bytes == 8 || (kind != Type::Float && (bytes == 1 || bytes == 2))))
      return {Type::Kind(kind), uint8_t(8 * bytes)};
  }
  throw UserError({file}, concat("its element type '", text.take_front(20).str(),
                                 "' is not a bool, an integer, or a 32- or 64-bit float"));
}

std::vector<int64_t> parseExtents(StringRef text, const std::string& file) {
  if (!text.consume_front("(") || !text.contains(')'))
    throw UserError({file}, "its shape is not a tuple");
  llvm::SmallVector<StringRef> parts;
  text.split(')').first.trim().split(parts, ',', -1, false);
  std::vector<int64_t> extents(parts.size());
  for (size_t d = 0; d < parts.size(); ++d)
    if (parts[parts.size() - 1 - d].trim(" L").getAsInteger(10, extents[d]) || extents[d] < 0)
      throw UserError({file}, "its shape is not a tuple of sizes");
  return extents;
}

/// `stored` has the last dimension varying fastest.
Array transposed(const Array& stored) {
  Array array = stored;
  auto width = size_t(array.type.bytes());
  for (int64_t element = 0; element < array.size(); ++element) {
    int64_t source = 0;
    int64_t rest = element;
    for (int64_t extent : array.extents) {
      source = source * extent + rest % extent;
      rest /= extent;
    }
    stored.bytes.copy(&array.bytes[element * width], width, source * width);
  }
  return array;
}

} // namespace

Array decodeNpy(std::string_view content, const std::string& file) {
  if (content.size() < lengthOffset + 4) throw UserError({file}, "it is cut short in its header");
  int version = uint8_t(content[6]);
  if (version < 1 || version > 3)
    throw UserError({file},
                    concat("it is in version ", version, " of the .npy format, which is unknown"));
  const char* lengthField = &content[lengthOffset];
  size_t length = version == 1 ? llvm::support::endian::read16le(lengthField)
                               : llvm::support::endian::read32le(lengthField);
  StringRef rest = content.substr(lengthOffset + (version == 1 ? 2 : 4));
  if (rest.size() < length) throw UserError({file}, "it is cut short in its header");
  StringRef header = rest.take_front(length);
  StringRef data = rest.drop_front(length);

  StringRef typeText = valueOf(header, "descr", file).ltrim("'\"").take_until([](char c) {
    return c == '\'' || c == '"';
  });
  Array array{parseType(typeText, file), parseExtents(valueOf(header, "shape", file), file), {}};
  auto expected = size_t(Array::byteCount(array.type, array.extents, file));
  if (data.size() < expected)
    throw UserError({file}, concat("it is cut short: ", array.describe(), " takes ", expected,
                                   " bytes, and it has ", data.size()));
  array.bytes = data.take_front(expected);
  if (typeText.starts_with(">"))
    for (auto element = array.bytes.begin(); element != array.bytes.end();
         element += array.type.bytes())
      std::reverse(element, element + array.type.bytes());
  if (array.type.isBool())
    for (char& byte : array.bytes) byte = byte != 0 ? 1 : 0;
  return valueOf(header, "fortran_order", file).starts_with("True") ? transposed(array) : array;
}

std::string encodeNpy(const Array& array) {
  constexpr size_t headerAlignment = 64;
  std::string header = concat(
      "{'descr': '", array.type.bytes() == 1 ? '|' : '<', kindLetters[array.type.kind],
      array.type.bytes(), "', 'fortran_order': False, 'shape': (",
      join(std::views::reverse(array.extents), ", "), array.extents.size() == 1 ? "," : "", "), }");
  header.append(headerAlignment - 1 - (lengthOffset + 2 + header.size()) % headerAlignment, ' ')
      .append("\n");
  return concat("\x93NUMPY\x01", '\0', char(header.size() & 0xFFU), char(header.size() >> 8U),
                header) +
         array.bytes;
}

} // namespace plumb::internal
