#pragma once

#include "driver/front_ends.h"
#include "ir/lang/pipeline.h"

namespace plumb::internal {

/// A program's text, as read from a file or standard input.
struct Source {
  std::string file;
  std::string text;
  const FrontEnd* language = &pipelineFrontEnd;

  /// The language follows from the name's ending, or else from how the text starts.
  static Source read(const std::string& path);
  /// The same for a file that has been read.
  static Source of(const std::string& path, std::string text);

  /// Throws UserError if it is in another language.
  [[nodiscard]] Pipeline pipeline() const;
  /// A `.pir` file's function, which is refused if it is not well-formed.
  [[nodiscard]] Function wellFormedFunction() const;
};

/// The text from its first line that is neither blank nor starts with `#`.
std::string_view afterHeader(std::string_view text);

} // namespace plumb::internal
