#include "driver/source_text.h"

#include "driver/files.h"
#include "ir/error.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace plumb::internal {

std::string asUtf8(const std::string& path, std::string text) {
  llvm::ArrayRef<char> bytes(text.data(), text.size() / 2 * 2);
  if (std::string decoded;
      llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, decoded))
    return decoded;
  if (llvm::StringRef(text).take_front(4).contains('\0'))
    throw UserError({displayName(path)}, "it is not UTF-8 text, nor valid UTF-16 with a byte-order "
                                         "mark; save it as UTF-8");
  return text;
}

void requireAtMost(int64_t bytes, const std::string& path, const std::string& text) {
  if (std::ssize(text) > bytes)
    throw UserError({displayName(path)},
                    concat("it is larger than the limit of ", bytes >> 20, " MiB"));
}

} // namespace plumb::internal
