#include "fuzz/soundness/idioms.h"

#include <llvm/ADT/StringExtras.h>

namespace plumb::internal {
namespace {

Idioms read(llvm::StringRef text) {
  Idioms idioms;
  std::string* body = nullptr;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    if (line.consume_front("idiom "))
      body = &idioms.statements[line.str()];
    else if (line.consume_front("rule "))
      body = &idioms.rules[line.str()];
    else if (body != nullptr && !line.empty() && !line.starts_with("//"))
      *body += (body->empty() ? "" : "\n") + line.str();
  }
  return idioms;
}

} // namespace

const Idioms& Idioms::builtIn() {
  static const Idioms idioms = read(idiomText());
  return idioms;
}

} // namespace plumb::internal
