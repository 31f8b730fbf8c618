#include "driver/json.h"

#include "ir/error.h"
#include "ir/limits.h"

namespace plumb::internal {
namespace {

/// LLVM's parser recurses without a limit of its own.
bool isNestedTooDeep(std::string_view text) {
  int depth = 0;
  bool isQuoted = false;
  for (size_t i = 0; i < text.size() && depth <= limits::nesting; ++i) {
    if (text[i] == '\\')
      ++i;
    else if (text[i] == '"')
      isQuoted = !isQuoted;
    else if (!isQuoted && (text[i] == '[' || text[i] == '{'))
      ++depth;
    else if (!isQuoted && (text[i] == ']' || text[i] == '}'))
      --depth;
  }
  return depth > limits::nesting;
}

} // namespace

llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  if (isNestedTooDeep(text))
    return llvm::createStringError(
        concat("brackets are nested more than ", limits::nesting, " deep"));
  return llvm::json::parse(text);
}

} // namespace plumb::internal
