#pragma once

#include "ir/lang/pipeline.h"

namespace plumb::internal {

/// A program's text, as read from a file or standard input.
struct Source {
  enum Language : uint8_t {
    Plumb,
    Pir,
    Mlir,
    Log,
    HalideStatement, ///< one dump from a log of Halide's
  };
  std::string file;
  std::string text;
  Language language = Plumb;

  /// The language follows from the name's ending, or else from how the text starts.
  static Source read(const std::string& path);
  /// The same for a file that has been read.
  static Source of(const std::string& path, std::string text);

  /// Throws UserError if it is in another language.
  [[nodiscard]] Pipeline pipeline() const;
  /// A `.pir` file's function, which is refused if it is not well-formed.
  [[nodiscard]] Function wellFormedFunction() const;
};

/// Whether it is a log of MLIR's passes, or of Halide's.
bool holdsDumps(std::string_view text);

} // namespace plumb::internal
