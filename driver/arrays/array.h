#pragma once

#include "ir/type.h"

#include <string>
#include <vector>

namespace plumb::internal {

/// Elements in this machine's byte order, dimension 0 fastest, with no padding.
struct Array {
  Type type;
  std::vector<int64_t> extents;
  std::string bytes;

  /// Throws UserError, naming `file`, if that is past the limits.
  static int64_t byteCount(Type type, const std::vector<int64_t>& extents, const std::string& file);
  [[nodiscard]] int64_t size() const { return int64_t(bytes.size()) / type.bytes(); }
  /// As ir/semantics.h encodes scalars.
  [[nodiscard]] uint64_t get(int64_t element) const;
  void set(int64_t element, uint64_t bits);
  /// Like `u8[640x480]`.
  [[nodiscard]] std::string describe() const;
  bool operator==(const Array&) const = default;
};

/// Reads `.npy` or `.png`, whichever the content is.
Array readArray(const std::string& path);
/// The content of a file of the kind that `path` ends in.
std::string encodeArray(const Array& array, const std::string& path);
/// Throws the UserError that `encodeArray` would, before there is any data.
void checkEncodable(Type type, const std::vector<int64_t>& extents, const std::string& path);

Array decodeNpy(std::string_view content, const std::string& file);
std::string encodeNpy(const Array& array);
Array decodePng(std::string_view content, const std::string& file);
std::string encodePng(const Array& array, const std::string& file);

} // namespace plumb::internal
